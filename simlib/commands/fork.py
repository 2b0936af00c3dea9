"""`fork`: a built-in game, written out as the user's own."""

import os
import re
import shlex
import tempfile
from collections.abc import Collection
from pathlib import Path

import pandas as pd

from simlib import rulebook
from simlib.core.game import Game
from simlib.inputs.archives import pack_archive
from simlib.inputs.errors import InputError
from simlib.inputs.files import sync_folder, write_atomically
from simlib.inputs.folders import make_folder
from simlib.learning.network.weights_file import MASTER, master_of
from simlib.results.result import Result
from simlib.solving.lookup.shipped import SHIPPED, solution_of
from simlib.solving.lookup.solution_file import arrays_of
from simlib.text.words import either

_BUILT_IN = re.compile(r"^from simlib\.rulebook\.(\w+)(\.?)", re.MULTILINE)
_PACKAGE = '''"""{title}: a fork of {original}. simlib runs this code when given its folder."""

from .game import GAME

__all__ = ["GAME"]
'''
_PLAY = {
    "state.py": "Options, moves, the state and the recorded facts",
    "play.py": "The flow of a hand and of a match",
    "scoring.py": "What cards are worth",
    "outlook.py": "How `search` imagines the unseen cards",
    "greedy.py": "The strategy `greedy`",
    "expert.py": "The strategy `expert`",
    f"{MASTER}.npz": "The strategy `master`, as trained on the original",
    "narration.py": "Transcripts",
    "scene.py": "The table in the browser",
}
_WORDS = {
    "rules.md": "The rules in words, for `rules` and `report`",
    "reminders.py": "The rules in brief, for the browser and the crib sheet",
    "studies/__init__.py": "The report's studies, and its rules of thumb",
}


def _relative_imports(code: str, game: str, depth: int) -> str:
    """Make the imports of games relative, in a file that is `depth` folders down.

    Another game's files will be in a subfolder.
    """

    def relative(found: re.Match[str]) -> str:
        subfolder = "" if found[1] == game else found[1] + found[2]
        return f"from {'.' * (depth + 1)}{subfolder}"

    return _BUILT_IN.sub(relative, code)


def _python_files(folder: Path, is_borrowed: bool = False) -> dict[str, str]:
    """A game's Python files, and under them those of any game that it borrows, but its studies."""
    files = {}
    lenders = set()
    for file in sorted(folder.rglob("*.py")):
        path = file.relative_to(folder)
        if not (is_borrowed and path.parts[0] == "studies"):
            code = file.read_text("utf-8")
            lenders |= {found[1] for found in _BUILT_IN.finditer(code)} - {folder.name}
            files[path.as_posix()] = _relative_imports(code, folder.name, len(path.parts) - 1)
    for name in sorted(lenders):
        borrowed = _python_files(folder.with_name(name), is_borrowed=True)
        files |= {f"{name}/{file}": code for file, code in borrowed.items()}
    return files


def _main_files(files: Collection[str]) -> list[tuple[str, str]]:
    """The main files, each with its job. Those of play may be among the borrowed ones."""
    play = [(file, job) for key, job in _PLAY.items() for file in files if Path(file).name == key]
    return play + [(file, job) for file, job in _WORDS.items() if file in files]


def _fork_files(game: Game, name: str, path: str) -> dict[str, bytes]:
    source = game.page.parent
    title = name.replace("_", " ").title()
    texts = _python_files(source) | {
        "__init__.py": _PACKAGE.format(title=title, original=game.title)
    }
    texts["state.py"] = texts["state.py"].replace(f'"{game.name}"', f'"{name}"')
    texts["game.py"] = texts["game.py"].replace(f'title="{game.title}"', f'title="{title}"')
    for file in sorted(source.glob("*.toml")):
        texts[file.name] = file.read_text("utf-8").replace(f'"{game.name}"', f'"{name}"')
    command = re.compile(rf"^(simlib \S+ ){game.name}\b", re.MULTILINE)
    texts[game.page.name] = command.sub(lambda found: found[1] + path, game.page.read_text("utf-8"))
    files = {file: text.encode() for file, text in texts.items()}
    if master := master_of(game):
        files[f"{MASTER}.npz"] = pack_archive(
            {**master.about.model_dump(), "game": name}, master.tables
        )
    if solution := solution_of(game):
        files[SHIPPED] = pack_archive(
            {**solution.about.model_dump(), "game": name}, arrays_of(solution)
        )
    return files


def _check_empty(folder: Path, given: object, draft: Path | None = None) -> None:
    if folder.exists() and (not folder.is_dir() or set(folder.iterdir()) - {draft}):
        raise InputError(f"{str(given)!r} is there already, and is kept: give a new folder")


def _write_folder(folder: Path, files: dict[str, bytes]) -> None:
    """Write a game whole or not at all, and never over a file that has come meanwhile."""
    make_folder(folder.parent)
    home = folder if folder.is_dir() else folder.parent
    with tempfile.TemporaryDirectory(dir=home, prefix=".simlib-") as spare:
        draft = home / Path(spare).name / folder.name
        for name, content in files.items():
            make_folder((draft / name).parent)
            write_atomically(draft / name, content)
        _check_empty(folder, folder, draft.parent)
        if folder.is_dir():  # perhaps where the user's shell is, so it has to stay
            # It is no game until it has its __init__.py.
            for entry in sorted(draft.iterdir(), key=lambda path: path.name == "__init__.py"):
                entry.rename(folder / entry.name)
        else:
            draft.rename(folder)
    sync_folder(folder)
    sync_folder(folder.parent)


def fork(game: str, folder: str | os.PathLike[str]) -> Result:
    """Write a built-in game's code to a new `folder`, as a game named for it and ready to edit.

    Any function then takes the folder's path as its game, and runs the code that is there.

    An edit is noticed at once. If one breaks `scene.py`, the terminal says where, and the browser
    shows a plain table. If one breaks a study, mend it or take it out of `studies/__init__.py`. A
    folder may have up to 2,000 files, not counting hidden folders or a virtual environment. On a
    cluster it must be at the same path on every machine.
    """
    if (
        found := rulebook.find_by_name(game) if not rulebook.is_path(game) else None
    ) is None or found.name not in rulebook.GAMES:
        raise InputError(
            f"fork takes one of simlib's own games, {either(rulebook.GAMES)}: for {str(game)!r}, "
            "copy its folder and change the name in its Layout"
        )
    if not isinstance(folder, str | os.PathLike) or not str(folder).strip():
        raise InputError(f"give a folder to write to, like my_{found.name}, not {folder!r}")
    try:
        place = Path(folder).expanduser().resolve()
        name = re.sub(r"[- .]", "_", place.name.lower())
        rulebook.check_name(name)
        _check_empty(place, folder)
        given = Path(folder).as_posix()
        path = shlex.quote(given if "/" in given or given == "." else f"./{given}")
        _write_folder(place, files := _fork_files(found, name, f"./{place.name}"))
    except InputError:
        raise
    except (OSError, ValueError, RuntimeError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"cannot write to {str(folder)!r}: {reason}") from None
    main = _main_files(files)
    return Result(
        pd.DataFrame([(file, job.replace("`", "")) for file, job in main], columns=["file", "job"]),
        f"{found.title} is now also {name}, in {len(files)} files. The main ones:",
        [
            "A game's folder is code, and simlib runs it: name only a folder that you trust.",
            "Its words do not follow its code: where you change a rule, change them too.",
            "Edit it, and then:",
            f"  simlib conform {path}",
            f"  simlib compare {found.name} --versus-game {path}",
        ],
        game=name,
        original=found.name,
        folder=str(folder),
    )
