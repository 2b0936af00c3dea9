"""The files of `train`: the weights, and until they are written, the work so far beside them."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from filelock import FileLock, Timeout

from simlib.compiler.fingerprint import OwnModule, fingerprint
from simlib.inputs.errors import InputError
from simlib.inputs.files import write_atomically
from simlib.inputs.folders import is_users_file, make_folder
from simlib.learning.network.weights import Tables, Weights
from simlib.learning.network.weights_file import (
    pack_archive,
    read_bytes,
    read_weights,
    unpack_archive,
)
from simlib.learning.training.learner import TrainingConfig
from simlib.runs.provenance import code_of
from simlib.runs.store.manifest import describe_strategy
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
        "minutes": config.minutes,
        "hands": config.hands,
        "seed": config.seed,
        "code": code.digest,
    }


def _describe_difference(key: str, stored: dict[str, Any], asked: object) -> str:
    if key == "code":
        return "by other code, such as another release"
    if key != "minutes":
        return f"with {key} {stored.get(key)!r}, not {asked!r}"
    minutes = stored.get("minutes")
    length = f"with hands {stored.get('hands')!r}" if minutes is None else f"with minutes {minutes}"
    return f"{length}, not minutes {asked}"


class TrainingFiles:
    """The weights file that `train` writes, with its checkpoint and its lock."""

    def __init__(self, out: object) -> None:
        if not isinstance(out, str | os.PathLike) or not str(out).lower().endswith(".npz"):
            raise InputError(f"out must be a file for the weights, like mine.npz, not {out!r}")
        self.label, self._path = os.fspath(out), Path(os.path.expanduser(out))  # noqa: PTH111
        self.name = self._path.name
        self._partial = self._path.with_name(f"{self.name}.partial")

    def finished_weights(self) -> Weights | None:
        return read_weights(self._path) if os.path.lexists(self._path) else None

    def request(self) -> dict[str, Any]:
        """The settings of the training that is stored here; empty if there is none."""
        if weights := self.finished_weights():
            return dict(weights.about.result.get("request", {"game": None}))
        return self._partial_request()

    def _partial_request(self) -> dict[str, Any]:
        if not os.path.lexists(self._partial):
            return {}
        request: Any = unpack_archive(self._partial.name, read_bytes(self._partial))[0].get(
            "request"
        )
        return request if isinstance(request, dict) and request else {"game": None}

    def check(self, config: TrainingConfig) -> None:
        """Refuse if the files hold training with other settings."""
        there = self._path if self.finished_weights() else self._partial
        stored = self.request()
        for key, value in request_of(config).items() if stored else ():
            if stored.get(key) != value:
                raise InputError(
                    f"{str(there)!r} holds training {_describe_difference(key, stored, value)}, "
                    "which would be lost: give another file as out, or delete that one"
                )

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except (OSError, ValueError) as error:
            reason = getattr(error, "strerror", None) or error
            raise InputError(f"cannot write {self.label!r}: {reason}") from None

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Keep other writers out. It also shows at once whether the folder can be written."""
        lock = FileLock(path := self._path.with_name(f".{self.name}.lock"), timeout=0)
        with self._writing():
            if is_users_file(path):
                raise InputError(f"{str(path)!r} is not simlib's lock, and would be lost: move it")
            make_folder(self._path.parent)
            try:
                lock.acquire()
            except Timeout:
                raise InputError("another process is training it") from None
        try:
            yield
        finally:
            lock.release()
            with suppress(OSError):
                path.unlink()

    def load_checkpoint(self, config: TrainingConfig) -> Checkpoint | None:
        self.check(config)  # again, since it may have come while the pace was timed
        if not self._partial.exists():
            return None
        about: Any
        about, arrays = unpack_archive(self._partial.name, read_bytes(self._partial))
        curve = [Estimate(*share) for share in about["curve"]]
        return Checkpoint(arrays.pop("state"), about["steps"], curve, arrays)

    def _is_partial_ours(self, request: object) -> bool:
        with suppress(InputError):
            return self._partial_request() in ({}, request)
        return False

    def save(self, config: TrainingConfig, saved: Checkpoint) -> None:
        about = {"request": request_of(config), "steps": saved.steps, "curve": saved.curve}
        with self._writing():
            if not self._is_partial_ours(about["request"]):
                raise InputError(
                    f"another file has come to be at {str(self._partial)!r}, and would be lost: "
                    "move it, and run the same command again"
                )
            write_atomically(
                self._partial, pack_archive(about, {"state": saved.state, **saved.best})
            )

    def finish(self, weights: Weights) -> None:
        """Write the weights, and only then delete the checkpoint."""
        with self._writing():
            if os.path.lexists(self._path):
                raise InputError(
                    "another file has come to be there, and would be lost: move it, and run the "
                    "same command to finish the training"
                )
            write_atomically(self._path, pack_archive(weights.about.model_dump(), weights.tables))
            if self._is_partial_ours(weights.about.result["request"]):
                self._partial.unlink(missing_ok=True)
