"""A game of no merit, with a secret pass, a card laid aside, a reshuffle and a wide pack."""

from enum import IntEnum

import numpy as np

from simlib.authoring import (
    NO_CARD,
    OVER,
    TAROT,
    BaseHidden,
    BasePrivate,
    BasePublic,
    array,
    define_game,
    draw_wide,
    field,
    holds,
    kernel,
    left_of,
    pile_size,
    put_on_pile,
    take_from_pile,
    wide,
)

PACK = TAROT.only(range(56, 69), "13 trumps")
CARDS = wide.mask_of(PACK.cards)
Move = IntEnum("Move", "DRAW TAKE SWAP", start=100)
Phase = IntEnum("Phase", "CHOOSE DISCARD PASS", start=0)


class Public(BasePublic):
    pile = array(13, "The discards", np.int8, holds=holds.pile())


class Private(BasePrivate):
    hand = array(2, "Your cards", holds=holds.cards(2))


class Hidden(BaseHidden):
    stock = array(2, "The cards to come", holds=holds.cards(2))
    spare = field("A card that is laid aside", holds=holds.card())


@kernel
def top_of_stock(state):
    stock = wide.load(state.hidden.stock)
    while wide.is_empty(stock) or (pile_size(state.public.pile) > 3 and wide.size(stock) < 4):
        stock = wide.add(stock, take_from_pile(state.public.pile))
    card = draw_wide(state.hidden.chance, stock)
    wide.store(state.hidden.stock, wide.remove(stock, card))
    return card


@kernel
def give(state, seat, card):
    wide.store(state.private[seat].hand, wide.add(wide.load(state.private[seat].hand), card))


def deal(state):
    wide.store(state.hidden.stock, CARDS)
    for card in range(3 * state.public.players):
        give(state, card // 3, top_of_stock(state))
    state.hidden.spare = top_of_stock(state)


def legal(public, private):
    if public.phase != Phase.CHOOSE:
        return wide.load(private.hand)
    moves = wide.single(Move.DRAW)
    moves = wide.add(moves, Move.SWAP) if wide.size(wide.load(private.hand)) > 1 else moves
    return moves if public.pile[0] == NO_CARD else wide.add(moves, Move.TAKE)


def play(state, move):
    public, seat = state.public, state.public.turn
    if public.phase == Phase.CHOOSE:
        public.phase = Phase.PASS if move == Move.SWAP else Phase.DISCARD
        if move == Move.DRAW:
            give(state, seat, top_of_stock(state))
        elif move == Move.TAKE:
            give(state, seat, take_from_pile(public.pile))
        return
    wide.store(state.private[seat].hand, wide.remove(wide.load(state.private[seat].hand), move))
    if public.phase == Phase.PASS:
        give(state, left_of(public, seat), move)
    else:
        put_on_pile(public.pile, move)
    public.turn, public.phase = left_of(public, seat), Phase.CHOOSE
    if public.turns == 19:
        public.turn = OVER
        for other in range(public.players):
            public.score[other] = wide.lowest(wide.load(state.private[other].hand)) - 56


GAME = define_game(
    "Swaps",
    Public,
    Private,
    Hidden,
    deal,
    legal,
    play,
    players=range(2, 4),
    pack=PACK,
    moves=Move,
    phases=Phase,
)
