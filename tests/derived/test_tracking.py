"""What simlib keeps of the face-down cards, and the deals and positions that it makes from that."""

from collections import Counter
from random import Random

import pytest
from scipy import stats

import simlib
from simlib import rulebook
from simlib.core import bits
from simlib.core.setup import Setup
from simlib.derived import samples, tracking
from simlib.derived.places import face_down_places
from simlib.engine.view import View, imagine_state
from simlib.history.position import read_position
from simlib.inputs.errors import InputError
from simlib.inputs.toml import TomlDocument
from tests.derived.kit import EXAMPLES, SWAPS, edited


@pytest.fixture(autouse=True)
def forget_games(monkeypatch):
    monkeypatch.setattr(rulebook, "_registered", {})


def hands_of(path, players, count):
    setup = Setup.of(rulebook.find(path), None, players)
    return setup, samples.sample_hands(setup.game, setup.rules, players)[:count]


@pytest.mark.parametrize("players", [2, 3])
def test_the_table_knows_what_an_onlooker_would(players):
    setup, hands = hands_of(SWAPS, players, 300)
    places, forgotten, reshuffles = face_down_places(setup.game.layout, players), 0, 0
    for hand in hands:
        known = [set() for _ in range(players)]
        for before, number, after in zip(hand.states, hand.moves, hand.states[1:], strict=False):
            seat, move = before.public.turn, setup.move(before.public, number)
            if move.verb == "take":
                known[seat].add(max(enumerate(before.public.pile), key=lambda c: (c[1] >= 0, c))[1])
            elif move.verb == "pass":
                forgotten += bool(known[seat])
                known[seat] = set()
            known[seat].discard(number)
            reshuffles += move.verb == "draw" and (after.public.pile != before.public.pile).any()
            is_secret = move.verb == "pass" and players > 2  # or the only other player gets it
            assert setup.game.narration.is_secret(before.public, number) == is_secret
            assert after.public.turns - before.public.turns == bool(move.card)
            for place in places:
                assert tracking.size_of(after.public, place) == len(place.cards(after))
                wanted = set() if place.holder is None else known[place.holder]
                assert {*tracking.known_cards(after.public, place)} == wanted
    assert forgotten > 10 and reshuffles > 10


@pytest.mark.slow
def test_a_game_with_secret_moves_and_a_wide_pack_conforms():
    assert (simlib.conform(SWAPS).table["passed"] >= 2).all()


def test_imagined_deals_keep_the_known_cards_and_are_otherwise_even():
    setup, hands = hands_of(EXAMPLES["thirty_one"], 2, 50)
    states = (state for hand in hands for state in hand.states)
    state = next(one for one in states if bits.size(one.public.hand_known[1]) == 1)
    dealt = Counter()
    for key in range(2000):
        other = imagine_state(setup.game, View.of(state, 0), key)
        assert other.private[1].hand & state.public.hand_known[1]
        assert Counter(setup.game.narration.places(other)) == Counter(range(52))
        dealt.update(bits.members(other.private[1].hand ^ state.public.hand_known[1]))
    assert len(dealt) == 52 - len(setup.game.narration.seen(*View.of(state, 0))) - 1
    assert stats.chisquare([*dealt.values()]).pvalue > 0.001


def position_of(setup, state):
    """Of Thirty-One, as a player would write it."""
    public, write = state.public, setup.pack.write
    return {
        "players": setup.players,
        "seat": int(public.turn),
        "hand": write(bits.members(state.private[public.turn].hand)),
        "discards": write(card for card in public.discards if card >= 0),
        "knocker": int(public.knocker),
        "hand_known": [write(bits.members(mask)) for mask in public.hand_known[: setup.players]],
    }


def test_a_position_is_the_view_that_play_leads_to():
    setup, dice = Setup.of(rulebook.find(EXAMPLES["thirty_one"]), None, 3), Random(1)
    for key in range(12):
        state = samples.deal(setup, key + 1000)
        moves = samples.play_out(setup.game, state, dice, [1.0] * 54 + [0.1] * 74)
        for _ in zip(range(key), moves, strict=False):
            pass
        if not samples.is_over(state):
            read = read_position(setup, TomlDocument(position_of(setup, state)))
            true = View.of(state, state.public.turn)
            for name in ("turns", "face_up", tracking.NEVER_SEEN):  # which a position does not say
                read.public[name] = true.public[name]
            assert read.tobytes() == true.tobytes()


START = {"hand": "9h Qh 2c", "discards": "Ah"}


@pytest.mark.parametrize(
    ("position", "message"),
    [
        ({"hand": "9h Qh 2c"}, "discards is missing"),
        ({**START, "hand": "9h Qh"}, "no sample hand has seat 0 to move with so many cards"),
        ({**START, "discards": "9h"}, "9h is in both hand and discards"),
        ({**START, "knocker": 2}, "knocker must be"),
        ({**START, "phase": "discard"}, "this phase does not come"),
        ({**START, "hand_known": ["", "9h"]}, "9h cannot be in seat 1's hand"),
        ({**START, "hand_known": ["", "2d 3d 4d 5d"]}, "no way of dealing"),
        ({**START, "scores": [0, -3]}, "the match is already over"),
        ({**START, "stock_size": 3}, "unknown"),
    ],
)
def test_a_position_that_cannot_be_is_refused(position, message):
    with pytest.raises(InputError, match=message):
        read_position(Setup.of(rulebook.find(EXAMPLES["thirty_one"])), TomlDocument(position))


def test_only_the_two_seats_that_hold_a_passed_card_are_told_of_it():
    table = simlib.table(SWAPS, players=3, seed=1)
    table.play("swap")
    table.play(passed := table.moves[0])
    card = str(passed).split()[-1]
    assert [card in table.transcript(seat).split() for seat in range(3)] == [True, True, False]
    assert card not in str(table.record(2)).replace("'", " ").split()


def test_what_the_deal_works_out_from_its_cards_is_known_and_checked(tmp_path):
    trump = '    trump: int = field("Trumps", holds=holds.suit())\n    knocker: int'
    turned = (
        "    state.public.trump = top_card(state.public.discards) % 4\n    state.public.turn = n"
    )
    changes = ("    knocker: int", trump), ("    state.public.turn = n", turned)
    setup = Setup.of(rulebook.find(edited(tmp_path, "thirty_one", *changes)))
    assert read_position(setup, TomlDocument(START)).public.trump == 2
    opening = {"hand": "2c 3c 4c 5c 6c", "hand_score": [1, 0]}
    with pytest.raises(InputError, match="a deal of these cards does not give this hand_score"):
        read_position(Setup.of(rulebook.find(EXAMPLES["topper"])), TomlDocument(opening))
