"""Events, the plain lines that a game may give in their place, and their words."""

import pytest

from simlib import InputError
from simlib.authoring import NO_CARD, STANDARD, TAROT, Event, who
from simlib.commands.conform import check_events
from simlib.core.events import HAND, read_events, write_events

NAMES = ["Ann", "Bob"]
CARDS = STANDARD.read("Kd 3h 9c")


def words(*events, pack=STANDARD):
    return write_events(events, NAMES, pack)


def test_an_event_is_written_with_the_names_of_the_seats():
    take = Event("take", "{seat} takes {cards} from {other}", seat=1, other=0, cards=CARDS)
    score = Event("score", ", for {points} with {up}", points=2, up=CARDS[:1], joins=True)
    pile = Event("pile", "{cards}; {rest}", cards=[NO_CARD, CARDS[0]], rest=[])
    assert words(take, score, pile) == [
        "Bob takes Kd 3h 9c from Ann, for 2 with Kd",
        "?? Kd; no cards",
    ]


def test_unseen_cards_are_counted_and_lose_their_places():
    event = Event("draw", "{cards}, then {more}", cards=CARDS, more=CARDS[:1])
    seen = event.for_viewer(0, {CARDS[1]})
    assert seen.card_groups == {"cards": (CARDS[1], None, None), "more": (None,)}
    assert words(seen) == ["3h and 2 unseen cards, then an unseen card"]
    assert words(event) == ["Kd 3h 9c, then Kd"]


def test_a_known_card_is_hidden_from_a_seat_that_did_not_see_the_event():
    event = Event("pass", "{cards}", cards=CARDS[:1], seen_by=[1])
    assert words(event.for_viewer(0, CARDS), event.for_viewer(1, CARDS)) == ["an unseen card", "Kd"]


def test_a_plain_line_becomes_an_event():
    line = f"{who(1)} gives {{all}} T1 T10 to {who(0)} for T2, and holds Acu"
    deed, hand = read_events([line], TAROT)
    assert deed.seat == 1
    assert list(map(TAROT.write, deed.card_groups.values())) == ["T1 T10", "T2"]
    assert hand.what == HAND != deed.what
    assert words(deed, hand, pack=TAROT) == ["Bob gives {all} T1 T10 to Ann for T2, and holds Acu"]


def test_a_plain_line_of_the_deal_may_tell_a_hand():
    lines = [f"{who(0)} holds Kd", "The pile: 3h"]
    assert [one.what == HAND for one in read_events(lines, STANDARD, is_deal=True)] == [True, False]
    assert read_events(lines, STANDARD)[0].what != HAND


def test_a_field_that_is_not_given_is_named():
    with pytest.raises(InputError, match="is given no 'seat'"):
        words(Event("draw", "{seat} draws"))


@pytest.mark.parametrize("event", [Event("draw", "draws Kd"), Event("draw", "{card}", card="Kd")])
def test_conform_refuses_a_card_that_could_not_be_hidden(event):
    with pytest.raises(AssertionError, match="has a card in its text"):
        check_events([event], STANDARD)
