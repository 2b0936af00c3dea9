"""Checking what players say among a record's moves, such as cribbage's "go" and "(24)"."""

import re
from typing import NamedTuple

from simlib.core.game import Game
from simlib.history.hand import History
from simlib.history.record_errors import RecordError, UntrueRemark


class _Remark(NamedTuple):
    word: str
    entry: int
    moves_before: int


class RemarkChecker:
    """Remarks are noted as they come and checked last, since later moves can settle who played."""

    def __init__(self, game: Game) -> None:
        self._rules = game.commentary.remarks
        self._remarks: list[_Remark] = []

    def is_remark(self, word: str) -> bool:
        return bool(self._rules and re.fullmatch(self._rules.pattern, word))

    def note(self, word: str, entry: int, moves_before: int) -> None:
        self._remarks.append(_Remark(word, entry, moves_before))

    def check(self, history: History) -> None:
        if not (self._rules and self._remarks):
            return
        transitions = list(history)
        for word, entry, moves_before in self._remarks:
            if not moves_before:
                raise RecordError(UntrueRemark(word, None), entry)
            before, move, after = transitions[moves_before - 1]
            if reason := self._rules.fault(word, before.public, move, after.public):
                raise RecordError(UntrueRemark(word, reason), entry)
