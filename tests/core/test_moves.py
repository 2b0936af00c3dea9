"""Moves as values, from either form of a name, and their text."""

import pytest

import simlib
from simlib.authoring import STANDARD, MoveName
from simlib.core.moves import read_move, write_line

(THREE,) = STANDARD.read("3h")


def move(name, number=THREE):
    return read_move(name, number, 0, STANDARD)


@pytest.mark.parametrize(
    ("plain", "name"),
    [
        ("discard 3h", MoveName("discard", THREE)),
        ("put down 3h", MoveName("put down", THREE)),
        ("3h", MoveName("", THREE)),
        ("bid 5", MoveName("bid 5")),
        ("notice", MoveName("notice")),
        ("pass", MoveName("pass", is_pass=True)),
        ("no call", MoveName("no call", is_pass=True)),
    ],
)
def test_both_forms_of_a_name_give_one_move(plain, name):
    assert move(plain) == move(name)
    assert move(plain, None) == move(name, None)
    assert str(move(name)) == name.write(STANDARD) == plain


def test_an_unseen_card_is_left_out_wherever_a_plain_name_has_it():
    assert str(move("lay 3h face down")) == "lay 3h face down"
    assert str(move("lay 3h face down", None)) == "lay ? face down"
    assert str(move("swap 3h 4d", None)) == "swap ? ?"


def test_a_line_says_a_verb_once():
    moves = [move("add"), move("add 3h"), move("discard 9c"), move("discard Kd", None)]
    assert write_line(moves) == "add; add 3h; discard 9c ?"


def test_a_secret_move_keeps_its_card_from_the_other_seats():
    stepper = simlib.table("cribbage", seed=1)._stepper
    number = stepper.legal()[0]
    own, other, whole = (
        stepper.setup.move(stepper.state.public, number, viewer)
        for viewer in (stepper.turn, 1 - stepper.turn, None)
    )
    assert own == whole and (own.number, own.card) == (number, STANDARD.names[number])
    assert (other.number, other.verb, other.card) == (None, "discard", "?")
