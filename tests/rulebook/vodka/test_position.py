"""Vodka's positions, written down as a player would and read back."""

import random
from collections import Counter

import pytest
from scipy import stats

import simlib
from simlib import rulebook
from simlib.commands import conform
from simlib.core.bits import mask_of, members
from simlib.core.cards import written
from simlib.core.packs import STANDARD
from simlib.core.setup import Setup
from simlib.engine.minds import RANDOM, mind_for
from simlib.engine.stepper import Stepper
from simlib.engine.view import imagine_state
from simlib.history.position import read_position
from simlib.inputs.errors import InputError
from simlib.inputs.toml import TomlDocument
from simlib.rulebook.vodka.scoring import is_vodka

GAME = rulebook.find("vodka")

HAND, PILE = "2c 3d 4s 6h 6s 9c 9d 9h Qs Kh", "5d Jc 8s Ah 10d 7c 4h Kd"
REST = [card for card in range(52) if card not in STANDARD.read(f"{HAND} {PILE}")]
TABLES = [
    ({}, 2),
    ({"whole_pile": "never"}, 2),
    ({"whole_pile": "never", "hand_size": 11, "pile": 3}, 4),
    ({"whole_pile": "after_first_round", "pile": 2}, 3),
    ({"pile_view": "top"}, 3),
    ({"pile_view": "top", "whole_pile": "never", "pile": 6}, 4),
    ({"pile": 12}, 4),
]


def write_down(state, seat):
    public, seats = state.public, range(state.public.players)
    pile = public.pile[: public.pile_size].tolist()
    entries = {
        "seat": seat,
        "turn": int(public.turn),
        "turns": int(public.turns),
        "owed": int(public.owed),
        "hand": written(state.private[seat].hand),
        "pile": STANDARD.write(card for card in pile if card >= 0),
        "face_down": pile.count(-1),
        "sizes": public.hand_size[seats].tolist(),
        "known": [written(public.known[other]) for other in seats],
    }
    remembered = max(lot for lot, cards in enumerate(public.lots) if cards or not lot)
    if remembered:
        entries["talon"] = [written(cards) for cards in public.lots[:remembered]]
        if public.players > 2:
            entries["drawn"] = public.blind[seats, :remembered].T.tolist()
    return entries


def moments(setup, seeds):
    for seed in seeds:
        table = Stepper(setup, [mind_for(GAME, RANDOM)] * setup.players, seed)
        table.deal()
        rng = random.Random(seed)
        for _ in range(300):
            if table.over:
                break
            if rng.random() < 0.15:
                yield table.state, rng.randrange(setup.players)
            table.play(table.choose())


def read(entries, rules=None, players=2):
    return read_position(Setup.of(GAME, rules, players), TomlDocument.of(entries))


@pytest.mark.parametrize(("rules", "players"), TABLES, ids=str)
def test_round_trip(rules, players):
    setup, deepest = Setup.of(GAME, rules, players), 0
    for state, seat in moments(setup, range(6)):
        entries = write_down(state, seat)
        public, private = read(entries, rules, players)
        for name in ("pile", "talon_size", "hand_size", "known", "lots", "blind", "phase", "turn"):
            assert (public[name] == state.public[name]).all(), (name, entries)
        assert GAME.play.legal(public, private) == GAME.play.legal(
            state.public, state.private[seat]
        )
        deepest = max(deepest, len(entries.get("talon", [])))
    if rules.get("hand_size") == 11:
        assert deepest == 3


@pytest.mark.parametrize(("rules", "players"), TABLES, ids=str)
def test_a_miswritten_position_is_refused_or_can_be_played(rules, players):
    setup, rng, outcomes = Setup.of(GAME, rules, players), random.Random(1), Counter()
    for state, seat in moments(setup, range(2)):
        entries = write_down(state, seat)
        key = rng.choice(sorted(entries))
        old = entries.pop(key)
        if isinstance(old, int):
            entries[key] = old + rng.choice([-players, -1, 1, players])
        elif isinstance(old, str):
            entries[key] = old.partition(" ")[2]
        elif rng.random() < 0.5:
            entries[key] = rng.sample(old, len(old))
        try:
            view = read(entries, rules, players)
        except InputError:
            outcomes["refused"] += 1
            continue
        outcomes["read"] += 1
        table = Stepper(setup, [mind_for(GAME, GAME.strategies["expert"])] * players)
        table.state = imagine_state(GAME, view, 1)
        while not table.over and table.state.public.turns < view.public.turns + 8:
            conform.check_cards(setup, table.state)
            table.play(table.choose())
    assert len(outcomes) == 2


