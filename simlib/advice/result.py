"""The result of `advise`, which is short to read however many moves there are."""

import textwrap
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any

import pandas as pd

from simlib.advice.card_locations import CardLocation, CardNews
from simlib.core.events import Event
from simlib.core.moves import Move, write_line
from simlib.results.display import wrap_column
from simlib.results.result import Result
from simlib.text.numbers import HYPHEN, Figure, format_fixed

_MOST_ROWS = 16  # a cribbage discard's fifteen all fit
_MOVE_WIDTH = 40
_MOST_REASONS = 3
_WIDTH = 100
_WINS = ["win", "win_low", "win_high"]
_WIN, _MATCH_SCORE = "wins the hand", "match score"  # as they are printed
MATCH_SCORES = ["match_score", "match_score_low", "match_score_high"]


def _percent(value: float, low: float, high: float) -> str:
    return Figure.of(value, low, high, percent=True, minus=HYPHEN).with_places(0).compact


def _join_lines(lines: list[Sequence[Move]]) -> str:
    """Write lines as one text: 'play 9cu, 10cu', if they differ only in their cards."""
    moves = [move for line in lines for move in line]
    if not all(move.card and move.verb == moves[0].verb for move in moves):
        return " | ".join(map(write_line, lines))
    cards = (write_line(move._replace(verb="") for move in line) for line in lines[1:])
    return ", ".join([write_line(lines[0]), *cards])


class Ranking(Result):
    """`.table` has every move. In print a long list is cut short, and equal moves share a row."""

    def __init__(
        self,
        *parts: Any,
        lines: Iterable[Sequence[Move]],
        locations: Sequence[CardLocation] = (),
        news: CardNews | None = None,
        events: Sequence[Event] = (),
        has_game_points: bool = False,
        **keys: Any,
    ) -> None:
        super().__init__(*parts, **keys)
        self._lines = {write_line(line): line for line in lines}  # by their text in `.table`
        self._has_game_points = has_game_points
        self._locations = locations  # from which `whereabouts` was made
        self._news = news or CardNews({}, [])
        self._position_events = events  # from which `position` was made

    def _display_table(self) -> pd.DataFrame:
        shown = super()._display_table()
        if "show" in shown:
            shown["show"] = [format_fixed(points, 2, minus=HYPHEN) for points in self.table["show"]]
        if "win" in shown:
            shown["win"] = [_percent(*row) for row in self.table[_WINS].itertuples(index=False)]
        shown = shown.rename(columns={"win": _WIN}).drop(columns="match_score", errors="ignore")
        if self._has_game_points:  # or it would only say the value again
            rows = self.table[MATCH_SCORES].itertuples(index=False)
            scores = [Figure.of(*row, minus=HYPHEN).with_places(2).compact for row in rows]
            shown.insert(len(shown.columns) - 1, _MATCH_SCORE, scores)
        if len(shown) <= _MOST_ROWS:
            return shown
        figures = self.table.filter(regex="^(value|low|high|loss)").to_numpy().tolist()
        groups = [list(rows) for _, rows in groupby(range(len(shown)), figures.__getitem__)]
        kept = groups[:_MOST_ROWS]
        short = shown.iloc[[rows[0] for rows in kept]].reset_index(drop=True)
        lines = [self._lines[text] for text in self.table["move"]]
        short["move"] = [_join_lines([lines[row] for row in rows]) for rows in kept]
        if more := len(shown) - sum(map(len, kept)):
            short.loc[len(short)] = ""
            short.loc[len(short) - 1, "move"] = f"and {more} more: see --csv or .table"
        return short

    def _number_columns(self) -> list[str]:
        return [*super()._number_columns(), _WIN, _MATCH_SCORE]

    def _terminal_table(self) -> pd.DataFrame:
        return wrap_column(
            self._display_table().drop(columns="why", errors="ignore"), "move", _MOVE_WIDTH
        )

    def _above(self) -> list[str]:
        return [self._title, *textwrap.wrap(vars(self).get("position", ""), _WIDTH)]

    def _below(self) -> list[str]:
        """The best moves' reasons, for which a terminal's table has no room, and the notes."""
        best = self.table.head(_MOST_REASONS if "why" in self.table else 0)
        lines = ["Why, against the best other move:"] if len(best) else []
        for row in best.itertuples():
            lines += textwrap.wrap(f"  {row.move}: {row.why}", _WIDTH, subsequent_indent="    ")
        return [*lines, "", *self._notes] if lines else self._notes
