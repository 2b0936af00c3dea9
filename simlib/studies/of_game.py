"""What a game brings to its report, and running that code where it is a user's."""

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext, redirect_stdout
from dataclasses import KW_ONLY, dataclass, field
from functools import cache
from pathlib import Path

from simlib import rulebook
from simlib.compiler.cache import cache_folder
from simlib.core.game import Game
from simlib.core.setup import Setup
from simlib.inputs.errors import InputError
from simlib.inputs.file_watch import files_read
from simlib.inputs.import_scope import is_installed
from simlib.rulebook import folders
from simlib.rulebook.parts import check_type, explain_failure, load_part
from simlib.stats.intervals import Estimate
from simlib.studies.study import Study

_SIMLIB = Path(__file__).parents[1]
_SYSTEM = [Path("/proc"), Path("/sys"), Path("/dev")]
_read_other_files: set[Game] = set()


@dataclass(frozen=True)
class GameStudies:
    """A game's own studies, the headline first, and what the shared ones should know of it.

    A shared study is left out where the game has one of that name.
    """

    studies: Sequence[Study] = ()
    _: KW_ONLY
    # The names of those on page 1, its own or shared. They are asked again with `master`.
    front_page: Sequence[str] = ()
    score_unit: str = "points"
    # For `hand-odds`. From the chance of each outcome: a title, and the rest of its sentence.
    odds_headline: Callable[[Mapping[str, Estimate]], tuple[str, str]] | None = None
    # Further names for `balance`, each with the options that it varies; none means all.
    balance_names: Mapping[str, Sequence[str]] = field(default_factory=dict)
    decisions_a_second: float = 1e6  # roughly, by the default strategy on one core
    # For `sample_size`: the hands' work that each of `search`'s roll-outs adds to a hand, and the
    # smallest sample.
    search_cost: float = 10
    fewest: int = 20

    def __post_init__(self) -> None:
        for one in self.studies:
            if not isinstance(one, Study):
                raise InputError(f"a game's study is made with @asks, and {one!r} was not")


def has_users_studies(game: Game) -> bool:
    """Whether it is a fork, or another outside game, with studies of its own."""
    return game.studies is not None and game.name not in rulebook.GAMES


def _is_known(path: Path, folder: Path) -> bool:
    """Whether a file is one that an edition's digest covers, or one that no user edits."""
    if path.is_relative_to(folder):
        return folders.is_in_edition(path, folder)
    # To find entry points, Python tries each entry of its path as a zip file, and reads metadata.
    if str(path) in sys.path or path.parent.suffix in (".dist-info", ".egg-info"):
        return True
    homes = (_SIMLIB, cache_folder().absolute(), *_SYSTEM)
    return is_installed(path) or any(map(path.is_relative_to, homes))


@contextmanager
def run_users_code(game: Game, what: str) -> Iterator[None]:
    """Explain any failure of the studies of a user's game, and note what files they read."""
    folder = rulebook.folder_of(game)
    watch = files_read() if folder else nullcontext(set[str]())
    # What they print must not get into the JSON or CSV of a command.
    with explain_failure(game, what), redirect_stdout(sys.stderr), watch as paths:
        yield
    if folder and not all(_is_known(Path(path), folder) for path in paths):
        _read_other_files.add(game)


def rests_on_folder_alone(game: Game) -> bool:
    """Whether its studies, so far, have used nothing but its edition and installed code."""
    edition = folders.edition_of(game)
    return bool(
        edition
        and game not in _read_other_files
        and not folders.imports_other_code(edition)
        and folders.is_current(edition)
    )


@cache
def game_studies(game: Game) -> GameStudies:
    """The game's `GameStudies`, or the defaults if it has none."""
    if not has_users_studies(game):
        unit = game.commentary.unit(Setup.of(game).blank_state().public)
        return load_part(game.studies) or GameStudies(score_unit=unit)
    with run_users_code(game, f"the studies of {game.name}"):
        return check_type(load_part(game.studies), GameStudies)
