"""`replay`: one hand or match, move by move."""

from collections.abc import Iterable

from simlib.core.errors import InputError
from simlib.core.numbers import whole_number
from simlib.lab import request
from simlib.lab.adviser import read_policy
from simlib.lab.playback import Playback
from simlib.lab.reenact import reenact
from simlib.lab.review import review
from simlib.lab.situation import Position, read_document, refuse_file, setup_of
from simlib.lab.stored import find_run
from simlib.runs.crew import Crew
from simlib.runs.entrants import Named
from simlib.runs.store.folder import Place


def _stored(run: Place, n: object, strategies: Named | Iterable[Named] | None) -> Playback:
    folder, manifest = find_run(run)
    if manifest.command != "simulate" or not manifest.n:
        raise InputError(
            f"the {manifest.command} run in {folder.name} holds no hands: give a folder that "
            "simulate --out has written some to"
        )
    unit = whole_number(
        f"the number of one of the {manifest.unit} in {folder.name}", n, 0, manifest.n - 1
    )
    return reenact(folder, manifest, unit, strategies)


def replay(
    run: Place | None = None,
    n: int | str | None = None,
    *,
    position: Position | None = None,
    strategies: Named | Iterable[Named] | None = None,
    effort: str = "standard",
    rules: request.Rules = None,
    seed: int | str | None = None,
    workers: int | str | None = None,
) -> Playback:
    """Show hand or match `n` of the stored `run`, or go through the deal in `position`.

    A stored one is played again and checked against its rows; `strategies` supplies any that were
    the user's own. For a recorded deal, it says what each move lost.
    """
    if position is None:
        if run is None or n is None:
            refuse_file(run)
            raise InputError(
                "give a stored run and a number, as in `replay runs/vodka 1234`, or --position FILE"
            )
        if rules or seed is not None:
            raise InputError("a stored run has its own rules and seed: leave out --rule and --seed")
        return _stored(run, n, strategies)
    if run is not None or n is not None:
        raise InputError("give a stored run or --position, not both")
    document = read_document(position)
    setup = setup_of(document, None, rules, None)
    policy, scale = read_policy(setup, strategies), request.read_effort(effort)
    return review(setup, document, policy, scale, request.read_seed(seed), Crew(workers))
