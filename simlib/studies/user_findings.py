"""What a user's study returned, checked and put in the form that simlib's own studies give.

Its text is not prose with marks: all of it is shown as it was written.
"""

import re
import reprlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from simlib.charts.kinds import Chart
from simlib.inputs.errors import InputError
from simlib.results.result import Result
from simlib.stats.intervals import Estimate
from simlib.studies.study import DataTable, Finding, Tip, drawable, map_chart_text
from simlib.text.markup import verbatim

_MOST_CELLS = 1_000_000  # a page carries each of its tables whole, as CSV
_SHARES = ("probability", "win_share")  # columns of results


def _wrong_type_error(what: str, wanted: str, found: object) -> InputError:
    kind = type(found).__name__
    told = reprlib.repr(found) if isinstance(found, str | Real | None) else f"a {kind}"
    return InputError(f"{what} must be {wanted}, not {told}")


def _as_list(given: Any) -> list[Any]:
    """A list, from one thing or from several."""
    if isinstance(given, np.ndarray):  # of axes
        return list(given.flat)
    is_one = isinstance(given, str | Mapping | pd.DataFrame | pd.Series)
    return (
        [] if given is None else [given] if is_one or not isinstance(given, Iterable) else [*given]
    )


def _normalise_text(what: str, given: object) -> str:
    if not isinstance(given, str):
        raise _wrong_type_error(what, "text", given)
    return verbatim(" ".join(given.split()))


def _normalise_paragraphs(given: object) -> list[str]:
    parts = [
        part
        for one in _as_list(given)
        for part in (re.split(r"\n\s*\n", one) if isinstance(one, str) else [one])
    ]
    return [text for part in parts if (text := _normalise_text("a paragraph", part))]


def _normalise_tip(tip: object) -> Tip:
    if not isinstance(tip, Tip):
        raise _wrong_type_error("a tip", "a Tip", tip)
    advice, unit = (
        _normalise_text("a tip's advice", tip.advice),
        _normalise_text("a tip's unit", tip.unit),
    )
    against, example = (
        _normalise_text("a tip's opponents", tip.against),
        _normalise_text("an example", tip.example),
    )
    return Tip(advice, tip.worth, unit, against, bool(tip.percent), example)


def _normalise_heading(name: object) -> str:
    parts = name if isinstance(name, tuple) else [name]
    return verbatim(" ".join(str(part) for part in parts if part != ""))


def _normalise_cell(cell: Any) -> object:
    if pd.api.types.is_scalar(cell) and pd.isna(cell):
        return None
    if isinstance(cell, np.bool_ | np.number):
        cell = cell.item()
    if isinstance(cell, int | float):
        return cell
    return float(cell) if isinstance(cell, Real) else verbatim(cell)


def _normalise_columns(frame: pd.DataFrame) -> Iterator[tuple[str, list[object]]]:
    """Each heading with its cells. An estimate makes three columns.

    The index comes first, unless it only numbers the rows.
    """
    index = frame.index
    if any(index.names) or not (index.empty or pd.api.types.is_integer_dtype(index)):
        for level, name in enumerate(index.names):
            if name is None or name not in list(frame.columns):
                unnamed = f"row {level + 1}" if index.nlevels > 1 else "row"
                cells = index.get_level_values(level).tolist()
                yield (
                    _normalise_heading(unnamed if name is None else name),
                    list(map(_normalise_cell, cells)),
                )
    for name, column in frame.items():
        heading = _normalise_heading(name)
        cells = column.tolist()
        if any(isinstance(cell, Estimate) for cell in cells):
            triples = [cell if isinstance(cell, Estimate) else [cell] * 3 for cell in cells]
            for end, values in zip(("", "_low", "_high"), zip(*triples, strict=True), strict=True):
                yield heading + end, list(map(_normalise_cell, values))
        else:
            yield heading, list(map(_normalise_cell, cells))


def _normalise_table(given: object, untitled: str) -> DataTable:
    if isinstance(given, Result):
        shares = [name for name in _SHARES if name in given.table]
        given = DataTable(given._title or untitled, given.table, shares)
    elif isinstance(given, pd.DataFrame | pd.Series):
        given = DataTable(untitled, given)
    if not isinstance(given, DataTable):
        raise _wrong_type_error(
            "a table", "a DataTable, a DataFrame or a result of simlib's", given
        )
    title = _normalise_text("a table's title", given.title) or untitled
    if given.frame.size > _MOST_CELLS:
        raise InputError(
            f"table {given.title!r} has {given.frame.size:,} cells, and the limit is "
            f"{_MOST_CELLS:,}: sum it up first"
        )
    columns = list(_normalise_columns(given.frame))
    frame = pd.DataFrame({place: cells for place, (_, cells) in enumerate(columns)})
    frame.columns = [heading for heading, _ in columns]
    percent, signed = (
        list(map(_normalise_heading, names)) for names in (given.percent, given.signed)
    )
    return DataTable(title, frame, percent, signed, _normalise_text("a table's note", given.note))


def _normalise_tables(given: list[Any]) -> list[DataTable]:
    """The tables, each under a different title, since a result has its tables by title."""
    tables: dict[str, DataTable] = {}
    for number, one in enumerate(given, 1):
        table = _normalise_table(one, f"Table {number}")
        while table.title in tables:
            table = replace(table, title=f"{table.title} ({number})")
        tables[table.title] = table
    return list(tables.values())


def _normalise_chart(given: object, question: str) -> Chart:
    if isinstance(given, Result):
        if given._chart is None:
            raise InputError("a result among its charts has no chart: give it as a table")
        given = given._chart()
    if not isinstance(given, Chart):
        from simlib.charts.capture import capture_figure, figure_of  # matplotlib is slow to import

        if (figure := figure_of(given)) is None:
            raise _wrong_type_error(
                "a chart", "one of simlib.findings, a matplotlib figure or a result", given
            )
        given = capture_figure(figure, question)
    return map_chart_text(given, verbatim)


def normalise_finding(returned: object, question: str) -> Finding:
    """The finding, once it is certain that it can be stored and drawn."""
    if not isinstance(returned, Finding):
        raise _wrong_type_error(
            "what it returns", 'a simlib.findings.Finding("The answer.")', returned
        )
    if not (answer := _normalise_text("the answer", returned.answer)):
        raise _wrong_type_error("the answer", "a sentence", returned.answer)
    if not isinstance(returned.verdict, str):
        raise _wrong_type_error("the verdict", "text", returned.verdict)
    tables, drawn = _as_list(returned.tables), _as_list(returned.charts)
    if isinstance(returned.charts, tuple) and not drawn:  # not given
        drawn = [one for one in tables if isinstance(one, Result) and one._chart]
    finding = Finding(
        answer,
        verdict=returned.verdict,
        method=_normalise_text("the method", returned.method),
        paragraphs=_normalise_paragraphs(returned.paragraphs),
        tables=_normalise_tables(tables),
        # Several axes can be of one figure.
        charts=list(dict.fromkeys(_normalise_chart(one, question) for one in drawn)),
        tips=list(map(_normalise_tip, _as_list(returned.tips))),
        crib_tables=_normalise_tables(_as_list(returned.crib_tables)),
        sample=_normalise_text("the sample", returned.sample),
        strategies=[
            _normalise_text("a strategy's name", one) for one in _as_list(returned.strategies)
        ],
    )
    finding = Finding.from_json(finding.to_json())
    for table in (*finding.tables, *finding.crib_tables):
        table.truncate().columns()
    for chart in finding.charts:
        drawable(chart).svg()
    return finding
