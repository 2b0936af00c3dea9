"""Which moves some words could mean, when the mover's cards and even the phase are unknown."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from simlib.core.records import clone
from simlib.core.setup import Setup
from simlib.history.move_text import MoveMatch, Words, match_move, names_of

_MOVES = 128  # a game's moves are numbered below this
_PHASES = 12  # that are tried


def _phases(public: Any) -> list[int]:
    """The present one first."""
    return list(dict.fromkeys([int(public.phase), *range(_PHASES)]))


def _in_phase(public: Any, phase: int) -> Any:
    changed = clone(public)
    changed.phase = phase
    return changed


def _match_among(
    setup: Setup, public: Any, moves: Iterable[int], words: Words, verb: Words
) -> MoveMatch | None:
    by_name: dict[Words, int] = {}
    for move in moves:
        with suppress(LookupError, ValueError):  # the number is no move in this phase
            by_name.setdefault(names_of(setup, public, [move])[move], move)
    return match_move({move: name for name, move in by_name.items()}, words, verb, setup.pack)


def match_any_move(setup: Setup, public: Any, words: Words, verb: Words) -> MoveMatch | None:
    """As `match_move`, among all the moves that have a name in this phase, legal or not."""
    names = setup.pack.names
    first_card = [names.index(word) for word in words if word in names][:1]
    by_card = _match_among(setup, public, first_card, words, verb)  # which is usual, and quick
    if by_card and words[by_card.length - 1] in names:
        return by_card
    return _match_among(setup, public, range(_MOVES), words, verb)


def all_readings(
    setup: Setup, public: Any, words: Words, verb: Words
) -> dict[MoveMatch, list[int]]:
    """Each move that the words could begin with, and in which phases. The present one is first."""
    found: dict[tuple[int, int], tuple[MoveMatch, list[int]]] = {}
    for phase in _phases(public):
        if match := match_any_move(setup, _in_phase(public, phase), words, verb):
            _, phases = found.setdefault((match.move, match.length), (match, []))
            phases.append(phase)
    return dict(found.values())


def phases_of(setup: Setup, public: Any, match: MoveMatch, words: Words, verb: Words) -> list[int]:
    """All in which the words would be this move. Later moves may show which it was."""
    phases = []
    for phase in _phases(public):
        with suppress(LookupError, ValueError):
            names = names_of(setup, _in_phase(public, phase), [match.move])
            same = match_move(names, words, verb, setup.pack)
            if same and same.length == match.length:
                phases.append(phase)
    return phases
