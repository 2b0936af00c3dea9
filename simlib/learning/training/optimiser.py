"""Training examples, the gradient of their loss, and the Adam optimiser."""

import math
from typing import Any

import numpy as np

from simlib.compiler.kernels import kernel
from simlib.compiler.memory import blank, uninitialised_record
from simlib.core.records import Array, Record, array, field
from simlib.learning.network.layers import (
    MOVE_UNITS,
    VIEW_GRADIENTS,
    VIEW_UNITS,
    backward_move,
    backward_view,
    forward_move,
    forward_view,
)
from simlib.search.rollouts import chance_from

MOST_TRIED = 5  # moves at one decision
_TEMPERATURE = 0.15  # scores are in units of the usual difference between two moves' roll-outs
_EVEN_SHARE = 0.1  # of the weight, which the moves share whatever their scores
_CHANCE_WEIGHT = 4  # so that an error in a match counts about as much as one in points
_FIRST_DECAY, _SECOND_DECAY = 0.9, 0.999


class Example(Record):
    """One decision to learn from: its inputs, and the roll-out values of a few of its moves."""

    places: int = field("The address of the places of its numbers: the view's, then each move's")
    amounts: int = field("The address of their values")
    in_match: int = field("Whether the values are chances of winning a match", np.int32)
    stakes: float = field(
        "How widely those vary from one hand to another at this score", np.float32
    )
    tried: int = field("How many moves were tried", np.int32)
    ends: Array = array(MOST_TRIED + 1, "Where the view's numbers end, and each move's", np.int32)
    moves: Array = array(MOST_TRIED, "Those moves", np.int32)
    values: Array = array(MOST_TRIED, "What each came to, beyond the mean of them", np.float32)
    outcome: float = field("What the first of them came to, which the value learns", np.float32)
    log_odds: float = field("In a match, those of winning it by the standings", np.float32)


EXAMPLE = Example.dtype()
_BY_MOVE = np.float64, (MOST_TRIED,)
_WORKINGS = Record.dtype(units=(MOVE_UNITS, (MOST_TRIED,)), scores=_BY_MOVE, weights=_BY_MOVE)


@kernel
def _inputs(example: Example, part: int) -> tuple[int, int, int]:
    """The addresses and the length of one sparse input: 0 is the view, and then each move."""
    first = example.ends[part - 1] if part else 0
    return example.places + 4 * first, example.amounts + 4 * first, example.ends[part] - first


@kernel
def add_gradients(tables: Any, gradients: Any, example: Example) -> None:
    """Add the gradient of the weighted squared error of the differences between moves' scores.

    The weights are mostly a softmax of the scores. That makes this the gradient of the value that a
    softmax player expects, plus its entropy, and spends the network on the close decisions.
    """
    view_units = uninitialised_record(VIEW_UNITS)
    view_gradients = blank(VIEW_GRADIENTS)
    work = uninitialised_record(_WORKINGS)
    scores = work.scores
    weights = work.weights
    view = _inputs(example, 0)
    forward_view(tables, view[0], view[1], view[2], view_units)
    top, total, offset = -np.inf, 0.0, 0.0
    for at in range(example.tried):
        places, amounts, count = _inputs(example, at + 1)
        move = example.moves[at]
        scores[at] = forward_move(tables, view_units, move, places, amounts, count, work.units[at])
        top = max(top, scores[at])
    for at in range(example.tried):
        weights[at] = math.exp((scores[at] - top) / _TEMPERATURE)
        total += weights[at]
    for at in range(example.tried):
        weights[at] = (1 - _EVEN_SHARE) * weights[at] / total + _EVEN_SHARE / example.tried
        offset += weights[at] * (scores[at] - example.values[at])
    for at in range(example.tried):
        error = weights[at] * (scores[at] - example.values[at] - offset)
        numbers = _inputs(example, at + 1)
        backward_move(
            tables,
            gradients,
            view_units,
            example.moves[at],
            numbers,
            work.units[at],
            error,
            view_gradients,
        )
    backward_view(tables, gradients, view_units, view, view_gradients)


@kernel
def add_value_gradients(tables: Any, gradients: Any, example: Example) -> None:
    """Add the gradient of the value's squared error, or in a match of its cross-entropy."""
    view_units, units = uninitialised_record(VIEW_UNITS), uninitialised_record(MOVE_UNITS)
    view_gradients = blank(VIEW_GRADIENTS)
    view, move, row = _inputs(example, 0), _inputs(example, 1), example.in_match
    forward_view(tables, view[0], view[1], view[2], view_units)
    output = forward_move(tables, view_units, row, move[0], move[1], move[2], units)
    error = output - example.outcome
    if example.in_match:
        error = _CHANCE_WEIGHT * (chance_from(example.log_odds + output) - example.outcome)
    backward_move(tables, gradients, view_units, row, move, units, error, view_gradients)
    backward_view(tables, gradients, view_units, view, view_gradients)


@kernel
def _adam_step(state: Any, rate: float, decay: float, steps: int) -> None:
    """Take a step of Adam (Kingma and Ba) with weight decay, and zero the gradients.

    The rows of `state` are the weights, the gradients, and their first and second moments.
    """
    weights = state[0]
    gradients = state[1]
    means = state[2]
    squares = state[3]
    size = np.float32(rate * math.sqrt(1 - _SECOND_DECAY**steps) / (1 - _FIRST_DECAY**steps))
    first, second = np.float32(1 - _FIRST_DECAY), np.float32(1 - _SECOND_DECAY)
    shrink, floor = np.float32(1 - rate * decay), np.float32(0.003)
    tiny = np.float32(1e-12)  # keeps the means from becoming denormal, which is very slow
    for at in range(len(weights)):
        gradient = gradients[at] + tiny
        means[at] += first * (gradient - means[at])
        squares[at] += second * (gradient * gradient - squares[at])
        weights[at] = shrink * weights[at] - size * means[at] / (np.sqrt(squares[at]) + floor)
        gradients[at] = 0


@kernel
def train_on_examples(
    tables: Any,
    gradients: Any,
    state: Any,
    examples: Any,
    is_value: bool,
    batch: int,
    rate: float,
    decay: float,
    steps: int,
) -> int:
    """Take a step after each batch of examples. Gives the number of steps made in all."""
    for number in range(len(examples)):
        if is_value:
            add_value_gradients(tables, gradients, examples[number])
        else:
            add_gradients(tables, gradients, examples[number])
        if (number + 1) % batch == 0 or number + 1 == len(examples):
            steps += 1
            _adam_step(state, rate, decay, steps)
    return steps
