"""Finding the Vodkas among some cards, and the strategy that relies on it."""

import random
from itertools import combinations

import pytest

import simlib
from simlib import rulebook
from simlib.core.bits import mask_of, members
from simlib.core.setup import Setup
from simlib.engine.minds import mind_for
from simlib.engine.stepper import Stepper
from simlib.rulebook.vodka import largest_subset
from simlib.rulebook.vodka.state import Move
from tests.rulebook.vodka import oracle as oracle

GAME = rulebook.find("vodka")

SHAPES = [{"run_length": run, "flush_size": flush} for run in (3, 4, 5) for flush in (4, 5, 6)]


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_sifting_finds_the_largest_vodka(shape):
    setup, rng = Setup.of(GAME, shape), random.Random(1)
    for count in [0, 1, 8, 10, 12, 14, 16, 18, 18, 21, 26]:
        cards = set(rng.sample(range(4 * rng.randint(7, 13)), count))
        most = oracle.largest_vodka(cards, setup.settings)
        if count <= 10:
            sizes = range(count + 1)
            subsets = (set(some) for size in sizes for some in combinations(cards, size))
            assert most == max(len(one) for one in subsets if oracle.is_vodka(one, setup.settings))
        for size in range(1, most + 3):
            assert largest_subset.shortfall(mask_of(cards), size, setup.rules) == max(
                size - most, 0
            )
            found = set(members(largest_subset.vodka_in(mask_of(cards), size, setup.rules)))
            assert len(found) == size * (size <= most)
            assert found <= cards and oracle.is_vodka(found, setup.settings)


@pytest.mark.parametrize("rules", [{}, {"pile": 4}, {"hand_size": 11}], ids=str)
def test_expert_declares_whenever_it_can_even_after_a_strangers_discard(rules):
    setup, rng, declared = Setup.of(GAME, rules), random.Random(2), set()
    mind = mind_for(GAME, GAME.strategies["expert"])
    for unit in range(40):
        table = Stepper(setup, [mind, mind], 1, unit)
        table.deal()
        public, own = table.state.public, table.state.private[0]
        size = own.hand.item().bit_count() + 1
        if largest_subset.holds_vodka(own.hand | public.face_up[0], size, setup.rules):
            assert table.choose() == Move.WHOLE_PILE
        table.play(Move.WHOLE_PILE.value)
        table.choose()  # it makes a plan, which the discard may spoil
        table.play(rng.choice(table.legal()))
        possible = oracle.largest_vodka(set(table.legal()), setup.settings) >= size
        while table.turn == 0:
            table.minds["plan"] *= unit % 2
            table.play(table.choose())
        assert (public.declarer == 0) == possible
        declared.add(possible)
    assert declared == {True, False}


@pytest.mark.parametrize(
    ("rules", "players"),
    [({}, 2), ({}, 4), ({"whole_pile": "never"}, 2), ({"pile_view": "top", "counting": "all"}, 3)],
)
def test_expert_beats_greedy(rules, players):
    table = {"rules": rules, "players": players, "seed": 1000, "workers": 1}
    assert simlib.compare("vodka", "expert", "greedy", matches=500, **table).verdict == "first"


def test_helpers_take_any_integer():
    kit, table = simlib.toolkit("vodka"), Stepper(Setup.of(GAME))
    table.deal()
    public, odd = table.state.public, [-(2**63), -1, 0, 1, 53, 2**52, 2**63 - 1]
    for number in odd:
        assert kit.top_of_pile(public, number).bit_count() == min(max(number, 0), 8)
        assert kit.is_vodka(number, public.rules) == (kit.offending(number, public.rules) == 0)
        assert 0 <= kit.value(number) <= 340
        for size in odd:
            found = kit.vodka_in(number, size, public.rules)
            assert kit.is_vodka(found, public.rules) and not found & ~number
            assert (kit.shortfall(number, size, public.rules) > 0) == (found.bit_count() < size)
