"""Why something cannot be, in the words that a file's errors and the page's have in common."""

from collections.abc import Sequence
from dataclasses import dataclass

from simlib.core.packs import Pack
from simlib.core.state import OVER
from simlib.history.record_errors import (
    Due,
    ImpossibleMove,
    ImpossibleShow,
    NotHeld,
    Obstacle,
    Occasion,
    WrongResult,
)
from simlib.text.words import either, plural

_PAST = {"play": "played", "discard": "discarded", "lay": "laid", "take": "took", "add": "added"}


@dataclass(frozen=True)
class Wording:
    pack: Pack
    names: Sequence[str]  # by seat
    entry: str  # the word for one
    numbers: Sequence[int] | None = None  # of the entries as the user sees them; by default from 1

    def _occasion(self, occasion: Occasion) -> str:
        """Like "North played 9d in trick 1 (entry 6)"."""
        seat, move, entry, trick = occasion.seat, occasion.move, occasion.entry, occasion.trick
        deed = f"{_PAST[move.verb]} {move.card}" if move.verb in _PAST else f"chose “{move}”"
        number = f"{self.entry} {entry + 1 if self.numbers is None else self.numbers[entry]}"
        when = f"in trick {trick} ({number})" if trick else f"at {number}"
        return f"{self.names[seat]} {deed} {when}"

    def obstacle(self, obstacle: Obstacle) -> str:
        card = self.pack.names[obstacle.card]
        if isinstance(obstacle, NotHeld):
            since = (
                f", as was plain once {self._occasion(obstacle.since)}" if obstacle.since else ""
            )
            return f"{self.names[obstacle.seat]} cannot hold {card}{since}"
        if obstacle.holder is not None:
            return f"{card} is in the hand of {self.names[obstacle.holder]}"
        return self._occasion(obstacle.moved) if obstacle.moved else f"{card} lies on the table"

    def due(self, due: Due) -> str:
        if due.turn == OVER:
            return "the hand is over"
        name = self.names[due.turn]
        return f"{name} is to move" if due.moves is None else f"{name} can {either(due.moves)}"

    def why_not_made(self, cause: ImpossibleMove) -> str:
        due = cause.due
        if due.turn == OVER or cause.mover not in (None, due.turn):
            return self.due(Due(due.turn, None))
        if cause.obstacle:
            is_unclear = cause.mover is None and getattr(cause.obstacle, "holder", None) is not None
            turn = f"{self.due(Due(due.turn, None))}, and " * is_unclear
            return turn + self.obstacle(cause.obstacle)
        if due.moves is None:
            return f"the rules do not allow it now, whatever cards {self.names[due.turn]} holds"
        return self.due(due)

    def why_not_shown(self, cause: ImpossibleShow) -> str:
        if cause.seat is None:
            return "with those cards, these moves would not end the hand so: check both"
        name = self.names[cause.seat]
        if cause.size is not None:
            return f"{name} has {plural(cause.size, 'card')} to show, and no more"
        reason = self.obstacle(cause.obstacle) if cause.obstacle else "they do not fit the moves"
        return f"{name} cannot have shown those cards: {reason}"

    def why_not_result(self, cause: WrongResult) -> str:
        for name, made, stated in zip(self.names, cause.true, cause.stated, strict=True):
            if made not in (None, stated):
                return f"{name} made {made}, not {stated}"
        return "no cards that were not seen would give them. Check them, or give the cards shown"
