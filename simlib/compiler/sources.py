"""Code as a fingerprint sees it: with no comments, no paths and nothing of Python's version."""

import ast
import linecache
import re
import time
import warnings
from collections.abc import Iterator
from functools import cache, lru_cache
from hashlib import sha256
from pathlib import Path
from types import CodeType

_ROOT = Path(__file__).parents[2]
_STARTED = time.time()
_IMPORT = re.compile(r"^from (simlib\S*) import (\([^)]*\)|.*)", re.MULTILINE)
# A docstring, a string or a comment. Parsing all of simlib would delay every command.
_PROSE = re.compile(
    r'(?:\A|(?<=:\n)) *""".*?"""|(?P<kept>""".*?"""|"(?:\\.|[^"\\\n])*"|\'(?:\\.|[^\'\\\n])*\')'
    r"| *#[^\n]*",
    re.DOTALL,
)


class DoubtError(Exception):
    """Something cannot be fingerprinted. The message finishes the sentence "It ..."."""


def digest(*parts: object) -> str:
    """A short hash of plain values, the same in every process. Stored runs hold some."""
    return sha256(repr(parts).encode()).hexdigest()[:16]


@cache
def own_file(module: str) -> Path | None:
    """The file of one of simlib's modules, which need not have been imported."""
    if not re.fullmatch(r"simlib(\.\w+)+", module):
        return None
    path = _ROOT.joinpath(*module.split("."))
    files = (path.with_suffix(".py"), path / "__init__.py")
    return next((file for file in files if file.is_file()), None)


@cache
def _scan_own_module(module: str) -> tuple[str, set[str]]:
    """The digest of one of simlib's modules, and those that it imports at its top level."""
    file = own_file(module)
    if file is None or _STARTED < file.stat().st_mtime <= time.time():
        raise DoubtError(f"uses {module}, which has changed since Python started")
    code = _PROSE.sub(lambda match: match["kept"] or "", file.read_text(encoding="utf-8"))
    imported = set()
    for origin, names in _IMPORT.findall(code):
        for name in re.findall(r"(\w+)(?: as \w+)?", names):
            imported.add(f"{origin}.{name}" if own_file(f"{origin}.{name}") else origin)
    return digest([line for line in code.splitlines() if line]), imported - {"simlib"}


@cache
def _with_imports(module: str) -> frozenset[str]:
    """One of simlib's modules, and all the others that it imports, directly or not."""
    found, waiting = set[str](), {module}
    while waiting:
        found.add(name := waiting.pop())
        waiting |= _scan_own_module(name)[1] - found
    return frozenset(found)


@cache
def own_code(module: str) -> str:
    """The digest of one of simlib's modules, with all of simlib that it imports."""
    return digest([(name, _scan_own_module(name)[0]) for name in sorted(_with_imports(module))])


def imports(module: str, other: str) -> bool:
    """Whether a module is simlib's own, and imports `other`, directly or not."""
    try:
        return own_file(module) is not None and other in _with_imports(module)
    except DoubtError:
        return True


def code_objects(code: CodeType) -> Iterator[CodeType]:
    """`code`, and that of every function, class and comprehension inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from code_objects(constant)


def bytecode(code: CodeType) -> list[object]:
    """A function's bytecode, names and constants, comparable only in this version of Python."""
    return [
        (one.co_code, one.co_names, one.co_varnames, one.co_freevars, _constants(one))
        for one in code_objects(code)
    ]


def _constants(code: CodeType) -> list[str]:
    return [
        repr(sorted(map(repr, one)) if isinstance(one, frozenset) else one)
        for one in code.co_consts
        if not isinstance(one, CodeType)
    ]


def _normalise_tree(node: object) -> object:
    """A syntax tree without docstrings, or the empty fields that each Python adds."""
    if isinstance(node, list):
        return [_normalise_tree(item) for item in node if not _is_docstring(item)]
    if not isinstance(node, ast.AST):
        return node
    fields = [(name, _normalise_tree(item)) for name, item in ast.iter_fields(node)]
    return type(node).__name__, [field for field in fields if field[1] not in (None, [])]


def _is_docstring(node: object) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _first_line(node: ast.stmt | ast.expr) -> int:
    return min(one.lineno for one in [node, *getattr(node, "decorator_list", ())])


@lru_cache(32)
def _parse(text: str) -> tuple[ast.Module, list[list[CodeType]]]:
    """The tree, and its code: compiled whole, and by the statement as a notebook does."""
    with warnings.catch_warnings(action="ignore"):
        tree = ast.parse(text)
        wholes = [tree, *(ast.Module([statement], []) for statement in tree.body)]
        return tree, [
            list(code_objects(compile(one, "", "exec", dont_inherit=True))) for one in wholes
        ]


def source_digest(code: CodeType) -> str | None:
    """The digest of a user's function as written; None if its file no longer gives this code."""
    linecache.checkcache(code.co_filename)
    return _digest_in("".join(linecache.getlines(code.co_filename)), code)


@lru_cache(4096)
def _digest_in(text: str, code: CodeType) -> str | None:
    try:
        tree, compilations = _parse(text)
    except (SyntaxError, ValueError):
        return None
    line = code.co_firstlineno
    running = bytecode(code)
    for compiled in compilations:
        # Several lambdas can share a line.
        twins = [c for c in compiled if (c.co_firstlineno, c.co_name) == (line, code.co_name)]
        for place, twin in enumerate(twins):
            if bytecode(twin) == running:
                nodes = (n for n in ast.walk(tree) if isinstance(n, ast.FunctionDef | ast.Lambda))
                return digest(_normalise_tree([n for n in nodes if _first_line(n) == line]), place)
    return None
