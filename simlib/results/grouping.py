"""`group`: the mean of any column of some rows, by any others."""

import ast
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pandas.api.types import is_bool_dtype, is_numeric_dtype

from simlib.inputs.errors import InputError, unknown
from simlib.results.grouped import GroupedResult, free_names
from simlib.runs.chains import chain_of_each, units_of_chain
from simlib.stats.groups import GroupMeans
from simlib.text.words import plural

By = str | Sequence[str]

_SUMS = ("n", "value", "low", "high")
_MOST_LEVELS = 500  # of a column that is not a number


class RowSource(NamedTuple):
    """The rows to group, and how to speak of them."""

    batches: Iterable[pd.DataFrame]  # in order, with no unit split
    unit: str  # the column that numbers the units, which are deals or matches
    is_chained: bool  # whether units share chains of inferred deals
    heading: str
    noun: str  # for so many rows, such as "{} of .hands"
    keys: Mapping[str, Any]  # for the result
    shares: Collection[str] = ()  # columns that lie from 0 to 1, though they are not flags
    percents: Collection[str] = ()  # others that are drawn as percentages


def _for_arithmetic(values: pd.Series) -> pd.Series:
    """Numbers in a type that will not overflow, and not as categories, which `by` gives."""
    kind = values.dtype
    if isinstance(kind, pd.CategoricalDtype) and is_numeric_dtype(kind := kind.categories.dtype):
        if is_bool_dtype(kind):
            return values.eq(True)
        values = values.astype(float if values.hasnans else kind)
    return values.astype(np.int64) if values.dtype.kind == "i" else values


def _evaluate(rows: pd.DataFrame, text: str) -> pd.Series:
    if text in rows:
        return rows[text]
    plain = pd.DataFrame(
        {name: _for_arithmetic(rows[name]) for name in _names_in(text, list(rows))}
    )
    try:
        values = plain.eval(text, engine="python")
    except Exception as error:  # pandas refuses an expression with errors of many kinds
        raise InputError(f"{text!r} cannot be worked out: {error}") from None
    if not isinstance(values, pd.Series) or not values.index.equals(rows.index):
        raise InputError(f"{text!r} does not give a value for each row")
    return values


def _names_in(text: str, known: Collection[str]) -> set[str]:
    if text in known:
        return {text}
    try:
        nodes = list(ast.walk(ast.parse(text.strip(), mode="eval")))
    except (SyntaxError, ValueError, RecursionError):
        raise unknown("column", text, known) from None
    called = {node.func for node in nodes if isinstance(node, ast.Call)}
    if any(isinstance(one, ast.Attribute) and not _is_of_text(one) for one in called):
        raise InputError(f"{text!r} must go by one row at a time, since rows come in batches")
    names = {node.id for node in nodes if isinstance(node, ast.Name) and node not in called}
    for name in sorted(names - {*known}):
        raise unknown("column", name, known)
    return names


def _is_of_text(method: ast.Attribute) -> bool:
    """Whether it is like `cards_dealt.str.contains`. Others, like `mean`, look beyond one row."""
    return isinstance(method.value, ast.Attribute) and method.value.attr == "str"


def _whole_chains(batches: Iterable[pd.DataFrame], unit: str) -> Iterator[pd.DataFrame]:
    """The same rows, in batches that cut no chain."""
    held: list[pd.DataFrame] = []
    for batch in filter(len, batches):
        rows = pd.concat([*held, batch], ignore_index=True)
        is_last = rows[unit] >= units_of_chain(int(rows[unit].iloc[-1])).start
        yield rows[~is_last]
        held = [rows[is_last]]
    yield from held


