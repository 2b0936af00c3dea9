"""Which code decides how hands are played, and a hash of it that ignores comments and layout."""

import ast
import sys
from collections.abc import Iterable
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType

from simlib import rulebook
from simlib.core.cache import _imports, _source, digest
from simlib.core.game import Game
from simlib.runs.bots import Bot

_WORK = ("simlib.runs.duel", "simlib.runs.recording", "simlib.runs.sampling")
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
    return digest(essence(_source(name)))


@cache
def _game_modules(game: Game) -> frozenset[str]:
    waiting = {import_module(name).__name__ for name in _WORK}
    waiting |= {module.__name__ for module in (game.play, game.outlook, game.odds.kernels)}
    waiting |= {strategy.choose.__module__ for strategy in game.strategies.values()}
    waiting.add(rulebook.GAMES.get(game.name, game.play.__name__))
    found: set[str] = set()
    while waiting:
        found.add(name := waiting.pop())
        waiting |= _imports(name) - found
    return frozenset(found)


def _imported(source: str) -> set[str]:
    names = set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and node.module:
            names |= {node.module, *(f"{node.module}.{alias.name}" for alias in node.names)}
    return names


def neighbours(bot: Bot) -> list[ModuleType]:
    """The user's own modules that a strategy's file imports, from its folder or below."""
    home = getattr(bot.function, "__module__", "")
    path = bot.path or getattr(sys.modules.get(home), "__file__", None)
    folder = Path(path).expanduser().resolve().parent if path else Path.cwd()
    found: dict[str, ModuleType] = {}
    waiting = _imported(bot.text or _source(home))
    while waiting:
        name = waiting.pop()
        file = getattr(sys.modules.get(name), "__file__", None)
        place = folder.joinpath(*name.split("."))
        is_own = file and Path(file).resolve() in (place.with_suffix(".py"), place / "__init__.py")
        if is_own and name not in found and name.partition(".")[0] != "simlib":
            found[name] = sys.modules[name]
            waiting |= _imported(_source(name))
    return [found[name] for name in sorted(found)]


def code_of(game: Game, bots: Iterable[Bot] = ()) -> str:
    """A hash of the engine, the game, and the modules that users' strategies lean on."""
    names = _game_modules(game) | {module.__name__ for bot in bots for module in neighbours(bot)}
    return digest([(name, _module_hash(name)) for name in sorted(names)])
