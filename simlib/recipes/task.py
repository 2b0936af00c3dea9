"""A run that is being checked, and what then names its folder and its result."""

from dataclasses import dataclass, field, replace
from typing import Any

from simlib import rulebook
from simlib.advice.position import read_document
from simlib.compiler.cache import digest
from simlib.core.game import Game
from simlib.core.setup import Setup, merged, read_rules
from simlib.inputs.arguments import read_effort, read_length
from simlib.inputs.errors import InputError
from simlib.inputs.numbers import count, whole_number
from simlib.inputs.text import counted
from simlib.inputs.toml import TomlDocument
from simlib.recipes import keys
from simlib.recipes.recipe import Order
from simlib.results.result import Result
from simlib.runs.provenance import code_of
from simlib.runs.store.resuming import described
from simlib.strategies.spec import (
    FILE_STRATEGY,
    StrategySpec,
    read_strategy,
    split_names,
    usual_length,
)
from simlib.studies.registry import sources_of

FEWEST = 2  # hands or matches that scaling leaves, so that there is an interval
SIZES = (*keys.COUNTS, "generations", "until_decided", "precision")  # a folder can be extended


@dataclass
class Memo:
    """What the runs of a recipe share, so that each strategy file is run and compiled once."""

    specs: dict[tuple[str, str], StrategySpec] = field(default_factory=dict)
    codes: dict[object, str] = field(default_factory=dict)


