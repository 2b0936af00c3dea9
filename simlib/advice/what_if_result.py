"""The result of `what_if`: its rows, summed up by move or by the user's own key."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from simlib.advice.what_if_work import TriedLines
from simlib.charts.kinds import Chart
from simlib.history.record_format import phase_name
from simlib.inputs.errors import InputError, about, unknown
from simlib.results.grouped import LONGEST_SIDE, GroupedResult, free_names
from simlib.results.grouping import By, Grouping, RowSource
from simlib.runs.chains import chain_of_each
from simlib.runs.frames import fact_columns
from simlib.runs.job import Job
from simlib.runs.standings import standing_values
from simlib.search.work import DecisionFilter
from simlib.stats.groups import GroupMeans
from simlib.text.words import plural, singular_of

_SUMS = ("n", "chosen", "value", "low", "high", "gain", "gain_low", "gain_high")
_NAMED = 10  # lines, in an error


class Question(NamedTuple):
    job: Job
    moment: DecisionFilter
    measure: str
    baseline: str | None  # the line that gains are over, if not the strategy's own
    has_keys: bool
    strategies: Sequence[str]
    n: int

    @property
    def unit(self) -> str:
        """The column that numbers the deals or the matches."""
        return singular_of(self.job.noun)


def _categories(column: Sequence[object]) -> pd.Categorical:
    """The column as categories of the values' own type, unless that would round one of them."""
    values = pd.Categorical(pd.Series(column, dtype=object))
    typed = values.categories.infer_objects()
    return values.rename_categories(typed) if list(typed) == list(values.categories) else values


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
    return pd.DataFrame(dict(zip(free_names(names, [*taken, *_SUMS]), values, strict=True)))


def _rows(question: Question, tried: Sequence[TriedLines]) -> tuple[pd.DataFrame, list[str]]:
    """A row for each line tried, and the names of the columns to group them by."""
    *arrays, keys = zip(*tried, strict=True)
    columns = {
        name: union_categoricals(parts, True) if name == "move" else np.concatenate(parts)
        for name, parts in zip(TriedLines._fields, arrays, strict=False)
    }
    job = question.job
    facts = fact_columns(job.game.layout.facts, columns.pop("facts"))
    standings = standing_values(job.game, columns.pop("standings"))
    if not job.in_match:
        columns["hand"] = columns.pop("match")
        del columns["player"]
        standings = {}
    facts = {name + "_" * (name in columns): facts[name] for name in facts}
    rows = pd.DataFrame(columns | facts | standings)
    if not question.has_keys:
        return rows, ["move"]
    own = _key_columns([key for batch in keys for key in batch], list(rows))
    return pd.concat([rows, own], axis=1), list(own)


def _decision_of_each(rows: pd.DataFrame, question: Question) -> np.ndarray:
    moment = rows[list({question.unit, "hand", "step"})]
    return (moment.diff().ne(0).any(axis=1).cumsum() - 1).to_numpy()


@about("baseline")
def _with_baseline(rows: pd.DataFrame, question: Question) -> pd.DataFrame:
    """The rows of the decisions at which the baseline was open."""
    is_baseline = (rows["move"].astype(object) == question.baseline).to_numpy()
    if len(rows) and not is_baseline.any():
        commonest = rows["move"].value_counts().index[:_NAMED]
        raise unknown("line at these decisions", question.baseline, commonest)
    decisions = _decision_of_each(rows, question)
    return rows[np.isin(decisions, decisions[is_baseline])].reset_index(drop=True)


