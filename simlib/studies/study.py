"""A study asks one question, and answers it with a Finding.

    @asks("seats", "Is it fair?")
    def seats(context: Context) -> Finding:
        hands = context.size(10_000)  # at quick; 10 times as many at standard, 100 at deep
        table = ...  # from simulate(context.game, hands=hands, **context.shared)
        edge = wording.figure(table.iloc[0])
        answer = f"The first seat is {wording.comparison(edge)} the others."
        points = Series("", table.value, table.low, table.high)
        return Finding(
            answer,
            verdict=wording.judge(edge, "first", "second", "undecided"),
            tables=[DataTable("Points a hand, by seat", table)],
            charts=[Dots(answer, table.seat, points, "points a hand", reference=0)],
            method="Every seat played the same strategy.",
            sample=wording.plural(hands, "hand"),
            strategies=[context.strategy_name],
        )

A game lists its own in a `GameStudies`, and gets those of `common` too. All text in a Finding is
prose, cells and charts included: see `wording`. Import helper modules at the top of a study's
module, where the cache of finished studies looks for changes.
"""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, asdict, dataclass, fields, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from simlib import rulebook
from simlib.charts import kinds
from simlib.charts.kinds import Chart
from simlib.core.game import Game
from simlib.core.options import Setting
from simlib.core.setup import Setup
from simlib.inputs.arguments import EFFORTS
from simlib.inputs.errors import InputError
from simlib.results.card_faces import with_signs
from simlib.results.display import cell_text, is_interval
from simlib.results.result import Result
from simlib.rulebook.editions import GameRef
from simlib.stats.intervals import Estimate
from simlib.strategies.spec import StrategySpec, read_strategy
from simlib.text import wording
from simlib.text.held_figures import holding_figures, in_full, in_round_figures
from simlib.text.markup import strip_markup
from simlib.text.numbers import Figure, format_fixed

SEED = 1
_TABLES = ("tables", "crib_tables")
_FEWEST = 3  # in a sample that is scaled down
_MOST_SHOWN = 200  # rows of a table

# A name, a StrategySpec, or None for the default. `simulate` takes a StrategySpec, though its
# public signature does not say so.
ChosenStrategy = Any


@dataclass(frozen=True)
class Context:
    """What a study is asked about. `rules` holds only the house rules.

    Users may rely on `game`, `rules`, `players`, `seed`, `workers`, `effort`, `strategy`,
    `strategy_name`, `shared` and `size`; and a game's studies on `setup`, `spec`, `played_by` and
    `under` too.
    """

    game_ref: GameRef
    rules: Mapping[str, Setting]
    players: int
    strategies: tuple[str | StrategySpec, ...] = ()  # built-in ones by name
    seed: int = SEED
    workers: int | None = None
    effort: str = "standard"
    scale: float = 1  # of every sample, where a study is asked again with a slow strategy

    @property
    def game(self) -> str:
        """The game's name. While the study runs, it means the game as it was when asked about."""
        return str(self.game_ref)

    @property
    def setup(self) -> Setup:
        """Has the `game` itself, the `rules` record, their `settings`, the `pack` and `sides`."""
        return Setup.of(rulebook.find(self.game_ref), self.rules, self.players)

    @property
    def contest_setup(self) -> Setup:
        """The setup with the rules under which `compare` plays."""
        return Setup.for_contest(rulebook.find(self.game_ref), self.rules, self.players)

    @property
    def strategy(self) -> ChosenStrategy:
        """The strategy that the user chose, or None, for a study that takes only one."""
        if len(self.strategies) > 1:
            raise InputError(f"this study takes one strategy, not {len(self.strategies)}")
        return self.strategies[0] if self.strategies else None

    @property
    def spec(self) -> StrategySpec:
        """`strategy`, or the game's default if the user chose none."""
        return read_strategy(rulebook.find(self.game_ref), self.strategy)

    @property
    def strategy_name(self) -> str:
        """What to call `strategy` in prose."""
        return wording.verbatim(self.spec.label)

    @property
    def shared(self) -> dict[str, Any]:
        """The keyword arguments that `simulate`, `compare` and their like have in common."""
        rules = dict(self.rules)
        return {"rules": rules, "players": self.players, "seed": self.seed, "workers": self.workers}

    def size(self, quick: float) -> int:
        """A sample size for this effort, from its size at `quick`."""
        usual = round(quick * (EFFORTS[self.effort] / EFFORTS["quick"]))
        return max(round(usual * self.scale), min(usual, _FEWEST))

    def played_by(self, strategy: ChosenStrategy) -> "Context":
        """The same table with another strategy, or for None with the default."""
        return replace(self, strategies=() if strategy is None else (strategy,))

    def under(self, **rules: Setting) -> "Context":
        """The same table, with these further house rules."""
        return replace(self, rules={**self.rules, **rules})


