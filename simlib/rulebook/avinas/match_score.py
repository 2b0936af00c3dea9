"""The score of a match: rams, pips, and how it ends."""

from simlib.authoring import inlined, kernel
from simlib.rulebook.avinas.scoring import (
    verdict,
)
from simlib.rulebook.avinas.state import (
    SEATS,
    Decider,
    MatchFacts,
    Public,
    State,
    seat_after,
    side_of,
)


@inlined
def rams_ahead(public: Public, seat: int) -> int:
    """The other side's rams less this seat's; one of the two is none."""
    return public.standing[seat_after(seat)].rams - public.standing[seat].rams


@inlined
def match_verdict(public: Public, seat: int) -> tuple[int, bool]:
    """What decides the match, if anything does yet, and whether the seat's side wins."""
    pips, other_pips = public.standing[seat].pips, public.standing[seat_after(seat)].pips
    return verdict(pips, other_pips, rams_ahead(public, seat), public.rules.shutout)


@kernel
def settle(state: State) -> bool:
    public = state.public
    rams_won = public.score[0] * (public.sevens != 0)
    ahead, pips_won = rams_ahead(public, 0) + rams_won, public.score[0] - rams_won
    for seat in range(SEATS):
        against = 1 if side_of(seat) else -1  # what seat 0's side wins, the other is given
        public.standing[seat].rams = max(against * ahead, 0)
        public.standing[seat].pips += max(against * pips_won, 0)
    return match_verdict(public, 0)[0] != Decider.NOTHING


@kernel
def match_result(state: State, seat: int, facts: MatchFacts) -> int:
    standing = state.public.standing[seat]
    facts.decided_by, facts.score = match_verdict(state.public, seat)
    facts.rams, facts.pips = standing.rams, standing.pips
    return facts.score
