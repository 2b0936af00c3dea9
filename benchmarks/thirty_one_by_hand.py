"""The manual's Thirty-One with every function written by hand, to time the defaults against.

It has the same rules, from the same kernels, and keeps only what its own `imagine` needs.
"""

import runpy
import sys
from pathlib import Path

import simlib
from simlib import authoring
from simlib.authoring import NO_CARD, OVER, Ending, Event, MoveName, array, bits, kernel

EXAMPLE = Path(__file__).parents[1] / "docs" / "examples" / "thirty_one.py"
RULES = runpy.run_path(str(EXAMPLE))
Move, Phase = RULES["Move"], RULES["Phase"]
_deal, _legal, _play = (RULES[name].inlined for name in ("deal", "legal", "play"))
settle, match_result = RULES["settle"], authoring.match_result


class Public(RULES["Public"]):
    known = array(4, "The cards that each seat was seen to take, and still holds")


class Standing(authoring.BaseStanding):
    total = authoring.field("Less than 0 by the lives lost")


@kernel
def deal(state):
    public = state.public
    for place in range(len(public.discards)):
        public.discards[place] = NO_CARD
    public.knocker = -1
    _deal(state)
    public.face_up[0] = 1 << public.discards[0]


@kernel
def legal(public, private):
    return _legal(public, private), 0


@kernel
def play(state, move):
    public, seat = state.public, state.public.turn
    before = state.private[seat].hand
    _play(state, move)
    hand = state.private[seat].hand
    public.known[seat] = hand & (public.known[seat] | ~before * (move == Move.TAKE))
    public.turns += public.phase == Phase.DRAW
    if public.turn != OVER and public.turns >= public.rules.max_turns:
        public.turn, public.ending = OVER, Ending.CAPPED


@kernel
def held(state, seat):
    return state.private[seat].hand, 0


@kernel
def result(state, seat, facts):
    pass


@kernel
def imagine(state, seat):
    public = state.public
    state.hidden.stock = authoring.FULL_PACK ^ state.private[seat].hand
    for place in range(authoring.pile_size(public.discards)):
        state.hidden.stock ^= 1 << public.discards[place]
    for other in range(public.players):
        state.hidden.stock &= ~public.known[other]
    for other in range(public.players):
        if other != seat:
            size = 3 + (other == public.turn and public.phase == Phase.DISCARD)
            unseen = authoring.deal_cards(state, size - bits.size(public.known[other]))
            state.private[other].hand = public.known[other] | unseen
    return True


@kernel
def worth(state, seat):
    return authoring.lead(state.public, seat)


@kernel
def prospects(state, seat):
    return authoring.chance_from_totals(state.public, seat, 3.0, 1.2)


def move_name(public, move):
    return MoveName("discard", move) if move < Move.DRAW else MoveName(Move(move).name.lower())


def opening(state):
    hands = map(bits.members, state.private["hand"][: state.public.players])
    return [Event("hand", "{seat} holds {cards}", seat=s, cards=c) for s, c in enumerate(hands)]


def narrate(before, move, after):
    verb, card, _ = move_name(before.public, move)
    words, cards = ("{seat} {verb}s", []) if card is None else ("{seat} {verb}s {cards}", [card])
    return [Event(verb, words, seat=before.public.turn, verb=verb, cards=cards)]


def _discards(public):
    return [card for card in public.discards.tolist() if card != NO_CARD]


def places(state):
    masks = [*state.private["hand"], state.hidden.stock]
    return _discards(state.public) + [card for mask in masks for card in bits.members(mask)]


def seen(public, private):
    return {*_discards(public), *bits.members(private.hand | public.known.sum())}


def is_secret(public, move):
    return False


def register() -> str:
    here = sys.modules[__name__]
    parts = RULES["Rules"], Standing, Public, RULES["Private"], RULES["Hidden"]
    facts = authoring.BaseFacts, authoring.BaseMatchFacts
    game = authoring.Game(
        title="Thirty-One by hand",
        summary="Thirty-One",
        page=EXAMPLE,
        players=range(2, 5),
        default_players=2,
        layout=authoring.Layout("thirty_one_by_hand", 4, *parts, *facts),
        pack=lambda rules: authoring.STANDARD,
        hand_sizes=lambda rules, players: [3] * players,
        play=here,
        outlook=here,
        narration=here,
    )
    return simlib.register(game).name
