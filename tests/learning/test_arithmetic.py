"""A network's kernels against NumPy, and its slopes against finite differences."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simlib import rulebook
from simlib.core.records import new
from simlib.learning.network import layers
from simlib.learning.network.policy import inputs_of
from simlib.learning.network.weights import aligned_zeros, table_addresses, tables_in, weight_count
from simlib.learning.training import optimiser
from tests import command_line

INPUTS = inputs_of(rulebook.find("avinas"), True)


def network(dice):
    flat = aligned_zeros(1, weight_count(INPUTS))[0]
    flat[:] = dice.normal(0, 0.1, len(flat))
    return flat


def numbers(dice, table, count):
    return dice.integers(len(table), size=count).astype("i4"), dice.random(count).astype("f4")


def obvious_score(tables, view, move, its_numbers):
    wide = np.maximum(view[1] @ tables["view_rows"][view[0]], 0)
    middle = wide @ tables["context"] + its_numbers[1] @ tables["move_rows"][its_numbers[0]]
    narrow = np.maximum(np.maximum(middle, 0) @ tables["mixing"] + tables["bias"][0], 0)
    return narrow @ tables["output"][0] + wide @ tables["direct"][move]


def listed(pair):
    return pair[0].ctypes.data, pair[1].ctypes.data, len(pair[0])


def compiled_score(seed):
    flat = network(dice := np.random.default_rng(seed))
    tables, addresses, seen = (
        tables_in(INPUTS, flat),
        table_addresses(INPUTS, flat),
        new(layers.VIEW_UNITS),
    )
    view = numbers(dice, tables["view_rows"], dice.integers(200))
    own, move = numbers(dice, tables["move_rows"], dice.integers(20)), int(dice.integers(128))
    layers.forward_view(addresses, *listed(view), seen)
    score = layers.forward_move(addresses, seen, move, *listed(own), new(layers.MOVE_UNITS))
    return score, obvious_score(tables, view, move, own)


@settings(max_examples=25)
@given(st.integers(0, 10**6))
def test_scores(seed):
    compiled, obvious = compiled_score(seed)
    assert compiled == pytest.approx(obvious, abs=1e-4)


def test_scores_are_the_same_to_the_bit_on_a_processor_with_narrow_vectors():
    code = f"from {__name__} import compiled_score as f; print([f(n)[0].hex() for n in range(20)])"
    plain = command_line.python("-c", code, NUMBA_CPU_NAME="generic", NUMBA_CPU_FEATURES="")
    assert plain.out.strip() == str([compiled_score(seed)[0].hex() for seed in range(20)]), (
        plain.err
    )


def made_up_example(seed):
    """With a network, room for its gradients, and the inputs of the view and of three moves."""
    flat, gradients = (
        network(dice := np.random.default_rng(seed)),
        aligned_zeros(1, weight_count(INPUTS))[0],
    )
    tables, example = tables_in(INPUTS, flat), new(optimiser.EXAMPLE)
    parts = [
        numbers(dice, tables["view_rows"], 40),
        *(numbers(dice, tables["move_rows"], 6) for _ in "abc"),
    ]
    joined = [np.concatenate(kind) for kind in zip(*parts, strict=True)]
    example.places, example.amounts, _ = listed(joined)
    example.tried, example.ends[:4] = 3, np.cumsum([len(part[0]) for part in parts])
    example.moves[:3], example.values[:3] = (3, 60, 100), dice.normal(size=3)
    return flat, gradients, example, [*parts, joined], dice  # the example points into `joined`


def assert_slopes(loss, flat, gradients, dice):
    for name, table in tables_in(INPUTS, flat).items():
        step = np.zeros(len(flat))
        tables_in(INPUTS, step)[name][:] = dice.normal(0, 1e-7, table.shape)
        change = (loss(flat + step) - loss(flat - step)) / 2
        assert gradients @ step == pytest.approx(change, rel=0.01, abs=1e-11), name


@settings(max_examples=5)
@given(st.integers(0, 10**6))
def test_slopes(seed):
    flat, gradients, example, parts, dice = made_up_example(seed)
    optimiser.add_gradients(
        table_addresses(INPUTS, flat), table_addresses(INPUTS, gradients), example
    )

    def scores(weights):
        own = tables_in(INPUTS, weights)
        return np.array(
            [obvious_score(own, parts[0], example.moves[n], parts[n + 1]) for n in range(3)]
        )

    softmax = np.exp(scores(flat) / optimiser._TEMPERATURE)
    shares = (1 - optimiser._EVEN_SHARE) * softmax / softmax.sum() + optimiser._EVEN_SHARE / 3

    def loss(weights):
        errors = scores(weights) - example.values[:3]
        return shares @ (errors - shares @ errors) ** 2 / 2

    assert_slopes(loss, flat, gradients, dice)


@settings(max_examples=6)
@given(st.integers(0, 10**6), st.booleans())
def test_slopes_of_the_value(seed, in_match):
    flat, gradients, example, parts, dice = made_up_example(seed)
    example.in_match, example.outcome, example.log_odds = in_match, dice.random(), dice.normal()
    optimiser.add_value_gradients(
        table_addresses(INPUTS, flat), table_addresses(INPUTS, gradients), example
    )

    def loss(weights):
        output = obvious_score(tables_in(INPUTS, weights), parts[0], int(in_match), parts[1])
        if not in_match:
            return (output - example.outcome) ** 2 / 2
        log_odds = float(example.log_odds) + output
        return optimiser._CHANCE_WEIGHT * (np.logaddexp(0, log_odds) - example.outcome * log_odds)

    assert_slopes(loss, flat, gradients, dice)
