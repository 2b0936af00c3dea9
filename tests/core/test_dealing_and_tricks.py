"""The helpers for what every card game does, against plain Python."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from simlib import authoring as kit
from simlib.authoring import NO_CARD, STANDARD, InputError, bits, kernel, wide

cards = st.integers(0, 51)
ORDER = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"]


@given(st.lists(cards, min_size=2, max_size=6, unique=True), st.integers(-1, 3), st.data())
def test_a_trick_goes_to_the_highest_trump_or_else_of_the_suit_led(played, trump, data):
    leader = data.draw(st.integers(0, len(played) - 1))

    def strength(seat):
        card = played[seat]
        rank = ORDER.index(STANDARD.names[card][:-1])
        return card % 4 == trump, card % 4 == played[leader] % 4, rank

    trick = np.array([*played, NO_CARD])
    assert kit.trick_winner(trick, leader, trump) == max(range(len(played)), key=strength)
    assert kit.clear_trick(trick) == bits.mask_of(played) and {*trick} == {NO_CARD}


@given(st.sets(cards, min_size=1, max_size=8), st.integers(-1, 51))
def test_a_suit_is_followed_if_it_can_be(hand, led):
    following = {card for card in hand if led != NO_CARD and card % 4 == led % 4}
    assert kit.follow_suit(bits.mask_of(hand), led) == bits.mask_of(following or hand)


def test_a_pile_is_a_stack_and_refuses_what_cannot_be():
    pile = np.full(2, NO_CARD, np.int8)
    assert kit.top_card(pile) == NO_CARD
    for card in (0, 51):
        kit.put_on_pile(pile, card)
        assert kit.top_card(pile) == card
    with pytest.raises(InputError, match="full"):
        kit.put_on_pile(pile, 3)
    assert [kit.take_from_pile(pile), kit.pile_size(pile), kit.take_from_pile(pile)] == [51, 1, 0]
    with pytest.raises(InputError, match="empty"):
        kit.take_from_pile(pile)


def test_a_card_moves_only_from_where_it_is():
    assert kit.move_card(1, 0b011, 0b100) == (0b001, 0b110)
    with pytest.raises(InputError, match="where it is not"):
        kit.move_card(2, 0b011, 0)


def test_a_short_pack():
    assert kit.written(kit.short_pack("A 10", "ds")) == "Ad As 10d 10s"
    with pytest.raises(InputError, match="ranks like"):
        kit.short_pack("Ah")


@kernel
def _listed(mask, found):
    for place, low in enumerate(bits.members(mask[0])):
        found[0, place] = low
    for place, member in enumerate(wide.members(mask)):
        found[1, place] = member


@given(st.sets(st.integers(0, 127)))
def test_a_kernel_loops_over_a_masks_members(members):
    _listed(wide.mask_of(members), found := np.full((2, 128), -1))
    assert [one for one in found[0] if one >= 0] == sorted(one for one in members if one < 64)
    assert [one for one in found[1] if one >= 0] == sorted(members)
