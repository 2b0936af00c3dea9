"""The exact value of a discard or a call, in the show alone."""

from collections import Counter
from functools import lru_cache
from itertools import combinations, combinations_with_replacement
from math import comb, prod

import numpy as np

from simlib.authoring import FULL_PACK, Analysis, Line, bits, kernel, of_suit
from simlib.rulebook.scribblage.outlook import seen_cards
from simlib.rulebook.scribblage.play import legal, scribble_up
from simlib.rulebook.scribblage.scoring import next_combination, rank_points, suit_points
from simlib.rulebook.scribblage.state import PASS, Phase, Private, Public, Rules, ScribbleUp
from simlib.rulebook.scribblage.valuation import terms


@lru_cache(maxsize=8)
def _draws_by_rank(unseen: int, count: int) -> np.ndarray:
    """A row for each choice of `count` ranks: some such cards, and the ways to draw them."""
    left = [bits.members(unseen & 15 << 4 * rank) for rank in range(13)]
    rows = []
    for ranks in map(Counter, combinations_with_replacement(range(13), count)):
        if ways := prod(comb(len(left[rank]), n) for rank, n in ranks.items()):
            cards = [card for rank, n in ranks.items() for card in left[rank][:n]]
            rows.append((bits.mask_of(cards), ways))
    return np.array(rows, np.int64)


@kernel
def _mean_rank_points(cards: int, draws: np.ndarray, rules: Rules) -> float:
    total = cases = 0
    for row in range(len(draws)):
        total += draws[row, 1] * rank_points(cards | draws[row, 0], rules)
        cases += draws[row, 1]
    return total / cases


@kernel
def _mean_suit_points(hand: int, up: int, unseen: int, missing: int, turn: int, crib: int) -> float:
    total = cases = 0
    places = (1 << missing) - 1
    while places < 1 << bits.size(unseen):
        drawn = bits.deposit(places, unseen)
        for suit in range(4 if turn else 1):
            spare = unseen & ~drawn & of_suit(suit)
            ways = bits.size(spare) if turn else 1
            total += ways * suit_points(hand | drawn, up | (spare & -spare) * turn, crib)
            cases += ways
        if not places:
            break
        places = next_combination(places)
    return total / cases


def expected_show(hand: int, up: int, unseen: int, turn: bool, crib: bool, rules: Rules) -> float:
    """The mean show, once `unseen` has filled the hand and, with `turn`, given another up card."""
    missing = int(rules.kept) - hand.bit_count()
    by_rank = _mean_rank_points(hand | up, _draws_by_rank(unseen, missing + turn), rules)
    return by_rank + _mean_suit_points(hand, up, unseen, missing, int(turn), int(crib))


def _point_weight(public: Public, seat: int, other: int) -> float:
    """What a point of `other` is worth to `seat`, against the mean of the other sides."""
    return float(1 if (other - seat) % public.sides == 0 else -1 / (public.sides - 1))


def _expected_scribble(public: Public, gift: int, up: int, unseen: int, turn: bool) -> float:
    value = expected_show(gift, up, unseen, turn, True, public.rules)
    if public.players <= public.rules.kept:
        return value
    without = expected_show(0, up, unseen, turn, True, public.rules)
    return value + (without - value) / int(public.players)  # any discard may be thrown away


def _sharing_note(public: Public) -> str:
    others = public.sides - 1
    if others == 1:
        return ""
    return f" Opponents' points count 1/{others}, as there are {others} of them."


def _analyse_discards(public: Public, private: Private, unseen: int) -> Analysis:
    rules = public.rules
    hand = int(private.hand)
    words = terms(public.rules)
    weight = _point_weight(public, private.seat, public.players - 1)
    values: dict[Line, float] = {}
    for line in combinations(bits.members(hand), hand.bit_count() - rules.kept):
        gift = bits.mask_of(line)
        own = expected_show(hand ^ gift, 0, unseen, True, False, rules)
        values[line] = own + weight * _expected_scribble(
            public, gift | int(private.discards), 0, unseen, True
        )
    return Analysis(
        values,
        f"The show alone, exactly: your hand {'plus' if weight > 0 else 'less'} the {words.crib}, "
        f"over every {words.up_card} and every way to fill the {words.crib}. It takes all unseen "
        f"cards as equally likely, and leaves out the play{'' if rules.fifteens else ', calls'} "
        f"and the match score.{_sharing_note(public)}",
    )


def _expected_show_lead(public: Public, private: Private, unseen: int, turn: bool) -> float:
    """The seat's expected lead from all the shows, with one more up card if `turn`."""
    seat = private.seat
    up = int(public.face_up[0])
    value = 0.0
    for other in range(public.players):
        known = int(private.hand if other == seat else public.revealed[other])
        points = expected_show(known, up, unseen, turn, False, public.rules)
        value += _point_weight(public, seat, other) * points
    turn &= public.rules.scribble_up == ScribbleUp.ALL
    scribble = _expected_scribble(
        public, int(private.discards), int(scribble_up(public)), unseen, bool(turn)
    )
    return value + _point_weight(public, seat, public.players - 1) * scribble


def _analyse_calls(public: Public, private: Private, unseen: int) -> Analysis:
    moves = bits.members(legal(public, private)[0])
    worth = {
        turn: _expected_show_lead(public, private, unseen, turn)
        for turn in {m != PASS for m in moves}
    }
    return Analysis(
        {(move,): worth[move != PASS] for move in moves},
        "The show alone, exactly: your side's shows less the others', the scribble included, "
        "with one more up card after a call. It takes all unseen cards as equally likely, though "
        "players keep their best, and leaves out the play, demands, further calls and the match "
        f"score.{_sharing_note(public)}",
    )


def analyse(public: Public, private: Private) -> Analysis | None:
    unseen = FULL_PACK ^ seen_cards(public, private)
    if public.phase == Phase.DISCARD:
        return _analyse_discards(public, private, unseen)
    return _analyse_calls(public, private, unseen) if public.phase == Phase.CALL else None
