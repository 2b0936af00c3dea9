"""A network's inputs for Vodkapolis: how near each hand is to going out, and what a move does.

No card is told by name, since the 125 are alike in all but their wilds and their points.
"""

import numpy as np

from simlib.authoring import (
    Array,
    Features,
    Record,
    Wide,
    array,
    blank,
    copy,
    field,
    holds,
    inlined,
    kernel,
    left_of,
    wide,
)
from simlib.rulebook.vodkapolis.meld_choice import best_addition, best_meld, count_stranded
from simlib.rulebook.vodkapolis.melds import (
    Tally,
    add_to_hand,
    cards_on,
    fitting_cards,
    is_on_lines,
    is_triple,
    lines_through,
    remove_from_hand,
    shared_lines,
    tally,
    tally_with,
)
from simlib.rulebook.vodkapolis.outlook import unseen_cards
from simlib.rulebook.vodkapolis.scoring import (
    FULL_MASK,
    POINTS,
    count_wilds,
    penalty,
    reward,
    wilds,
)
from simlib.rulebook.vodkapolis.state import (
    FULL_MELD,
    NEW_MELD,
    Move,
    Phase,
    Private,
    Public,
    Rules,
)

_PLAIN_LAYING = 4.4, 1.9, 0.7  # `expert`'s weights
_MOST_PLANNED = 16  # cards in a hand whose melds are worked out


def _by_move(doc: str, high: int, low: int = 0) -> Array:
    return array(128, doc, np.int16, holds=holds.count(high, low), by="move")


class Notes(Record):
    stranded: int = field("Cards that cannot be laid at all", holds=holds.count(15))
    wilds: int = field("Wilds in your hand", holds=holds.count(15))
    penalty: int = field("Its penalty, in fives", holds=holds.count(47))
    outs: int = field("Unseen cards that you could lay", holds=holds.count(111))
    openings: int = field("And that anybody could add to a meld", holds=holds.count(111))
    their_wilds: int = field("Wilds that the next player is known to hold", holds=holds.count(7))
    their_known: int = field("His known cards", holds=holds.count(7))
    their_takes: int = field(
        "Cards of the chain that he is known to be able to take", holds=holds.count(7)
    )
    ahead: int = field("Your rewards less his, in fives", holds=holds.count(31, -32))
    lead: int = field("Your total less his", holds=holds.count(319, -320))
    cards: Array = _by_move("How many cards it takes or lays", 15)
    card_wilds: Array = _by_move("Their wilds", 7)
    card_cost: Array = _by_move("Their penalty, in fives", 31)
    earns: Array = _by_move("What it earns at once, in fives", 15)
    triple: Array = _by_move("1 if it earns the bonus", 1)
    then_left: Array = _by_move("Cards left once all that can be are then laid, from 1", 15)
    then_earned: Array = _by_move("What those lays earn, in fives", 63)
    then_cost: Array = _by_move("The penalty of what is left, in fives", 31)
    then_outs: Array = _by_move("Unseen cards that could be laid with it", 111)
    then_openings: Array = _by_move("And added by anybody", 111)
    then_wilds: Array = _by_move("Wilds that are left", 7)
    then_takes: Array = _by_move("Cards of the chain that could be laid with what is left", 7)
    then_theirs: Array = _by_move("The next player's known cards that could be added", 3)
    then_ways_out: Array = _by_move("Unseen cards that would then let you go out", 111)
    layable: Array = _by_move("1 if a discard fits a meld, and 2 if it is in one of yours", 3)
    exposure: Array = _by_move("Unseen cards that would meld it with the chain or his own", 111)
    exposed: Array = _by_move("1 if he can take it for certain", 1)
    opens: Array = _by_move("Cards of the chain that could be melded with it", 7)


@kernel
def _tally_with_all(counted: Tally, cards: Wide, rules: Rules) -> Tally:
    while not wide.is_empty(cards):
        counted = tally_with(counted, wide.lowest(cards), rules)
        cards = wide.without_lowest(cards)
    return counted


