"""How work refers to its game, in this process or another."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Edition:
    """A folder's game as its files were when it was loaded.

    So an edit cannot reach a run that is under way, and two folders may use one name.
    """

    name: str
    folder: Path  # or its one file
    digest: str  # of the folder's files

    def __str__(self) -> str:
        return self.name


# What `rulebook.find` turns back into the game. As text, either is the game's name.
GameRef = str | Edition
