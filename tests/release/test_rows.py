"""Every strategy plays as it did in release 0.2.0.

The rows of `random`, `greedy` and `expert` must never change: users hold runs of them.
"""

import pytest

from tests.release import cases
from tests.release.kit import LATEST, slow_if

STRATEGIES = [slow_if(one not in cases.PLAIN_STRATEGIES, one) for one in cases.STRATEGIES]


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize("game", cases.GAMES)
def test_the_same_rows(game, strategy, monkeypatch):
    # Scribblage's `master` now plays a solution too. Its network alone must play as it did.
    monkeypatch.setattr("simlib.strategies.spec.with_solution", lambda game, network: network)
    played = cases.checksums(game, strategy, LATEST["columns"][game])
    assert played == LATEST["rows"][f"{game} {strategy}"]
