"""`simulate`: many hands or matches, as estimates with intervals."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import Any

from simlib import rulebook
from simlib.commands.plan import Plan, command
from simlib.commands.start import read_start
from simlib.core.packs import Written
from simlib.core.setup import Rules
from simlib.inference.situation import Position
from simlib.inputs.arguments import Count
from simlib.parallel.pool import Pool
from simlib.parallel.progress import progress
from simlib.results.run import Run
from simlib.results.stored_run import StoredRun
from simlib.results.summary import metric_names
from simlib.runs.cluster.pool import Scheduler, open_pool
from simlib.runs.job import Job
from simlib.runs.simulation import Simulation, copy_rows, tally_shape
from simlib.runs.store.folder import Folder, Place, seed_for
from simlib.runs.store.resuming import StoredRequest
from simlib.runs.store.writer import store_run
from simlib.runs.tally import Tally
from simlib.strategies.anybody import ANYBODY
from simlib.strategies.spec import StrategyArgument, default_run_length, fill_seats, read_strategies

HANDS = 100_000
_MOVES_PER_ROW = 20  # roughly how many times as much room a hand takes with its moves
KEPT_BYTES = 32_000_000  # beyond this, rows are made again when they are asked for


@command
def simulate(
    game: str | None = None,
    *,
    hands: Count = None,
    matches: Count = None,
    strategies: StrategyArgument | Iterable[StrategyArgument] | None = None,
    players: int | str | None = None,
    rules: Rules = None,
    holding: Written | None = None,
    given: str | None = None,
    up: Written | None = None,
    seat: int | str | None = None,
    dealer: bool = False,
    position: Position | None = None,
    infer: bool = True,
    cards: bool = False,
    moves: bool = False,
    seed: int | str | None = None,
    workers: int | str | None = None,
    out: Place | None = None,
    scheduler: Scheduler = None,
) -> Plan[Run]:
    """Play `hands` or `matches`, with a strategy for each player.

    In the first hand, `seat` is dealt `holding`, in a hand that fits the event `given`.
    A `position` with the score alone begins each match there. From one with cards, or from
    `holding` and `up`, play goes on with the unseen cards inferred from the moves so far, unless
    `infer` is false. Those are read as anybody's, or as those of any `strategies` named.
    `cards` adds the cards to `.hands`, and `moves` gives `.moves`, a row for each move.
    `out` is a folder that keeps the rows, and resumes or extends the run that it holds.
    `scheduler` is a Dask address or `Client`.

    Deals that fit `given` have exactly the chances that they have among all that fit. A count is as
    quick when rare as when common, but an outcome is waited for, so add the counts that a rare one
    needs. Inferred deals are slower than fresh ones, as they come in chains: hands 0 to 63 have a
    chain each, and then the chains' length doubles after every 32, up to 256. From the middle of a
    hand, `cards_dealt` is the inferred deal, or else empty.

    A fact that is a category gives a metric for each value, like `final_class=royal`. In a run of
    matches, a hand's metrics are `hand_score`, `hand_win` and so on. In a run of hands, `match` and
    `hand` are both the hand's number. A long run keeps no rows, and plays them again when they are
    asked for, if they fit in memory.

    >>> simulate("vodka", hands=100, strategies=["greedy", "random"], seed=1).hands.shape[0]
    200
    """
    cards_of_seat: dict[str, Any] = {
        "given": given,
        "holding": holding,
        "up": up,
        "seat": seat,
        "dealer": dealer,
    }
    begin = read_start(game, position, rules, players, **cards_of_seat, infer=infer)
    n, in_match = begin.length(hands, matches, usually_matches=False)
    setup, start = begin.setup, dict(begin.fields)
    if start.get("infer") and strategies is None and _may_read_anybody(out):
        start["reads_anybody"] = True
    notes = begin.notes(
        bool(infer), ANYBODY if "reads_anybody" in start else "each seat's strategy"
    )
    named = read_strategies(setup.game, strategies)
    specs = fill_seats(named, setup.players)
    chosen = seed_for(out, seed)
    reference = rulebook.reference_to(setup.game)
    job = Job(reference, setup.settings, specs, chosen, in_match, bool(cards), **start)
    job = replace(job, moves=bool(moves), standings=in_match)
    n = n or default_run_length(specs, HANDS)
    return Plan.at(
        setup,
        partial(_run, job, n, notes, out, workers, scheduler),
        strategies=named,
        settled={**start, job.noun: n},
        metrics=metric_names(job),
        headline=["win", "score"],
    )


def _may_read_anybody(out: Place | None) -> bool:
    """A run that is under way goes on reading the play as it began to."""
    stored = None if out is None else Folder(out).manifest()
    return not (stored and stored.chunks) or "reads_anybody" in stored.settings


def _run(
    job: Job, n: int, notes: list[str], out: Place | None, workers: object, scheduler: Scheduler
) -> Run:
    with open_pool(job.game, workers, scheduler) as pool:
        if out is None:
            return _run_in_memory(job, n, pool, Pool(workers))._prepend_notes(notes)
        folder = Folder(out)
        manifest = store_run(folder, StoredRequest.of_simulation(job), n, pool)
        return StoredRun.first(n, folder, manifest, job, pool)._prepend_notes(notes)


def _run_in_memory(job: Job, n: int, pool: Pool, local: Pool) -> Run:
    hands = KEPT_BYTES // (job.game.layout.facts.dtype().itemsize * job.players)
    if job.moves:
        hands //= _MOVES_PER_ROW
    work = Simulation(replace(job, moves=False, standings=False))
    if n * job.usual_hands <= hands:
        work = Simulation(job, copy_rows)
    pool.prepare(work)
    tally = 0
    kept = []
    room = KEPT_BYTES if work.keep else -1
    with progress(n, job.noun) as advance:
        for piece in pool.pieces(work, range(n)):
            tally = tally + piece.tally.astype(object)
            room -= sum(rows.nbytes for rows in piece.rows)
            kept += piece.rows
            if room < 0:
                kept.clear()
            advance(len(piece.span))
    return Run(job, Tally(tally_shape(job), tally, job.infer), local, kept, pool.seconds)
