"""The interface that the manual shows changes only on purpose. See snapshot.py."""

import re
from dataclasses import replace
from difflib import unified_diff

import pytest
from numba import njit

import simlib
from simlib import authoring, rulebook
from simlib.core.records import new
from simlib.reporting.game_docs import view_page
from tests.release.kit import slow_if
from tests.release.snapshot import HERE, ROOT, SNAPSHOTS, game_lines


@pytest.mark.parametrize("file", [slow_if("results" in file, file) for file in SNAPSHOTS])
def test_the_snapshot_is_current(file):
    pinned = (HERE / file).read_text("utf-8").splitlines()
    current = SNAPSHOTS[file]().splitlines()
    if diff := "\n".join(unified_diff(pinned, current, file, "now", n=0, lineterm="")):
        pytest.fail(f"{diff}\n\nIf this is meant, run make snapshot.", pytrace=False)


def test_the_manuals_table_of_results_is_in_the_snapshot():
    page = (ROOT / "docs" / "commands.md").read_text("utf-8")
    section = page.partition("\n## Results\n")[2].partition("\n## ")[0]
    rows = re.findall(r"^\| `(\w+)` \|(.*)", section, re.MULTILINE)
    assert len(rows) >= 8
    snapshot = (HERE / "public_results.txt").read_text("utf-8")
    for function, cells in rows:
        lines = re.findall(rf"^{function}\b.*", snapshot, re.MULTILINE)
        named = set(re.findall(r"`\.?(\w+)`", cells)) - set(simlib.__all__)
        assert named - set(re.findall(r"\w+", " ".join(lines))) == set(), function


def test_a_field_with_an_underscore_is_neither_in_the_snapshot_nor_in_the_manual():
    vodka = rulebook.find("vodka")

    class Public(vodka.layout.public):
        _notes: int = authoring.field("For the game's own use")
        remarks: int = authoring.field("For strategies")

    game = replace(vodka, layout=replace(vodka.layout, public=Public))
    (changed,) = set(game_lines(game)) - set(game_lines(vodka))
    assert "remarks" in changed and "_notes" not in changed
    assert "remarks" in view_page(game) and "_notes" not in view_page(game)

    @njit
    def note(public):
        public._notes += 3

    note(public := new(game.layout.state_dtype).public)
    assert public._notes == 3
