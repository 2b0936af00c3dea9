"""Users' own studies, and the report on a game that has little but its rules."""

import base64
import csv
import io
import json
import re
from functools import partial
from html import unescape
from pathlib import Path
from urllib.parse import unquote

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from matplotlib.image import imread

import simlib
from simlib import InputError, findings
from simlib.charts import kinds
from simlib.findings import Bars, DataTable, Dots, Finding, Tip, estimate, mean
from simlib.reporting import pdf
from simlib.reporting.document import Document
from simlib.studies import registry
from simlib.studies.study import asks
from tests import command_line
from tests.reporting.test_reporting import THEIRS, pdf_pages
from tests.runs.test_stale_results import write_topper

STUDY = '''
import pandas as pd
from simlib.findings import Bars, DataTable, Finding

def question(context):
    """Who sits where?

    This is no part of the question.
    """
    print("thinking")
    seats = pd.DataFrame({"seat": range(context.players), "worth": context.seed + 0.5})
    return Finding(
        f"{context.players} play {context.game} under {context.rules} with seed {context.seed}.",
        tables=DataTable("The seats", seats),
        charts=Bars("Worth by seat", seats.seat, seats.worth, "worth"),
    )
'''
RECIPE = '[[run]]\ncommand = "study"\ngame = "vodka"\nseed = 1\nname = "mine.py:question"\n'
BUILT_IN_RUNS = []


@asks("seats", "Is it fair?")
def seats(context):
    BUILT_IN_RUNS.append(dict(context.rules))
    return Finding("It is made up.", verdict="fair", method="None.")


@pytest.fixture(autouse=True)
def cheap_reports(monkeypatch, tmp_path):
    monkeypatch.setattr(registry, "own_studies", lambda game: ())
    monkeypatch.setattr("simlib.studies.common.STUDIES", (seats,))
    monkeypatch.setattr("simlib.studies.cache.cache_folder", lambda: tmp_path / "cache")
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text(STUDY)
    BUILT_IN_RUNS.clear()


@pytest.fixture(scope="module")
def old_report():
    """A PDF as simlib wrote it, which a new report may replace."""
    return pdf.render(Document("The old one", []))


def answering(*answer, **fields):
    def question(context):
        return Finding(*answer or ["So it is."], **fields)

    return question


def shown(**fields):
    return simlib.study("vodka", answering(**fields))


def page(path="reports/vodka.html"):
    return unescape(Path(path).read_text("utf-8"))


def commands(text):
    return re.findall(r"<pre>(.*?)</pre>", text, re.S)[-1].split("\n")


def test_the_names_are_reached_from_simlib_alone_and_only_when_asked_for():
    program = (
        "import sys, simlib\n"
        "assert not {'pandas', 'numba', 'simlib.findings'} & set(sys.modules)\n"
        "print(simlib.findings.Finding('Yes.').answer, 'matplotlib' in sys.modules)"
    )
    assert command_line.python("-c", program).out == "Yes. False\n"
    assert {name for name in vars(findings) if name[0] != "_"} == set(findings.__all__)


def test_a_study_in_a_file():
    ran = command_line.run("study vodka mine.py:question --players 3 --rule pile=4 --seed 7 --json")
    assert ran.json["question"] == "Who sits where?" and "thinking" in ran.err
    assert ran.json["answer"] == "3 play vodka under {'pile': 4} with seed 7."
    assert ran.json["rows"] == [{"seat": seat, "worth": 7.5} for seat in range(3)]


def test_the_least_that_a_study_can_be():
    def crib_values(context):
        return Finding("""It is
            two lines.""")

    result = simlib.study("vodka", crib_values)
    assert repr(result) == "Crib values\n\nIt is two lines.\n\nSeed 1, standard effort."
    assert result.study == "crib-values" and result.table.empty


def test_a_partial_keeps_its_name_and_question():
    def scaled(context, by):
        """How many?"""
        return Finding(f"{context.size(by)}.")

    result = simlib.study("vodka", partial(scaled, by=3), effort="deep")
    assert (result.study, result.question, result.answer) == ("scaled", "How many?", "300.")


def test_a_result_is_a_table_and_brings_its_chart():
    odds = simlib.odds("vodka")
    result = shown(tables=odds)
    assert result.table["probability"].tolist() == odds.table["probability"].tolist()
    assert result.charts == [odds._chart()] == shown(charts=odds).charts
    assert "2.39%" in repr(result) and not shown(tables=odds, charts=[]).charts


def test_a_row_of_any_result_is_a_figure():
    table = simlib.odds("vodka").table
    rows = [table.iloc[0], next(table.itertuples()), table.query("outcome == 'vodka'")]
    assert {findings.one_in(row) for row in rows} == {"1 in 41.9"}
    with pytest.raises(ValueError, match="this has 2"):
        findings.percent(table)


