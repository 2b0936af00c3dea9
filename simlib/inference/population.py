"""The chance of a move when anybody might be playing.

A *habit* is a way to choose a move: at random, as one of the game's strategies does, or by a
softmax over a network's scores. A *kind* of player falls into each habit with some chance at every
move, and a seat is of one kind throughout a hand. Bayes's rule weighs the kinds by the seat's moves
so far, so one who keeps surprising the steady kinds comes to be taken for a careless one.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from simlib.compiler.calling import call, call_for
from simlib.compiler.kernels import expanded, inlined, kernel
from simlib.compiler.memory import blank, copy, uninitialised_record
from simlib.core import bits, wide
from simlib.core.records import Array, Record, array, field
from simlib.core.state import MIND, MOST_SEATS
from simlib.core.streams import derive, fraction, pick
from simlib.core.wide import Wide
from simlib.engine import opaque
from simlib.engine.hands import reset_mind
from simlib.engine.opaque import OpaqueState
from simlib.engine.step import is_legal
from simlib.inference.symmetry import (
    SYMMETRY,
    Symmetry,
    deal_twin,
    exchange_at,
    exchange_move,
    exchange_moves,
    play_twin,
)

KINDS, MOST_HABITS = 8, 8
AT_RANDOM = 0  # the first habit


class Population(Record):
    """The habits, and the kinds of player that mix them."""

    symmetry: Symmetry
    minds: Array  # by habit, the strategy; or for a softmax, the network
    habits: int = field("How many there are")
    temperatures: Array = array(MOST_HABITS, "By habit, of its softmax; else 0", np.float64)
    score_moves: int = field("The address of what fills in a network's SCORES")
    alike: int = field("The address of the game's `alike`, or 0")
    priors: Array = array(KINDS, "The share of each kind of player", np.float64)
    shares: Array = array((MOST_HABITS, KINDS), "Of each habit in each kind's moves", np.float64)


class _Answer(Record):
    """What the population made of a view, kept since most guesses leave most seats as they were."""

    key: int = field("A hash of the question")
    move: int = field("For an unseen move, the habit's choice")
    by_kind: Array = array(KINDS, "For one that was seen, its chance", np.float64)


class Consulting(NamedTuple):
    """What one chain needs in order to ask the population about a guess."""

    population: Population
    answers: Any  # ANSWERS of them
    twins: int  # the address of room for two states
    key: int  # picks the exchange of suits


POPULATION = Population.dtype(symmetry=SYMMETRY, minds=(MIND, (MOST_HABITS,)))
ANSWER = _Answer.dtype()
ANSWERS = 2048  # that a chain keeps
SCORES = Record.dtype(by_move=(np.float64, (128,)))
BELIEFS = Record.dtype(by_seat=(np.float64, (MOST_SEATS, KINDS)))  # the chance of each kind
_CHANCES = Record.dtype(by_habit=(np.float64, (MOST_HABITS,)))


@kernel
def _softmax(scores: Any, moves: Wide, wanted: Wide, temperature: float) -> float:
    """The chance that a softmax over `moves` picks one of `wanted`."""
    best, total, found = -math.inf, 0.0, 0.0
    for place in range(wide.size(moves)):
        best = max(best, scores.by_move[wide.nth(moves, place)])
    for place in range(wide.size(moves)):
        move = wide.nth(moves, place)
        weight = math.exp((scores.by_move[move] - best) / temperature)
        total += weight
        found += weight * wide.has(wanted, move)
    return found / total


@inlined
def twin_count(population: Population) -> int:
    return 2 if population.symmetry.count > 1 else 0


@expanded
def twin_of(state: OpaqueState, consulting: Consulting, number: int) -> OpaqueState:
    """One of the state's twins, or itself where no suits are alike."""
    twin = consulting.twins + number * state.game.state_bytes
    return opaque.state_at(state.game, twin if twin_count(consulting.population) else state.address)


@kernel
def deal_twins(state: OpaqueState, consulting: Consulting, opening: int) -> None:
    for number in range(twin_count(consulting.population)):
        exchange = exchange_at(consulting.population.symmetry, consulting.key, number)
        deal_twin(twin_of(state, consulting, number), state, opening, exchange)


@kernel
def play_twins(state: OpaqueState, consulting: Consulting, move: int) -> None:
    symmetry = consulting.population.symmetry
    for number in range(twin_count(consulting.population)):
        twin = twin_of(state, consulting, number)
        if not play_twin(
            twin, state, symmetry, exchange_at(symmetry, consulting.key, number), move
        ):
            opaque.copy_state(twin, state.address)  # some rare rule does tell the suits apart


