"""Best play with an open pack, by alpha-beta. A value is the mover's points less his opponent's.

Trumps are all alike and never run out, so here a pack is one word, with one trump that stays in it.
"""

import numpy as np

from simlib.authoring import (
    NO_CARD,
    Array,
    Mind,
    Record,
    Wide,
    array,
    bits,
    blank,
    derive,
    field,
    inlined,
    kernel,
    new,
    wide,
)
from simlib.rulebook.winnow.greedy import cards_by_points, most_points
from simlib.rulebook.winnow.play import pocket_of
from simlib.rulebook.winnow.scoring import (
    FIRST_TRUMP,
    KING,
    MOST_POINTS,
    ONE_SUIT,
    Pocket,
    heft,
    is_suited,
    points,
    share_a_suit,
    suit_of,
)
from simlib.rulebook.winnow.state import PLAYS, SEATS, Draw, Private, Public, Rules

_BEYOND = MOST_POINTS * PLAYS + 1  # any value
_FIRST_LOOK, _UNLIMITED = 1000, 2**62  # nodes
_TRUMP = 1 << FIRST_TRUMP


class _Entry(Record):
    """What is known about a position. It is held in full, so no two can be confused."""

    pack: int = field("The cards left")
    key: int = field("The turn, and all that matters about the pockets", np.int32)
    horizon: int = field("The turn up to which the bounds hold", np.int8)
    low: int = field("The value is at least this", np.int8)
    high: int = field("The value is at most this", np.int8)
    move: int = field("The best move found", np.int8)


class _Search(Record):
    horizon: int = field("Points are counted until so many turns are finished")
    nodes: int = field("How many more positions may be visited; below 0, values mean nothing")
    killers: Array = array(SEATS * PLAYS, "By turn, the last move that was good enough")


@inlined
def _last_suit(pocket: Pocket) -> int:
    return suit_of(pocket[2]) if is_suited(pocket[2]) else -1


@inlined
def _pocket_key(pocket: Pocket, rules: Rules) -> int:
    """An 11-bit key for all that matters later about the two cards that stay in a pocket."""
    first = heft(pocket[1]) + (pocket[1] != NO_CARD)
    second = heft(pocket[2]) + (pocket[2] != NO_CARD)
    suit = max(_last_suit(pocket), 0) if rules.draw == Draw.OPEN else 0
    return first << 7 | second << 3 | share_a_suit(pocket[1], pocket[2]) << 2 | suit


@inlined
def _position_key(own: Pocket, rival: Pocket, turn: int, rules: Rules) -> int:
    pockets = _pocket_key(own, rules) << 11 | _pocket_key(rival, rules)
    return (turn + 1) << 26 | heft(rival[0]) << 22 | pockets


@inlined
def _equivalent_suit(suit: int, own: Pocket, rival: Pocket, pack: int) -> int:
    """The first suit equivalent to `suit`: it has the same cards left, and nobody follows it."""
    if suit != _last_suit(own) and suit != _last_suit(rival):
        for other in range(suit):
            same = (pack >> KING * other ^ pack >> KING * suit) & ONE_SUIT == 0
            if same and other != _last_suit(own) and other != _last_suit(rival):
                return other
    return suit


@inlined
def _candidate_cards(own: Pocket, rival: Pocket, pack: int, rules: Rules) -> int:
    """The cards to search, with only one of each group of equivalent suits."""
    if rules.draw == Draw.REUSABLE:  # leaving one's suit can gain nothing
        return ONE_SUIT << KING * max(_last_suit(own), 0) | _TRUMP
    cards = pack
    for suit in range(1, 4):
        if _equivalent_suit(suit, own, rival, pack) != suit:
            cards &= ~(ONE_SUIT << KING * suit)
    return cards


@inlined
def open_pack(public: Public) -> int:
    return public.unspent[0] & _TRUMP - 1 | _TRUMP


@inlined
def pack_after(pack: int, card: int, rules: Rules) -> int:
    return pack & ~(1 << card) | _TRUMP if rules.draw == Draw.OPEN else pack


@inlined
def _next_to_try(cards: int, hint: int, killer: int, scoring: tuple[Wide, ...], suit: int) -> int:
    """The next card to search: an earlier best, or else a high-scoring, heavy one in suit."""
    if bits.has(cards, hint):
        return hint
    for better in scoring:
        cards = cards & better[0] or cards
    if bits.has(cards, killer):
        return killer
    return bits.highest(cards & suit or cards & ~_TRUMP or cards)


