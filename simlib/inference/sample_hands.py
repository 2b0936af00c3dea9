"""What some sample hands show of a game: which cards a seat sees dealt, and which moves occur."""

from collections import defaultdict
from itertools import accumulate
from random import Random
from typing import NamedTuple

from simlib.core.setup import Setup
from simlib.engine.stepper import Stepper
from simlib.history.hand import cards_held
from simlib.history.observer import Visibility

_DEALS = 60
_HANDS = 20
_MOST_MOVES = 150  # in each hand


class Slot(NamedTuple):
    """A card of the deal that the seat may see."""

    number: int
    holder: int | None  # None for a card that is turned up
    place: int  # among that holder's
    is_always_seen: bool
    is_shown: bool  # whether the others may see it, so that its place matters
    may_repeat: bool  # whether chance may pick it from among the cards already dealt


def _deal(setup: Setup, unit: int) -> Stepper:
    stepper = Stepper(setup, unit=unit)
    stepper.deal()
    return stepper


def slots_seen(setup: Setup, seat: int) -> list[Slot]:
    """All that the seat sees in any of the sample deals."""
    ends = [0, *accumulate(setup.game.hand_sizes(setup.rules, setup.players))]
    visibilities = [Visibility(setup.game, one) for one in range(setup.players)]
    seen_by_deal = []
    seen_by_others = set[int]()
    repeats = set[int]()
    for unit in range(_DEALS):
        stepper = _deal(setup, unit)
        state, drawn = stepper.state, stepper.drawn
        repeats.update(slot for slot, card in enumerate(drawn) if card in drawn[:slot])
        seen = [set(visibility.cards_seen_in_deal(state)) for visibility in visibilities]
        seen_by_deal.append(seen.pop(seat))
        seen_by_others.update(*seen)
    slots = []
    for number in sorted(set().union(*seen_by_deal)):
        holder = next((one for one in range(setup.players) if number < ends[one + 1]), None)
        place = number - ends[-1 if holder is None else holder]
        is_always_seen = all(number in seen for seen in seen_by_deal)
        is_shown = number in seen_by_others
        slots.append(Slot(number, holder, place, is_always_seen, is_shown, number in repeats))
    return slots


class PhaseMoves(NamedTuple):
    """What random play shows of one phase."""

    moves: set[int]  # all that were ever legal
    takes_own_cards: bool  # whether any was a card from the mover's hand
    after_draw: set[int]  # the phases in which the mover went on, once a card had come by chance


def moves_by_phase(setup: Setup) -> dict[int, PhaseMoves]:
    found: defaultdict[int, set[int]] = defaultdict(set)
    after_draw: defaultdict[int, set[int]] = defaultdict(set)
    from_hand = set()
    dice = Random(0)
    for unit in range(_HANDS):
        stepper = _deal(setup, unit)
        state = stepper.state
        for _ in range(_MOST_MOVES):
            if stepper.over:
                break
            phase = int(state.public.phase)
            legal = stepper.legal()
            new = {*legal} - found[phase]
            held = new & cards_held(setup.game, state, stepper.turn) if new else ()
            if any(move.card for move in setup.moves(state.public, held)):
                from_hand.add(phase)
            found[phase] |= new
            mover, drawn = stepper.turn, state.hidden.chance.drawn
            # The first moves are usually the cautious ones, without which some phases never come.
            setup.game.play.play(state, dice.choice(legal[: 2 if unit % 2 else None]))
            if state.hidden.chance.drawn > drawn and stepper.turn == mover:
                after_draw[phase].add(int(state.public.phase))
    return {
        phase: PhaseMoves(moves, phase in from_hand, after_draw[phase])
        for phase, moves in found.items()
    }
