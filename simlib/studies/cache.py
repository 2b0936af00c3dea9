"""Finished studies, kept as JSON. A damaged or unwritable cache only costs time."""

import json
from contextlib import suppress
from dataclasses import replace

from simlib import rulebook
from simlib.compiler.cache import cache_folder
from simlib.compiler.fingerprint import OwnModule, fingerprint, optimiser_settings
from simlib.compiler.sources import digest
from simlib.core.game import Game
from simlib.inputs.files import write_atomically
from simlib.strategies.weights_file import master_of
from simlib.studies.study import Context, Finding, Study
from simlib.studies.user import UserStudy


def reach_of(study: Study, game: Game) -> object:
    """What a study can run, beside its game. It may set that beside any built-in one."""
    return study, master_of(game), [OwnModule(module) for module in rulebook.GAMES.values()]


def finding_of(study: Study, context: Context) -> Finding:
    """The finding, from the cache if it is there. It has been through JSON either way."""
    if isinstance(study, UserStudy):
        return study.run(context)
    game = rulebook.find(context.game)
    code = fingerprint(reach_of(study, game), game, optimiser_settings())
    if code.doubt or not all(isinstance(one, str) for one in context.strategies):
        return Finding.from_json(study.run(context).to_json())
    inputs = digest(replace(context, workers=None))
    path = cache_folder() / "studies" / context.game / f"{study.name}-{inputs}.json"
    with suppress(OSError, ValueError, LookupError, TypeError):
        kept = json.loads(path.read_bytes())
        if kept["check"] == digest(code.digest, kept["finding"]):
            return Finding.from_json(kept["finding"])
    text = study.run(context).to_json()
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        kept = {"check": digest(code.digest, text), "finding": text}
        write_atomically(path, json.dumps(kept).encode())
    return Finding.from_json(text)
