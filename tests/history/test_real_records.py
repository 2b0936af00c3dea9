"""Records as people keep them: endings, results, cards shown, and ways of writing a game down."""

import re

import pytest

import simlib
from simlib import rulebook
from simlib.core.setup import Setup
from simlib.history.match_score import match_score_from
from simlib.inputs.errors import InputError
from tests import thirty_one

slow = pytest.mark.slow

CRIBBAGE = {
    "game": "cribbage",
    "hand": "5c 5d 6h 7s Jc Kd",
    "cards": "10s",
    "moves": ["discard Jc Kd", "seat 1: discard 8s 9c", "5c Qh 7s 4d 5d 3h 6h 2c"],
}
NO_CRIB = CRIBBAGE | {"moves": ["discard Jc Kd", "5c Qh 7s 4d 5d 3h 6h 2c"]}
WHOLE = {
    "game": "cribbage",
    "hands": ["5c 5d 6h 7s Jc Kd", "8s 9c Qh 4d 3h 2c"],
    "cards": "10s",
    "moves": ["discard Jc Kd", "discard 8s 9c", "5c Qh 7s 4d 5d 3h 6h 2c"],
}
VODKA = {
    "game": "vodka",
    "hand": "9d 10s Qs Qc Ad Qd 8s 2d Qh 2h",
    "cards": "7d Jd 7s 6c 10c 8c 3h As",
    "moves": ["seat 0: take the pile; discard Qs Qh Jd 9d 6c As Ad"],
    "result": [69, 0],
}
FACE_DOWN = {
    "game": "avinas",
    "seat": 1,
    "hand": "8d 10d As Qh 9s Ah 7c Jh",
    "hands": ["? ? ? Js ? ? ? Jd", "", "? ? ? 10h ? ? ? 8s", "? ? ? 7d"],
    "moves": [
        *("seat 3: pass", "seat 1: pass", "seat 3: play 7d", "seat 0: play 9d", "seat 1: play 8d"),
        *("seat 2: play Kd", "seat 3: lead face down; play ?", "seat 0: play Jd"),
    ],
    "turn": 1,
    "phase": "follow",
}


def told(record, player=0):
    return simlib.table(position=record).transcript(player)


def test_the_ending_is_told_with_every_show():
    text = simlib.replay(position=CRIBBAGE, effort="quick").transcript
    assert "discard 8s" in text and "discard ?" not in text
    assert "pegs 1 for the last card" in text and text.count(" shows ") == 3
    assert "Hand: Player 0 14 (ties), Player 1 14 (ties)." in text


@pytest.mark.parametrize("shown", ["8s 9c", "Jc Kd 9c 8s"])
def test_the_crib_may_be_given_as_shown(shown):
    table = simlib.table(position=NO_CRIB | {"shown": ["", shown]})
    assert table.scores == table.record(0)["result"] == [14, 14]
    assert "shows the crib, 8s 9c Jc Kd, with 10s" in table.transcript(0)


def test_an_unseen_crib_is_not_made_up():
    table = simlib.table(position=NO_CRIB)
    text = table.transcript(0)
    assert text.count(" shows ") == 2 and "crib" not in text and "Hand:" not in text
    assert text.endswith("The rest depends on cards that were not shown.")
    assert "result" not in table.record(0) and table.scores[0] == 14
    assert table.record() == table.record(0) and table.transcript() == text
    with pytest.raises(InputError, match="player 1's is not known"):
        table.record(1)
    with pytest.raises(InputError, match="give them in shown, or give the result"):
        simlib.table(position=NO_CRIB | {"scores": [10, 20]})


@pytest.mark.parametrize("record", [CRIBBAGE, NO_CRIB, WHOLE])
def test_a_wrong_result_is_refused(record):
    assert simlib.table(position=record | {"result": [14, 14]}).scores == [14, 14]
    with pytest.raises(InputError, match="seat 0 made 14, not 500"):
        simlib.table(position=record | {"result": [500, 0]})


