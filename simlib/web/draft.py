"""A move being put together, as the page shows it."""

from dataclasses import asdict

from simlib.core.moves import Move
from simlib.core.scene import Scene, SeenMove
from simlib.engine.view import View
from simlib.history.draft import Draft
from simlib.history.hand import draws
from simlib.tables.position_summary import hand_of
from simlib.web.line_words import line_in_words
from simlib.web.scenes import scene_of, table_view
from simlib.web.seat_replay import Json


def move_json(move: Move) -> Json:
    """A move as the page offers it: by a button, or by a click on its card."""
    return {"name": str(move), "verb": move.verb, "card": move.card}


def _first_raised(draft: Draft) -> int:
    """The place of the first move whose card is shown raised.

    The last cards picked stay where they were, raised, until cards have another use.
    """
    first = len(draft.views) - 1
    verbs = {move.verb for move in [*draft.moves[first:], *draft.legal_moves] if move.card}
    while first and (earlier := draft.moves[first - 1]).card and verbs <= {earlier.verb}:
        verbs.add(earlier.verb)
        first -= 1
    return first


def _scene_after(draft: Draft, past: list[SeenMove], count: int, view: View | None = None) -> Scene:
    """The table after `count` of the draft's moves."""
    made = [SeenMove(draft.views[place].public, draft.moves[place]) for place in range(count)]
    return scene_of(table_view(draft.setup, view or draft.views[count], [*past, *made]))


def _latest_view(draft: Draft) -> View:
    """The player's own cards as the line leaves them, on the table as it was before its last move.

    What else a whole line's last move does is imagined, and so is any card that it brings him.
    """
    game, before = draft.setup.game, draft.views[-1]
    after = View(before.public, View.of(draft.state, before.private.seat).private)
    gained = set(hand_of(game, after)) - set(hand_of(game, before))
    drawn = draws(next(draft.imagined_starts()), draft.state).values()
    is_news = set(game.narration.seen(*after)) - set(game.narration.seen(*before))
    return before if is_news or gained.intersection(drawn) else after


def draft_json(draft: Draft, past: list[SeenMove]) -> Json:
    """A draft as the page shows it. `past` is the moves of the hand before the draft's."""
    first = _first_raised(draft)
    scene = _scene_after(draft, past, first)
    latest = _scene_after(draft, past, len(draft.views) - 1)
    scene.prompt, scene.remark = latest.prompt, latest.remark
    if draft.is_complete:
        scene.remark = _scene_after(draft, past, len(draft.views) - 1, _latest_view(draft)).remark
    return {
        "scene": asdict(scene),
        "steps": draft.names,
        "text": line_in_words(draft),
        "raised": [move_json(move) for move in draft.moves[first:]],
        "moves": [move_json(move) for move in draft.legal_moves],
        "is_complete": draft.is_complete,
    }
