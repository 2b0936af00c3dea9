"""Reads moves as a user writes them: "take the pile; discard 3h 9c Kd"."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from simlib.core.moves import MoveName, read_move
from simlib.core.notation import hyphenate_card_names
from simlib.core.packs import Pack
from simlib.core.setup import Setup
from simlib.inputs.errors import InputError

_WORD = re.compile(r"\([^()]*\)|[^\s,;(]+")

Words = tuple[str, ...]


class MoveMatch(NamedTuple):
    move: int
    verb: Words  # which a further card may go on with
    length: int  # in words


@lru_cache(4096)
def words_of(text: str, pack: Pack) -> Words:
    """With each card in its usual spelling."""
    words = []
    for word in _WORD.findall(hyphenate_card_names(text)):
        try:
            words += [pack.names[card] for card in pack.read(word, repeats=True)]
        except InputError:
            words.append(word.lower())
    return tuple(words)


@lru_cache(4096)
def _words_of_name(name: MoveName | str, pack: Pack) -> Words:
    return words_of(str(read_move(name, 0, 0, pack)), pack)


def names_of(setup: Setup, public: Any, moves: Iterable[int]) -> dict[int, Words]:
    """By number: the words that a user would write for each move."""
    name = setup.game.narration.move_name
    pack = setup.pack
    return {move: _words_of_name(name(public, move), pack) for move in moves}


def match_move(
    names: Mapping[int, Words], words: Words, verb: Words, pack: Pack
) -> MoveMatch | None:
    """The move that `words` begin with. `verb` is that of the move before."""
    if found := [(len(name), move) for move, name in names.items() if words[: len(name)] == name]:
        length, move = max(found)
        return MoveMatch(move, names[move][:-1], length)
    # A card alone goes on with the verb before it, or stands for the one move that names it.
    alone = [move for move, name in names.items() if name == (*verb, words[0])]
    if not alone and words[0] in pack.names:
        alone = [move for move, name in names.items() if name[-1] == words[0]]
    return MoveMatch(alone[0], names[alone[0]][:-1], 1) if len(alone) == 1 else None