@kernel
def _alpha_beta(
    own: Pocket,
    rival: Pocket,
    pack: int,
    turn: int,
    goal: int,
    rules: Rules,
    table: np.ndarray,
    search: _Search,
) -> int:
    """A bound on the position's value: a lower one if it reaches `goal`, else an upper one."""
    left = search.horizon - turn
    search.nodes -= 1
    if left <= 1 or search.nodes < 0:
        return most_points(own, rival, (pack, 0), rules) if left == 1 else 0
    key = _position_key(own, rival, turn, rules)
    entry = table[derive(pack, key) & len(table) - 1]
    low, high, hint = -MOST_POINTS * (left // 2), MOST_POINTS * ((left + 1) // 2), 63
    if left > 2 and entry.key == key and entry.pack == pack:
        hint = int(entry.move)
        if entry.horizon == search.horizon:
            low, high = int(entry.low), int(entry.high)
    if low >= goal or high < goal:
        return low if low >= goal else high
    untried = _candidate_cards(own, rival, pack, rules)
    scoring = cards_by_points(own, rival, rules)
    suit = ONE_SUIT << KING * max(_last_suit(own), 0)
    best, move = -_BEYOND, hint
    needed = goal - MOST_POINTS * ((left - 1) // 2)  # now, even if each later play scores in full
    if needed > 0:
        best, untried = goal - 1, untried & scoring[needed - 1][0]
    while untried and best < goal:
        card = _next_to_try(untried, hint, search.killers[turn], scoring, suit)
        untried ^= 1 << card
        pocket = (own[1], own[2], card)
        rest = pack_after(pack, card, rules)
        gain = points(pocket, rival, rules)
        if left == 2:
            search.nodes -= 1
            reply = most_points(rival, pocket, (rest, 0), rules)
        else:
            reply = _alpha_beta(
                rival, pocket, rest, turn + 1, gain - goal + 1, rules, table, search
            )
        if gain - reply > best:
            best, move = gain - reply, card
    if best >= goal:
        low, search.killers[turn] = best, move
    else:
        high = best
    if left > 2 and search.nodes >= 0:
        entry.pack, entry.key, entry.horizon = pack, key, search.horizon
        entry.low, entry.high, entry.move = low, high, move
    return best


@kernel
def _move_value(public: Public, card: int, guess: int, table: np.ndarray, search: _Search) -> int:
    """The exact value of playing `card`, found from `guess` by Plaat's MTD(f)."""
    held, rival = pocket_of(public, public.turn), pocket_of(public, 1 - public.turn)
    pocket, rules = (held[1], held[2], card), public.rules
    pack = pack_after(open_pack(public), card, rules)
    gain = points(pocket, rival, rules)
    low, high, reply = -_BEYOND, _BEYOND, gain - guess
    while low < high and search.nodes >= 0:
        goal = max(reply, low + 1)
        reply = _alpha_beta(rival, pocket, pack, public.turns + 1, goal, rules, table, search)
        low, high = (reply, high) if reply >= goal else (low, reply)
    return gain - reply


@kernel
def _equivalent_card(public: Public, card: int) -> int:
    """The first card that is equivalent to `card`, so that only one of them is searched."""
    if not is_suited(card):
        return FIRST_TRUMP
    own, rival = pocket_of(public, public.turn), pocket_of(public, 1 - public.turn)
    return KING * _equivalent_suit(suit_of(card), own, rival, public.unspent[0]) + heft(card) - 1


@kernel
def _card_for_lead(public: Public, lead: int, table: np.ndarray, search: _Search) -> int:
    """A card with which the mover gains at least `lead` from here on, or NO_CARD."""
    own, rival = pocket_of(public, public.turn), pocket_of(public, 1 - public.turn)
    pack, rules = open_pack(public), public.rules
    cards, scoring = _candidate_cards(own, rival, pack, rules), cards_by_points(own, rival, rules)
    entry = table[derive(pack, _position_key(own, rival, public.turns, rules)) & len(table) - 1]
    while cards and search.nodes >= 0:
        card = _next_to_try(cards, entry.move if entry.pack == pack else 63, 63, scoring, 0)
        cards ^= 1 << card
        pocket, rest = (own[1], own[2], card), pack_after(pack, card, rules)
        enough = points(pocket, rival, rules) - lead + 1  # for the reply to spoil it
        if (
            _alpha_beta(rival, pocket, rest, public.turns + 1, enough, rules, table, search)
            < enough
        ):
            return card
    return NO_CARD


_POCKET_TABLE = Record.dtype(entries=(_Entry.dtype(), (2**14,)))
_SEARCH = _Search.dtype()
_IN_REACH = 5  # plays left with the open pack, from which `solution` looks to the end


@kernel
def solution(public: Public, private: Private, moves: Wide, mind: Mind) -> int:
    """A best card, or -1 if the position is out of reach.

    It is always in reach with `draw=reusable`, and with the open pack once the end is near.
    """
    rules = public.rules
    end = min(SEATS * PLAYS, public.rules.max_turns)
    if rules.draw == Draw.DEALT or (rules.draw == Draw.OPEN and end - public.turns > _IN_REACH):
        return -1
    table = blank(_POCKET_TABLE).entries
    search = blank(_SEARCH)
    search.horizon, search.nodes = end, _UNLIMITED
    own, rival = pocket_of(public, public.turn), pocket_of(public, 1 - public.turn)
    pack, turn = open_pack(public), public.turns
    cards = _candidate_cards(own, rival, pack, rules)
    best = -1
    most = -_BEYOND
    while cards:
        card = _next_to_try(cards, 63, 63, cards_by_points(own, rival, rules), 0)
        pocket = (own[1], own[2], card)
        rest = pack_after(pack, card, rules)
        cards = cards ^ 1 << card
        gain = points(pocket, rival, rules)
        while True:  # until the reply is shown to hold this card to no more than the best
            reply = _alpha_beta(rival, pocket, rest, turn + 1, gain - most, rules, table, search)
            if reply >= gain - most:
                break
            best, most = card, gain - reply
    return best if is_suited(best) else wide.nth(moves, wide.size(moves) - 1)


def last_turn(rules: Rules) -> int:
    return min(SEATS * PLAYS, int(rules.max_turns))


class Solver:
    """A solver for one set of rules, with `draw` open or reusable. It caches what it finds."""

    def __init__(self, entries: int = 2**21) -> None:
        self._table = np.zeros(entries, _Entry.dtype())

    def margins(self, public: Public, moves: list[int], nodes: int) -> tuple[dict[int, int], int]:
        """The mover's lead after each move and best play, and the turn up to which that holds.

        It looks two plays further each time, so that both have had as many, until `nodes` run out.
        The first look is always finished, and with `draw=reusable` it goes to the end.
        """
        search = new(_Search.dtype())
        end = last_turn(public.rules)
        stand_ins = {move: _equivalent_card(public, move) for move in moves}
        values = dict.fromkeys(stand_ins.values(), 0)
        reached = int(public.turns)
        outright = public.rules.draw == Draw.REUSABLE
        search.nodes = _UNLIMITED if outright else max(nodes, _FIRST_LOOK)
        while reached < end:
            search.horizon = end if outright else min(reached + 2 - reached % 2, end)
            deeper = {
                card: _move_value(public, card, guess, self._table, search)
                for card, guess in values.items()
            }
            if search.nodes < 0:
                break
            values = deeper
            reached = int(search.horizon)
        lead = int(public.score[public.turn] - public.score[1 - public.turn])
        return {move: lead + values[card] for move, card in stand_ins.items()}, reached

    def winning_card(self, public: Public, horizon: int, nodes: int) -> tuple[int | None, int]:
        """A card that leaves the mover ahead after `horizon` turns against any defence, or NO_CARD.

        It is None if `nodes` run out. It comes with the number of positions visited.
        """
        search = new(_SEARCH)
        search.horizon, search.nodes = horizon, nodes
        behind = int(public.score[1 - public.turn] - public.score[public.turn])
        card = _card_for_lead(public, behind + 1, self._table, search)
        if card == FIRST_TRUMP:
            card = next(one for one in wide.members(public.unspent) if one >= FIRST_TRUMP)
        return None if search.nodes < 0 else card, nodes - int(search.nodes)
