"""What `search` needs: a deal of the unseen cards, and the value of a result.

Known cards, voids and bids are met by counting. Two clues only make some deals likelier than
others: that the cards which the dealer looked at and hid are not sevens, and the signal. For
those a counted deal is kept with the chance that it gives them, which is rarely under a half.
"""

from simlib.authoring import bits, blank, draw_many, fraction, inlined, kernel, of_suit
from simlib.rulebook.avinas.deal_sampler import (
    DEAL_COUNTS,
    OTHERS,
    DealCounts,
    count_deals,
    draw_deal,
)
from simlib.rulebook.avinas.match_chance import winning_chance
from simlib.rulebook.avinas.match_score import rams_ahead
from simlib.rulebook.avinas.play import signal_for
from simlib.rulebook.avinas.scoring import (
    ACES,
    CARDS,
    HONOURS,
    SEVENS,
    TENS,
    biddable_cards,
    highest_true_bid,
)
from simlib.rulebook.avinas.state import (
    DEALER,
    DEALERS_PARTNER,
    HAND_SIZE,
    NO_TRUMP,
    Bid,
    Phase,
    Public,
    Signal,
    State,
    partner_of,
    seat_after,
)

_BELIEFS = (7, 6, 5, 3, 4, 2, 1, 0)  # sets of bidders, the largest first
_TRIES = 500  # so many deals are turned down only if none gives the signal


@inlined
def _other_seat(seat: int, place: int) -> int:
    """The seat at `place`, from 0 to 2, clockwise after `seat`."""
    return (seat + 1 + place) & 3


@inlined
def _known_cards(state: State, seat: int, other: int) -> int:
    """The cards that `seat` knows were dealt to another."""
    glimpsed = state.private[seat].glimpsed if other == DEALERS_PARTNER else 0
    return state.public.shown[other] | state.public.played[other] | glimpsed


@inlined
def _is_face_down(public: Public) -> bool:
    hiding = public.hider == public.leader and public.tricks_played == 1
    return hiding and public.phase == Phase.FOLLOW


@kernel
def _set_constraints(state: State, seat: int, census: DealCounts) -> int:
    """Record how many unseen cards each other seat holds, and its voids.

    Returns the unseen cards, or -1 if the view is impossible.
    """
    public, private = state.public, state.private[seat]
    unseen, room = CARDS & ~(private.hand | private.face_down | public.played[seat]), 0
    census.trumps = public.trumps
    for place in range(OTHERS):
        other = _other_seat(seat, place)
        known = _known_cards(state, seat, other)
        census.room[place], census.lacks[place] = HAND_SIZE - bits.size(known), public.lacks[other]
        contradicted = known & ~unseen | known & ~public.played[other] & public.lacks[other]
        if contradicted or census.room[place] < 0:
            return -1
        unseen ^= known
        room += census.room[place]
    return unseen if room == bits.size(unseen) else -1


@kernel
def _unproven_bids(state: State, seat: int, unseen: int) -> tuple[int, int]:
    """Two masks of the other seats: those whose bids may be false, and those whose bids must be.

    A bid whose suit has been named is in neither.
    """
    public, doubtful, false = state.public, 0, 0
    for place in range(OTHERS):
        other = _other_seat(seat, place)
        bid = public.bids[other]
        known = _known_cards(state, seat, other)
        named = other == public.declarer and public.trump != NO_TRUMP
        if bid > 0 and not named and bid > highest_true_bid(known, public.rules):
            if bid > highest_true_bid(known | unseen & ~public.lacks[other], public.rules):
                false |= 1 << place
            else:
                doubtful |= 1 << place
    return doubtful, false


@kernel
def _count_fitting_deals(
    state: State, seat: int, unseen: int, believed: int, census: DealCounts
) -> int:
    """Sort the unseen cards into lots, and count the deals with the `believed` bids true."""
    public, rules = state.public, state.public.rules
    named = 0 if public.sevens or public.trump == NO_TRUMP else biddable_cards(public.trump, rules)
    census.claimants = believed
    census.shared = unseen & HONOURS if believed and rules.bid == Bid.TRUMPS else 0
    together = named if named else public.trumps  # what belongs in the trump suit's lot
    voids, free = census.lacks[0] | census.lacks[1] | census.lacks[2], -1
    for suit in range(4):
        cards = together if suit == public.trump else of_suit(suit) & ~together
        census.lots[suit] = cards = cards & unseen & ~census.shared
        for place in range(OTHERS):
            other = _other_seat(seat, place)
            seen = bits.size(_known_cards(state, seat, other) & biddable_cards(suit, rules))
            census.claim[suit, place] = public.bids[other] - seen
            proved = other == public.declarer and suit == public.trump
            census.least[suit, place] = census.claim[suit, place] if proved else 0
        # Suits of which nothing is known count faster as one lot.
        if not believed and not cards & (voids | named):
            if free < 0:
                free = suit
            else:
                census.lots[free] |= cards
                census.lots[suit] = 0
    return count_deals(census)


