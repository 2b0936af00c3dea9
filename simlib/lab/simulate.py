"""`simulate`: many hands or matches, as estimates with intervals."""

from collections.abc import Iterable
from typing import Any

from simlib import rulebook
from simlib.core.errors import InputError
from simlib.core.numbers import whole_number
from simlib.core.packs import Written
from simlib.engine.positions import read_position
from simlib.engine.setup import Setup
from simlib.lab.request import Count, Rules, read_length, read_seed, usual_length
from simlib.lab.run import Run
from simlib.lab.situation import Position, situation
from simlib.runs.crew import Crew
from simlib.runs.entrants import Named, read_entrants, seated
from simlib.runs.job import Job
from simlib.runs.progress import progress
from simlib.runs.simulation import Simulation

HANDS = 100_000
KEPT_BYTES = 32_000_000  # beyond this, rows are made again when they are asked for
_KEPT_UNITS = 1_000_000


def _fixed_cards(
    setup: Setup, holding: Written | None, seat: object, dealer: bool
) -> dict[str, Any]:
    last = setup.players - 1
    if holding is None:
        if seat is not None or dealer:
            raise InputError("seat and dealer say who has the holding: give holding too")
        return {}
    holder = whole_number("seat", last * dealer if seat is None else seat, last * dealer, last)
    cards, size = (
        setup.pack.read(holding),
        setup.game.hand_sizes(setup.rules, setup.players)[holder],
    )
    if len(cards) > size:
        raise InputError(
            f"holding {setup.pack.write(cards)!r} has {len(cards)} cards, but seat {holder} is "
            f"dealt {size}: give at most {size}, or describe a later moment with --position"
        )
    return {"holding": setup.pack.write(sorted(cards)), "seat": holder}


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
) -> Run:
    """Play `hands` or `matches`, with a strategy for each player.

    `holding` fixes some or all of one seat's cards in the first hand. With `up` as well, or with
    `position`, play goes on from that moment. `cards` adds the cards to the rows of `.hands`.

    >>> simulate("vodka", hands=100, strategies=["greedy", "random"], seed=1).hands.shape[0]
    200
    """
    n, in_match = read_length(hands, matches)
    if position is not None or up is not None or game is None:
        setup, document = situation(game, position, holding, up, seat, dealer, rules, players)
        read_position(setup, document)
        start: dict[str, Any] = {"position": document.entries}
    else:
        setup = Setup.of(rulebook.find(game), rules, players)
        start = _fixed_cards(setup, holding, seat, bool(dealer))
    entrants = seated(read_entrants(setup.game, strategies), setup.players)
    name, crew = setup.game.name, Crew(workers)
    job = Job(name, setup.settings, entrants, read_seed(seed), bool(in_match), bool(cards), **start)
    return _run(job, n or usual_length(entrants, HANDS), crew)


def _run(job: Job, n: int, crew: Crew) -> Run:
    work = Simulation(job, keep_rows=n <= _KEPT_UNITS)
    work.prepare()
    tally, kept, room = 0, [], KEPT_BYTES if work.keep_rows else -1
    with progress(n, job.noun) as advance:
        for piece in crew.pieces(work, range(n)):
            tally = tally + piece.tally.astype(object)
            room -= sum(rows.nbytes for rows in piece.rows)
            kept += piece.rows
            if room < 0:
                kept.clear()
            advance(len(piece.span))
    return Run(job, tally, crew, kept)
