"""The result of `what_if`: its rows, summed up by move or by the user's own key."""

import math
import shutil
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from simlib.advice.what_if_work import TriedLines
from simlib.charts.kinds import Chart, Dots, Heatmap, Series
from simlib.core.setup import Setup
from simlib.history.record_format import phase_name
from simlib.inputs.errors import InputError
from simlib.results.display import as_text, format_table, paragraph
from simlib.results.result import Result
from simlib.runs.frames import fact_columns
from simlib.search.work import DecisionFilter
from simlib.stats.samples import means_by_group
from simlib.text.words import plural

_SHOWN = 30  # groups, in print and in a chart
_LONGEST_SIDE = 32  # of a heat map
_SUMS = ("n", "chosen", "value", "low", "high", "gain", "gain_low", "gain_high")


class Question(NamedTuple):
    setup: Setup
    moment: DecisionFilter
    measure: str
    has_keys: bool
    strategies: Sequence[str]
    hands: int
    seed: int


def _column_names(names: Sequence[object], taken: Iterable[str]) -> list[str]:
    """Each key's name as text. One that is taken gains underscores until it is free."""
    texts = [str(name) for name in names]
    used = set(taken)
    columns = []
    for text in texts:
        column = text
        while column in used or (column != text and column in texts):
            column += "_"
        used.add(column)
        columns.append(column)
    return columns


def _categories(column: Sequence[object]) -> pd.Categorical:
    """The column as categories of the values' own type, unless that would round one of them."""
    values = pd.Categorical(pd.Series(column, dtype=object))
    typed = values.categories.infer_objects()
    return values.rename_categories(typed) if list(typed) == list(values.categories) else values


def _key_text(value: object) -> str:
    """A key's value in full, since a key names a group and measures nothing."""
    return str(value).lower() if isinstance(value, bool | np.bool_) else str(value)


def _key_columns(keys: list[Any], taken: Sequence[str]) -> pd.DataFrame:
    """The keys as columns, one for each item of a dict or a tuple. None is in no group."""
    keys = [None if isinstance(key, Mapping | tuple) and not key else key for key in keys]
    first = next((key for key in keys if key is not None), None)
    names: list[Any] = ["key"]
    if isinstance(first, Mapping):
        names = list(first)
    elif isinstance(first, tuple):
        names = [f"key_{place + 1}" for place in range(len(first))]
    kind = Mapping if isinstance(first, Mapping) else tuple if isinstance(first, tuple) else None
    try:
        if kind and any(len(key) != len(names) or not isinstance(key, kind) for key in keys if key):
            raise TypeError("they differ in shape")
        parts = names if kind is Mapping else range(len(names))
        columns = [[key[at] if key else None for key in keys] for at in parts] if kind else [keys]
        values = [_categories(column) for column in columns]
    except (TypeError, KeyError) as error:
        raise InputError(
            "by(view, move) must give a text or a number, or always the same kind of tuple or "
            f"dict of them, like {first!r}: {error}"
        ) from None
    return pd.DataFrame(dict(zip(_column_names(names, [*taken, *_SUMS]), values, strict=True)))


def _rows(question: Question, tried: Sequence[TriedLines]) -> tuple[pd.DataFrame, list[str]]:
    """A row for each line tried, and the names of the columns to group them by."""
    *arrays, keys = zip(*tried, strict=True)
    columns = {
        name: union_categoricals(parts, True) if name == "move" else np.concatenate(parts)
        for name, parts in zip(TriedLines._fields, arrays, strict=False)
    }
    facts = fact_columns(question.setup.game.layout.facts, columns.pop("facts"))
    rows = pd.DataFrame(columns | {name + "_" * (name in columns): facts[name] for name in facts})
    if not question.has_keys:
        return rows, ["move"]
    own = _key_columns([key for batch in keys for key in batch], list(rows))
    return pd.concat([rows, own], axis=1), list(own)


def _summary(rows: pd.DataFrame, keys: list[str], measure: str) -> pd.DataFrame:
    values = (rows["outcome"] == "win" if measure == "win" else rows[measure]).to_numpy()
    decision = (rows[["hand", "step"]].diff().ne(0).any(axis=1).cumsum() - 1).to_numpy()
    gains = values.astype(float) - values[rows["chosen"]][decision]
    groups = rows.groupby(keys, observed=True)
    table = groups["chosen"].agg(n="size", chosen="sum").reset_index()
    group = groups.ngroup().fillna(-1).to_numpy(int)
    hands = rows["hand"].to_numpy()
    table[["value", "low", "high"]] = means_by_group(values, group, hands, len(table))
    table[["gain", "gain_low", "gain_high"]] = means_by_group(gains, group, hands, len(table))
    table.loc[table["chosen"] == table["n"], ["gain_low", "gain_high"]] = 0.0
    table = table.astype({key: table[key].cat.categories.dtype for key in keys})
    return table if keys != ["move"] else table.sort_values("gain", ascending=False, kind="stable")


