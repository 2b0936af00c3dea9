"""The strategy `expert`, which plays Avinas by rules of thumb: its calls, and losing on purpose."""

from simlib.authoring import Mind, Parameter, Strategy, Wide, bits, inlined, kernel, wide
from simlib.rulebook.avinas.expert_play import (
    Setting,
    choose_follow,
    choose_lead,
    choose_loser,
    is_enabled,
    may_hold,
    setting,
)
from simlib.rulebook.avinas.greedy import cheapest_card, outstanding, unbeaten_cards
from simlib.rulebook.avinas.match_score import rams_ahead
from simlib.rulebook.avinas.scoring import (
    ACES,
    CARDS,
    ENOUGH_POINTS,
    FALSE_BID_PIPS,
    LAST_PIP,
    QUEENS,
    SEVENS,
    beaters_of,
    biddable_cards,
    trumps_of,
)
from simlib.rulebook.avinas.state import (
    Move,
    Phase,
    Private,
    Public,
    Shutout,
    partner_of,
    seat_after,
    side_of,
)

_PLAYED_OUT_PIPS = 4  # what a declarer who must play every trick can hope to lose


@inlined
def strength(hand: int, suit: int) -> int:
    """A hand's strength with `suit` as trumps.

    It counts 2 for a queen or the trump seven, and 1 for another trump or an ace.
    """
    trumps = hand & trumps_of(suit)
    return bits.size(trumps | hand & ACES) + bits.size(trumps & (QUEENS | SEVENS))


@kernel
def strongest_suit(public: Public, hand: int, length: int) -> int:
    """The strongest suit in which `length` would be a true bid; -1 if there is none."""
    best, most = -1, -1
    for suit in range(4):
        held = bits.size(hand & biddable_cards(suit, public.rules))
        merit = 16 * strength(hand, suit) + held
        if held >= length and merit > most:
            best, most = suit, merit
    return best


@inlined
def _opponents_cards(public: Public, private: Private) -> int:
    out = outstanding(public, private.hand)
    return may_hold(public, private.seat + 1, out) | may_hold(public, private.seat + 3, out)


@kernel
def knock_strength(public: Public, private: Private) -> int:
    """A hand's strength for a knock: trumps, the unbeatable ones twice, less 2 a plain loser."""
    rivals = _opponents_cards(public, private)
    trumps = private.hand & public.trumps
    top = unbeaten_cards(trumps, rivals, public.trump)
    plain = private.hand ^ trumps
    losers = plain ^ unbeaten_cards(plain, rivals & ~public.trumps, public.trump)
    return bits.size(trumps) + bits.size(top) - 2 * bits.size(losers)


@kernel
def knock_back_strength(public: Public, private: Private) -> int:
    """The number of trumps held, less the opponents' possible trumps above the best of them."""
    rivals = _opponents_cards(public, private)
    trumps = private.hand & public.trumps
    best = bits.lowest(unbeaten_cards(trumps, trumps, public.trump)) if trumps else 0
    above = beaters_of(best, public.trump) if trumps else public.trumps
    return bits.size(trumps) - bits.size(above & rivals)


@kernel
def _wants_to_lose(public: Public, seat: int, mind: Mind) -> bool:
    """Whether the side gains by losing this no-sevens game."""
    own, other = public.standing[seat].pips, public.standing[seat_after(seat)].pips
    least = setting(mind, Setting.THROW)
    if not public.in_match or least == 0:
        return False
    if public.rules.shutout == Shutout.NONE_LOSES and min(own, other) == 0:
        return True
    ahead = rams_ahead(public, seat) >= least
    if not (public.rules.false_bids or public.rules.stopping):
        return other > 0 and ahead and own >= LAST_PIP - _PLAYED_OUT_PIPS
    out_of_reach = 0 < own < LAST_PIP - FALSE_BID_PIPS and is_enabled(mind, Setting.REACH)
    return other > 0 and (ahead or out_of_reach)


@kernel
def _choose_bid(public: Public, private: Private, moves: Wide, mind: Mind) -> int:
    if _wants_to_lose(public, private.seat, mind):
        return Move.BID + bits.highest(moves[1]) if moves[1] else Move.PASS.value
    suit = strongest_suit(public, private.hand, public.high_bid + 1)
    if suit < 0 or public.declarer == partner_of(private.seat):
        return Move.PASS.value
    if strength(private.hand, suit) < setting(mind, Setting.BID):
        return Move.PASS.value
    return Move.BID + bits.size(private.hand & biddable_cards(suit, public.rules))


