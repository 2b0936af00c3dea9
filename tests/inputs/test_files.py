"""Files as people save them, files that are too much, and users' text kept as text."""

import csv
import html
import re
import unicodedata
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest

import simlib
from simlib.inputs.files import LARGEST_FILE
from simlib.inputs.toml import TomlDocument
from simlib.recipes.recipe import read_recipe
from simlib.recipes.task import plan_tasks
from tests import command_line
from tests.recipes.kit import BOT, ROOT, batch, recipe

RECIPE = """\
title = "Café, à deux"
[defaults]
game = "vodka"
[[run]]
command = "simulate"
hands = 1000000
cards = true
[[run]]
command = "compare"
first = "greedy"
versus_rule = { pile_view = "top" }
"""
POSITION = (ROOT / "rulebook" / "vodka" / "position.toml").read_text("utf-8")
SAVED = {
    "mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16-be, no mark": lambda text: text.encode("utf-16-be"),
    "utf-32": lambda text: text.encode("utf-32"),
    "windows": lambda text: text.replace("\n", "\r\n").encode("cp1252") + b"\x1a",
    "old mac": lambda text: text.replace("\n", "\r").encode(),
    "decomposed": lambda text: unicodedata.normalize("NFD", text).encode(),
    "capitals": lambda text: text.upper().encode(),
    "one capital table": lambda text: text.replace("[[run]]", "[[ Run ]]", 1).encode(),
    "spaces": lambda text: re.sub(r'(?m)^|$|(?<== ")', " \t", text).encode(),
    "hard spaces": lambda text: text.replace(" = ", "\xa0=\xa0").encode(),
    "curly quotes": lambda text: re.sub(r'"(.*?)"', r"“\1”", text).encode(),
    "hyphens": lambda text: text.replace("_", "-").encode(),
}


def meaning(path):
    written = read_recipe(path)
    tasks = [task for own in plan_tasks(written, 1) for task in own]
    return written.title.lower(), [(task.folder, task.size) for task in tasks]


@pytest.mark.parametrize("saved", SAVED.values(), ids=SAVED)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, saved):
    (other := tmp_path / "à é.toml").write_bytes(saved(RECIPE))
    assert meaning(other) == meaning(recipe(tmp_path, RECIPE))
    other.write_bytes(saved(POSITION))
    plain, same = (
        simlib.simulate(position=path, hands=20, seed=1, workers=1).to_csv()
        for path in (tmp_path / "position.toml", other)
    )
    assert plain == same


@pytest.mark.parametrize("count", ["1_000_000", "1,000,000", "1e6", "1M", "1 m", '"1,000,000"'])
def test_counts(tmp_path, count):
    _, tasks = meaning(recipe(tmp_path, RECIPE.replace("1000000", count)))
    assert tasks[0][1] == "1,000,000 hands"


def test_loose_spellings_leave_strings_and_lists_alone(tmp_path):
    text = 'a = "True 1M = 1,000 “q” \\" [[X]]"\nb = [1,100, 2k]\nc = """x "" 1M""""\nd = \'#\''
    assert TomlDocument.read(recipe(tmp_path, text)).entries == {
        "a": 'True 1M = 1,000 “q” " [[X]]',
        "b": [1, 100, "2k"],
        "c": 'x "" 1M"',
        "d": "#",
    }


