"""Alpha-beta against trying every line."""

import random

import pytest

import simlib
from simlib import rulebook
from simlib.core import wide
from simlib.core.records import clone
from simlib.core.setup import Setup
from simlib.core.state import OVER
from simlib.engine import contract
from simlib.engine.stepper import Stepper
from simlib.engine.values import hand_value
from simlib.rulebook.avinas import endgame
from simlib.rulebook.avinas.state import Move, Phase
from simlib.strategies.spec import read_strategy

GAME = rulebook.find("avinas")


def value(state):
    return contract.specialise(GAME, hand_value)(clone(state), 0)


def minimax(state):
    public = state.public
    if public.turn == OVER:
        return value(state)
    values = []
    for move in wide.members(GAME.play.legal(public, state.private[public.turn])):
        GAME.play.play(after := clone(state), move)
        values.append(minimax(after))
    return min(values) if public.turn % 2 else max(values)


def ending(seed, kind, in_match, cards=21):
    """A hand of this kind, in which so many cards have been played."""
    rng = random.Random(seed)
    rules = {
        "stopping": kind != "no stopping",
        "shutout": rng.choice(["twelve_loses", "none_loses"]),
    }
    mind = read_strategy(GAME, "expert:throw=0:stop=0").mind(GAME)
    table = Stepper(Setup.of(GAME, rules), [mind] * 4, seed, in_match=in_match)
    if in_match:
        table.opening.standing["pips"] = [rng.choice([0, 5, 9, 11]), rng.choice([0, 5, 11])] * 2
        table.opening.standing["rams"] = rng.choice([[0, 3], [2, 0], [0, 0]]) * 2
    while True:
        table.control.unit += 1
        table.deal()
        public = table.state.public
        if bool(public.sevens) != (kind in ("sevens", "knock")):
            continue
        while not table.over and int(public.played.sum()).bit_count() < cards:
            knock = kind == "knock" and public.phase == Phase.KNOCK
            table.play(Move.KNOCK if knock else table.choose())
        if not table.over and (kind != "sevens" or max(public.points) < 60):
            return table.state


@pytest.mark.parametrize("in_match", [False, True])
@pytest.mark.parametrize("kind", ["sevens", "knock", "stopping", "no stopping"])
def test_the_ending_is_worth_what_brute_force_says(kind, in_match):
    found = set()
    for seed in range(10):
        state = ending(seed, kind, in_match, 20 + seed % 4)
        assert endgame.applies(state.public)
        best = minimax(state)
        contract.specialise(GAME, endgame.finish)(state)
        assert state.public.turn == OVER
        assert value(state) == pytest.approx(best)
        found.add(best)
    assert len(found) > 1


@pytest.mark.parametrize(("kind", "cards"), [("sevens", 12), ("stopping", 16)])
def test_the_longest_endings_are_worth_the_best_of_their_moves(kind, cards):
    def solved(state, *moves):
        state = clone(state)
        for move in moves:
            GAME.play.play(state, move)
        contract.specialise(GAME, endgame.finish)(state)
        return value(state)

    for seed in range(20):
        state = ending(seed, kind, seed % 2 == 0, cards)
        public = state.public
        moves = wide.members(GAME.play.legal(public, state.private[public.turn]))
        assert endgame.applies(public)
        assert solved(state) == (min if public.turn % 2 else max)(solved(state, m) for m in moves)


def test_advice_uses_it_late_in_a_hand_that_cannot_be_capped():
    position = {
        "hand": "9d Qh 10s Qs 8s",
        "shown": "7c Js 7h 8d",
        "tricks": ["Jh Kh 9h Jc", "8h 7h Qd 10h", "7c Ac Kc 10c", "Qc Js Jd"],
    }
    asked = {"position": position, "effort": "quick"}
    assert simlib.advise("avinas", **asked).opponents == "master"
    assert simlib.advise("avinas", **asked, strategy="expert").opponents == "best play"
    capped = simlib.advise("avinas", **asked, strategy="expert", rules={"max_turns": 30})
    assert capped.opponents == "expert"
