"""Fizzbin's expert, its positions and the helpers for users' strategies."""

import random

import pytest

import simlib
from simlib import rulebook
from simlib.core import bits, wide
from simlib.core.packs import STANDARD
from simlib.core.setup import Setup, read_rules
from simlib.engine.stepper import Stepper
from simlib.engine.view import imagine_state
from simlib.history.position import read_position
from simlib.inputs.toml import TomlDocument
from simlib.rulebook.fizzbin import helpers
from simlib.rulebook.fizzbin.expert_parameters import PARAMETERS
from simlib.rulebook.fizzbin.state import Class, Phase
from simlib.strategies.spec import read_strategy

GAME = rulebook.find("fizzbin")

OPENING = {"hand": "2s 5c 7h 9d Jc Jd Kh", "piles": "3c 4d 8h 10s"}
KNOWLEDGE = ["piles", "pile_size", "stack_size", "loose", "taken", "hand_size", "known"]
KNOWLEDGE += ["blind_lucky", "blind_plain", "kronk", "ender", "phase", "turn", "turns"]


def mind(strategy):
    return read_strategy(GAME, strategy).mind(GAME)


def view_of(entries, players=4, **rules):
    return read_position(Setup.of(GAME, rules, players), TomlDocument.of(entries, "here"))


def table_at(entries, strategy="expert", players=4, **rules):
    table = Stepper(Setup.of(GAME, rules, players), [mind(strategy)] * players)
    table.state = imagine_state(GAME, view_of(entries, players, **rules), 1)
    return table


def text(mask):
    return STANDARD.write(bits.members(mask))


def written(state, seat, has_drawn):
    public = state.public
    seats = range(public.players)
    phase = Phase(public.phase).name.lower().replace("_", "-")
    entries = {
        "seat": seat,
        "turn": int(public.turn),
        "turns": int(public.turns),
        "phase": "draw-again" if phase == "draw" and has_drawn else phase,
        "hand": text(state.private[seat].hand),
        "piles": [STANDARD.write(public.piles[n, : public.pile_size[n]].tolist()) for n in seats],
        "sizes": [int(public.hand_size[n]) for n in seats],
        "known": [text(public.known[n]) for n in seats],
        "unseen_lucky": [int(public.blind_lucky[n]) for n in seats],
        "unseen_plain": [int(public.blind_plain[n]) for n in seats],
        "taken": text(public.taken),
    }
    entries |= {"loose": STANDARD.names[public.loose]} if public.loose >= 0 else {}
    return entries | ({"kronk": int(public.kronk)} if public.kronk >= 0 else {})


@pytest.mark.slow
@pytest.mark.parametrize("rules", [{}, {"night": True, "tuesday": True}, {"deal": "kirk"}])
def test_every_moment_can_be_written_down_and_read_back(rules):
    rng, phases = random.Random(1), set()
    for seed in range(12):
        players = 2 + seed % 6
        strategy = "random" if seed < 6 else "expert"
        table = Stepper(Setup.of(GAME, rules, players), [mind(strategy)] * players, seed)
        table.deal()
        public, last_turns = table.state.public, -1
        while not table.over and public.turns < 45:
            seat = rng.choice([table.turn, rng.randrange(players)])
            entries = written(table.state, seat, public.turns == last_turns)
            view = view_of(entries, players, **rules)
            for name in KNOWLEDGE:
                assert (view.public[name] == public[name]).all(), (name, entries)
            assert view.private.hand == table.state.private[seat].hand
            if seat == table.turn:
                assert wide.members(GAME.play.legal(*view)) == table.legal()
            phases.add(entries["phase"])
            last_turns = int(public.turns)
            table.play(table.choose())
    assert len(phases) == 5


def test_an_opening_invents_nothing():
    public, private = view_of(OPENING)
    assert (public.loose, public.kronk, public.ender, public.stack_size) == (-1, -1, -1, 22)
    assert not public.known.any()
    assert (public.piles >= 0).sum() == 4
    assert private.dealt_class == Class.FULL


@pytest.mark.parametrize(("seat", "turns"), [(3, 1), (2, 2), (1, 3)])
def test_a_later_seats_first_turn_needs_only_the_tops(seat, turns):
    hand = OPENING["hand"] if seat == 3 else OPENING["hand"][:-3]
    state = table_at({**OPENING, "hand": hand, "seat": seat}).state
    assert (state.public.turns, state.public.stack_size) == (turns, 22 - turns)
    assert state.hidden.stack.bit_count() == 22 - turns
    assert len(set(GAME.narration.places(state))) == 52 - turns


