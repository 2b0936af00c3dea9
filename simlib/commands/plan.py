"""A command in two steps: its arguments are checked into a plan, and then the plan is run.

Python and the command line take both steps at once. A recipe plans all its runs before it starts
any, and `--dry-run` stops there.
"""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import partial, wraps
from typing import Any, Generic, ParamSpec, TypeVar, get_args

from simlib.commands.compiling import first_wait
from simlib.commands.defaults import with_defaults
from simlib.core.game import Game
from simlib.core.options import Setting
from simlib.core.setup import Setup
from simlib.results.result import Result
from simlib.strategies.spec import StrategySpec

R = TypeVar("R", bound=Result)
P = ParamSpec("P")


@dataclass(frozen=True)
class Plan(Generic[R]):
    run: Callable[[], R]
    game: Game
    rules: Mapping[str, Setting]
    players: int | None = None
    _: KW_ONLY
    strategies: Sequence[StrategySpec] = ()
    # Arguments as they were understood, as plain values: counts with their defaults filled in,
    # cards as numbers. Anything else that decides the result goes here under a name of its own.
    settled: Mapping[str, Any] = field(default_factory=dict)
    metrics: Sequence[str] = ()  # that the result will have
    headline: Sequence[str] = ()  # those that a batch shows unless its recipe chooses
    is_seeded: bool = True
    can_be_kept: bool = True  # by a batch: not if `run` may read any file
    code: object = None  # what `run` reaches, beside the game, the strategies and its own imports

    @classmethod
    def at(cls, setup: Setup, run: Callable[[], R], **details: Any) -> "Plan[R]":
        for spec in details.get("strategies", ()):
            spec.note_other_rules(setup)
        return cls(run, setup.game, setup.settings, setup.players, **details)


def _as_public(planner: Callable[P, Plan[R]], run: Callable[P, R]) -> Callable[P, R]:
    """`run`, under the planner's name and with its signature."""
    function = wraps(planner)(run)
    signature = inspect.signature(planner)
    (result,) = get_args(signature.return_annotation)
    vars(function)["__signature__"] = signature.replace(return_annotation=result)
    return with_defaults(function)


def command(planner: Callable[P, Plan[R]]) -> Callable[P, R]:
    """The public function that plans, and then runs."""

    def run(*arguments: P.args, **keywords: P.kwargs) -> R:
        with first_wait(planner.__name__, keywords.get("workers")):
            return planner(*arguments, **keywords).run()

    return _as_public(planner, run)


def instant_command(run: Callable[P, R]) -> Callable[[Callable[P, Plan[R]]], Callable[P, R]]:
    """As `command`, where `run` is quicker than making the plan, which only recipes then need."""
    return partial(_as_public, run=run)


def plan_of(function: Callable[..., R], **arguments: Any) -> Plan[R]:
    """Check the arguments of a `command`, and do no more."""
    plan: Plan[R] = inspect.unwrap(function)(**arguments)
    return plan
