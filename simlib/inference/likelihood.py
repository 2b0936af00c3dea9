"""The likelihood of a guess: the chance of the others' moves, had the cards lain so.

They are taken to be anybody, as `inference.population` has it, or else to play given strategies
but for a rare slip, when they make any legal move. Either way no legal history is ruled out.
"""

import math
from typing import Any

from simlib.compiler.kernels import inlined, kernel
from simlib.compiler.memory import record_at, stack_space, uninitialised_record
from simlib.core import wide
from simlib.core.chance import LOG
from simlib.core.records import Record, field
from simlib.core.state import Mind
from simlib.core.streams import derive, pick
from simlib.core.wide import Wide
from simlib.engine import opaque
from simlib.engine.hands import reset_mind
from simlib.engine.opaque import OpaqueState
from simlib.engine.step import AT_RANDOM, is_forced, is_legal
from simlib.inference.constraints import (
    ANY_MOVE,
    AT_DEAL,
    NOW,
    UNSEEN,
    USUAL,
    Constraints,
    deal_guess,
    matches_turn,
    view_distance,
)
from simlib.inference.population import (
    BELIEFS,
    KINDS,
    POPULATION,
    Consulting,
    choose_unseen_move,
    deal_twins,
    judge_seen_move,
    play_twins,
    update_beliefs,
)

SLIP = 0.01  # the chance of one, at each choice
_TRIALS = 8  # of a strategy that chooses by chance


class ChainState(Record):
    """The settings and the random stream of one chain."""

    stream: int = field("The chain's random stream")
    key: int = field("Names the strategies' streams, which are the same for every guess")
    burn_in: int = field("Proposals before the first deal is kept")
    thinning: int = field("Proposals from one kept deal to the next")
    weight: float = field("How much the likelihood counts: 1, or 0 to wander freely", float)
    population: int = field("The address of the `Population` that is assumed, or 0")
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


@kernel
def _strategys_step(
    state: OpaqueState,
    mind: Mind,
    moves: Wide,
    move: int,
    guess: Any,
    number: int,
    chain: ChainState,
) -> tuple[int, float]:
    """The move of one step, and what it adds to the negative log-likelihood."""
    key = derive(chain.key, number)
    if move != UNSEEN:
        return move, -math.log(_move_likelihood(state, mind, moves, move, key))
    if guess[LOG + number] >= USUAL:
        mind.stream = key
        move = wide.lowest(moves) if is_forced(moves) else opaque.ask(state, mind, moves)
        guess[LOG + number] = USUAL + move % USUAL
        return move, 0.0
    reset_mind(mind, key)
    return int(guess[LOG + number]), math.log((1 - SLIP) / SLIP)


@kernel
def _anybodys_step(
    state: OpaqueState,
    beliefs: Any,
    moves: Wide,
    move: int,
    guess: Any,
    number: int,
    consulting: Consulting,
) -> tuple[int, float]:
    """Likewise. For an unseen move, the guess says which habit made it, and with what luck."""
    population = consulting.population
    key = derive(consulting.key, number)
    if move != UNSEEN:
        chances = judge_seen_move(consulting, state, moves, move, key).by_kind
        return move, -math.log(update_beliefs(beliefs, chances))
    draw, move = divmod(guess[LOG + number], USUAL)
    habit = draw % population.habits
    if draw:
        move = wide.lowest(moves)
        if not is_forced(moves):
            move = choose_unseen_move(consulting, state, moves, habit, derive(key, draw))
        guess[LOG + number] = draw * USUAL + move % USUAL
    if is_forced(moves):
        return move, 0.0
    return move, -math.log(update_beliefs(beliefs, population.shares[habit]))


@inlined
def _drew_the_guess(state: OpaqueState, guess: Any, first: int) -> bool:
    chance = opaque.chance_of(state)
    for slot in range(first, min(chance.drawn, LOG)):
        if chance.log[slot] != guess[slot]:
            return False
    return True


@kernel
def negative_log_likelihood(
    state: OpaqueState,
    constraints: Constraints,
    steps: Any,
    guess: Any,
    minds: Any,
    answers: Any,
    chain: ChainState,
    limit: float,
) -> float:
    """Replay a guess, and give the negative log-likelihood of the others' moves.

    It is infinite for a guess that does not fit, and as soon as it is sure to pass `limit`.
    """
    public, total, checked = state.public, 0.0, 0
    beliefs = uninitialised_record(BELIEFS).by_seat
    twins = stack_space(2 * state.game.state_bytes)
    consulting = Consulting(record_at(POPULATION, chain.population), answers, twins, chain.key)
    deal_guess(state, constraints, guess, chain.key)
    if view_distance(state, constraints, AT_DEAL):
        return math.inf
    for seat in range(public.players):
        reset_mind(minds[seat], 0)
        for kind in range(KINDS if chain.population else 0):
            beliefs[seat, kind] = consulting.population.priors[kind]
    if chain.population:
        deal_twins(state, consulting, constraints.opening)
    for number in range(len(steps)):
        if not (_drew_the_guess(state, guess, checked) and matches_turn(public, steps[number])):
            return math.inf
        mover, move, checked = public.turn, steps[number].move, opaque.chance_of(state).drawn
        moves = opaque.legal(state)
        if move == UNSEEN and guess[LOG + number] == ANY_MOVE:
            guess[LOG + number] = pick(chain, moves)
        tells = mover != constraints.seat and not is_forced(moves) and is_legal(moves, move)
        if move == UNSEEN or tells:
            if chain.population:
                move, cost = _anybodys_step(
                    state, beliefs[mover], moves, move, guess, number, consulting
                )
            else:
                move, cost = _strategys_step(state, minds[mover], moves, move, guess, number, chain)
            total += cost
        if total > limit or not is_legal(moves, move):
            return math.inf
        opaque.play(state, move)
        if chain.population:
            play_twins(state, consulting, move)
    fits = _drew_the_guess(state, guess, checked) and view_distance(state, constraints, NOW) == 0
    return total if fits else math.inf
