"""The notebooks and the explorer. `make test-notebooks` runs the slow part."""

import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

import simlib
from simlib import rulebook

NOTEBOOKS = sorted((Path(__file__).parents[2] / "notebooks").glob("*.ipynb"))
each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


@pytest.mark.notebooks
@pytest.mark.parametrize(
    "path",
    [
        pytest.param(path, id=path.stem, marks=[pytest.mark.long] * (path.stem == "own-questions"))
        for path in NOTEBOOKS
    ],
)
def test_it_runs(path, tmp_path):
    notebook = nbformat.read(path, 4)
    NotebookClient(notebook, timeout=1200, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    kinds = {kind for output in outputs for kind in output.get("data", {})}
    assert "text/html" in kinds and kinds & {"image/png", "image/svg+xml"}
    assert "plain Python" not in "".join(output.get("text", "") for output in outputs)


@each_notebook
def test_it_uses_only_public_names(path):
    code = "\n".join(
        cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"
    )
    assert set() < set(re.findall(r"\bsimlib\.(\w+)", code)) <= {*simlib.__all__, "findings"}
    assert "from simlib" not in code and "._" not in code


@each_notebook
def test_it_shows_its_results_and_is_small(path):
    cells = [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    assert any(cell.outputs for cell in cells), "run make notebook-results"
    assert path.stat().st_size < 250_000


@pytest.mark.parametrize("game", rulebook.GAMES)
def test_the_explorer_advises_on_the_hand_that_it_deals(game):
    *_, buttons, answers = simlib.explorer(game).children
    buttons.children[1].click()
    _, odds, advice = answers.value.split("<h4>")[1:]
    assert "<table" in odds and "<table" in advice, advice


def test_the_explorer_shows_bad_input_as_text():
    game, cards, *_, buttons, answers = simlib.explorer().children
    game.value = "fizzbin"
    cards.value = "<b>"
    buttons.children[1].click()
    assert "&lt;b&gt;&#x27; is not a card" in answers.value
