"""Sampling the deals that fit, each as often as the assumed play would have led to it.

A *chain* is a random walk among the guesses that fit, by Metropolis's rule.
"""

import math
from typing import Any

from simlib.compiler.kernels import kernel
from simlib.compiler.memory import blank, copy, record_at, stack_space
from simlib.core import wide
from simlib.core.chance import LOG
from simlib.core.streams import below, fraction, pick, toss
from simlib.core.wide import Wide
from simlib.engine import opaque
from simlib.engine.opaque import GameTable
from simlib.inference.constraints import (
    ANY_MOVE,
    PINNED,
    UNSEEN,
    USUAL,
    Constraints,
    copy_guess,
    swap_cards,
)
from simlib.inference.likelihood import ChainState, negative_log_likelihood
from simlib.inference.population import MOST_HABITS, POPULATION

_EPOCH = 48  # slots; about the most between two reshuffles
_LUCKS = 2**15 // USUAL // MOST_HABITS  # as many as an entry of a guess has room for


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
def _other_source(entry: int, chain: ChainState) -> int:
    """Another way for an unseen move to have been chosen."""
    if not chain.population:
        return ANY_MOVE if entry >= USUAL else USUAL
    habits = record_at(POPULATION, chain.population).habits
    habit = below(chain, habits)
    return USUAL * (habit + habits * below(chain, _LUCKS)) if habit else ANY_MOVE


@kernel
def _propose(constraints: Constraints, steps: Any, guess: Any, chain: ChainState) -> bool:
    """Change the guess a little, in a way as likely as its reverse. Gives whether it changed."""
    way, step = below(chain, 16), below(chain, len(steps))
    if way < 4 and len(steps) and steps[step].move == UNSEEN:
        guess[LOG + step] = _other_source(guess[LOG + step], chain)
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
    if constraints.recycled and toss(chain):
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
    answers: Any,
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
    misfit = negative_log_likelihood(
        current, constraints, steps, guess, minds, answers, rng, math.inf
    )
    for proposal in range(1, chain.burn_in + chain.thinning * len(samples) + 1):
        if stop.stop:
            return
        copy_guess(trial, guess)
        if _propose(constraints, steps, trial, rng):
            weight = chain.weight * min(0.1 + 1.2 * proposal / max(chain.burn_in, 1), 1.0)
            limit = misfit - math.log(1 - fraction(rng)) / weight if weight else math.inf
            found = negative_log_likelihood(
                state, constraints, steps, trial, minds, answers, rng, limit
            )
            if found < math.inf:
                misfit = found
                opaque.copy_state(current, state.address)
                copy_guess(guess, trial)
        kept, rest = divmod(proposal - chain.burn_in, chain.thinning)
        if kept > 0 and rest == 0:
            opaque.copy_state(opaque.state_at(game, samples[kept - 1]), current.address)
    chain.negative_log_likelihood = misfit
