"""The strategy `expert`, which plays Scribblage and cribbage by rules of thumb."""

from simlib.authoring import (
    FULL_PACK,
    Mind,
    Parameter,
    Rank,
    Strategy,
    Wide,
    bits,
    inlined,
    kernel,
    left_of,
    of_rank,
    rank_of,
    ranks_held,
)
from simlib.rulebook.scribblage.greedy import best_demand, best_peg, demand_cost, points_for
from simlib.rulebook.scribblage.outlook import seen_cards
from simlib.rulebook.scribblage.play import dealer
from simlib.rulebook.scribblage.scoring import (
    card_value,
    extend_trail,
    fitting_cards,
    mean_show_from,
    next_combination,
    pegging_candidates,
    pegging_points,
    rank_points,
    show,
)
from simlib.rulebook.scribblage.state import LIMIT, PASS, Phase, Private, Public, Rules, ScribbleUp

PARAMETERS = {
    "up_card": Parameter(1, 0, 2, "Weight of what the card to be turned up adds to a keep"),
    "gift": Parameter(1, 0, 2, "Weight of what a discard is worth to the dealer"),
    "caution": Parameter(1.75, 0, 4, "Weight of what the next player is likely to peg"),
    "answer": Parameter(1.2, 0, 3, "Weight of what you would peg straight back"),
    "go": Parameter(0.4, 0, 3, "Weight of the chance that nobody else can follow"),
    "high": Parameter(0.03, 0, 0.2, "Points a pip for playing high and keeping low cards"),
    "finish": Parameter(1, 0, 1, "From 0.5 up, play any card that pegs out"),
}
CALLING_PARAMETERS = {
    "restraint": Parameter(1, 0, 1, "Below 0.5, make every call"),
    "partner": Parameter(1, 0, 1, "From 0.5 up, make every call as the dealer's partner"),
    "danger": Parameter(
        23, 0, 60, "If short of going out, call when the dealer needs this or less"
    ),
    "demand": Parameter(
        1, -20, 20, "Demand a card if your reply outpegs it by this; 1 less if you are not next"
    ),
}
_UP_CARD, _GIFT, _CAUTION, _ANSWER, _GO, _HIGH, _FINISH = range(len(PARAMETERS))
_RESTRAINT, _PARTNER, _DANGER, _DEMAND = range(_FINISH + 1, _FINISH + 5)
_RICH_PIPS = 28


@inlined
def _is_enabled(mind: Mind, rule: int) -> bool:
    return mind.parameters[rule] >= 0.5


@inlined
def _is_on_dealers_side(public: Public, seat: int) -> bool:
    return seat % public.sides == dealer(public) % public.sides


@inlined
def _points_needed(public: Public, seat: int) -> int:
    return public.rules.target - public.standing[seat].total - public.score[seat]


@inlined
def _scribble_weight(public: Public, seat: int) -> float:
    """What a point in the scribble is worth to a seat, against the mean of the other sides."""
    return 1.0 if _is_on_dealers_side(public, seat) else -1 / (public.sides - 1)


@inlined
def discard_points(cards: int, rules: Rules) -> float:
    """Roughly what discards add to the scribble or crib."""
    points = float(rank_points(cards, rules))
    if rules.fifteens:
        gap = rank_of(bits.highest(cards)) - rank_of(bits.lowest(cards))
        return points + 2 * bits.size(cards & of_rank(Rank.FIVE)) + (gap == 1) + 0.5 * (gap == 2)
    # A card is in seven sums with the other three. One in seven scores, a point for seven pips.
    big_sums_score = not 0 < rules.highest_sum < 28
    return points + big_sums_score * card_value(bits.lowest(cards), rules) / 7


@kernel
def _best_discards(public: Public, private: Private, mind: Mind) -> int:
    rules, hand = public.rules, private.hand
    unseen = FULL_PACK ^ hand ^ private.discards
    weight = mind.parameters[_GIFT] * _scribble_weight(public, private.seat)
    weight *= 0.75 if public.players > rules.kept else 1.0  # one in four is thrown away
    best, most = 0, -1000.0
    places = (1 << rules.kept) - 1
    while places < 1 << bits.size(hand):
        keep = bits.deposit(places, hand)
        shown = show(keep, 0, 0, rules)
        value = shown + mind.parameters[_UP_CARD] * (
            mean_show_from(shown, keep, unseen, rules) - shown
        )
        value += weight * discard_points(hand ^ keep | private.discards, rules)
        if value > most:
            best, most = hand ^ keep, value
        places = next_combination(places)
    return best


@inlined
def _gains_from_up_card(hand: int, rules: Rules) -> bool:
    """Whether another up card should add more to this hand than to the dealer's."""
    pips = 0
    while hand:
        pips = pips + card_value(bits.lowest(hand), rules)
        hand = bits.without_lowest(hand)
    return pips >= _RICH_PIPS and not rules.highest_sum


