"""The smallest poker: three cards, and one bet.

Each player antes 1 chip, and is dealt the jack, the queen or the king. Either may bet 1 more, which
the other calls or folds. Unless somebody folds, the higher card takes the pot.
"""

from enum import IntEnum

from simlib.authoring import (
    OVER, Array, BaseHidden, BasePrivate, BasePublic, array, deal_hands, define_game, field, holds,
    kernel, short_pack,
)  # fmt: skip

PACK = short_pack("J Q K", suits="s")
Move = IntEnum("Move", "CHECK BET FOLD CALL", start=52)


class Public(BasePublic):
    chips: Array = array(2, "What each seat has put in the pot", holds=holds.count(2), by="seat")


class Private(BasePrivate):
    hand: int = field("Your card", holds=holds.cards())


class Hidden(BaseHidden):
    stock: int = field("The third card", holds=holds.cards())


@kernel
def deal(state):
    state.hidden.stock = PACK
    deal_hands(state, 1)
    state.public.chips[0] = state.public.chips[1] = 1


@kernel
def legal(public, private):
    if public.chips[0] == public.chips[1]:
        return 1 << Move.CHECK | 1 << Move.BET
    return 1 << Move.FOLD | 1 << Move.CALL


@kernel
def play(state, move):
    public, seat, other = state.public, state.public.turn, 1 - state.public.turn
    if move == Move.BET or move == Move.CALL:
        public.chips[seat] += 1
    if move == Move.BET or (move == Move.CHECK and seat == 0):
        public.turn = other
        return
    has_lost = move == Move.FOLD or state.private[seat].hand < state.private[other].hand
    loser = seat if has_lost else other
    public.score[loser] = -public.chips[loser]
    public.score[1 - loser] = public.chips[loser]
    public.turn = OVER


GAME = define_game("Kuhn", Public, Private, Hidden, deal, legal, play, pack=PACK, moves=Move)
