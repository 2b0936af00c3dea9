"""A network's inputs for Avinas. Cards are given by their rank in play, whatever the trumps."""

from typing import Any

import numpy as np

from simlib.authoring import (
    Array,
    Features,
    Record,
    Wide,
    array,
    bits,
    field,
    holds,
    inlined,
    kernel,
    wide,
)
from simlib.rulebook.avinas.expert import (
    knock_back_strength,
    knock_strength,
    strength,
    strongest_suit,
)
from simlib.rulebook.avinas.expert_play import may_hold
from simlib.rulebook.avinas.greedy import outstanding, unbeaten_cards
from simlib.rulebook.avinas.match_chance import winning_chance
from simlib.rulebook.avinas.match_score import rams_ahead
from simlib.rulebook.avinas.scoring import (
    ENOUGH_POINTS,
    LAST_PIP,
    beaters_of,
    biddable_cards,
    card_points,
    suit_cards_of,
    suits_in_order,
    trumps_of,
    verdict,
)
from simlib.rulebook.avinas.state import NO_TRUMP, Move, Phase, Private, Public, seat_after, side_of

_TRUMPS, _PLAIN = 14, 6  # cards in a suit


def _ranks() -> np.ndarray:
    """Each card's rank in play, by trump suit and card: the trumps, and then plain cards."""
    ranks = np.zeros((4, 52), np.int64)
    for trump in range(4):
        for number, suit in enumerate(suits_in_order(trump)):
            ranks[trump, suit] = np.arange(len(suit)) + _TRUMPS * (number > 0)
    return ranks


_RANKS = _ranks()


def _by_move(doc: str, contents: Any) -> Array:
    return array(128, doc, np.int8, holds=contents, by="move")


class Notes(Record):
    own: int = field("Your cards, in order", holds=holds.digits(1, 32))
    out: int = field("Those that the others may still play", holds=holds.digits(1, 32))
    on_table: int = field("Those of this trick", holds=holds.digits(1, 32))
    known: Array = array(3, "Shown, and held by the next seats", holds=holds.digits(1, 32))
    voids: Array = array(3, "The suits that they lack, trumps first", holds=holds.digits(1, 4))
    place: int = field("Cards already in the trick", holds=holds.category(4))
    at_stake: int = field("Their points", holds=holds.count(31))
    led: int = field("Nothing, trumps, or the place of a plain suit", holds=holds.category(5))
    can_be_beaten: int = field("The later seats that may beat it", holds=holds.category(8))
    trumps_held: int = field("How many you hold", holds=holds.count(8))
    trumps_out: int = field("And the others", holds=holds.count(14))
    top_trumps: int = field("Yours that none of those beats", holds=holds.count(7))
    top_plain: int = field("Likewise in the plain suits", holds=holds.count(7))
    points_held: int = field("Card points in your hand", holds=holds.count(63))
    needed: Array = array(2, "Points short of winning: yours, theirs", holds=holds.count(63))
    strength: int = field("`expert`'s count for a bid", holds=holds.count(15))
    call_count: int = field("And for a knock or a knock back", holds=holds.count(14, -1))
    ram_lead: int = field("Their rams less yours", holds=holds.count(7, -8))
    chances: Array = array(
        5, "What rams or pips would do for the match", holds=holds.count(31, -32)
    )
    stages: Array = array(2, "Your points and theirs, as in `_stage`", holds=holds.category(4))
    points_out: int = field("Card points that the others hold", holds=holds.count(111))
    trumps_played: Array = array(3, "By the next seats", holds=holds.count(6))
    promised: int = field("Cards of the bid that are still to be played", holds=holds.count(8))
    glimpsed: int = field("Partner's that you saw, and he holds", holds=holds.digits(1, 32))
    would_lose: int = field("1 if two pips help you in the match", holds=holds.count(1))
    rank: Array = _by_move("From 1, as in `_ranks`", holds.count(_TRUMPS + 1))
    plain_rank: Array = _by_move("From 1 for an ace", holds.count(_PLAIN))
    points: Array = _by_move("The card's points", holds.count(11))
    takes: Array = _by_move("1 if it is then the best of the trick", holds.count(1))
    threats: Array = _by_move("The later seats that may beat it in suit", holds.count(7))
    ruffers: Array = _by_move("The others that lack its suit and may trump", holds.count(7))
    above: Array = _by_move("Cards of its suit out above it", holds.count(7))
    below: Array = _by_move("And below it", holds.count(7))
    own_above: Array = _by_move("Your own above it", holds.count(5))
    own_below: Array = _by_move("And below it", holds.count(5))
    suit_points: Array = _by_move("Aces and tens out in its suit", holds.count(2))
    shown_above: Array = _by_move("The others known to hold one above it", holds.count(7))
    if_won: Array = _by_move("Your stage with this trick's points", holds.count(3))
    if_lost: Array = _by_move("And theirs", holds.count(3))
    to_spare: Array = _by_move("Points that they would then still need", holds.count(15))
    throws: Array = _by_move("With `would_lose`, 1 or else 2 if it takes the trick", holds.count(2))
    overbid: Array = _by_move("By how much a bid is false, from 8", holds.count(15))
    suit_strength: Array = _by_move("`expert`'s count for the bid or suit", holds.count(15))


