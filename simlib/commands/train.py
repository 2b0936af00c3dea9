"""`train`: a network that learns a game under any rules, as a strategy in a file."""

import os
import time
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from simlib import rulebook
from simlib.charts.kinds import Chart, Lines, Series
from simlib.commands.plan import Plan, command
from simlib.commands.strategy_making import command_line, read_hands_or_minutes
from simlib.core.setup import Rules, Setup
from simlib.inputs.arguments import Count, read_seed
from simlib.inputs.errors import InputError, about
from simlib.inputs.numbers import count
from simlib.learning.network.weights import teacher_of
from simlib.learning.training.files import TrainingFiles, request_of
from simlib.learning.training.learner import TrainingConfig
from simlib.learning.training.rounds import Training, hands_for_minutes
from simlib.parallel.pool import Pool
from simlib.parallel.progress import say
from simlib.results.result import Result
from simlib.results.storing import as_data, from_data
from simlib.strategies.spec import StrategyArgument, StrategySpec, read_strategy
from simlib.text.numbers import format_estimate
from simlib.text.words import plural

MINUTES = 10


@command
def train(
    game: str,
    *,
    out: str | os.PathLike[str] | None = None,
    against: StrategyArgument | None = None,
    start: str | os.PathLike[str] | None = None,
    value: bool = False,
    hands: Count = None,
    minutes: float | str | None = None,
    players: int | str | None = None,
    rules: Rules = None,
    seed: int | str | None = None,
    workers: int | str | None = None,
) -> Plan[Result]:
    """Train a network on `hands`, or on as many as take about so many `minutes`; by default ten.

    It starts from the game's usual strategy, or from the network `start`. It plays itself, or only
    the strategy `against`. With `value` it also learns what a hand will come to, for a search with
    a depth. The file `out` is then a strategy. The same call resumes work that was cut short.
    """
    setup = Setup.for_contest(rulebook.find(game), rules, players)
    opponent = read_strategy(setup.game, against, "against")
    first = None if start is None else _read_start(setup, start)
    n, length = read_hands_or_minutes(hands, minutes, usual=MINUTES, least=0.01)
    with about("out"):
        files = TrainingFiles(f"{setup.game.name}.npz" if out is None else out)
    config = TrainingConfig(
        setup, opponent, against is None, n, read_seed(seed), length, first, bool(value)
    )
    return Plan.at(
        setup,
        partial(_run, config, seed is None, files, Pool(workers)),
        strategies=[opponent, *filter(None, [first])],
        settled={"self_play": config.self_play} | ({"hands": n} if n else {}),
        metrics=["win_share", "score_difference"],
        headline=["win_share"],
    )


def _read_start(setup: Setup, start: Any) -> StrategySpec | None:
    """The network alone. One that has learnt nothing is as good as none."""
    spec = read_strategy(setup.game, start, "start")
    with about("start"):
        if spec.rollouts or not spec.network:
            raise InputError(
                f"start must be a trained network, like mine.npz or master, not {start!r}"
            )
    return None if spec.network.is_its_teacher else replace(spec, weights=spec.network)


def _command_line(config: TrainingConfig, name: str) -> str:
    flags = [] if config.self_play else ["--against", config.opponent.label]
    flags += ["--start", config.start.label] if config.start else []
    flags += ["--value"] if config.with_value else []
    flags += ["--hands", str(config.hands), "--seed", str(config.seed), "--out", name]
    return command_line("train", config.setup, flags)


def _fill_from_stored(
    config: TrainingConfig, any_seed: bool, stored: Mapping[str, Any]
) -> TrainingConfig:
    """Take what the call left open from the stored request: the seed, hands or minutes."""
    if any_seed:
        config = replace(config, seed=read_seed(stored.get("seed")))
    if config.hands:
        return replace(config, minutes=stored.get("minutes"))
    return replace(config, hands=count("hands", stored.get("hands", 1)))


def _run(config: TrainingConfig, any_seed: bool, files: TrainingFiles, pool: Pool) -> Result:
    if stored := files.request():
        files.check(request_of(config := _fill_from_stored(config, any_seed, stored)))
    if finished := files.finished_result():
        say(f"{files.label} already holds this training, so here is its result")
        return files.read_result(partial(from_data, Result), finished)
    with files.lock():
        began = time.perf_counter()
        if config.minutes and not config.hands:
            config = replace(config, hands=hands_for_minutes(config.minutes, config, pool))
        line = _command_line(config, files.name)
        weights, figures = Training(config, line, files, pool).run(files.load_checkpoint(config))
        result = _result(config, files.label, line, figures, time.perf_counter() - began)
        weights.about.result = as_data(result) | {"request": request_of(config)}
        files.finish(weights)
    return result


def _verdict_sentence(config: TrainingConfig, out: str, figures: Mapping[str, Any]) -> str:
    teacher = config.start.label if config.start else teacher_of(config.setup.game)
    gain = figures["gain"]
    if rejected := figures["rejected_round"]:
        return (
            f"Round {rejected} looked best, but did worse than {teacher} on fresh deals, so {out} "
            f"plays as {teacher} does."
        )
    if not figures["round"]:
        return f"No round did better than {teacher}, so {out} plays as {teacher} does."
    how = "Better than" if gain.side_of(0) > 0 else "Not clearly better than"
    points = format_estimate(100 * gain.value, 100 * gain.low, 100 * gain.high)
    return (
        f"{how} {teacher}, which it started from: against {config.opponent.label}, its share of "
        f"matches is higher by {points} percentage points. It is from round {figures['round']}."
    )


def _result(
    config: TrainingConfig, out: str, line: str, figures: Mapping[str, Any], seconds: float
) -> Result:
    setup, curve = config.setup, figures["curve"]
    title = f"{setup.heading}: {out}, trained on {plural(config.hands, 'hand')}"

    def chart() -> Chart:
        shares = Series(out, curve["value"], curve["low"], curve["high"])
        label = f"share of matches against {config.opponent.label}"
        return Lines(
            title,
            curve["hands"],
            shares,
            "hands of training",
            label,
            curve["value"][0],
            percent=True,
        )

    shares = " ".join(f"{share:.1%}" for share in curve["value"])
    veto = ", though a clear loss there would have ruled it out" if figures["round"] else ""
    notes = [
        _verdict_sentence(config, out, figures),
        f"Share of matches at the start, and after each round: {shares}",
        f"Measured on {plural(figures['matches'], 'match')} that had no part in the "
        "training or "
        f"the choice{veto}; 95% intervals in brackets. It took {seconds:.0f} s.",
        f"To make it again: {line}",
    ]
    return Result(
        figures["table"],
        title,
        notes,
        chart,
        game=setup.game.name,
        rules=setup.settings,
        players=setup.players,
        seed=config.seed,
        n=config.hands,
        strategy=out,
        command=line,
        verdict="better" if figures["gain"].side_of(0) > 0 else "undecided",
        round=figures["round"],
        curve=curve,
        seconds=seconds,
    )
