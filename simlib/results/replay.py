"""A transcript as a result."""

from typing import Any

import pandas as pd

from simlib.history.transcript import Step, Transcript
from simlib.results.card_faces import with_faces
from simlib.results.result import Result
from simlib.runs.job import Job
from simlib.text.words import printable


class Replay(Result):
    """`.transcript` is the text for a player to follow, and `.table` has a row for each move."""

    def __init__(self, table: pd.DataFrame, lines: list[str], **keys: Any) -> None:
        super().__init__(table, transcript="\n".join(map(printable, lines)), **keys)

    @classmethod
    def of(cls, job: Job, unit: int, transcript: Transcript) -> "Replay":
        what = f"{'match' if job.in_match else 'hand'} {unit} of seed {job.seed}"
        cast = [f"Player {n} is {spec.label}." for n, spec in enumerate(job.specs)]
        lines = [f"{job.setup.heading}: {what}", " ".join(cast), "", *transcript.lines]
        table = pd.DataFrame(transcript.steps, columns=Step._fields)
        return cls(table, lines, game=job.game_name, rules=dict(job.rules), seed=job.seed)

    def __repr__(self) -> str:
        return str(self.transcript)

    def _repr_html_(self) -> str:
        return f"<pre style='line-height:1.7'>{with_faces(self.transcript)}</pre>"
