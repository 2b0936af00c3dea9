"""Marks that the tests of several packages share."""

import pytest

from simlib import rulebook

every_game = pytest.mark.parametrize("game", [*rulebook.GAMES, "kuhn"], indirect=True)