@pytest.mark.parametrize(
    ("entries", "message"),
    [
        ({"piles": None}, "piles is missing"),
        ({"piles": "3c 4d 8h"}, "4 piles, not 3"),
        ({"piles": "3c 4d 8h Kh"}, "Kh is in both"),
        ({"piles": ["3c 4d", "", "8h", "10s"]}, "starts with one card"),
        ({"piles": ["3c", "", "8h", "10s"]}, "list the covered cards"),
        ({"hand": "2s 5c 7h 9d Jc Jd Kh Ks"}, "can hold 7 cards"),
        ({"sizes": [6, 6, 6, 7]}, "your hand has 7"),
        ({"sizes": [7, 2, 6, 7], "turns": 4}, "seat 1 can hold 5 to"),
        ({"sizes": [7, 20, 20, 7]}, "more than 52"),
        ({"known": ["", "As", "", ""]}, "no card face up"),
        ({"known": ["", "", "", "Qs Qc"], "turns": 8}, "cannot have taken Qc Qs"),
        ({"known": ["As", "", "", ""]}, "must also be in your hand"),
        ({"turns": 1}, "seat 3 is to move"),
        ({"stack": 23}, "stack"),
        ({"stack": 2, "turns": 4}, "at most 12 cards"),
        ({"kronk": 1}, "nobody has drawn the Kronk"),
        ({"phase": "place"}, "loose is missing"),
        ({"loose": "Qs"}, "no card is loose"),
        ({"phase": "give-back", "loose": "9s"}, "not unlucky"),
        ({"taken": "Kh"}, "give the phase"),
        ({"taken": "5c 7h", "phase": "discard"}, "one plain card"),
        ({"hand": "5c", "taken": "5c", "phase": "discard", "turns": 40}, "no card may be"),
        ({"unseen_lucky": [3, 0, 0, 0], "turns": 8}, "has 2 such cards"),
        ({"unseen_lucky": [0, 4, 4, 0], "turns": 12}, "no way of dealing"),
        ({"unseen_plain": [0, 1, 0, 0]}, "the stack has lost 0"),
        ({"scores": [3, 1, -1, -3]}, "hands_played is missing"),
        ({"scores": [3, 1, -1, -2], "hands_played": 1}, "add up to 0"),
        ({"scores": [3, 3, -3, -3], "hands_played": 1}, "no such lead"),
        ({"scores": [0, 0, 0, 0], "hands_played": 3}, "hands_played"),
    ],
)
def test_what_cannot_be_is_refused(entries, message):
    entries = {key: value for key, value in (OPENING | entries).items() if value is not None}
    with pytest.raises(simlib.InputError, match=message):
        view_of(entries)


@pytest.mark.slow
def test_whatever_is_accepted_can_be_played_out():
    rng, accepted = random.Random(2), 0
    for _ in range(1500):
        pack, players = iter(rng.sample(STANDARD.names, 52)), rng.randint(2, 4)

        def some(most, pack=pack):
            return " ".join(next(pack) for _ in range(rng.randint(0, most)))

        hand, phase = some(9), rng.choice(["draw", "draw-again", "give-back", "discard", "place"])
        entries = {"hand": hand, "piles": [some(5) for _ in range(players)], "phase": phase}
        entries |= {"loose": next(pack)} if phase in ("give-back", "place") else {}
        extras = {
            "turn": rng.randrange(players),
            "stack": rng.randrange(20),
            "sizes": [len(hand.split())] + [rng.randrange(9) for _ in range(players - 1)],
            "known": [""] + [some(2) for _ in range(players - 1)],
            "unseen_lucky": [rng.randrange(2) for _ in range(players)],
            "taken": " ".join(hand.split()[: rng.randrange(3)]),
        }
        entries |= {key: value for key, value in extras.items() if rng.random() < 0.5}
        try:
            table = table_at(entries, "expert:hold_out=5:dig=2", players)
        except simlib.InputError:
            continue
        accepted += 1
        while not table.over:
            table.play(table.choose())
    assert accepted > 100


def test_advice_in_the_last_hand_of_a_match():
    """Sevens are showing, and only they beat the aces that the leader is known to hold."""
    position = {
        "game": "fizzbin",
        "players": 2,
        "hand": "2s 5c 7h 9d Jc Jd Kh",
        "piles": "7c 8d",
        "stack": 0,
        "known": ["", "Ac Ad Kc 2c 3c 5d 6h"],
        "scores": [0, 0],
        "hands_played": 2,
    }
    advice = simlib.advise(position=position, effort="quick", seed=1, workers=1)
    values = advice.table.set_index("move")["value"]
    assert advice.unit == "chance of winning the match"
    assert values.index[0].startswith("take pile 1; discard")
    assert values.iloc[0] > 0.5
    assert values["end the hand"] == 0


