"""Manifests of formats 1 and 2, read as the current one. No other file knows of them.

Releases 0.1.0 and 0.2.0 wrote format 1, and 0.2.0 wrote format 2 for a run with moves. Their
Parquet parts need no change. The folder itself changes only when the run is resumed.
"""

from collections.abc import Callable
from dataclasses import replace

from simlib.engine.loop import DEALT
from simlib.inputs.errors import InputError
from simlib.parallel.work import Halt
from simlib.runs.job import Job
from simlib.runs.store.manifest import FORMAT, Manifest
from simlib.runs.work_keys import TRIAL, rules_key

OLD_FORMATS = (1, 2)

Refusal = Callable[[str], InputError]


def migrate(manifest: Manifest, resuming: Job | None, refusal: Refusal) -> None:
    """Bring a manifest of an old format up to date, in memory.

    What only a writer needs takes the game, so it is done only if a job is `resuming` the run.
    """
    manifest.format = FORMAT
    if manifest.command == "simulate":
        if manifest.settings.get("position") is not None and "infer" not in manifest.settings:
            _migrate_position(manifest, resuming, refusal)
        manifest.settings = {"infer": False, "moves": False, **manifest.settings}
    elif resuming:
        for chunk in manifest.chunks:
            chunk.work = _work_key(chunk.work, resuming)


def _work_key(old: str, job: Job) -> str:
    """An old key of work, in today's form.

    A key used to leave the rules out if they were the run's own, and a trial had two names.
    """
    if old in ("rules", "games"):
        return TRIAL
    return old if "-" in old else f"{old}-{rules_key(job)}"


def _migrate_position(manifest: Manifest, resuming: Job | None, refusal: Refusal) -> None:
    """From a position, 0.1.0 inferred nothing, and gave the cards then held as those dealt."""
    manifest.probe = ""  # it covered those cards
    has_cards = manifest.settings.get("cards")
    if resuming is None:
        for column in manifest.tables["hands"]:
            if column.name == "cards_dealt":
                column.is_reproducible = False
    elif manifest.chunks and has_cards and not _holds_what_was_dealt(resuming):
        raise refusal(
            "was made by simlib 0.1.0, whose cards_dealt are the cards held at the position, so "
            "new rows would not mean the same. It still opens and replays, and a new run can go "
            "in a new folder"
        )
    elif manifest.chunks and resuming.infer:
        raise refusal(
            "was made by simlib 0.1.0, which did not infer the unseen cards: add --no-infer, or "
            "infer=False, to resume it"
        )


def _holds_what_was_dealt(job: Job) -> bool:
    """Whether the job starts with the hands as dealt, so that the two meanings agree."""
    rows = next(replace(job, cards=True, infer=False).play(range(1), Halt()))
    return bool(rows.cards[0, :, DEALT].any())
