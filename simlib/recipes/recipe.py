"""A recipe as it is written, with its defaults filled in and its sweeps spread out."""

import math
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import product
from os import PathLike
from os.path import exists, expanduser
from pathlib import Path
from typing import Any

from simlib.inputs.errors import InputError, unknown
from simlib.inputs.numbers import whole_number
from simlib.inputs.toml import TomlDocument
from simlib.recipes import keys
from simlib.recipes.keys import COMMANDS, COUNTS, RULES
from simlib.text.words import either, key_of

MOST_TABLES, MOST_RUNS = 500, 10_000
LONGEST_TITLE = 200

_TOP = ("title", "description", "defaults", "run")
_OWN = ("command", "title", "description", "sweep", "metrics")  # a run's keys that are not options


@dataclass(frozen=True)
class Source:
    """Where a table of the recipe stands, so that an error can name its line."""

    document: TomlDocument
    table: str = ""
    index: int = 0

    def line_of(self, names: tuple[str, ...]) -> int | None:
        """The line of a key such as ('rules', 'pile'). Each name is sought from the one before."""
        own = self.document.tables(self.table)[self.index : self.index + 1]
        for lines in [*own, *self.document.tables("defaults")] if own else [None]:
            found = None
            for name in names:
                rest = lines and range(found or lines.start, lines.stop)
                spellings = (self.document.line_of(one, rest) for one in keys.spellings(name))
                if not (line := next(filter(None, spellings), None)):
                    break
                found = line
            else:
                if found:
                    return found
        if len(names) > 1:
            return self.line_of(names[:-1])
        return own[0].start if own else None

    def error(self, reason: object, *names: str) -> InputError:
        return self.document.error_at(self.line_of(names), reason)

    @contextmanager
    def about(self, *names: str, aside: str = "") -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise type(error)(str(self.error(f"{aside}{error}", *names))) from error.__cause__

    def path(self, written: str) -> str:
        """A file beside the recipe, even if another system wrote its slashes or its accents."""
        folder, name = Path(expanduser(self.document.name)).parent, expanduser(written)  # noqa: PTH111
        spellings = [name, name.replace("\\", "/")]
        spellings += [unicodedata.normalize("NFD", one) for one in spellings if len(one) < 1000]
        paths = [str(folder / one) for one in spellings]
        return next(filter(exists, paths), paths[0])


@dataclass(frozen=True)
class RunRequest:
    """One run: a [[run]] table at one point of its sweep."""

    command: str
    given: dict[str, Any]
    point: dict[str, Any]  # by swept key, such as "players" or "rules.pile"
    source: Source

    @property
    def shown_point(self) -> dict[str, str]:
        """`point` for people to read, with a house rule under its bare name."""
        point = self.point.items()
        return {key.removeprefix("rules."): keys.format_value(value) for key, value in point}

    @property
    def label(self) -> str:
        return "; ".join(f"{key}={value}" for key, value in self.shown_point.items())

    def about(self, *names: str) -> Any:
        """Put the line of a key, and the point of the sweep, on any InputError from inside."""
        return self.source.about(*names, aside=self.label and f"with {self.label}: ")


@dataclass(frozen=True)
class RunTable:
    """A [[run]] table."""

    title: str
    description: str
    metrics: list[str]
    orders: list[RunRequest]


@dataclass(frozen=True)
class Recipe:
    title: str
    description: str
    seed: int | None
    steps: list[RunTable]
    document: TomlDocument


def _is_shared(key: str, commands: Iterable[str]) -> bool:
    """Whether a default of this name would reach one of these commands."""
    return key == "command" or any(keys.option_for(one, key) for one in commands)


def _read_title_and_description(source: Source, table: Any) -> tuple[str, str]:
    """The title and the description."""
    title, description = (table.get(key, "") for key in ("title", "description"))
    for key, value in (("title", title), ("description", description)):
        if isinstance(value, list | dict):
            raise source.error(f"{key} must be a text in quotes, not {value!r}", key)
    if len(title := " ".join(str(title).split())) > LONGEST_TITLE:
        reason = f"a title has at most {LONGEST_TITLE} characters: put the rest in description"
        raise source.error(reason, "title")
    return title, str(description)


def _stray_key_error(source: Source, key: str, choices: list[str], kind: str) -> InputError:
    if key in keys.OF_THE_BATCH:
        return source.error(f"{key} is not part of a recipe: give --{key} to simlib batch", key)
    return source.error(unknown(kind, key, choices), key)


def _argument_name(source: Source, command: str, key: str, others: tuple[str, ...] = ()) -> str:
    if name := keys.option_for(command, key):
        return name
    if COMMANDS[command].has_game_keywords and key not in keys.OF_THE_BATCH:
        return key
    raise _stray_key_error(source, key, [*keys.keys_of(command), *others], f"{command} key")


def _read_sweep_axes(source: Source, command: str, sweep: Any) -> dict[str, list[Any]]:
    if not isinstance(sweep, dict):
        raise source.error("sweep must be a table of lists, like sweep.players = [2, 3]", "sweep")
    axes: dict[str, Any] = {}
    for key, values in sweep.items():
        name = _argument_name(source, command, key)
        by_rule = name in RULES and isinstance(values, dict)
        axes |= {f"{name}.{rule}": values[rule] for rule in values} if by_rule else {name: values}
    for axis, values in axes.items():
        if not isinstance(values, list) or not values:
            reason = f"sweep.{axis} must be a list of one or more values in [ ], not {values!r}"
            raise source.error(reason, "sweep", *axis.split("."))
    return axes


