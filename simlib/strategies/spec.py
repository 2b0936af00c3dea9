"""Strategies as users name them: `expert`, `search:rollouts=2000` or `my_bot.py:function`."""

import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from numbers import Real
from typing import Any

from simlib.compiler.calling import address_of
from simlib.core.game import Game, Parameter, Strategy
from simlib.engine import contract
from simlib.engine.minds import RANDOM, mind_for
from simlib.engine.search import search
from simlib.inputs.errors import InputError, about, either, unknown
from simlib.inputs.numbers import real_number, whole_number
from simlib.strategies.user import UserStrategy

Named = str | Callable[..., Any]  # how users give a strategy

ROLLOUTS = 500
SEARCH_DOC = (
    "Imagines the unseen cards in ways that fit all it knows, tries each move on the same imagined "
    "deals, and plays them out with its `policy`. In a match it plays to win the match."
)
FILE_STRATEGY = re.compile(r"(.+?\.py)\s*(?::\s*([^:=]*)(?::(.*))?)?", re.IGNORECASE | re.DOTALL)


def policies(game: Game) -> dict[str, Strategy]:
    """The built-in strategies that do not search, the weakest first."""
    return {"random": RANDOM, **game.strategies}


def strategy_names(game: Game) -> list[str]:
    return [*policies(game), "search"]


def default_strategy(game: Game) -> str:
    """`expert`, or the strongest that the game has."""
    return list(policies(game))[-1]


@dataclass(frozen=True)
class StrategySpec:
    """A strategy with its parameters. With `rollouts` it is `search`, and `name` its policy."""

    name: str
    values: Mapping[str, float] = field(default_factory=dict)
    rollouts: int = 0
    user: UserStrategy | None = None
    label: str = field(default="", compare=False)  # as the user wrote it

    def parameters(self, game: Game) -> Mapping[str, Parameter]:
        return self.user.parameters if self.user else policies(game)[self.name].parameters

    def with_values(self, values: Mapping[str, float]) -> "StrategySpec":
        changed = replace(self, values={**self.values, **values})
        return replace(changed, label=changed.spelt_out)

    @property
    def spelt_out(self) -> str:
        """In a form that `--strategy` accepts."""
        head = f"search:rollouts={self.rollouts}:policy={self.name}" if self.rollouts else self.name
        return ":".join([head, *(f"{key}={value:.12g}" for key, value in self.values.items())])

    @property
    def is_slow(self) -> bool:
        return self.rollouts > 0

    def mind(self, game: Game) -> Any:
        if self.user:
            return self.user.mind(game, self.values)
        mind = mind_for(game, policies(game)[self.name], self.values)
        if self.rollouts:
            searcher = contract.bound(game, search)
            mind.inner, mind.rollouts = mind.address, self.rollouts
            mind.address = address_of(searcher, *contract.strategy_arguments(game))
        return mind


@dataclass(frozen=True)
class FileName:
    """`my_bot.py:function`, with a way to `load` it other than from the working folder."""

    label: str
    load: Callable[[str, str], UserStrategy]

    def __repr__(self) -> str:
        return self.label


Given = Named | StrategySpec | FileName | None


def _settings(written: str, label: str) -> dict[str, str]:
    settings = {}
    for part in written.split(":") if written else []:
        key, equals, value = part.partition("=")
        if not equals:
            raise InputError(f"{part!r} in strategy {label!r} must be written NAME=VALUE")
        settings[key.strip()] = value.strip()
    return settings


def _built_in(game: Game, name: str, settings: dict[str, str]) -> StrategySpec:
    if name not in strategy_names(game):
        choices = unknown("strategy", name, strategy_names(game))
        raise InputError(f"{choices}, or give your own as my_bot.py:function")
    if name != "search":
        return StrategySpec(name)
    policy = settings.pop("policy", default_strategy(game)).lower()
    if policy not in policies(game):
        raise InputError(f"policy must be {either(policies(game))}, not {policy!r}")
    rollouts = whole_number("rollouts", settings.pop("rollouts", ROLLOUTS), 1, 1_000_000)
    return StrategySpec(policy, rollouts=rollouts)


def _of_function(function: Callable[..., Any]) -> StrategySpec:
    """`partial(function, risk=0.2)` is how Python sets parameters, and it can still be compiled."""
    if isinstance(function, partial) and not function.args:
        values = function.keywords
        with suppress(InputError):
            user = UserStrategy.of_function(function.func)
            if all(key in user.parameters and isinstance(values[key], Real) for key in values):
                return StrategySpec(user.name, user=user).with_values(
                    {k: float(v) for k, v in values.items()}
                )
    user = UserStrategy.of_function(function)
    return StrategySpec(user.name, user=user, label=user.name)


def read_strategy(game: Game, given: Given, argument: str = "strategy") -> StrategySpec:
    """None is the game's default."""
    with about(argument):
        return _read(game, given)


def _read(game: Game, given: Given) -> StrategySpec:
    if isinstance(given, StrategySpec):
        return given
    if callable(given):
        return _of_function(given)
    label = default_strategy(game) if given is None else str(given).strip()
    if match := FILE_STRATEGY.fullmatch(label):
        settings = _settings(match[3], label)
        load = given.load if isinstance(given, FileName) else UserStrategy.of_file
        user = load(match[1], (match[2] or "").strip())
        spec = StrategySpec(f"{match[1]}:{user.name}", user=user)
    else:
        name, _, rest = (label := label.lower()).partition(":")
        settings = _settings(rest, label)
        spec = _built_in(game, name.strip(), settings)
    known, values = spec.parameters(game), {}
    for key, value in settings.items():
        if key not in known:
            own = ["rollouts", "policy"] if spec.rollouts else []
            raise unknown(f"parameter of {label.rpartition(':' + key)[0]}", key, [*own, *known])
        values[key] = real_number(f"parameter {key}", value, known[key].low, known[key].high)
    return replace(spec, values=values, label=label)


def read_strategies(game: Game, given: Named | Iterable[Named] | None) -> list[StrategySpec]:
    """A strategy, a comma list of them, or a list of either."""
    listed = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    singles = [
        one for item in listed for one in (split_names(item) if isinstance(item, str) else [item])
    ]
    return [read_strategy(game, single, "strategies") for single in singles or [None]]


def split_names(text: str) -> list[str]:
    """At commas, except those in a count such as 1,000."""
    return re.split(r",(?!\d{3}(?:$|[,:\s]))", text)


def seated(specs: list[StrategySpec], players: int) -> tuple[StrategySpec, ...]:
    """One for each player. A short list goes round again."""
    if len(specs) > players:
        with about("strategies"):
            raise InputError(
                f"{len(specs)} strategies for {players} players: give at most {players}, "
                "or more players"
            )
    return tuple(specs[player % len(specs)] for player in range(players))


def usual_length(specs: Iterable[StrategySpec], quick: int) -> int:
    """A default length: `quick` units, or a fiftieth of it where somebody searches."""
    return quick // 50 if any(spec.is_slow for spec in specs) else quick
