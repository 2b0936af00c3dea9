"""`tournament`: all against all."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from itertools import combinations, permutations

import pandas as pd

from simlib.charts.kinds import Chart, Dots, Series
from simlib.core.errors import InputError
from simlib.lab import request
from simlib.lab.display import estimate
from simlib.lab.keeping import carry_out, seed_for
from simlib.lab.pairing import Paired
from simlib.lab.request import Count, Rules
from simlib.lab.result import Result
from simlib.runs.cluster import Scheduler
from simlib.runs.crew import Crew
from simlib.runs.duel import Duel
from simlib.runs.entrants import Entrant, Named, read_entrants, strategy_names
from simlib.runs.job import Job
from simlib.runs.progress import progress
from simlib.runs.store.folder import Place
from simlib.runs.store.plan import Plan
from simlib.stats.ratings import Meeting, ratings

MATCHES = 2_500
_APART = 10**15  # each pair has its own stretch of deals, so that the pairs are independent


class Standings(Result):
    """Ratings in `.table`; each meeting's share of wins in `.pairs`, and as a `.matrix`."""

    @property
    def matrix(self) -> pd.DataFrame:
        """The row's share of wins against the column."""
        order = list(self.table["strategy"])
        shares = self.pairs.pivot(index="first", columns="second", values="win_share")
        return shares.reindex(index=order, columns=order)

    def _shown(self) -> pd.DataFrame:
        shown = super()._shown()
        shares = {(a, b): estimate(*share) for a, b, *share in self.pairs.itertuples(index=False)}
        for other in self.table["strategy"]:
            shown[f"v {other}"] = [shares.get((one, other), "") for one in self.table["strategy"]]
        return shown


def tournament(
    game: str,
    strategies: Named | Iterable[Named] | None = None,
    *,
    hands: Count = None,
    matches: Count = None,
    players: int | str | None = None,
    rules: Rules = None,
    seed: int | str | None = None,
    workers: int | str | None = None,
    out: Place | None = None,
    scheduler: Scheduler = None,
) -> Standings:
    """`compare` every pair of `strategies`, by default the game's own, and rate them.

    `out` is a folder that keeps the work, to resume or extend. `scheduler` is Dask's.
    """
    setup = request.contest_setup(game, rules, players)
    entrants = read_entrants(
        setup.game, strategy_names(setup.game) if strategies is None else strategies
    )
    labels = [entrant.label for entrant in entrants]
    if len(labels) < 2 or len(set(labels)) < len(labels):
        raise InputError(f"a tournament needs two or more different strategies, not {labels}")
    asked, in_match = request.read_length(hands, matches)
    n, chosen = asked or request.usual_length(entrants, MATCHES), seed_for(out, seed)
    table = (entrants[0],) * setup.players
    job = Job(setup.game.name, setup.settings, table, chosen, in_match is not False)
    plan = Plan("tournament", request.heading(setup), job, entrants)
    return carry_out(plan, partial(_play, job, entrants, n), out, workers, scheduler)


def _play(job: Job, entrants: list[Entrant], n: int, crew: Crew) -> Standings:
    setup, labels = job.setup, [entrant.label for entrant in entrants]
    # With more than two sides, one among many is not the mirror of many round one.
    pairs = list((combinations if setup.sides == 2 else permutations)(range(len(labels)), 2))
    meetings, rows = [], []
    with progress(n * len(pairs), "deals") as advance:
        for number, (first, second) in enumerate(pairs):
            rivals = replace(job, entrants=(entrants[second],) * setup.players)
            duel, start = Duel(rivals, entrants[first]), number * _APART
            paired = Paired(duel, n, crew.tally(duel, range(start, start + n), advance))
            share, low, high = paired.estimate("win_share")
            meetings.append(Meeting(first, second, share, paired.trials))
            rows.append((labels[first], labels[second], share, low, high))
            if setup.sides == 2:
                rows.append((labels[second], labels[first], 1 - share, 1 - high, 1 - low))
    rated = pd.DataFrame(
        ratings(meetings, len(labels), setup.sides), columns=["rating", "low", "high"]
    )
    rated.insert(0, "strategy", labels)
    rated = rated.sort_values("rating", ascending=False, ignore_index=True)
    title = (
        f"{request.heading(setup)}: {request.counted(n, job.noun)} from each side, for each pair"
    )

    def chart() -> Chart:
        series = Series("rating", rated["rating"], rated["low"], rated["high"])
        return Dots(title, rated["strategy"], series, "Elo rating", 0)

    return Standings(
        rated,
        title,
        [
            f"Ratings are Elo. The rest are shares of wins, and {1 / setup.sides:.3g} is even.",
            f"95% intervals in brackets. Seed {job.seed}.",
        ],
        chart,
        game=setup.game.name,
        rules=setup.settings,
        players=setup.players,
        seed=job.seed,
        unit=job.noun,
        n=n,
        seconds=crew.seconds,
        pairs=pd.DataFrame(rows, columns=["first", "second", "win_share", "low", "high"]),
    )