MOST = LARGEST_FILE - 100
TOO_MUCH = {  # at this size, any search that is not linear would never end
    "large": ("#" * (LARGEST_FILE + 1), "too large"),
    "lists": ("a = " + "[" * MOST, "too deeply"),
    "tables": ("a = " + "{a=" * (MOST // 3), "too deeply"),
    "dots": ("a." * (MOST // 2) + "a = 1", "too deeply"),
    "quoted dots": ('"a".' * (MOST // 4) + "a = 1", "too deeply"),
    "key": ("a" * MOST + " = 1", "too long"),
    "quoted key": (f"'{'a ' * (MOST // 2)}' = 1", "too long"),
    "number": ("game = 0x" + "f" * MOST, "too long"),
    "text": (f"game = '{'a ' * (MOST // 2)}'", "too long"),
    "unclosed": ('a = "' + '\\"' * (MOST // 2), "not TOML"),
    "unclosed block": ('a = """' + '\\"""\n' * (MOST // 5), "not TOML"),
    "curly": ("a = " + "“a" * (MOST // 4), "not TOML"),
    "spaces": (" " * MOST + "\ngmae = 1", "line 2"),
    "spaces after =": ("a =" + " " * MOST, "not TOML"),
    "returns": ("\r" * MOST + "=", "not TOML"),
    "accents": ("a" + "\u0301\u0323" * (MOST // 4), "not TOML"),
    "binary": ("PK\3\4\0\0", "not a text file"),
}


@pytest.mark.parametrize(("text", "words"), TOO_MUCH.values(), ids=TOO_MUCH)
def test_too_much_is_refused_in_a_short_message(tmp_path, text, words):
    (path := tmp_path / "x.toml").write_bytes(text.encode())
    with pytest.raises(simlib.InputError, match=words) as caught:
        simlib.batch(path, dry_run=True)
    assert len(str(caught.value)) < 500


def test_a_users_text_stays_text(tmp_path, monkeypatch):
    title = "=1+1 <script>x</script> #panic() $a_$ `Ks` **b** ../../up"
    name = "=<b>$x^$`Ks`\x1b[2J&.py"
    folder = tmp_path / "in"
    quoted = name.replace("\x1b", "\\u001b")
    text = (
        f'title = "{title}\\u001b[2J"\ndescription = "{title}"\n[defaults]\ngame = "vodka"\n'
        f'command = "simulate"\nhands = 4\nrules.max_turns = 4\n[[run]]\ntitle = "{title}"\n'
        f'sweep.strategy = ["greedy", "{quoted}:lowest"]\n[[run]]\nstrategy = "{quoted}:lowest"\n'
    )
    monkeypatch.chdir(recipe(folder, text).parent)
    (folder / name).write_text(BOT)
    before, out = set(tmp_path.rglob("*")), folder / "out"
    ran = command_line.run("batch recipe.toml --out out --workers 1")
    assert ran.code == 0 and title in ran.out and "\x1b" not in ran.out + ran.err
    new = set(tmp_path.rglob("*")) - before
    assert all(path.is_relative_to(out) and re.fullmatch(r"[\w.-]+", path.name) for path in new)
    rows = list(csv.DictReader((out / "results.csv").read_text("utf-8").splitlines()))
    spelt_out = name.replace("\x1b", r"\x1b")
    assert (rows[0]["title"], rows[-1]["strategies"]) == (f"'{title}", f"'{spelt_out}:lowest")
    page = (out / "report.html").read_text("utf-8")
    assert "<script>x" not in page and "<b>$" not in page and "\x1b" not in page
    assert html.unescape(page).count(title) >= 5
    charts = re.findall(r'src="data:image/svg\+xml;charset=utf-8,(.*?)"', page)
    assert len(charts) == 3
    for chart in charts:
        words = "".join(ElementTree.fromstring(unquote(chart)).itertext())
        assert "=<b>$x^$`Ks`\\x1b[2J&.py" in words
    assert (out / "report.pdf").stat().st_size  # Typst would have stopped at #panic()


def test_an_error_cannot_steer_the_terminal(tmp_path):
    path = recipe(tmp_path, '[[run]]\ncommand = "odds"\nsweep.game = ["\\u001b[2J"]')
    ran = command_line.run(f"batch '{path}' --dry-run")
    assert ran.code == 2 and "\\x1b[2J" in ran.err and "\x1b" not in ran.err
    with pytest.raises(simlib.InputError, match="not TOML"):
        batch(tmp_path, "title = ")
