"""A moment of a sample hand, played again with a position's cards in place of its own."""

from collections.abc import Mapping

from simlib.core import wide
from simlib.core.chance import LOG
from simlib.core.setup import Setup
from simlib.core.state import AnyState
from simlib.derived.places import Place
from simlib.derived.samples import SampleHand


def _exchange(setup: Setup, state: AnyState, cards: Mapping[Place, list[int]]) -> dict[int, int]:
    """For every card of the pack, the one that takes its part."""
    pairs = {
        old: new
        for place, wanted in cards.items()
        for old, new in zip(place.cards(state), wanted, strict=True)
    }
    spare = [card for card in setup.pack.cards if card not in pairs.values()]
    rest = [card for card in setup.pack.cards if card not in pairs]
    return pairs | dict(zip(rest, spare, strict=True))


def relabel(
    setup: Setup, hand: SampleHand, step: int, cards: Mapping[Place, list[int]]
) -> AnyState | None:
    """The state after so many moves, or None if the rules do not lead there with these cards."""
    moment, rules = hand.states[step], setup.game.play
    exchange = _exchange(setup, moment, cards)
    state: AnyState = setup.blank_state()
    chance = state.hidden.chance
    chance.stacked = min(moment.hidden.chance.drawn, LOG)
    drawn = moment.hidden.chance.log[: chance.stacked].tolist()
    chance.log[: chance.stacked] = [exchange[card] for card in drawn]
    rules.deal(state)
    public = state.public
    for before, old in zip(hand.states[:step], hand.moves, strict=False):
        move = exchange.get(old, old)
        if public.turn != before.public.turn:
            return None
        if move not in wide.members(rules.legal(public, state.private[public.turn])):
            return None
        rules.play(state, move)
    is_same = all({*place.cards(state)} == {*wanted} for place, wanted in cards.items())
    return state if is_same and public.turn == moment.public.turn else None
