"""A network's inputs for Winnow: hefts, the two suits being followed, and a short look ahead.

No card is told by name, since the suits differ only in who follows them.
"""

import numpy as np

from simlib.authoring import (
    Array,
    Features,
    Record,
    Wide,
    array,
    bits,
    field,
    holds,
    inlined,
    kernel,
    wide,
)
from simlib.rulebook.winnow.greedy import most_points, of_hefts, scoring_cards
from simlib.rulebook.winnow.play import pocket_of
from simlib.rulebook.winnow.scoring import (
    FIRST_TRUMP,
    KING,
    MOST_POINTS,
    ONE_SUIT,
    Pocket,
    heft,
    is_suited,
    pocket_heft,
    points,
    share_a_suit,
    suit_of,
)
from simlib.rulebook.winnow.solver import open_pack, pack_after
from simlib.rulebook.winnow.state import PLAYS, POCKET, SEATS, Private, Public, Rules


def _by_move(doc: str, high: int, low: int = 0) -> Array:
    return array(128, doc, np.int8, holds=holds.count(high, low), by="move")


class Notes(Record):
    hefts: Array = array((SEATS, POCKET), "The pockets, yours first", holds=holds.count(KING))
    kept: Array = array(SEATS, "The heft that stays in each", holds=holds.category(2 * KING + 1))
    following: Array = array(SEATS, "1 if those cards share a suit", holds=holds.count(1))
    in_suit: Array = array(SEATS, "Hefts left in the last one's suit", holds=holds.digits(1, KING))
    same_suit: int = field("1 if both follow the same suit", holds=holds.count(1))
    scarce: int = field("By heft, how many are gone, up to 3", holds=holds.digits(2, KING))
    to_come: int = field("Plays after this one", holds=holds.count(SEATS * PLAYS))
    lead: int = field("Your points less his", holds=holds.count(7, -8))
    weight: Array = _by_move("The card's heft", KING)
    pair: Array = _by_move("The heft that stays at your next play, from 12", 15)
    outweighs: Array = _by_move("What he then needs for L'Aria", 15)
    follows: Array = _by_move("1 if it is of your suit, and 2 if of his", 3)
    others: Array = _by_move("Cards of its heft that are left", 3)
    toros: Array = _by_move("Cards that would then make you Il Toro", 4)
    toro_in_suit: Array = _by_move("1 if one is of its suit", 1)
    high_in_suit: Array = _by_move("Cards of its suit that are left, from the eight up", 7)
    now: Array = _by_move("What it scores", MOST_POINTS)
    reply: Array = _by_move("The most that he can score next", MOST_POINTS)
    after_three: Array = _by_move("Your gain over three plays, from -4", 3 * MOST_POINTS)
    after_four: Array = _by_move("And over four, from -8", 15)


@inlined
def _suit_cards(card: int) -> int:
    return ONE_SUIT << KING * suit_of(card) if is_suited(card) else 0


@inlined
def _hefts_in(cards: int) -> int:
    return (cards | cards >> KING | cards >> 2 * KING | cards >> 3 * KING) & ONE_SUIT


@inlined
def _one_of_each_heft(pack: int, first: int, second: int) -> int:
    """From the suit `first` if it has that heft, and otherwise from `second`, or from any."""
    cards = pack & (first | 1 << FIRST_TRUMP)
    for suit in (
        second,
        ONE_SUIT,
        ONE_SUIT << KING,
        ONE_SUIT << 2 * KING,
        ONE_SUIT << 3 * KING,
    ):
        cards |= pack & suit & ~of_hefts(_hefts_in(cards) << 1)[0]
    return cards


@inlined
def _follow_up(own: Pocket, rival: Pocket, pack: int, rules: Rules) -> int:
    """The heaviest of the cards that score the most."""
    cards = pack
    for scoring in scoring_cards(own, rival, rules):
        cards = cards & scoring[0] or cards
    hefts = _hefts_in(cards)
    return bits.lowest(cards & of_hefts(2 << bits.highest(hefts))[0]) if hefts else FIRST_TRUMP


@kernel
def _look_ahead(own: Pocket, rival: Pocket, pack: int, rules: Rules) -> tuple[int, int]:
    """What the rival's best reply gains him, after your next play and after his next."""
    sooner = later = -2 * MOST_POINTS
    replies = _one_of_each_heft(pack, _suit_cards(rival[2]), _suit_cards(own[2]))
    while replies:
        reply = bits.lowest(replies)
        replies = bits.without_lowest(replies)
        his, rest = (rival[1], rival[2], reply), pack_after(pack, reply, rules)
        card = _follow_up(own, his, rest, rules)
        yours = own[1], own[2], card
        gain = points(his, own, rules) - points(yours, his, rules)
        sooner = max(sooner, gain)
        later = max(
            later, gain + most_points(his, yours, (pack_after(rest, card, rules), 0), rules)
        )
    return sooner, later


@kernel
def _note_card(
    own: Pocket,
    rival: Pocket,
    pack: int,
    rules: Rules,
    card: int,
    after_trump: tuple[int, int],
    notes: Notes,
) -> None:
    pocket, rest = (own[1], own[2], card), pack_after(pack, min(card, FIRST_TRUMP), rules)
    toros = scoring_cards(pocket, pocket, rules)[0][0] & rest
    suit = rest & _suit_cards(card)
    gain = points(pocket, rival, rules)
    sooner, later = _look_ahead(pocket, rival, rest, rules) if is_suited(card) else after_trump
    notes.weight[card] = heft(card)
    notes.pair[card] = heft(own[2]) + heft(card) - 12
    notes.outweighs[card] = pocket_heft(pocket) + 1 - heft(rival[1]) - heft(rival[2])
    notes.follows[card] = share_a_suit(card, own[2]) + 2 * share_a_suit(card, rival[2])
    notes.others[card] = bits.size(rest & of_hefts(1 << heft(card))[0])
    notes.toros[card] = bits.size(toros)
    notes.toro_in_suit[card] = toros & suit != 0
    notes.high_in_suit[card] = bits.size(_hefts_in(suit) >> 7)
    notes.now[card] = gain
    notes.reply[card] = most_points(rival, pocket, (rest, 0), rules)
    notes.after_three[card] = gain - sooner + MOST_POINTS
    notes.after_four[card] = gain - later + 2 * MOST_POINTS


@kernel
def describe(public: Public, private: Private, moves: Wide, notes: Notes) -> int:
    seat, pack = private.seat, open_pack(public)
    own, rival = pocket_of(public, seat), pocket_of(public, 1 - seat)
    for place, pocket in enumerate((own, rival)):
        for at in range(POCKET):
            notes.hefts[place, at] = heft(pocket[at])
        notes.kept[place] = heft(pocket[1]) + heft(pocket[2])
        notes.following[place] = share_a_suit(pocket[1], pocket[2])
        notes.in_suit[place] = _hefts_in(pack & _suit_cards(pocket[2]))
    notes.same_suit = share_a_suit(own[2], rival[2])
    for place in range(KING):
        notes.scarce |= min(bits.size(~pack & of_hefts(2 << place)[0]), 3) << 2 * place
    notes.to_come = SEATS * PLAYS - public.turns - 1
    notes.lead = public.score[seat] - public.score[1 - seat]
    after_trump = _look_ahead((own[1], own[2], FIRST_TRUMP), rival, pack, public.rules)  # any of 22
    while not wide.is_empty(moves):
        _note_card(own, rival, pack, public.rules, wide.lowest(moves), after_trump, notes)
        moves = wide.without_lowest(moves)
    return 0


FEATURES = Features(Notes, describe, replaces_cards=True)