@kernel
def _lay_cards(public: Public, private: Private, cards: Wide, place: int) -> int:
    """Lay cards on a copy of the table, and return what they earn."""
    rules = public.rules
    meld = wide.union(wide.load(public.melds[place]), cards)
    leaving = wide.common(cards, wide.load(private.hand))
    wanted = wide.EMPTY
    while not wide.is_empty(leaving):
        remove_from_hand(private, wide.lowest(leaving), rules)
        leaving = wide.without_lowest(leaving)
    wide.store(public.melds[place], meld)
    wide.store(public.fits[place], fitting_cards(meld, shared_lines(meld, FULL_MELD, rules), rules))
    public.meld_count = max(public.meld_count, place + 1)
    for other in range(public.meld_count):
        wanted = wide.union(wanted, wide.load(public.fits[other]))
    wide.store(public.wanted, wanted)
    wide.store(public.laying, wide.EMPTY)
    return reward(cards, meld, rules)


@kernel
def _lay_all(public: Public, private: Private) -> int:
    """Lay all that can be laid, new melds first, keeping a discard. Return what that earns."""
    earned = 0
    while 1 < wide.size(wide.load(private.hand)) <= _MOST_PLANNED:
        hand = wide.load(private.hand)
        addable = wide.common(hand, wide.load(public.wanted))
        if wide.size(hand) > NEW_MELD and not wide.is_empty(tally(private)[2]):
            meld = best_meld(public, private, _PLAIN_LAYING)
            earned += _lay_cards(public, private, meld, public.meld_count)
        elif wide.is_empty(addable):
            break
        else:
            card, place = best_addition(public, private, addable, _PLAIN_LAYING)
            earned += _lay_cards(public, private, wide.single(card), place)
    return earned


@inlined
def _count_outs(public: Public, private: Private, cards: Wide) -> int:
    """How many of `cards` the hand could lay."""
    usable = wide.union(wide.load(public.wanted), cards_on(tally(private)[1], public.rules))
    return wide.size(wide.common(cards, usable))


@kernel
def _ways_out(public: Public, private: Private) -> Wide:
    """About which cards would empty a small hand: each of the rest is added, but for a discard."""
    hand, wanted = wide.load(private.hand), wide.load(public.wanted)
    melding = cards_on(tally(private)[1], public.rules)
    stuck = wide.size(wide.minus(hand, wanted))
    if stuck == 0:
        return FULL_MASK
    if stuck == 1:
        return wanted
    return melding if stuck <= NEW_MELD and wide.size(hand) >= NEW_MELD else wide.EMPTY


@kernel
def _planned_lay(public: Public, private: Private, move: int) -> tuple[Wide, int]:
    """The cards that a move begins to lay, as `expert` would go on, and their meld's place."""
    phase = public.phase
    bound = wide.single(public.card) if public.card >= 0 else wide.EMPTY
    if phase == Phase.PLACE:
        return bound, move
    if phase == Phase.ADD or move == Move.ADD:
        cards = wide.single(move) if phase == Phase.ADD else wide.load(private.hand)
        cards = cards if wide.is_empty(bound) else bound
        card, place = best_addition(public, private, cards, _PLAIN_LAYING)
        return wide.single(card), place
    bound = wide.single(move) if phase == Phase.MELD else bound
    laying = wide.union(wide.load(public.laying), bound)
    if not wide.is_empty(bound):
        remove_from_hand(private, wide.lowest(bound), public.rules)
    wide.store(public.laying, laying)
    is_whole = wide.size(laying) == NEW_MELD
    return laying if is_whole else best_meld(public, private, _PLAIN_LAYING), public.meld_count


