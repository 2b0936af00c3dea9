"""Sampling the deals that fit, each as often as the assumed strategies would have led to it.

A *chain* is a random walk among the guesses that fit, by Metropolis's rule. A guess's likelihood is
the chance that the others made the moves that were seen. Each is taken to play his strategy but for
a rare slip, when he makes any legal move. So no legal history is ruled out, and a move that the
strategy would never make tells nothing.
"""

import math
from typing import Any

from simlib.compiler.kernels import inlined, kernel
from simlib.compiler.memory import blank, copy, stack_space
from simlib.core import wide
from simlib.core.chance import LOG
from simlib.core.records import Record, field
from simlib.core.state import Mind
from simlib.core.streams import below, derive, fraction, pick
from simlib.core.wide import Wide
from simlib.engine import opaque
from simlib.engine.hands import reset_mind
from simlib.engine.opaque import GameTable, OpaqueState
from simlib.engine.step import AT_RANDOM, is_forced, is_legal
from simlib.inference.constraints import (
    ANY_MOVE,
    AT_DEAL,
    NOW,
    PINNED,
    UNSEEN,
    USUAL,
    Constraints,
    deal_guess,
    matches_turn,
    swap_cards,
    view_distance,
)

SLIP = 0.01  # the chance of one, at each choice
_TRIALS = 8  # of a strategy that chooses by chance
_EPOCH = 48  # slots; about the most between two reshuffles


class ChainState(Record):
    """The settings and the random stream of one chain."""

    stream: int = field("The chain's random stream")
    key: int = field("Names the strategies' streams, which are the same for every guess")
    burn_in: int = field("Proposals before the first deal is kept")
    thinning: int = field("Proposals from one kept deal to the next")
    weight: float = field("How much the likelihood counts: 1, or 0 to wander freely", float)
    negative_log_likelihood: float = field("Of the last guess, once the chain has ended", float)


CHAIN_STATE = ChainState.dtype()


@kernel
def _move_likelihood(state: OpaqueState, mind: Mind, moves: Wide, move: int, key: int) -> float:
    """The chance that a strategy makes `move`, allowing for a slip."""
    each = 1 / wide.size(moves)
    if mind.address == AT_RANDOM:
        return each
    mind.stream = key
    share = 1.0 if opaque.ask(state, mind, moves) == move else 0.0
    if mind.stream != key:
        for _ in range(_TRIALS - 1):
            reset_mind(mind, mind.stream)
            share += opaque.ask(state, mind, moves) == move
        share /= _TRIALS
    if share < 1:
        reset_mind(mind, key)  # its plan was for another move
    return (1 - SLIP) * share + SLIP * each


@inlined
def _drew_the_guess(state: OpaqueState, guess: Any, first: int) -> bool:
    chance = opaque.chance_of(state)
    for slot in range(first, min(chance.drawn, LOG)):
        if chance.log[slot] != guess[slot]:
            return False
    return True


@kernel
def _negative_log_likelihood(
    state: OpaqueState,
    constraints: Constraints,
    steps: Any,
    guess: Any,
    minds: Any,
    chain: ChainState,
    limit: float,
) -> float:
    """Replay a guess, and give the negative log-likelihood of the others' moves.

    It is infinite for a guess that does not fit, and as soon as it is sure to pass `limit`.
    """
    public, total, checked = state.public, 0.0, 0
    deal_guess(state, constraints, guess, chain.key)
    if view_distance(state, constraints, AT_DEAL):
        return math.inf
    for seat in range(public.players):
        reset_mind(minds[seat], 0)
    for number in range(len(steps)):
        if not (_drew_the_guess(state, guess, checked) and matches_turn(public, steps[number])):
            return math.inf
        mover, move, checked = public.turn, steps[number].move, opaque.chance_of(state).drawn
        mind = minds[mover]
        key = derive(chain.key, number)
        moves = opaque.legal(state)
        seen = move != UNSEEN
        if not seen and guess[LOG + number] >= USUAL:
            mind.stream = key
            move = wide.lowest(moves) if is_forced(moves) else opaque.ask(state, mind, moves)
            guess[LOG + number] = USUAL + move % USUAL
        elif not seen:
            if guess[LOG + number] == ANY_MOVE:
                guess[LOG + number] = pick(chain, moves)
            move = guess[LOG + number]
            total = total + math.log((1 - SLIP) / SLIP)
            reset_mind(mind, key)
        if not is_legal(moves, move):
            return math.inf
        if seen and mover != constraints.seat and not is_forced(moves):
            total -= math.log(_move_likelihood(state, mind, moves, move, key))
        if total > limit:
            return math.inf
        opaque.play(state, move)
    fits = _drew_the_guess(state, guess, checked) and view_distance(state, constraints, NOW) == 0
    return total if fits else math.inf


