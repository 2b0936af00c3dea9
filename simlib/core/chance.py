"""Every card that comes by chance comes through here, so any deal can be logged or stacked.

A pack is a mask, and a card is chosen from it only when it is drawn. As the stream serves nothing
else, that is the same as shuffling first.
"""

import numpy as np

from simlib.compiler.kernels import inlined, kernel
from simlib.compiler.memory import blank
from simlib.core import bits, wide
from simlib.core.records import Array, Record, array, field
from simlib.core.streams import below, derive, pick
from simlib.core.wide import Wide

LOG = 512
_DICE = Record.dtype(stream=np.int64)


class Chance(Record):
    """The deal's random stream, and the log of the cards drawn from it."""

    stream: int = field("The deal's random stream")
    key: int = field("Names this deal; orders its reshuffles")
    drawn: int = field("How many cards have been drawn")
    stacked: int = field("So many draws are taken from `log`, where that card is there to draw")
    log: Array = array(LOG, "The cards drawn, in order, wrapping round", np.int8)


@inlined
def logged(chance: Chance, pack: Wide, card: int) -> int:
    """Log `card` as drawn from `pack` and return it, or the stacked card in its place."""
    place = chance.drawn & (LOG - 1)
    if chance.drawn < chance.stacked and wide.has(pack, chance.log[place]):
        card = chance.log[place]
    chance.log[place] = card
    chance.drawn += 1
    return card


@inlined
def draw(chance: Chance, pack: int) -> int:
    """Draw a card from a one-word pack. The caller takes it out."""
    return logged(chance, (pack, 0), bits.nth(pack, below(chance, bits.size(pack))))


@inlined
def draw_wide(chance: Chance, pack: Wide) -> int:
    """Draw a card from a two-word pack. The caller takes it out."""
    return logged(chance, pack, pick(chance, pack))


@kernel
def draw_many(chance: Chance, pack: int, count: int) -> int:
    """Draw `count` cards from a one-word pack, as a mask."""
    rest, size, first = pack, bits.size(pack), chance.drawn
    if chance.stacked > first or count > size:
        for _ in range(count):
            rest ^= 1 << draw(chance, rest)
        return pack ^ rest
    # The same draws, with none waiting for the pack to be counted again or for the log.
    dice = blank(_DICE)
    dice.stream = chance.stream
    for dealt in range(count):
        card = bits.deposit(1 << below(dice, size - dealt), rest)
        chance.log[first + dealt & LOG - 1] = bits.lowest(card)
        rest ^= card
    chance.stream, chance.drawn = dice.stream, first + max(count, 0)
    return pack ^ rest


@kernel
def draw_many_wide(chance: Chance, pack: Wide, count: int) -> Wide:
    """Draw `count` cards from a two-word pack, as a mask."""
    rest = pack
    for _ in range(count):
        rest = wide.remove(rest, draw_wide(chance, rest))
    return wide.minus(pack, rest)


@kernel
def draw_reshuffled(chance: Chance, pack: int, shuffle: int) -> int:
    """The top card after the numbered reshuffle.

    Cards are ordered by a hash, so two runs whose packs differ a little still draw alike.
    """
    key = derive(chance.key, shuffle)
    top = bits.lowest(pack)
    rest = bits.without_lowest(pack)
    first = derive(key, top)
    while rest:
        card = bits.lowest(rest)
        rest = bits.without_lowest(rest)
        order = derive(key, card)
        if order < first:
            top, first = card, order
    return logged(chance, (pack, 0), top)
