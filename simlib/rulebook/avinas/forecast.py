"""The chance of winning a match from any score, by a Markov chain over pips and rams.

Each hand gives one side or the other, evenly, a penalty as `greedy` players earn them. Pips only
rise, so the table is filled backwards from the twelfth.
"""

import numpy as np

from simlib.core.jit import inlined
from simlib.rulebook.avinas.scoring import LAST_PIP
from simlib.rulebook.avinas.state import Shutout

# Penalties in a thousand all-greedy hands under the default rules. A test keeps them true.
RAMS = {1: 261, 2: 315, 3: 23, 4: 89, 6: 15, 8: 1}
PIPS = {1: 80, 2: 163, 3: 46, 4: 6}
MOST_RAMS = 48  # a longer lead is as safe as this one


def _table() -> np.ndarray:
    """By own pips, the other side's pips, the lead in rams and `shutout`."""
    leads = np.arange(-MOST_RAMS, MOST_RAMS + 1)
    hands = 2 * (sum(RAMS.values()) + sum(PIPS.values()))
    step = np.zeros((len(leads), len(leads)))
    for rams, times in RAMS.items():
        for moved in (leads - rams, leads + rams):
            step[leads + MOST_RAMS, moved.clip(-MOST_RAMS, MOST_RAMS) + MOST_RAMS] += times / hands
    until_pips = np.linalg.inv(np.eye(len(leads)) - step)  # any number of sevens games

    pips = np.arange(LAST_PIP + max(PIPS))
    wins = np.zeros((len(pips), len(pips), len(leads), len(Shutout)))
    wins[:LAST_PIP, LAST_PIP:] = (leads >= 0)[:, None]
    wins[LAST_PIP:, :LAST_PIP] = (leads > 0)[:, None]
    wins[0, LAST_PIP:] = np.arange(len(Shutout)) == Shutout.TWELVE_LOSES
    wins[LAST_PIP:, 0] = np.arange(len(Shutout)) == Shutout.NONE_LOSES
    rises, chances = np.array(list(PIPS)), np.array(list(PIPS.values())) / hands
    for own in reversed(range(LAST_PIP)):
        for other in reversed(range(LAST_PIP)):
            next_scores = wins[own + rises, other] + wins[own, other + rises]
            wins[own, other] = until_pips @ (next_scores.T @ chances).T
    return wins[:LAST_PIP, :LAST_PIP].clip(0, 1).astype(np.float32)


_WINS = _table()


@inlined
def winning_chance(pips: int, other_pips: int, rams_ahead: int, shutout: int) -> float:
    """For a match that goes on, so that neither side has twelve pips."""
    lead = min(max(rams_ahead, -MOST_RAMS), MOST_RAMS)
    return float(_WINS[pips, other_pips, lead + MOST_RAMS, shutout])