def test_groups_keep_their_labels_and_their_intervals():
    rows = pd.DataFrame({"led": ["Ks"] * 100 + ["2h"] * 100, "win": np.arange(200) % 5 < 3})
    won = rows.groupby("led")["win"].apply(mean)
    result = shown(
        tables=DataTable("Won", won, percent="win"), charts=Dots("Won", won.index, won, "share")
    )
    assert list(result.table) == ["led", "win", "win_low", "win_high"]
    assert result.table.iloc[1].tolist() == ["Ks", *mean(rows["win"][:100])]
    assert result.charts[0].series[0].low == tuple(result.table["win_low"])
    assert estimate(won["Ks"], percent=True) in repr(result)


def test_frames_as_pandas_makes_them():
    rows = pd.DataFrame({"a": [1, 1, 2], "b": [3, 4, 4], "x": [0.5, None, 2.0]})
    odd = {"when": pd.to_datetime(["2020-01-02", None]), "what": [{(1, 2): 3}, [4]]}
    given = [
        rows.pivot(index="a", columns="b", values="x"),
        rows.groupby("a").agg({"x": ["min", "max"]}),
        rows[rows["b"] == 4],
        rows.groupby(pd.cut(rows["a"], [0, 1, 2]), observed=True).size(),
        rows.describe(),
        pd.DataFrame(odd),
    ]
    tables = list(shown(tables=given).tables.values())
    assert [list(table) for table in tables] == [
        ["a", "3", "4"],
        ["a", "x min", "x max"],
        ["a", "b", "x"],
        ["a", "value"],
        ["row", "a", "b", "x"],
        ["when", "what"],
    ]
    assert tables[3]["a"].tolist() == ["(0, 1]", "(1, 2]"] and pd.isna(tables[5]["when"][1])
    assert list(shown(tables=[DataTable("Same", rows)] * 2).tables) == ["Same", "Same (2)"]


def test_a_long_table_is_cut_short_on_the_page_and_whole_in_its_csv():
    question = answering(tables=pd.DataFrame({"n": range(1326)}))
    result = simlib.study("vodka", question)
    assert len(result.table) == 1326 and "first 200 of 1,326" in repr(result)
    simlib.report("vodka", study=question)
    assert "first 200 of 1,326" in page() and "%0A1325%0A" in page() and "1,325" not in page()


def test_a_matplotlib_figure_reaches_the_page_and_the_paper():
    def question(context):
        axes = pd.Series([1, 2]).plot.bar(color="#ff0000", title=THEIRS.replace("$", ""))
        axes.patches[0].set_url("javascript:alert(1)")
        return Finding("Red.", charts=[axes, axes.figure])

    simlib.report("vodka", study=question)
    assert not pyplot.get_fignums()
    (png,) = re.findall(r"png;base64,([\w+/=]+)", unquote(page()))
    pixels = imread(io.BytesIO(base64.b64decode(png)))
    assert (pixels[..., :3] == [1, 0, 0]).all(axis=-1).mean() > 0.2
    assert "javascript" not in unquote(page())
    assert re.search(rb"/Subtype\s*/Image", Path("reports/vodka.pdf").read_bytes())
    assert simlib.study("vodka", question).plot().axes[0].images


def test_a_stored_image_can_hold_nothing_else():
    with pytest.raises(ValueError, match="not an image"):
        kinds.from_json({"kind": "Image", "title": "", "png": '"/><a', "across": 1, "down": 1})


