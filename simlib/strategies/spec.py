"""Strategies as users name them: `expert`, `search:rollouts=2000`, `mine.npz` or `bot.py:f`."""

import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from numbers import Real
from typing import Any

import numpy as np

from simlib.core.game import Game, Parameter, Strategy
from simlib.core.records import clone
from simlib.core.setup import Setup
from simlib.core.state import MIND
from simlib.engine.entry_points import shared_mind
from simlib.engine.minds import RANDOM, address_of_mind, mind_for
from simlib.inference.assumed_play import AssumedPlay
from simlib.inference.search_memory import address_of_inference
from simlib.inputs.errors import InputError, about, unknown
from simlib.inputs.numbers import real_number, whole_number
from simlib.learning.network.value import address_of_estimate
from simlib.learning.network.weights import Weights
from simlib.learning.network.weights_file import MASTER, master_of
from simlib.search.rollouts import MOST_DEPTH, address_of_roll_out
from simlib.search.strategy import search
from simlib.solving.lookup.shipped import with_solution
from simlib.solving.lookup.solution import Solution
from simlib.solving.lookup.solution_file import read_strategy_file
from simlib.strategies.anybody import ANYBODY, anybody
from simlib.strategies.user import UserStrategy

StrategyArgument = str | Callable[..., Any]  # how users give a strategy

Loader = Callable[
    [str, str], UserStrategy | Weights | Solution
]  # from a file's name and any function's

ROLLOUTS = 500
UNREAD = "unread"  # as a search's `opponents`: it draws no conclusion from their moves
_SEARCH_KEYS = ("rollouts", "depth", "policy", "opponents")
_SEARCH_MARK = re.compile(rf"[()]|:\s*({'|'.join(_SEARCH_KEYS)})\s*=", re.IGNORECASE)
_DEEPEST_SEARCH = 3
SEARCH_DOC = (
    "Imagines the unseen cards in ways that fit all it knows, tries each move on the same imagined "
    "deals, and plays them out with its `policy`. In a match it plays to win the match. "
    "It can read the others' cards from their moves, and with `opponents` takes them to play so."
)
_NETWORK_SLOWNESS = 10
FILE_STRATEGY = re.compile(
    r"(.+?\.(?:py|npz))\s*(?::\s*([^:=]*)(?::(.*))?)?", re.IGNORECASE | re.DOTALL
)


def load_file(path: str, function: str) -> UserStrategy | Weights | Solution:
    """Load a function from a `.py` file, or a network or a solution from an `.npz`."""
    if not path.lower().endswith(".npz"):
        return UserStrategy.of_file(path, function)
    if function:
        raise InputError(
            f"{path} is a trained network or a solution, and has no function {function!r}"
        )
    return read_strategy_file(path)


def policies(game: Game) -> dict[str, Strategy]:
    """The built-in strategies that do not search, the weakest first."""
    return {"random": RANDOM, **game.strategies}


