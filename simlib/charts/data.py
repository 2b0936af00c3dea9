"""What a chart holds, in each of the layouts that can be drawn."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, asdict, dataclass
from typing import Any, ClassVar

from simlib.text.numbers import Figure

_MOST_IN_ALT_TEXT = 8  # values of a series; of more, it gives only the extremes

Numbers = Any  # given as any iterable of numbers; kept as a tuple of floats and None
Labels = Any  # given as any iterable; kept as a tuple of strings
SomeSeries = Any  # given as one Series, several, or the values of one; kept as a tuple


def _numbers(values: Iterable[Any]) -> tuple[float | None, ...]:
    floats = (math.nan if str(value) in ("None", "<NA>") else float(value) for value in values)
    return tuple(number if math.isfinite(number) else None for number in floats)


def _set_fields(owner: object, **fields: object) -> None:
    """Set fields of a frozen dataclass."""
    for name, value in fields.items():
        object.__setattr__(owner, name, value)


@dataclass(frozen=True)
class Series:
    """Values, with the ends of their intervals unless they are exact.

    In place of `low` and `high`, each value may be a `(value, low, high)`.
    """

    name: str
    values: Numbers
    low: Numbers = None
    high: Numbers = None

    def __post_init__(self) -> None:
        values = list(self.values)
        if self.low is None and values and all(isinstance(one, tuple) for one in values):
            values, low, high = map(list, zip(*values, strict=True))
            _set_fields(self, low=low, high=high)
        _set_fields(self, name=str(self.name), values=_numbers(values))
        if (self.low is None) != (self.high is None):
            raise ValueError(f"series {self.name!r} needs both low and high, or neither")
        if self.low is not None:
            _set_fields(self, low=_numbers(self.low), high=_numbers(self.high))
            if not len(self.values) == len(self.low) == len(self.high):
                raise ValueError(f"series {self.name!r} needs a low and a high for each value")

    def text(self, place: int, percent: bool) -> str:
        """One value, rounded to what its interval supports."""
        value = self.values[place]
        bounds = () if self.low is None else (self.low[place], self.high[place])
        return "" if value is None else Figure.of(value, *bounds, percent=percent).text


@dataclass(frozen=True)
class ChartData:
    """What every chart has: a title, alt text and a form in JSON."""

    title: str
    _: KW_ONLY
    percent: bool = False
    solid: ClassVar[bool] = False  # bars from zero, in place of points

    @property
    def alt(self) -> str:
        return f"{self.title.rstrip('.')}. {self._description()}"

    def to_json(self) -> dict[str, Any]:
        return {"kind": type(self).__name__, **asdict(self)}

    def _description(self) -> str:
        raise NotImplementedError

    def _set_series(self, series: SomeSeries, places: int) -> None:
        several = (series,) if isinstance(series, Series) else tuple(series)
        if several and not any(isinstance(one, Series) for one in several):
            several = (Series("", several),)
        if not several or any(len(one.values) != places for one in several):
            raise ValueError(f"chart {self.title!r} needs one or more series of {places} values")
        _set_fields(self, series=several)

    def _describe_series(self, series: Iterable[Series], labels: Sequence[str]) -> str:
        sentences = []
        for one in series:
            known = [place for place, value in enumerate(one.values) if value is not None]
            lead = ""
            if len(known) > _MOST_IN_ALT_TEXT:
                ranked = sorted(known, key=one.values.__getitem__)
                known, lead = [ranked[0], ranked[-1]], ", lowest and highest"
            told = "; ".join(f"{labels[at]}: {one.text(at, self.percent)}" for at in known)
            sentences.append(f"{one.name}{lead} ({told or 'no values'}).".lstrip(", "))
        return " ".join(sentences)


@dataclass(frozen=True)
class InRows(ChartData):
    """What Bars and Dots share: a row for each label, and a line to mark `reference`."""

    labels: Labels
    series: SomeSeries
    value_label: str
    reference: float | None = None
    _: KW_ONLY
    log: bool = False

    def __post_init__(self) -> None:
        _set_fields(
            self, labels=tuple(map(str, self.labels)), reference=_numbers([self.reference])[0]
        )
        self._set_series(self.series, len(self.labels))

    def _description(self) -> str:
        values = self._describe_series(self.series, self.labels)
        return f"{type(self).__name__} showing {self.value_label}. {values}"


@dataclass(frozen=True)
class AlongAxis(ChartData):
    """What Lines and Columns share: values over the numbers `x`."""

    x: Numbers
    series: SomeSeries
    x_label: str
    value_label: str
    reference: float | None = None
    _: KW_ONLY
    log: bool = False
    log_x: bool = False

    def __post_init__(self) -> None:
        _set_fields(self, x=_numbers(self.x), reference=_numbers([self.reference])[0])
        if None in self.x:
            raise ValueError(f"chart {self.title!r} has an x that is not a finite number")
        self._set_series(self.series, len(self.x))

    def _description(self) -> str:
        values = self._describe_series(self.series, [f"at {Figure.of(x).text}" for x in self.x])
        return f"{type(self).__name__} showing {self.value_label} by {self.x_label}. {values}"


@dataclass(frozen=True)
class InPlane(ChartData):
    """Scatter's data: points from pairs of `x` and `series`, over a faint `crowd` of (x, y)."""

    x: SomeSeries
    series: SomeSeries
    x_label: str
    value_label: str
    crowd: Any = ()
    crowd_label: str = ""

    def __post_init__(self) -> None:
        _set_fields(self, x=tuple(self.x), series=tuple(self.series))
        _set_fields(self, crowd=tuple(map(_numbers, self.crowd)))
        if [len(one.values) for one in self.x] != [len(one.values) for one in self.series]:
            raise ValueError(f"chart {self.title!r} needs an x for each value")

    def _description(self) -> str:
        points = [
            f"{y.name}: {y.text(at, self.percent)} at {x.text(at, self.percent)}"
            for x, y in zip(self.x, self.series, strict=True)
            for at in range(len(y.values))
        ]
        return f"Points showing {self.value_label} by {self.x_label}. {'; '.join(points)}."


@dataclass(frozen=True)
class InGrid(ChartData):
    """Heatmap's data: `values[row][column]`. Colours diverge from `centre` if it is given."""

    rows: Labels
    columns: Labels
    values: Any
    row_label: str
    column_label: str
    value_label: str
    centre: float | None = None

    def __post_init__(self) -> None:
        grid = getattr(self.values, "values", self.values)  # a DataFrame iterates over its names
        _set_fields(self, rows=tuple(map(str, self.rows)), columns=tuple(map(str, self.columns)))
        _set_fields(self, values=tuple(map(_numbers, grid)), centre=_numbers([self.centre])[0])
        if [len(row) for row in self.values] != [len(self.columns)] * len(self.rows):
            raise ValueError(f"chart {self.title!r} needs a value for each row and column")

    def _description(self) -> str:
        cells = Series("Values", [value for row in self.values for value in row])
        places = [f"{row} and {column}" for row in self.rows for column in self.columns]
        axes = f"{self.row_label} and {self.column_label}"
        values = self._describe_series([cells], places)
        return f"Heat map showing {self.value_label} by {axes}. {values}"
