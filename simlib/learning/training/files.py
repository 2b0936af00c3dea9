"""The files of `train`: the weights, and until they are written, the work so far beside them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from simlib.compiler.fingerprint import OwnModule, fingerprint
from simlib.learning.network.weights import Tables, Weights
from simlib.learning.training.learner import TrainingConfig
from simlib.runs.provenance import code_of
from simlib.runs.store.manifest import describe_strategy
from simlib.runs.strategy_files import StrategyFiles
from simlib.stats.intervals import Estimate


class Checkpoint(NamedTuple):
    """Training as it stands after a round, with the best round's tables."""

    state: np.ndarray
    steps: int
    curve: Sequence[Estimate]  # the start, and each round so far
    best: Tables


def request_of(config: TrainingConfig) -> dict[str, Any]:
    """The settings that must be the same for a file to hold this training's work."""
    setup, opponent = config.setup, config.opponent
    code = fingerprint(
        code_of(setup.game, [opponent]).digest, OwnModule("simlib.learning.training.rounds")
    )
    return {
        "game": setup.game.name,
        "rules": setup.settings,
        "players": setup.players,
        "against": None if config.self_play else describe_strategy(setup.game, opponent).full_name,
        "start": config.start and describe_strategy(setup.game, config.start).full_name,
        "value": config.with_value,
        "minutes": config.minutes,
        "hands": config.hands,
        "seed": config.seed,
        "code": code.digest,
    }


class TrainingFiles(StrategyFiles):
    def __init__(self, out: object) -> None:
        super().__init__(out, "training")

    def load_checkpoint(self, config: TrainingConfig) -> Checkpoint | None:
        if not (saved := self.load_partial(request_of(config))):
            return None
        about, arrays = saved[0], dict(saved[1])
        curve = [Estimate(*share) for share in about["curve"]]
        return Checkpoint(arrays.pop("state"), about["steps"], curve, arrays)

    def save(self, config: TrainingConfig, saved: Checkpoint) -> None:
        about = {"steps": saved.steps, "curve": saved.curve}
        self.save_partial(request_of(config), about, {"state": saved.state, **saved.best})

    def finish(self, weights: Weights) -> None:
        self.write(weights.about.result["request"], weights.about.model_dump(), weights.tables)
