"""The manual's one-file games, and one that hides its cards in every way that simlib follows."""

from pathlib import Path

FOLDER = Path(__file__).parents[2] / "docs" / "examples"
EXAMPLES = {name: str(FOLDER / f"{name}.py") for name in ("topper", "kuhn", "leduc", "thirty_one")}
SWAPS = str(Path(__file__).with_name("swaps.py"))


def edited(folder, name, *changes):
    """A copy of an example, with each old text replaced by a new one."""
    text = Path(EXAMPLES[name]).read_text()
    for old, new in changes:
        assert text.count(old) == 1, old
        text = text.replace(old, new)
    (path := folder / f"{name}.py").write_text(text)
    return str(path)
