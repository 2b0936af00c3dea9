"""Every registered game, at each player count and under its options."""

import random
from dataclasses import replace
from itertools import islice
from types import SimpleNamespace

import pytest

import simlib
from simlib import rulebook
from simlib.commands import conform
from simlib.core.setup import Setup
from simlib.engine.stepper import Stepper


@pytest.mark.parametrize("game", rulebook.GAMES)
def test_the_game_conforms(game):
    assert (simlib.conform(game).table["passed"] >= 2).all()


def record_of(setup, cards, move):
    """The deal in which `cards` come in this order, as far as its first move."""
    cards, hands = iter(cards), []
    for size in setup.game.hand_sizes(setup.rules, setup.players):
        hands.append(setup.pack.write(islice(cards, size)))
    table = {"game": setup.game.name, "rules": setup.settings}
    return {**table, "hands": hands, "cards": setup.pack.write(cards), "moves": [move]}


def deals_that_look_alike(setup, seed):
    """Two records that differ in the other hands, which the first to move has not seen."""
    table, other = Stepper(setup, seed=seed), Stepper(setup)
    table.deal()
    seat, dice = table.turn, random.Random(seed)
    seen = setup.game.narration.seen(table.state.public, table.state.private[seat])
    unseen = [card for card in setup.pack.cards if card not in seen]
    swap = dict(zip(unseen, dice.sample(unseen, len(unseen)), strict=True))
    cards = table.drawn + [card for card in unseen if card not in table.drawn]
    swapped = [swap.get(card, card) for card in cards]
    other.deal(swapped)
    if conform.view(other.state, seat) != conform.view(table.state, seat):
        return []
    move = table.name(dice.choice(table.legal()))
    return [record_of(setup, order, move) for order in (cards, swapped)]


@pytest.mark.parametrize("game", rulebook.GAMES)
def test_a_review_is_told_every_hand_and_does_not_peek(game):
    setup = Setup.of(rulebook.find(game), {"draw": "dealt"} if game == "winnow" else {})
    for one, other in filter(None, (deals_that_look_alike(setup, seed) for seed in range(60))):
        assert one["hands"] != other["hands"]
        first, second = (
            simlib.replay(position=deal, effort="quick", seed=1).table.to_dict("records")
            for deal in (one, other)
        )
        assert first == second
        if first and first[0]["loss"] > 0:  # a loss of 0 would be the same with any cards
            return
    pytest.fail("no move lost anything")


def test_a_planted_leak_is_caught():
    vodka = rulebook.find("vodka")

    def leaky_play(state, move):
        vodka.play.play(state, move)
        state.public.laid_off[3] = state.hidden.talon

    leaky = SimpleNamespace(**{**vars(vodka.play), "play": leaky_play})
    conform.check_play(Setup.of(vodka), 0)  # so that the engine compiles the honest game
    setup = Setup.of(replace(vodka, play=leaky))
    with pytest.raises(AssertionError, match="the view leaks"):
        for seed in range(20):
            conform.check_no_leak(setup, seed, [])
