"""Which code decides how hands are played, and a hash of it that ignores comments and layout."""

import ast
import site
import sys
import sysconfig
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from importlib import import_module
from importlib.util import resolve_name
from pathlib import Path
from types import ModuleType

from simlib import rulebook
from simlib.compiler.cache import digest, source_of, with_imports
from simlib.core.game import Game
from simlib.strategies.user import UserStrategy

_WORK = ("simlib.runs.jobs.duel", "simlib.runs.jobs.simulate", "simlib.runs.jobs.sample")
_BLOCKS = (ast.Module, ast.ClassDef, ast.FunctionDef)


def essence(source: str) -> str:
    """`source` without its comments, its docstrings and its layout."""
    tree = ast.parse(source)
    blocks: list[ast.Module | ast.ClassDef | ast.FunctionDef] = [tree]
    for block in blocks:
        if ast.get_docstring(block, clean=False) is not None:
            del block.body[0]
        blocks += [node for node in block.body if isinstance(node, _BLOCKS)]
    return ast.unparse(tree) if tree.body else source  # what has no source must never match


@cache
def _module_hash(name: str) -> str:
    return digest(essence(source_of(name)))


@cache
def _game_modules(game: Game) -> frozenset[str]:
    roots = {import_module(name).__name__ for name in _WORK}
    roots |= {module.__name__ for module in (game.play, game.outlook, game.odds.kernels)}
    roots |= {strategy.choose.__module__ for strategy in game.strategies.values()}
    roots.add(rulebook.GAMES.get(game.name, game.play.__name__))
    return frozenset(with_imports(roots))


def _imported(source: str, package: str | None) -> set[str]:
    names = set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and (package or not node.level):
            origin = resolve_name("." * node.level + (node.module or ""), package)
            names |= {origin, *(f"{origin}.{alias.name}" for alias in node.names)}
    return names


def own_module(name: str) -> ModuleType | None:
    """The loaded module of that name, if it is a user's: neither simlib's nor installed."""
    module = sys.modules.get(name)
    file = Path(getattr(module, "__file__", None) or "")
    installed = [sysconfig.get_path("stdlib"), site.getusersitepackages(), *site.getsitepackages()]
    if file.suffix != ".py" or name.partition(".")[0] == "simlib":
        return None
    return None if any(file.is_relative_to(folder) for folder in installed) else module


def helpers(user: UserStrategy) -> list[ModuleType]:
    """The user's other modules that a strategy leans on."""
    home, names = (
        getattr(user.function, "__module__", ""),
        getattr(user.function, "__globals__", {}),
    )
    waiting = _imported(
        user.text or (source_of(home) if own_module(home) else ""), names.get("__package__")
    )
    # A notebook has no source to read, but what it imported is among the function's globals.
    for value in list(names.values()):
        name = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", "")
        waiting.add(str(name))
    found: dict[str, ModuleType] = {}
    while waiting:
        name = waiting.pop()
        if name not in (*found, home, "__main__") and (module := own_module(name)):
            found[name] = module
            waiting |= _imported(source_of(name), module.__package__)
    return [found[name] for name in sorted(found)]


def _on_disk(module: ModuleType) -> str:
    with suppress(OSError, ValueError, SyntaxError):
        return essence(Path(module.__file__ or "").read_text(encoding="utf-8"))
    return ""


def code_of(game: Game, users: Iterable[UserStrategy] = ()) -> str:
    """A hash of the engine, the game, and the modules that users' strategies lean on."""
    own = {module.__name__: module for user in users for module in helpers(user)}
    first_seen = [(name, _module_hash(name)) for name in sorted({*_game_modules(game), *own})]
    # A user's module may have been edited and reloaded since.
    return digest(first_seen, [_on_disk(own[name]) for name in sorted(own)])
