"""The strategy `greedy`, which plays Avinas as a beginner does."""

from simlib.authoring import Mind, Wide, bits, inlined, kernel, wide
from simlib.rulebook.avinas.scoring import (
    ACES,
    CARDS,
    ENOUGH_POINTS,
    beaters_of,
    cards_beaten_by,
    highest_true_bid,
    points_of,
    trumps_of,
)
from simlib.rulebook.avinas.state import (
    SEATS,
    Move,
    Phase,
    Private,
    Public,
    partner_of,
    seat_after,
    side_of,
)

TRUMPS_TO_BID, TRUMPS_TO_KNOCK = 5, 6


@inlined
def outstanding(public: Public, hand: int) -> int:
    """The cards that the other three may still play."""
    gone = hand
    for seat in range(SEATS):
        gone |= public.played[seat]
    return CARDS & ~gone


@inlined
def unbeaten_cards(cards: int, rivals: int, trump: int) -> int:
    """Those of `cards` that none of `rivals` beats."""
    return cards & ~cards_beaten_by(rivals, trump)


@kernel
def weakest_card(cards: int, trump: int, per_point: int) -> int:
    """The card that most others beat, with `per_point` added for each point that it is worth."""
    best, most = 0, -(1 << 30)
    while cards:
        card = bits.lowest(cards)
        cards = bits.without_lowest(cards)
        merit = bits.size(beaters_of(card, trump)) + per_point * points_of(card)
        if merit > most:
            best, most = card, merit
    return best


@inlined
def cheapest_card(cards: int, trump: int) -> int:
    """A weak card that gives away few points."""
    return weakest_card(cards, trump, -2)


@inlined
def richest_card(cards: int, trump: int) -> int:
    """A weak card that is worth many points."""
    return weakest_card(cards, trump, 4)


@kernel
def best_suit(hand: int, suits: int) -> int:
    """Of a mask of suits, the one that gives the most trumps."""
    best = bits.lowest(suits)
    for suit in range(best + 1, 4):
        longer = bits.size(hand & trumps_of(suit)) > bits.size(hand & trumps_of(best))
        if longer and bits.has(suits, suit):
            best = suit
    return best


@kernel
def lead_card(public: Public, private: Private, cards: int) -> int:
    rivals = outstanding(public, private.hand)
    declaring = side_of(private.seat) == side_of(public.declarer)
    top_trumps = unbeaten_cards(cards & public.trumps, rivals, public.trump)
    top_plain = unbeaten_cards(cards & ~public.trumps, rivals & ~public.trumps, public.trump)
    if top_trumps and (declaring or not top_plain):
        return weakest_card(top_trumps, public.trump, 0)
    return (
        richest_card(top_plain, public.trump) if top_plain else cheapest_card(cards, public.trump)
    )


@kernel
def follow_card(public: Public, private: Private, cards: int) -> int:
    last = seat_after(private.seat) == public.leader
    threats = 0 if last else outstanding(public, private.hand) & public.follow & public.beaters
    if public.winning == partner_of(private.seat) and not threats:
        return richest_card(cards, public.trump)
    winners = cards & public.beaters
    sure = unbeaten_cards(winners, threats, public.trump)
    if sure:
        return richest_card(sure, public.trump)
    if winners and public.winning != partner_of(private.seat):
        return cheapest_card(winners, public.trump)
    return cheapest_card(cards, public.trump)


@kernel
def should_knock(public: Public, hand: int) -> bool:
    top = unbeaten_cards(hand & public.trumps, CARDS & ~hand, public.trump)
    if public.phase == Phase.KNOCK_BACK:
        return top != 0
    solid = hand & ~(public.trumps | ACES) == 0
    return solid and bits.size(top) >= 3 and bits.size(hand & public.trumps) >= TRUMPS_TO_KNOCK


@kernel
def greedy(public: Public, private: Private, moves: Wide, mind: Mind) -> int:
    hand = private.hand
    if public.phase == Phase.FOLLOW:
        return follow_card(public, private, moves[0])
    if public.phase == Phase.LEAD:
        if wide.has(moves, Move.FACE_DOWN):
            return Move.FACE_DOWN.value
        return lead_card(public, private, moves[0])
    if public.phase == Phase.FACE_DOWN:
        return cheapest_card(hand, public.trump)
    if public.phase == Phase.STOP:
        enough = public.points[side_of(private.seat)] >= ENOUGH_POINTS
        return Move.STOP.value if enough else Move.PLAY_ON.value
    if public.phase == Phase.NAME:
        return Move.NAME + best_suit(hand, moves[0] >> Move.NAME)
    if public.phase == Phase.BID:
        bid = Move.BID + highest_true_bid(hand, public.rules)
        strong = bits.size(hand & trumps_of(best_suit(hand, 15))) >= TRUMPS_TO_BID
        return bid if strong and wide.has(moves, bid) else Move.PASS.value
    return Move.KNOCK.value if should_knock(public, hand) else Move.PASS.value
