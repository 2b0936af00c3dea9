"""Judging hands against an event in compiled code. The event is data, so it compiles nothing.

A program is a table of steps, each done for a whole block of hands so that LLVM vectorises it.
Each hand has a running total, and a stack of truths in the bits of one word.
"""

from collections.abc import Iterator
from math import comb
from typing import Any, NamedTuple

import numpy as np

from simlib.compiler.kernels import kernel, vectorised
from simlib.compiler.memory import blank, copy
from simlib.core import bits, wide
from simlib.core.records import Array, Record, array
from simlib.core.wide import Wide
from simlib.engine import contract
from simlib.probability.formula import AtLeast, Formula, tests_in
from simlib.probability.sampler import BLOCK, BLOCK_DTYPE, Block, deal_block, places_to_cards

GIVEN, EVENT, VERDICTS = 2, 1, 4  # a hand's verdict is 4 * outcome + 2 * given + event

_ADD_CARDS, _ADD_OUTCOME, _TEST, _AND, _OR = range(5)


class _Stacks(Record):
    total: Array = array(BLOCK, "Each hand's sum so far")
    truths: Array = array(BLOCK, "Each hand's stack, with its top in the lowest bit")


_STACKS = _Stacks.dtype()


class Program(NamedTuple):
    """An event and its condition, as instructions for the stack machine in this module."""

    steps: np.ndarray  # rows of an operation, a number, and the two words of a mask
    by_outcome: np.ndarray  # the rows that _ADD_OUTCOME names


def _steps(formula: Formula, tables: list[np.ndarray]) -> Iterator[tuple[int, ...]]:
    if isinstance(formula, AtLeast):
        by_card, by_outcome = formula.sum.by_card, formula.sum.by_outcome
        for weight in np.unique(by_card[by_card != 0]):
            yield _ADD_CARDS, weight, *wide.mask_of(np.flatnonzero(by_card == weight))
        if by_outcome.any():
            tables.append(by_outcome)
            yield _ADD_OUTCOME, len(tables) - 1, 0, 0
        yield _TEST, formula.least, 0, 0
    elif not formula.parts:
        yield _TEST, int(not formula.every), 0, 0
    else:
        # With the largest part first, the stack grows only as the logarithm of the tests.
        parts = sorted(formula.parts, key=lambda part: -len(list(tests_in(part))))
        for place, part in enumerate(parts):
            yield from _steps(part, tables)
            if place:
                yield _AND if formula.every else _OR, 0, 0, 0


def compile_program(given: Formula, event: Formula, outcomes: int) -> Program:
    tables: list[np.ndarray] = []
    steps = np.array([*_steps(given, tables), *_steps(event, tables)], np.int64)
    return Program(steps, np.array(tables, np.int64).reshape(-1, outcomes))


def nth_combination(number: int, count: int) -> np.ndarray:
    """The places of the numbered combination of `count` cards, in `_list_block`'s order."""
    places = np.zeros(count, np.int64)
    for nth in range(count, 0, -1):
        place = nth - 1
        while comb(place + 1, nth) <= number:
            place += 1
        places[nth - 1], number = place, number - comb(place, nth)
    return places


@kernel
def _next_combination(places: Any) -> None:
    for nth in range(len(places)):
        if nth + 1 == len(places) or places[nth] + 1 < places[nth + 1]:
            places[nth] += 1
            return
        places[nth] = nth


@kernel
def _list_block(
    block: Block, places: Any, pack: Wide, holding: Wide, shows: bool, first: int, lanes: int
) -> None:
    """Fill a block with the next cases in order: each hand, with every up card if `shows`."""
    ups = wide.size(pack) - len(places) if shows else 1
    up = first % ups
    for lane in range(lanes):
        hand = wide.EMPTY
        for nth in range(len(places)):
            hand = wide.add(hand, places[nth])
        block.low[lane], block.high[lane] = hand
        block.up[lane], up = up, up + 1
        if up == ups:
            up = 0
            _next_combination(places)
    places_to_cards(block, pack, holding)
    if shows:
        for lane in range(lanes):
            rest = wide.minus(pack, (block.low[lane], block.high[lane]))
            block.up[lane] = wide.nth(rest, block.up[lane])


@kernel
def _run_program(steps: Any, by_outcome: Any, block: Block, stacks: _Stacks) -> None:
    total, truths = stacks.total, stacks.truths
    for step in range(len(steps)):
        operation, number = steps[step, 0], steps[step, 1]
        low, high = steps[step, 2], steps[step, 3]
        if operation == _ADD_CARDS:
            if low:
                for lane in range(BLOCK):
                    total[lane] += number * bits.size(block.low[lane] & low)
            if high:
                for lane in range(BLOCK):
                    total[lane] += number * bits.size(block.high[lane] & high)
        elif operation == _ADD_OUTCOME:
            for lane in range(BLOCK):
                total[lane] += by_outcome[number, block.outcome[lane]]
        elif operation == _TEST:
            for lane in range(BLOCK):
                truths[lane] = truths[lane] << 1 | (total[lane] >= number)
                total[lane] = 0
        elif operation == _AND:
            for lane in range(BLOCK):
                truths[lane] = truths[lane] >> 1 & (truths[lane] | -2)
        else:
            for lane in range(BLOCK):
                truths[lane] = truths[lane] >> 1 | truths[lane] & 1


@vectorised
def judge(
    rules: Any,
    pack: Wide,
    holding: Wide,
    places: Any,
    classed: bool,
    shows: bool,
    crib: int,
    seed: int,
    first: int,
    end: int,
    steps: Any,
    by_outcome: Any,
    counts: Any,
    kept: Any,
) -> None:
    """Add hands `first` (a multiple of BLOCK) to `end` to `counts`, by verdict.

    Each is `holding` and as many cards of `pack` as there are `places`. They are the sampler's
    hands, or with a negative `seed` every case in order, from the choice in `places`. The outcome
    is 0 unless `classed`. If `kept` has rows, it gets each hand's two words and verdict.
    """
    block, stacks = blank(BLOCK_DTYPE), blank(_STACKS)
    own = blank(rules)  # a copy, so that LLVM knows the loop does not write to the rules
    copy(own, rules)
    for hand in range(first, end, BLOCK):
        lanes = min(BLOCK, end - hand)
        if seed < 0:
            _list_block(block, places, pack, holding, shows, hand, lanes)
        else:
            deal_block(block, pack, holding, len(places), shows, seed, hand)
        if classed:
            for lane in range(lanes):
                cards = (block.low[lane], block.high[lane])
                block.outcome[lane] = contract.outcome(own, cards, block.up[lane], crib)
        _run_program(steps, by_outcome, block, stacks)
        for lane in range(lanes):
            counts[VERDICTS * block.outcome[lane] + (stacks.truths[lane] & 3)] += 1
        if len(kept):
            for lane in range(lanes):
                row = hand - first + lane
                kept[row, 0], kept[row, 1] = block.low[lane], block.high[lane]
                kept[row, 2] = VERDICTS * block.outcome[lane] + (stacks.truths[lane] & 3)