class WhatIfResult(GroupedResult):
    """`.rows` has each line of each decision, and `.table` a row for each move or key."""

    def __init__(self, question: Question, tried: Sequence[TriedLines], seconds: float) -> None:
        job, moment = question.job, question.moment
        rows, by = _rows(question, tried)
        self.rows = rows = rows if question.baseline is None else _with_baseline(rows, question)
        self._unit, self._is_chained, self._heading = question.unit, job.infer, job.setup.heading
        self._shares = ["value"] if job.in_match else []
        is_reference = rows["chosen"]
        self._reference = "the strategy's own choice"
        if question.baseline is not None:
            is_reference = rows["move"].astype(object) == question.baseline
            self._reference = repr(question.baseline)
        values = (
            rows["outcome"] == "win" if question.measure == "win" else rows[question.measure]
        ).to_numpy()
        self._gains = values.astype(float) - values[is_reference][_decision_of_each(rows, question)]
        is_share = values.dtype == bool or question.measure in self._shares
        what = {
            "win": "chance of winning the hand",
            "value": "chance of winning the match" if job.in_match else "result in the hand",
        }.get(question.measure, question.measure)
        kind = "" if moment.phase is None else f"{phase_name(job.game, moment.phase)} "
        whose = f" of seat {moment.seats[0]}" if moment.seats else ""
        met = int(rows["chosen"].sum())
        notes = [
            f"value is the seat's mean {what}, and gain is how much more that is than "
            f"after {self._reference}, on the same deals. Judge by gain: a move is open "
            "only in some hands. n counts its lines, and chosen those that the strategy took.",
            f"All played as {', '.join(question.strategies)}. 95% intervals in brackets. "
            f"Seed {job.seed}; {seconds:.2f} s.",
        ]
        super().__init__(
            self._summary(by, values, is_share, is_reference.to_numpy()),
            by,
            what,
            is_share,
            f"{job.setup.heading}: {plural(met, f'{kind}decision')}{whose} in "
            f"{plural(question.n, question.unit)}",
            notes if met else ["No such decision had a choice of moves."],
            game=job.game.name,
            rules=job.setup.settings,
            players=job.players,
            measure=question.measure,
            seed=job.seed,
            unit=job.noun,
            n=question.n,
            decisions=met,
            seconds=seconds,
        )

    def _summary(
        self, by: list[str], values: np.ndarray, is_share: bool, is_reference: np.ndarray
    ) -> pd.DataFrame:
        means = GroupMeans()
        units = self.rows[self._unit].to_numpy()
        columns: dict[Any, np.ndarray] = {
            "value": values,
            "gain": self._gains,
            "is_reference": is_reference,
        }
        columns["chosen"] = self.rows["chosen"].to_numpy()
        means.add(self.rows[by], chain_of_each(units) if self._is_chained else units, columns)
        table = means.keys().assign(n=means.sizes, chosen=means.totals("chosen").astype(np.int64))
        table[["value", "low", "high"]] = means.estimates("value", is_share)
        table[["gain", "gain_low", "gain_high"]] = means.estimates("gain", False)
        table.loc[means.totals("is_reference") == means.sizes, ["gain_low", "gain_high"]] = 0.0
        table = table.sort_values(by)
        return (
            table if by != ["move"] else table.sort_values("gain", ascending=False, kind="stable")
        )

    def group(self, by: By, column: str = "gain", *, where: str | None = None) -> GroupedResult:
        """The mean of `column` for each value of `by`, as for a run.

        The columns are those of `.rows`, `win`, and `gain`, which is that of the `measure`.
        """
        grouping = Grouping.read(by, column, where)
        further = {"gain": self._gains, "win": self.rows["outcome"] == "win"}
        rows = self.rows.assign(**{name: further[name] for name in further.keys() - {*self.rows}})
        rows = rows[list({self._unit, *grouping.columns(list(rows))})]
        keys = {key: self._keys[key] for key in ("game", "rules", "players", "seed", "unit", "n")}
        words = self._heading, "{}", keys
        percents = ["gain"] if self._is_share else []
        source = RowSource([rows], self._unit, self._is_chained, *words, self._shares, percents)
        return grouping.summarise(source)

    def _make_chart(self) -> Chart:
        table, keys = self.table, self._by
        if not len(table):
            raise InputError("there is nothing to plot: no such decision was met")
        if len(keys) == 2 and table[keys].nunique().max() <= LONGEST_SIDE:
            return self._heat_map()
        label = f"{self._label}, beyond {self._reference}"
        return self._dots(["gain", "gain_low", "gain_high"], label, 0)
