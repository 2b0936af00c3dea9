"""Which of the user's own modules a strategy needs, since workers do not have them."""

import ast
import inspect
import sys
from contextlib import suppress
from importlib.util import resolve_name
from pathlib import Path
from types import ModuleType

from simlib.inputs.import_scope import is_installed
from simlib.strategies.policy import written_part
from simlib.strategies.user import UserStrategy


def _source_of(name: str) -> str:
    with suppress(OSError):
        if module := user_module(name):
            return inspect.getsource(module)
    return ""


def _imports_in(source: str, package: str | None) -> set[str]:
    names = set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and (package or not node.level):
            origin = resolve_name("." * node.level + (node.module or ""), package)
            names |= {origin, *(f"{origin}.{alias.name}" for alias in node.names)}
    return names


def user_module(name: str) -> ModuleType | None:
    """The loaded module of that name, if it is a user's: neither simlib's nor installed."""
    module = sys.modules.get(name)
    file = Path(getattr(module, "__file__", None) or "")
    if file.suffix != ".py" or name.partition(".")[0] == "simlib":
        return None
    return None if is_installed(file) else module


def helper_modules(user: UserStrategy) -> list[ModuleType]:
    """The user's other modules that a strategy imports, directly or not."""
    function = written_part(user.function)
    home = getattr(function, "__module__", "")
    names = getattr(function, "__globals__", {})
    waiting = _imports_in(user.text or _source_of(home), names.get("__package__"))
    # A notebook has no source to read, but what it imported is among the function's globals.
    for value in list(names.values()):
        name = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", "")
        waiting.add(str(name))
    found: dict[str, ModuleType] = {}
    while waiting:
        name = waiting.pop()
        if name not in (*found, home, "__main__") and (module := user_module(name)):
            found[name] = module
            waiting |= _imports_in(_source_of(name), module.__package__)
    return [found[name] for name in sorted(found)]
