"""What players write among their cards: "go", the count "(18)", or that and the points "(18-2)"."""

import re

from simlib.authoring import OVER, Remarks, plural
from simlib.rulebook.scribblage.narration import gos
from simlib.rulebook.scribblage.scoring import card_value, extend_trail, pegging_points
from simlib.rulebook.scribblage.state import LIMIT, Phase, Public, Source

_COUNT = re.compile(r"\(\s*(\d{1,3})\s*(?:(?:[-–—,/]|for)\s*(\d{1,2})\s*)?\)")


def _fault(word: str, before: Public, card: int, after: Public) -> str:
    """Why a remark does not fit the card just played, or "" if it does."""
    if before.phase not in (Phase.LEAD, Phase.FOLLOW):
        return "no card has just been played"
    seat = before.turn
    count = before.count + card_value(card, before.rules)
    if not (written := _COUNT.fullmatch(word)):
        is_go = count < LIMIT and (not after.count or after.turn == OVER or gos(after, seat))
        return "" if is_go else f"nobody is passed over at a count of {count}"
    if int(written[1]) != count:
        return f"the count is {count}"
    pegged = after.points[seat, Source.PLAY] - before.points[seat, Source.PLAY]
    without_go = pegging_points(extend_trail(before.trail, card), count, before.rules)
    if written[2] and int(written[2]) not in (pegged, without_go):
        return f"that card pegs {plural(pegged, 'point')}"
    return ""


REMARKS = Remarks(f"go|{_COUNT.pattern}", _fault)
