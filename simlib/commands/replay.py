"""`replay`: one hand or match, move by move."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from simlib import rulebook
from simlib.advice.adviser import read_policy
from simlib.advice.review import Reviewer
from simlib.advice.review_result import review_record
from simlib.commands.plan import Plan, command
from simlib.core.setup import Rules
from simlib.history.position_setup import read_setup
from simlib.inference.record_reader import read_record
from simlib.inference.situation import Position, refuse_position_file
from simlib.inputs.arguments import EFFORTS, read_effort, read_player, read_seed
from simlib.inputs.errors import InputError, about
from simlib.inputs.numbers import whole_number
from simlib.inputs.toml import read_document
from simlib.parallel.pool import Pool
from simlib.results.replay import Replay
from simlib.results.stored_replay import replay_stored
from simlib.runs.store.folder import Place, find_run
from simlib.strategies.spec import StrategyArgument, read_strategies


def _plan_stored_replay(
    run: Place,
    n: object,
    strategies: StrategyArgument | Iterable[StrategyArgument] | None,
    player: object,
    named: str | None,
) -> Plan[Replay]:
    """Plan a stored replay. It is quick, so it is checked by doing it, and known by its text."""
    folder, manifest = find_run(run)
    if manifest.command != "simulate" or not manifest.n:
        raise InputError(
            f"the {manifest.command} run in {folder.name} holds no hands: give a folder that "
            "simulate --out has written some to"
        )
    unit = whole_number(
        f"the number of one of the {manifest.unit} in {folder.name}", n, 0, manifest.n - 1
    )
    if named is not None and (name := rulebook.find(named).name) != manifest.game:
        with about("game"):
            raise InputError(f"{folder.name} is a run of {manifest.game}, and not of {name}")
    shown = replay_stored(folder, manifest, unit, strategies, player=player)
    game = rulebook.find_by_name(manifest.game)
    given = [] if strategies is None else read_strategies(game, strategies)
    settled = {"run": shown.transcript}
    return Plan(
        lambda: shown, game, shown.rules, strategies=given, settled=settled, is_seeded=False
    )


@command
def replay(
    run: Place | None = None,
    n: int | str | None = None,
    *,
    position: Position | None = None,
    game: str | None = None,
    player: int | str | None = None,
    infer: bool = True,
    strategies: StrategyArgument | Iterable[StrategyArgument] | None = None,
    effort: str = "standard",
    rules: Rules = None,
    seed: int | str | None = None,
    workers: int | str | None = None,
) -> Plan[Replay]:
    """Show hand or match `n` of the stored `run`, or go through the record in `position`.

    A stored one is played again and checked against its rows; `strategies` supplies any that were
    the user's own. For a record, it says what each move lost, and `infer` is as in `advise`.
    `player` tells the hand as that player saw it, and judges only his moves. `game` is the folder
    of a game of your own.

    A line of several steps is judged as one move. The best is chosen on one set of imagined deals
    and its gain measured on another, so luck does not count as a loss. Without a `seed`, a review
    is the same each time, and the same as the browser's.
    """
    if position is None:
        if run is None or n is None:
            refuse_position_file(run)
            raise InputError(
                "give a stored run and a number, as in `replay runs/vodka 1234`, or --position FILE"
            )
        if rules or seed is not None:
            raise InputError("a stored run has its own rules and seed: leave out --rule and --seed")
        return _plan_stored_replay(run, n, strategies, player, game)
    if run is not None or n is not None:
        with about("position"):
            raise InputError("give a stored run or --position, not both")
    document = read_document(position)
    setup = read_setup(document, game, rules, None)
    policy = read_policy(setup, strategies)
    level = read_effort(effort)
    with about("position"):
        recorded = read_record(setup, document)
    if (seat := read_player(player, setup.players)) is not None:
        if not recorded.is_whole and seat != recorded.seat:
            with about("player"):
                raise InputError(f"this is seat {recorded.seat}'s record, and not seat {seat}'s")
        recorded = replace(recorded, seat=seat)
    chosen = 0 if seed is None else read_seed(seed)  # so that a review is the same each time
    reviewer = Reviewer(policy, EFFORTS[level], chosen, Pool(workers), bool(infer))
    return Plan.at(
        setup,
        partial(review_record, recorded, reviewer),
        strategies=[policy] if policy else [],
        settled={"position": document.entries, "effort": level},
        metrics=["loss"],
        headline=["loss"],
    )
