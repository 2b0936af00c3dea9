"""`replay`: one hand or match, move by move."""

from simlib.lab import request
from simlib.lab.adviser import read_policy
from simlib.lab.playback import Playback
from simlib.lab.review import review
from simlib.lab.situation import Position, read_document, setup_of
from simlib.runs.crew import Crew
from simlib.runs.entrants import Named


def replay(
    *,
    position: Position,
    strategies: Named | None = None,
    effort: str = "standard",
    rules: request.Rules = None,
    seed: int | str | None = None,
    workers: int | str | None = None,
) -> Playback:
    """Go through the recorded deal in `position`, and say what each move lost."""
    document = read_document(position)
    setup = setup_of(document, None, rules, None)
    policy, scale = read_policy(setup, strategies), request.read_effort(effort)
    return review(setup, document, policy, scale, request.read_seed(seed), Crew(workers))