@kernel
def _wants_a_call(public: Public, private: Private, mind: Mind) -> bool:
    seat = private.seat
    if not _is_enabled(mind, _RESTRAINT):
        return True
    if _is_on_dealers_side(public, seat) and _is_enabled(mind, _PARTNER):
        return True
    if public.rules.scribble_up == ScribbleUp.FIRST and _gains_from_up_card(
        private.hand, public.rules
    ):
        return True
    short = _points_needed(public, seat) - show(private.hand, public.face_up[0], 0, public.rules)
    if not public.in_match or short <= 0:
        return False
    # Each up card doubles the sums, and the dealer has two hands to anybody else's one.
    reach = mind.parameters[_DANGER] * (1 << bits.size(public.face_up[0]) - 1)
    for other in range(public.players):
        hands = 2 if _is_on_dealers_side(public, other) else 1
        if (other - seat) % public.sides and 2 * _points_needed(public, other) <= hands * reach:
            return True
    return False


@kernel
def reply_value(public: Public, private: Private, card: int, unseen: int, mind: Mind) -> float:
    """The expected value of what follows `card`: the next player's reply, or a go."""
    rules, rest = public.rules, private.hand ^ 1 << card
    trail = extend_trail(public.trail, card)
    count = public.count + card_value(card, rules)
    if count == LIMIT:
        return 0.0
    rival = left_of(public, private.seat)
    fits = fitting_cards(count, rules)
    while not public.hand_size[rival]:
        rival = left_of(public, rival)
    known, possible = public.revealed[rival] & ~public.played[rival], unseen & ~public.lacks[rival]
    each = 1 / max(bits.size(possible), 1)

    stuck = 0.0 if known & fits and rival != private.seat else 1.0
    value = 0.0
    others = public.players * rules.kept - public.turns - public.hand_size[private.seat]
    if possible & ~fits or not others:  # early in a count, every card fits
        for _ in range(others):
            stuck *= bits.size(possible & ~fits) * each
        value = mind.parameters[_GO] * stuck * (1 + best_peg(rest, trail, count, rules)[0])
    if (rival - private.seat) % public.sides == 0:
        return value

    each *= public.hand_size[rival] - bits.size(known)
    ranks = ranks_held((possible | known) & fits & pegging_candidates(trail, count, rules))
    while ranks:
        reply = bits.lowest(ranks)
        ranks = bits.without_lowest(ranks)
        after = extend_trail(trail, reply)
        total = count + card_value(reply, rules)
        points = pegging_points(after, total, rules)
        if points:
            alike = of_rank(rank_of(reply))
            held = 1.0 if known & alike else each * bits.size(possible & alike)
            value -= held * mind.parameters[_CAUTION] * points / (public.sides - 1)
            if public.players == 2:
                value += held * mind.parameters[_ANSWER] * best_peg(rest, after, total, rules)[0]
    return value


@kernel
def _best_play(public: Public, private: Private, cards: int, mind: Mind) -> int:
    unseen = FULL_PACK ^ seen_cards(public, private)
    best = 0
    most = -1000.0
    while cards:
        card = bits.lowest(cards)
        cards = bits.without_lowest(cards)
        points = points_for(card, public.trail, public.count, public.rules)
        if (
            public.in_match
            and points >= _points_needed(public, private.seat)
            and _is_enabled(mind, _FINISH)
        ):
            return card
        value = points + reply_value(public, private, card, unseen, mind)
        value += mind.parameters[_HIGH] * card_value(card, public.rules)
        if value > most:
            best, most = card, value
    return best


@kernel
def _worthwhile_demand(public: Public, private: Private, cards: int, mind: Mind) -> int:
    card = best_demand(public, private, cards)
    margin = mind.parameters[_DEMAND] - (left_of(public, public.caller) != private.seat)
    if card == PASS or -demand_cost(public, private, card) < margin:
        return PASS
    return card


@kernel
def expert(public: Public, private: Private, moves: Wide, mind: Mind) -> int:
    if public.phase == Phase.DISCARD:
        return bits.highest(_best_discards(public, private, mind))
    if public.phase == Phase.CALL:
        return bits.lowest(moves[0]) if _wants_a_call(public, private, mind) else PASS
    if public.phase == Phase.DEMAND:
        return _worthwhile_demand(public, private, moves[0] & ~(1 << PASS), mind)
    return _best_play(public, private, moves[0], mind)


EXPERT = Strategy(
    expert,
    "Keeps the cards that show the most on average once the up card has come, and counts "
    "a seventh of a point a pip for its discard: for itself as dealer, and otherwise "
    "against. It does not call, except as the dealer's partner, or when an opponent is "
    "near going out (the dealer within 23, anybody else within half that) and its own "
    "show would leave it short. Under `scribble_up=first` it also calls with 28 pips or more in "
    "hand, unless sums are limited. In the play it takes what a "
    "card pegs, less what the next player is likely to peg, plus what it would peg back "
    "and its chance of a go; it plays high when that is close, and pegs out when it can. "
    "It demands a card only if its own reply pegs more than that card does; or, when it "
    "does not play next, if the card pegs nothing.",
    PARAMETERS | CALLING_PARAMETERS,
)