@kernel
def expert(public: Public, private: Private, moves: Wide, mind: Mind) -> int:
    phase = public.phase
    bid_it = public.sevens == 0 and side_of(public.declarer) == side_of(private.seat)
    if phase <= Phase.FACE_DOWN and bid_it and _wants_to_lose(public, private.seat, mind):
        return choose_loser(public, private, moves[0] & CARDS)
    if phase == Phase.FOLLOW:
        return choose_follow(public, private, moves[0], mind)
    if phase == Phase.LEAD:
        if wide.has(moves, Move.FACE_DOWN):
            return Move.FACE_DOWN.value
        return choose_lead(public, private, moves[0], mind)
    if phase == Phase.FACE_DOWN:
        return cheapest_card(private.hand, public.trump)
    if phase == Phase.STOP:
        if public.points[side_of(private.seat)] >= ENOUGH_POINTS:
            stop = is_enabled(mind, Setting.STOP)
        else:
            stop = _wants_to_lose(public, private.seat, mind)
        return Move.STOP.value if stop else Move.PLAY_ON.value
    if phase == Phase.BID:
        return _choose_bid(public, private, moves, mind)
    if phase == Phase.NAME:
        suit = strongest_suit(public, private.hand, public.high_bid)
        return Move.NAME + suit if suit >= 0 else Move.ADMIT.value
    if phase == Phase.KNOCK:
        knock = knock_strength(public, private) >= setting(mind, Setting.KNOCK)
    else:
        knock = knock_back_strength(public, private) >= setting(mind, Setting.KNOCK_BACK)
    return Move.KNOCK.value if knock else Move.PASS.value


_PARAMETERS = {
    Setting.THROW: Parameter(
        1, 0, 12, "The lead in rams at which it loses on purpose; 0 for never"
    ),
    Setting.REACH: Parameter(1, 0, 1, "1 to lose on purpose with 1 to 5 pips too, ahead or not"),
    Setting.BID: Parameter(6, 0, 30, "The strength needed to bid; 30 for never"),
    Setting.STOP: Parameter(1, 0, 1, "1 to stop on reaching 61 points"),
    Setting.KNOCK: Parameter(11, -16, 17, "The count needed to knock; 17 for never"),
    Setting.KNOCK_BACK: Parameter(1, -14, 9, "The guards needed to knock back; 9 for never"),
    Setting.WATCH: Parameter(1, 0, 1, "1 to allow in play for shown cards and known voids"),
    Setting.DRAW: Parameter(1, 0, 1, "1 to stop leading top trumps once the opponents have none"),
    Setting.CASH: Parameter(1, 0, 1, "1 to lead plain winners at the first chance"),
    Setting.FEED: Parameter(1, 0, 1, "1 to put points on a trick that partner is sure of"),
    Setting.STAKE: Parameter(5, 0, 34, "The points that a trick needs to be worth a top trump"),
    Setting.HOARD: Parameter(2, 0, 8, "How tightly it holds trumps and winners; 0 for not at all"),
}

EXPERT = Strategy(
    expert,
    "In a match it loses no-sevens games on purpose, to end the match, when it leads on rams and "
    "the other side has a pip: it bids as high as it may, and if it must play, ducks and stops. "
    "It does the same with 1 to 5 pips, so that one more such loss would end the match; and under "
    "`shutout=none_loses` whenever a side has no pips. With neither false bids nor stopping it "
    "waits until it has 8 pips. Otherwise it counts 2 for a "
    "queen or the trump seven and 1 for another trump or an ace, bids its true length on 6 unless "
    "partner has the bid, and stops at 61. To knock it counts its trumps, the unbeatable ones "
    "twice, takes off 2 for each plain loser, and needs 11. It knocks back with more trumps than "
    "there are out above its best. In play it remembers shown cards and voids. It leads an "
    "unbeatable trump while an opponent may have trumps, then plain winners that no opponent is "
    "known to trump, and then a low plain card. It puts points on a trick that partner is sure "
    "of, wins other tricks as cheaply as is safe, spends no top trump on a trick of under 5 "
    "points, and throws from short suits before it parts with a trump or a winner.",
    {habit.name.lower(): _PARAMETERS[habit] for habit in Setting},
)
