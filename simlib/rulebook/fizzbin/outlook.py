"""What `search` needs: a deal of the unseen cards, and the value of a result."""

import math

from simlib.authoring import FULL_PACK, NO_CARD, bits, chance_from_totals, draw_many, kernel
from simlib.rulebook.fizzbin.scoring import PLAIN, class_of, lucky_cards
from simlib.rulebook.fizzbin.state import Public, State


@kernel
def public_cards(public: Public) -> int:
    """Every card that the whole table has seen."""
    cards = 0 if public.loose == NO_CARD else 1 << public.loose
    for place in range(public.players):
        cards |= public.known[place]
        for depth in range(public.pile_size[place]):
            cards |= 1 << public.piles[place, depth]
    return cards


@kernel
def _deal_from_stack(state: State, seat: int, kind: int, count: int) -> bool:
    """Move `count` cards of a kind from the stack to a seat, if it has so many."""
    hidden = state.hidden
    if not 0 <= count <= bits.size(hidden.stack & kind):
        return False
    cards = draw_many(hidden.chance, hidden.stack & kind, count)
    state.private[seat].hand |= cards
    hidden.stack ^= cards
    return True


@kernel
def imagine(state: State, seat: int) -> bool:
    """Deal the cards that `seat` cannot see, with every fitting deal equally likely.

    Cards of a known kind go first, since any choice of them leaves the rest equally many ways.
    """
    public = state.public
    state.hidden.stack = FULL_PACK & ~(public_cards(public) | state.private[seat].hand)
    fits = True
    for other in range(public.players):
        if other != seat:
            state.private[other].hand = public.known[other]
            fits &= _deal_from_stack(
                state, other, lucky_cards(public.rules), public.blind_lucky[other]
            )
            fits &= _deal_from_stack(state, other, PLAIN, public.blind_plain[other])
    for other in range(public.players):
        if other != seat:
            private = state.private[other]
            missing = public.hand_size[other] - bits.size(private.hand)
            fits &= _deal_from_stack(state, other, FULL_PACK, missing)
            # The past is not imagined: his hand counts as dealt from here.
            private.dealt_class = class_of(private.hand, public.rules)
    # A written position may leave out covered cards of the piles. They stay out of reach.
    forgotten = bits.size(state.hidden.stack) - public.stack_size
    state.hidden.stack ^= draw_many(state.hidden.chance, state.hidden.stack, forgotten)
    return fits and forgotten >= 0


@kernel
def worth(state: State, seat: int) -> float:
    return float(state.public.score[seat])  # what one seat wins, the others lose


@kernel
def prospects(state: State, seat: int) -> float:
    public = state.public
    hands_left = public.rules.match_hands - public.hand_number - 1
    # The spread of the gap between two scores when the hands fall in a random order.
    spread = math.sqrt(2 * public.players * (public.players + 1) / 3)
    return chance_from_totals(public, seat, hands_left, spread)
