"""A local search for any one guess that fits the constraints.

It replays the guess, sees where that first goes wrong, and changes a few cards with that place in
mind. A change is kept unless the replay then goes wrong sooner. No strategy is asked.
"""

from typing import Any

from simlib.compiler.kernels import inlined, kernel
from simlib.compiler.memory import blank, copy
from simlib.core import bits, wide
from simlib.core.chance import LOG
from simlib.core.records import Array, Record, array, field
from simlib.core.state import OVER
from simlib.core.streams import below, last_toss, next_word, pick, toss
from simlib.core.wide import Wide
from simlib.engine import opaque
from simlib.engine.opaque import GameTable, OpaqueState
from simlib.engine.step import is_legal
from simlib.inference.constraints import (
    ANY_CARD,
    ANY_MOVE,
    AT_DEAL,
    NOW,
    PINNED,
    UNSEEN,
    USUAL,
    Constraints,
    copy_guess,
    deal_guess,
    is_movable,
    matches_turn,
    swap_cards,
    view_distance,
)

# How wrong a step can be, the worst first. Each step that is left counts for more than any.
_STEP, _WRONG_TURN, _NOT_HELD, _ILLEGAL, _WRONG_CARD = 10_000, 9_000, 8_000, 7_000, 5_000
_FARTHEST = _WRONG_CARD - 1  # for a view's distance
_NOT_OVER, _NOT_SHOWN = 2_000, 40  # beside a point of the result; the second is for each card
_PATIENCE = 1500  # tries without progress, after which a step back is allowed
_EPOCH = 48  # slots; about the most between two reshuffles


class _Mismatch(Record):
    """Where the replay of a guess first went wrong, which guides the next change to it."""

    stream: int = field("The search's random stream")
    card: int = field("A card that is wanted elsewhere, or -1")
    hand: Array = array(2, "The cards of the seat that was due to move")
    slots: int = field("Cards drawn by then")
    steps: int = field("Steps made by then")


_MISMATCH = _Mismatch.dtype()


@kernel
def _check_draws(
    state: OpaqueState, constraints: Constraints, guess: Any, mover: int, mismatch: _Mismatch
) -> int:
    """Note the new draws in the guess. Gives 0, or a penalty if one is not the card seen."""
    chance = opaque.chance_of(state)
    for slot in range(mismatch.slots, min(chance.drawn, LOG)):
        mismatch.slots = slot + 1
        if constraints.owners[slot] != PINNED:
            guess[slot] = chance.log[slot]
            constraints.owners[slot] = constraints.owners[slot] if mover < 0 else mover
        elif chance.log[slot] != guess[slot]:
            mismatch.card = guess[slot]
            return _WRONG_CARD + LOG - slot
    return 0


@kernel
def _ending_distance(state: OpaqueState, constraints: Constraints, mismatch: _Mismatch) -> int:
    """How far the state after the last step is from what a record says of it."""
    public = state.public
    distance = int(bits.has(constraints.excluded[public.turn + 1], public.phase & 63))
    points_apart = 0
    for seat in range(public.players):
        points_apart += abs(public.score[seat] - constraints.result[seat])
        wanted = wide.load(constraints.held[seat])
        hand = wide.EMPTY if wide.is_empty(wanted) else opaque.held(state, seat)
        missing = wide.minus(wanted, hand)
        if not wide.is_empty(missing):
            distance += _NOT_SHOWN * wide.size(missing)
            if mismatch.card < 0 or toss(mismatch):
                mismatch.card = pick(mismatch, missing)
                wide.store(mismatch.hand, wide.minus(hand, wanted))
    if constraints.has_result:
        return distance + points_apart + _NOT_OVER * (public.turn != OVER)
    return distance + (constraints.avoids_result != 0 and points_apart == 0)