@kernel
def _random_open_slot(constraints: Constraints, guess: Any, cards: Wide, chain: ChainState) -> int:
    """Any slot that is not pinned and holds one of `cards`, or -1."""
    count = 0
    for slot in range(constraints.slots):
        count += constraints.owners[slot] != PINNED and wide.has(cards, guess[slot])
    wanted = below(chain, count)
    for slot in range(constraints.slots):
        if constraints.owners[slot] != PINNED and wide.has(cards, guess[slot]):
            if wanted == 0:
                return slot
            wanted -= 1
    return -1


@kernel
def _propose(constraints: Constraints, steps: Any, guess: Any, chain: ChainState) -> bool:
    """Change the guess a little, in a way as likely as its reverse. Gives whether it changed."""
    way, step = below(chain, 16), below(chain, len(steps))
    if way < 4 and len(steps) and steps[step].move == UNSEEN:
        guess[LOG + step] = ANY_MOVE if guess[LOG + step] >= USUAL else USUAL
        return True
    if way > 12:
        # Which of a player's cards came when, or who held one before it was seen.
        everything = (-1, -1)
        slot = other = _random_open_slot(constraints, guess, everything, chain)
        for _ in range(8 if slot >= 0 else 0):
            other = below(chain, constraints.slots)
            if constraints.owners[other] == constraints.owners[slot]:
                guess[slot], guess[other] = guess[other], guess[slot]
                return slot != other
    cards = wide.load(constraints.movable if way > 10 else constraints.unseen)
    slot = _random_open_slot(constraints, guess, cards, chain)
    if slot < 0:
        return False
    one = guess[slot]
    other = pick(chain, cards)
    first = 0
    end = constraints.slots
    if constraints.recycled and below(chain, 2):
        first = max(slot - below(chain, _EPOCH), 0)
        end = min(slot + 1 + below(chain, _EPOCH), end)
    swap_cards(constraints, guess, one, other, first, end)
    return one != other


@kernel
def run_chain(
    game: GameTable,
    constraints: Constraints,
    steps: Any,
    guess: Any,
    trial: Any,
    minds: Any,
    chain: ChainState,
    stop: Any,
    samples: Any,
) -> None:
    """Walk on from a guess that fits, and fill `samples` with the states along the way.

    The likelihood counts for more and more during the burn-in, so that an unlikely start cannot
    trap the chain. `trial` is scratch space, and `stop.stop` ends the walk.
    """
    state = opaque.state_at(game, stack_space(game.state_bytes))
    current = opaque.state_at(game, stack_space(game.state_bytes))
    rng = blank(chain)
    copy(rng, chain)
    negative_log_likelihood = _negative_log_likelihood(
        current, constraints, steps, guess, minds, rng, math.inf
    )
    for proposal in range(1, chain.burn_in + chain.thinning * len(samples) + 1):
        if stop.stop:
            return
        for place in range(len(guess)):
            trial[place] = guess[place]
        if _propose(constraints, steps, trial, rng):
            weight = chain.weight * min(0.1 + 1.2 * proposal / max(chain.burn_in, 1), 1.0)
            limit = (
                negative_log_likelihood - math.log(1 - fraction(rng)) / weight
                if weight
                else math.inf
            )
            found = _negative_log_likelihood(state, constraints, steps, trial, minds, rng, limit)
            if found < math.inf:
                negative_log_likelihood = found
                opaque.copy_state(current, state.address)
                for place in range(len(guess)):
                    guess[place] = trial[place]
        kept, rest = divmod(proposal - chain.burn_in, chain.thinning)
        if kept > 0 and rest == 0:
            opaque.copy_state(opaque.state_at(game, samples[kept - 1]), current.address)
    chain.negative_log_likelihood = negative_log_likelihood
