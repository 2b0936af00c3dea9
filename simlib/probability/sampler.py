"""Dealing hands by the billion, to be classed without being played.

Floyd's sampling runs over a block of hands at a time, with the hand as the inner loop and no
branches, so that LLVM vectorises it. Hand n depends only on the seed and n.
"""

from typing import Any

from simlib.compiler.kernels import inlined, kernel, vectorised
from simlib.compiler.memory import blank, clear, copy, uninitialised_record
from simlib.core import bits, wide
from simlib.core.records import Array, Record, array
from simlib.core.streams import STEP, derive, mix
from simlib.core.wide import Wide
from simlib.engine import contract

BLOCK = 512
_FRACTION = 56  # bits, so that 64 times it fits in a word
_COUNTER = 10  # bits that can count a block; a word holds six such counters


class Block(Record):
    """A batch of dealt hands, as an array for each field."""

    low: Array = array(BLOCK, "Each hand's low word")
    high: Array = array(BLOCK, "Each hand's high word")
    up: Array = array(BLOCK, "Each hand's up card")
    outcome: Array = array(BLOCK, "Each hand's outcome")


BLOCK_DTYPE = Block.dtype()


@inlined
def _random_word(key: int, lane: int) -> int:
    return mix(bits.wrapping_add(key, bits.wrapping_multiply(lane, STEP)))


@inlined
def _random_below(word: int, limit: int) -> int:
    """A number below `limit` from a word's low half. Bias: limit / 2**32."""
    return bits.shift_down((word & 0xFFFFFFFF) * (limit & 0xFFFFFFFF), 32)


@inlined
def _floyd_step(hand: int, fraction: int, last: int) -> tuple[int, int]:
    """Add one of the cards up to `last`, or `last` itself if that one is held.

    The whole part of `fraction` times their number picks it, and the rest serves the next card.
    """
    fraction = (fraction & (1 << _FRACTION) - 1) * (last + 1)
    card = 1 << (fraction >> _FRACTION)
    return hand | (1 << last if hand & card else card), fraction


@inlined
def _two_floyd_steps(hand: int, fraction: int, last: int) -> tuple[int, int]:
    hand, fraction = _floyd_step(hand, fraction, last)
    return _floyd_step(hand, fraction, last + 1)


@kernel
def _deal_narrow(block: Block, key: int, pack_size: int, count: int) -> None:
    """Deal a block from a pack of at most 64 cards, with up to six from each random word.

    No set of six is off by a millionth of its chance.
    """
    hands, last = block.low, pack_size - count
    for lane in range(BLOCK):
        hands[lane] = 0
    while last < pack_size:
        stream = derive(key, last)
        left = pack_size - last
        if left >= 6:
            for lane in range(BLOCK):
                hand, fraction = _two_floyd_steps(hands[lane], _random_word(stream, lane), last)
                hand, fraction = _two_floyd_steps(hand, fraction, last + 2)
                hands[lane] = _two_floyd_steps(hand, fraction, last + 4)[0]
        elif left >= 4:
            for lane in range(BLOCK):
                hand, fraction = _two_floyd_steps(hands[lane], _random_word(stream, lane), last)
                hands[lane] = _two_floyd_steps(hand, fraction, last + 2)[0]
        else:
            for lane in range(BLOCK):
                hands[lane] = _floyd_step(hands[lane], _random_word(stream, lane), last)[0]
        last += 6 if left >= 6 else 4 if left >= 4 else 1


@kernel
def _deal_wide(block: Block, key: int, pack_size: int, count: int) -> None:
    for lane in range(BLOCK):
        block.low[lane] = block.high[lane] = 0
    for last in range(pack_size - count, pack_size):
        stream = derive(key, last)
        for lane in range(BLOCK):
            hand = (block.low[lane], block.high[lane])
            card = _random_below(_random_word(stream, lane), last + 1)
            card = last if wide.has(hand, card) else card
            block.low[lane], block.high[lane] = wide.add(hand, card)


@kernel
def places_to_cards(block: Block, pack: Wide, holding: Wide) -> None:
    """Turn places in the pack into its cards, and add those that every hand holds."""
    split = bits.size(pack[0])
    is_wide = wide.size(pack) > 64
    for lane in range(BLOCK):
        low = block.low[lane]
        high = block.high[lane] if is_wide else 0
        if split == 0:
            high = low
        elif split < 64:
            high = bits.shift_down(low, split) | high << (64 - split)
        block.low[lane] = bits.deposit(low, pack[0]) | holding[0]
        block.high[lane] = bits.deposit(high, pack[1]) | holding[1]


@kernel
def _turn_up(block: Block, key: int, pack: Wide) -> None:
    stream = derive(key, -1)
    for lane in range(BLOCK):
        rest = wide.minus(pack, (block.low[lane], block.high[lane]))
        block.up[lane] = wide.nth(rest, _random_below(_random_word(stream, lane), wide.size(rest)))


@inlined
def deal_block(
    block: Block, pack: Wide, holding: Wide, count: int, shows: bool, seed: int, first: int
) -> None:
    """Deal the hands from number `first`: each is `holding` and `count` cards of `pack`."""
    key = derive(derive(0, seed), first)
    pack_size = wide.size(pack)
    if pack_size <= 64:
        _deal_narrow(block, key, pack_size, count)
    else:
        _deal_wide(block, key, pack_size, count)
    if not (pack_size < 63 and pack[0] == (1 << pack_size) - 1 and wide.is_empty(holding)):
        places_to_cards(block, pack, holding)
    if shows:
        _turn_up(block, key, pack)


@kernel
def _tally(outcomes: Any, lanes: int, counts: Any) -> None:
    if len(counts) > 63 // _COUNTER:
        for lane in range(lanes):
            counts[outcomes[lane]] += 1
        return
    counters = 0
    for lane in range(lanes):
        counters += 1 << _COUNTER * outcomes[lane]
    for outcome in range(len(counts)):
        counts[outcome] += counters >> _COUNTER * outcome & (1 << _COUNTER) - 1


@vectorised
def sample(
    rules: Any,
    pack: Wide,
    holding: Wide,
    count: int,
    shows: bool,
    crib: int,
    seed: int,
    first: int,
    end: int,
    counts: Any,
) -> None:
    """Add hands `first` (a multiple of BLOCK) to `end` to `counts`, by outcome.

    Each is `holding` and `count` cards of `pack`, with an up card if `shows`.
    """
    block = uninitialised_record(BLOCK_DTYPE)  # which is aligned for the widest vectors
    clear(block)
    own = blank(rules)  # a copy, so that LLVM knows the loop does not write to the rules
    copy(own, rules)
    for hand in range(first, end, BLOCK):
        deal_block(block, pack, holding, count, shows, seed, hand)
        for lane in range(BLOCK):
            cards = (block.low[lane], block.high[lane])
            block.outcome[lane] = contract.outcome(own, cards, block.up[lane], crib)
        _tally(block.outcome, min(BLOCK, end - hand), counts)
