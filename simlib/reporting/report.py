"""Run the studies and write the reports.

Each game's HTML carries a summary of itself, and the index is made from those in the folder, so
it stays right when one game is redone.
"""

import os
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import pandas as pd

from simlib import rulebook
from simlib.commands.defaults import with_defaults
from simlib.core.game import Game
from simlib.inputs.arguments import EFFORTS, one_of
from simlib.inputs.errors import InputError
from simlib.inputs.files import FileInUseError, write_atomically
from simlib.inputs.folders import is_users_file, make_folder
from simlib.parallel.progress import say
from simlib.reporting import html, pages, pdf
from simlib.reporting.document import Document, Summary
from simlib.reporting.method import house_rules
from simlib.reporting.parallel_studies import prepare_in_parallel, run_studies
from simlib.reporting.seal import is_as_written
from simlib.results.result import Result
from simlib.rulebook.parts import reminder_lines
from simlib.studies import registry
from simlib.studies.study import Context, Study
from simlib.studies.user import NamedStudy, UserStudy, read_study
from simlib.text.words import listing

OUT = "reports"


def _read_page(path: Path) -> str:
    try:
        return path.read_text("utf-8", errors="replace")
    except (OSError, ValueError):
        return ""


def _read_summary(folder: Path, game: str) -> Summary | None:
    """The summary of the game's report in `folder`, or None if it has no sound one."""
    with suppress(ValueError, LookupError, TypeError):
        if (summary := html.summary_in(_read_page(folder / f"{game}.html"))) is None:
            return None
        is_whole = "title" in summary and "house_rules" in summary
        if is_whole and summary["effort"] in EFFORTS and summary["game"] == game:
            return summary
    return None


def _read_headline(folder: Path, game: str) -> pages.Headline | None:
    """The game's part of the index, or None if `folder` has no report whose finding can be read."""
    with suppress(ValueError, LookupError, TypeError):
        if summary := _read_summary(folder, game):
            return pages.read_headline(summary)
    return None


def _choose_folder(out: Path, contexts: Sequence[Context]) -> tuple[Path, list[str]]:
    """Where the reports go, so that none under other rules or of higher effort is lost, and why."""
    effort = contexts[0].effort
    house = {one.game: house_rules(one) for one in contexts}

    def summaries_in(folder: Path) -> list[Summary]:
        return [summary for game in house if (summary := _read_summary(folder, game))]

    words = dict.fromkeys(word for words in house.values() for word in words)
    differs = any(old["house_rules"] != house[old["game"]] for old in summaries_in(out))
    if words and (out == Path(OUT) or differs):
        out /= "_".join(words).replace("=", "-")[:200]
    notes = []
    while better := [
        old["title"] for old in summaries_in(out) if EFFORTS[old["effort"]] > EFFORTS[effort]
    ]:
        notes.append(
            f"{out} holds a report of higher effort on {listing(better)}, which is kept: "
            f"writing to {out / effort}. Delete the old report to replace it."
        )
        out /= effort
    return out, notes


def _unwritable_error(folder: Path, error: Exception) -> InputError:
    reason = getattr(error, "strerror", None) or error
    return InputError(f"cannot write to {str(folder)!r} ({reason}): out must be a writable folder")


def _check_replaceable(folder: Path, name: str) -> None:
    for path in (folder / f"{name}.html", folder / f"{name}.pdf"):
        if is_users_file(path, is_as_written):
            raise InputError(
                f"{str(path)!r} is not a report as simlib wrote it, and would be lost: move it, "
                "or give another folder as out"
            )


def prepare_folder(folder: Path, names: Iterable[str]) -> None:
    """Make sure that documents of these names can be written, and would replace only our own."""
    try:
        make_folder(folder)
        tempfile.TemporaryFile(dir=folder).close()
    except FileExistsError:
        raise InputError(f"{str(folder)!r} is a file: out must be a folder") from None
    except (OSError, ValueError) as error:
        raise _unwritable_error(folder, error) from None
    for name in names:
        _check_replaceable(folder, name)


def write(document: Document, folder: Path, name: str) -> list[Path]:
    """Write NAME.html and NAME.pdf, each whole or not at all."""
    files = {folder / f"{name}.pdf": pdf.render(document)}
    files[folder / f"{name}.html"] = html.render(document)
    try:
        _check_replaceable(folder, name)  # again, since the work may have taken hours
        for path, content in files.items():
            write_atomically(path, content)
    except FileInUseError as error:
        raise InputError(f"{error}: close it, and run the same command again") from None
    except OSError as error:
        raise _unwritable_error(folder, error) from None
    return sorted(files)


