"""The docs are true: their commands and code run, their links lead somewhere, and none is stale.

A `console` block is run line by line, a page's `python` blocks are run as one program, and a block
with a title is first saved under that name, or applied to that file if it is a `diff`.
"""

import re
import shutil
import tomllib
from pathlib import Path

import pytest

from simlib.cli.app import app
from simlib.reporting.game_docs import all_pages
from tests import command_line

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)


def named(page):
    return page.relative_to(ROOT).as_posix()


def install(folder):
    """What `pip install -e .` would leave for simlib to find."""
    project = tomllib.loads((folder / "pyproject.toml").read_text())["project"]
    (info := folder / f"{project['name']}-1.dist-info").mkdir()
    (info / "METADATA").write_text(f"Name: {project['name']}\nVersion: 1\n")
    ((group, points),) = project["entry-points"].items()
    lines = [f"[{group}]", *(f"{name} = {value}" for name, value in points.items())]
    (info / "entry_points.txt").write_text("\n".join(lines))


def apply(diff, file):
    lines, text = diff.splitlines(keepends=True), file.read_text(encoding="utf-8")
    old, new = ("".join(line[1:] for line in lines if line[0] != sign) for sign in "+-")
    assert text.count(old) == 1
    file.write_text(text.replace(old, new), encoding="utf-8")


def runnable(page):
    blocks = BLOCK.findall(page.read_text(encoding="utf-8"))
    return any(kind in ("console", "python") for kind, _, _ in blocks)


def slow_unless_readme(page):
    return pytest.param(page, marks=[] if page.name == "README.md" else pytest.mark.slow)


@pytest.mark.parametrize("page", list(map(slow_unless_readme, filter(runnable, PAGES))), ids=named)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "analyses", tmp_path / "analyses")
    shutil.copytree(ROOT / "docs" / "examples", tmp_path / "docs" / "examples")
    run, program = command_line.run, ""
    for kind, title, text in BLOCK.findall(page.read_text(encoding="utf-8")):
        if kind == "diff":
            apply(text, tmp_path / title)
        elif title:
            (tmp_path / title).parent.mkdir(exist_ok=True)
            (tmp_path / title).write_text(text, encoding="utf-8")
            if title == "pyproject.toml":
                install(tmp_path)
                run = command_line.process
        elif kind == "python":
            program += text
        for line in text.replace("\\\n", " ").splitlines() if kind == "console" else ():
            assert line.startswith("simlib "), line
            code, out, err = run(line.removeprefix("simlib "))
            assert code == 0 and out and "plain Python" not in err, f"{line}\n{err}"
    if program:
        ran = command_line.python("-c", program)
        assert ran.code == 0, ran.err


@pytest.mark.parametrize("page", PAGES, ids=named)
def test_commands_have_no_comments(page):
    """zsh and cmd would take one for arguments."""
    for kind, _, text in BLOCK.findall(page.read_text(encoding="utf-8")):
        if kind in ("console", "sh"):
            assert not re.search(r"(^|\s)#", text), text


@pytest.mark.parametrize("command", app.registered_commands, ids=lambda one: one.callback.__name__)
def test_each_command_has_an_example_in_its_help(command):
    name = command.callback.__name__.replace("_", "-")
    assert f"  simlib {name}" in command_line.run(f"{name} --help").out.partition("Example")[2]


def test_the_generated_pages_are_current():
    for name, text in all_pages().items():
        assert (ROOT / "docs" / name).read_text(encoding="utf-8") == text, "run make docs"
    assert command_line.run("rules avinas").out == all_pages()["games/avinas.md"]


@pytest.mark.parametrize("page", PAGES, ids=named)
def test_links_lead_somewhere(page):
    prose = BLOCK.sub("", page.read_text(encoding="utf-8"))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
