"""A run's estimates, laid out for people: first who won, and the rest on request."""

from collections.abc import Iterable, Sequence

import pandas as pd

from simlib.results.display import GAP, as_text, split_to_width, width_of, wrap_column
from simlib.results.summary import named_metrics
from simlib.runs.tally import Shape
from simlib.stats.intervals import Estimate
from simlib.text.numbers import format_estimate
from simlib.text.words import printable

_NARROWEST_NAME = 20

Figures = dict[str, list[Estimate]]  # by metric, and then by player


def by_metric(table: pd.DataFrame) -> Figures:
    figures: Figures = {}
    for metric, *ends in table[["metric", "value", "low", "high"]].itertuples(index=False):
        figures.setdefault(metric, []).append(Estimate(*ends))
    return figures


def _sides(figures: Figures) -> list[range]:
    """Each side's players. A stored run has no game to ask, but only partners share a win."""
    wins = figures["win"]
    players = len(figures["win"])
    unwon = figures["tie"][0].value + figures["capped"][0].value
    sides = players
    if sum(win.value for win in wins) + unwon > 1 + 1e-9:
        sides = next((count for count in range(2, players) if wins[count:] == wins[:-count]), sides)
    return [range(first, players, sides) for first in range(sides)]


def _join_partners(cells: Iterable[str]) -> str:
    """Join the partners' cells with "and", or give just one if they agree."""
    return " and ".join(dict.fromkeys(cells))


def _amount_metrics(figures: Figures, shape: Shape) -> list[str]:
    """The score, unless it only repeats the wins, and what else a match is counted in."""
    names = ["score"]
    if [one.value for one in figures["score"]] == [one.value for one in figures["win"]]:
        names = []
    for name, table, metric in named_metrics(shape):
        if table == "matches" and not metric.is_rate and name not in ("score", "hands"):
            names.append(name)
    return list(dict.fromkeys(names))


def headline(figures: Figures, labels: Sequence[str], shape: Shape) -> pd.DataFrame:
    """A row for each side, with how its matches ended, or in a run of hands its hands."""
    sides = _sides(figures)
    unit = list(shape)[-1]
    who = "player" if len(sides) == len(labels) else "players"
    columns = {
        who: [_join_partners(map(str, side)) for side in sides],
        "strategy": [
            _join_partners(printable(labels[player]) for player in side) for side in sides
        ],
    }

    def cells(metric: str, percent: bool) -> list[str]:
        return [
            _join_partners(
                format_estimate(*figures[metric][player], percent=percent) for player in side
            )
            for side in sides
        ]

    columns[f"{unit} won"] = cells("win", percent=True)
    columns |= {name: cells(name, percent=False) for name in _amount_metrics(figures, shape)}
    for metric, heading in {"tie": "tied", "capped": "capped", "passed": "passed"}.items():
        if any(one.value for one in figures.get(metric, ())):
            columns[heading] = cells(metric, percent=True)
    return pd.DataFrame(columns)


def headline_text(shown: pd.DataFrame, width: int) -> str:
    """Long names of strategies are wrapped, so that the wins stay beside them."""
    who, _, won = shown.columns[:3]
    numbers = {"player", *shown.columns[2:]}
    taken = width_of(shown[[who, won]]) + len(GAP)
    first, *rest = split_to_width(
        wrap_column(shown, "strategy", max(width - taken, _NARROWEST_NAME)), width
    )
    blocks = [first, *(one[one[who] != ""] for one in rest)]
    return "\n\n".join(as_text(block, numbers) for block in blocks)


def every_metric_text(figures: Figures, width: int) -> str:
    shown = pd.DataFrame(
        {"metric": metric}
        | {f"player {player}": format_estimate(*one) for player, one in enumerate(estimates)}
        for metric, estimates in figures.items()
    )
    return "\n\n".join(as_text(block, list(shown)[1:]) for block in split_to_width(shown, width))