class Grouping(NamedTuple):
    """What `group` was asked. Each part is a column, or an expression in columns."""

    by: list[str]
    column: str
    where: str | None

    @classmethod
    def read(cls, by: By, column: str, where: str | None) -> "Grouping":
        keys: list[Any] = list(by) if isinstance(by, list | tuple) else [by]
        given: dict[str, list[Any]] = {
            "by": keys,
            "column": [column],
            "where": [] if where is None else [where],
        }
        for name, texts in given.items():
            for text in texts:
                if not isinstance(text, str):
                    raise InputError(
                        f"{name} must be a column's name or an expression, like 'seat' or "
                        f"'score > 0', not {repr(text)[:60]}"
                    )
        return cls(list(dict.fromkeys(map(str, keys))), column, where)

    def columns(self, known: Collection[str]) -> set[str]:
        """Those of the `known` that it needs. Any other name is refused."""
        texts = [*self.by, self.column, *filter(None, [self.where])]
        return {name for text in texts for name in _names_in(text, known)}

    def _chosen(self, rows: pd.DataFrame) -> pd.DataFrame:
        if not self.where:
            return rows
        if not is_bool_dtype(is_wanted := _for_arithmetic(_evaluate(rows, self.where))):
            raise InputError(f"where must be true or false of a row, and {self.where!r} is not")
        return rows[is_wanted]

    def summarise(self, source: RowSource) -> GroupedResult:
        """A column that is not a number gives the share of each of its values."""
        *by, level = free_names([*self.by, self.column], _SUMS)
        means = GroupMeans()
        levels: list[Any] = []
        is_rate = self.column in source.shares
        batches = (
            _whole_chains(source.batches, source.unit) if source.is_chained else source.batches
        )
        for rows in filter(len, map(self._chosen, batches)):
            values = _evaluate(rows, self.column)
            rows, values = (
                (rows[values.notna()], values.dropna()) if values.hasnans else (rows, values)
            )
            if is_numeric_dtype(values := _for_arithmetic(values)):
                is_rate = is_rate or is_bool_dtype(values)
                columns: dict[Any, np.ndarray] = {None: values.to_numpy()}
            else:
                columns = self._indicators(values, levels)
            keys = {name: _evaluate(rows, text) for name, text in zip(by, self.by, strict=True)}
            units = rows[source.unit].to_numpy()
            clusters = chain_of_each(units) if source.is_chained else units
            means.add(pd.DataFrame(keys, index=rows.index), clusters, columns)
        if not means.sizes.sum():
            raise InputError(f"there are no rows to group{self._where_clause}")
        is_rate = is_rate or bool(levels)
        parts = []
        for one in levels or [None]:
            part = means.keys()
            if levels:
                part[level] = pd.Categorical([one] * len(part), levels)
            part["n"] = means.sizes
            part[list(_SUMS[1:])] = means.estimates(one, is_rate)
            parts.append(part)
        by += [level] if levels else []
        return self._result(pd.concat(parts).sort_values(by), by, source, is_rate, means)

    def _indicators(self, values: pd.Series, levels: list[Any]) -> dict[Any, np.ndarray]:
        """Whether each row has each value. `levels` gains those that are new."""
        declared = pd.Categorical(values)
        found = declared.remove_unused_categories()
        met = {*levels, *found.categories}
        in_order = [name for name in declared.categories if name in met]
        levels[:] = in_order if len(in_order) == len(met) else sorted(met)
        if len(levels) > _MOST_LEVELS:
            raise InputError(
                f"{self.column!r} has over {_MOST_LEVELS} values, and is not a number: ask about "
                "one thing that is true or false of it"
            )
        return {name: found.codes == code for code, name in enumerate(found.categories)}

    @property
    def _where_clause(self) -> str:
        return f" where {self.where}" if self.where else ""

    def _result(
        self,
        table: pd.DataFrame,
        by: list[str],
        source: RowSource,
        is_rate: bool,
        means: GroupMeans,
    ) -> GroupedResult:
        keys = f" by {' and '.join(self.by)}" if self.by else ""
        count = source.noun.format(plural(int(means.sizes.sum()), "row"))
        title = f"{source.heading}: {self.column}{keys}, over {count}{self._where_clause}"
        label = f"{'share' if is_rate else 'mean'}: {self.column}"
        notes = [
            f"value is the {'share' if is_rate else 'mean'} over n rows. The 95% intervals in "
            "brackets allow for rows that share a deal or a match."
        ]
        is_share = is_rate or self.column in source.percents
        return GroupedResult(table, by, label, is_share, title, notes, **source.keys)