@kernel
def _consult(population: Population, habit: int, twin: OpaqueState, key: int, scores: Any) -> int:
    """Give the move of a habit's strategy, or fill in the scores of its network."""
    mind, moves = blank(MIND), opaque.legal(twin)
    copy(mind, population.minds[habit])
    reset_mind(mind, key)
    if population.temperatures[habit]:
        private = opaque.private_of(twin, twin.public.turn)
        return call(population.score_moves, (twin.address, private, moves, mind, scores))
    return opaque.ask(twin, mind, moves)


@inlined
def _alike_moves(population: Population, state: OpaqueState, moves: Wide, move: int) -> Wide:
    if not population.alike:
        return wide.single(move)
    private = opaque.private_of(state, state.public.turn)
    return call_for(wide.EMPTY, population.alike, (state.address, private, moves, move))


@kernel
def _chances_by_habit(
    consulting: Consulting, state: OpaqueState, moves: Wide, move: int, key: int, chances: Any
) -> None:
    """A strategy is asked in both twins, whose suits are in opposite orders, to split its ties."""
    population, scores = consulting.population, uninitialised_record(SCORES)
    alike = _alike_moves(population, state, moves, move)
    twins = max(twin_count(population), 1)
    chances[AT_RANDOM] = 1 / wide.size(moves)
    for number in range(twins):
        twin = twin_of(state, consulting, number)
        exchange = exchange_at(population.symmetry, consulting.key, number)
        wanted = exchange_moves(population.symmetry, state.public.phase, alike, exchange)
        for habit in range(1, population.habits):
            temperature = population.temperatures[habit]
            if not temperature:
                chosen = _consult(population, habit, twin, key, scores)
                chances[habit] += is_legal(wanted, chosen) / (twins * wide.size(alike))
            elif number == 0:  # a network is dear, and its softmax splits ties as it is
                if not population.temperatures[habit - 1]:  # the softmaxes share their scores
                    _consult(population, habit, twin, key, scores)
                chance = _softmax(scores, opaque.legal(twin), wanted, temperature)
                chances[habit] = chance / wide.size(alike)


@inlined
def _recall(state: OpaqueState, answers: Any, key: int) -> tuple[int, bool]:
    """The place of the answer to a question about the mover's view, and whether it is there."""
    asked = derive(key, opaque.hash_view(state, state.public.turn))
    place = bits.shift_down(asked, 8) % ANSWERS
    is_known = answers[place].key == asked
    answers[place].key = asked
    return place, is_known


@kernel
def judge_seen_move(
    consulting: Consulting, state: OpaqueState, moves: Wide, move: int, key: int
) -> _Answer:
    """The chance that each kind of player makes this move."""
    population, answers = consulting.population, consulting.answers
    place, is_known = _recall(state, answers, key)
    answer: _Answer = answers[place]
    if not is_known:
        chances = blank(_CHANCES).by_habit
        _chances_by_habit(consulting, state, moves, move, key, chances)
        for kind in range(KINDS):
            answer.by_kind[kind] = 0.0
            for habit in range(population.habits):
                answer.by_kind[kind] += population.shares[habit, kind] * chances[habit]
    return answer


@kernel
def _sample_softmax(scores: Any, moves: Wide, temperature: float, key: int) -> int:
    """By Gumbel's trick, so that a small change to the scores seldom changes the move."""
    dice = blank(MIND)
    best, most = -1, -math.inf
    for place in range(wide.size(moves)):
        move = wide.nth(moves, place)
        dice.stream = derive(key, move)
        score = scores.by_move[move] - temperature * math.log(-math.log(fraction(dice) + 1e-300))
        if score > most:
            best, most = move, score
    return best


@kernel
def choose_unseen_move(
    consulting: Consulting, state: OpaqueState, moves: Wide, habit: int, key: int
) -> int:
    """The move that a habit makes, with the luck that `key` names."""
    population, answers = consulting.population, consulting.answers
    place, is_known = _recall(state, answers, key)
    if is_known:
        return int(answers[place].move)
    twin, scores = twin_of(state, consulting, 0), uninitialised_record(SCORES)
    move = _consult(population, habit, twin, key, scores)
    if population.temperatures[habit]:
        move = _sample_softmax(scores, opaque.legal(twin), population.temperatures[habit], key)
    exchange = exchange_at(population.symmetry, consulting.key, 0)
    move = exchange_move(population.symmetry, state.public.phase, move, exchange.back)
    if is_legal(moves, move):
        dice = blank(MIND)
        dice.stream = key
        move = pick(dice, _alike_moves(population, state, moves, move))
    answers[place].move = move
    return move


@kernel
def update_beliefs(beliefs: Any, chances: Any) -> float:
    """Weigh a seat's kinds by the `chances` that each gives a move, and give its chance overall."""
    total = 0.0
    for kind in range(KINDS):
        beliefs[kind] *= chances[kind]
        total += beliefs[kind]
    for kind in range(KINDS):
        beliefs[kind] /= total
    return total