def test_a_users_text_stays_text():
    question = answering(
        THEIRS,
        paragraphs=f"{THEIRS}\n\n\x1b[2J",
        tables=DataTable(THEIRS, pd.DataFrame({THEIRS: [THEIRS]}), note=THEIRS),
        charts=Bars(THEIRS, [THEIRS], [1], THEIRS),
        tips=Tip(THEIRS, 1, "points", "anybody"),
        method=THEIRS,
    )
    question.__doc__ = THEIRS
    result = simlib.study("vodka", question)
    assert result.answer == result.question == result.charts[0].title == THEIRS
    assert repr(result).count(THEIRS) == 9 and "\x1b" not in repr(result)
    assert list(csv.reader(io.StringIO(result.to_csv()))) == [[f"'{THEIRS}"]] * 2
    assert "<script>" not in result._repr_html_()
    simlib.report("vodka", study=question)
    assert "<script>alert" not in Path("reports/vodka.html").read_text("utf-8")
    assert f'<p class="answer">{THEIRS}</p>' in page() and f"<td>{THEIRS}</td>" in page()
    digest, crib, *_ = pdf_pages(Path("reports/vodka.pdf").read_bytes())
    assert THEIRS in digest and "Crib sheet" in crib


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return 1 / 0", "line 4: study 'f' failed: ZeroDivisionError"),
        ("raise SystemExit(0)", "line 4: study 'f' failed: SystemExit"),
        ("simlib.odds('vodak')", "line 4: study 'f' failed: unknown game 'vodak'"),
        ("return Finding('A.', tabels=[])", "line 4: .*'tabels'"),
        ("return DataTable('A', [1])", "line 4: .*a title and a DataFrame"),
        ("pass", "line 3: .*Finding.*not None"),
        ("return pd.DataFrame()", "line 3: .*Finding.*not a DataFrame"),
        ("return Finding(0.5)", "line 3: .*answer must be text, not 0.5"),
        ("return Finding(' ')", "line 3: .*answer must be a sentence"),
        ("return Finding('A.', tables={'a': 1})", "line 3: .*a table must be.*not a dict"),
        ("return Finding('A.', charts='a.png')", "line 3: .*a chart must be.*not 'a.png'"),
        ("return Finding('A.', charts=simlib.games())", "line 3: .*has no chart"),
        ("return Finding('A.', charts=Bars(None, 'a', [1], ''))", "line 3: .*cannot be shown"),
        ("return Finding('A.', tips='Lead.')", "line 3: .*a tip must be a Tip"),
        ("return Finding('A.', tables=pd.Series(range(10**6 + 1)))", "line 3: .*sum it up"),
    ],
)
def test_a_study_that_goes_wrong_is_named_and_loses_no_report(body, message, old_report):
    Path("reports").mkdir()
    Path("reports/vodka.pdf").write_bytes(old_report)
    head = "import simlib, pandas as pd\nfrom simlib.findings import *\n"
    Path("bad.py").write_text(f"{head}def f(context):\n    {body}")
    with pytest.raises(InputError, match=f"^bad.py, {message}"):
        simlib.report("vodka", studies=["mine.py:question", "bad.py:f"])
    assert [file.read_bytes() for file in Path("reports").iterdir()] == [old_report]
    assert not BUILT_IN_RUNS


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("absent.py:f", "cannot read 'absent.py'"),
        ("mine.py", "name the function.*it has question"),
        ("mine.py:qestion", "did you mean 'question'"),
        ("mine:question", "written my_study.py:question"),
        (3, "not 3"),
        ("broken.py:f", "broken.py.*SyntaxError.*line 1"),
        ("odd.py:seats", "odd.py, line 1: .*same name as one of vodka's"),
        ("odd.py:Question", "odd.py, line 2: .*same name as the one at mine.py, line 5"),
        ("odd.py:_", "odd.py, line 3: a study cannot be named '_'"),
        ("odd.py:two", "odd.py, line 4: .*a function of one argument"),
        ("mine.py:Finding", "a function of one argument"),
        (lambda context: None, r"test_own_studies.py, line \d+: .*'<lambda>'"),
    ],
)
def test_what_can_be_refused_before_any_work_is(given, message, capsys):
    Path("broken.py").write_text("def f(:")
    heads = ["seats(context)", "Question(context)", "_(context)", "two(context, more)"]
    Path("odd.py").write_text("".join(f"def {head}: pass\n" for head in heads))
    with pytest.raises(InputError, match=message):
        simlib.report("vodka", studies=["mine.py:question", given])
    assert "thinking" not in capsys.readouterr().err and not Path("reports").exists()


def test_a_study_cannot_change_the_rules_of_the_others():
    def meddling(context):
        context.rules["pile"] = 2
        return Finding("Done.")

    simlib.report("vodka", study=meddling)
    assert BUILT_IN_RUNS == [{}]


def test_an_edit_to_a_study_its_helper_or_its_data_counts(tmp_path):
    (folder := tmp_path / "work").mkdir()
    (folder / "r.toml").write_text(RECIPE)
    parts = {
        "mine.py": "import simlib, study_helper\ndef question(context):\n"
        "    read = open('work/data.txt').read()\n"
        "    return simlib.findings.Finding(f'A {study_helper.WORD} {read}')",
        "study_helper.py": "WORD = 'A'",
        "data.txt": "A",
    }
    for name, text in parts.items():
        (folder / name).write_text(text)
    found = []
    for name in ["", *parts]:
        if name:
            (folder / name).write_text(parts[name].replace("A", "B"))
        found.append(simlib.study("vodka", "work/mine.py:question").answer)
        if name in ("", "data.txt"):
            assert f"Run 1: {found[-1]}" in repr(simlib.batch("work/r.toml", out="out"))
    assert found == ["A A A", "B A A", "B B A", "B B B"]


