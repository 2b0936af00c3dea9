"""Results of every shape as one table, with a row for each figure."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd

from simlib.balancing.result import AS_THEY_ARE
from simlib.recipes.batch_folder import FinishedTask
from simlib.recipes.keys import format_value
from simlib.recipes.recipe import RunTable
from simlib.recipes.task import Task
from simlib.results.display import is_interval

FIGURE = ["subject", "metric", "value", "low", "high"]
_WHO = ("player", "seat", "hand")  # numbers that name, and do not measure
_NOTHING = math.nan, math.nan


def _melt(table: pd.DataFrame) -> Iterator[tuple[Any, ...]]:
    """Yield a row for each figure of a table.

    Words make the subject. Each column of numbers is a metric, with the interval after it.
    """
    names, numbers = list(table), list(table.select_dtypes("number"))
    # The first column names the rows, unless it is alone or has an interval.
    who = _WHO if len(names) == 1 or is_interval(*names[1:3]) else (*_WHO, names[0])
    labels = [n for n in names if n != "metric" and (n not in numbers or n in who)]
    rest = [name for name in names if name in numbers and name not in labels]
    groups = []
    while rest:
        width = 3 if is_interval(*rest[1:3]) else 1
        groups.append(rest[:width])
        rest = rest[width:]
    for row in table.to_dict("records"):
        words = [
            f"{n} {row[n]}" if n in (*numbers, "best") else format_value(row[n]) for n in labels
        ]
        for name, *ends in groups or [[""]]:
            metric = row.get("metric", name)
            metric = metric if name in ("value", metric) else f"{metric} {name}"
            interval = [row[end] for end in ends] or _NOTHING
            yield ", ".join(words), metric, row.get(name, math.nan), *interval


def figure_rows(outcome: FinishedTask, without: Sequence[str] = ()) -> pd.DataFrame:
    """A row for each figure of a run, leaving out the columns of its table in `without`."""
    result, command = outcome.result, outcome.task.command
    table = result.table.drop(columns=list(without))
    rows = list[tuple[Any, ...]]()
    if command == "odds":
        chances = table[["outcome", "probability", "low", "high"]].itertuples(index=False)
        rows = [("", *chance) for chance in chances]
    elif command == "score":
        for item, cards, points in table.itertuples(index=False):
            rows.append((f"{item} {cards}".strip(), "points", *[points] * 3))
        rows.append(("", "total", *[result.total] * 3))
    elif command == "balance":
        finalists = table[table["finalist"]].drop(columns=["matches", "finalist", "meets_goals"])
        rows = list(_melt(finalists.replace({"changes": {"": AS_THEY_ARE}})))
    elif command == "solve":
        rows = [
            ("" if seat == "both" else f"seat {seat}", *figure)
            for seat, *figure in table[["seat", *FIGURE[1:]]].itertuples(index=False)
        ]
    elif len(table):
        rows = list(_melt(table.drop(columns="why") if command == "advise" else table))
    found = pd.DataFrame(rows or [("", "", math.nan, *_NOTHING)], columns=FIGURE)
    return found.astype(dict.fromkeys(FIGURE[2:], float))


def run_columns(number: int, step: RunTable, task: Task) -> dict[str, Any]:
    """The columns that say what a run is."""
    return {
        "run": number,
        "title": step.title,
        "command": task.command,
        "game": task.game.name,
        "players": task.players,
        "rules": format_value(task.rules),
        "versus_rule": format_value(task.arguments.get("versus_rule", "")),
        "strategies": format_value([spec.label for spec in task.specs]),
        "point": task.order.label,
    }


def _sweep_columns(task: Task) -> dict[str, Any]:
    return {
        f"sweep.{key}": format_value(value) if isinstance(value, list | dict) else value
        for key, value in task.order.point.items()
    }


def tidy_table(
    steps: Sequence[RunTable], outcomes: Sequence[Sequence[FinishedTask]]
) -> pd.DataFrame:
    runs = [(step, one) for step, own in zip(steps, outcomes, strict=True) for one in own]
    axes = {key: pd.NA for _, outcome in runs for key in _sweep_columns(outcome.task)}
    rows = []
    for number, (step, outcome) in enumerate(runs, 1):
        task = outcome.task
        keys = vars(outcome.result)
        is_odds = task.command == "odds"
        before = run_columns(number, step, task) | axes | _sweep_columns(task)
        after = {
            "n": int(outcome.result.table["cases"][0]) if is_odds else keys.get("n", pd.NA),
            "unit": "hands" if is_odds else keys.get("unit", ""),
            "verdict": keys.get("verdict") or keys.get("category", ""),
            "seed": keys.get("seed"),
            "folder": task.folder,
        }
        rows += [before | figure | after for figure in figure_rows(outcome).to_dict("records")]
    table = pd.DataFrame(rows, dtype=object)
    # `n` stays as Python's integers, since a count of cases can pass 64 bits.
    whole = dict.fromkeys(["run", "players", "seed"], "Int64")
    return table.astype(whole | dict.fromkeys(FIGURE[2:], float))
