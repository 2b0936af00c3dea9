"""The typed record of a hand: written, parsed, and refused with a cause."""

import tomllib
from dataclasses import replace

import pytest

import simlib
from simlib import rulebook
from simlib.core.setup import Setup
from simlib.history.record import Entry, HandRecord
from simlib.history.record_errors import (
    Due,
    Elsewhere,
    ImpossibleCards,
    ImpossibleMove,
    MissingCards,
    RecordError,
    Stage,
    UntrueRemark,
    UnusedCards,
)
from simlib.history.record_file import parse_record
from simlib.history.record_format import as_dict, as_toml
from simlib.history.recording import record_of
from simlib.inference.record_reader import read_record
from simlib.inference.seat_record import replay_seat_record
from simlib.inputs.errors import InputError
from simlib.inputs.toml import TomlDocument

CRIBBAGE = Setup.of(rulebook.find("cribbage"))
cards = CRIBBAGE.pack.read
DISCARD = Entry(1, "discard 2c 3h")
OWN_SEVEN = Elsewhere(*cards("7h"), holder=1)


@pytest.mark.parametrize("game", ["cribbage", "avinas"])
@pytest.mark.parametrize("seat", [None, 1])
def test_a_record_is_the_same_after_it_is_written_and_parsed(game, seat):
    table = simlib.table(game, seed=2, match=True)
    for _ in range(7):
        table.play(table.choose("expert"))
    record = record_of(table._hands[0], seat)
    parsed = parse_record(record.setup, TomlDocument.parse(as_toml(as_dict(record)), "a file"))
    assert record.score and record.entries
    assert parsed == replace(record, entries=[Entry(one.seat, one.text) for one in record.entries])


def test_a_seats_record_is_played_through_without_being_written():
    table = simlib.table("cribbage", seed=2)
    for _ in range(7):
        table.play(table.choose("expert"))
    record = record_of(table._hands[0], 1)
    assert record.hands[0] == [None] * 6
    assert record_of(replay_seat_record(record), 1) == record


def test_cards_written_as_their_own_characters_stay_valid_toml():
    written = {"hand": "\N{PLAYING CARD ACE OF SPADES} 2♣", "rules": {"target": 61}}
    assert tomllib.loads(as_toml(written)) == written


@pytest.mark.parametrize(
    ("later", "entries", "cause", "moment"),
    [
        ("", [DISCARD], MissingCards(1), 0),
        ("7h", [DISCARD], ImpossibleCards(cards("7h"), OWN_SEVEN), 0),
        ("Kd Qd", [DISCARD], UnusedCards(cards("Qd")), Stage.END),
        ("Kd", [DISCARD, Entry(0, "play 7h")], ImpossibleMove(Due(0, None), OWN_SEVEN, 0), 1),
        ("Kd", [DISCARD, Entry(0, "5c (6)")], UntrueRemark("(6)", "the count is 5"), 1),
    ],
)
def test_an_error_carries_its_cause_and_its_moment(later, entries, cause, moment):
    hands = [[None] * 6, cards("4d 7h 8s 9c 2c 3h")]
    record = HandRecord(setup=CRIBBAGE, seat=1, hands=hands, cards=cards(later), entries=entries)
    with pytest.raises(RecordError) as caught:
        replay_seat_record(record)
    assert (caught.value.cause, caught.value.moment) == (cause, moment)


def test_a_file_is_told_the_cause_with_its_line():
    text = 'dealer = true\nhand = "4d 7h 8s 9c 2c 3h"\ncards = ""\nmoves = ["discard 2c 3h"]'
    with pytest.raises(InputError, match=r"^a\.toml, line 3: move 1, 'discard 2c 3h', needs 1"):
        read_record(CRIBBAGE, TomlDocument.parse(text, "a.toml"))
