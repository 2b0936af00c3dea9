"""What the tests of stored runs share."""

import json
import shutil
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
import pytest

import simlib
from simlib.runs.job import Job
from simlib.runs.store import resuming

BOT = """
import simlib

kit = simlib.toolkit("winnow")


def fickle(public, private, moves, mind, whim=0.3):
    if kit.chance(mind) < whim:
        return kit.pick(mind, moves)
    return kit.greedy(public, private, mind)
"""


def run(out=None, hands=300, **changes):
    settings = {"game": "winnow", "strategies": "greedy,random", "seed": 5, "workers": 1}
    return simlib.simulate(**{**settings, "hands": hands, "out": out, **changes})


def without_standings(run):
    """A run's rows as 0.2.0 had them. A folder that it began keeps its columns when extended."""
    for table in {"hands", "moves"} & {*run._tables}:
        rows = getattr(run, table)
        setattr(run, table, rows.drop(columns=rows.filter(regex="_before$").columns))
    return run


def assert_same_rows(one, other):
    pd.testing.assert_frame_equal(one.table, other.table, check_exact=True)
    pd.testing.assert_frame_equal(one.hands, other.hands)
    assert (one.n, one.decisions, one.unit) == (other.n, other.decisions, other.unit)
    if one.unit == "matches":
        pd.testing.assert_frame_equal(one.matches, other.matches)


def untimed(result):
    return {**json.loads(result.to_json()), "seconds": None}


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != "_lock")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


@contextmanager
def refused(folder, reason):
    """An InputError with this reason, which leaves every byte of the folder alone."""
    before = contents(folder)
    with pytest.raises(simlib.InputError, match=reason):
        yield
    assert contents(folder) == before


@contextmanager
def manifest(folder):
    path = folder / "_manifest.json"
    yield (entries := json.loads(path.read_text()))
    path.write_text(json.dumps(entries))


@contextmanager
def watching():
    """Gives a list of the units that are played. Probes, which keep cards, are left out."""
    units, play = [], Job.play

    def watched(job, span, halt):
        units.extend(() if job.cards else span)
        return play(job, span, halt)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Job, "play", watched)
        yield units


@contextmanager
def short_chunks():
    """Every piece becomes a chunk."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(resuming, "LONGEST", 0)
        yield


def release(folder, file, addition):
    """A copy of simlib in `folder`, with more at the end of one file."""
    skipped = shutil.ignore_patterns("__pycache__")
    shutil.copytree(Path(simlib.__file__).parent, folder / "simlib", ignore=skipped)
    with (folder / "simlib" / file).open("a") as source:
        source.write(f"\n{addition}\n")
    return str(folder)