class Column(NamedTuple):
    """A column as people read it: a text and an interval, which may be empty, for each row."""

    name: str
    numeric: bool
    cells: list[tuple[str, str]]


@dataclass(frozen=True, eq=False)
class DataTable:
    """A titled DataFrame, whose column names are its headings.

    Its index is dropped, except in a user's study, where one that has a name or labels is shown.

    `low` and `high` (or `x_low` and `x_high`) are shown as the interval of the column just before
    them. The columns named in `percent` hold fractions, and those in `signed` get a plus sign.
    """

    title: str
    frame: pd.DataFrame
    percent: Sequence[str] = ()
    signed: Sequence[str] = ()
    note: str = ""
    places: int | None = None  # of every number, in a table of round figures

    def __post_init__(self) -> None:
        frame = self.frame.table if isinstance(self.frame, Result) else self.frame
        if isinstance(frame, pd.Series):
            frame = frame.to_frame("value" if frame.name is None else frame.name)
        if not isinstance(frame, pd.DataFrame):
            raise TypeError(f"a table takes a title and a DataFrame, not a {type(frame).__name__}")
        object.__setattr__(self, "frame", frame)
        for key in ("percent", "signed"):
            if isinstance(name := getattr(self, key), str):
                object.__setattr__(self, key, [name])
        names = list(self.frame.columns)
        if len(set(names)) < len(names) or not {*self.percent, *self.signed} <= set(names):
            raise ValueError(
                f"table {self.title!r} needs columns with different names, and percent and signed "
                f"as lists of them: it has {names}"
            )

    @property
    def bare(self) -> pd.DataFrame:
        """The figures unrounded, and the text without its marks."""
        return self.frame.map(_strip_cell_markup).rename(columns=_strip_cell_markup)

    def truncate(self) -> "DataTable":
        """The table cut to as many rows as anybody would read."""
        if (rows := len(self.frame)) <= _MOST_SHOWN:
            return self
        note = f"{self.note} These are the first {_MOST_SHOWN} of {rows:,} rows.".lstrip()
        return replace(self, frame=self.frame.head(_MOST_SHOWN), note=note)

    def columns(self) -> list[Column]:
        names = list(self.frame.columns)
        found = []
        while names:
            group = [name := names.pop(0)]
            if is_interval(*names):
                group, names = group + names[:2], names[2:]
            rows = list(zip(*(self.frame[one].tolist() for one in group), strict=True))
            numeric = all(_belongs_among_numbers(row[0]) for row in rows)
            cells = [self._cell(name, *row) for row in rows]
            found.append(Column(str(name).replace("_", " "), numeric, cells))
        return found

    def _cell(self, name: str, value: Any, *ends: Any) -> tuple[str, str]:
        if isinstance(value, bool):
            return "yes" if value else "no", ""
        if isinstance(value, int | float) and self.places is not None:
            return format_fixed(value, self.places), ""
        if not _is_number(value):
            return cell_text(value), ""
        percent, signed = name in self.percent, name in self.signed
        if isinstance(value, int) and not (ends or percent or signed) and value >= 0:
            return cell_text(value), ""  # a count may be too large for a float
        figure = Figure.of(value, *filter(_is_number, ends), percent=percent, signed=signed)
        return figure.text, figure.interval


def _is_number(cell: object) -> bool:
    return isinstance(cell, int | float) and not isinstance(cell, bool) and cell == cell


def _belongs_among_numbers(cell: Any) -> bool:
    """A number, a gap, or a label that is a numeral, as the outcome "12" is."""
    return cell.isdecimal() if isinstance(cell, str) else _is_number(cell) or pd.isna(cell)


def _strip_cell_markup(cell: object) -> object:
    return strip_markup(cell) if isinstance(cell, str) else cell


@dataclass(frozen=True)
class Tip:
    """A line of the crib sheet: Tip("Never call.", gain, "points a hand", "`expert`")."""

    advice: str
    worth: Estimate  # what following the advice gains
    unit: str
    against: str  # the opponents against whom it was measured
    percent: bool = False
    example: str = ""  # in cards

    def __post_init__(self) -> None:
        object.__setattr__(self, "worth", wording.figure(self.worth))

    def __str__(self) -> str:
        worth = wording.estimate(self.worth, self.unit, percent=self.percent, signed=True)
        return f"{self.advice} Worth {worth} against {self.against}."


