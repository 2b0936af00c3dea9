"""`load`: a stored run, as the result that it gave. It needs no game, and runs no user's code."""

from typing import Any

from simlib.balancing.result import RuleRanking
from simlib.inputs.errors import InputError
from simlib.results.changes import Changes
from simlib.results.result import Result
from simlib.results.standings import Standings
from simlib.results.stored_run import StoredRun
from simlib.results.storing import from_data
from simlib.runs.store import parts
from simlib.runs.store.folder import Place, find_run


def load(path: Place) -> Any:
    """Open the folder that `simulate`, `compare`, `tournament`, `tune` or `balance` wrote.

    A `simulate` run that was cut short opens as far as it got.
    """
    folder, manifest = find_run(path)
    if not (manifest.chunks if manifest.command == "simulate" else manifest.result):
        raise InputError(
            f"the {manifest.command} run in {folder.name} has no result yet: run the same "
            "command again to finish it"
        )
    parts.check(folder, manifest.chunks)
    try:
        if manifest.command == "simulate":
            return StoredRun(folder, manifest)
        kinds = {"tournament": Standings, "balance": RuleRanking}
        data = manifest.result or {}
        kind = Changes if "clear" in data["frames"] else kinds.get(manifest.command, Result)
        return from_data(kind, data)
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError) as error:
        raise folder.damage_error(f"{type(error).__name__}: {error}") from None