def test_a_reshuffle_tells_what_the_opponent_holds():
    theirs, talon = REST[:10], REST[10:]
    entries = {"hand": HAND, "pile": PILE, "turns": 12, "talon": STANDARD.write(talon)}
    state = imagine_state(GAME, read(entries), 1)
    assert members(state.private[1].hand) == theirs
    assert members(state.hidden.talon) == talon


def test_imagined_hands_are_those_that_fit_and_equally_likely():
    known = STANDARD.read("Ac 2d 4c 5h 7d 8h 10s Js Kc")
    talon = [card for card in REST if card not in known]
    entries = {"hand": HAND, "pile": PILE, "turns": 14, "known": ["", STANDARD.write(known)]}
    view = read({**entries, "talon": STANDARD.write(talon)})
    hands = {mask_of([*known, card]) for card in talon}
    fitting = {hand for hand in hands if not is_vodka(hand, view.public.rules)}
    found = Counter(int(imagine_state(GAME, view, key).private[1].hand) for key in range(1000))
    assert set(found) == fitting != hands
    assert stats.chisquare(list(found.values())).pvalue > 0.001


def test_unlikely_hands_can_still_be_imagined():
    rules = {"hand_size": 5, "run_length": 5, "flush_size": 6}  # nearly every hand is a Vodka
    view = read({"hand": "2c 3d 4s 6h 6s", "pile": PILE, "seat": 3}, rules, 4)
    for key in range(20):
        hands = imagine_state(GAME, view, key).private["hand"][:3]
        assert not any(is_vodka(hand, view.public.rules) for hand in hands)


def test_a_short_pile_shows_that_the_opponent_took_it():
    view = read({"hand": HAND, "pile": PILE[3:], "seat": 1})
    assert view.public.hand_size[:2].tolist() == [11, 10]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"pile": None}, "pile is missing: give --up"),
        ({"pile": "5d Jc"}, "starts with 8 face up"),
        ({"pile": "2c " + PILE[3:]}, "2c is in both hand and pile"),
        ({"hand": HAND + " As"}, "holds 10 cards after 0 turns of its own, not 11"),
        ({"known": ["", "As"]}, "cannot hold 1 known cards after 0 turns"),
        ({"known": ["As", ""], "turns": 2}, "must be in your hand"),
        ({"turns": 3}, "seat 1 is to move"),
        ({"turns": 2, "pile": "5d Jc"}, "the pile has 7 to 11 cards, not 2"),
        ({"turns": 2, "hand": "Ac 2h 4d 5c 7s 8h 8d 10c Qs Ks"}, "would have declared"),
        ({"turns": 8, "sizes": [10, 11], "rules": {"whole_pile": "never"}}, "holds 10 cards"),
        ({"owed": 3, "rules": {"whole_pile": "never"}}, "owed is at most 2"),
        ({"turns": 12, "pile": STANDARD.write(REST[:32])}, "shuffled into a new one"),
        ({"turns": 2, "talon": STANDARD.write(REST[:24])}, "at least 12"),
        ({"turns": 12, "talon": STANDARD.write(REST[:20])}, "24 cards, and this leaves it 4 short"),
        ({"turns": 12, "talon": "5d"}, "5d is in both pile and talon"),
        ({"turns": 12, "talon": []}, "1 to 3 reshuffles"),
        ({"turns": 12, "drawn": [0, 1]}, "talon is missing"),
        ({"turns": 12, "talon": STANDARD.write(REST[:26]), "drawn": [0, 1]}, "2 of the reshuffled"),
        ({"turns": 12, "talon": STANDARD.write(REST[:16]), "players": 3}, "drawn is missing"),
        ({"turns": 3, "pile": PILE[3:], "players": 3}, "sizes is missing"),
        ({"scores": [101, 0]}, "0 to 100"),
    ],
)
def test_refusals(changes, message):
    entries = {"hand": HAND, "pile": PILE, **changes}
    entries = {key: value for key, value in entries.items() if value is not None}
    with pytest.raises(InputError, match=message):
        read(entries, entries.get("rules"), entries.get("players", 2))


def test_the_examples():
    quick = {"effort": "quick", "seed": 1, "workers": 1}
    advice = simlib.advise(position=GAME.page.with_name("position.toml"), **quick)
    assert len(advice.table) == 5 and advice.unit == "chance of winning the match"
    losses = simlib.replay(position=GAME.page.with_name("deal.toml"), **quick).table
    assert losses["best"][0].startswith("take the pile; ") and losses["low"][0] > 0
