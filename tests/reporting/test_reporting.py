"""The study shelf and the reports, on made-up findings."""

import csv
import io
import json
import re
import shutil
import subprocess
from html import unescape
from pathlib import Path
from urllib.parse import unquote

import numpy as np
import pandas as pd
import pytest
import typst

from simlib import rulebook
from simlib.charts.kinds import Dots, Heatmap, Series
from simlib.inputs.errors import InputError
from simlib.reporting import html, pdf
from simlib.reporting.document import Command, Crib, Document, Markdown, Section
from simlib.reporting.markdown import section_of
from simlib.reporting.report import report
from simlib.reporting.seal import is_as_written
from simlib.reporting.spans import spans
from simlib.studies import registry
from simlib.studies.study import DataTable, Finding, Tip, asks
from simlib.text import wording

THEIRS = '=1+1 <script>alert(1)</script> #panic("x") $x$ `Ks` **b** @ref \\ é'
RUNS = []
TESTS = Path(__file__).parents[1]


@asks("pile", "Is the whole pile worth taking?")
def pile(context):
    RUNS.append(context)
    value = -0.42 if context.rules.get("pile") == 3 else 0.42
    gain = (value, value - 0.11, value + 0.11)
    verb = wording.judge(gain, "gains", "costs", "moves")
    answer = f"Taking the pile {verb} {wording.estimate(wording.size(gain), 'points a hand')}."
    values = value * np.array([1, 2.2, -0.1, 0.6])
    frame = pd.DataFrame(
        {"holding": ["`Ks 10h`", "`3bh ?kb 1yt`", "`10cu Kco Asw 2ba T21`", "none"]}
    )
    frame = frame.assign(
        gain=values, low=values - 0.11, high=values + 0.11, share=[0.1, 0.2, 0.3, 0.4]
    )
    series = Series("", frame.gain, frame.low, frame.high)
    return Finding(
        answer,
        verdict=wording.judge(gain, "take", "leave", "undecided"),
        paragraphs=[
            "With `Ks 10h 2d` in hand, `expert` does **best**. These figures are made up. " * 3
        ],
        tables=[
            DataTable(
                "Points, by holding", frame, percent=["share"], signed=["gain"], note="A note."
            )
        ],
        charts=[Dots(answer, frame.holding, series, "points a hand", reference=0)],
        tips=[Tip("Take the pile when it holds `Ks` or `Qh`.", gain, "points a hand", "`expert`")]
        * 3,
        method="Each deal was played twice, with and without the pile.",
        sample=wording.plural(context.size(1000), "deal"),
        strategies=["expert"],
    )


@asks("awkward", "Do wide tables, long tables and users' text survive?")
def awkward(context):
    grid = np.random.default_rng(context.seed).normal(size=(45, 9))
    wide = {"strategy": [wording.verbatim(THEIRS), "C:/" + "folder" * 20, *map(str, range(43))]}
    for place, column in enumerate(grid.T):
        wide |= {
            f"margin{place}": column,
            f"{place}_low": column - 0.2,
            f"{place}_high": column + 0.2,
        }
    return Finding(
        f"Yes: {wording.verbatim(THEIRS)}",
        verdict="yes",
        paragraphs=["x" * 200],
        tables=[DataTable("A wide and long table", pd.DataFrame(wide))],
        charts=[Heatmap(wording.verbatim(THEIRS), "abcde", range(9), grid[:5], "r", "c", "v", 0)],
        method="Made up.",
    )


def make_up(patch, cache):
    """Give every game the made-up studies, and an empty shelf."""
    patch.setattr(registry, "own_studies", lambda game: (pile,))
    patch.setattr("simlib.studies.common.STUDIES", (awkward,))
    patch.setattr("simlib.studies.cache.cache_folder", lambda: cache)
    # These studies count their runs, and so hold other data each time.
    patch.setattr("simlib.studies.cache.reach_of", lambda study, game: study.name)
    RUNS.clear()


@pytest.fixture(autouse=True)
def made_up(monkeypatch, tmp_path):
    make_up(monkeypatch, tmp_path / "cache")
    monkeypatch.chdir(tmp_path)


