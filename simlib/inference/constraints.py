"""What one seat knows of a hand's past, and guesses at the rest, as kernels take them.

A *slot* is one draw from the pack: the hands first, and then each later card that came by chance.
A *step* is one move. A *guess* is an array with a card for each slot, and after those an entry for
each step, which counts only where the seat did not see the move. Stacking a guess's cards and
making the moves again gives a whole state.
"""

from typing import Any

import numpy as np

from simlib.compiler.kernels import inlined, kernel, vectorised
from simlib.compiler.memory import address, copy_bytes, word_at
from simlib.core import bits, wide
from simlib.core.chance import LOG, Chance
from simlib.core.records import Array, Record, array, field
from simlib.core.state import MOST_SEATS
from simlib.engine import opaque
from simlib.engine.opaque import GameTable, OpaqueState

ANY_CARD = 127  # in a slot: whatever comes
PINNED, NOBODY = -1, 8  # as a slot's owner
UNSEEN = -1  # as a step's move
ANY_MOVE = -1  # in a guess, for an unseen move: one at random
USUAL = 128  # a multiple, added to it, leaves the choice to a strategy; that move was its last
EVERY = -1  # as a mask of seats or phases
AT_DEAL, NOW = 0, 1


class ObservedMove(Record):
    """What a seat saw of one move."""

    seats: int = field("Who may have moved, as a mask")
    phases: int = field("In which phases, as a mask")
    move: int = field("The move, or UNSEEN")
    barred: Array = array(2, "What an unseen move cannot have been, after a signal")


OBSERVED_MOVE = ObservedMove.dtype()


class Constraints(Record):
    """What a guess must agree with: the cards that a seat saw, and its views of the table."""

    opening: int = field("The address of the public record before the deal")
    views: int = field("The address of the seat's views: see `DealSampler.views`")
    seat: int = field("The seat that saw all this")
    slots: int = field("How many cards have been drawn, as far as is known")
    cards: Array = array(LOG, "By slot, the card that the seat saw or holds there", np.int8)
    owners: Array = array(LOG, "By slot, who drew it; PINNED if its card may not move", np.int8)
    movable: Array = array(2, "The cards that may lie in any slot that is not pinned")
    unseen: Array = array(2, "Those of them that the seat cannot place now")
    recycled: int = field("Whether a card may have been drawn twice, as after a reshuffle")
    open_ended: int = field("Whether the steps stop as soon as the turn of the view comes")
    turns: int = field("In that case, the turns finished by then")
    # The rest are for reading a record, and only `fitting` heeds them.
    is_focused: int = field("Whether the search mostly moves the `unseen` cards")
    held: Array = array((MOST_SEATS, 2), "By seat, cards that it must hold after the last step")
    excluded: Array = array(
        MOST_SEATS + 1, "By turn, from OVER up: phases that the steps may not lead to, as a mask"
    )
    has_result: int = field("Whether the hand must end with `result`")
    avoids_result: int = field("Whether it must end with any other")
    result: Array = array(MOST_SEATS, "Each seat's points")


CONSTRAINTS = Constraints.dtype()


@inlined
def copy_guess(target: Any, source: Any) -> None:
    copy_bytes(address(target), address(source), source.nbytes)


@vectorised
def _stack_cards(chance: Chance, guess: Any) -> None:
    chance.stacked = LOG
    for slot in range(LOG):
        chance.log[slot] = guess[slot]


@kernel
def deal_guess(state: OpaqueState, constraints: Constraints, guess: Any, key: int) -> None:
    """Stack the pack with a guess's cards, and deal it into `state`."""
    opaque.prepare_deal(state, constraints.opening, key)
    _stack_cards(opaque.chance_of(state), guess)
    opaque.deal(state)


@kernel
def play_guess(
    game: GameTable, result: int, constraints: Constraints, guess: Any, moves: Any
) -> None:
    """Deal a guess into the state at `result`, and make moves that are known to be legal in it."""
    state = opaque.state_at(game, result)
    deal_guess(state, constraints, guess, 0)
    for move in moves:
        opaque.play(state, move)


@vectorised
def _bits_apart(start: int, wanted: int, known: int, size: int) -> int:
    apart = 0
    for word in range(size // 8):
        apart += bits.size((word_at(start, word) ^ word_at(wanted, word)) & word_at(known, word))
    return apart


@kernel
def view_distance(state: OpaqueState, constraints: Constraints, moment: int) -> int:
    """The number of known bits in which the seat's view differs from that at `moment`."""
    first, second = state.game.public_bytes, state.game.private_bytes
    wanted = constraints.views + 2 * moment * (first + second)
    known = wanted + first + second
    private = opaque.private_of(state, constraints.seat)
    in_public = _bits_apart(state.address, wanted, known, first)
    return in_public + _bits_apart(private, wanted + first, known + first, second)


@inlined
def matches_turn(public: Any, step: ObservedMove) -> bool:
    """Whether the turn and the phase are the step's."""
    turn = public.turn
    return turn >= 0 and bits.has(step.seats, turn) and bits.has(step.phases, public.phase & 63)


@vectorised
def swap_cards(
    constraints: Constraints, guess: Any, one: int, other: int, first: int, end: int
) -> None:
    """Put each of two cards in the other's place: in the slots of a stretch, and in unseen moves.

    Doing it twice changes nothing.
    """
    # Narrow numbers, slices and no branches let these loops be vectorised.
    this, that = np.int16(one), np.int16(other)
    cards, owners, moves = guess[first:end], constraints.owners[first:end], guess[LOG:]
    for slot in range(len(cards)):
        card = cards[slot]
        is_swapped = ((card == this) | (card == that)) & (owners[slot] != PINNED)
        cards[slot] = card ^ is_swapped * (this ^ that)
    for step in range(len(moves)):
        move = moves[step]
        moves[step] = move ^ ((move == this) | (move == that)) * (this ^ that)


@inlined
def is_movable(constraints: Constraints, card: int) -> bool:
    return wide.has(wide.load(constraints.movable), card)