def _overlay(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """Lay `changes` over `base`. Rules are merged, and either count replaces both."""
    recounted = any(key in changes for key in COUNTS)
    kept = {key: value for key, value in base.items() if not (recounted and key in COUNTS)}
    merged = {key: base[key] | changes[key] for key in RULES if key in base and key in changes}
    return kept | changes | merged


def _coerce_entries(source: Source, command: str, entries: dict[str, Any]) -> dict[str, Any]:
    given: dict[str, Any] = {}
    for key, value in entries.items():
        name = _argument_name(source, command, key, _OWN)
        with source.about(key):
            if name in given:
                raise InputError(f"{name} is given twice, once as {key}")
            given[name] = keys.coerce_value(command, name, value)
    return given


def _read_run_table(
    source: Source, table: dict[str, Any], defaults: dict[str, Any], room: int
) -> RunTable:
    named = table.get("command", defaults.get("command"))
    if named is None:
        for key in table:
            if key not in _OWN and not _is_shared(key, COMMANDS):
                raise _stray_key_error(source, key, [*_OWN, *keys.keys_of(*COMMANDS)], "key")
        raise source.error(f"this run needs a command: {either(COMMANDS)}")
    if (command := key_of(named)) not in COMMANDS:
        raise source.error(unknown("command", named, COMMANDS), "command")
    own = _coerce_entries(source, command, {key: table[key] for key in table if key not in _OWN})
    axes = _read_sweep_axes(source, command, table.get("sweep", {}))
    if (size := math.prod(map(len, axes.values()))) > room:
        reason = f"this makes too many runs: a recipe has at most {MOST_RUNS:,}"
        raise source.error(f"{reason}, and this table adds {min(size, 10**18):,}", "sweep")
    for axis in axes:
        key, _, rule = axis.partition(".")
        if rule in own.get(key, ()) if rule else key in own and key not in RULES:
            raise source.error(f"{axis} is both set and swept: keep one", *axis.split("."))
    stored = command == "replay" and "run" in (*own, *axes)  # which has its own rules and players
    taken = {key: defaults[key] for key in defaults if keys.option_for(command, key) and not stored}
    shared = _coerce_entries(Source(source.document, "defaults"), command, taken)
    orders = []
    for values in product(*axes.values()):
        point = dict(zip(axes, values, strict=True))
        given = own
        for axis, value in point.items():
            key, _, rule = axis.partition(".")
            change = _coerce_entries(source, command, {key: {rule: value} if rule else value})
            given = _overlay(given, change) if key in RULES else given | change
        orders.append(RunRequest(command, _overlay(shared, given), point, source))
    metrics = table.get("metrics", [])
    metrics = [str(one).lower() for one in (metrics if isinstance(metrics, list) else [metrics])]
    return RunTable(
        *_read_title_and_description(source, table), list(dict.fromkeys(metrics)), orders
    )


def _check_defaults(source: Source, defaults: dict[str, Any]) -> None:
    for key in defaults:
        if key in _OWN[1:]:
            raise source.error(f"{key} cannot be a default: put it in a [[run]]", key)
        if not _is_shared(key, COMMANDS):
            raise _stray_key_error(source, key, ["command", *keys.keys_of(*COMMANDS)], "key")


def read_recipe(path: str | PathLike[str]) -> Recipe:
    document = TomlDocument.read(path)
    top = Source(document)
    shared = Source(document, "defaults")
    entries = document.entries
    for key in entries:
        if key not in _TOP:
            if _is_shared(key, COMMANDS):
                raise top.error(f"{key} must stand under [defaults] or a [[run]]", key)
            raise _stray_key_error(top, key, list(_TOP), "key")
    tables, defaults = entries.get("run"), entries.get("defaults", {})
    if not (tables and isinstance(tables, list) and all(isinstance(one, dict) for one in tables)):
        raise top.error("a recipe needs one or more runs, each under a line [[run]]", "run")
    if len(tables) > MOST_TABLES:
        reason = f"a recipe has at most {MOST_TABLES} [[run]] tables: use a sweep"
        raise Source(document, "run", MOST_TABLES).error(reason)
    if not isinstance(defaults, dict):
        raise top.error("defaults must be one table, under a line [defaults]", "defaults")
    defaults = dict(defaults)
    with shared.about("seed"):
        seed = whole_number("seed", defaults.pop("seed"), 0) if "seed" in defaults else None
    _check_defaults(shared, defaults)
    steps, room = [], MOST_RUNS
    for index, table in enumerate(tables):
        steps.append(_read_run_table(Source(document, "run", index), table, defaults, room))
        room -= len(steps[-1].orders)
    for key in defaults:
        if not _is_shared(key, (step.orders[0].command for step in steps)):
            raise shared.error(f"none of these runs takes {key}: leave it out", key)
    title, description = _read_title_and_description(top, entries)
    return Recipe(title or Path(path).stem, description, seed, steps, document)