def pdf_pages(content):
    if not shutil.which("pdftotext"):
        pytest.skip("poppler's pdftotext is not installed")
    done = subprocess.run(["pdftotext", "-raw", "-", "-"], input=content, capture_output=True)
    pages = done.stdout.decode().replace("\u200b", "").split("\f")[:-1]
    return [" ".join(page.split()) for page in pages]


def test_a_study_as_a_result():
    assert list(registry.study("vodka").table.study) == ["pile", "awkward"]
    result = registry.study("Vodka", "PILE", effort="quick")
    assert result.answer == "Taking the pile gains 0.42 points a hand (0.31 to 0.53)."
    assert result.table.holding[0] == "Ks 10h"
    assert "+0.42 (+0.31 to +0.53)" in repr(result)
    assert result.plot().axes
    stored = json.loads(result.to_json())
    assert (stored["verdict"], stored["sample"]) == ("take", "1,000 deals")
    assert stored["rules"]["pile"] == 8
    assert registry.study("vodka", "pile", rules={"Pile": "3"}).verdict == "leave"
    assert "<script>" not in registry.study("vodka", "awkward")._repr_html_()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"name": "pyle"}, "did you mean 'pile'"),
        ({"effort": "huge"}, "quick, standard or deep"),
        ({"rules": {"nope": 1}}, "'nope'"),
        ({"players": 9}, "2 to 4"),
        ({"strategy": "gredy"}, "did you mean 'greedy'"),
        ({"seed": -1}, "seed"),
        ({"workers": 0}, "workers"),
    ],
)
def test_bad_input_to_a_study(options, message):
    with pytest.raises(InputError, match=message):
        registry.study("vodka", **{"name": "pile", **options})


def test_the_shelf_redoes_only_what_changed(monkeypatch, tmp_path):
    first = registry.study("vodka", "pile", workers=1)
    assert registry.study("vodka", "pile", workers=2).to_json() == first.to_json()
    assert len(RUNS) == 1
    changes = {
        "seed": 2,
        "effort": "deep",
        "players": 3,
        "rules": {"pile": 3},
        "strategy": "greedy",
    }
    for key, value in changes.items():
        registry.study("vodka", "pile", **{key: value})
    assert len(RUNS) == 6
    for file in (tmp_path / "cache").rglob("*.json"):
        file.write_text(file.read_text().replace("0.42", "0.99"))
    assert registry.study("vodka", "pile").answer == first.answer
    monkeypatch.setattr("simlib.studies.cache.reach_of", lambda study, game: "edited")
    registry.study("vodka", "pile")
    assert len(RUNS) == 8


def test_a_users_own_strategy_is_never_shelved():
    def mine(public, private, moves, mind):
        return 0

    for _ in range(2):
        registry.study("vodka", "pile", strategy=mine)
    assert [context.strategy_name for context in RUNS] == ["mine", "mine"]


def test_what_a_study_is_told():
    context = registry.context_for("vodka", {"pile": 3}, None, "search:rollouts=1,000,Greedy")
    assert context.strategies == ("search:rollouts=1,000", "greedy")
    assert context.size(50) == 500
    assert context.under(hand_size=9).shared["rules"] == {"pile": 3, "hand_size": 9}
    with pytest.raises(InputError, match="one strategy, not 2"):
        _ = context.strategy


def test_an_unwritable_shelf_only_costs_time(tmp_path):
    (tmp_path / "cache").write_text("a file")
    assert registry.study("vodka", "pile").verdict == "take"


def test_cards_look_like_cards_and_other_backticks_are_code():
    found = [span for span in spans("`10h 3bh 10cu T0` `take Ks`") if span["text"] != " "]
    assert [(span["text"], span.get("sign"), span.get("colour")) for span in found] == [
        ("10", "♥", "red"),
        ("3", "♥", "blue"),
        ("10", "◒", "red"),
        ("T0", "★", "black"),
        ("take Ks", None, None),
    ]


