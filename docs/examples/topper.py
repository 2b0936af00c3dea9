"""The higher card takes the trick.

Two players get five cards each, and play them out in tricks. The higher rank, with aces low, takes
the trick and leads the next. The leader takes a tie. Each trick scores 1, and 11 wins the match.
"""

from simlib.authoring import (
    FULL_PACK, NO_CARD, OVER, BaseHidden, BasePrivate, BasePublic, BaseRules, bits, deal_hands,
    define_game, field, holds, kernel, number, rank_of,
)  # fmt: skip


class Rules(BaseRules):
    hand_size: int = number(5, 1, 20, "Cards dealt to each player")
    target: int = number(11, 1, 500, "The total that wins the match")


class Public(BasePublic):
    lead: int = field("The card led to this trick", holds=holds.card())
    old_tricks: int = field("The cards of earlier tricks", holds=holds.cards())


class Private(BasePrivate):
    hand: int = field("Your cards", holds=holds.cards())


class Hidden(BaseHidden):
    stock: int = field("The cards not dealt", holds=holds.cards())


@kernel
def deal(state):
    state.hidden.stock = FULL_PACK
    deal_hands(state, state.public.rules.hand_size)


@kernel
def legal(public, private):
    return private.hand


@kernel
def play(state, card):
    public, seat = state.public, state.public.turn
    state.private[seat].hand ^= 1 << card
    if public.lead == NO_CARD:
        public.lead, public.turn = card, 1 - seat
        return
    winner = seat if rank_of(card) > rank_of(public.lead) else 1 - seat
    public.score[winner] += 1
    public.old_tricks |= 1 << public.lead | 1 << card
    public.lead = NO_CARD
    public.turn = winner if state.private[winner].hand else OVER


@kernel
def greedy(public, private, moves, mind):
    """Wins each trick as cheaply as it can, and otherwise plays its lowest card."""
    for card in bits.members(moves[0]):  # the mask that `legal` gave
        if rank_of(card) > rank_of(public.lead):
            return card
    return bits.lowest(moves[0])


GAME = define_game(
    "Topper", Public, Private, Hidden, deal, legal, play, rules=Rules, strategies=[greedy]
)
