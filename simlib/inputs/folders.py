"""Folders that simlib writes in, where the user may keep files too."""

import os
import stat
from collections.abc import Callable
from pathlib import Path

from simlib.inputs.files import sync_folder


def make_folder(path: Path) -> None:
    """Make a folder and any that are missing above it, in a way that outlasts a power cut."""
    missing = [folder for folder in (path, *path.parents) if not os.path.lexists(folder)]
    path.mkdir(parents=True, exist_ok=True)
    for folder in missing:
        sync_folder(folder.parent)


def is_users_file(path: Path, is_ours: Callable[[bytes], bool] | None = None) -> bool:
    """Whether writing at `path` would lose something: a link, a folder, or content not ours."""
    try:
        found = path.lstat()
    except (FileNotFoundError, NotADirectoryError):
        return False
    if not stat.S_ISREG(found.st_mode):
        return True
    try:
        return found.st_size > 0 and not (is_ours and is_ours(path.read_bytes()))
    except OSError:
        return True
