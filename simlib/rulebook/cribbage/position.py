"""Reading a written cribbage position: Scribblage's reader, without calls and demands."""

from simlib.rulebook.scribblage import position as scribblage
from simlib.rulebook.scribblage.position import UNSTATED, UP, completed, read, read_score

__all__ = ["KEYS", "UNSTATED", "UP", "completed", "read", "read_score"]

KEYS = {
    "hand": scribblage.KEYS["hand"],
    "discards": "What you gave to the crib; unknown if left out",
    "up": "The starter",
    **{key: scribblage.KEYS[key] for key in ("played", "count", "scores")},
}
