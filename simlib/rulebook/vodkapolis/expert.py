"""The strategy `expert`, which plays Vodkapolis by rules of thumb.

It is two games. With wilds, or under `length=long`, a hand is a race to go out. Otherwise it is a
harvest: nearly every card can be laid in the end, so the points go to whoever gathers the most.
"""

from simlib.authoring import Mind, Parameter, Strategy, Wide, inlined, kernel, left_of, wide
from simlib.rulebook.vodkapolis.meld_choice import Weights, best_addition, best_meld, count_stranded
from simlib.rulebook.vodkapolis.melds import (
    cards_on,
    is_on_lines,
    is_triple,
    lines_through,
    tally,
    tally_with,
)
from simlib.rulebook.vodkapolis.outlook import is_race, unseen_cards
from simlib.rulebook.vodkapolis.scoring import POINTS, penalty
from simlib.rulebook.vodkapolis.state import (
    CARDS,
    Move,
    Phase,
    Private,
    Public,
    Variant,
)

PARAMETERS = {
    "deepest": Parameter(CARDS, 0, CARDS, "The most cards that it will take from the chain"),
    "reach": Parameter(6, 0, CARDS, "The most that it will take in a race"),
    "bargain": Parameter(2, 0, 6, "With wilds, it draws unless a take is worth more than this"),
    "burden": Parameter(30, 0, 60, "In a race, what each stranded card takes off a take's worth"),
    "planning": Parameter(4.4, 0, 10, "What counts against a lay for each card that it strands"),
    "thrift": Parameter(1.9, 0, 5, "What counts against a lay for each wild that it spends"),
    "triples": Parameter(0.7, 0, 10, "What counts for a lay for each card with the triple bonus"),
    "patience": Parameter(0, 0, 100, "In a race, for how many turns it lays only triples"),
    "hoarding": Parameter(100, 0, 100, "In a harvest, for how many turns it holds its melds back"),
    "alarm": Parameter(6, 0, 12, "It holds nothing back once an opponent has so few cards"),
    "pairs": Parameter(6, 0, 15, "In a race, the wish to keep a card for each pair that it is in"),
    "dear": Parameter(0.5, 0, 3, "In a race, the wish to throw a card for each 5 of its penalty"),
    "prized": Parameter(1, 0, 3, "In a harvest, the wish to keep a card for each 5 it earns"),
    "caution": Parameter(1.5, 0, 6, "The wish to keep a card that matches the chain"),
}
(
    _DEEPEST,
    _REACH,
    _BARGAIN,
    _BURDEN,
    _PLANNING,
    _THRIFT,
    _TRIPLES,
    _PATIENCE,
    _HOARDING,
    _ALARM,
    _PAIRS,
    _DEAR,
    _PRIZED,
    _CAUTION,
) = range(len(PARAMETERS))

_OVERRIDING = 1000.0  # a weight that no other can outdo
_WILD_OUTS, _PLAIN_OUTS = 18, 2.5  # about how many cards would make a meld of one pair


@kernel
def _best_take(public: Public, private: Private, moves: Wide, mind: Mind) -> int:
    """The card to take from the chain, or the stock.

    A take is worth its number of cards, less `burden` for each extra card that it leaves stranded.
    """
    rules = public.rules
    wanted = wide.load(public.wanted)
    hand = wide.load(private.hand)
    counted = tally(private)
    burden = mind.parameters[_BURDEN] * is_race(rules)
    before = count_stranded(hand, counted[2], wanted, rules)
    best, most = Move.STOCK.value, mind.parameters[_BARGAIN] * (rules.variant == Variant.WILD)
    deepest = min(mind.parameters[_DEEPEST], mind.parameters[_REACH] if is_race(rules) else CARDS)
    for depth in range(1, min(int(deepest), public.chain_size) + 1):
        card = public.chain[public.chain_size - depth]
        hand = wide.add(hand, card)
        counted = tally_with(counted, card, rules)
        if wide.has(moves, card):
            worth = depth - burden * (count_stranded(hand, counted[2], wanted, rules) - before)
            if worth > most:
                best, most = card, worth
    return best


@kernel
def _holds_back(public: Public, private: Private, mind: Mind) -> bool:
    """Whether to lay only triples for now. Never if it might go out, or get no other turn."""
    rules = public.rules
    turns = int(mind.parameters[_PATIENCE if is_race(rules) else _HOARDING])
    last_round = public.stock_size < public.players
    if public.turns >= min(turns * public.players, rules.max_turns - public.players) or last_round:
        return False
    for seat in range(public.players):
        if seat != private.seat and public.hand_size[seat] <= mind.parameters[_ALARM]:
            return False
    return (
        count_stranded(wide.load(private.hand), tally(private)[2], wide.load(public.wanted), rules)
        > 1
    )


