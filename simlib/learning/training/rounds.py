"""Training from start to finish: rounds, each judged and saved, and then the choice of the best."""

import math
import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from simlib.learning.network.weights import Tables, Weights, named_tables, teacher_of
from simlib.learning.training.evaluation import FINALISTS, ROUND, SECOND_VERDICT, VERDICT, Evaluator
from simlib.learning.training.files import Checkpoint, TrainingFiles
from simlib.learning.training.learner import ROUNDS, Learner, TrainingConfig
from simlib.learning.training.self_play import HANDS_A_UNIT
from simlib.parallel.pool import Pool
from simlib.parallel.progress import progress, say
from simlib.stats.intervals import Estimate
from simlib.strategies.spec import StrategySpec, read_strategy

_MARGINS = (0.0, 0.03, 0.1)  # by which a move must beat the teacher's; the first is for the rounds
_TIMED_SECONDS = 1.5
_EVALUATION_OVERHEAD = 1.35  # how many times as long it all takes as the self-play alone


def hands_for_minutes(minutes: float, config: TrainingConfig, pool: Pool) -> int:
    """Time a short trial, and estimate how many hands fill `minutes` here, to two figures."""
    units, seconds = 4, 0.0
    while True:
        learner = Learner(replace(config, hands=units * HANDS_A_UNIT * ROUNDS), pool)
        learner.train_round(0, lambda done: None)  # to compile, and to leave off playing at random
        began = time.perf_counter()
        learner.train_round(1, lambda done: None)
        seconds = time.perf_counter() - began
        if seconds > min(_TIMED_SECONDS, minutes):
            break
        units = math.ceil(units * min(8, 1.2 * _TIMED_SECONDS / seconds))
    hands = 60 * minutes / _EVALUATION_OVERHEAD * units * HANDS_A_UNIT / seconds
    return max(int(float(f"{hands:.1e}")), HANDS_A_UNIT * ROUNDS)


def trained_reply(config: TrainingConfig, pool: Pool) -> Weights:
    """The last round's network, which is neither measured nor saved."""
    learner = Learner(config, pool)
    with progress(config.units(ROUNDS - 1).stop * HANDS_A_UNIT, "hands", "training") as advance:
        for number in range(ROUNDS):
            learner.train_round(number, advance)
    return learner.weights("the trained reply", "", learner.tables, _MARGINS[1])


def _gain_over_start(config: TrainingConfig, table: pd.DataFrame) -> Estimate:
    """The network's share of matches less that of the strategy that it started from.

    The interval takes them as independent, which their shared deals only make cautious.
    """
    rows = table.query("metric == 'win_share'")[["value", "low", "high"]].to_numpy()
    own, *others = (Estimate(*row) for row in rows.tolist())
    start = others[0] if others else Estimate(*[1 / config.setup.sides] * 3)
    gain = own.value - start.value
    half = math.hypot(own.half_width, start.half_width)
    return Estimate(gain, gain - half, gain + half)


