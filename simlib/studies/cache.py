"""Finished studies, kept as JSON. A damaged or unwritable cache only costs time."""

import json
import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from simlib import rulebook
from simlib.compiler.cache import cache_folder
from simlib.compiler.fingerprint import OwnModule, fingerprint, optimiser_settings
from simlib.compiler.sources import digest
from simlib.core.game import Game
from simlib.inputs.files import write_atomically
from simlib.learning.network.weights_file import master_of
from simlib.studies.study import Context, Finding, Study
from simlib.studies.user import UserStudy


def reach_of(study: Study, game: Game) -> object:
    """What a study can run, beside its game. It may set that beside any built-in one."""
    return study, master_of(game), [OwnModule(rulebook.module_of(name)) for name in rulebook.GAMES]


def _cache_entry(study: Study, context: Context) -> tuple[Path, str] | None:
    """The study's file and the digest of its code; or None if it cannot be kept."""
    if isinstance(study, UserStudy) or not all(isinstance(one, str) for one in context.strategies):
        return None
    game = context.setup.game
    code = fingerprint(reach_of(study, game), game, optimiser_settings())
    name = f"{study.name}-{digest(replace(context, workers=None))}.json"
    return None if code.doubt else (cache_folder() / "studies" / context.game / name, code.digest)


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
    return bool((shelf := _cache_entry(study, context)) and _load_finding(*shelf))


def _run(study: Study, context: Context) -> Finding:
    with rulebook.pin(context.setup.game):
        return study.find(context)


def finding_of(study: Study, context: Context) -> Finding:
    """The finding, from the cache if it is there. It has been through JSON either way."""
    if isinstance(study, UserStudy):
        return _run(study, context)
    if (shelf := _cache_entry(study, context)) and (kept := _load_finding(*shelf)):
        return kept
    text = _run(study, context).to_json()
    if shelf:
        path, code = shelf
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            kept_text = json.dumps({"check": digest(code, text), "finding": text})
            write_atomically(path, kept_text.encode())
    return Finding.from_json(text)
