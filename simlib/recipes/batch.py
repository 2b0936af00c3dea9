"""`batch`: a recipe's runs, and then their table and their report."""

import shutil
from collections.abc import Sequence
from os import PathLike
from typing import Any

import pandas as pd

from simlib.commands.defaults import with_defaults
from simlib.inputs.arguments import read_seed
from simlib.inputs.errors import InputError
from simlib.inputs.numbers import real_number
from simlib.parallel.pool import Pool
from simlib.parallel.progress import progress, say
from simlib.recipes import cost_estimate, pages
from simlib.recipes.batch_folder import RESULTS, BatchFolder, FinishedTask
from simlib.recipes.recipe import Recipe, read_recipe
from simlib.recipes.results_table import FIGURE, run_columns, tidy_table
from simlib.recipes.task import Task, plan_tasks
from simlib.reporting.report import prepare_folder, write
from simlib.results.display import as_csv, format_table, number_columns
from simlib.results.result import Result
from simlib.runs.cluster.pool import Scheduler
from simlib.runs.store.folder import Place
from simlib.text.numbers import format_bytes, format_duration
from simlib.text.words import plural

Tasks = Sequence[Sequence[Task]]  # by [[run]] table


def _drop_constant_columns(table: pd.DataFrame, *always: str) -> pd.DataFrame:
    """The table without the columns that say the same in every row."""
    return table[[n for n in table if n in always or table[n].astype(str).nunique() > 1]]


class Batch(Result):
    """`.table` has every figure. People are shown each run's headline figures."""

    def __init__(self, table: pd.DataFrame, shown: pd.DataFrame, *words: Any, **keys: Any) -> None:
        super().__init__(table, *words, **keys)
        self._brief = shown

    def _display_table(self) -> pd.DataFrame:
        return format_table(self._brief)

    def _number_columns(self) -> list[str]:
        return number_columns(self._brief)


def _settle_seed(
    tasks: Tasks, recipe: Recipe, asked: int | None, folder: BatchFolder | None
) -> int:
    seeds = (asked, recipe.seed, folder and folder.seed())
    seed = read_seed(next((seed for seed in seeds if seed is not None), None))
    for own in tasks:
        for task in own:
            task.set_seed(seed)
    return seed


def _forecast(
    recipe: Recipe, tasks: Tasks, folder: BatchFolder | None, workers: object, /, **keys: Any
) -> Batch:
    rows: list[dict[str, Any]] = []
    with progress(len(tasks), "pilots") as advance:
        for step, own in zip(recipe.steps, tasks, strict=True):
            waiting = [task for task in own if not (folder and folder.kept_result(task))]
            costs = dict(zip(waiting, cost_estimate.costs(waiting, folder, workers), strict=True))
            for task in own:
                seconds, size = costs.get(task, (0, 0)) or (None, None)
                state = "to do" if task in costs else "done"
                cost = {"size": task.size, "state": state, "seconds": seconds, "bytes": size}
                rows.append(run_columns(len(rows) + 1, step, task) | cost)
            advance(1)
    table = pd.DataFrame(rows).astype({"players": "Int64", "seconds": float, "bytes": float})
    table["bytes"] = table["bytes"].round().astype("Int64")
    seconds = float(table["seconds"].sum())
    size = int(table["bytes"].sum())
    left = table[table["state"] == "to do"]
    notes = [
        f"{len(left):,} of {plural(len(table), 'run')} to do: roughly {format_duration(seconds)} "
        f"on this machine, and {format_bytes(size)}. Nothing was written."
    ]
    if studies := int(left["seconds"].isna().sum()):
        notes.append(f"That leaves out the studies ({studies}), which have no short pilot.")
    if any(task.arguments.keys() & {"until_decided", "precision"} for own in tasks for task in own):
        notes.append("A run that may stop early is counted at its ceiling.")
    if folder:
        place = next(path for path in (folder.path, *folder.path.parents) if path.exists())
        if (free := shutil.disk_usage(place).free) < size:
            notes.append(f"That will not fit: {folder.name} has {format_bytes(free)} free.")
    shown = table[["run", "command", "game", "strategies", "point", "size", "state"]].assign(
        time=left["seconds"].dropna().map(format_duration),
        disk=left["bytes"].dropna().map(format_bytes),
    )
    shown = _drop_constant_columns(shown, "run", "command", "game", "size", "time", "disk")
    return Batch(table, shown, recipe.title, notes, seconds=seconds, bytes=size, **keys)


