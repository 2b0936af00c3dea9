"""A network's value against what the hands really come to, and roll-outs that stop at it."""

import numpy as np
import pytest

import simlib
from simlib import rulebook
from simlib.compiler import kernels
from simlib.core import wide
from simlib.core.records import at, clone, new
from simlib.core.setup import Setup
from simlib.engine import contract
from simlib.engine.stepper import Stepper
from simlib.engine.values import hand_value, prospects
from simlib.learning.network.value import address_of_estimate, estimate_value
from simlib.search.rollouts import LINEUP, _roll_out
from simlib.search.work import Lineup
from simlib.strategies.spec import read_strategy

pytestmark = pytest.mark.slow
GAME = rulebook.find("avinas")
MASTERS = Lineup(GAME, [read_strategy(GAME, "master")] * 4)


def dealt(unit, in_match=False):
    stepper = Stepper(Setup.of(GAME), MASTERS.minds(), seed=1, unit=unit, in_match=in_match)
    stepper.deal()
    return stepper


def estimate(stepper):
    state, seat = stepper.state, stepper.turn
    view = at(state.public), at(state.private[seat])
    value = kernels.entry(estimate_value, kernels.SHARED)
    return value(*view, wide.mask_of(stepper.legal()), clone(stepper.minds[seat]))


@pytest.mark.parametrize("in_match", [False, True])
def test_the_value_is_what_hands_come_to_on_average(in_match):
    pairs = []
    for unit in range(600):
        stepper = dealt(unit, in_match)
        for _ in range(unit % 24):
            if not stepper.over:
                stepper.play(stepper.choose())
        if stepper.over or len(stepper.legal()) == 1:
            continue
        seat, claimed = stepper.turn, estimate(stepper)
        if in_match:
            before = contract.specialise(GAME, prospects)(stepper.state, seat)
            claimed = 1 / (1 + (1 - before) / before * np.exp(-claimed))
        while not stepper.over:
            stepper.play(stepper.choose())
        pairs.append((claimed, contract.specialise(GAME, hand_value)(stepper.state, seat)))
    claimed, got = np.transpose(pairs)
    assert np.polyfit(claimed, got, 1)[0] == pytest.approx(1, abs=0.2)
    assert np.corrcoef(claimed, got)[0, 1] > 0.5
    assert abs(np.mean(claimed - got)) < 0.2 * got.std()


@pytest.mark.parametrize("depth", [1, 3])
def test_a_roll_out_stops_at_the_first_choice_once_the_turn_has_come_back(depth):
    lineup, stopped = new(LINEUP), 0
    lineup.minds[:4], lineup.depth = MASTERS.minds(), depth
    lineup.minds["estimate"] = address_of_estimate()
    for unit in range(40):
        stepper = dealt(unit)
        state, move = clone(stepper.state), stepper.choose()
        found = contract.specialise(GAME, _roll_out)(state, move, lineup, 0, 0)
        seat, returns = stepper.turn, 0
        while True:
            mover = stepper.turn
            stepper.play(move)
            returns += mover != seat == stepper.turn
            is_choice = stepper.turn == seat and len(stepper.legal()) > 1
            if stepper.over or (returns >= depth and is_choice):
                break
            move = stepper.choose()
        assert state.public.tobytes() == stepper.state.public.tobytes()
        assert np.isnan(found) if stepper.over else found == estimate(stepper)
        stopped += not stepper.over
    assert stopped > 20


def test_a_search_that_stops_early_beats_expert():
    search = "search:rollouts=40:depth=1:policy=master"
    assert simlib.compare("avinas", search, "expert", hands=300, seed=1).verdict == "first"
