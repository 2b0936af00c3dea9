"""The keys under which a stored run files its tallies. A change here is a change of format."""

from collections.abc import Iterable

from simlib.compiler.sources import digest
from simlib.core.setup import changed_rules
from simlib.runs.job import Job
from simlib.runs.store.manifest import describe_strategy
from simlib.strategies.spec import StrategySpec

TRIAL = "trial"  # a run compares one pair of rule sets, which its settings describe


def work_key(job: Job, specs: Iterable[StrategySpec], *kind: str) -> str:
    """Who plays, and under which rules. `kind` keeps apart other work by the same players."""
    names = [describe_strategy(job.game, spec).full_name for spec in specs]
    return f"{digest(*kind, names)}-{rules_key(job)}"


def rules_key(job: Job) -> str:
    """A hash of the house rules alone, so that a game can gain an option."""
    return digest([changed_rules(job.game, job.rules)])
