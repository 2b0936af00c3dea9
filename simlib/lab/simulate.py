"""`simulate`: many hands or matches, as estimates with intervals."""

from collections.abc import Iterable
from typing import Any

from simlib import rulebook
from simlib.core.packs import Written
from simlib.engine.positions import read_position
from simlib.engine.setup import Setup
from simlib.lab.keeping import seed_for
from simlib.lab.request import Count, Rules, heading, read_length, usual_length
from simlib.lab.run import Run, fixed_cards
from simlib.lab.situation import Position, refuse_file, situation
from simlib.lab.stored import StoredRun
from simlib.runs.cluster import Scheduler, hired
from simlib.runs.crew import Crew
from simlib.runs.entrants import Named, read_entrants, seated
from simlib.runs.job import Job
from simlib.runs.progress import progress
from simlib.runs.simulation import Simulation
from simlib.runs.store.folder import Folder, Place
from simlib.runs.store.plan import Plan
from simlib.runs.store.recorder import record

HANDS = 100_000
KEPT_BYTES = 32_000_000  # beyond this, rows are made again when they are asked for


def simulate(
    game: str | None = None,
    *,
    hands: Count = None,
    matches: Count = None,
    strategies: Named | Iterable[Named] | None = None,
    players: int | str | None = None,
    rules: Rules = None,
    holding: Written | None = None,
    up: Written | None = None,
    seat: int | str | None = None,
    dealer: bool = False,
    position: Position | None = None,
    cards: bool = False,
    seed: int | str | None = None,
    workers: int | str | None = None,
    out: Place | None = None,
    scheduler: Scheduler = None,
) -> Run:
    """Play `hands` or `matches`, with a strategy for each player.

    `holding` fixes some or all of one seat's cards in the first hand. With `up` as well, or with
    `position`, play goes on from that moment. `cards` adds the cards to the rows of `.hands`.
    `out` is a folder that keeps the rows, and resumes or extends the run that it holds.
    `scheduler` is a Dask address or `Client`.

    >>> simulate("vodka", hands=100, strategies=["greedy", "random"], seed=1).hands.shape[0]
    200
    """
    refuse_file(game)
    n, in_match = read_length(hands, matches)
    if position is not None or up is not None or game is None:
        setup, document = situation(game, position, holding, up, seat, dealer, rules, players)
        read_position(setup, document)
        start: dict[str, Any] = {"position": document.entries}
    else:
        setup = Setup.of(rulebook.find(game), rules, players)
        start = fixed_cards(setup, holding, seat, bool(dealer))
    entrants = seated(read_entrants(setup.game, strategies), setup.players)
    name, chosen = setup.game.name, seed_for(out, seed)
    job = Job(name, setup.settings, entrants, chosen, bool(in_match), bool(cards), **start)
    n = n or usual_length(entrants, HANDS)
    with hired(setup.game, workers, scheduler) as crew:
        if out is None:
            return _run(job, n, crew, Crew(workers))
        folder = Folder(out)
        manifest = record(folder, Plan.of_simulation(heading(setup), job), n, crew)
        return StoredRun.first(n, folder, manifest, job, crew)


def _run(job: Job, n: int, crew: Crew, local: Crew) -> Run:
    hands = KEPT_BYTES // (job.game.layout.facts.dtype().itemsize * job.players)
    work = Simulation(job, keep_rows=n * job.usual_hands <= hands)
    crew.prepare(work)
    tally, kept, room = 0, [], KEPT_BYTES if work.keep_rows else -1
    with progress(n, job.noun) as advance:
        for piece in crew.pieces(work, range(n)):
            tally = tally + piece.tally.astype(object)
            room -= sum(rows.nbytes for rows in piece.rows)
            kept += piece.rows
            if room < 0:
                kept.clear()
            advance(len(piece.span))
    return Run(job, tally, local, kept, crew.seconds)