class Task:
    """The checks fill in `arguments` for the command, and `essence`: all that decides the play."""

    game: Game

    def __init__(self, order: Order, scale: float, memo: Memo) -> None:
        self.order, self.command, self.about = order, order.command, order.about
        self._scale, self._memo = scale, memo
        self.arguments = {key: value for key, value in order.given.items() if value is not False}
        self.essence = {key: value for key, value in self.arguments.items() if key not in SIZES}
        self.rules: dict[str, Any] = {}
        self.players: int | None = None
        self.specs: list[StrategySpec] = []
        self.metrics: list[str] = []  # that the result will have, where that can be known
        self.headline: list[str] = []  # those that are shown unless the recipe chooses
        self.is_seeded = "seed" in keys.options(self.command)
        self.is_stored = "out" in keys.options(self.command)
        if "seed" in self.arguments:
            with self.about("seed"):
                self.arguments["seed"] = whole_number("seed", self.essence.pop("seed"), 0)

    def get(self, *names: str) -> list[Any]:
        return [self.arguments.get(name) for name in names]

    def need(self, key: str) -> Any:
        if key not in self.arguments:
            with self.about():
                raise InputError(f"{self.command} needs {key}: give it here, or under [defaults]")
        return self.arguments[key]

    def read_game(self, name: object = None) -> Game:
        """The game, with each of the rules that were given for it."""
        name = self.need("game") if name is None else name
        with self.about("game"):
            self.game = rulebook.find(name)
        for key in keys.RULES:
            for rule, value in self.arguments.get(key, {}).items():
                with self.about(key, rule):
                    read_rules(self.game, {rule: value})
        self.rules = self.house(read_rules(self.game, self.arguments.get("rules")))
        return self.game

    def house(self, record: Any) -> dict[str, Any]:
        """The rules that are not the defaults."""
        settings = self.game.layout.rules.settings
        usual = settings(read_rules(self.game))
        return {key: value for key, value in settings(record).items() if value != usual[key]}

    def seat(self, setup: Setup) -> Setup:
        self.game, self.players, self.rules = setup.game, setup.players, self.house(setup.rules)
        return setup

    def read_setup(self, contest: bool = False) -> Setup:
        game, (rules, players) = self.read_game(), self.get("rules", "players")
        with self.about("rules" if players is None else "players"):
            rules = merged(game.contest_rules if contest else None, rules)
            return self.seat(Setup.of(game, rules, players))

    def read_position(self) -> TomlDocument:
        """Its entries replace its name, so that a later edit cannot reach a batch under way."""
        position = self.arguments["position"]
        with self.about("position"):
            document = read_document(
                position if isinstance(position, dict) else self.order.source.path(position)
            )
        self.arguments["position"] = self.essence["position"] = dict(document.entries)
        return document

    def _entrant(self, label: str) -> StrategySpec:
        if (key := (self.game.name, label)) not in self._memo.specs:
            if file := FILE_STRATEGY.fullmatch(label):
                path = self.order.source.path(file[1])
                spec = read_strategy(self.game, path + label[file.end(1) :])
                spec = replace(spec, label=label, name=file[1] + spec.name[len(path) :])
            else:
                spec = read_strategy(self.game, label or None)
            self._memo.specs[key] = spec
        return self._memo.specs[key]

    def read_strategy(self, key: str) -> StrategySpec:
        self.essence.pop(key, None)
        with self.about(key):
            self.arguments[key] = spec = self._entrant(self.arguments.get(key, ""))
        self.specs.append(spec)
        return spec

    def read_strategies(self, usual: list[str]) -> list[StrategySpec]:
        given = self.essence.pop("strategies", usual)
        lists = given if isinstance(given, list) else [given]
        with self.about("strategies"):
            self.specs = [self._entrant(one.strip()) for item in lists for one in split_names(item)]
        self.arguments["strategies"] = self.specs
        return self.specs

    def scaled(self, number: int, fewest: int) -> int:
        return max(round(number * self._scale), min(number, fewest))

    def read_length(self, usual: int, in_match: bool) -> bool:
        """Settle the count, and say whether it is of matches."""
        for key in self.arguments.keys() & keys.COUNTS:
            with self.about(key):
                count(key, self.arguments[key])
        with self.about("matches"):
            n, asked = read_length(*self.get(*keys.COUNTS))
        in_match = in_match if asked is None else asked
        self.essence["unit"] = unit = keys.COUNTS[in_match]
        n = self.scaled(n or usual_length(self.specs, usual), FEWEST)
        with self.about(unit):
            self.arguments[unit] = count(unit, n)
        return in_match

    def read_effort(self) -> None:
        effort = self.arguments.get("effort", "standard").lower()
        with self.about("effort"):
            read_effort(effort)
        self.arguments["effort"] = self.essence["effort"] = "quick" if self._scale < 1 else effort

    def set_seed(self, seed: int) -> None:
        """Take the recipe's seed, unless the run has its own."""
        if self.is_seeded:
            self.arguments.setdefault("seed", seed)

    @property
    def unit(self) -> str | None:
        return next((key for key in keys.COUNTS if key in self.arguments), None)

    @property
    def size(self) -> str:
        if self.unit:
            return counted(self.arguments[self.unit], self.unit)
        return f"{self.arguments['effort']} effort" if "effort" in self.arguments else ""

    @property
    def name(self) -> str:
        return f"{self.command} {self.game.name}" + (
            f", {self.order.label}" if self.order.point else ""
        )

    def _code(self) -> str:
        users = [spec.user for spec in self.specs if spec.user]
        if (key := (self.game.name, *users)) not in self._memo.codes:
            self._memo.codes[key] = code_of(self.game, users)
        return self._memo.codes[key]

    @property
    def folder(self) -> str:
        """Named for what is played and never by the user, so no two runs can be mixed."""
        play = self.essence | {
            "game": self.game.name,
            "rules": self.rules,
            "players": self.players,
            "seed": self.arguments.get("seed"),
            "entrants": [described(self.game, one).spelt_out for one in self.specs],
            "code": self._code(),
        }
        return f"runs/{self.game.name}-{self.command}-{digest(sorted(play.items()))}"

    @property
    def file(self) -> str:
        """Where the result for this size is kept."""
        sizes = [(key, self.arguments[key]) for key in SIZES if key in self.arguments]
        labels = [spec.label for spec in self.specs]
        return f"{self.folder}/_result-{digest(sizes, labels, sources_of(self.game.name))}.json"

    def call(self, **changes: Any) -> Result:
        """Run the command. Of `changes`, it is given those that it takes."""
        taken = keys.options(self.command)
        given = {key: value for key, value in (self.arguments | changes).items() if key in taken}
        with self.about():
            return keys.COMMANDS[self.command](**given)
