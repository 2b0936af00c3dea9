"""`tune`: a strategy's parameters searched by CMA-ES, and the winner measured afresh."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

from simlib import rulebook
from simlib.charts.kinds import Chart, Lines, Series
from simlib.commands.plan import Plan, command
from simlib.core.game import Game
from simlib.core.setup import Rules, Setup
from simlib.inputs.arguments import Count, read_length
from simlib.inputs.errors import InputError, about, unknown
from simlib.inputs.numbers import real_number, whole_number
from simlib.learning.tuning import POPULATION, Range, default_ranges, tune_parameters
from simlib.parallel.pool import Pool
from simlib.parallel.progress import progress
from simlib.results.duel_estimates import DuelEstimates, decisive_measure
from simlib.results.result import Result
from simlib.results.storing import run_stored
from simlib.runs.cluster.pool import Scheduler
from simlib.runs.duel import MEASURES, Duel
from simlib.runs.job import Job
from simlib.runs.store.folder import Place, seed_for
from simlib.runs.store.resuming import StoredRequest
from simlib.strategies.spec import StrategyArgument, StrategySpec, default_run_length, read_strategy
from simlib.text.numbers import format_estimate
from simlib.text.words import plural, singular_of

MATCHES = 1_000
FINAL_ROUNDS = 10  # times as many deals for the last measurement

Ranges = Mapping[str, Any] | Iterable[str] | None


def _parse_parameters(asked: Ranges) -> Mapping[str, Any]:
    """Read "NAME" or "NAME=LOW:HIGH", alone or in a list, into each name's range."""
    if asked is None or isinstance(asked, Mapping):
        return asked or {}
    parts = (str(one).partition("=") for one in ([asked] if isinstance(asked, str) else asked))
    return {name.strip(): ends if equals else None for name, equals, ends in parts}


def read_ranges(spec: StrategySpec, game: Game, asked: Ranges) -> dict[str, Range]:
    """The parameters to search, each with its start and its two ends."""
    known = spec.parameters(game)
    usual = default_ranges(spec, game)
    if not known:
        raise InputError(f"{spec.label} has no parameters to tune: try expert, or add some")
    ranges = {}
    for name, ends in (_parse_parameters(asked) or dict.fromkeys(known)).items():
        if name not in known:
            raise unknown(f"parameter of {spec.label}", name, known)
        parameter, start = known[name], usual[name].start
        if not isinstance(ends, Iterable):
            ends = usual[name][1:]
        pair = ends.split(":") if isinstance(ends, str) else ends
        limits = [real_number(f"each end of {name}", end, *parameter[1:3]) for end in pair]
        if len(limits) != 2 or limits[0] >= limits[1]:
            raise InputError(f"the range of {name} must be LOW:HIGH, like 0:10, not {ends!r}")
        ranges[name] = Range(min(max(start, limits[0]), limits[1]), *limits)
    return ranges


def _how_to_play(winner: StrategySpec) -> str:
    if winner.user and not winner.user.path:  # a function, which no command line can name
        values = ", ".join(f"{name}={value:.12g}" for name, value in winner.values.items())
        return f"functools.partial({winner.name}, {values})"
    return f"--strategy {winner.label}"


@command
def tune(
    game: str,
    strategy: StrategyArgument | None = None,
    *,
    against: StrategyArgument | None = None,
    parameters: Ranges = None,
    generations: int | str = 20,
    hands: Count = None,
    matches: Count = None,
    players: int | str | None = None,
    rules: Rules = None,
    seed: int | str | None = None,
    workers: int | str | None = None,
    out: Place | None = None,
    scheduler: Scheduler = None,
) -> Plan[Result]:
    """Search for the parameters that do best `against` a strategy, by default the untuned one.

    `parameters` names those to search, or maps each to its (low, high). Each candidate plays
    `hands` or `matches` from each side. `.strategy` is the winner, as `strategies` accepts it.
    `out` is a folder that keeps the work, to resume or extend. `scheduler` is Dask's.

    With no range, a parameter is searched twice its default's size, or at least 1, on either side,
    so it may go negative. One whose default is a whole number stays whole.
    """
    setup = Setup.for_contest(rulebook.find(game), rules, players)
    spec = read_strategy(setup.game, strategy)
    rival = spec if against is None else read_strategy(setup.game, against, "against")
    with about("parameters"):
        ranges = read_ranges(spec, setup.game, parameters)
    with about("generations"):
        rounds = whole_number("generations", generations, 1, 100_000)
    n, in_match = read_length(hands, matches, usually_matches=True)
    n = n or default_run_length([spec, rival], MATCHES)
    job = Job.of_one_strategy(setup, rival, seed_for(out, seed), in_match)
    ends = {"ranges": [[name, low, high] for name, (_, low, high) in ranges.items()]}
    request = StoredRequest("tune", job, [spec, rival], ends)
    task = partial(_search, job, spec, ranges, rounds, n)
    return Plan.at(
        setup,
        partial(run_stored, request, task, out, workers, scheduler),
        strategies=[spec] if against is None else [spec, rival],
        settled={
            "parameters": {name: tuple(one) for name, one in ranges.items()},
            "generations": rounds,
            job.noun: n,
        },
        metrics=MEASURES,
        headline=[decisive_measure(in_match)],
    )


def _search(
    job: Job, spec: StrategySpec, ranges: dict[str, Range], rounds: int, n: int, pool: Pool
) -> Result:
    setup, rival, chosen = job.setup, job.specs[0], job.seed
    deals = [range(first, first + n) for first in range(0, rounds * n, n)]
    with progress(n * (rounds * POPULATION + FINAL_ROUNDS), "deals") as advance:
        winner, history = tune_parameters(job, spec, ranges, deals, pool, advance)
        fresh = range(rounds * n, (rounds + FINAL_ROUNDS) * n)
        final = DuelEstimates.play(Duel(job, winner), fresh, pool, advance)

    gain = final.estimate()
    side = gain.side_of(final.even)
    outcome = {1: "beats", 0: "is not clearly different from", -1: "loses to"}[side]
    title = f"{setup.heading}: {spec.label}, tuned against {rival.label}"

    def chart() -> Chart:
        series = Series("middle candidate", *zip(*history, strict=True))
        label = final.decisive.replace("_", " ")
        return Lines(title, range(1, rounds + 1), series, "generation", label, final.even)

    return Result(
        final.table(),
        title,
        [
            f"On {plural(final.n, singular_of(job.noun))} not used before, the result {outcome} "
            f"{rival.label}: {final.decisive} is {format_estimate(*gain)}. Seed {chosen}.",
            _how_to_play(winner),
        ],
        chart,
        game=setup.game.name,
        rules=setup.settings,
        players=setup.players,
        seed=chosen,
        unit=job.noun,
        n=final.n,
        seconds=pool.seconds,
        strategy=winner.label,
        parameters=dict(winner.values),
        against=rival.label,
        verdict={1: "first", -1: "second", 0: "undecided"}[side],
    )
