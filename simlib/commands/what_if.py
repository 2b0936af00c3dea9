"""`what_if`: what every other move would have come to, at the decisions that a user picks."""

import time
from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import Any

import numpy as np

from simlib import rulebook
from simlib.advice.what_if_points import RunDecisions
from simlib.advice.what_if_result import Question, WhatIfResult
from simlib.advice.what_if_work import TriedLines, WhatIf
from simlib.commands.plan import Plan, command
from simlib.commands.start import read_start
from simlib.core import wide
from simlib.core.game import Game
from simlib.core.setup import Rules
from simlib.engine import contract
from simlib.engine.hands import record_match
from simlib.engine.view import View
from simlib.inference.situation import Position
from simlib.inputs.arguments import Count, read_seed
from simlib.inputs.errors import InputError, about, unknown
from simlib.inputs.numbers import whole_number
from simlib.parallel.free_memory import free_memory
from simlib.parallel.pool import Pool
from simlib.parallel.progress import progress
from simlib.runs.job import Job
from simlib.runs.move_rows import phase_levels
from simlib.search.work import DecisionFilter
from simlib.strategies.anybody import ANYBODY
from simlib.strategies.spec import StrategyArgument, fill_seats, read_strategies
from simlib.tables.plain_view import plain_view
from simlib.text.words import key_of

_USUAL = {"hands": 10_000, "matches": 1_000}
_SEARCHED = {"hands": 20, "matches": 2}
_GRAIN = 128  # units. A batch costs some time however few it has
_ROW_BYTES = 400  # at the peak of summing up

Where = Callable[[dict[str, Any]], object]
Key = Callable[[dict[str, Any], str], object]


@about("phase")
def _read_phase(game: Game, phase: object) -> int | None:
    if phase is None:
        return None
    if not (names := phase_levels(game)):
        return whole_number(f"phase in {game.name}", phase, 0, 63)
    if (name := key_of(phase).replace("_", "-")) not in names:
        raise unknown(f"phase of {game.name}", phase, names)
    return int(list(game.helpers["Phase"])[names.index(name)])  # type: ignore[call-overload]


@about("measure")
def _read_measure(game: Game, measure: object) -> str:
    facts = [name for name, spec in game.layout.facts.fields().items() if not spec.levels]
    if (name := key_of(measure)) not in (known := ["value", "win", *facts]):
        raise unknown("measure", measure, known)
    return name


def _call_user_function(
    name: str, function: Callable[..., object], point: Any, *arguments: object
) -> object:
    try:
        return function(*arguments)
    except Exception as error:
        takes = "(view, move)" if name == "by" else "(view)"
        public = point["state"]["public"]
        hand = f"{public['hand_number']} of match " if public["in_match"] else ""
        raise InputError(
            f"the function {name}{takes} failed with {type(error).__name__}: {error}, at step "
            f"{point['step']} of hand {hand}{point['unit']}"
        ) from error


@cache
def _match_facts_dtype(game: Game) -> np.dtype[Any]:
    return game.layout.match_facts.dtype()


def _view_at(job: Job, point: Any) -> dict[str, Any]:
    """What a table's `view` would give the seat."""
    state, seat = point["state"], int(point["seat"])
    seen = View(state["public"], state["private"][seat])
    view = plain_view(job.setup, seen, wide.members(point["moves"]))
    if job.in_match:
        rows = np.zeros(job.players, _match_facts_dtype(job.game))
        contract.specialise(job.game, record_match)(state, False, job.first_hand, rows)
        player = (seat + int(point["passes"])) % job.players
        view |= {"player": player, "turn": player, "scores": rows["score"].tolist()}
    return view


def _key_function(
    job: Job, where: Where | None, by: Key | None, point: Any
) -> Callable[[str], object] | None:
    """The function that keys a point's lines, or None if `where` passes the point over.

    Users' functions get the seat's view and no more, so that the answer can be followed.
    """
    view = _view_at(job, point)
    if where and not _call_user_function("where", where, point, view):
        return None
    return partial(_call_user_function, "by", by, point, view) if by else str