def test_the_method_makes_the_report_again():
    Path("my studies.py").write_text(STUDY.replace("question", "other"))
    line = "report vodka --study mine.py:question --study 'my studies.py:other' --rule pile=4"
    folder = Path(command_line.run(f"{line} --players 3 --seed 5 --json").json["out"])
    first = page(folder / "vodka.html")
    sections = ["findings", "the-rules", "study-seats", "study-question", "study-other", "method"]
    assert re.findall(r'<section id="(.*?)"', first) == sections
    (folder / "vodka.html").unlink()
    again, alone = (command_line.run(one.removeprefix("simlib ")) for one in commands(first))
    assert again.code == 0 and page(folder / "vodka.html") == first
    assert "3 play vodka under {'pile': 4} with seed 5." in alone.out


def test_the_method_is_in_python_if_a_function_was_given():
    def typed(context):
        return Finding(f"Seed {context.seed}.")

    made = simlib.report("vodka", studies=[typed, "mine.py:question"], rules={"pile": 4}, seed=5)
    first = page(path := Path(made.out, "vodka.html"))
    path.unlink()
    _, alone = (eval(one, {"simlib": simlib, "typed": typed}) for one in commands(first))
    assert page(path) == first and alone.answer == "Seed 5."


@pytest.mark.parametrize(("sweep", "runs"), [("", 1), ("sweep.players = [2, 3]", 2)])
def test_a_recipe_reads_a_study_once_and_reports_it_in_full(sweep, runs, capsys):
    Path("work").mkdir()
    Path("mine.py").rename("work/mine.py").write_text(f"print('read')\n{STUDY}")
    Path("work/r.toml").write_text(RECIPE + sweep)
    table = simlib.batch("work/r.toml", out="out").table
    assert capsys.readouterr().err.split().count("read") == 1
    assert table.loc[0, ["subject", "metric", "value"]].tolist() == ["seat 0", "worth", 1.5]
    report = page("out/report.html")
    assert report.count("<b>The seats</b>") == report.count('alt="Worth by seat') == runs
    assert len(re.findall(r"<h\d>Who sits where\?", report)) == runs


def test_a_lone_estimate_is_a_figure_of_a_batch():
    text = STUDY.replace('"seat": range(context.players)', '"x": [2], "low": 1, "high": 3')
    Path("mine.py").write_text(text.replace("seats.seat", "seats.x"))
    Path("r.toml").write_text(RECIPE)
    row = simlib.batch("r.toml", out="out").table.iloc[0]
    assert row[["metric", "value", "low", "high"]].tolist() == ["x", 2, 1, 3]


def test_a_recipe_names_its_line_for_a_missing_study():
    Path("r.toml").write_text(RECIPE.replace(":question", ":absent"))
    with pytest.raises(InputError, match=r"line 5.*unknown function in mine\.py"):
        simlib.batch("r.toml", dry_run=True)


BARE = """
import dataclasses, json, simlib, topper
simlib.register(dataclasses.replace(topper.GAME, strategies={}, advice=None))
simlib.report("topper", effort="quick", out="out", workers=1)
print(json.dumps(list(simlib.study("topper").table["study"])))
"""


def test_with_only_random_play_no_ruling_is_said_to_reward_skill(tmp_path):
    write_topper(tmp_path)
    program = BARE.partition("simlib.report")[0]
    ran = command_line.python(
        "-Bc", f"{program}print(simlib.study('topper', 'rulings', effort='quick'))"
    )
    assert ran.code == 0, ran.err
    assert "shortens under target=6" in ran.out and not re.findall("skill|beats|against", ran.out)


def test_a_game_with_no_strategy_advice_or_options_is_promised_none(tmp_path):
    play = write_topper(tmp_path)
    text = re.sub(r"    (hand_size|target): int = number.*", "    pass", play.read_text())
    play.write_text(re.sub(r"[\w.]+\.hand_size", "5", text).replace("public.rules.target", "11"))
    game = play.with_name("__init__.py")
    game.write_text(re.sub(r"\w+\.hand_size", "5", game.read_text()))
    play.with_name("rules.md").write_text("The higher rank wins.")
    ran = command_line.python("-Bc", BARE)
    assert ran.code == 0, ran.err
    assert json.loads(ran.out) == ["hand-odds", "ladder", "headroom", "seats"]
    for name in ("topper", "index"):
        unseen = r"<(style|script)\b.*?</\1>|<[^>]*>"
        words = re.sub(unseen, "", page(f"out/{name}.html"), flags=re.S)
        absent = "expert|greedy|[Cc]rib|ruling|option|advice|too many|Little-known|of the 1 "
        assert not re.findall(absent, words)
    report = page("out/topper.html")
    assert "The higher rank wins." in report and "no king" in report
    assert commands(report)[0].startswith('simlib.report("topper"')