def _run_tasks(tasks: Tasks, folder: BatchFolder, **how: Any) -> list[list[FinishedTask]]:
    every = [task for own in tasks for task in own]
    done = {task: outcome for task in every if (outcome := folder.kept_result(task))}
    if done:
        say(f"{len(done):,} of {plural(len(every), 'run')} already done")
    for task in every:
        if task not in done:
            say(f"{len(done) + 1}/{len(every)}: {task.name}" + (task.size and f" ({task.size})"))
            done[task] = folder.carry_out(task, **how)
    return [[done[task] for task in own] for own in tasks]


def _headlines(table: pd.DataFrame, outcomes: Sequence[FinishedTask]) -> pd.DataFrame:
    shown = [
        metric in outcomes[run - 1].task.headline
        for run, metric in zip(table["run"], table["metric"], strict=True)
    ]
    columns = ["run", "command", "game", "strategies", "point", *FIGURE, "verdict"]
    return _drop_constant_columns(table.loc[shown, columns], "run", *FIGURE[1:])


@with_defaults
def batch(
    recipe: str | PathLike[str],
    *,
    out: Place | None = None,
    dry_run: bool = False,
    scale: float | str = 1,
    seed: int | str | None = None,
    workers: int | str | None = None,
    scheduler: Scheduler = None,
) -> Result:
    """Check a recipe, do the runs that the folder `out` lacks, and write their table and report.

    `dry_run` lists the runs with their time and disk instead. `scale` multiplies every count.
    `seed` takes the place of the recipe's default one. `scheduler` is Dask's.
    """
    factor = real_number("scale", scale, 1e-12, 1e6)
    asked = None if seed is None else read_seed(seed)
    threads = Pool(workers).workers
    folder = None if out is None else BatchFolder(out)
    written = read_recipe(recipe)
    if folder is None and not dry_run:
        raise InputError("give --out DIR, a folder for the runs and their report, or --dry-run")
    tasks = plan_tasks(written, factor)
    keys = {"recipe": str(recipe), "runs": sum(map(len, tasks)), "scale": factor}
    if folder is None or dry_run:
        _settle_seed(tasks, written, asked, folder)
        return _forecast(written, tasks, folder, threads, **keys)
    with folder.lock():
        folder.initialise(chosen := _settle_seed(tasks, written, asked, folder))
        folder.check_results()
        prepare_folder(folder.path, [pages.REPORT])
        outcomes = _run_tasks(tasks, folder, workers=threads, scheduler=scheduler)
        table = tidy_table(written.steps, outcomes)
        folder.put_results(as_csv(table))
        write(pages.batch_report(written, outcomes, chosen, factor), folder.path, pages.REPORT)
    every = [outcome for own in outcomes for outcome in own]
    kept = sum(outcome.kept for outcome in every)
    scaling = "" if factor == 1 else f" Counts are scaled by {factor:g}."
    notes = [f"Run {n}: {pages.answer(one)}" for n, one in enumerate(every, 1) if one.finding]
    notes += [
        f"95% intervals in brackets. Seed {chosen}. {plural(len(every), 'run')}, "
        f"{kept:,} kept from before.{scaling}",
        f"{out} has {RESULTS} with every figure, {pages.REPORT}.html and {pages.REPORT}.pdf.",
    ]
    shown = _headlines(table, every)
    return Batch(table, shown, written.title, notes, out=str(out), seed=chosen, kept=kept, **keys)