def test_a_report(capsys):
    files = report(["vodka"], effort="quick").table.path
    assert [Path(file).name for file in files] == [
        "index.html",
        "index.pdf",
        "vodka.html",
        "vodka.pdf",
    ]
    printed = capsys.readouterr()
    assert not printed.out and "vodka 2/2" in printed.err
    page = Path("reports/vodka.html").read_text("utf-8")
    sections = ["findings", "crib-sheet", "the-rules", "study-pile", "study-awkward", "method"]
    assert re.findall(r'<section id="(.*?)"', page) == sections
    assert "simlib report vodka --effort quick --seed 1\n" in page
    assert "<script>alert" not in page and THEIRS in unescape(page)
    downloads = re.findall(r'href="data:text/csv;charset=utf-8,(.*?)"', page)
    assert len(downloads) == page.count("<table>")
    tables = [list(csv.reader(io.StringIO(unquote(one)))) for one in downloads]
    assert tables[0][1][:2] == ["Ks 10h", "0.42"]
    assert tables[1][1][0] == "'" + THEIRS

    before = [Path(file).read_bytes() for file in files]
    report("vodka", effort="quick")
    assert [Path(file).read_bytes() for file in files] == before
    assert len(RUNS) == 1
    assert sorted(Path("reports").iterdir()) == sorted(map(Path, files))

    paper = before[-1]
    assert b"/Outlines" in paper and not re.search(rb"/Subtype\s*/Image", paper)
    pages = pdf_pages(paper)
    assert THEIRS in pages[0] and f"1 of {len(pages)}" in pages[0]
    assert "Crib sheet" in pages[1] and "rules in brief" not in pages[1]
    assert all(f"margin{place}" in " ".join(pages) for place in range(9))


def test_house_rules_get_a_subfolder_and_reverse_the_finding():
    result = report("vodka", rules={"pile": 3}, players=3)
    assert Path(result.out) == Path("reports/pile-3_players-3")
    page = Path(result.out, "vodka.html").read_text("utf-8")
    assert "pile costs 0.42" in page and "--rule pile=3 --players 3" in page
    assert report("vodka", out="mine").out == "mine"
    assert Path(report("vodka", rules={"pile": 3}, out="mine").out) == Path("mine/pile-3")


def test_a_report_of_higher_effort_is_kept(capsys):
    report("vodka")
    before = {file: file.read_bytes() for file in Path("reports").iterdir()}
    assert Path(report("vodka", effort="quick").out) == Path("reports/quick")
    assert "higher effort" in capsys.readouterr().err
    assert all(file.read_bytes() == content for file, content in before.items())


def test_a_report_of_higher_effort_is_kept_though_its_finding_cannot_be_read():
    report("vodka", effort="standard")
    page = Path("reports/vodka.html")
    unreadable = page.read_bytes().replace(b"crib_tables", b"other_tables")
    assert unreadable != page.read_bytes()
    page.write_bytes(unreadable)
    assert Path(report("vodka", effort="quick").out) == Path("reports/quick")
    assert page.read_bytes() == unreadable


def test_the_index_stays_right_when_one_game_is_redone():
    report("vodka")
    other = "winnow"
    page = Path("reports/vodka.html").read_text("utf-8")
    twin = page.replace('"game": "vodka"', f'"game": "{other}"').replace("pile gains", "pile wins")
    Path(f"reports/{other}.html").write_text(twin, "utf-8")
    report("vodka", seed=7)
    index = Path("reports/index.html").read_text("utf-8")
    assert sorted(re.findall(r"seed (\d)", index)) == ["1", "7"]
    assert "pile gains" in index and "pile wins" in index


@pytest.mark.parametrize(
    ("out", "message"),
    [
        ("file", "is a file"),
        ("file/below", "cannot write"),
        ("site", "would be lost"),
        (3, "not 3"),
    ],
)
def test_a_bad_out_is_refused_before_any_work(out, message):
    Path("file").write_text("mine")
    Path("site").mkdir()
    Path("site/index.html").write_text("mine")
    with pytest.raises(InputError, match=message):
        report("vodka", out=out)
    assert not RUNS
    assert Path("site/index.html").read_text() == Path("file").read_text() == "mine"