@kernel
def _note_move(public: Public, private: Private, move: int, live: Wide, notes: Notes) -> None:
    """Fill in the notes for one move by making it. `public` and `private` must be copies."""
    rules, cards, earned = public.rules, wide.EMPTY, 0
    if public.phase == Phase.ACT and move < Move.STOCK:
        cards = wide.single(move)
        remove_from_hand(private, move, rules)
    elif public.phase == Phase.DRAW:
        place = public.chain_size
        while move != Move.STOCK and not wide.has(cards, move):
            place -= 1
            cards = wide.add(cards, public.chain[place])
            add_to_hand(private, public.chain[place], rules)
        earned = _lay_all(public, private)
    else:
        cards, place = _planned_lay(public, private, move)
        earned = _lay_cards(public, private, cards, place)
        notes.earns[move] = earned // POINTS
        notes.triple[move] = is_triple(wide.load(public.melds[place]), rules)
        earned += _lay_all(public, private)
    hand = wide.load(private.hand)
    notes.cards[move], notes.card_wilds[move] = wide.size(cards), count_wilds(cards, rules)
    notes.card_cost[move], notes.then_earned[move] = (
        penalty(cards, rules) // POINTS,
        earned // POINTS,
    )
    notes.then_left[move], notes.then_cost[move] = (
        wide.size(hand) + 1,
        penalty(hand, rules) // POINTS,
    )
    notes.then_outs[move] = _count_outs(public, private, live)
    notes.then_openings[move] = wide.size(wide.common(live, wide.load(public.wanted)))
    notes.then_wilds[move] = count_wilds(hand, rules)
    notes.then_ways_out[move] = wide.size(wide.common(live, _ways_out(public, private)))


@kernel
def describe(public: Public, private: Private, moves: Wide, notes: Notes) -> int:
    rules = public.rules
    hand = wide.load(private.hand)
    live = unseen_cards(public, private)
    seat = private.seat
    rival = left_of(public, private.seat)
    wanted = wide.load(public.wanted)
    known = wide.load(public.known[rival])
    chain = wide.EMPTY
    thrice = tally(private)[2]
    for place in range(public.chain_size):
        chain = wide.add(chain, public.chain[place])
    theirs = _tally_with_all((wide.EMPTY, wide.EMPTY, wide.EMPTY), known, rules)
    exposed = _tally_with_all(theirs, chain, rules)
    table = blank(public)
    own = blank(private)
    notes.stranded, notes.wilds = (
        count_stranded(hand, thrice, wanted, rules),
        count_wilds(hand, rules),
    )
    notes.penalty, notes.outs = penalty(hand, rules) // POINTS, _count_outs(public, private, live)
    notes.openings = wide.size(wide.common(live, wanted))
    notes.their_wilds, notes.their_known = wide.size(wilds(known, rules)), wide.size(known)
    takeable = wide.union(wanted, cards_on(exposed[2], rules))
    notes.their_takes = wide.size(wide.common(chain, takeable))
    notes.ahead = (public.rewards[seat] - public.rewards[rival]) // POINTS
    notes.lead = public.standing[seat].total - public.standing[rival].total
    while not wide.is_empty(moves):
        move = wide.lowest(moves)
        moves = wide.without_lowest(moves)
        copy(table, public)
        copy(own, private)
        _note_move(table, own, move, live, notes)
        notes.then_takes[move] = _count_outs(table, own, chain)
        notes.then_theirs[move] = wide.size(wide.common(known, wide.load(table.wanted)))
        if public.phase == Phase.ACT and move < Move.STOCK:
            lines = lines_through(move, rules)
            notes.layable[move] = wide.has(wanted, move) + 2 * is_on_lines(move, thrice, rules)
            partners = cards_on(wide.common(lines, exposed[0]), rules)
            notes.exposure[move] = wide.size(wide.common(live, partners))
            notes.exposed[move] = is_on_lines(move, theirs[1], rules)
            opened = cards_on(wide.common(lines, exposed[1]), rules)
            notes.opens[move] = wide.size(wide.common(chain, opened))
    return 0


FEATURES = Features(Notes, describe, replaces_cards=True)
