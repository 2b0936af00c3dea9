"""Judging hands against an event in compiled code. The event is data, so it compiles nothing.

A program is a table of steps, each done for a whole block of hands so that LLVM vectorises it.
Each hand has a running total, and a stack of truths in the bits of one word.
"""

from collections.abc import Iterator
from math import comb
from typing import Any

import numpy as np

from simlib.compiler.kernels import inlined, kernel, vectorised
from simlib.compiler.memory import address, blank, copy, uninitialised_record, word_at
from simlib.core import bits, wide
from simlib.core.records import Array, Record, array
from simlib.core.wide import Wide
from simlib.engine import contract
from simlib.probability.formula import AtLeast, Formula, tests_in
from simlib.probability.sampler import BLOCK, BLOCK_DTYPE, Block, deal_block, places_to_cards

GIVEN, EVENT, VERDICTS = 2, 1, 4  # a hand's verdict is 4 * outcome + 2 * given + event

_ADD_CARDS, _ADD_UP, _ADD_OUTCOME, _TEST, _AND, _OR = range(6)


class Stacks(Record):
    total: Array = array(BLOCK, "Each hand's sum so far")
    truths: Array = array(BLOCK, "Each hand's stack, with its top in the lowest bit")


STACKS = Stacks.dtype()


def _steps(formula: Formula, tables: list[int]) -> Iterator[tuple[int, ...]]:
    """Each is an operation, a number, and the two words of a mask. Look-ups add to `tables`."""
    if isinstance(formula, AtLeast):
        by_card = formula.sum.by_card
        for weight in np.unique(by_card[by_card != 0]):
            yield _ADD_CARDS, weight, *wide.mask_of(np.flatnonzero(by_card == weight))
        for operation, table in (
            (_ADD_UP, formula.sum.by_up),
            (_ADD_OUTCOME, formula.sum.by_outcome),
        ):
            if table.any():
                yield operation, len(tables), 0, 0
                tables += table.tolist()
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


def compile_program(given: Formula, event: Formula) -> np.ndarray:
    """An event and its condition as words: how many the steps take, the steps, and their tables."""
    tables: list[int] = []
    steps = np.ravel([*_steps(given, tables), *_steps(event, tables)])
    return np.array([len(steps), *steps, *tables], np.int64)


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
def run_program(program: int, block: Block, lanes: int, stacks: Stacks) -> None:
    """Leave each hand's truths on its stack, the event's on top. `program` is an address."""
    total, truths = stacks.total, stacks.truths
    tables = 1 + word_at(program, 0)
    for lane in range(lanes):
        total[lane] = 0
    for step in range(1, tables, 4):
        operation, number = word_at(program, step), word_at(program, step + 1)
        low, high = word_at(program, step + 2), word_at(program, step + 3)
        if operation == _ADD_CARDS:
            if low:
                for lane in range(lanes):
                    total[lane] += number * bits.size(block.low[lane] & low)
            if high:
                for lane in range(lanes):
                    total[lane] += number * bits.size(block.high[lane] & high)
        elif operation in (_ADD_UP, _ADD_OUTCOME):
            keys = block.up if operation == _ADD_UP else block.outcome
            for lane in range(lanes):
                total[lane] += word_at(program, tables + number + keys[lane])
        elif operation == _TEST:
            for lane in range(lanes):
                truths[lane] = truths[lane] << 1 | (total[lane] >= number)
                total[lane] = 0
        elif operation == _AND:
            for lane in range(lanes):
                truths[lane] = truths[lane] >> 1 & (truths[lane] | -2)
        else:
            for lane in range(lanes):
                truths[lane] = truths[lane] >> 1 | truths[lane] & 1


@inlined
def classify(rules: Any, block: Block, lanes: int, size: int, kept: int, crib: int) -> None:
    """Give each hand of `size` the highest outcome of any `kept` of its cards; with none, 0."""
    own = blank(rules)  # a copy, so that LLVM knows the loop does not write to the rules
    copy(own, rules)
    for lane in range(lanes):
        block.outcome[lane] = 0
    if not kept:
        return
    is_whole = kept == size
    hands = block if is_whole else uninitialised_record(BLOCK_DTYPE)
    for places in range(1 if is_whole else 1 << size):
        if not is_whole:
            if bits.size(places) != kept:
                continue
            for lane in range(lanes):
                low = block.low[lane]
                hands.low[lane] = bits.deposit(places, low)
                hands.high[lane] = bits.deposit(places >> bits.size(low), block.high[lane])
        for lane in range(lanes):
            cards = (hands.low[lane], hands.high[lane])
            outcome = contract.outcome(own, cards, block.up[lane], crib)
            block.outcome[lane] = max(block.outcome[lane], outcome)


@vectorised
def judge(
    rules: Any,
    pack: Wide,
    holding: Wide,
    places: Any,
    kept: int,
    shows: bool,
    crib: int,
    seed: int,
    first: int,
    end: int,
    program: Any,
    counts: Any,
    verdicts: Any,
) -> None:
    """Add hands `first` (a multiple of BLOCK) to `end` to `counts`, by verdict.

    Each is `holding` and as many cards of `pack` as there are `places`. They are the sampler's
    hands, or with a negative `seed` every case in order, from the choice in `places`. `kept` is
    as for `classify`. If `verdicts` has rows, it gets each hand's two words and verdict.
    """
    block, stacks = blank(BLOCK_DTYPE), blank(STACKS)
    for hand in range(first, end, BLOCK):
        lanes = min(BLOCK, end - hand)
        if seed < 0:
            _list_block(block, places, pack, holding, shows, hand, lanes)
        else:
            deal_block(block, pack, holding, len(places), shows, seed, hand)
        classify(rules, block, lanes, wide.size(holding) + len(places), kept, crib)
        run_program(address(program), block, lanes, stacks)
        for lane in range(lanes):
            counts[VERDICTS * block.outcome[lane] + (stacks.truths[lane] & 3)] += 1
        if len(verdicts):
            for lane in range(lanes):
                row = hand - first + lane
                verdicts[row, 0], verdicts[row, 1] = block.low[lane], block.high[lane]
                verdicts[row, 2] = VERDICTS * block.outcome[lane] + (stacks.truths[lane] & 3)
