"""Exact advice from the solver: each move's lead in the hand, or its chance of the match."""

import numpy as np

from simlib.authoring import Analysis, Line, clone, new, wide
from simlib.rulebook.winnow import outlook, play
from simlib.rulebook.winnow.solver import Solver, last_turn
from simlib.rulebook.winnow.state import LAYOUT, PLAYS, SEATS, Draw, Private, Public, Rules, State

NODES = 6_000_000  # under a second's work


def first_position(rules: Rules) -> State:
    """The start of a single hand under `rules`, with no random opening."""
    state = new(LAYOUT.state_dtype)
    state.public.rules, state.public.players, state.public.sides = rules, SEATS, SEATS
    state.public.rules.opening = 0
    play.deal(state)
    return state


def _later_pegs(public: Public, solver: Solver) -> int | None:
    """How far the later hands of the match put the mover ahead with best play, if that is known."""
    rules, later = public.rules, public.rules.match_hands - public.hand_number - 1
    if later % 2 == 0 and rules.opening == 0:
        return 0  # the same game each time, and each starts it equally often
    if later == 0 or last_turn(rules) < SEATS * PLAYS:
        return 0
    if rules.opening or rules.draw != Draw.REUSABLE:
        return None
    start = first_position(rules).public
    margins, _ = solver.margins(start, wide.members(start.unspent), NODES)
    return int(np.sign(max(margins.values()))) * (1 if public.turn else -1)


def _match_chance(public: Public, peg: int, later_pegs: int | None) -> tuple[float, bool]:
    """The mover's chance of the match, and whether it is exact.

    `peg` is 1, 0 or -1 as he wins, ties or loses this hand.
    """
    rules, seat = public.rules, public.turn
    if rules.max_hands < rules.match_hands:
        return 1 / SEATS, True  # the match will be capped
    lead = public.standing[seat].total - public.standing[1 - seat].total + peg
    if later_pegs is not None or abs(lead) > rules.match_hands - public.hand_number - 1:
        return float(np.sign(lead + (later_pegs or 0)) + 1) / 2, True
    state = new(LAYOUT.state_dtype)
    state.public = clone(public)
    state.public.standing[seat].total += peg
    return outlook.prospects(state, seat), False


def solve(public: Public, private: Private, effort: float = 1) -> Analysis | None:
    """Value each legal move with the solver.

    Gives None if chance is still to come, or in a match if the search cannot reach the hand's end.
    """
    rules = public.rules
    if rules.draw == Draw.DEALT or public.turns + 1 < min(rules.opening, last_turn(rules)):
        return None
    solver = Solver()
    moves = wide.members(play.legal(public, private))
    margins, reached = solver.margins(public, moves, round(NODES * min(effort, 1)))
    ranked = sorted(margins, key=lambda move: -margins[move])
    depth = reached - int(public.turns)
    to_the_end = reached == last_turn(rules)
    values: dict[Line, float]
    if not public.in_match:
        values = {(move,): float(margins[move]) for move in ranked}
        if to_the_end:
            return Analysis(values, "Solved: each value is your final lead with best play by both.")
        method = (
            f"Each value is your lead after {depth} more plays, with best play by both up to "
            f"there. The last {last_turn(rules) - reached} plays of the hand are not counted."
        )
        return Analysis(values, method, depth)
    if not to_the_end:
        return None
    later = _later_pegs(public, solver)
    pegged = reached == SEATS * PLAYS
    chances = {
        move: _match_chance(public, int(np.sign(margins[move])) * pegged, later) for move in ranked
    }
    values = {(move,): chance for move, (chance, _) in chances.items()}
    order = "A tied match counts as half, and equal moves are in order of their lead in this hand."
    if all(exact for _, exact in chances.values()):
        return Analysis(values, f"Solved to the end of the match, with best play by both. {order}")
    method = "This hand is solved, but the chance from the later hands is estimated from the pegs."
    return Analysis(values, f"{method} {order}", depth)