@command
def what_if(
    game: str | None = None,
    *,
    phase: str | int | None = None,
    seat: int | str | None = None,
    where: Where | None = None,
    by: Key | None = None,
    measure: str = "value",
    baseline: str | None = None,
    first_moves: bool = False,
    hands: Count = None,
    matches: Count = None,
    position: Position | None = None,
    given: str | None = None,
    strategies: StrategyArgument | Iterable[StrategyArgument] | None = None,
    players: int | str | None = None,
    rules: Rules = None,
    seed: int | str | None = None,
    workers: int | str | None = None,
) -> Plan[WhatIfResult]:
    """Play `hands` or `matches`, and play every line out at each decision of `phase` and `seat`.

    `where(view)` picks decisions further. `.table` sums up the `measure`, which is the hand's
    value, `win` or one of the game's facts: by line, or by the key that `by(view, move)` gives.
    In a match, the value is the share of its win. Gains are over the strategy's own line, or over
    the `baseline`. `position` and `given` say where play begins, as for `simulate`.
    With `first_moves`, each single move is tried, and the strategy makes those that follow.

    A line is a move and what the same seat does next, until its turn ends, it passes, or it learns
    anything new. A decision of over 100 lines has one for each first move, which the strategy
    finishes. By default 10,000 hands are played, or 20 with `search`. The phases are those of a
    run's `.moves`, or numbers in a game that does not name them.

    `view` is what a table's `.view` gives, and `view["public"]["standing"]` has the match score.
    `by` returns a text or a number, a tuple or dict of them, or None to leave the line out. A
    dict's names become columns, and one that is taken gains an underscore, as in `value_`.

    `.rows` is held in memory. It has `hand`, `step`, `seat`, `move`, `chosen` and `value`, the
    seat's facts, and your keys; in matches also `match`, `player` and `score_before`. `.group`
    takes those, and `gain`. A chosen line is what `simulate` plays with the same seed. `.plot()`
    shows the gains, or with two keys a heat map of the values.

    >>> what_if("cribbage", phase="discard", seat=1, hands=10, seed=1).rows.shape[0]
    150
    """
    start = read_start(game, position, rules, players, given=given, seat=seat, is_seat_free=True)
    setup = start.setup
    seats = None if start.seat is None or (seat is None and given is None) else [start.seat]
    for name, function in {"where": where, "by": by}.items():
        if function is not None and not callable(function):
            with about(name):
                raise InputError(f"{name} must be a Python function of the view, not {function!r}")
    moment = DecisionFilter(_read_phase(setup.game, phase), seats)
    named = read_strategies(setup.game, strategies)
    n, in_match = start.length(hands, matches, usually_matches=start.has_score)
    table = rulebook.reference_to(setup.game), setup.settings, fill_seats(named, setup.players)
    job = Job(*table, read_seed(seed), in_match, reads_anybody=strategies is None, **start.fields)
    is_slow = any(spec.is_slow for spec in named)
    n = n or (_SEARCHED if is_slow else _USUAL)[job.noun]
    select = partial(_key_function, job, where, by) if where or by else None
    grain = 1 if is_slow or job.infer else _GRAIN
    work = WhatIf(RunDecisions(job, moment), bool(first_moves), select, grain)
    measured = _read_measure(setup.game, measure)
    line = None if baseline is None else " ".join(str(baseline).split())
    question = Question(job, moment, measured, line, by is not None, [s.label for s in named], n)
    notes = start.notes(whose=ANYBODY if job.reads_anybody else "each seat's strategy")
    asked = {"phase": moment.phase, "seat": seats, "measure": measured}
    return Plan.at(
        setup,
        lambda: _run(work, question, Pool(workers))._prepend_notes(notes),
        strategies=named,
        settled={**start.fields, job.noun: n, **asked},
        metrics=["gain"],
        headline=["gain"],
    )


def _run(work: WhatIf, question: Question, pool: Pool) -> WhatIfResult:
    pool.prepare(work)
    tried: list[TriedLines] = []
    began = time.perf_counter()
    free = free_memory()
    lines = 0
    n, noun = question.n, work.noun
    with progress(n, noun) as advance:
        for piece in pool.pieces(work, range(n)):
            tried += piece.rows
            lines += sum(len(batch.hand) for batch in piece.rows)
            if (needed := _ROW_BYTES * lines / piece.span.stop * n) > free:
                raise InputError(
                    f"the rows of {n:,} {noun} need about {needed / 1e9:,.1f} GB, and "
                    f"{free / 1e9:,.1f} GB is free: ask for fewer {noun}, or fewer decisions"
                )
            advance(len(piece.span))
    return WhatIfResult(question, tried, time.perf_counter() - began)
