"""The board: pegging, corners, and how a match ends."""

from simlib.authoring import OVER, add_to_totals, bits, highest_total, inlined, kernel
from simlib.rulebook.scribblage.state import MatchFacts, Public, Rules, State

STREET = 30  # holes from one corner to the next
LAST_CORNER = 3 * STREET
_NEVER = 1 << 40  # a single hand ignores the target


@inlined
def _line_after(points: int, rules: Rules) -> int:
    """The first corner beyond `points`, or the target if that comes first."""
    corner = STREET * (1 + (points >= STREET) + (points >= 2 * STREET))
    return min(corner, rules.target) if points < LAST_CORNER else rules.target


@inlined
def set_next_line(public: Public) -> None:
    """Store the next corner or target to be reached, so that pegging costs one comparison."""
    best = 0
    for seat in range(public.players):
        best = max(best, public.standing[seat].total + public.score[seat])
    public.next_line = _line_after(best, public.rules) if public.in_match else _NEVER


@inlined
def peg(public: Public, seat: int, source: int, points: int) -> bool:
    """Score for a seat and his partner, and say whether that wins the match and ends the hand."""
    public.points[seat, source] += points
    public.score[seat] += points
    if public.rules.partners:
        public.score[seat ^ 2] += points
    total = public.standing[seat].total + public.score[seat]
    return total >= public.next_line and _cross_lines(public, seat, total)


@kernel
def _cross_lines(public: Public, seat: int, total: int) -> bool:
    """Credit each corner that `total` has reached, and end the hand if it reaches the target."""
    while public.next_line <= total:
        line = public.next_line
        if line <= LAST_CORNER and line % STREET == 0:
            for member in range(seat % public.sides, public.players, public.sides):
                public.standing[member].corners |= 1 << line // STREET - 1
        if line == public.rules.target:
            public.turn = OVER
            return True
        public.next_line = _line_after(line, public.rules)
    return False


@kernel
def settle(state: State) -> bool:
    add_to_totals(state.public)
    return highest_total(state.public) >= state.public.rules.target


def has_game_points(rules: Rules) -> bool:
    return bool(rules.skunk_points or rules.corner_points)


@kernel
def match_result(state: State, seat: int, facts: MatchFacts) -> int:
    public, rules, own = state.public, state.public.rules, state.public.standing[seat]
    won, nearest = own.total >= rules.target, rules.target
    for side in range(public.sides):
        if public.standing[side].total < rules.target:
            nearest = min(nearest, rules.target - public.standing[side].total)
    facts.points = own.total
    facts.skunk = won and nearest > STREET
    facts.double_skunk = won and nearest > 2 * STREET
    facts.corners = bits.size(own.corners)
    facts.first_to_30 = bits.has(own.corners, 0)
    facts.first_to_60 = bits.has(own.corners, 1)
    facts.first_to_90 = bits.has(own.corners, 2)
    skunks = facts.skunk + facts.double_skunk
    facts.score = won + rules.skunk_points * skunks + rules.corner_points * facts.corners
    return own.total
