"""The strategy `expert`, which plays Fizzbin by rules of thumb and keeps no plan between moves."""

from simlib.authoring import (
    FULL_PACK,
    NO_CARD,
    Mind,
    Rank,
    Strategy,
    Wide,
    below,
    bits,
    inlined,
    kernel,
    of_ranks,
    ranks_with,
)
from simlib.rulebook.fizzbin.expert_discards import (
    best_discard,
    best_offer,
    is_chasing,
    may_chase,
    missing_cards,
    pairing_cards,
)
from simlib.rulebook.fizzbin.expert_parameters import (
    COVER,
    GRAB,
    LONE,
    MEND,
    PAIR,
    PARAMETERS,
    setting,
)
from simlib.rulebook.fizzbin.expert_stalling import NO_PILE, may_stall, pile_to_dig, stalling_card
from simlib.rulebook.fizzbin.greedy import royal_cards
from simlib.rulebook.fizzbin.play import top_card
from simlib.rulebook.fizzbin.scoring import (
    GOOD_CARDS,
    PLAIN,
    lucky_cards,
    lucky_ranks,
    three_quarter_cards,
    unlucky_cards,
)
from simlib.rulebook.fizzbin.state import Move, Phase, Private, Public, Rules

_GOOD_APPEALS = 4 << 4 * Rank.SEVEN | 3 << 4 * Rank.ACE | 2 << 4 * Rank.JACK  # a nibble a rank


@inlined
def _card_to_take(public: Public, hand: int, tops: int, mind: Mind) -> int:
    """The card to take from the piles' `tops`, or -1 to draw from the stack."""
    rules = public.rules
    paired = of_ranks(ranks_with(hand, 2))
    lucky = lucky_cards(rules)
    colour = three_quarter_cards(rules)
    # Most often nothing tempts it, and that is quick to see.
    if not (tops & royal_cards(rules) | ranks_with(hand, 3) | may_chase(hand, 1, rules, mind)):
        return stalling_card(public, hand, tops, mind) if may_stall(mind) else NO_CARD
    for held, cards in enumerate((missing_cards(hand, lucky), lucky & ~paired)):
        if tops & cards and held < setting(mind, GRAB):
            return bits.lowest(tops & cards)
    surplus = bits.size(ranks_with(hand, 3)) + bits.size(ranks_with(hand, 4))
    if surplus * setting(mind, MEND) * public.players > public.stack_size:
        for safe in (pairing_cards(hand), PLAIN & ~paired, unlucky_cards(rules)):
            if tops & safe:
                return bits.lowest(tops & safe)
    gaps = tops & missing_cards(hand, colour)
    chasing = gaps != 0 and is_chasing(public, hand | gaps & -gaps, mind)
    early = public.stack_size >= setting(mind, LONE) * public.players
    for offers, aim in (
        (gaps if chasing else 0, colour),
        (tops & pairing_cards(hand) if setting(mind, PAIR) else 0, GOOD_CARDS),
        (tops & missing_cards(hand, GOOD_CARDS) if early else 0, GOOD_CARDS),
    ):
        card = best_offer(public, hand, offers, aim, mind) if offers else NO_CARD
        if card != NO_CARD:
            return card
    return stalling_card(public, hand, tops, mind) if may_stall(mind) else NO_CARD


@inlined
def _best_draw(public: Public, hand: int, mind: Mind) -> int:
    tops = 0
    for pile in range(public.players):
        tops |= 1 << (top_card(public, pile) & 63)
    tops &= FULL_PACK  # an empty pile has given bit 63
    card = _card_to_take(public, hand, tops, mind)
    if public.rules.kronk_bonus and public.stack_size == 1:
        card = card if card != NO_CARD and bits.has(lucky_cards(public.rules), card) else NO_CARD
    if card != NO_CARD:
        for pile in range(public.players):
            if top_card(public, pile) == card:
                return Move.PILE + pile
    return Move.STACK.value


@inlined
def _appeal(card: int, rules: Rules) -> int:
    """How much the others would like a card: a lucky one most, then a seven, an ace and a jack."""
    return (8 * lucky_ranks(rules) | _GOOD_APPEALS) >> (card & 60) & 15


@inlined
def _pile_to_cover(public: Public, hand: int, mind: Mind) -> int:
    if not setting(mind, COVER):
        return below(mind, public.players)
    digging = pile_to_dig(public, hand, mind) if may_stall(mind) else NO_PILE
    most = 0
    for pile in range(public.players):
        cards, size = public.piles[pile], public.pile_size[pile]  # before the bottom is NO_CARD
        appeal = 4 * _appeal(cards[size - 1], public.rules) + _appeal(cards[size - 2], public.rules)
        most = max(most, (8 * appeal + 7 - pile) * (pile != digging))
    return 7 - (most & 7)


@kernel
def expert(public: Public, private: Private, moves: Wide, mind: Mind) -> int:
    if public.phase == Phase.DRAW:
        return _best_draw(public, private.hand, mind)
    if public.phase == Phase.DISCARD:
        return best_discard(public, private.hand, moves[0], mind)
    return Move.PILE + _pile_to_cover(public, private.hand, mind)


EXPERT = Strategy(
    expert,
    "Takes any lucky card that is showing, unless it holds two of that rank. Takes a card that "
    "makes a good pair, and a lone seven, ace or jack until the last round. With a Shralk in the "
    "last round, it takes a safe card from a pile in order to discard. Otherwise it draws, and it "
    "ends the hand as soon as it may. Discards from a Shralk, then useless cards, then a lone "
    "jack, and only then a spare lucky card, which another player would want; with four rounds of "
    "stack left it breaks a pair of jacks sooner than part with a seven. Covers the best card "
    "showing. Plays for three-quarters only with four of its ranks, and one more for each lucky "
    "card, seven, ace or jack that it holds. Where the Kronk has a bonus, it draws that whenever "
    "it can, after any lucky card that it wants.",
    PARAMETERS,
)
