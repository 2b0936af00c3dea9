"""Dealing, playing and judging one hand: the steps that runs, transcripts and search share."""

from typing import Any

from simlib.compiler.kernels import inlined, kernel
from simlib.compiler.memory import blank, clear, copy
from simlib.core.facts import Outcome
from simlib.core.state import AnyState, Ending, Mind
from simlib.core.streams import derive
from simlib.engine import contract


@inlined
def unit_key(seed: int, unit: int) -> int:
    return derive(derive(0, seed), unit)


@inlined
def hand_key(seed: int, unit: int, hand: int) -> int:
    """Names a hand. Its deal and each seat's choices have their own streams under it."""
    return derive(unit_key(seed, unit), hand)


@inlined
def reset_mind(mind: Mind, stream: int) -> None:
    mind.stream = stream
    for word in range(len(mind.plan)):
        mind.plan[word] = 0


@inlined
def clear_secrets(state: AnyState, key: int) -> None:
    """Empty all that is not public, and give chance a new stream."""
    for seat in range(len(state.private)):
        clear(state.private[seat])
        state.private[seat].seat = seat
    clear(state.hidden)
    state.hidden.chance.key = key
    state.hidden.chance.stream = key


@inlined
def prepare_deal(state: AnyState, opening: Any, key: int) -> None:
    """Ready `state` for a deal. `opening` is a public record with only the match filled in."""
    copy(state.public, opening)
    clear_secrets(state, key)


@kernel
def pass_the_deal(opening: Any, public: Any) -> None:
    """Carry the match from a settled hand to the next, in which everybody moves down a seat."""
    last = public.players - 1
    for seat in range(last):
        copy(opening.standing[seat], public.standing[seat + 1])
    copy(opening.standing[last], public.standing[0])
    opening.hand_number = public.hand_number + 1


@inlined
def outcome_among(merits: Any, sides: int, seat: int) -> int:
    """A win is the strictly highest merit, and a tie a shared highest."""
    better = equal = 0
    for side in range(sides):
        better += merits[side] > merits[seat]
        equal += merits[side] == merits[seat]
    return int(better == 0) * (Outcome.WIN.value + int(equal > 1))


@inlined
def hand_outcome(public: Any, seat: int) -> int:
    if public.ending == Ending.PLAYED:
        return outcome_among(public.score, public.sides, seat)
    return Outcome.CAPPED.value if public.ending == Ending.CAPPED else Outcome.PASSED.value


@kernel
def record_hand(state: AnyState, seat: int, facts: Any) -> None:
    clear(facts)
    facts.score = state.public.score[seat]
    facts.outcome = hand_outcome(state.public, seat)
    contract.result(state, seat, facts)


@kernel
def record_match(state: AnyState, finished: bool, first_hand: int, rows: Any) -> None:
    """Fill in a row for each player, once the last hand has been settled."""
    public = state.public
    merits = blank(public).score
    passes = public.hand_number - first_hand
    for seat in range(public.players):
        facts = rows[(seat + passes) % public.players]
        clear(facts)
        facts.hands = passes + 1
        merits[seat] = contract.match_result(state, seat, facts)
    for seat in range(public.players):
        outcome = outcome_among(merits, public.sides, seat) if finished else Outcome.CAPPED.value
        rows[(seat + passes) % public.players].outcome = outcome