@kernel
def _plain_suits(hand: int, out: int, trump: int, led: int) -> tuple[int, int, int]:
    """The plain suits in order: the one led, then by length in the hand, then by cards out."""
    plain = ~trumps_of(trump)
    first = second = third = 0
    for suit in range(4):
        if suit != trump:
            cards = suit_cards_of(suit, trump) & plain  # a suit's number is that of its ace
            merit = (cards & led != 0) << 8 | bits.size(hand & cards) << 4 | bits.size(out & cards)
            key = merit + 1 << 2 | suit
            first, second, third = (
                max(first, key),
                max(second, min(first, key)),
                max(third, min(second, key)),
            )
    return first & 3, second & 3, third & 3


@kernel
def _mask_by_rank(cards: int, trump: int, suits: tuple[int, int, int]) -> int:
    """`cards` as a mask in order of rank: the trumps, and then each of the plain `suits`."""
    ordered = 0
    while cards:
        card = bits.lowest(cards)
        cards = bits.without_lowest(cards)
        rank, later = _RANKS[trump, card], (card & 3 == suits[1]) + 2 * (card & 3 == suits[2])
        ordered |= 1 << rank + _PLAIN * later * (rank >= _TRUMPS)
    return ordered


@inlined
def _seats_that_may_hold(public: Public, seat: int, others: int, cards: int) -> int:
    """Which of the next `others` seats may hold any of `cards`, as a mask."""
    found = 0
    for place in range(others):
        found |= (may_hold(public, seat + place + 1, cards) != 0) << place
    return found


