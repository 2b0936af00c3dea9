"""Checking what players say among a record's moves, such as cribbage's "go" and "(24)"."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from simlib.core.game import Game
from simlib.history.hand import History
from simlib.history.record_errors import RecordError, UntrueRemark


class Remark(NamedTuple):
    """It is noted as it comes and checked later, since later moves can settle who played."""

    word: str
    entry: int
    moves_before: int


def is_remark(game: Game, word: str) -> bool:
    rules = game.commentary.remarks
    return bool(rules and re.fullmatch(rules.pattern, word))


def check_remarks(history: History, remarks: Sequence[Remark]) -> None:
    rules = history.setup.game.commentary.remarks
    if not (rules and remarks):
        return
    transitions = list(history)
    for word, entry, moves_before in remarks:
        if not moves_before:
            raise RecordError(UntrueRemark(word, None), entry)
        before, move, after = transitions[moves_before - 1]
        if reason := rules.fault(word, before.public, move, after.public):
            raise RecordError(UntrueRemark(word, reason), entry)
