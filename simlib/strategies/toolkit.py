"""What a user's strategy can call. It all works compiled and in plain Python alike."""

from collections.abc import Callable
from functools import cache
from types import ModuleType
from typing import Any

import numpy as np
from numba import types
from numba.extending import overload, register_jitable

from simlib.compiler.memory import blank
from simlib.core import bits, streams, wide
from simlib.core.game import Game, Strategy
from simlib.core.moves import read_move
from simlib.core.setup import read_rules
from simlib.core.state import MIND
from simlib.engine.minds import mind_for
from simlib.inputs.errors import InputError

Mask = Any  # one word, or two


def _two_words(mask: Mask) -> wide.Wide:
    return (int(mask), 0) if np.ndim(mask) == 0 else (int(mask[0]), int(mask[1]))


@overload(_two_words, strict=False)
def _two_words_compiled(mask: Any) -> Any:
    if isinstance(mask, types.Integer):
        return lambda mask: (np.int64(mask), np.int64(0))
    return lambda mask: (np.int64(mask[0]), np.int64(mask[1]))


def cards(mask: Mask) -> Any:
    """The cards in a mask, lowest first."""
    return np.array(wide.members(_two_words(mask)), np.int64)


@overload(cards, strict=False)
def _cards_compiled(mask: Any) -> Any:
    def list_cards(mask: Mask) -> Any:
        words = _two_words(mask)
        return np.array([wide.nth(words, n) for n in range(wide.size(words))])

    return list_cards


def size(mask: Mask) -> int:
    """How many cards are in a mask."""
    return len(cards(mask))


@overload(size, strict=False)
def _size_compiled(mask: Any) -> Any:
    return lambda mask: wide.size(_two_words(mask))


@register_jitable
def has(mask: Mask, card: int) -> bool:
    """Whether a mask holds a card."""
    return 0 <= card < 128 and _two_words(mask)[card >> 6] >> (card & 63) & 1 == 1


@register_jitable
def pick(mind: Any, moves: Any) -> int:
    """Any one of `moves`, by the seat's own random stream."""
    return moves[streams.below(mind, len(moves))]


@register_jitable
def chance(mind: Any) -> float:
    """A random number from 0 up to 1, by the seat's own random stream."""
    return streams.fraction(mind)


def _wrap_built_in(game: Game, strategy: Strategy) -> Callable[..., int]:
    """A built-in strategy, with its own parameters in place of the caller's."""
    choose, legal = strategy.choose, game.play.legal
    defaults = np.array([parameter.default for parameter in strategy.parameters.values()], float)

    def move(public: Any, private: Any, mind: Any) -> int:
        own = mind_for(game, strategy)
        own.stream = streams.next_word(mind)
        return choose(public, private, legal(public, private), own)

    def compiled(public: Any, private: Any, mind: Any) -> int:
        own = blank(MIND)
        own.stream = streams.next_word(mind)
        for place in range(len(defaults)):
            own.parameters[place] = defaults[place]
        return choose(public, private, legal(public, private), own)

    overload(move, strict=False)(lambda public, private, mind: compiled)
    move.__doc__ = strategy.doc
    return move


@cache
def toolkit_of(game: Game) -> ModuleType:
    """The module of helpers that `simlib.toolkit` gives for a game."""
    pack = game.pack(read_rules(game))

    def card(text: str) -> int:
        """The number of a card. Call it outside your strategy."""
        if len(found := pack.read(text)) != 1:
            raise InputError(f"card takes one card, and {text!r} has {len(found)}")
        return found[0]

    def mask(text: str) -> Mask:
        """The mask of some cards. Call it outside your strategy."""
        found = pack.read(text)
        return wide.mask_of(found) if len(pack.names) > 63 else bits.mask_of(found)

    def write(mask: Mask) -> str:
        """The cards in a mask, as text. Plain Python only."""
        return pack.write(cards(mask))

    name_move = game.narration.move_name

    def move_name(public: Any, move: int) -> str:
        """A move in the table's words. Plain Python only."""
        return str(read_move(name_move(public, move), move, int(public.phase), pack))

    kit = ModuleType(f"simlib.toolkit({game.name!r})", f"Helpers for strategies in {game.title}.")
    shared = (cards, size, has, pick, chance, card, mask, write, move_name)
    vars(kit).update({helper.__name__: helper for helper in shared}, **game.helpers)
    vars(kit).update({name: _wrap_built_in(game, one) for name, one in game.strategies.items()})
    return kit
