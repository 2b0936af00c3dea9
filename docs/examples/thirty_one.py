"""Draw and discard towards 31 in one suit, and knock.

Each player holds three cards, and counts his best suit: an ace is 11, and a picture 10. In turn, he
draws from the stock or takes the top discard, and then discards. Or he knocks, and the others have
one more turn. Then, or when the stock runs out, the lowest count loses a life. A knocker loses two,
but none if he ties. Whoever has 31 after his discard takes a life from all the others at once.
A player with no lives left is dealt in, but sits out. The last one left wins.
"""

from enum import IntEnum

import numpy as np

from simlib.authoring import (
    FULL_PACK, OVER, Array, BaseHidden, BasePrivate, BasePublic, BaseRules, Commentary,
    add_to_totals, array, bits, deal_card, deal_hands, define_game, field, holds, kernel, left_of,
    number, of_suit, put_on_pile, rank_of, take_from_pile, top_card,
)  # fmt: skip

Move = IntEnum("Move", "DRAW TAKE KNOCK", start=52)
Phase = IntEnum("Phase", "DRAW DISCARD", start=0)
VALUES = np.array([11, 2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10])  # by rank


class Rules(BaseRules):
    lives: int = number(3, 1, 20, "The lives with which each player starts")


class Public(BasePublic):
    discards: Array = array(52, "The discard pile, top card last", np.int8, holds=holds.pile())
    knocker: int = field("The seat that has knocked", holds=holds.seat())


class Private(BasePrivate):
    hand: int = field("Your cards", holds=holds.cards())


class Hidden(BaseHidden):
    stock: int = field("The cards still to be drawn", holds=holds.cards())


@kernel
def count(hand):
    best = 0
    for suit in range(4):
        total = 0
        for card in bits.members(hand & of_suit(suit)):
            total += VALUES[rank_of(card)]
        best = max(best, total)
    return best


@kernel
def lives(public, seat):
    return public.rules.lives + public.standing[seat].total  # a life lost scores -1


@kernel
def next_player(public, seat):
    seat = left_of(public, seat)
    while lives(public, seat) <= 0:
        seat = left_of(public, seat)
    return seat


@kernel
def deal(state):
    state.hidden.stock = FULL_PACK
    deal_hands(state, 3)
    put_on_pile(state.public.discards, deal_card(state))
    state.public.turn = next_player(state.public, state.public.players - 1)


@kernel
def legal(public, private):
    if public.phase == Phase.DISCARD:
        return private.hand
    moves = 1 << Move.DRAW | 1 << Move.TAKE
    return moves | 1 << Move.KNOCK if public.knocker < 0 else moves


@kernel
def show_down(state):
    public, lowest = state.public, 32  # of all but the knocker
    for seat in range(public.players):
        if lives(public, seat) > 0 and seat != public.knocker:
            lowest = min(lowest, count(state.private[seat].hand))
    if public.knocker >= 0 and count(state.private[public.knocker].hand) < lowest:
        public.score[public.knocker] = -min(2, lives(public, public.knocker))
        return
    for seat in range(public.players):
        if lives(public, seat) > 0 and seat != public.knocker:
            public.score[seat] = -1 if count(state.private[seat].hand) == lowest else 0


@kernel
def play(state, move):
    public, seat, own = state.public, state.public.turn, state.private[state.public.turn]
    if move == Move.DRAW or move == Move.TAKE:
        card = deal_card(state) if move == Move.DRAW else take_from_pile(public.discards)
        own.hand |= 1 << card
        public.phase = Phase.DISCARD
        return
    if move == Move.KNOCK:
        public.knocker = seat
    else:
        own.hand ^= 1 << move
        put_on_pile(public.discards, move)
    public.turn, public.phase = next_player(public, seat), Phase.DRAW
    if move != Move.KNOCK and count(own.hand) == 31:
        for other in range(public.players):
            public.score[other] = -1 if other != seat and lives(public, other) > 0 else 0
        public.turn = OVER
    elif public.turn == public.knocker or not state.hidden.stock:
        show_down(state)
        public.turn = OVER


@kernel
def settle(state):
    add_to_totals(state.public)
    left = 0
    for seat in range(state.public.players):
        left += lives(state.public, seat) > 0
    return left <= 1


@kernel
def least_useful(hand):
    worst, best_merit = 0, -99
    for card in bits.members(hand):
        merit = 12 * count(hand ^ 1 << card) - VALUES[rank_of(card)]  # low cards break a tie
        if merit > best_merit:
            worst, best_merit = card, merit
    return worst


@kernel
def greedy(public, private, moves, mind):
    """Keeps its best suit, takes a discard that adds 3 or more, and knocks on 26."""
    if public.phase == Phase.DISCARD:
        return least_useful(private.hand)
    if public.knocker < 0 and count(private.hand) >= 26:
        return Move.KNOCK.value
    hand = private.hand | 1 << top_card(public.discards)
    gain = count(hand ^ 1 << least_useful(hand)) - count(private.hand)
    return Move.TAKE.value if gain >= 3 else Move.DRAW.value


GAME = define_game(
    "Thirty-One", Public, Private, Hidden, deal, legal, play,
    players=range(2, 5), moves=Move, phases=Phase, rules=Rules, settle=settle, strategies=[greedy],
    commentary=Commentary(unit=lambda public: "lives", standing=lives, penalties=True),
)  # fmt: skip
