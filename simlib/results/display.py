"""Tables as text, CSV and JSON."""

import math
import re
import textwrap
from collections.abc import Iterable

import numpy as np
import pandas as pd

from simlib.text.numbers import MINUS, format_with_interval
from simlib.text.words import printable

# The signs at the end become + and - where the output's encoding lacks them.
_FORMULA = re.compile(r"\s*[=+\-@\t\r±−–—]")
# Less than `printable` spells out, since some scripts need their joiners.
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\u2028-\u202e\u2066-\u2069]")
_NUMBER = re.compile(r"[-+]?\d[\d,.]*%?( \(.*\))?|")


def plain(value: object) -> str:
    if value is None or value is pd.NA or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int):
        return f"{value:,}"
    if isinstance(value, float):
        return f"{value:,.0f}" if 1e4 <= abs(value) < 1e18 else f"{value:.5g}"
    return str(value)


def estimate(value: float, low: float, high: float, percent: bool = False) -> str:
    """'4.21 (4.10 to 4.32)', or only the value where it is exact."""
    if not 0 < high - low < math.inf:
        return plain(float(value)) if low == high else f"{plain(float(value))} (no interval)"
    middle, ends = format_with_interval(value, low, high, percent=percent)
    return f"{middle} ({ends})".replace(MINUS, "-")


def readable(table: pd.DataFrame) -> pd.DataFrame:
    """Every cell as text, with `low` and `high` folded into the estimate before them."""
    shown = {name: [plain(cell) for cell in table[name].tolist()] for name in table}
    names = list(table.columns)
    for place, name in enumerate(names[1:-1], 1):
        if str(name).endswith("low") and names[place + 1] == name.removesuffix("low") + "high":
            value, low, high = names[place - 1 : place + 2]
            rows = zip(table[value], table[low], table[high], strict=True)
            shown[value] = ["" if pd.isna(row[0]) else estimate(*row) for row in rows]
            del shown[low], shown[high]
    return pd.DataFrame(shown)


def wrap_column(shown: pd.DataFrame, column: str, width: int) -> pd.DataFrame:
    """With what is too long for `column` carried on in rows that are otherwise blank."""
    rows = []
    for row in shown.to_dict("records"):
        first, *rest = textwrap.wrap(row[column], width, subsequent_indent="  ") or [""]
        rows += [{**row, column: first}, *({column: line} for line in rest)]
    return pd.DataFrame(rows, columns=shown.columns).fillna("")


def as_text(shown: pd.DataFrame) -> str:
    """A table of text in columns: numbers to the right, and words to the left."""
    if not len(shown):
        return ""
    columns = []
    for name in shown:
        cells = [printable(cell) for cell in [name, *shown[name]]]
        width = max(map(len, cells))
        numbers = all(_NUMBER.fullmatch(cell) for cell in cells[1:])
        columns.append([cell.rjust(width) if numbers else cell.ljust(width) for cell in cells])
    return "\n".join("  ".join(row).rstrip() for row in zip(*columns, strict=True))


def in_blocks(shown: pd.DataFrame, width: int) -> list[pd.DataFrame]:
    """A table too wide for `as_text` becomes several, which each repeat its first column."""
    first, *rest = shown.columns
    blocks = [[first]]
    for name in rest:
        lines = as_text(shown[[*blocks[-1], name]]).splitlines()
        if len(blocks[-1]) > 1 and max(map(len, lines)) > width:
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
