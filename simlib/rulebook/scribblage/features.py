"""A network's inputs for Scribblage and cribbage: ranks, the board, and what cards score."""

from typing import Any

import numpy as np

from simlib.authoring import (
    FULL_PACK,
    Array,
    Features,
    Mind,
    Record,
    Wide,
    array,
    bits,
    blank,
    field,
    holds,
    inlined,
    kernel,
    left_of,
    of_rank,
    rank_counts,
    rank_of,
    suit_of,
)
from simlib.rulebook.scribblage.expert import PARAMETERS, discard_points, reply_value
from simlib.rulebook.scribblage.greedy import best_peg, demand_cost, points_for
from simlib.rulebook.scribblage.outlook import seen_cards
from simlib.rulebook.scribblage.play import dealer
from simlib.rulebook.scribblage.scoring import (
    card_value,
    extend_trail,
    fitting_cards,
    mean_show,
    rank_points,
    show,
)
from simlib.rulebook.scribblage.state import PASS, Phase, Private, Public

_RANKS = holds.digits(4, 13)
_EXPERT_DEFAULTS = np.array([parameter.default for parameter in PARAMETERS.values()], float)
_NO_KEEP = -1000.0

_MIND = Mind.dtype()


def _by_move(doc: str, contents: Any) -> Array:
    return array(128, doc, np.int16, holds=contents, by="move")


class Notes(Record):
    held: int = field("How many you hold of each rank", holds=_RANKS)
    given: int = field("And have discarded", holds=_RANKS)
    seen: int = field("And have seen elsewhere", holds=_RANKS)
    theirs: int = field("The ranks that the next player has played or shown", holds=_RANKS)
    showing: int = field("And of those, the ones that he still holds", holds=_RANKS)
    stuck: int = field("How many ranks he is known to lack", holds=holds.count(13))
    count: int = field("The count", holds=holds.category(32))
    own_show: int = field("What your hand will show", holds=holds.count(31))
    their_show: int = field("What his cards so far show", holds=holds.count(15))
    needs: Array = array(2, "Points to go out: you, and he", holds=holds.count(63))
    nearly: Array = array(2, "The same, near the end", holds=holds.count(15))
    short: int = field("What you need beyond your show", holds=holds.count(15))
    far_short: int = field("The same, further out", holds=holds.count(63))
    lead: int = field("His need less yours", holds=holds.count(31, -32))
    rank: Array = _by_move("From 1 for an ace", holds.count(13))
    alike: Array = _by_move("Others of its rank that you hold", holds.count(3))
    unseen: Array = _by_move("And that you have not seen", holds.count(3))
    pegs: Array = _by_move("What it pegs, or costs if it is demanded", holds.count(15))
    makes: Array = _by_move("The count that it makes", holds.category(32))
    sequel: Array = _by_move("What `expert` looks for after it, in eighths", holds.count(15, -32))
    risks: Array = _by_move("Unseen cards that would peg on it", holds.count(31))
    big_risks: Array = _by_move("And peg three or more", holds.count(15))
    answered: Array = _by_move("Of the risks, those that you would peg back on", holds.count(15))
    follows: Array = _by_move("Your own cards that would still fit", holds.count(3))
    second: Array = _by_move("The most that one of them would peg", holds.count(7))
    behind: Array = _by_move("Sixteenths behind the best discard", holds.count(47))
    keeps: Array = _by_move("The mean show then kept, in quarters", holds.count(63))
    sure: Array = _by_move("And the least", holds.count(15))
    gives: Array = _by_move("What the discards give, in halves", holds.count(15))
    partner: Array = _by_move("The rank of the other discard, from 1", holds.count(13))
    suited: Array = _by_move("1 if that is of its suit", holds.count(1))
    pips: Array = _by_move("The pips kept", holds.count(47))


_KEEPS = Record.dtype(values=(np.float64, (PASS,)))


@inlined
def _points_needed(public: Public, seat: int) -> int:
    return public.rules.target - public.standing[seat].total - public.score[seat]


