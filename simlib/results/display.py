"""Tables as text, CSV and JSON."""

import math
import re
import textwrap
from collections.abc import Collection, Iterable

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from simlib.text.numbers import format_estimate, format_exact
from simlib.text.words import printable

GAP = "  "  # between columns
# The signs at the end become + and - where the output's encoding lacks them.
_FORMULA = re.compile(r"\s*[=+\-@\t\r±−–—]")
# Less than `printable` spells out, since some scripts need their joiners.
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\u2028-\u202e\u2066-\u2069]")


def cell_text(value: object) -> str:
    if value is None or value is pd.NA or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int):
        return f"{value:,}"
    if isinstance(value, float):
        return format_exact(value)
    return str(value)


def is_interval(low: object = "", high: object = "", *_: object) -> bool:
    """Whether columns of these names hold the interval of the column before them."""
    return str(low).endswith("low") and high == str(low).removesuffix("low") + "high"


def number_columns(table: pd.DataFrame) -> list[str]:
    """The columns that hold nothing but numbers and gaps, whatever their dtype."""
    kinds = ("integer", "floating", "mixed-integer-float")
    return [name for name in table if infer_dtype(table[name].dropna().tolist()) in kinds]


def format_table(table: pd.DataFrame) -> pd.DataFrame:
    """Every cell as text, with `low` and `high` folded into the estimate before them."""
    shown = {name: [cell_text(cell) for cell in table[name].tolist()] for name in table}
    names = list(table.columns)
    for place, name in enumerate(names[1:-1], 1):
        if is_interval(name, names[place + 1]):
            value, low, high = names[place - 1 : place + 2]
            rows = zip(table[value], table[low], table[high], strict=True)
            shown[value] = ["" if pd.isna(row[0]) else format_estimate(*row) for row in rows]
            del shown[low], shown[high]
    return pd.DataFrame(shown)


def wrap_column(shown: pd.DataFrame, column: str, width: int) -> pd.DataFrame:
    """Wrap what is too long for `column` into further rows that are otherwise blank."""
    rows = []
    for row in shown.to_dict("records"):
        first, *rest = textwrap.wrap(row[column], width, subsequent_indent="  ") or [""]
        rows += [{**row, column: first}, *({column: line} for line in rest)]
    return pd.DataFrame(rows, columns=shown.columns).fillna("")


def width_of(shown: pd.DataFrame) -> int:
    """How many characters `as_text` needs for a line."""
    widths = [max(len(printable(cell)) for cell in [name, *shown[name]]) for name in shown]
    return sum(widths) + len(GAP) * (len(widths) - 1)


def as_text(shown: pd.DataFrame, numbers: Collection[str] = ()) -> str:
    """A table of text in columns. Those named in `numbers` are set to the right."""
    if not len(shown):
        return ""
    columns = []
    for name in shown:
        align = str.rjust if name in numbers else str.ljust
        width = width_of(shown[[name]])
        columns.append([align(printable(cell), width) for cell in [name, *shown[name]]])
    return "\n".join(GAP.join(row).rstrip() for row in zip(*columns, strict=True))


def split_to_width(shown: pd.DataFrame, width: int) -> list[pd.DataFrame]:
    """Split a table too wide for `as_text` into several, which each repeat its first column."""
    first, *rest = shown.columns
    blocks = [[first]]
    for name in rest:
        if len(blocks[-1]) > 1 and width_of(shown[[*blocks[-1], name]]) > width:
            blocks.append([first])
        blocks[-1].append(name)
    return [shown[names] for names in blocks]


def paragraph(lines: Iterable[str], width: int) -> str:
    return "\n".join(
        textwrap.fill(printable(line), width, break_on_hyphens=False) for line in lines
    )


def json_ready(value: object) -> object:
    """`value` in the types of strict JSON, which has no NaN and no infinity."""
    if isinstance(value, pd.DataFrame):
        value = value.to_dict("records")
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, dict):
        return {str(key): json_ready(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [json_ready(item) for item in value]
    if value is pd.NA or (isinstance(value, float) and not math.isfinite(value)):
        return None
    return value if value is None or isinstance(value, int | float | str) else str(value)


def as_csv(table: pd.DataFrame) -> str:
    def inert(cell: object) -> object:
        if not isinstance(cell, str):
            return cell
        text = _CONTROL.sub(lambda found: printable(found[0]), cell)
        return f"'{text}" if _FORMULA.match(cell) else text

    safe = table.astype(object).map(inert).rename(columns=inert)
    return str(safe.to_csv(index=False, lineterminator="\n"))