@pytest.mark.parametrize(
    "record",
    [
        {
            "game": "cribbage",
            "hand": "4d 6s Kh 7c 3s Js",
            "cards": "Kc",
            "moves": ["discard Kh Js", "4d 8s 3s 2c 7c Ah 6s Ac"],
            "result": [4, 12],  # from Jc Jd
        },
        {
            "game": "scribblage",
            "players": 4,
            "rules": {"call": "none"},
            "seat": 3,
            "hand": "2d 4c Ah 7h",
            "cards": "10s",
            "moves": ["seat 3: discard 2d", "seat 2: play 7c", "7h Qh 4h Ah Qs Js 5d 3h 4c 9s 6s"],
            "result": [8, 10, 11, 29],  # from 7d 10c Jh, with the 2d thrown away
        },
    ],
    ids=["cribbage", "scribblage"],
)
def test_a_result_from_a_rare_crib_is_taken_whatever_the_search_finds(record, monkeypatch):
    monkeypatch.setattr("simlib.inference.record_ending.FIT_TRIES", 0)
    table = simlib.table(position=record)
    assert table.scores == record["result"]
    assert "shown" not in table.record() and "shows the" not in table.transcript()


def test_a_result_that_no_crib_could_give_is_refused():
    with pytest.raises(InputError, match="no cards that were not seen would give them"):
        simlib.table(position=NO_CRIB | {"result": [14, 50]})


@pytest.mark.parametrize(
    ("record", "shown", "words"),
    [
        (NO_CRIB, "8s 7s", "seat 0 played 7s at move 2"),
        (NO_CRIB, "8s 9c Ac", "seat 1 cannot have shown those cards"),
        (NO_CRIB, "8s 9c Ac 2d 3d", "4 cards to show, and no more"),
        (WHOLE, "8s Ac", "seat 1 cannot have shown those cards"),
    ],
)
def test_cards_that_cannot_have_been_shown_are_refused(record, shown, words):
    with pytest.raises(InputError, match=words):
        simlib.table(position=record | {"shown": ["", shown]})


def test_a_match_is_won_on_the_turned_jack():
    record = {"game": "cribbage", "dealer": True, "hand": "2c 3h 4d 8s 9c Qh", "cards": "Jd"}
    text = told(record | {"moves": ["discard 8s 9c"], "scores": [118, 119]}, 1)
    assert "The starter is Jd\n  Player 1 scores 2 for his heels\n  Player 1 is out" in text


@slow
def test_nobody_pays_for_cards_that_were_not_seen():
    table = simlib.table(position=VODKA)
    assert table.record(0)["result"] == table.scores == [69, 0]
    assert "declares Vodka" in table.transcript(0) and "pays" not in table.transcript()
    assert not table.view(0)["public"]["counts"][1]


@slow
def test_a_signal_may_be_left_out_and_is_then_not_made_up():
    assert len(simlib.advise(position=FACE_DOWN, effort="quick").table) > 1
    assert "play ?\n" in simlib.replay(position=FACE_DOWN, effort="quick").transcript


@slow
@pytest.mark.parametrize(("signal", "number"), [("low", 1), ("high", 2)])
def test_a_signal_has_its_place_in_a_record(signal, number):
    moves = [move.replace("?", f"? ({signal})") for move in FACE_DOWN["moves"]]
    table = simlib.table(position=FACE_DOWN | {"moves": moves})
    assert table.view(1)["private"]["signal"] == number
    assert table.record(1)["moves"] == moves


@slow
def test_an_honest_bid_is_not_taken_for_a_false_one():
    bids = ["seat 0: bid 3", "seat 1: pass", "seat 2: bid 5", "seat 3: pass"]
    record = {
        "game": "avinas",
        "seat": 3,
        "hand": "10s 9d 8h 8s 9c 7c Kc Jd",
        "hands": ["? ? ? Ac ? ? ? Qc", "? ? ? 8d ? ? ? Js", "? ? ? 10c ? ? ? 10h", ""],
    }
    named = record | {"moves": [*bids, "seat 2: name diamonds; play Kd"], "turn": 3}
    assert "names diamonds" in told(named, 3)
    assert told(record | {"moves": bids}, 3).endswith("Player 3 passes")


@pytest.mark.parametrize("record", [CRIBBAGE, WHOLE])
@pytest.mark.parametrize(
    "discards",
    [
        ["seat 1: discard 8s 9c", "seat 0: discard Jc Kd"],
        ["discard 8s 9c", "discard Jc Kd"],
        ["seat 1: discard 8s", "seat 0: discard Jc and Kd", "seat 1: discard nine of clubs"],
    ],
)
def test_discards_that_are_made_at_once_may_come_in_any_order(record, discards):
    assert told(record | {"moves": [*discards, record["moves"][-1]]}) == told(record)