@kernel
def _note_discards(public: Public, private: Private, notes: Notes) -> None:
    """Fill in the notes for each card as a discard, with the best other discards beside it."""
    rules = public.rules
    hand = private.hand
    values = blank(_KEEPS).values
    best = _NO_KEEP
    weight = 1.0 if (private.seat - dealer(public)) % public.sides == 0 else -1 / (public.sides - 1)
    for card in range(PASS):
        values[card] = _NO_KEEP
    for places in range(1 << bits.size(hand)):
        if bits.size(places) != rules.kept:
            continue
        keep = bits.deposit(places, hand)
        thrown, pips = hand ^ keep | private.discards, 0
        kept = mean_show(keep, FULL_PACK ^ keep ^ thrown, rules)
        gift = discard_points(thrown, rules)
        best = max(best, kept + weight * gift)
        for place in range(rules.kept):
            pips += card_value(bits.nth(keep, place), rules)
        for place in range(bits.size(hand ^ keep)):
            card = bits.nth(hand ^ keep, place)
            if kept + weight * gift > values[card]:
                values[card], other = kept + weight * gift, thrown ^ 1 << card
                notes.keeps[card], notes.gives[card] = int(4 * kept), int(2 * gift)
                notes.sure[card], notes.pips[card] = show(keep, 0, 0, rules), pips
                notes.partner[card] = rank_of(bits.lowest(other)) + 1 if other else 0
                notes.suited[card] = other != 0 and suit_of(bits.lowest(other)) == suit_of(card)
    for place in range(bits.size(hand)):
        card = bits.nth(hand, place)
        notes.behind[card] = int(16 * (best - values[card]))


@kernel
def _note_play(public: Public, private: Private, card: int, unseen: int, notes: Notes) -> None:
    rules = public.rules
    rest = private.hand ^ 1 << card
    habits = blank(_MIND)
    trail = extend_trail(public.trail, card)
    count = public.count + card_value(card, rules)
    for place in range(len(_EXPERT_DEFAULTS)):
        habits.parameters[place] = _EXPERT_DEFAULTS[place]
    notes.pegs[card] = points_for(card, public.trail, public.count, rules)
    notes.makes[card] = count
    notes.sequel[card] = round(8 * reply_value(public, private, card, unseen, habits))
    notes.follows[card] = bits.size(rest & fitting_cards(count, rules))
    notes.second[card] = best_peg(rest, trail, count, rules)[0]
    replies = unseen & fitting_cards(count, rules) & ~public.lacks[left_of(public, private.seat)]
    while replies:
        reply = bits.lowest(replies)
        alike = bits.size(replies & of_rank(rank_of(reply)))
        points = points_for(reply, trail, count, rules)
        replies &= ~of_rank(rank_of(reply))
        if points:
            back = best_peg(
                rest, extend_trail(trail, reply), count + card_value(reply, rules), rules
            )
            notes.risks[card] += alike
            notes.big_risks[card] += alike * (points >= 3)
            notes.answered[card] += alike * (back[0] > 0)


@kernel
def describe(public: Public, private: Private, moves: Wide, notes: Notes) -> int:
    seat = private.seat
    hand = private.hand
    seen = seen_cards(public, private)
    up = public.face_up[0]
    rival = left_of(public, seat)
    rules = public.rules
    theirs = public.played[rival] | public.revealed[rival]
    notes.held, notes.given = rank_counts(hand), rank_counts(private.discards)
    notes.seen, notes.theirs = rank_counts(seen ^ hand), rank_counts(theirs)
    notes.showing = rank_counts(theirs & ~public.played[rival])
    notes.stuck = bits.size(public.lacks[rival]) // 4
    notes.count = public.count
    if public.phase == Phase.DISCARD:
        _note_discards(public, private, notes)
    else:
        notes.own_show = show(hand | public.played[seat], up, 0, rules)
        notes.their_show = rank_points(theirs | up, rules)
    own, other = (
        (_points_needed(public, seat), _points_needed(public, rival))
        if public.in_match
        else (999, 999)
    )
    notes.needs[0] = notes.nearly[0] = own
    notes.needs[1] = notes.nearly[1] = other
    notes.short = notes.far_short = own - notes.own_show
    notes.lead, cards = other - own, moves[0] & FULL_PACK
    while cards:
        card = bits.lowest(cards)
        cards = bits.without_lowest(cards)
        others = of_rank(rank_of(card)) ^ 1 << card
        notes.rank[card] = rank_of(card) + 1
        notes.alike[card], notes.unseen[card] = bits.size(hand & others), bits.size(~seen & others)
        if public.phase == Phase.DEMAND:
            notes.pegs[card] = 8 + demand_cost(public, private, card)
            notes.makes[card] = public.count + card_value(card, rules)
        elif public.phase >= Phase.LEAD:
            _note_play(public, private, card, FULL_PACK ^ seen, notes)
    return 0


FEATURES = Features(Notes, describe, replaces_cards=True)
