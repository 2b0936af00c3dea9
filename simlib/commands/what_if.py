"""`what_if`: what every other move would have come to, at the decisions that a user picks."""

import time
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from simlib import rulebook
from simlib.advice.what_if_result import Question, WhatIfResult
from simlib.advice.what_if_work import TriedLines, WhatIf
from simlib.commands.plan import Plan, command
from simlib.core import wide
from simlib.core.game import Game
from simlib.core.setup import Rules, Setup
from simlib.engine.view import View
from simlib.inputs.arguments import Count, read_length, read_seed
from simlib.inputs.errors import InputError, about, unknown
from simlib.inputs.numbers import whole_number
from simlib.parallel.free_memory import free_memory
from simlib.parallel.pool import Pool
from simlib.parallel.progress import progress
from simlib.runs.move_rows import phase_levels
from simlib.search.work import DealtPoints, DecisionFilter, Lineup
from simlib.strategies.spec import StrategyArgument, fill_seats, read_strategies
from simlib.tables.plain_view import plain_view
from simlib.text.words import key_of

HANDS = 10_000
_SEARCHED_HANDS = 20
_GRAIN = 128  # hands. A batch costs some time however few it has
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
        raise InputError(
            f"the function {name}{takes} failed with {type(error).__name__}: {error}, at step "
            f"{point['step']} of hand {point['unit']}"
        ) from error


def _key_function(
    setup: Setup, where: Where | None, by: Key | None, point: Any
) -> Callable[[str], object] | None:
    """The function that keys a point's lines, or None if `where` passes the point over.

    Users' functions get the seat's view and no more, so that the answer can be followed.
    """
    state = point["state"]
    seen = View(state["public"], state["private"][point["seat"]])
    view = plain_view(setup, seen, wide.members(point["moves"]))
    if where and not _call_user_function("where", where, point, view):
        return None
    return partial(_call_user_function, "by", by, point, view) if by else str


@command
def what_if(
    game: str,
    *,
    phase: str | int | None = None,
    seat: int | str | None = None,
    where: Where | None = None,
    by: Key | None = None,
    measure: str = "value",
    first_moves: bool = False,
    hands: Count = None,
    strategies: StrategyArgument | Iterable[StrategyArgument] | None = None,
    players: int | str | None = None,
    rules: Rules = None,
    seed: int | str | None = None,
    workers: int | str | None = None,
) -> Plan[WhatIfResult]:
    """Play `hands`, and at each decision of this `phase` and `seat`, play every line out.

    `where(view)` picks decisions further. `.table` sums up the `measure`, which is the hand's
    value, `win` or one of the game's facts: by line, or by the key that `by(view, move)` gives.
    With `first_moves`, each single move is tried, and the strategy makes those that follow.

    >>> what_if("cribbage", phase="discard", seat=1, hands=10, seed=1).rows.shape[0]
    150
    """
    setup = Setup.of(rulebook.find(game), rules, players)
    with about("seat"):
        seats = None if seat is None else [whole_number("seat", seat, 0, setup.players - 1)]
    for name, function in {"where": where, "by": by}.items():
        if function is not None and not callable(function):
            with about(name):
                raise InputError(f"{name} must be a Python function of the view, not {function!r}")
    moment = DecisionFilter(_read_phase(setup.game, phase), seats, every=True)
    given = read_strategies(setup.game, strategies)
    lineup = Lineup(setup.game, fill_seats(given, setup.players))
    is_slow = any(s.is_slow for s in given)
    n = read_length(hands, None, False).n or (_SEARCHED_HANDS if is_slow else HANDS)
    source = DealtPoints(setup, lineup, moment, read_seed(seed))
    select = partial(_key_function, setup, where, by) if where or by else None
    work = WhatIf(source, bool(first_moves), select, 1 if is_slow else _GRAIN)
    labels = [spec.label for spec in given]
    measured = _read_measure(setup.game, measure)
    question = Question(setup, moment, measured, by is not None, labels, n, source.seed)
    return Plan.at(
        setup,
        partial(_run, work, question, Pool(workers)),
        strategies=given,
        settled={"hands": n, "phase": moment.phase, "seat": seats, "measure": measured},
        metrics=["gain"],
        headline=["gain"],
    )


def _run(work: WhatIf, question: Question, pool: Pool) -> WhatIfResult:
    pool.prepare(work)
    tried: list[TriedLines] = []
    began = time.perf_counter()
    free = free_memory()
    lines = 0
    with progress(question.hands, "hands") as advance:
        for piece in pool.pieces(work, range(question.hands)):
            tried += piece.rows
            lines += sum(len(batch.hand) for batch in piece.rows)
            if (needed := _ROW_BYTES * lines / piece.span.stop * question.hands) > free:
                raise InputError(
                    f"the rows of {question.hands:,} hands need about {needed / 1e9:,.1f} GB, and "
                    f"{free / 1e9:,.1f} GB is free: ask for fewer hands, or fewer decisions"
                )
            advance(len(piece.span))
    return WhatIfResult(question, tried, time.perf_counter() - began)
