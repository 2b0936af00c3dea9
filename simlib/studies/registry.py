"""Find a game's studies, run them, and keep the finished ones.

A finding is kept as JSON under its inputs, with a hash of all the source that could have changed
it. A damaged or unwritable shelf only costs time.
"""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import pandas as pd

from simlib import rulebook
from simlib.compiler.cache import cache_folder, digest, fingerprint
from simlib.core.setup import Setup
from simlib.inputs.arguments import EFFORTS
from simlib.inputs.errors import InputError, unknown
from simlib.inputs.files import write_atomically
from simlib.inputs.numbers import whole_number
from simlib.inputs.text import key_of
from simlib.results.result import Result
from simlib.strategies.spec import read_strategies
from simlib.studies.result import StudyResult
from simlib.studies.study import SEED, Context, Finding, Study
from simlib.studies.wording import unmarked

_ROOT = Path(__file__).parents[1]
_ALWAYS_RUN = ("compiler", "core", "engine", "lab", "results", "runs", "stats", "strategies")


def own_studies(name: str) -> tuple[Study, ...]:
    """The studies in `simlib.studies.<name>`, if there is such a module."""
    module = f"simlib.studies.{name}"
    return tuple(import_module(module).STUDIES) if find_spec(module) else ()


def studies_of(game: str) -> dict[str, Study]:
    """A game's studies by name, headline first."""
    found: dict[str, Study] = {}
    for one in own_studies(game) + own_studies("common"):
        found.setdefault(one.name, one)
    return found


def context_for(
    game: object,
    rules: Mapping[str, object] | None = None,
    players: object = None,
    strategies: Any = None,
    seed: object = None,
    workers: object = None,
    effort: object = "standard",
) -> Context:
    """What the user asked for, checked, and spelt in one way."""
    setup = Setup.of(rulebook.find(game), rules, players)
    if (level := str(effort).strip().lower()) not in EFFORTS:
        raise unknown("effort", effort, EFFORTS)
    given = {key_of(key) for key in rules or {}}
    specs = [] if strategies in (None, [], ()) else read_strategies(setup.game, strategies)
    return Context(
        setup.game.name,
        {name: value for name, value in setup.settings.items() if name in given},
        setup.players,
        tuple(one if one.user else one.label for one in specs),
        SEED if seed is None else whole_number("seed", seed, 0),
        None if workers is None else whole_number("workers", workers, 1),
        level,
    )


def _files(path: Path) -> list[Path]:
    """The files of the package or module at `path`."""
    found = [path.with_suffix(".py"), *sorted(path.rglob("*"))]
    return [file for file in found if file.is_file() and "__pycache__" not in file.parts]


@cache
def sources_of(game: str) -> str:
    """A hash of what a study of `game` can run, which includes any game that its code names."""
    files = [file for folder in _ALWAYS_RUN for file in _files(_ROOT / folder)]
    files += sorted((_ROOT / "rulebook").glob("*.py"))
    games, code = [game], _files(_ROOT / "studies" / game)
    for name in games:
        own = _files(_ROOT / "rulebook" / name)
        files, code = files + own, code + own
        text = b"".join(file.read_bytes() for file in code if file.suffix == ".py")
        named = {word.decode() for word in re.findall(rb'(?:"|rulebook\.)(\w+)', text)}
        games += [other for other in rulebook.GAMES if other in named and other not in games]
    return digest([(file.name, file.read_bytes()) for file in files])


def finding_of(chosen: Study, context: Context) -> Finding:
    """The finding, from the shelf if it is there. It has been through JSON either way."""
    if any(not isinstance(one, str) for one in context.strategies):
        # A user's code may read anything, so nothing can tell that it still plays the same.
        return Finding.from_json(chosen.run(context).to_json())
    inputs = digest({**vars(context), "workers": None})
    path = cache_folder() / "studies" / context.game / f"{chosen.name}-{inputs}.json"
    sources = digest(
        sources_of(context.game),
        fingerprint(chosen.run.__module__),
        fingerprint(Finding.__module__),
    )
    with suppress(OSError, ValueError, LookupError, TypeError):
        kept = json.loads(path.read_bytes())
        if kept["check"] == digest(sources, kept["finding"]):
            return Finding.from_json(kept["finding"])
    text = chosen.run(context).to_json()
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        kept = {"check": digest(sources, text), "finding": text}
        write_atomically(path, json.dumps(kept).encode())
    return Finding.from_json(text)


def study(
    game: str,
    name: str | None = None,
    *,
    rules: Mapping[str, object] | None = None,
    players: int | None = None,
    strategy: Any = None,
    strategies: Any = None,
    seed: int | None = None,
    workers: int | None = None,
    effort: str = "standard",
) -> Result:
    """Answer one question from a game's report. With no name, list the questions."""
    if strategy is not None and strategies is not None:
        raise InputError("give strategy or strategies, not both")
    given = strategies if strategy is None else strategy
    context = context_for(game, rules, players, given, seed, workers, effort)
    studies = studies_of(context.game)
    if name is None:
        rows = [(one.name, unmarked(one.question)) for one in studies.values()]
        table = pd.DataFrame(rows, columns=["study", "question"])
        return Result(table, f"Studies of {rulebook.find(game).title}", game=context.game)
    if (key := str(name).strip().lower().replace("_", "-")) not in studies:
        raise unknown(f"{context.game} study", name, studies)
    return StudyResult(studies[key], context, finding_of(studies[key], context))