class Training:
    """One run of `train`, which can resume from a checkpoint."""

    def __init__(
        self, config: TrainingConfig, command: str, files: TrainingFiles, pool: Pool
    ) -> None:
        self._config, self._command, self._files = config, command, files
        self._learner = Learner(config, pool)
        self._judge = Evaluator(config, pool)
        self._game = config.setup.game
        self._teacher = read_strategy(self._game, teacher_of(self._game))
        self._start = config.start or self._teacher

    def _weights(self, tables: Tables, margin: float | None) -> Weights:
        return self._learner.weights(self._files.name, self._command, tables, margin)

    def _measure(self, weights: Weights, use: tuple[int, float], in_match: bool = True) -> Estimate:
        return self._judge.measure(StrategySpec(weights.name, weights=weights), use, in_match)

    def _train_rounds(self, saved: Checkpoint, advance: Callable[[int], object]) -> Checkpoint:
        learner = self._learner
        curve = list(saved.curve)
        best = saved.best
        learner.state[:], learner.steps = saved.state, saved.steps
        for number in range(len(curve) - 1, ROUNDS):
            learner.train_round(number, advance)
            share = self._measure(self._weights(tables := learner.tables, _MARGINS[0]), ROUND)
            if number == 0 or share.value > max(value for value, _, _ in curve[1:]):
                best = tables
            curve.append(share)
            saved = Checkpoint(learner.state, learner.steps, curve, best)
            self._files.save(self._config, saved)
            say(
                f"round {number + 1} of {ROUNDS}: {share.value:.1%} of matches "
                f"({share.low:.1%} to {share.high:.1%}) against {self._config.opponent.label}"
            )
        return saved

    def _start_weights(self) -> Weights:
        """Those that training began with, or else ones that never overrule the teacher."""
        if network := self._start.network:
            tables = named_tables(self._learner.inputs, network.flats(self._game).astype("<f2"))
            margin, value_scale = network.about.margin, network.about.value_scale
        else:
            tables = {name: 0 * abs(table) for name, table in self._learner.tables.items()}
            margin = value_scale = None
        about = self._weights(tables, margin).about.model_copy(update={"value_scale": value_scale})
        return Weights(self._files.name, about, {name: tables[name] for name in about.shapes})

    def _choose_best(self, saved: Checkpoint) -> tuple[Weights, int]:
        """The best weights, and their round.

        The best-looking round was also the luckiest, so the finalists are measured on fresh deals.
        """
        values = [value for value, _, _ in saved.curve]
        last = self._learner.tables
        rounds = {values.index(max(values[1:]), 1): saved.best, ROUNDS: last}
        finalists = [(self._start_weights(), 0)]
        finalists += [
            (self._weights(rounds[at], margin), at) for at in rounds for margin in _MARGINS
        ]
        return max(finalists, key=lambda finalist: self._measure(finalist[0], FINALISTS).value)

    def _verdict_table(self, weights: Weights, use: tuple[int, float]) -> pd.DataFrame:
        config, rows = self._config, []
        specs = [StrategySpec(weights.name, label=weights.name, weights=weights)]
        for spec in specs if config.opponent == self._start else [*specs, self._start]:
            for metric, in_match in (("win_share", True), ("score_difference", False)):
                figure = self._judge.measure(spec, use, in_match)
                rows.append((spec.label, config.opponent.label, metric, *figure))
        return pd.DataFrame(rows, columns=["strategy", "against", "metric", "value", "low", "high"])

    def run(self, saved: Checkpoint | None) -> tuple[Weights, Mapping[str, Any]]:
        """Train to the end. Gives the chosen weights, and the figures for the result."""
        config = self._config
        learner = self._learner
        a_round = len(self._config.units(0))
        if saved is None:
            start = self._judge.measure(self._start, ROUND)
            saved = Checkpoint(learner.state, 0, [start], learner.tables)
        left = (ROUNDS + 1 - len(saved.curve)) * a_round * HANDS_A_UNIT
        with progress(left, "hands", "training") as advance:
            saved = self._train_rounds(saved, advance)
        say("choosing among the best rounds, and measuring the choice on fresh deals")
        weights, number = self._choose_best(saved)
        table = self._verdict_table(weights, VERDICT)
        rejected = 0
        if number and _gain_over_start(config, table).side_of(0) < 0:
            weights, number, rejected = self._start_weights(), 0, number
            # The deals that decided for the start would flatter it.
            table = self._verdict_table(weights, SECOND_VERDICT)
        rows = [(at, at * a_round * HANDS_A_UNIT, *share) for at, share in enumerate(saved.curve)]
        return weights, {
            "table": table,
            "gain": _gain_over_start(config, table) if number else Estimate(0.0, 0.0, 0.0),
            "curve": pd.DataFrame(rows, columns=["round", "hands", "value", "low", "high"]),
            "round": number,
            "rejected_round": rejected,
            "matches": len(self._judge.deals(VERDICT)) * config.setup.sides,
        }
