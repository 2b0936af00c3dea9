"""Inference against a slow, obvious version: every deal that fits, weighted by replaying it."""

from collections import Counter
from itertools import combinations, permutations

import numpy as np
import pytest

import simlib
from simlib import rulebook
from simlib.core.records import clone
from simlib.core.setup import Setup
from simlib.engine.stepper import Stepper
from simlib.engine.view import View
from simlib.history.hand import History, cards_held, cards_seen
from simlib.history.observer import Observer
from simlib.history.record_format import as_dict
from simlib.history.recording import record_of
from simlib.inference.deal_sampler import DealSampler
from simlib.inference.likelihood import SLIP
from simlib.strategies.spec import read_strategy


def played(setup, strategy, seed, wanted):
    """The first hand of this seed's run that comes to a wanted state, and all its cards."""
    minds = [read_strategy(setup.game, strategy).mind(setup.game)] * setup.players
    for unit in range(100):
        stepper = Stepper(setup, minds, seed, unit)
        stepper.deal()
        history = History(setup, stepper.opening, clone(stepper.state))
        while not stepper.over:
            if wanted(stepper.state.public) and len(stepper.legal()) > 1:
                return history, stepper.drawn
            history = history.then(move := stepper.choose())
            stepper.play(move)
    raise AssertionError("no such state")


def likelihood(stepper, cards, moves, seat, view):
    """The chance that experts who sometimes slip make these moves, and `seat` then has `view`."""
    stepper.deal(cards)
    chance = 1.0
    for move in moves:
        if stepper.over or move not in (legal := stepper.legal()):
            return 0.0
        if stepper.turn != seat:
            chance *= (1 - SLIP) * (stepper.choose() == move) + SLIP / len(legal)
        stepper.game.play.play(stepper.state, move)
    return chance * (View.of(stepper.state, seat).tobytes() == view)


def assert_same_whereabouts(history, seat, deals):
    setup, state, weights = history.setup, history.state, Counter()
    game, names, view = setup.game, setup.pack.names, View.of(state, seat).tobytes()
    stepper = Stepper(setup, [read_strategy(game, "expert").mind(game)] * setup.players)
    unseen = set(setup.pack.cards) - cards_seen(game, state, seat)
    for cards, moves in deals:
        weights["all"] += (weight := likelihood(stepper, cards, moves, seat, view))
        for other in range(setup.players if weight else 0):
            for card in cards_held(game, stepper.state, other) & unseen:
                weights[names[card], f"seat {other}"] += weight
    record = as_dict(record_of(history, seat))
    table = simlib.advise(position=record, strategy="expert", seed=1).whereabouts
    table = table[table["place"].str.startswith("seat")]
    exact = np.array([weights[key] for key in zip(table.card, table.place, strict=True)])
    exact /= weights["all"]
    assert exact.sum() == pytest.approx(table["probability"].sum())
    error, blind = (np.abs(table[column] - exact).sum() for column in ("probability", "at_random"))
    assert error <= 0.25 * blind
    assert ((table["low"] - 0.005 <= exact) & (exact <= table["high"] + 0.005)).mean() >= 0.8


@pytest.mark.parametrize("seed", [1, 2])
def test_the_last_two_tricks_of_avinas(seed):
    setup = Setup.of(rulebook.find("avinas"))
    history, cards = played(
        setup, "expert", seed, lambda public: public.tricks_played == 6 and public.turn == 3
    )
    unseen = set(cards) - cards_seen(setup.game, history.state, 3)
    slots = [slot for slot, card in enumerate(cards) if card in unseen]
    deals = {}
    for order in permutations(unseen):
        stack = list(cards)
        for slot, card in zip(slots, order, strict=True):
            stack[slot] = card
        deals[tuple(frozenset(stack[first : first + 8]) for first in (0, 8, 16))] = stack
    assert_same_whereabouts(history, 3, [(stack, history.moves) for stack in deals.values()])


@pytest.mark.parametrize("strategy", ["expert", "random"])
def test_a_secret_discard_at_scribblage(strategy):
    """Seat 0 has one card left. `random` makes moves that `expert` never would."""
    setup = Setup.of(rulebook.find("scribblage"), {"call": "none"})
    history, cards = played(
        setup, strategy, 3, lambda public: (public.turn, public.hand_size[0]) == (1, 1)
    )
    seen = cards_seen(setup.game, history.state, 1)
    shown, unseen = [card for card in cards[:4] if card in seen], sorted(set(range(52)) - seen)
    deals = []
    for pair in combinations(unseen, 2):
        added = next(card for card in unseen if card not in pair)
        stack = [*shown, *pair, *cards[4:8], added, cards[9]]
        deals += [(stack, (discard, *history.moves[1:])) for discard in pair]
    assert_same_whereabouts(history, 1, deals)


def test_evidence_is_the_same_whatever_the_unseen_cards_were():
    t = simlib.table("fizzbin", seed=4)
    for _ in range(40):
        t.play(t.choose())
    twins = [simlib.table(position=t.record(2), seed=seed) for seed in (1, 2)]
    one, other = (DealSampler.of_observer(Observer(twin._now.hands[0], 2)) for twin in twins)
    assert twins[0].record()["hands"] != twins[1].record()["hands"]
    assert (one.constraints.tobytes(), one.steps.tobytes()) == (
        other.constraints.tobytes(),
        other.steps.tobytes(),
    )
