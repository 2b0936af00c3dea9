"""The chance of winning a match from any score, by a Markov chain over pips and rams.

Each hand gives one side or the other, evenly, a penalty as `expert` players earn them. But in a
no-sevens game either side may lose six pips on purpose, where the rules give it a quick way. Pips
only rise, so the table is filled backwards from the twelfth.
"""

import numpy as np

from simlib.authoring import inlined
from simlib.rulebook.avinas.scoring import FALSE_BID_PIPS, LAST_PIP
from simlib.rulebook.avinas.state import Rules, Shutout

# Penalties in a thousand single all-expert hands under the default rules. A test keeps them true.
RAMS = {1: 253, 2: 320, 3: 21, 4: 94, 6: 16, 8: 1}
PIPS = {1: 96, 2: 160, 3: 25, 4: 13, 6: 1}
MOST_RAMS = 32  # a longer lead is as safe as this one


def _chance_table(throwing: bool) -> np.ndarray:
    """The chance of the match, by own pips, the other side's, the lead in rams and `shutout`."""
    leads = np.arange(-MOST_RAMS, MOST_RAMS + 1)
    hands = 2 * (sum(RAMS.values()) + sum(PIPS.values()))
    step = np.zeros((len(leads), len(leads)))
    for rams, times in RAMS.items():
        for moved in (leads - rams, leads + rams):
            step[leads + MOST_RAMS, moved.clip(-MOST_RAMS, MOST_RAMS) + MOST_RAMS] += times / hands
    # From a lead now to the lead at the next no-sevens game, after any number of sevens games.
    until_pips = np.linalg.inv(np.eye(len(leads)) - step) * (1 - step[0].sum())

    pips = np.arange(LAST_PIP + FALSE_BID_PIPS)
    wins = np.zeros((len(pips), len(pips), len(leads), len(Shutout)))
    wins[:LAST_PIP, LAST_PIP:] = (leads >= 0)[:, None]
    wins[LAST_PIP:, :LAST_PIP] = (leads > 0)[:, None]
    wins[0, LAST_PIP:] = np.arange(len(Shutout)) == Shutout.TWELVE_LOSES
    wins[LAST_PIP:, 0] = np.arange(len(Shutout)) == Shutout.NONE_LOSES
    rises = np.array(list(PIPS))
    times_each = list(PIPS.values())
    for own in reversed(range(LAST_PIP)):
        for other in reversed(range(LAST_PIP)):
            next_scores = wins[own + rises, other] + wins[own, other + rises]
            chance = np.average(next_scores, axis=0, weights=times_each) / 2
            if throwing:  # the first to bid 8 cannot be outbid, and either may speak first
                ours, theirs = wins[own + FALSE_BID_PIPS, other], wins[own, other + FALSE_BID_PIPS]
                first = np.maximum(ours, np.minimum(theirs, chance))
                chance = (first + np.minimum(theirs, np.maximum(ours, chance))) / 2
            wins[own, other] = until_pips @ chance
    return wins[:LAST_PIP, :LAST_PIP].clip(0, 1).astype(np.float32)


_WINS = np.array([_chance_table(throwing=False), _chance_table(throwing=True)])


@inlined
def winning_chance(pips: int, other_pips: int, rams_ahead: int, rules: Rules) -> float:
    """A side's chance of winning a match in which neither side has twelve pips yet."""
    lead = min(max(rams_ahead, -MOST_RAMS), MOST_RAMS)
    throwing = rules.false_bids | rules.stopping  # an early stop costs nearly as many
    return float(_WINS[throwing, pips, other_pips, lead + MOST_RAMS, rules.shutout])
