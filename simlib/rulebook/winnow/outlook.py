"""What `search` needs: a deal of the unseen cards, and the value of a result.

Only `draw=dealt` hides any cards.
"""

from simlib.authoring import chance_from_totals, draw_many_wide, kernel, wide
from simlib.rulebook.winnow.play import plays_made
from simlib.rulebook.winnow.state import PLAYS, Draw, Phase, State


@kernel
def imagine(state: State, seat: int) -> bool:
    public, other = state.public, 1 - seat
    if public.rules.draw != Draw.DEALT:
        return True
    shown = wide.EMPTY
    if public.phase == Phase.OPENING and public.turn == other:
        shown = wide.single(public.due)
    known = wide.union(shown, wide.load(state.private[seat].hand))
    unseen = wide.minus(wide.load(public.unspent), known)
    missing = PLAYS - plays_made(public, other) - wide.size(shown)
    if missing > wide.size(unseen):
        return False
    cards = draw_many_wide(state.hidden.chance, unseen, missing)
    wide.store(state.private[other].hand, wide.union(shown, cards))
    return True


@kernel
def prospects(state: State, seat: int) -> float:
    public = state.public
    hands_left = public.rules.match_hands - public.hand_number - 1
    return chance_from_totals(public, seat, hands_left, 1.0)  # a hand moves the gap by one peg