@inlined
def _pairs_without_sevens(cards: int, hidden: int) -> int:
    """A number proportional to the ways that `hidden` cards of a hand can all be non-sevens."""
    others = HAND_SIZE - bits.size(cards & SEVENS)
    return 1 if hidden == 0 else others if hidden == 1 else others * (others - 1)


@inlined
def _cards_for_signal(signal: int) -> int:
    """The cards that a signal allows."""
    if signal == Signal.NONE:
        return CARDS
    return ACES | TENS if signal == Signal.ACE_OR_TEN else CARDS & ~(ACES | TENS)


@kernel
def _likelihood(state: State, seat: int, unseen: int) -> float:
    """How well the imagined hands explain the clues, from 0 to 1."""
    public, chance = state.public, 1.0
    for other in (DEALERS_PARTNER, DEALER):
        if seat != DEALER and seat != other:
            hidden = 2 - bits.size(public.shown[other])
            known = _known_cards(state, seat, other)
            chance *= _pairs_without_sevens(known | state.private[other].hand, hidden)
            chance /= _pairs_without_sevens(known, hidden)
    signal = state.private[seat].signal
    if signal:
        leader = public.leader
        allowed = _cards_for_signal(signal) & ~public.trumps
        possible = (unseen | _known_cards(state, seat, leader) & ~public.played[leader]) & allowed
        most = min(max(bits.size(possible), 1), HAND_SIZE - 1)
        chance *= bits.size(state.private[leader].hand & allowed) / most
    return chance


@kernel
def _try_deals(
    state: State, seat: int, unseen: int, census: DealCounts, deals: int, checked: int, tries: int
) -> bool:
    """Draw deals until one is accepted, and say whether one was within `tries`.

    The bids of the `checked` seats must be true in it.
    """
    public, chance = state.public, state.hidden.chance
    for _ in range(tries if deals else 0):
        draw_deal(census, chance, deals)
        fits = True
        for place in range(OTHERS):
            other = _other_seat(seat, place)
            dealt = census.hands[place] | _known_cards(state, seat, other)
            state.private[other].hand = dealt & ~public.played[other]
            if bits.has(checked, place):
                fits &= highest_true_bid(dealt, public.rules) >= public.bids[other]
        if fits and fraction(chance) < _likelihood(state, seat, unseen):
            return True
    return False


@kernel
def _deal_unseen(state: State, seat: int) -> bool:
    rules = state.public.rules
    census = blank(DEAL_COUNTS)
    unseen = _set_constraints(state, seat, census)
    if unseen < 0:
        return False
    doubtful, false = _unproven_bids(state, seat, unseen)
    if false and not rules.false_bids:
        return False
    if doubtful:
        # Most bids are true of most deals, so a few tries often save the longer count.
        deals = _count_fitting_deals(state, seat, unseen, 0, census)
        tries = 24 if rules.bid == Bid.TRUMPS else 2
        if _try_deals(state, seat, unseen, census, deals, doubtful, tries):
            return True
    for believed in _BELIEFS:
        if believed == doubtful or (rules.false_bids and not believed & ~doubtful):
            deals = _count_fitting_deals(state, seat, unseen, believed, census)
            if _try_deals(state, seat, unseen, census, deals, 0, _TRIES):
                return True
    return False


@kernel
def imagine(state: State, seat: int) -> bool:
    public, chance = state.public, state.hidden.chance
    if not _deal_unseen(state, seat):
        return False
    if seat != DEALER:
        shown = public.shown[DEALERS_PARTNER]
        partner = state.private[DEALERS_PARTNER]
        dealt = partner.hand | partner.face_down | public.played[DEALERS_PARTNER]
        hidden = 2 - bits.size(shown)
        state.private[DEALER].glimpsed = draw_many(chance, dealt & ~SEVENS, hidden)
    if _is_face_down(public):
        leader = state.private[public.leader]
        if seat != public.leader:
            allowed = leader.hand & _cards_for_signal(state.private[seat].signal)
            leader.face_down = draw_many(chance, allowed, 1)
            leader.hand ^= leader.face_down
        state.private[partner_of(public.leader)].signal = signal_for(leader.face_down)
    return True


@kernel
def worth(state: State, seat: int) -> float:
    return float(state.public.score[seat])


@kernel
def prospects(state: State, seat: int) -> float:
    public = state.public
    pips, other_pips = public.standing[seat].pips, public.standing[seat_after(seat)].pips
    return winning_chance(pips, other_pips, rams_ahead(public, seat), public.rules)