def strategy_names(game: Game) -> list[str]:
    """The names of a game's built-in strategies, the weakest first."""
    return [*policies(game), *([MASTER] if master_of(game) else []), "search"]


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
    opponents: "StrategySpec | None" = None  # how a search takes the others to play
    inner: "StrategySpec | None" = None  # a search's policy, where that is a search too
    weights: Weights | Solution | None = None  # a strategy that is data
    reading: str = ""  # in place of a search's `opponents`: ANYBODY, or UNREAD
    depth: int = 0  # of a search's roll-outs, as in `RolloutLineup`

    def parameters(self, game: Game) -> Mapping[str, Parameter]:
        if self.inner or self.weights:
            return {}
        return self.user.parameters if self.user else policies(game)[self.name].parameters

    def with_values(self, values: Mapping[str, float]) -> "StrategySpec":
        changed = replace(self, values={**self.values, **values})
        return replace(changed, label=changed.full_name)

    @property
    def full_name(self) -> str:
        """The name with every setting, in a form that `--strategy` accepts."""
        inner, opponents = (one and one.full_name for one in (self.inner, self.opponents))
        others = opponents or self.reading
        return full_name(self.name, self.values, self.rollouts, self.depth, inner or "", others)

    @property
    def is_slow(self) -> bool:
        return self.rollouts > 0

    @property
    def policy(self) -> "StrategySpec":
        """The strategy that plays a search's own seat in roll-outs."""
        plain = StrategySpec(self.name, self.values, user=self.user, weights=self.weights)
        return self.inner or replace(plain, label=plain.full_name)

    @property
    def base_policy(self) -> "StrategySpec":
        """The strategy under any searches. A search seldom leaves it, and is too slow to ask."""
        return self.policy.base_policy if self.rollouts else self

    @property
    def parts(self) -> list["StrategySpec"]:
        """This strategy, and all those nested in it."""
        return [self, *(part for one in (self.inner, self.opponents) if one for part in one.parts)]

    @property
    def users(self) -> list[UserStrategy]:
        return [part.user for part in self.parts if part.user]

    @property
    def networks(self) -> list[Weights | Solution]:
        return [part.weights for part in self.parts if part.weights]

    @property
    def network(self) -> Weights | None:
        """Its own, or the one that plays where its solution has no row."""
        return self.weights.network if isinstance(self.weights, Solution) else self.weights

    @property
    def has_value(self) -> bool:
        """Whether it can estimate what a hand will come to, without playing it out."""
        return not self.rollouts and isinstance(self.weights, Weights) and self.weights.has_value

    @property
    def outside_parts(self) -> list[UserStrategy | Weights | Solution]:
        """The users' functions and the networks in it, which are not simlib's code."""
        return [*self.users, *self.networks]

    def note_other_rules(self, setup: Setup) -> None:
        for weights in self.networks:
            weights.note_other_rules(setup)

    def slowness(self, game: Game) -> int:
        """Roughly how many times as long a roll-out takes with it as with a built-in policy."""
        if self.rollouts:
            others = (self.policy, self.opponents or self.policy)
            return 4 * self.rollouts * max(one.slowness(game) for one in others)
        if self.weights:
            return 1 if self.network is None or self.network.is_its_teacher else _NETWORK_SLOWNESS
        return 1 if self.user is None or self.user.adapter(game).is_compiled else 30

    def with_search(self, rollouts: int) -> "StrategySpec":
        """A plain search, with this strategy's base policy as its policy."""
        return replace(self.base_policy, rollouts=rollouts)

    def mind(self, game: Game) -> Any:
        """The `Mind` record by which the engine plays this strategy."""
        if not self.rollouts:
            if self.weights:
                return self.weights.mind(game)
            if self.user:
                return self.user.mind(game, self.values)
            return mind_for(game, policies(game)[self.name], self.values)
        mind = shared_mind(game, search)
        mind.roll_out = address_of_roll_out(game)
        policy = clone(self.policy.mind(game))
        if self.depth:
            policy.estimate = address_of_estimate()
        mind.policy = mind.opponents = address_of_mind(policy)
        mind.rollouts, mind.depth = self.rollouts, self.depth
        if self.opponents:
            mind.opponents = address_of_mind(self.opponents.mind(game))
            mind.infer = address_of_inference(game)
        elif self.reading == ANYBODY:
            mind.infer = address_of_inference(game, _anybody_for_search)
        mind.remembers = mind.infer != 0
        return mind


def _anybody_for_search(setup: Setup) -> AssumedPlay:
    return anybody(setup, with_network=False)  # which would take most of the time


def full_name(
    name: str, values: Mapping[str, float], rollouts: int, depth: int, inner: str, opponents: str
) -> str:
    """A strategy's name in full. `inner` and `opponents` are in full too, or empty."""

    def bracket(text: str) -> str:
        return f"({text})" if text.startswith("search") else text

    text = ":".join([name, *(f"{key}={value:.12g}" for key, value in values.items())])
    if rollouts:
        limit = f":depth={depth}" if depth else ""
        text = f"search:rollouts={rollouts}{limit}:policy={bracket(inner) or text}"
    return f"{text}:opponents={bracket(opponents)}" if opponents else text


def assumed_play(game: Game, specs: Sequence[StrategySpec]) -> AssumedPlay:
    """The model of play that inference uses, from a strategy for each seat."""
    minds = np.zeros(len(specs), MIND)
    for seat, spec in enumerate(specs):
        minds[seat] = spec.base_policy.mind(game)
    users = [spec.label for spec in specs if spec.base_policy.user]
    return AssumedPlay(minds, users, None, max(one.base_policy.slowness(game) for one in specs))


@dataclass(frozen=True)
class FileName:
    """`my_bot.py:function`, with a way to `load` it other than from the working folder."""

    label: str
    load: Loader

    def __repr__(self) -> str:
        return self.label


Given = StrategyArgument | StrategySpec | FileName | None


def _parse_settings(written: str, label: str) -> dict[str, str]:
    settings = {}
    for part in written.split(":") if written else []:
        key, equals, value = part.partition("=")
        if not equals:
            raise InputError(f"{part!r} in strategy {label!r} must be written NAME=VALUE")
        settings[key.strip()] = value.strip()
    return settings


def _spec_of_function(function: Callable[..., Any]) -> StrategySpec:
    """The spec for a Python function.

    `partial(function, risk=0.2)` is how Python sets parameters, and it can still be compiled.
    """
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
    """Read a strategy from any form in which it can be given. None is the game's default."""
    with about(argument):
        if isinstance(given, StrategySpec):
            return given
        if callable(given):
            return _spec_of_function(given)
        load = given.load if isinstance(given, FileName) else load_file
        return _parse_label(game, default_strategy(game) if given is None else str(given), load)


def _with_settings(
    game: Game, spec: StrategySpec, settings: Mapping[str, str], label: str
) -> StrategySpec:
    known = spec.parameters(game)
    values = dict(spec.values)
    for key, value in settings.items():
        if key not in known:
            own = _SEARCH_KEYS if spec.rollouts else ()
            raise unknown(f"parameter of {label.rpartition(':' + key)[0]}", key, [*own, *known])
        values[key] = real_number(f"parameter {key}", value, known[key].low, known[key].high)
    return replace(spec, values=values, label=label)