@inlined
def _stage(points: int, needed: int) -> int:
    """Which of the marks that change the penalty a side has reached: a point, 31, and winning."""
    return (points > 0) + (points > ENOUGH_POINTS // 2) + (needed <= 0)


@kernel
def _note_trick(public: Public, side: int, card: int, notes: Notes) -> None:
    """Fill in where the trick's points, with this card's, would leave each side."""
    stake = notes.at_stake + notes.points[card]
    notes.if_won[card] = _stage(public.points[side] + stake, notes.needed[0] - stake)
    notes.if_lost[card] = _stage(public.points[side ^ 1] + stake, notes.needed[1] - stake)
    notes.to_spare[card] = (notes.needed[1] - stake + 1) // 2
    notes.throws[card] = notes.would_lose * (1 + notes.takes[card])


@kernel
def _note_card(public: Public, private: Private, card: int, out: int, notes: Notes) -> None:
    seat, trump, hand = private.seat, public.trump, private.hand
    suit = suit_cards_of(card, trump)
    rank = _RANKS[trump, card]
    higher = suit & beaters_of(card, trump)
    notes.rank[card], notes.plain_rank[card] = min(rank, _TRUMPS) + 1, max(rank - _TRUMPS + 1, 0)
    notes.points[card], notes.takes[card] = card_points(1 << card), public.beaters >> card & 1
    notes.threats[card] = _seats_that_may_hold(public, seat, 3 - notes.place, out & higher)
    if rank >= _TRUMPS:
        followers = _seats_that_may_hold(public, seat, 3, out & suit)
        notes.ruffers[card] = (
            _seats_that_may_hold(public, seat, 3, out & public.trumps) & ~followers
        )
    notes.above[card], notes.below[card] = bits.size(out & higher), bits.size(out & suit & ~higher)
    notes.own_above[card] = bits.size(hand & higher)
    notes.own_below[card] = bits.size(hand & suit & ~higher) - 1
    notes.suit_points[card] = card_points(out & suit & (15 | 15 << 36)) // 10
    for place in range(3):
        shown = public.shown[seat + place + 1 & 3] & out & higher
        notes.shown_above[card] |= (shown != 0) << place


@kernel
def _note_match(public: Public, seat: int, notes: Notes) -> None:
    """Fill in the lead in rams, and how five typical results would change the match's chance."""
    own, other = public.standing[seat].pips, public.standing[seat_after(seat)].pips
    ahead = rams_ahead(public, seat)
    rules = public.rules
    notes.ram_lead, now = ahead, winning_chance(own, other, ahead, rules)
    for place, (mine, theirs, rams) in enumerate(
        ((2, 0, 0), (6, 0, 0), (0, 2, 0), (0, 0, 2), (0, 0, -2))
    ):
        mine, theirs = own + mine, other + theirs
        if max(mine, theirs) < LAST_PIP:
            chance = winning_chance(mine, theirs, ahead + rams, rules)
        else:
            chance = 1.0 * verdict(mine, theirs, ahead, rules.shutout)[1]
        notes.chances[place] = int(100 * (chance - now))
    notes.would_lose = public.sevens == 0 and notes.chances[0] > notes.chances[2]


@kernel
def describe(public: Public, private: Private, moves: Wide, notes: Notes) -> int:
    seat = private.seat
    hand = private.hand
    out = outstanding(public, private.hand)
    trump = public.trump
    side = side_of(private.seat)
    if trump == NO_TRUMP:
        trump = strongest_suit(public, hand, 0)
        notes.strength = strength(hand, trump)
    trumps = trumps_of(trump)
    suits = _plain_suits(hand, out, trump, public.follow)
    notes.own, notes.out = _mask_by_rank(hand, trump, suits), _mask_by_rank(out, trump, suits)
    notes.on_table, notes.at_stake = (
        _mask_by_rank(public.trick, trump, suits),
        card_points(public.trick),
    )
    for place in range(3):
        other = seat + place + 1 & 3
        notes.known[place] = _mask_by_rank(public.shown[other] & out, trump, suits)
        notes.trumps_played[place] = bits.size(public.played[other] & trumps)
        notes.voids[place] = may_hold(public, other, out & trumps) == 0
        for number in range(3):
            cards = out & suit_cards_of(suits[number], trump)
            notes.voids[place] |= (may_hold(public, other, cards) == 0) << number + 1
    if public.phase == Phase.FOLLOW:
        notes.place, notes.led = seat - public.leader & 3, 1 + (public.follow != trumps)
        notes.can_be_beaten = _seats_that_may_hold(
            public, seat, 3 - notes.place, out & public.beaters & public.follow
        )
    notes.trumps_held, notes.trumps_out = bits.size(hand & trumps), bits.size(out & trumps)
    notes.top_trumps = bits.size(unbeaten_cards(hand & trumps, out, trump))
    notes.top_plain = bits.size(unbeaten_cards(hand & ~trumps, out & ~trumps, trump))
    notes.points_held, notes.points_out = card_points(hand), card_points(out)
    notes.glimpsed = _mask_by_rank(private.glimpsed & out, trump, suits)
    if public.trump != NO_TRUMP:
        spent = public.played[public.declarer] & biddable_cards(trump, public.rules)
        notes.promised = public.high_bid - bits.size(spent)
    for place in range(2):
        defends = side ^ place != side_of(public.declarer)
        notes.needed[place] = ENOUGH_POINTS - defends - public.points[side ^ place]
        notes.stages[place] = _stage(public.points[side ^ place], notes.needed[place])
    if public.phase == Phase.KNOCK:
        notes.call_count = knock_strength(public, private)
    elif public.phase == Phase.KNOCK_BACK:
        notes.call_count = knock_back_strength(public, private) + 7
    if public.in_match:
        _note_match(public, seat, notes)
    while not wide.is_empty(moves):
        move = wide.lowest(moves)
        moves = wide.without_lowest(moves)
        if move < Move.PASS:
            _note_card(public, private, move, out, notes)
            _note_trick(public, side, move, notes)
        elif move >= Move.NAME:
            bid = move - Move.BID
            suit = move - Move.NAME if bid < 0 else strongest_suit(public, hand, bid)
            notes.suit_strength[move] = strength(hand, suit) if suit >= 0 else 0
            notes.overbid[move] = (bid > 0) * (
                8 + bid - bits.size(hand & biddable_cards(trump, public.rules))
            )
    return 0


FEATURES = Features(Notes, describe, replaces_cards=True)
