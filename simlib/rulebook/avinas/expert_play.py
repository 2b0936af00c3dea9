"""How `expert` leads and follows."""

from enum import IntEnum

from simlib.authoring import Mind, bits, inlined, kernel, of_suit
from simlib.rulebook.avinas.greedy import cheapest_card, outstanding, richest_card, unbeaten_cards
from simlib.rulebook.avinas.scoring import (
    ACES,
    TENS,
    beaters_of,
    card_points,
    points_of,
    suit_cards_of,
)
from simlib.rulebook.avinas.state import Private, Public, partner_of, seat_after, side_of


class Setting(IntEnum):
    """The index of each of `expert`'s parameters."""

    THROW = 0
    REACH = 1
    BID = 2
    STOP = 3
    KNOCK = 4
    KNOCK_BACK = 5
    WATCH = 6
    DRAW = 7
    CASH = 8
    FEED = 9
    STAKE = 10
    HOARD = 11


_TRUMP, _HIGH, _WINNER, _SURE_WINNER = (
    5,
    4,
    2,
    14,
)  # what cards are worth keeping; see `_card_to_spare`


@inlined
def setting(mind: Mind, habit: int) -> float:
    return mind.parameters[habit]


@inlined
def is_enabled(mind: Mind, habit: int) -> bool:
    """Whether a parameter that is simply on or off is on."""
    return setting(mind, habit) >= 0.5


@inlined
def may_hold(public: Public, seat: int, out: int) -> int:
    """Of the cards still `out`, those not ruled out by a seat's voids or another's shown cards."""
    return out & ~(public.lacks[seat & 3] | public.face_up[0] & ~public.shown[seat & 3])


@inlined
def _threats(public: Public, seat: int, out: int, mind: Mind) -> int:
    """The cards to fear from a seat: those that it may hold, or with `watch` off all still out."""
    return may_hold(public, seat, out) if is_enabled(mind, Setting.WATCH) else out


@kernel
def _card_to_spare(public: Public, hand: int, cards: int, per_point: int, mind: Mind) -> int:
    """The card of `cards` to give up, where each of its points is worth `per_point` to the side.

    A trump is worth keeping, and more so the fewer that beat it. So is a plain winner, above all
    beside enough trumps to draw the rest. Short suits go first.
    """
    if not bits.without_lowest(cards):
        return bits.lowest(cards)
    out = outstanding(public, hand)
    hoard = setting(mind, Setting.HOARD)
    trumps = bits.size(hand & public.trumps)
    winner = _SURE_WINNER if 2 * trumps >= bits.size(out & public.trumps) else _WINNER
    best, most = 0, -1e9
    while cards:
        card = bits.lowest(cards)
        cards = bits.without_lowest(cards)
        fellows = suit_cards_of(card, public.trump)
        above = bits.size(beaters_of(card, public.trump) & fellows & out)
        if bits.has(public.trumps, card):
            worth = hoard * (_TRUMP + max(_HIGH - above, 0))
        else:
            worth = hoard / 2 * (winner * (above == 0) + bits.size(hand & fellows) * (trumps > 0))
        merit = per_point * points_of(card) - worth + above / 100
        if merit > most:
            best, most = card, merit
    return best


@inlined
def _per_point(public: Public) -> int:
    """What a card point is worth: 1, or 0 after a knock, when only tricks count."""
    return int(public.knocks == 0)


@kernel
def choose_follow(public: Public, private: Private, cards: int, mind: Mind) -> int:
    hand = private.hand
    next_seat = seat_after(private.seat)
    points = _per_point(public)
    out = outstanding(public, hand)
    # Only the next player can be an opponent who has yet to play.
    his = 0 if next_seat == public.leader else _threats(public, next_seat, out, mind)
    danger = his & public.follow if his & public.follow else his & public.trumps
    ours = public.winning == partner_of(private.seat)
    if ours and not danger & public.beaters:
        return _card_to_spare(
            public, hand, cards, points if is_enabled(mind, Setting.FEED) else -points, mind
        )
    winners = cards & public.beaters
    sure = unbeaten_cards(winners, danger, public.trump)
    if sure:
        card = _card_to_spare(public, hand, sure, points, mind)
        beaten_by = bits.size(beaters_of(card, public.trump) & out & public.trumps)
        precious = bits.has(public.trumps & ~(ACES | TENS), card) and beaten_by < 2
        if (
            public.knocks
            or not precious
            or card_points(public.trick) >= setting(mind, Setting.STAKE)
        ):
            return card
    elif winners:
        card = _card_to_spare(public, hand, winners, -points, mind)
        if public.knocks or not (ours or bits.has(ACES | TENS, card)):
            return card
    return _card_to_spare(public, hand, cards, -points, mind)


@kernel
def choose_loser(public: Public, private: Private, cards: int) -> int:
    """The card for losing on purpose: points on the opponents' trick, or else the cheapest."""
    losers = cards & ~public.beaters
    if losers and side_of(public.winning) != side_of(private.seat):
        return richest_card(losers, public.trump)
    return cheapest_card(cards, public.trump)


@kernel
def choose_lead(public: Public, private: Private, cards: int, mind: Mind) -> int:
    hand = private.hand
    trumps = public.trumps
    out = outstanding(public, private.hand)
    left = _threats(public, private.seat + 1, out, mind)
    right = _threats(public, private.seat + 3, out, mind)
    rivals, plain = left | right, cards & ~trumps
    top = unbeaten_cards(cards & trumps, rivals, public.trump)
    drawing = rivals & trumps != 0 or not is_enabled(mind, Setting.DRAW)
    if top and (drawing or public.knocks or not plain):
        return richest_card(top, public.trump)
    if not plain:
        return cheapest_card(cards, public.trump)
    ruffed = 0
    for suit in range(4):
        fellows = of_suit(suit) & ~trumps
        if (left & trumps and not left & fellows) or (right & trumps and not right & fellows):
            ruffed |= fellows
    winners = unbeaten_cards(plain & ~ruffed, rivals & ~trumps, public.trump)
    if winners and is_enabled(mind, Setting.CASH):
        return richest_card(winners, public.trump)
    safest = plain & ~ruffed if plain & ~ruffed else plain
    return _card_to_spare(public, hand, safest, -_per_point(public), mind)