def _split_search_label(label: str) -> dict[str, str]:
    """Map each key of `search` to the text after it, and "" to the text before the first."""
    parts = {}
    key = ""
    first = len("search")
    depth = 0
    for mark in _SEARCH_MARK.finditer(label):
        depth += {"(": 1, ")": -1}.get(mark[0], 0)
        if mark[1] and depth == 0:
            parts[key], key, first = (
                label[first : mark.start()].strip(),
                mark[1].lower(),
                mark.end(),
            )
        if depth > _DEEPEST_SEARCH:
            raise InputError(f"a search can lie at most {_DEEPEST_SEARCH} deep in another")
    return parts | {key: label[first:].strip()}


def _read_depth(text: str, policy: StrategySpec) -> int:
    depth = whole_number("depth", text, 1, MOST_DEPTH)
    if not policy.has_value:
        raise InputError(
            f"a search with a depth needs a policy that has a value, and {policy.label} has none: "
            "make one with simlib train --value"
        )
    return depth


def _parse_search(game: Game, label: str, load: Loader) -> StrategySpec:
    """Read a `search:...` label. Parameters after `opponents` are theirs, others the policy's."""

    def part(key: str) -> StrategySpec:
        text = parts[key]
        return _parse_label(game, text[1:-1] if text[:1] + text[-1:] == "()" else text, load)

    parts = {"rollouts": str(ROLLOUTS), "policy": default_strategy(game)} | _split_search_label(
        label
    )
    count, _, further = parts["rollouts"].partition(":")
    rollouts = whole_number("rollouts", count.strip(), 1, 1_000_000)
    policy = part("policy")
    depth = _read_depth(parts["depth"], policy) if "depth" in parts else 0
    reading, opponents = parts.get("opponents", "").lower(), None
    if "opponents" not in parts:
        reading = ANYBODY if rollouts >= (game.search_reads_from or math.inf) else ""
    elif reading not in (ANYBODY, UNREAD):
        reading, opponents = "", part("opponents")
    spec = StrategySpec("search", inner=policy) if policy.rollouts else policy
    settings = _parse_settings(parts[""].removeprefix(":"), label) | _parse_settings(further, label)
    spec = replace(spec, rollouts=rollouts, opponents=opponents, reading=reading, depth=depth)
    return _with_settings(game, spec, settings, label)


def _parse_label(game: Game, label: str, load: Loader) -> StrategySpec:
    label = label.strip() if FILE_STRATEGY.match(label) else label.strip().lower()
    name, _, rest = label.partition(":")
    if (name := name.strip().lower()) == "search":
        return _parse_search(game, label, load)
    if match := FILE_STRATEGY.fullmatch(label):
        settings = _parse_settings(match[3], label)
        found = load(match[1], (match[2] or "").strip())
        if isinstance(found, Weights | Solution):
            found.check(game)
            return _with_settings(game, StrategySpec(match[1], weights=found), settings, label)
        spec = StrategySpec(f"{match[1]}:{found.name}", user=found)
        return _with_settings(game, spec, settings, label)
    if name == MASTER and (master := master_of(game)):
        if not master.is_its_teacher or game.solution or master.about.teacher not in policies(game):
            master.check(game)  # an edit to a fork may have taken away what it needs
        spec = StrategySpec(name, weights=with_solution(game, master))
        return _with_settings(game, spec, _parse_settings(rest, label), label)
    if name not in policies(game):
        choices = unknown("strategy", name, strategy_names(game))
        raise InputError(f"{choices}, or give your own as my_bot.py:function or mine.npz")
    return _with_settings(game, StrategySpec(name), _parse_settings(rest, label), label)


def read_strategies(
    game: Game, given: StrategyArgument | Iterable[StrategyArgument] | None
) -> list[StrategySpec]:
    """Read a strategy, a comma list of them, or a list of either."""
    listed = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    singles = [
        one for item in listed for one in (split_names(item) if isinstance(item, str) else [item])
    ]
    return [read_strategy(game, single, "strategies") for single in singles or [None]]


def split_names(text: str) -> list[str]:
    """Split a list of strategies at commas, except those in a count such as 1,000."""
    return re.split(r",(?!\d{3}(?:$|[,:\s]))", text)


def fill_seats(specs: list[StrategySpec], players: int) -> tuple[StrategySpec, ...]:
    """A strategy for each player. A short list is repeated."""
    if len(specs) > players:
        with about("strategies"):
            raise InputError(
                f"{len(specs)} strategies for {players} players: give at most {players}, "
                "or more players"
            )
    return tuple(specs[player % len(specs)] for player in range(players))


def default_run_length(specs: Iterable[StrategySpec], quick: int) -> int:
    """How many units to run by default: `quick`, or a fiftieth of it if somebody searches.

    With a search inside a search, one hand can take minutes.
    """
    searches = max(sum(part.is_slow for part in spec.parts) for spec in specs)
    return quick if searches == 0 else quick // 50 if searches == 1 else 2
