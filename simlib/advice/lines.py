"""The lines that advice compares: each first move, with good ways to finish it."""

from collections.abc import Sequence

from simlib.advice.adviser import Adviser, master_for
from simlib.core.game import Line
from simlib.core.moves import Move
from simlib.core.setup import Setup
from simlib.engine.lines import LONGEST
from simlib.engine.stepper import Stepper
from simlib.engine.strategy_errors import Culprit, blaming
from simlib.engine.view import View
from simlib.history.draft import Draft
from simlib.strategies.spec import StrategySpec

_FEWEST_ROLLOUTS = 40  # for a search to be worth making
_DRAWS = 8  # of a solution's line, since it may mix several


def _finish_lines(
    adviser: Adviser, starts: list[Line], strategy: StrategySpec, luck: int = 0
) -> tuple[list[Line], int]:
    """Let `strategy` finish each line that is begun. Also gives how many choices it made."""
    setup = adviser.information_set.setup
    stepper = Stepper(setup, seed=adviser.seed)
    mind = strategy.mind(setup.game)
    culprit = Culprit(strategy.label, bool(strategy.users), "while it finished a compound move")
    lines = []
    for start in starts:
        draft = Draft(setup, adviser.view).follow(start)
        stepper.state = draft.state
        while not draft.is_complete:
            stepper.minds[:] = mind
            stepper.minds["stream"] = adviser.seed + len(draft.line) + LONGEST * luck
            with blaming(lambda: culprit, stepper.control):
                draft.add(stepper.choose())
        lines.append(draft.line)
    return lines, int(stepper.control.decisions)


def candidate_lines(adviser: Adviser, share: float) -> list[Line]:
    """For each first move, the lines that the policy, `master` and a search make of it.

    The searches take this `share` of the effort.
    """
    policy = adviser.policy
    first_moves: list[Line] = [
        (move,) for move in Draft(adviser.information_set.setup, adviser.view).legal
    ]
    lines, choices = _finish_lines(adviser, first_moves, policy.base_policy)
    compound = [line[:1] for line in lines if len(line) > 1]
    if choices and not adviser.strategy and (master := master_for(adviser.information_set.setup)):
        lines += _finish_lines(adviser, compound, master)[0]
    if choices and (rollouts := int(adviser.rollouts * share) // choices) >= _FEWEST_ROLLOUTS:
        lines += _finish_lines(adviser, compound, policy.with_search(rollouts))[0]
    return list(dict.fromkeys(lines))


def played_by_solution(adviser: Adviser, lines: Sequence[Line]) -> set[int]:
    """The places of those `lines` that the solution plays, with their moves in any order."""
    drawn = (_finish_lines(adviser, [()], adviser.policy, luck)[0][0] for luck in range(_DRAWS))
    played = [sorted(line) for line in drawn]
    return {place for place, line in enumerate(lines) if sorted(line) in played}


def moves_of_line(setup: Setup, view: View, line: Line) -> list[Move]:
    """Name every move of the line, even where a game's solver gives one that runs on."""
    state = Draft(setup, view).state
    moves = []
    for number in line:
        moves.append(setup.move(state.public, number))
        setup.game.play.play(state, number)
    return moves
