"""Reading the match score before a deal, within the limits that the game sets."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from simlib.core.setup import Setup
from simlib.core.sheet import Sheet
from simlib.history.position import COMMON_KEYS, read_seat
from simlib.history.record import MatchScore
from simlib.history.record_format import HANDS_PLAYED, score_keys
from simlib.inputs.toml import TomlDocument

MOST_POINTS = 1_000_000


def read_match_score(setup: Setup, sheet: Sheet) -> MatchScore | None:
    """None if the sheet has no key of the score."""
    game = setup.game
    public = setup.blank_state().public
    reader = game.advice.position if game.advice else None
    read_score = getattr(reader, "read_score", None)
    for field, key in score_keys(game).items():
        if reader is None or read_score is None or key not in reader.KEYS:
            cells = public.standing[field][: setup.players]
            numbers = sheet.numbers(key, [0] * cells.size, -MOST_POINTS, MOST_POINTS)
            cells[...] = np.reshape(numbers, cells.shape)
    public.hand_number = sheet.number(HANDS_PLAYED, 0, 0, setup.rules.max_hands - 1)
    if read_score:
        read_score(public, sheet)
    public.in_match = any(map(sheet.has, [*score_keys(game).values(), HANDS_PLAYED]))
    return MatchScore.of(public)


def is_score_alone(setup: Setup, entries: Mapping[str, Any]) -> bool:
    """Whether a position has the match score and no cards, and so stands before a deal."""
    own = entries.keys() - {*COMMON_KEYS} | entries.keys() & {"turn"}
    return bool(own) and own <= {*score_keys(setup.game).values(), HANDS_PLAYED}


def _seated_sheet(setup: Setup, document: TomlDocument) -> Sheet:
    meanings = setup.game.advice.position.KEYS if setup.game.advice else {}
    sheet = Sheet(document, meanings, "", setup.pack, setup.players, 0, 0)
    read_seat(sheet)
    return sheet


def seat_in(setup: Setup, document: TomlDocument) -> int | None:
    """The seat that a position names, if it names one."""
    sheet = _seated_sheet(setup, document)
    return sheet.seat if sheet.has("seat") or sheet.has("dealer") else None


def read_score_alone(setup: Setup, document: TomlDocument) -> MatchScore:
    """The score of a position that `is_score_alone`."""
    score = read_match_score(setup, _seated_sheet(setup, document))
    assert score
    return score


def describe_score(setup: Setup, score: MatchScore) -> str:
    """Its numbers by seat, leaving out any kind that nobody has yet."""
    keys = score_keys(setup.game)
    parts = [f"{keys[name]} {list(one)}" for name, one in score.standing.items() if any(one)]
    return f"{' and '.join(parts)}, by seat" if parts else "no score"


def match_score_from(
    setup: Setup, seat: int, numbers: Mapping[str, Sequence[int]]
) -> MatchScore | None:
    """From numbers by key, as `seat` gives them. A game's `read_score` takes only a sheet."""
    entries = {key: sum(one) if key == HANDS_PLAYED else one for key, one in numbers.items()}
    meanings = setup.game.advice.position.KEYS if setup.game.advice else {}
    sheet = Sheet(TomlDocument(entries), meanings, "", setup.pack, setup.players, seat, seat)
    return read_match_score(setup, sheet)
