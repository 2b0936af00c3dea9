"""The long runs of replies that a built-in game ships: the `results.csv` of its recipe."""

from functools import cache
from pathlib import Path

import pandas as pd

from simlib import rulebook
from simlib.core.game import Game
from simlib.stats.intervals import Estimate
from simlib.studies.replies import Reply

STORED = "stored"  # as the `sample` of a finding that quotes them
_FIGURE = ["value", "low", "high"]


def command_for(game: Game) -> str:
    return f"simlib batch analyses/headroom-{game.name}.toml --out runs/headroom-{game.name}"


def _first_figure(rows: pd.DataFrame) -> Estimate | None:
    """The first, since `train` goes on to give that of the network that it started from."""
    return Estimate(*rows[_FIGURE].iloc[0].tolist()) if len(rows) else None


@cache
def stored_replies(game: Game) -> tuple[Reply, ...]:
    """A reply's name is the title of its runs. Each run has the target among its strategies."""
    path = Path(game.page).with_name("headroom.csv")
    if game.name not in rulebook.GAMES or not path.is_file():
        return ()
    table = pd.read_csv(path)
    named = table["strategies"].str.split(", ")
    table["target"] = named.str[0].where(table["command"] == "train", named.str[-1])
    replies = []
    for (name, target), rows in table.groupby(["title", "target"], sort=False):
        leads = rows.query("metric in ('score_difference', 'gain') and unit != 'matches'")
        shares = rows.query("metric == 'win_share' and unit != 'hands'")
        if lead := _first_figure(leads):
            replies.append(Reply(str(name), str(target), lead, _first_figure(shares)))
    return tuple(replies)
