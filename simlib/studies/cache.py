"""Finished studies, kept as JSON. A damaged or unwritable cache only costs time."""

import json
import os
from collections.abc import Iterable
from contextlib import nullcontext, suppress
from dataclasses import replace
from pathlib import Path

import simlib
from simlib import rulebook
from simlib.compiler.cache import cache_folder
from simlib.compiler.fingerprint import OwnModule, fingerprint, optimiser_settings
from simlib.compiler.sources import digest
from simlib.core.game import Game
from simlib.inputs.files import write_atomically
from simlib.learning.network.weights_file import master_of
from simlib.rulebook.folders import edition_of
from simlib.solving.lookup.shipped import solution_of
from simlib.studies.of_game import (
    game_studies,
    has_users_studies,
    rests_on_folder_alone,
    run_users_code,
)
from simlib.studies.stored_replies import stored_replies
from simlib.studies.study import Context, Finding, Study
from simlib.studies.user import UserStudy

# A game's studies import these from `simlib` itself, where a fingerprint does not follow.
_COMMANDS = [name for name in simlib._MODULES.values() if name.startswith("commands.")]
_BEHIND_USERS_STUDIES = ["authoring", "findings", "game_studies", "studies.registry"]


def _modules(names: Iterable[str]) -> list[OwnModule]:
    return [OwnModule(f"simlib.{name}") for name in names]


def reach_of(study: Study, game: Game) -> object:
    """What a study can run, beside its game. It may set that beside any built-in one."""
    shared = _modules(_COMMANDS) + [OwnModule(rulebook.module_of(name)) for name in rulebook.GAMES]
    if has_users_studies(game):
        # A fingerprint cannot follow a user's code through pandas, so his whole folder counts.
        edition = edition_of(game)
        return edition and edition.digest, shared, _modules(_BEHIND_USERS_STUDIES)
    return (
        study,
        replace(game_studies(game), studies=()),
        master_of(game),
        solution_of(game),
        stored_replies(game),
        shared,
    )


def _cache_entry(study: Study, context: Context) -> tuple[Path, str] | None:
    """The study's file and the digest of its code; or None if it cannot be kept."""
    if isinstance(study, UserStudy) or not all(isinstance(one, str) for one in context.strategies):
        return None
    game = context.setup.game
    if has_users_studies(game) and not edition_of(game):
        return None
    code = fingerprint(reach_of(study, game), game, optimiser_settings())
    name = f"{study.name}-{digest(replace(context, game_ref=game.name, workers=None))}.json"
    return None if code.doubt else (cache_folder() / "studies" / game.name / name, code.digest)


def _load_finding(path: Path, code: str) -> Finding | None:
    with suppress(OSError, ValueError, LookupError, TypeError):
        kept = json.loads(path.read_bytes())
        if kept["check"] == digest(code, kept["finding"]):
            return Finding.from_json(kept["finding"])
    return None


def can_cache() -> bool:
    with suppress(OSError):
        cache_folder().mkdir(parents=True, exist_ok=True)
    return cache_folder().is_dir() and os.access(cache_folder(), os.W_OK)


def is_cached(study: Study, context: Context) -> bool:
    return bool((entry := _cache_entry(study, context)) and _load_finding(*entry))


def _store_finding(path: Path, code: str, text: str) -> None:
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, json.dumps({"check": digest(code, text), "finding": text}).encode())


def finding_of(study: Study, context: Context) -> Finding:
    """The finding, from the cache if it is there. It has been through JSON either way."""
    game = context.setup.game
    if isinstance(study, UserStudy):
        with rulebook.pin(game):
            return study.find(context)
    if (entry := _cache_entry(study, context)) and (kept := _load_finding(*entry)):
        return kept
    is_users = has_users_studies(game)
    what = f"study {study.name!r} of {game.name}"
    with rulebook.pin(game), run_users_code(game, what) if is_users else nullcontext():
        text = study.find(context).to_json()
    if entry and (not is_users or rests_on_folder_alone(game)):
        _store_finding(*entry, text)
    return Finding.from_json(text)
