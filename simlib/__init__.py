"""Monte-Carlo analysis and strategy for six little-known card games.

Each command of `simlib` is the function of the same name here.
"""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Imported on first use, so that `simlib --help` loads neither numba nor pandas.
_HOMES = {
    "InputError": "core.errors",
    "Result": "lab.result",
    "StrategyError": "core.errors",
    "advise": "lab.advise",
    "batch": "recipes.batch",
    "compare": "lab.compare",
    "conform": "lab.conformance",
    "explorer": "lab.explorer",
    "games": "lab.games",
    "load": "lab.load",
    "odds": "lab.odds",
    "register": "rulebook",
    "replay": "lab.replay",
    "report": "reporting.report",
    "rules": "lab.games",
    "score": "lab.score",
    "simulate": "lab.simulate",
    "study": "studies.shelf",
    "toolkit": "lab.toolkit",
    "tournament": "lab.tournament",
    "tune": "lab.tune",
}
__all__ = [*_HOMES, "__version__"]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'simlib' has no attribute {name!r}")
    return getattr(import_module(f"simlib.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(__all__)
