"""Strategies as users name them: `expert`, `search:rollouts=2000` or `my_bot.py:function`."""

import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from numbers import Real
from typing import Any

from simlib.core import jit
from simlib.core.errors import InputError, either, unknown
from simlib.core.game import Game, Parameter, Strategy
from simlib.core.numbers import real_number, whole_number
from simlib.engine import contract
from simlib.engine.minds import RANDOM, mind_for
from simlib.engine.search import search
from simlib.runs.bots import Bot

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
class Entrant:
    """A strategy with its parameters. With `rollouts` it is `search`, and `name` its policy."""

    name: str
    values: Mapping[str, float] = field(default_factory=dict)
    rollouts: int = 0
    bot: Bot | None = None
    label: str = field(default="", compare=False)  # as the user wrote it

    def parameters(self, game: Game) -> Mapping[str, Parameter]:
        return self.bot.parameters if self.bot else policies(game)[self.name].parameters

    def with_values(self, values: Mapping[str, float]) -> "Entrant":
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
        if self.bot:
            return self.bot.mind(game, self.values)
        mind = mind_for(game, policies(game)[self.name], self.values)
        if self.rollouts:
            searcher = contract.bound(game, search, game.play, game.outlook)
            mind.inner, mind.rollouts = mind.address, self.rollouts
            mind.address = jit.address(searcher, contract.strategy_signature(game))
        return mind


def _settings(written: str, label: str) -> dict[str, str]:
    settings = {}
    for part in written.split(":") if written else []:
        key, equals, value = part.partition("=")
        if not equals:
            raise InputError(f"{part!r} in strategy {label!r} must be written NAME=VALUE")
        settings[key.strip()] = value.strip()
    return settings


def _built_in(game: Game, name: str, settings: dict[str, str]) -> Entrant:
    if name not in strategy_names(game):
        choices = unknown("strategy", name, strategy_names(game))
        raise InputError(f"{choices}, or give your own as my_bot.py:function")
    if name != "search":
        return Entrant(name)
    policy = settings.pop("policy", default_strategy(game)).lower()
    if policy not in policies(game):
        raise InputError(f"policy must be {either(policies(game))}, not {policy!r}")
    rollouts = whole_number("rollouts", settings.pop("rollouts", ROLLOUTS), 1, 1_000_000)
    return Entrant(policy, rollouts=rollouts)


def _of_function(function: Callable[..., Any]) -> Entrant:
    """`partial(function, risk=0.2)` is how Python sets parameters, and it can still be compiled."""
    if isinstance(function, partial) and not function.args:
        values = function.keywords
        with suppress(InputError):
            bot = Bot.of_function(function.func)
            if all(key in bot.parameters and isinstance(values[key], Real) for key in values):
                return Entrant(bot.name, bot=bot).with_values(
                    {k: float(v) for k, v in values.items()}
                )
    bot = Bot.of_function(function)
    return Entrant(bot.name, bot=bot, label=bot.name)


def read_entrant(game: Game, given: Named | Entrant | None) -> Entrant:
    if isinstance(given, Entrant):
        return given
    if callable(given):
        return _of_function(given)
    label = default_strategy(game) if given is None else str(given).strip()
    if match := FILE_STRATEGY.fullmatch(label):
        settings = _settings(match[3], label)
        bot = Bot.of_file(match[1], (match[2] or "").strip())
        entrant = Entrant(f"{match[1]}:{bot.name}", bot=bot)
    else:
        name, _, rest = (label := label.lower()).partition(":")
        settings = _settings(rest, label)
        entrant = _built_in(game, name.strip(), settings)
    known, values = entrant.parameters(game), {}
    for key, value in settings.items():
        if key not in known:
            own = ["rollouts", "policy"] if entrant.rollouts else []
            raise unknown(f"parameter of {label.rpartition(':' + key)[0]}", key, [*own, *known])
        values[key] = real_number(f"parameter {key}", value, known[key].low, known[key].high)
    return replace(entrant, values=values, label=label)


def read_entrants(game: Game, given: Named | Iterable[Named] | None) -> list[Entrant]:
    """A strategy, a comma list of them, or a list of either."""
    listed = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    singles = [
        one for item in listed for one in (split_names(item) if isinstance(item, str) else [item])
    ]
    return [read_entrant(game, single) for single in singles or [None]]


def split_names(text: str) -> list[str]:
    """At commas, except those in a count such as 1,000."""
    return re.split(r",(?!\d{3}(?:$|[,:\s]))", text)


def seated(entrants: list[Entrant], players: int) -> tuple[Entrant, ...]:
    """One for each player. A short list goes round again."""
    if len(entrants) > players:
        raise InputError(
            f"{len(entrants)} strategies for {players} players: give at most {players}, "
            "or more players"
        )
    return tuple(entrants[player % len(entrants)] for player in range(players))
