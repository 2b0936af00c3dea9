"""Every strategy plays as it did in release 0.2.0.

The rows of `random`, `greedy` and `expert` must never change: users hold runs of them.
"""

import pytest

from simlib.learning.network.weights_file import read_weights
from tests.release import cases
from tests.release.kit import LATEST, released_master, slow_if

STRATEGIES = [slow_if(one not in cases.PLAIN_STRATEGIES, one) for one in cases.STRATEGIES]


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize("game", cases.GAMES)
def test_the_same_rows(game, strategy, monkeypatch):
    # `master` has improved. The network that was released must still play as it did.
    released = read_weights(released_master(game), "master")
    monkeypatch.setattr("simlib.strategies.spec.master_of", lambda game: released)
    monkeypatch.setattr("simlib.strategies.spec.with_solution", lambda game, network: network)
    played = cases.checksums(game, strategy, LATEST["columns"][game])
    assert played == LATEST["rows"][f"{game} {strategy}"]