@kernel
def _best_discard(public: Public, private: Private, mind: Mind) -> int:
    rules = public.rules
    hand = wide.load(private.hand)
    live = unseen_cards(public, private)
    _, twice, thrice = tally(private)
    layable = wide.union(wide.load(public.wanted), cards_on(thrice, rules))

    # What the next player could meld a discard with: the chain, and what he is known to hold.
    exposed = (wide.EMPTY, wide.EMPTY, wide.EMPTY)
    known = wide.load(public.known[left_of(public, private.seat)])
    for place in range(public.chain_size):
        exposed = tally_with(exposed, public.chain[place], rules)
    while not wide.is_empty(known):
        exposed = tally_with(exposed, wide.lowest(known), rules)
        known = wide.without_lowest(known)

    outs = _WILD_OUTS if rules.variant == Variant.WILD else _PLAIN_OUTS
    pairs = mind.parameters[_PAIRS] * is_race(rules)
    dear = mind.parameters[_DEAR] if is_race(rules) else -mind.parameters[_PRIZED]
    caution = mind.parameters[_CAUTION]
    best, least = 0, 0.0
    for tried in range(wide.size(hand)):
        card = wide.lowest(hand)
        hand = wide.without_lowest(hand)
        lines = lines_through(card, rules)
        own = wide.size(wide.common(live, cards_on(wide.common(lines, twice), rules)))
        his = wide.size(wide.common(live, cards_on(wide.common(lines, exposed[0]), rules)))
        keep = _OVERRIDING * wide.has(layable, card) + pairs * own / outs
        keep += caution * (his / outs + 2 * is_on_lines(card, exposed[1], rules))
        keep -= dear * penalty(wide.single(card), rules) / POINTS
        if tried == 0 or keep < least:
            best, least = card, keep
    return best


@inlined
def _weights(mind: Mind, only_triples: bool) -> Weights:
    triples = _OVERRIDING if only_triples else mind.parameters[_TRIPLES]
    return mind.parameters[_PLANNING], mind.parameters[_THRIFT], triples


@kernel
def _bonus_move_or_discard(public: Public, private: Private, moves: Wide, mind: Mind) -> int:
    """MELD or ADD if either earns the bonus, and otherwise a discard."""
    rules = public.rules
    weights = _weights(mind, True)
    if rules.variant == Variant.WILD:
        if wide.has(moves, Move.MELD) and is_triple(best_meld(public, private, weights), rules):
            return Move.MELD.value
        if wide.has(moves, Move.ADD):
            card, place = best_addition(public, private, wide.load(private.hand), weights)
            if is_triple(wide.add(wide.load(public.melds[place]), card), rules):
                return Move.ADD.value
    return _best_discard(public, private, mind)


@kernel
def expert(public: Public, private: Private, moves: Wide, mind: Mind) -> int:
    if public.phase == Phase.DRAW:
        return _best_take(public, private, moves, mind)
    if public.phase == Phase.USE:
        return Move.MELD.value if wide.has(moves, Move.MELD) else Move.ADD.value
    holding = _holds_back(public, private, mind)
    if public.phase == Phase.ACT:
        if holding:
            return _bonus_move_or_discard(public, private, moves, mind)
        if wide.has(moves, Move.MELD):
            return Move.MELD.value
        return Move.ADD.value if wide.has(moves, Move.ADD) else _best_discard(public, private, mind)
    weights = _weights(mind, holding)
    if public.phase == Phase.ADD:
        return best_addition(public, private, moves, weights)[0]
    if public.phase == Phase.PLACE:
        return best_addition(public, private, wide.single(public.card), weights)[1]
    laying, planned = wide.load(public.laying), wide.load(mind.plan)
    to_come = wide.minus(planned, laying)
    begun = not wide.is_empty(laying) and wide.is_empty(wide.minus(laying, planned))
    if not begun or not wide.is_empty(wide.minus(to_come, moves)):
        wide.store(mind.plan, best_meld(public, private, weights))
    return wide.lowest(wide.minus(wide.load(mind.plan), laying))


EXPERT = Strategy(
    expert,
    "Plays a race to go out when there are wilds or under `length=long`, and otherwise a harvest "
    "of points. A card is stranded if it is in no meld of the hand and fits none on the table. "
    "Always: lays new melds before adding, and chooses the lay that strands the fewest cards, "
    "then the one that spends the fewest wilds, with a triple as a small extra; and keeps cards "
    "that match the chain. In a race: takes at most six cards from the chain, and only if that "
    "strands no more than before; with wilds it must strand fewer, or bring three cards. It lays "
    "all that it can at once, keeps pairs and throws dear cards. In a harvest: always takes the "
    "deepest card that it can, keeps dear cards, and holds its melds back until it can go out, an "
    "opponent is down to six cards or the stock is nearly gone.",
    PARAMETERS,
)