@dataclass(frozen=True, eq=False)
class Finding:
    """`answer` is one sentence. `verdict` is a word or two that a test can compare.

    A user's study may give one thing in place of a list. Its tables may be DataFrames, its charts
    may be matplotlib figures, and either may be a result, such as that of `simulate`.
    """

    answer: str
    _: KW_ONLY
    verdict: str = ""
    gist: str = ""  # for page 1 of a report, where `answer` would be too much
    method: str = ""
    paragraphs: Sequence[str] = ()
    tables: Sequence[DataTable] = ()  # the first is the result's `.table`
    charts: Sequence[Chart] = ()  # the first is its `.plot()`, and a headline's is on the index
    tips: Sequence[Tip] = ()
    crib_tables: Sequence[DataTable] = ()  # small ones for the crib sheet, without intervals
    sample: str = ""  # "200,000 paired deals", or "exact"
    strategies: Sequence[str] = ()  # those that played
    is_open: bool = False  # the sample settled nothing, which a verdict of "undecided" implies
    footnote: str = ""  # explains a word of `gist` or `answer`, at the foot of page 1
    rough_gist: str = ""  # `gist` or `answer` in round figures, which `Study.find` fills in

    @property
    def front_page_text(self) -> str:
        return self.rough_gist or self.gist or self.answer

    def to_json(self) -> str:
        stored = {one.name: getattr(self, one.name) for one in fields(self)}
        stored["charts"] = [chart.to_json() for chart in self.charts]
        stored["tips"] = [asdict(tip) for tip in self.tips]
        for key in _TABLES:
            stored[key] = [
                {**vars(one), "frame": [[name, one.frame[name].tolist()] for name in one.frame]}
                for one in stored[key]
            ]
        return json.dumps(stored, default=_storable)

    @classmethod
    def from_json(cls, text: str) -> "Finding":
        stored = json.loads(text)
        stored["charts"] = [kinds.from_json(chart) for chart in stored["charts"]]
        stored["tips"] = [Tip(**tip) for tip in stored["tips"]]
        for key in _TABLES:
            stored[key] = [
                DataTable(**{**table, "frame": pd.DataFrame(dict(table["frame"]))})
                for table in stored[key]
            ]
        return cls(**stored)


def _storable(value: object) -> object:
    return value.item() if isinstance(value, np.generic) else None if value is pd.NA else str(value)


def map_chart_text(chart: Chart, change: Callable[[str], str]) -> Chart:
    """The chart, with each of its texts changed."""

    def change_texts(part: Any) -> Any:
        if isinstance(part, dict):
            return {key: change_texts(item) for key, item in part.items()}
        if isinstance(part, tuple):
            return [change_texts(item) for item in part]
        return change(part) if isinstance(part, str) else part

    return kinds.from_json(change_texts(chart.to_json()))


def drawable(chart: Chart) -> Chart:
    """A chart whose text is prose, with the marks taken out."""
    return map_chart_text(chart, with_signs)


@dataclass(frozen=True)
class Study:
    """A question, and the function that answers it. `asks` makes one."""

    name: str
    question: str
    run: Callable[[Context], Finding]
    covers: str = ""  # a common study that would only repeat this one, and so is not reported
    # Of a game for which it does not arise, it is neither listed nor reported.
    arises: Callable[[Game], bool] | None = None
    for_designers: bool = False

    def find(self, context: Context) -> Finding:
        """Run the study, and write out its figures: in full, and for page 1 in round figures."""
        with holding_figures():
            finding = self.run(context)
        if not isinstance(finding, Finding):
            raise TypeError(f"a study returns a Finding, not {type(finding).__name__}")
        finding = replace(finding, rough_gist=in_round_figures(finding.gist or finding.answer))
        unescaped = json.dumps(json.loads(finding.to_json()), ensure_ascii=False)
        return Finding.from_json(in_full(unescaped))


def asks(
    name: str,
    question: str,
    covers: str = "",
    arises: Callable[[Game], bool] | None = None,
    for_designers: bool = False,
) -> Callable[[Callable[[Context], Finding]], Study]:
    """Make a function from a `Context` to a `Finding` into one of a game's studies.

    A report leaves out the shared study that this `covers`, and this one unless `arises(game)`.
    """
    return lambda run: Study(name, question, run, covers, arises, for_designers)
