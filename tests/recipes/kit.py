"""Small recipes, written and run."""

import shutil
from pathlib import Path

import simlib

ROOT = Path(simlib.__file__).parent
BOT = "def lowest(public, private, moves, mind):\n    return moves[0]\n"


def recipe(folder, text, name="recipe.toml"):
    folder.mkdir(exist_ok=True)
    for sample in ("position.toml", "deal.toml"):
        shutil.copy(ROOT / "rulebook" / "vodka" / sample, folder)
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


def batch(folder, text, **options):
    return simlib.batch(recipe(folder, text), **{"out": folder / "out", "workers": 1, **options})


def files(folder):
    """Each file under `folder`, with what it holds and when it was written."""
    found = (path for path in folder.rglob("*") if path.is_file() and path.name != "_lock")
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in found}
