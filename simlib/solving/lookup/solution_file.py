"""Solutions' files, which are `.npz` archives as weights files are."""

from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

import numpy as np
from pydantic import ValidationError

from simlib.inputs.archives import damage_error, read_bytes, unpack_archive
from simlib.inputs.errors import InputError
from simlib.learning.network.weights import Weights
from simlib.learning.network.weights_file import weights_from
from simlib.solving.lookup.keys import KEY_BITS
from simlib.solving.lookup.solution import CERTAIN, Solution, SolutionMetadata

FORMAT = 1


def arrays_of(solution: Solution) -> dict[str, np.ndarray]:
    """A key is stored as its gap from the last, a byte of all the gaps at a time, to pack well."""
    gaps = np.diff(solution.keys, prepend=0).astype("<i8")
    planes = gaps.view(np.uint8).reshape(-1, 8)[:, : KEY_BITS // 8].T
    return {"gaps": np.ascontiguousarray(planes), "chances": solution.chances.astype("<u2")}


def solution_from(
    name: str, entries: Mapping[str, object], arrays: Mapping[str, np.ndarray]
) -> Solution:
    """Check what an archive holds."""
    if isinstance(number := entries.get("format"), int) and number > FORMAT:
        raise InputError(
            f"{name} has format {number}, and this release reads up to {FORMAT}: upgrade simlib"
        )
    try:
        about = SolutionMetadata.model_validate(entries)
    except ValidationError as error:
        raise damage_error(name, "{loc[0]}: {msg}".format_map(error.errors()[0])) from None
    planes, chances = (arrays.get(key, np.zeros(0)) for key in ("gaps", "chances"))
    is_table = chances.dtype == "<u2" and chances.ndim == 2 and 1 <= chances.shape[1] <= 128
    if not is_table or (planes.dtype, planes.shape) != (np.uint8, (KEY_BITS // 8, len(chances))):
        raise damage_error(name, "an array is missing, or has the wrong shape or type")
    gaps = sum(plane.astype(np.int64) << 8 * place for place, plane in enumerate(planes))
    if not np.all(gaps) or np.sum(gaps, dtype=float) >= 2**KEY_BITS:
        raise damage_error(name, "its keys are out of order")
    if (chances.sum(axis=1) != CERTAIN).any():
        raise damage_error(name, "its chances do not add up to 1")
    return Solution(name, about, np.cumsum(gaps), chances)


@lru_cache(16)
def _parse(name: str, content: bytes) -> Solution | Weights:
    entries, arrays = unpack_archive(name, content)
    read = solution_from if entries.get("kind") == "solution" else weights_from
    return read(name, entries, arrays)


def read_strategy_file(path: str | Path) -> Solution | Weights:
    """Load either kind. It is read each time, so that a new file is never taken for the old."""
    return _parse(Path(path).name, read_bytes(path))
