"""A run of a recipe that has been checked, and what names its folder and its result."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

from simlib.commands.plan import plan_of
from simlib.compiler.fingerprint import Fingerprint, fingerprint
from simlib.compiler.sources import digest
from simlib.core.setup import changed_rules
from simlib.inputs.arguments import read_seed
from simlib.inputs.errors import InputError, about, argument_at_fault, unknown
from simlib.inputs.numbers import count
from simlib.parallel.progress import say
from simlib.recipes import keys
from simlib.recipes.files import RecipeFiles
from simlib.recipes.recipe import Recipe, RunRequest, RunTable, Source
from simlib.results.result import Result
from simlib.runs.provenance import code_of
from simlib.runs.store.manifest import describe_strategy
from simlib.studies.user import UserStudy
from simlib.text.words import plural, singular_of

FEWEST = 2  # hands or matches that scaling leaves, so that there is an interval
SIZES = (*keys.COUNTS, "generations", "until_decided", "precision")  # a folder can be extended

Codes = dict[object, Fingerprint]  # taken once for a recipe, and before any strategy has played
ONE_FILE = ("train", "solve")  # which write a strategy, and cannot be extended


class Task:
    def __init__(self, order: RunRequest, scale: float, files: RecipeFiles, codes: Codes) -> None:
        self.order, self.command = order, order.command
        self.is_stored = "out" in keys.arguments_of(self.command) and self.command not in ONE_FILE
        given = {
            key: value
            for key, value in order.given.items()
            if not keys.is_default_switch(self.command, key, value)
        }
        with self._blaming():
            for key in keys.required_keys(self.command):
                if key not in given:
                    where = "give it here, or under [defaults]"
                    raise InputError(f"{self.command} needs {key}: {where}")
            self.arguments = {key: files.locate(key, value) for key, value in given.items()}
            self.plan = plan = plan_of(keys.function_of(self.command), **self.arguments)
            self._resize(scale)
        self.is_users_study = isinstance(self.arguments.get("name"), UserStudy)
        self.game, self.players, self.specs = plan.game, plan.players, plan.strategies
        self.rules = changed_rules(plan.game, plan.rules)
        self.headline = plan.headline
        if (
            cast := (self.game, *(user for spec in self.specs for user in spec.outside_parts))
        ) not in codes:
            codes[cast] = code_of(self.game, self.specs)
            if codes[cast].doubt:
                say(f"{self.name} is done afresh each time, since your code {codes[cast].doubt}")
        self._code = codes[cast].digest

    @contextmanager
    def _blaming(self) -> Iterator[None]:
        """Put the recipe's line on an InputError."""
        try:
            yield
        except InputError as error:
            with self.order.about(*argument_at_fault(error)):
                raise

    def _resize(self, scale: float) -> None:
        def apply_scale(number: int, fewest: int) -> int:
            return max(round(number * scale), min(number, fewest))

        settled = self.plan.settled
        for unit in settled.keys() & keys.COUNTS:
            with about(unit):
                self.arguments[unit] = count(unit, apply_scale(settled[unit], FEWEST))
        if rounds := settled.get("generations"):
            self.arguments["generations"] = min(apply_scale(rounds, 1), rounds)
        if effort := settled.get("effort"):
            self.arguments["effort"] = "quick" if scale < 1 else effort

    def set_seed(self, seed: int) -> None:
        """Take the recipe's seed, unless the run has its own."""
        if self.plan.is_seeded:
            self.arguments["seed"] = read_seed(self.arguments.get("seed", seed))

    @property
    def unit(self) -> str | None:
        return next((key for key in keys.COUNTS if key in self.arguments), None)

    @property
    def size(self) -> str:
        if self.unit:
            return plural(self.arguments[self.unit], singular_of(self.unit))
        return f"{self.arguments['effort']} effort" if "effort" in self.arguments else ""

    @property
    def name(self) -> str:
        name = f"{self.command} {self.game.name}"
        return f"{name}, {self.order.label}" if self.order.point else name

    @cached_property
    def folder(self) -> str:
        """The run's folder, named for what is played and never by the user, so runs cannot mix."""
        play = {**self.arguments, **self.plan.settled, "effort": self.arguments.get("effort")}
        for key in (*SIZES, *(keys.STRATEGIES if self.specs else ())):
            play.pop(key, None)
        play |= {"game": self.game.name, "rules": self.rules, "players": self.players}
        specs = [describe_strategy(self.game, spec).full_name for spec in self.specs]
        name = digest(sorted(play.items()), self.unit, specs, self._code)
        return f"runs/{self.game.name}-{self.command}-{name}"

    @cached_property
    def file(self) -> str:
        """Where the result for this size is kept."""
        sizes = [(key, self.arguments[key]) for key in SIZES if key in self.arguments]
        labels = [spec.label for spec in self.specs]
        code = fingerprint(keys.function_of(self.command), self.plan.code)
        return f"{self.folder}/_result-{digest(sizes, labels, code.digest)}.json"

    def call(self, **changes: Any) -> Result:
        """Run the command. Of `changes`, it is given those that it takes."""
        taken = {
            key: value for key, value in changes.items() if key in keys.arguments_of(self.command)
        }
        if self.command in ONE_FILE:
            hands = (self.arguments | taken).get("hands", "timed")
            taken["out"] = Path(taken["out"], f"{self.game.name}-{hands}.npz")
        with self._blaming():
            return keys.function_of(self.command)(**self.arguments | taken)


def _tasks(table: RunTable, scale: float, files: RecipeFiles, codes: Codes) -> list[Task]:
    tasks = [Task(order, scale, files, codes) for order in table.orders]
    known = dict.fromkeys(metric for task in tasks for metric in task.plan.metrics)
    for metric in table.metrics:
        if metric not in known:
            error = unknown(f"{tasks[0].command} metric", metric, known)
            raise table.orders[0].source.error(error, "metrics")
    for task in tasks:
        task.headline = table.metrics or task.headline
    return tasks


def plan_tasks(recipe: Recipe, scale: float) -> list[list[Task]]:
    """The runs of each [[run]] table, every one of them checked."""
    files = RecipeFiles(Source(recipe.document))
    codes = Codes()
    return [_tasks(table, scale, files, codes) for table in recipe.steps]
