"""What the tests of past releases' fixtures share."""

import json

import pytest

from simlib import rulebook
from tests.release import cases

EXPECTED = {
    release: json.loads((cases.HERE / release / "expected.json").read_text())
    for release in cases.STORED
}
LATEST = EXPECTED["0.2.0"]


def slow_if(is_slow, *values):
    return pytest.param(*values, marks=[pytest.mark.slow] if is_slow else [])


def released_part(found, expected):
    """`found` as JSON would give it, without the keys that have been added since the release."""
    if isinstance(found, dict) and isinstance(expected, dict):
        return {key: released_part(found[key], expected[key]) for key in expected if key in found}
    return json.loads(json.dumps(found))


def released_master(game):
    """The file that 0.2.0 shipped, which is kept here once the game has a better one."""
    kept = cases.HERE / "0.2.0" / "weights" / f"{game}-0.2.0.npz"
    return kept if kept.exists() else rulebook.find(game).page.with_name("master.npz")
