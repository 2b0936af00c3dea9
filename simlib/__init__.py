"""Monte-Carlo analysis and strategy for six little-known card games.

Each command of `simlib` is the function of the same name here.
"""

# Nothing is imported yet, since `__main__` has still to take charge of Ctrl-C.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__version__ = "0.2.0"

# Imported on first use, so that `simlib --help` loads neither numba nor pandas.
_MODULES = {
    "InputError": "inputs.errors",
    "Result": "results.result",
    "StrategyError": "inputs.errors",
    "advise": "lab.advise",
    "balance": "lab.balance",
    "batch": "recipes.batch",
    "compare": "lab.compare",
    "conform": "lab.conform",
    "env": "lab.env",
    "explorer": "lab.explorer",
    "fork": "lab.fork",
    "games": "lab.games",
    "load": "lab.load",
    "odds": "lab.odds",
    "play": "web.play",
    "register": "rulebook",
    "replay": "lab.replay",
    "report": "reporting.report",
    "rules": "lab.rules",
    "score": "lab.score",
    "simulate": "lab.simulate",
    "study": "studies.registry",
    "table": "lab.table",
    "toolkit": "lab.toolkit",
    "tournament": "lab.tournament",
    "train": "lab.train",
    "tune": "lab.tune",
    "what_if": "lab.what_if",
}
__all__ = [*_MODULES, "__version__"]


def __getattr__(name: str) -> "Any":
    from importlib import import_module

    if name == "findings":
        return import_module("simlib.findings")
    if name not in _MODULES:
        raise AttributeError(f"module 'simlib' has no attribute {name!r}")
    return getattr(import_module(f"simlib.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(__all__)