def test_the_examples_work():
    folder = GAME.page.parent
    advice = simlib.advise(position=folder / "position.toml", effort="quick", seed=1, workers=1)
    assert len(advice.table) == 5
    review = simlib.replay(position=folder / "deal.toml", effort="quick", seed=1, workers=1)
    assert "which ends the hand" in repr(review)


LATE = {"turns": 20, "stack": 0}
DISCARD = {"phase": "discard", "turns": 4, "stack": 18}


@pytest.mark.parametrize(
    ("entries", "usual", "change", "changed"),
    [
        ({"piles": "3c Kd 8h 10s"}, "take pile 2", "grab=1", "draw"),
        ({"piles": "3c 4d 7c 10s"}, "take pile 3", "pair=0", "draw"),
        ({"piles": "As 4d 8h 10s"}, "take pile 1", "lone=20", "draw"),
        ({"hand": "2s 2c 5c 7h 7d Jd Kh", **DISCARD}, "discard 5c", "hoard=0", "discard 2s"),
        ({"hand": "2s As 7h Jc Jd Kh", **DISCARD}, "discard Jd", "sevens=20", "discard As"),
        ({"hand": "9c 9d 9h 7h 7d", **LATE}, "take pile 1", "mend=0", "end the hand"),
        ({"hand": "3d 5d 6h 9d 6c 9s 5s"}, "take pile 3", "chase=6", "draw"),
        (LATE, "end the hand", "hold_out=5", "take pile 1"),
        ({"piles": ["3c", "7c 6d", "8h", "10s"], "turns": 4}, "draw", "dig=1", "take pile 2"),
    ],
)
def test_each_rule_of_thumb_has_a_switch(entries, usual, change, changed):
    for strategy, move in (("expert", usual), (f"expert:{change}", changed)):
        table = table_at(OPENING | entries, strategy)
        assert table.name(table.choose()) == move


@pytest.mark.parametrize(("night", "pile"), [(False, 4), (True, 2)])
def test_expert_covers_the_lucky_card(night, pile):
    entries = {**OPENING, "piles": "7c Qd 8h Ks", "phase": "place", "loose": "3c"}
    table = table_at(entries, night=night)
    assert table.name(table.choose()) == f"put on pile {pile}"


@pytest.mark.parametrize("players", GAME.players)
def test_expert_ends_its_hands_and_recovers_from_any_move(players):
    rng = random.Random(players)
    odd = ":".join(f"{k}={rng.uniform(p.low, p.high):.1f}" for k, p in PARAMETERS.items())
    for strategies in (["expert"], [f"expert:{odd}"], ["expert", "search:rollouts=2"]):
        hands = 20 if len(strategies) > 1 else 5000
        run = simlib.simulate(
            "fizzbin", hands=hands, players=players, strategies=strategies, seed=1, workers=1
        )
        assert not (run.hands["outcome"] == "capped").any()


@pytest.mark.parametrize(("players", "night"), [(2, False), (4, False), (4, True), (5, True)])
def test_expert_beats_greedy(players, night):
    table = {"players": players, "rules": {"night": night}, "seed": 1000, "workers": 1}
    assert simlib.compare("fizzbin", "expert", "greedy", matches=2000, **table).verdict == "first"


def test_helpers():
    day, night, public = read_rules(GAME), read_rules(GAME, {"night": True}), view_of(OPENING)[0]
    king, seven = STANDARD.read("Kh 7s")
    hand = bits.mask_of(STANDARD.read("Kc 2d 7c 7d"))
    assert [helpers.HELPERS[name](king) for name in ("rank_of", "suit_of")] == [12, 2]
    assert [helpers.is_lucky(king, day), helpers.is_lucky(king, night)] == [True, False]
    assert [helpers.is_unlucky(king, day), helpers.is_unlucky(king, night)] == [False, True]
    assert [helpers.is_good(king), helpers.is_good(seven)] == [False, True]
    assert helpers.same_rank(hand, seven) == 2
    assert [helpers.class_of(hand, day), helpers.class_of(hand, night)] == [Class.FULL, Class.HALF]
    assert helpers.strength(hand, day) > helpers.strength(hand, night)
    assert STANDARD.names[helpers.top_card(public, 1)] == "4d"
    for number in (-1, 52, 64, 2**63 - 1, -(2**63)):
        assert helpers.HELPERS["rank_of"](number) == helpers.HELPERS["suit_of"](number) == -1
        assert helpers.top_card(public, number) == -1
        assert not helpers.is_lucky(number, day)
        assert not helpers.is_good(number)
        assert helpers.same_rank(-1, number) == 0
        assert helpers.class_of(number, day) in list(Class)
