"""Imports for users' code, so that each file gets the modules beside it, as they are now.

Python keeps one module of a name for a whole process. Two strategies that each `import helper`
would share the first one's, and an edit to it would be missed.
"""

import builtins
import importlib
import site
import sys
import sysconfig
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

_importing = threading.RLock()
_entered: list["ImportScope"] = []  # the innermost last


def is_installed(file: str | Path) -> bool:
    """Whether a file is Python's own, or in one of its folders of packages."""
    folders = [sysconfig.get_path("stdlib"), site.getusersitepackages(), *site.getsitepackages()]
    return any(Path(file).is_relative_to(folder) for folder in folders)


def is_library(name: str) -> bool:
    """Whether a top-level name is that of simlib, of Python's own, or of an installed package."""
    if name in ("simlib", "__main__") or name in sys.stdlib_module_names:
        return True
    found = PathFinder.find_spec(name, [folder for folder in sys.path if is_installed(folder)])
    return bool(found and found.origin)


class _ScopedLoader(SourceFileLoader):
    def __init__(self, name: str, path: str, scope: "ImportScope") -> None:
        super().__init__(name, path)
        self.scope = scope

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle as a plain loader: a module sent to a cluster does not want its scope there."""
        return SourceFileLoader, (self.name, self.path)

    def get_code(self, fullname: str) -> CodeType:
        """Compile the source, and never use a .pyc, which hides an edit within the same second."""
        kept = self.scope.sources.get(self.path)
        return self.source_to_code(self.get_data(self.path) if kept is None else kept, self.path)

    def exec_module(self, module: ModuleType) -> None:
        self.scope.adopt(module)
        super().exec_module(module)


def scope_of(module: object) -> "ImportScope | None":
    """The scope that imported a module, if any did."""
    loader = getattr(module, "__dict__", {}).get("__loader__")
    return loader.scope if isinstance(loader, _ScopedLoader) else None


class ImportScope:
    """The modules of one load of a user's code, which may import those in `folder`.

    `sources` has the text of files by path. A module that is imported later is run from that text,
    whatever has happened to its file.
    """

    def __init__(self, folder: Path | None, sources: Mapping[str, bytes] | None = None) -> None:
        self.sources = sources or {}
        self.modules: dict[str, ModuleType] = {}
        self.imported: set[str] = set()  # the top-level names that its modules have asked for
        self._folders = [str(folder)] if folder else []
        self._builtins = {**vars(builtins), "__import__": self._import}
        importlib.invalidate_caches()

    def adopt(self, module: ModuleType) -> None:
        """Make a module's imports go through this scope, even those that it makes later."""
        vars(module)["__builtins__"] = self._builtins

    def run(self, name: str, path: str, text: str | None = None) -> ModuleType:
        """Run a file, or `text` in its place, as the module or package `name`."""
        loader = _ScopedLoader(name, path, self)
        spec = spec_from_file_location(name, path, loader=loader)
        assert spec, "a spec with a loader is always made"
        self.modules[name] = module = module_from_spec(spec)
        self.adopt(module)
        with _importing, self.activate():
            code = loader.get_code(name) if text is None else loader.source_to_code(text, path)
            exec(code, vars(module))
        return module

    def import_module(self, name: str) -> ModuleType:
        with _importing, self.activate():
            return importlib.import_module(name)

    def _provides(self, name: str) -> bool:
        """Whether the package that a name begins with is one of this scope's."""
        top = name.partition(".")[0]
        if top in self.modules:
            return True
        found = PathFinder.find_spec(top, self._folders)
        if not found or is_library(top):
            return False
        # As in Python, a plain folder gives way to a module of its name anywhere else.
        return bool(found.origin) or not getattr(PathFinder.find_spec(top), "origin", None)

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: object = None
    ) -> ModuleSpec | None:
        """Find one of this scope's modules. Python calls it while the scope is entered."""
        if _entered[-1:] != [self] or not self._provides(name):
            return None
        spec = PathFinder.find_spec(name, list(path or self._folders))
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _ScopedLoader(name, spec.loader.path, self)
        elif spec and not spec.origin:  # a plain folder, which is not to be sought on sys.path
            spec.submodule_search_locations = list(spec.submodule_search_locations or ())
            spec.loader = None
        return spec

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        """Stands for `__import__`. A strategy may import as it plays, in any thread."""
        if not level:
            self.imported.add(name.partition(".")[0])
        known = None if level else self.modules.get(name)
        if known and all(hasattr(known, member) for member in fromlist or ()):
            return known if fromlist else self.modules[name.partition(".")[0]]
        is_foreign = scope_of(sys.modules.get(name.partition(".")[0])) not in (None, self)
        if not (level or is_foreign or self._provides(name)):
            return builtins.__import__(name, globals, locals, fromlist, level)
        with _importing, self.activate():
            return builtins.__import__(name, globals, locals, fromlist, level)

    @contextmanager
    def activate(self) -> Iterator[None]:
        """Make this scope's modules the ones that Python knows by their names.

        Afterwards they stay, unless the name was taken: pickle and numba look modules up by name.
        """
        if _entered[-1:] == [self]:
            yield
            return
        with _importing:
            hidden = self._hide_others()
            sys.modules.update(self.modules)
            sys.meta_path.insert(0, self)
            _entered.append(self)
        try:
            # What the code prints must not get into the JSON or CSV of a command.
            with redirect_stdout(sys.stderr):
                yield
        finally:
            with _importing:
                _entered.remove(self)
                sys.meta_path.remove(self)
                self._restore(hidden)

    def _own_packages(self) -> set[str]:
        beside = [entry.name for folder in self._folders for entry in _entries(folder)]
        stems = {name.partition(".")[0] for name in beside} & sys.modules.keys()
        return {name for name in stems if self._provides(name)} | self.modules.keys()

    def _hide_others(self) -> dict[str, ModuleType]:
        """Take out, and give back, every module that could pass for one of this scope's."""
        own = self._own_packages()
        if _entered:
            _entered[-1]._collect()
        return {
            name: sys.modules.pop(name)
            for name, module in list(sys.modules.items())
            if name.partition(".")[0] in own or scope_of(module)
        }

    def _collect(self) -> None:
        own = self._own_packages()
        for name, module in list(sys.modules.items()):
            if name.partition(".")[0] in own:
                self.modules[name] = module

    def _restore(self, hidden: dict[str, ModuleType]) -> None:
        self._collect()
        for name, module in hidden.items():
            if name not in sys.modules or scope_of(module) in (None, *_entered):
                sys.modules[name] = module


def _entries(folder: str) -> list[Path]:
    return list(Path(folder).iterdir()) if Path(folder).is_dir() else []
