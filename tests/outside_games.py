"""Kuhn poker as a game from outside simlib. It declares nothing that it need not."""

import sys
from pathlib import Path

from simlib import register
from simlib.authoring import (
    OVER,
    STANDARD,
    BaseFacts,
    BaseHidden,
    BaseMatchFacts,
    BasePrivate,
    BasePublic,
    BaseRules,
    BaseStanding,
    Game,
    Layout,
    Odds,
    Strategy,
    Valuation,
    bits,
    chance_from_totals,
    draw,
    field,
    kernel,
    number,
    who,
)

JACK, QUEEN, KING = 40, 44, 48
CARDS = 1 << JACK | 1 << QUEEN | 1 << KING
PASS, BET = 60, 61


class Rules(BaseRules):
    match_hands: int = number(4, 1, 100, "Hands in a match")


class Standing(BaseStanding):
    total: int = field("Chips won in earlier hands")


class Public(BasePublic):
    raised: int = field("1 once somebody has bet")


class Private(BasePrivate):
    hand: int = field("Your card, as a mask")


class Hidden(BaseHidden):
    rest: int = field("The third card")


@kernel
def deal(state):
    state.hidden.rest = CARDS
    for seat in range(2):
        state.private[seat].hand = 1 << draw(state.hidden.chance, state.hidden.rest)
        state.hidden.rest ^= state.private[seat].hand


@kernel
def legal(public, private):
    return 1 << PASS | 1 << BET, 0


@kernel
def play(state, move):
    public, seat = state.public, state.public.turn
    public.turns += 1
    if not public.raised and (move == BET or public.turns == 1):
        public.raised, public.turn = int(move == BET), 1 - seat
        return
    winner = int(state.private[1].hand > state.private[0].hand)
    if public.raised and move == PASS:
        winner = 1 - seat
    public.score[winner] = 1 + (move == BET)
    public.score[1 - winner] = -public.score[winner]
    public.turn = OVER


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
    return state.public.hand_number + 1 >= state.public.rules.match_hands


@kernel
def match_result(state, seat, facts):
    facts.score = state.public.standing[seat].total
    return facts.score


@kernel
def imagine(state, seat):
    unseen = CARDS ^ state.private[seat].hand
    state.private[1 - seat].hand = 1 << draw(state.hidden.chance, unseen)
    state.hidden.rest = unseen ^ state.private[1 - seat].hand
    return True


@kernel
def worth(state, seat):
    return float(state.public.score[seat])


@kernel
def prospects(state, seat):
    left = state.public.rules.match_hands - state.public.hand_number - 1
    return chance_from_totals(state.public, seat, float(left), 2.7)


@kernel
def outcome(rules, hand, up, crib):
    return int(hand[0] >> KING == 0)


@kernel
def greedy(public, private, moves, mind):
    return BET if private.hand == 1 << KING else PASS


def move_name(public, move):
    return (("check", "bet"), ("fold", "call"))[public.raised][move - PASS]


def opening(state):
    return [f"{who(s)} holds {STANDARD.write(bits.members(state.private[s].hand))}" for s in (0, 1)]


def narrate(before, move, after):
    return [f"{who(before.public.turn)} chooses to {move_name(before.public, move)}"]


def places(state):
    return [
        card for mask in (*state.private["hand"], state.hidden.rest) for card in bits.members(mask)
    ]


def seen(public, private):
    return set(bits.members(private.hand))


def is_secret(public, move):
    return False


def kuhn():
    """Registers it, and gives its name."""
    here = sys.modules[__name__]
    game = Game(
        title="Kuhn poker",
        summary="One card each, and one bet",
        page=Path(__file__),
        players=range(2, 3),
        default_players=2,
        layout=Layout(
            "kuhn", 2, Rules, Standing, Public, Private, Hidden, BaseFacts, BaseMatchFacts
        ),
        pack=lambda rules: STANDARD.only([JACK, QUEEN, KING], "three cards"),
        hand_sizes=lambda rules, players: [1, 1],
        play=here,
        outlook=here,
        narration=here,
        strategies={"greedy": Strategy(greedy, "Puts chips in only with the king.")},
        score=lambda rules, cards: Valuation([], 0),
        odds=Odds(here, ["king", "no-king"], lambda rules: 1, range(1, 2), lambda *_: None),
    )
    return register(game).name
