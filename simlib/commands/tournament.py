"""`tournament`: all against all."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from itertools import combinations, permutations

import pandas as pd

from simlib import rulebook
from simlib.charts.kinds import Chart, Dots, Series
from simlib.commands.plan import Plan, command
from simlib.core.setup import Rules, Setup
from simlib.inputs.arguments import Count, read_length
from simlib.inputs.errors import InputError, about
from simlib.parallel.pool import Pool
from simlib.parallel.progress import progress
from simlib.results.duel_estimates import DuelEstimates
from simlib.results.standings import Standings
from simlib.results.storing import run_stored
from simlib.runs.cluster.pool import Scheduler
from simlib.runs.duel import Duel
from simlib.runs.job import Job
from simlib.runs.store.folder import Place, seed_for
from simlib.runs.store.resuming import StoredRequest
from simlib.stats.ratings import PairResult, elo_ratings
from simlib.strategies.spec import (
    StrategyArgument,
    StrategySpec,
    default_run_length,
    policies,
    read_strategies,
)
from simlib.text.words import plural, singular_of

MATCHES = 2_500
_APART = 10**15  # each pair has its own stretch of deals, so that the pairs are independent


@command
def tournament(
    game: str,
    strategies: StrategyArgument | Iterable[StrategyArgument] | None = None,
    *,
    hands: Count = None,
    matches: Count = None,
    players: int | str | None = None,
    rules: Rules = None,
    seed: int | str | None = None,
    workers: int | str | None = None,
    out: Place | None = None,
    scheduler: Scheduler = None,
) -> Plan[Standings]:
    """`compare` every pair of `strategies`, by default the game's own, and rate them.

    `out` is a folder that keeps the work, to resume or extend. `scheduler` is Dask's.
    """
    setup = Setup.for_contest(rulebook.find(game), rules, players)
    specs = read_strategies(
        setup.game, [*policies(setup.game), "search"] if strategies is None else strategies
    )
    labels = [spec.label for spec in specs]
    if len(labels) < 2 or len(set(labels)) < len(labels):
        with about("strategies"):
            raise InputError(f"a tournament needs two or more different strategies, not {labels}")
    n, in_match = read_length(hands, matches, usually_matches=True)
    n = n or default_run_length(specs, MATCHES)
    job = Job.of_one_strategy(setup, specs[0], seed_for(out, seed), in_match)
    request = StoredRequest("tournament", job, specs)
    task = partial(_play, job, specs, n)
    return Plan.at(
        setup,
        partial(run_stored, request, task, out, workers, scheduler),
        strategies=specs,
        settled={job.noun: n},
        metrics=["rating"],
        headline=["rating"],
    )


def _play(job: Job, specs: list[StrategySpec], n: int, pool: Pool) -> Standings:
    setup = job.setup
    labels = [spec.label for spec in specs]
    # With more than two sides, one among many is not the mirror of many round one.
    pairs = list((combinations if setup.sides == 2 else permutations)(range(len(labels)), 2))
    meetings, rows = [], []
    with progress(n * len(pairs), "deals") as advance:
        for number, (first, second) in enumerate(pairs):
            rivals = replace(job, specs=(specs[second],) * setup.players)
            duel = Duel(rivals, specs[first])
            start = number * _APART
            paired = DuelEstimates(duel, n, pool.tally(duel, range(start, start + n), advance))
            share, low, high = paired.estimate("win_share")
            meetings.append(PairResult(first, second, share, paired.trials))
            rows.append((labels[first], labels[second], share, low, high))
            if setup.sides == 2:
                rows.append((labels[second], labels[first], 1 - share, 1 - high, 1 - low))
    rated = pd.DataFrame(
        elo_ratings(meetings, len(labels), setup.sides), columns=["rating", "low", "high"]
    )
    rated.insert(0, "strategy", labels)
    rated = rated.sort_values("rating", ascending=False, ignore_index=True)
    title = f"{setup.heading}: {plural(n, singular_of(job.noun))} from each side, for each pair"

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
        seconds=pool.seconds,
        pairs=pd.DataFrame(rows, columns=["first", "second", "win_share", "low", "high"]),
    )
