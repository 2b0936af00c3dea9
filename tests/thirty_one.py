"""Thirty-One for two, from outside simlib: a game in which players keep improving their hands."""

import sys
from pathlib import Path

from simlib import register
from simlib.authoring import (
    FULL_PACK,
    OVER,
    STANDARD,
    BaseFacts,
    BaseHidden,
    BaseMatchFacts,
    BasePrivate,
    BasePublic,
    BaseRules,
    Game,
    Layout,
    Odds,
    Strategy,
    Valuation,
    bits,
    chance_from_totals,
    draw,
    draw_many,
    field,
    kernel,
    of_suit,
    rank_of,
    who,
)
from tests.outside_games import Standing

STOCK, TAKE, KNOCK = 60, 61, 62
DRAWING, DISCARDING = 0, 1
HANDS, LAST_TURN, ENOUGH = 4, 30, 26


class Public(BasePublic):
    top: int = field("The last discard, as a mask")
    buried: int = field("The discards under it")
    taken: int = field("The cards that were taken from the discards, and are still held")
    knocker: int = field("1 plus the seat that knocked")


class Private(BasePrivate):
    hand: int = field("Your cards")


class Hidden(BaseHidden):
    stock: int = field("The cards to come")


@kernel
def count(hand):
    best = 0
    for suit in range(4):
        total, cards = 0, hand & of_suit(suit)
        while cards:
            rank = rank_of(bits.lowest(cards))
            total += min(rank + 1, 10) if rank else 11
            cards = bits.without_lowest(cards)
        best = max(best, total)
    return best


@kernel
def deal(state):
    stock = FULL_PACK
    for seat in range(2):
        state.private[seat].hand = draw_many(state.hidden.chance, stock, 3)
        stock ^= state.private[seat].hand
    state.public.top = state.public.face_up[0] = 1 << draw(state.hidden.chance, stock)
    state.hidden.stock = stock ^ state.public.top


@kernel
def legal(public, private):
    if public.phase == DISCARDING:
        return private.hand, 0
    return 1 << STOCK | 1 << TAKE | (public.knocker == 0) << KNOCK, 0


@kernel
def play(state, move):
    public, seat = state.public, state.public.turn
    own = state.private[seat]
    if move == STOCK:
        card = 1 << draw(state.hidden.chance, state.hidden.stock)
        state.hidden.stock ^= card
        own.hand, public.phase = own.hand | card, DISCARDING
        return
    if move == TAKE:
        public.taken |= public.top
        own.hand, public.top, public.phase = own.hand | public.top, 0, DISCARDING
        return
    if move == KNOCK:
        public.knocker = 1 + seat
    else:
        own.hand ^= 1 << move
        public.buried, public.top = public.buried | public.top, 1 << move
        public.taken &= ~public.top
    public.turn, public.phase, public.turns = 1 - seat, DRAWING, public.turns + 1
    if public.knocker == 2 - seat or public.turns == LAST_TURN:
        ahead = count(state.private[0].hand) - count(state.private[1].hand)
        public.score[0] = (ahead > 0) - (ahead < 0)
        public.score[1], public.turn = -public.score[0], OVER


@kernel
def held(state, seat):
    return state.private[seat].hand, 0


@kernel
def result(state, seat, facts):
    pass


@kernel
def settle(state):
    for seat in range(2):
        state.public.standing[seat].total += state.public.score[seat]
    return state.public.hand_number + 1 >= HANDS


@kernel
def match_result(state, seat, facts):
    facts.score = state.public.standing[seat].total
    return facts.score


@kernel
def imagine(state, seat):
    public = state.public
    known = public.taken & ~state.private[seat].hand
    unseen = FULL_PACK & ~(state.private[seat].hand | public.top | public.buried | known)
    size = 3 + (public.turn != seat and public.phase == DISCARDING)
    drawn = draw_many(state.hidden.chance, unseen, size - bits.size(known))
    state.private[1 - seat].hand, state.hidden.stock = known | drawn, unseen ^ drawn
    return True


@kernel
def worth(state, seat):
    return float(state.public.score[seat])


@kernel
def prospects(state, seat):
    return chance_from_totals(state.public, seat, float(HANDS - state.public.hand_number - 1), 2.0)


@kernel
def outcome(rules, hand, up, crib):
    return int(count(hand[0]) < 31)


@kernel
def _least_useful(hand):
    best, most, rest = 0, -1, hand
    while rest:
        card = bits.lowest(rest)
        rest = bits.without_lowest(rest)
        merit = 16 * count(hand ^ 1 << card) - count(1 << card)
        if merit > most:
            best, most = card, merit
    return best


@kernel
def greedy(public, private, moves, mind):
    hand = private.hand
    if public.phase == DISCARDING:
        return _least_useful(hand)
    if count(hand) >= ENOUGH and not public.knocker:
        return KNOCK
    kept = (hand | public.top) ^ 1 << _least_useful(hand | public.top)
    return TAKE if count(kept) > count(hand) + 2 else STOCK


def move_name(public, move):
    if move < STOCK:
        return f"discard {STANDARD.names[move]}"
    return ("draw", "take", "knock")[move - STOCK]


def opening(state):
    return [f"{who(s)} holds {STANDARD.write(bits.members(state.private[s].hand))}" for s in (0, 1)]


def narrate(before, move, after):
    return [f"{who(before.public.turn)} chooses to {move_name(before.public, move)}"]


def places(state):
    piles = *state.private["hand"], state.hidden.stock, state.public.top, state.public.buried
    return [card for mask in piles for card in bits.members(mask)]


def seen(public, private):
    return set(bits.members(private.hand | public.top | public.buried | public.taken))


def is_secret(public, move):
    return False


def thirty_one():
    """Registers it, and gives its name."""
    here = sys.modules[__name__]
    parts = BaseRules, Standing, Public, Private, Hidden, BaseFacts, BaseMatchFacts
    game = Game(
        title="Thirty-One",
        summary="Draw and discard towards 31 in one suit, and knock",
        page=Path(__file__),
        players=range(2, 3),
        default_players=2,
        layout=Layout("thirty_one", 2, *parts),
        pack=lambda rules: STANDARD,
        hand_sizes=lambda rules, players: [3, 3],
        play=here,
        outlook=here,
        narration=here,
        strategies={"greedy": Strategy(greedy, "Keeps its best suit, and knocks on 26.")},
        score=lambda rules, cards: Valuation([], 0),
        odds=Odds(here, ["31", "less"], lambda rules: 3, range(3, 4), lambda *_: None),
    )
    return register(game).name
