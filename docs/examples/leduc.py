"""Poker with six cards and two rounds of betting.

The pack has two jacks, two queens and two kings. Each player antes 1 chip, and is dealt one card.
After a round of betting, a card is turned up as the board, and there is a second round. A bet or a
raise is 2 chips in the first round and 4 in the second, and a round has at most two of them.
A card that pairs the board takes the pot, or else the higher card. Equal cards share it.
"""

from enum import IntEnum

from simlib.authoring import (
    NO_CARD, OVER, Array, BaseHidden, BasePrivate, BasePublic, array, bits, deal_card, deal_hands,
    define_game, field, holds, kernel, rank_of, short_pack,
)  # fmt: skip

PACK = short_pack("J Q K", suits="hs")
Move = IntEnum("Move", "CHECK BET FOLD CALL RAISE", start=52)


class Public(BasePublic):
    board: int = field("The card turned up after the first round", holds=holds.card())
    chips: Array = array(2, "What each seat has put in the pot", holds=holds.count(13), by="seat")
    raises: int = field("Bets and raises in this round", holds=holds.count(2))


class Private(BasePrivate):
    hand: int = field("Your card", holds=holds.cards())


class Hidden(BaseHidden):
    stock: int = field("The cards not dealt", holds=holds.cards())


@kernel
def deal(state):
    state.hidden.stock = PACK
    deal_hands(state, 1)
    state.public.chips[0] = state.public.chips[1] = 1


@kernel
def legal(public, private):
    if public.raises == 0:
        return 1 << Move.CHECK | 1 << Move.BET
    answers = 1 << Move.FOLD | 1 << Move.CALL
    return answers | 1 << Move.RAISE if public.raises < 2 else answers


@kernel
def strength(state, seat):
    """A pair beats any single card."""
    rank = rank_of(bits.lowest(state.private[seat].hand))
    return rank + 13 * (rank == rank_of(state.public.board))


@kernel
def pay(public, loser):
    public.score[loser] = -public.chips[loser]
    public.score[1 - loser] = public.chips[loser]


@kernel
def play(state, move):
    public, seat, other = state.public, state.public.turn, 1 - state.public.turn
    if move == Move.FOLD:
        pay(public, seat)
        public.turn = OVER
        return
    public.chips[seat] = public.chips[other]
    if move == Move.BET or move == Move.RAISE:
        public.chips[seat] += 2 if public.board == NO_CARD else 4
        public.raises += 1
        public.turn = other
    elif move == Move.CHECK and seat == 0:
        public.turn = other
    elif public.board == NO_CARD:
        public.board, public.raises, public.turn = deal_card(state), 0, 0
    else:
        if strength(state, 0) != strength(state, 1):
            pay(public, 0 if strength(state, 0) < strength(state, 1) else 1)
        public.turn = OVER


GAME = define_game("Leduc", Public, Private, Hidden, deal, legal, play, pack=PACK, moves=Move)
