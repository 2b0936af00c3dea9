"""The engine's bulk loops, called directly."""

import numpy as np

from simlib.core import wide
from simlib.core.records import clone, new
from simlib.core.state import MIND
from simlib.engine import contract, loop, sampler
from simlib.engine.minds import RANDOM, mind_for
from simlib.engine.openings import blank_start


def minds_named(setup, names):
    strategies = {"random": RANDOM, **setup.game.strategies}
    minds = np.zeros(setup.players, MIND)
    for player in range(setup.players):
        minds[player] = mind_for(setup.game, strategies[names[player % len(names)]])
    return minds


def play(setup, names, count, in_match=False, seed=1):
    """The rows of hands and of matches, each by unit and player, and the decisions made."""
    game, players = setup.game, setup.players
    state, control = setup.blank_state(in_match), new(loop.CONTROL)
    control.seed, control.end = seed, count
    room = 40 * count + setup.rules.max_hands if in_match else count
    hands = np.zeros((room, players), game.layout.facts.dtype())
    matches = np.zeros((count if in_match else 0, players), game.layout.match_facts.dtype())
    cards = np.zeros((0, players, 3, 2), np.int64)
    minds, opening, start = minds_named(setup, names), clone(state.public), blank_start(game)
    play_units = contract.bound(game, loop.play_units, game.play)
    status = play_units(state, opening, start, minds, control, hands, matches, cards)
    assert status == loop.Status.DONE
    return hands[: control.hands], matches[: control.unit], int(control.decisions)


def sample(game, rules, deal, count, seed=1):
    """How many of `count` sampled hands have each outcome."""
    pack = wide.mask_of(set(game.pack(rules).cards) - {*deal.holding, *deal.dead})
    counts = np.zeros(len(game.odds.outcomes), np.int64)
    drawn, holding = deal.size - len(deal.holding), wide.mask_of(deal.holding)
    kernel = contract.bound(game, sampler.sample, game.odds.kernels)
    kernel(rules, pack, holding, drawn, game.odds.shows, int(deal.crib), seed, 0, count, counts)
    return counts