def test_a_card_that_cannot_be_led_is_not_taken_for_anothers_discard():
    with pytest.raises(InputError, match="seat 0 cannot hold Ac"):
        told(CRIBBAGE | {"moves": ["discard Jc Kd", "Ac"]})


PAIRED = {"game": "cribbage", "hand": "9h Js 2c 3d Kh Qh", "cards": "5s"}


def test_a_count_may_have_its_points():
    moves = ["discard 2c 3d", "9h 9c (18-2) Js (28-1)"]
    assert "pegs 1 for the go" in told(PAIRED | {"moves": [*moves, "Kc (10)"]})
    assert "pegging 2 for a pair" in told(PAIRED | {"moves": moves})


@pytest.mark.parametrize(
    ("play", "words"),
    [("9h 9c (18-3)", "that card pegs 2 points"), ("9h 9c (19-2)", "count is 18")],
)
def test_both_the_count_and_the_points_are_checked(play, words):
    with pytest.raises(InputError, match=words):
        told(PAIRED | {"moves": ["discard 2c 3d", play]})


def without_suits(text):
    return re.sub(r"\b(10|[2-9AJQK])[cdhs]\b", r"\1", text)


def test_a_record_may_be_in_ranks_alone():
    record = {"game": "cribbage", "dealer": True, "hand": "3-5-7-8-9-Q", "cards": "10"}
    advice = simlib.advise(position=record | {"moves": ["discard 5 Q", "4"]}, effort="quick")
    assert sorted(map(without_suits, advice.table["move"])) == [f"play {n}" for n in "3789"]
    assert "No suits were given" in str(advice)


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("seat", [None, 0, 1])
def test_a_true_hand_in_ranks_alone_pegs_as_it_did(seed, seat):
    table = simlib.table("cribbage", seed=seed)
    while not table.over:
        table.play(table.choose("random"))
    record = {key: value for key, value in table.record(seat).items() if key != "result"}
    for key in record.keys() & {"hand", "cards"}:
        record[key] = without_suits(record[key])
    for key in record.keys() & {"hands", "moves", "shown"}:
        record[key] = [without_suits(text) for text in record[key]]

    def pegging(text):
        return [without_suits(line) for line in text.splitlines() if re.search("plays|peg", line)]

    text = simlib.table(position=record).transcript(seat)
    assert pegging(text) == pegging(table.transcript(seat))
    assert "Hand:" in text and "flush" not in text


def test_a_go_says_whose_rank_it_is():
    record = {"game": "cribbage", "hand": "K Q 5 2 9 9", "cards": "3"}
    start = ["discard 9 9", "K 4 Q"]
    assert "Player 1 plays 5" in told(record | {"moves": [*start, "5"]})
    assert "Player 0 plays 5" in told(record | {"moves": [*start, "go 5"]})


def test_a_list_of_cards_may_have_and():
    written = "two of clubs, nine of hearts and king of spades & 5d"
    assert simlib.score("cribbage", written, up="3c").total == (
        simlib.score("cribbage", "2c 9h Ks 5d", up="3c").total
    )


@slow
def test_a_users_game_needs_no_code_for_a_likely_result_to_stay_unknown(monkeypatch):
    monkeypatch.setattr(rulebook, "_registered", {})
    game = thirty_one.thirty_one()
    moves = ["seat 0: knock", "seat 1: draw; discard 2c"]
    record = {"game": game, "hand": "Kh Qh 10h", "cards": "4d", "moves": moves}
    assert "result" not in simlib.table(game, position=record).record(0)
    assert simlib.table(game, position=record | {"result": [-1, 1]}).scores == [-1, 1]


def test_a_match_score_allows_for_the_kronks_bonus():
    setup = Setup.of(rulebook.find("fizzbin"), {"kronk_bonus": 2}, 2)
    assert match_score_from(setup, 0, {"scores": [3, -3], "hands_played": [1]})
    with pytest.raises(InputError, match="no such lead"):
        match_score_from(setup, 0, {"scores": [4, -4], "hands_played": [1]})
