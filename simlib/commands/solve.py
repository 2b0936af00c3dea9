"""`solve`: an equilibrium, or a best reply, as a strategy in a file."""

import os
import time
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd

from simlib import rulebook
from simlib.commands.plan import Plan, command
from simlib.commands.strategy_making import command_line, read_hands_or_minutes
from simlib.compiler.fingerprint import OwnModule, fingerprint
from simlib.core.setup import Rules, Setup
from simlib.inputs.arguments import Count, read_seed
from simlib.inputs.errors import InputError, about
from simlib.parallel.pool import Pool
from simlib.parallel.progress import say
from simlib.results.result import Result
from simlib.results.storing import as_data, from_data
from simlib.runs.provenance import code_of
from simlib.runs.store.manifest import describe_strategy
from simlib.runs.strategy_files import StrategyFiles
from simlib.solving.lookup.solution_file import arrays_of
from simlib.solving.solver.course import Findings, SampledRun, Task, solve_exactly
from simlib.solving.solver.traversal import TooBigError
from simlib.strategies.spec import StrategyArgument, read_strategy
from simlib.text.numbers import format_estimate
from simlib.text.words import plural

MINUTES = 3


@command
def solve(
    game: str,
    *,
    out: str | os.PathLike[str] | None = None,
    against: StrategyArgument | None = None,
    hands: Count = None,
    minutes: float | str | None = None,
    players: int | str | None = None,
    rules: Rules = None,
    seed: int | str | None = None,
    workers: int | str | None = None,
) -> Plan[Result]:
    """Solve single hands of a game with two sides; or with `against`, find a best reply to that.

    A small game is solved exactly. A larger one is solved on so many sampled `hands`, or for so
    many `minutes`; by default three. The file `out` is then a strategy. The same call resumes.
    """
    setup = Setup.for_contest(rulebook.find(game), rules, players)
    with about("players"):
        if setup.sides != 2:
            raise InputError(
                f"only a game with two sides can be solved, and {setup.heading}, has "
                f"{setup.sides}. `simlib train` learns a game with any number"
            )
    opponent = None if against is None else read_strategy(setup.game, against, "against")
    with about("against"):
        if opponent and opponent.is_slow:
            raise InputError(f"{opponent.label} is too slow to solve against: give its policy")
    n, length = read_hands_or_minutes(hands, minutes, usual=MINUTES, least=0.001)
    with about("out"):
        usual = f"{setup.game.name}-{'reply' if opponent else 'solved'}.npz"
        files = StrategyFiles(usual if out is None else out, "solving")
    task = Task(setup, opponent, read_seed(seed), n, length)
    gain = "gain" if opponent else "exploitability"
    return Plan.at(
        setup,
        partial(_run, task, seed is None, files, Pool(workers)),
        strategies=[opponent] if opponent else [],
        settled={"hands": n} if n else {},
        metrics=["value", gain],
        headline=[gain],
    )


def _request(task: Task) -> dict[str, Any]:
    """The settings that must be the same for a file to hold this work."""
    game, opponents = task.setup.game, [task.against] if task.against else []
    code = fingerprint(code_of(game, opponents).digest, OwnModule("simlib.solving.solver.course"))
    return {
        "game": game.name,
        "rules": task.setup.settings,
        "players": task.setup.players,
        "against": task.against and describe_strategy(game, task.against).full_name,
        "minutes": task.minutes,
        "hands": task.hands,
        "seed": task.seed,
        "code": code.digest,
    }


def _sample(task: Task, request: dict[str, Any], files: StrategyFiles, pool: Pool) -> Findings:
    run = SampledRun(task, pool, partial(files.save_partial, request))
    try:
        return run.run(files.load_partial(request))
    except TooBigError as error:
        raise InputError(
            f"{task.setup.heading}, is too big to solve: {error}. "
            "`simlib train` learns a game of any size"
        ) from None


def _run(task: Task, any_seed: bool, files: StrategyFiles, pool: Pool) -> Result:
    if any_seed and "seed" in (stored := files.request()):
        task = replace(task, seed=read_seed(stored["seed"]))
    files.check(request := _request(task))
    if finished := files.finished_result():
        say(f"{files.label} already holds this solution, so here is its result")
        return files.read_result(partial(from_data, Result), finished)
    with files.lock():
        began = time.perf_counter()
        found = solve_exactly(task.setup, task.against) or _sample(task, request, files, pool)
        result = _result(task, files, found, time.perf_counter() - began)
        description = found.solution.about
        description.command = result.command
        description.result = as_data(result) | {"request": request}
        files.write(request, description.model_dump(), arrays_of(found.solution))
    return result


def _verdict(task: Task, found: Findings) -> str:
    unit = task.setup.game.commentary.unit(task.setup.blank_state().public)
    gain = found.reply_gain
    figure = f"{gain.value:.3g}" if found.is_exact else format_estimate(*gain)
    target = task.against.label if task.against else "it"
    if found.is_exact:
        return f"A best reply wins {figure} {unit} a hand from {target}."
    if gain.low <= 0:
        return f"The reply that was found does not clearly beat {target}, so it shows no weakness."
    return f"A reply wins {figure} {unit} a hand from {target}. The best one may win more."


def _method(task: Task, found: Findings) -> list[str]:
    if found.is_exact:
        return ["Every deal and move was counted, so the figures are exact."]
    fallback, sets = found.solution.about.fallback, len(found.solution.keys)
    notes = [
        f"Solved on {plural(found.hands, 'hand')}, and measured on others, with 95% intervals.",
        f"The file has {plural(sets, 'information set')}. At rarer ones it plays as {fallback}.",
    ]
    return notes + ["Memory ran out, so some sets were never learnt."] * found.is_full


def _result(task: Task, files: StrategyFiles, found: Findings, seconds: float) -> Result:
    setup = task.setup
    rows: list[tuple[Any, ...]] = [("value", seat, *one) for seat, one in enumerate(found.values)]
    rows.append(("gain" if task.against else "exploitability", "both", *found.reply_gain))
    table = pd.DataFrame(rows, columns=["metric", "seat", "value", "low", "high"])
    flags = ["--against", task.against.label] if task.against else []
    flags += [] if found.is_exact else ["--hands", str(found.hands), "--seed", str(task.seed)]
    line = command_line("solve", setup, [*flags, "--out", files.name])
    what = f"a best reply to {task.against.label}" if task.against else "an equilibrium"
    return Result(
        table.assign(exact=found.is_exact),
        f"{setup.heading}: {files.label}, {what} for single hands",
        [_verdict(task, found), *_method(task, found), f"To make it again: {line}"],
        game=setup.game.name,
        rules=setup.settings,
        players=setup.players,
        seed=task.seed,
        n=found.hands,
        strategy=files.label,
        exact=found.is_exact,
        command=line,
        seconds=seconds,
    )
