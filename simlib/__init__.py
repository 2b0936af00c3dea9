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
    "advise": "commands.advise",
    "balance": "commands.balance",
    "batch": "recipes.batch",
    "compare": "commands.compare",
    "conform": "commands.conform",
    "env": "commands.env",
    "explorer": "commands.explorer",
    "fork": "commands.fork",
    "games": "commands.games",
    "load": "commands.load",
    "odds": "commands.odds",
    "play": "web.play",
    "policy": "strategies.policy",
    "register": "rulebook",
    "replay": "commands.replay",
    "report": "reporting.report",
    "rules": "commands.rules",
    "score": "commands.score",
    "simulate": "commands.simulate",
    "solve": "commands.solve",
    "study": "studies.registry",
    "table": "commands.table",
    "toolkit": "commands.toolkit",
    "tournament": "commands.tournament",
    "train": "commands.train",
    "tune": "commands.tune",
    "vector_env": "commands.env",
    "what_if": "commands.what_if",
}
__all__ = [*_MODULES, "__version__"]


def __getattr__(name: str) -> "Any":
    from importlib import import_module

    if name == "findings":
        return import_module("simlib.findings")
    if name not in _MODULES:
        raise AttributeError(f"module 'simlib' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"simlib.{_MODULES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return sorted(__all__)