def own_pdf(written):
    """In the same make as simlib's."""
    source = '#set document(title: "Vodka", date: none)\n#set text(region: "gb")\n= Notes <method>'
    return typst.compile(source.encode())


@pytest.mark.parametrize("name", ["vodka", "index"])
@pytest.mark.parametrize(
    ("suffix", "change"),
    [
        ("pdf", own_pdf),
        ("pdf", lambda written: written + b"\n9999 0 obj\n<</Subtype/Text>>\nendobj\n%%EOF"),
        ("pdf", lambda written: written.replace(b"en-GB", b"en-US")),
        ("html", lambda written: written.replace(b"</body>", b"<p>My notes</p></body>")),
    ],
)
def test_a_users_file_beside_a_report_is_kept(name, suffix, change):
    report("vodka", effort="quick")
    path = Path("reports", f"{name}.{suffix}")
    path.write_bytes(change(path.read_bytes()))
    before = {file: file.read_bytes() for file in Path("reports").iterdir()}
    with pytest.raises(InputError, match=f"{name}.{suffix}' .* would be lost"):
        report("vodka", effort="quick", seed=2)
    assert {file: file.read_bytes() for file in Path("reports").iterdir()} == before
    assert len(RUNS) == 1


@pytest.mark.parametrize("name", ["vodka.pdf", "index.html"])
def test_a_link_is_kept_even_if_it_leads_nowhere(name):
    Path("reports").mkdir()
    Path("reports", name).symlink_to("elsewhere")
    with pytest.raises(InputError, match="would be lost"):
        report("vodka")
    assert Path("reports", name).is_symlink() and not RUNS


def test_a_file_that_comes_during_the_work_is_kept(monkeypatch):
    render = pdf.render

    def meanwhile(document):
        Path("reports/vodka.pdf").write_text("mine")
        return render(document)

    monkeypatch.setattr(pdf, "render", meanwhile)
    with pytest.raises(InputError, match="would be lost"):
        report("vodka")
    assert Path("reports/vodka.pdf").read_text() == "mine"


def test_a_report_is_replaced_after_git_changes_its_line_ends():
    report("vodka")
    page = Path("reports/vodka.html")
    page.write_bytes(page.read_bytes().replace(b"\n", b"\r\n"))
    report("vodka", seed=2)
    assert "--seed 2" in page.read_text("utf-8")


def test_the_reports_of_0_2_0_are_replaced_unless_annotated():
    shutil.copytree(TESTS / "release" / "0.2.0" / "reports", "reports")
    old = Path("reports/index.pdf").read_bytes()
    assert not is_as_written(old + b"\n9999 0 obj\n<</Subtype/Text>>\nendobj\n" + old[-150:])
    report("vodka")
    assert Path("reports/index.pdf").read_bytes() != old


def test_the_committed_reports_are_known_as_simlibs():
    files = list((TESTS.parent / "reports").glob("*.*"))
    assert files and all(is_as_written(file.read_bytes()) for file in files)


def test_a_long_crib_sheet_is_still_one_page():
    tip = Tip("Lead `Ks` whenever you hold it, " * 3, (0.4, 0.3, 0.5), "points", "`expert`")
    sheet = Section("crib", "Crib sheet", [Crib([tip] * 24)], own_page=True)
    assert len(pdf_pages(pdf.render(Document("Title", [sheet])))) == 2


def test_a_users_title_and_an_empty_table():
    blocks = [
        DataTable("None", pd.DataFrame({"a": []})),
        DataTable("", pd.DataFrame()),
        Command(THEIRS),
    ]
    title = wording.verbatim(THEIRS + "\x00\ud800")
    document = Document(title, [Section(title, title, blocks)])
    assert b"<script>" not in html.render(document)
    assert pdf_pages(pdf.render(document))[0].count(THEIRS) == 5


@pytest.mark.parametrize("game", rulebook.GAMES)
def test_every_games_rules_render(game):
    page = rulebook.find(game).page.read_text("utf-8")
    document = Document(game, [Section("all", "All", [Markdown(page)])])
    assert section_of(page, "How to play")
    assert b"`" not in html.render(document)
    assert pdf.render(document).startswith(b"%PDF")