def _user_studies(given: object, contexts: Sequence[Context]) -> list[UserStudy]:
    """Read the user's studies. Each needs its own name, for its section and its CSV files."""
    several = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    taken = {
        name: f"one of {one.game}'s"
        for one in contexts
        for name in registry.studies_of(one.setup.game)
    }
    studies = [] if given is None else [read_study(one) for one in several]
    for one in studies:
        if one.name in taken:
            raise InputError(
                f"{one.place}: study {one.name!r} has the same name as {taken[one.name]}: "
                "give each study once, under a name of its own"
            )
        taken[one.name] = f"the one at {one.place}"
    return studies


def _games_to_report(given: Iterable[str | Iterable[str]]) -> list[Game]:
    """The games that are named, or by default the built-in ones with studies of their own."""
    groups = [
        one if isinstance(one, Iterable) and not isinstance(one, str) else [one] for one in given
    ]
    games: dict[str, Game] = {}
    for game in (rulebook.find(name) for group in groups for name in group):
        if games.setdefault(game.name, game) is not game:
            raise InputError(
                f"two of these games are named {game.name!r}, and their reports would be one file: "
                "change the name in one's Layout"
            )
    built_in = map(rulebook.find, rulebook.GAMES)
    return list(games.values()) or [game for game in built_in if registry.own_studies(game)]


def _studies_to_report(context: Context) -> list[Study]:
    asked = registry.applicable_studies(context.setup.game)
    return [one for one in asked if all(other.covers != one.name for other in asked)]


def _write_index(folder: Path) -> list[Path]:
    headlines = []
    for game in rulebook.names():
        if headline := _read_headline(folder, game):
            headlines.append(headline)
        elif (page := folder / f"{game}.html").exists():
            say(f"{page} cannot be read, so the index leaves it out until it is made again")
    return write(pages.index(headlines), folder, "index")


@with_defaults
def report(
    *games: str | Iterable[str],
    out: str | os.PathLike[str] = OUT,
    study: NamedStudy | Iterable[NamedStudy] | None = None,
    studies: NamedStudy | Iterable[NamedStudy] | None = None,
    effort: str = "standard",
    rules: Mapping[str, object] | None = None,
    players: int | None = None,
    seed: int | None = None,
    workers: int | None = None,
) -> Result:
    """Write an index and a report on each game (by default, all), as HTML and PDF.

    `studies`, or `study`, adds your own to each report: functions, or `my_study.py:question`.

    House rules go to a subfolder named for them, unless `out` is given and holds no report on
    the game under other rules. Where `out` holds a report of higher effort, the new ones go to
    a subfolder named for their effort. The result lists the files, and its `out` is their folder.
    """
    contexts = [
        registry.context_for(
            rulebook.reference_to(game), rules, players, None, seed, workers, effort
        )
        for game in _games_to_report(games)
    ]
    names = [one.game for one in contexts]
    if "index" in names:
        raise InputError("the report on a game named 'index' would be lost to the index: rename it")
    users = _user_studies(one_of(study=study, studies=studies), contexts)
    if not isinstance(out, str | os.PathLike) or not str(out):
        raise InputError(f"out must be a folder, not {out!r}")
    folder, notes = _choose_folder(Path(os.path.expanduser(out)), contexts)  # noqa: PTH111 (never raises)
    prepare_folder(folder, ["index", *names])
    for note in notes:
        say(note)
    written: dict[str, list[Path]] = {name: [] for name in ["index", *names]}
    # These are the likeliest to fail, so they go before the long work and before any writing.
    for context in contexts:
        reminder_lines(context.setup)
    added = {one.game: run_studies(one, users, ", your own") for one in contexts}
    with prepare_in_parallel([(one, _studies_to_report(one)) for one in contexts]) as prepared:
        for context in prepared:
            game = context.game
            findings = [*run_studies(context, _studies_to_report(context)), *added[game]]
            written[game] = write(pages.game_report(context, findings), folder, game)
            written["index"] = _write_index(folder)  # now, so that an interruption leaves it right
    files = [path for paths in written.values() for path in paths]
    rows = [(path.stem, path.suffix[1:], str(path), path.stat().st_size) for path in files]
    table = pd.DataFrame(rows, columns=["report", "format", "path", "bytes"])
    title, first = f"Reports in {folder}", contexts[0]
    return Result(table, title, notes, out=str(folder), effort=first.effort, seed=first.seed)