class WhatIfResult(Result):
    """`.rows` has each line of each decision, and `.table` a row for each move or key."""

    def __init__(self, question: Question, tried: Sequence[TriedLines], seconds: float) -> None:
        setup, moment = question.setup, question.moment
        self.rows, self._by = _rows(question, tried)
        self._what = {"win": "chance of winning the hand"}.get(question.measure, question.measure)
        if question.measure == "value":
            self._what = "result in the hand"
        kind = "" if moment.phase is None else f"{phase_name(setup.game, moment.phase)} "
        whose = f" of seat {moment.seats[0]}" if moment.seats else ""
        met = int(self.rows["chosen"].sum())
        notes = [
            f"value is the seat's mean {self._what}, and gain is how much more that is than "
            "after the strategy's own choice, on the same deals. Judge by gain: a move is open "
            "only in some hands. n counts its lines, and chosen those that the strategy took.",
            f"All played as {', '.join(question.strategies)}. 95% intervals in brackets. "
            f"Seed {question.seed}; {seconds:.2f} s.",
        ]
        super().__init__(
            _summary(self.rows, self._by, question.measure).reset_index(drop=True),
            f"{setup.heading}: {plural(met, f'{kind}decision')}{whose} in "
            f"{plural(question.hands, 'hand')}",
            notes if met else ["No such decision had a choice of moves."],
            self._make_chart,
            game=setup.game.name,
            rules=setup.settings,
            players=setup.players,
            measure=question.measure,
            seed=question.seed,
            unit="hands",
            n=question.hands,
            decisions=met,
            seconds=seconds,
        )
        if len(self.table) > _SHOWN:
            self._prepend_notes(
                [f"These are the {_SHOWN} commonest of {len(self.table):,}: see --csv or .table."]
            )

    def _commonest(self) -> pd.DataFrame:
        return self.table.loc[self.table["n"].nlargest(_SHOWN).index.sort_values()]

    def _key_texts(self, table: pd.DataFrame) -> pd.DataFrame:
        return pd.DataFrame({key: list(map(_key_text, table[key].tolist())) for key in self._by})

    def _heat_map(self) -> Chart:
        """A heat map of two keys, each in the order of its categories: mixed types do not sort."""
        down, across = (
            pd.Categorical(
                self.table[key], self.rows[key].cat.categories
            ).remove_unused_categories()
            for key in self._by
        )
        grid = np.full((len(down.categories), len(across.categories)), np.nan)
        grid[down.codes, across.codes] = self.table["value"]
        rows, columns = (list(map(_key_text, side.categories)) for side in (down, across))
        return Heatmap(self._title, rows, columns, grid, self._by[0], self._by[1], self._what)

    def _make_chart(self) -> Chart:
        table, keys = self.table, self._by
        if not len(table):
            raise InputError("there is nothing to plot: no such decision was met")
        if len(keys) == 2 and table[keys].nunique().max() <= _LONGEST_SIDE:
            return self._heat_map()
        some = self._commonest()
        labels = self._key_texts(some).agg(", ".join, axis=1)
        gains = Series("gain", some["gain"], some["gain_low"], some["gain_high"])
        title = self._title + (f", the {_SHOWN} commonest" if len(table) > _SHOWN else "")
        return Dots(title, labels, gains, f"{self._what}, beyond the strategy's own choice", 0)

    def _display_table(self) -> pd.DataFrame:
        some = self._commonest()
        return self._key_texts(some).join(format_table(some[list(_SUMS)]))

    def _for_json(self) -> pd.DataFrame:
        """The table with infinite keys as text: JSON has no infinity, and null names no group."""
        table = self.table.copy()
        for key in self._by:
            cells = [str(one) if one in (math.inf, -math.inf) else one for one in table[key]]
            table[key] = pd.Series(cells, dtype=object)
        return table

    def __repr__(self) -> str:
        width = shutil.get_terminal_size().columns
        heading, notes = paragraph([self._title], width), paragraph(self._notes, width)
        table = as_text(self._display_table(), self._number_columns())
        return "\n\n".join(filter(None, [heading, table, notes]))