@kernel
def _replay_penalty(
    state: OpaqueState, constraints: Constraints, steps: Any, guess: Any, mismatch: _Mismatch
) -> int:
    """Replay a guess, and give a penalty that is larger the sooner it goes wrong; 0 if it fits.

    What the guess leaves to chance is filled in.
    """
    public = state.public
    mismatch.card, mismatch.slots, mismatch.steps = -1, 0, 0
    wide.store(mismatch.hand, wide.EMPTY)
    deal_guess(state, constraints, guess, next_word(mismatch))
    wrong = _check_draws(state, constraints, guess, -1, mismatch)
    wrong = wrong or min(view_distance(state, constraints, AT_DEAL), _FARTHEST)
    if wrong:
        return (len(steps) + 1) * _STEP + wrong
    for number in range(len(steps)):
        step = steps[number]
        left = (len(steps) - number) * _STEP
        mover = public.turn
        if constraints.open_ended and (
            mover in (constraints.seat, OVER) or public.turns >= constraints.turns
        ):
            break
        if not matches_turn(public, step):
            seat = below(mismatch, public.players)
            wide.store(mismatch.hand, opaque.held(state, seat))
            return left + _WRONG_TURN
        moves = opaque.legal(state)
        move = step.move
        if move == UNSEEN:
            moves = wide.minus(moves, wide.load(step.barred))
            if wide.is_empty(moves):
                wide.store(mismatch.hand, opaque.held(state, mover))
                return left + _NOT_HELD
            move = guess[LOG + number] % USUAL
            if guess[LOG + number] == ANY_MOVE or not is_legal(moves, move):
                move = pick(mismatch, moves)
            guess[LOG + number] = move
        elif not is_legal(moves, move):
            hand = opaque.held(state, mover)
            wide.store(mismatch.hand, hand)
            if wide.has(hand, move):
                # He may have to follow suit, until the last card of that suit has gone.
                return left + _ILLEGAL + wide.size(moves)
            mismatch.card = move
            return left + _NOT_HELD
        opaque.play(state, move)
        mismatch.steps += 1
        wrong = _check_draws(state, constraints, guess, mover, mismatch)
        if wrong:
            return left + wrong
    wide.store(mismatch.hand, opaque.held(state, below(mismatch, public.players)))
    distance = _ending_distance(state, constraints, mismatch)
    return min(distance + view_distance(state, constraints, NOW), _FARTHEST)


@inlined
def _last_slot_of(guess: Any, card: int, slots: int) -> int:
    slot = slots - 1
    while slot >= 0 and guess[slot] != card:
        slot -= 1
    return slot


@kernel
def _trade(constraints: Constraints, guess: Any, one: int, other: int, mismatch: _Mismatch) -> None:
    """Exchange two cards. Where cards come round again, that may be only since a reshuffle."""
    if not (is_movable(constraints, one) and is_movable(constraints, other)):
        return
    first = 0
    if constraints.recycled and below(mismatch, 4):
        first = _last_slot_of(guess, one if toss(mismatch) else other, mismatch.slots)
        first = max(first - toss(mismatch) * below(mismatch, _EPOCH), 0)
    swap_cards(constraints, guess, one, other, first, LOG)


@kernel
def _similar_cards(mismatch: _Mismatch, cards: Wide) -> Wide:
    """Some of `cards` that have something in common, such as a suit or high ranks."""
    model = pick(mismatch, cards)
    kind = below(mismatch, 6)
    found = wide.EMPTY
    while not wide.is_empty(cards):
        card = wide.lowest(cards)
        cards = wide.without_lowest(cards)
        same_suit = (card - model) % 4 == 0
        near = abs(card - model) < 12
        if (same_suit, same_suit, not same_suit, card >= model, card <= model, near)[kind]:
            found = wide.add(found, card)
    return found


@kernel
def _refill_hand(
    constraints: Constraints, guess: Any, hand: Wide, movable: Wide, mismatch: _Mismatch
) -> None:
    """Fill a hand with cards that are alike: single trades would seldom reach a long suit."""
    wanted = _similar_cards(mismatch, movable)
    spare, unwanted = wide.minus(wanted, hand), wide.minus(hand, wanted)
    for _ in range(1 + below(mismatch, min(wide.size(spare), wide.size(unwanted)) + 1)):
        if wide.is_empty(spare) or wide.is_empty(unwanted):
            return
        one, other = pick(mismatch, unwanted), pick(mismatch, spare)
        unwanted, spare = wide.remove(unwanted, one), wide.remove(spare, other)
        _trade(constraints, guess, one, other, mismatch)


@kernel
def _mutate(constraints: Constraints, steps: Any, guess: Any, mismatch: _Mismatch) -> None:
    """Make one random change to a guess, most often at the place where it went wrong."""
    is_focused = constraints.is_focused != 0 and below(mismatch, 4) != 0
    movable = wide.load(constraints.unseen if is_focused else constraints.movable)
    hand = wide.common(wide.load(mismatch.hand), movable)
    way = below(mismatch, 16)
    is_from_hand = last_toss(mismatch) or is_focused
    slot, other = below(mismatch, mismatch.slots), below(mismatch, mismatch.slots)
    step = below(mismatch, min(mismatch.steps + 1, len(steps)))
    if way < 2 and len(steps) and steps[step].move == UNSEEN:
        guess[LOG + step] = ANY_MOVE
    elif way < 4 and constraints.owners[slot] == constraints.owners[other] != PINNED:
        guess[slot], guess[other] = guess[other], guess[slot]
    elif wide.is_empty(movable):
        return
    elif way < 6 and not wide.is_empty(hand):
        _refill_hand(constraints, guess, hand, movable, mismatch)
    else:
        one = pick(mismatch, hand) if is_from_hand and not wide.is_empty(hand) else guess[slot]
        wanted = way > 9 and mismatch.card >= 0 and is_movable(constraints, mismatch.card)
        _trade(
            constraints, guess, one, mismatch.card if wanted else pick(mismatch, movable), mismatch
        )


@kernel
def _fill_slots(constraints: Constraints, guess: Any, mismatch: _Mismatch) -> None:
    """Put in what the seat saw, and other cards at random in the slots that are still open."""
    spare = wide.load(constraints.movable)
    for slot in range(LOG):
        if constraints.owners[slot] == PINNED or not is_movable(constraints, guess[slot]):
            guess[slot] = constraints.cards[slot]
        spare = wide.remove(spare, guess[slot])
    for slot in range(constraints.slots):
        if guess[slot] == ANY_CARD and not wide.is_empty(spare):
            guess[slot] = pick(mismatch, spare)
            spare = wide.remove(spare, guess[slot])


@kernel
def fit(
    game: GameTable,
    result: int,
    constraints: Constraints,
    steps: Any,
    guess: Any,
    trial: Any,
    key: int,
    tries: int,
) -> int:
    """Alter `guess` until it fits, and leave its state at `result`. `trial` is scratch space.

    Gives the steps made, or -1 for failure. It fills in the slots' owners, and their number.
    """
    state = opaque.state_at(game, result)
    mismatch, found = blank(_MISMATCH), blank(_MISMATCH)
    found.stream = key
    _fill_slots(constraints, guess, found)
    least = _replay_penalty(state, constraints, steps, guess, found)
    stuck = 0
    copy(mismatch, found)
    for _ in range(tries):
        if least == 0:
            break
        copy_guess(trial, guess)
        mismatch.stream = found.stream
        _mutate(constraints, steps, trial, mismatch)
        found.stream = mismatch.stream
        penalty = _replay_penalty(state, constraints, steps, trial, found)
        stuck = 0 if penalty < least else stuck + 1
        if penalty <= least or stuck > _PATIENCE:
            copy_guess(guess, trial)
            copy(mismatch, found)
            least = penalty
            stuck = 0 if stuck > _PATIENCE else stuck
    if least:
        return -1
    constraints.slots = mismatch.slots
    for slot in range(mismatch.slots, LOG):
        guess[slot] = ANY_CARD
    return mismatch.steps
