"""Which cards `expert` takes from the piles, and which it discards."""

from simlib.authoring import (
    NO_CARD,
    Mind,
    Rank,
    bits,
    inlined,
    kernel,
    of_rank,
    of_ranks,
    ranks_held,
    ranks_with,
)
from simlib.rulebook.fizzbin.expert_parameters import CHASE, HOARD, SEVENS, setting
from simlib.rulebook.fizzbin.greedy import royal_cards, worst_card
from simlib.rulebook.fizzbin.scoring import (
    GOOD_CARDS,
    class_of,
    good_pairs,
    lucky_cards,
    strength,
    three_quarter_cards,
    unlucky_cards,
)
from simlib.rulebook.fizzbin.state import Class, Public, Rules


@inlined
def missing_cards(hand: int, kind: int) -> int:
    """The cards of the mask `kind` whose ranks the hand does not yet hold from `kind`."""
    return kind & ~of_ranks(ranks_held(hand & kind))


@inlined
def pairing_cards(hand: int) -> int:
    """The cards of each rank in which one more would give the hand a good pair."""
    return GOOD_CARDS & of_ranks(ranks_held(hand) & ~ranks_with(hand, 2))


@inlined
def may_chase(hand: int, more: int, rules: Rules, mind: Mind) -> bool:
    """Whether the hand could pass `is_chasing` with `more` cards of the colour: a quick filter."""
    coloured = bits.size(hand & three_quarter_cards(rules)) + more
    return (coloured >= 6) | (
        coloured - bits.size(hand & royal_cards(rules)) >= setting(mind, CHASE)
    )


@inlined
def is_chasing(public: Public, hand: int, mind: Mind) -> bool:
    """Whether a hand that has yet to discard should play for three-quarters.

    That takes enough cards in the hand, and enough left in the stack.
    """
    ranks = bits.size(ranks_held(hand & three_quarter_cards(public.rules)))
    lead = ranks if ranks == 6 else ranks - bits.size(hand & royal_cards(public.rules))
    if lead < setting(mind, CHASE) or class_of(hand, public.rules) <= Class.FULL:
        return False
    return bits.size(hand) > 6 and (6 - ranks) * public.players <= public.stack_size + 1


@inlined
def _spare_jacks(public: Public, hand: int, mind: Mind) -> int:
    """The jacks that may be discarded.

    Jacks are the worst pair: no class counts a third pair, and there may be time to do better.
    """
    jacks = of_rank(Rank.JACK)
    early = public.stack_size >= setting(mind, SEVENS) * public.players
    if bits.size(good_pairs(hand)) == 3 or (
        early and hand & of_rank(Rank.SEVEN) & pairing_cards(hand)
    ):
        return jacks
    return jacks & pairing_cards(hand)


@inlined
def best_discard(public: Public, hand: int, choices: int, mind: Mind) -> int:
    rules = public.rules
    if choices & of_ranks(ranks_with(hand, 3)):
        return worst_card(hand, choices, rules)
    if may_chase(hand, 0, rules, mind) and is_chasing(public, hand, mind):
        coloured = hand & three_quarter_cards(rules)
        others = choices & ~(coloured & ~of_ranks(ranks_with(coloured, 2)))
        choices = others if others else choices
    useless = ~royal_cards(rules)
    paired = of_ranks(ranks_with(hand, 2))
    spare = 0 if setting(mind, HOARD) else lucky_cards(rules) & paired
    for cards in (spare, useless & paired, useless, _spare_jacks(public, hand, mind)):
        if cards & choices:
            return bits.highest(cards & choices)
    return worst_card(hand, choices, rules)


@kernel
def after_taking(public: Public, hand: int, card: int, mind: Mind) -> int:
    """The hand after taking a card from a pile and discarding."""
    choices = hand & ~public.taken
    hand |= 1 << card & ~unlucky_cards(public.rules)
    return hand ^ 1 << best_discard(public, hand, choices, mind) if choices else hand


@inlined
def _merit(hand: int, aim: int, rules: Rules) -> int:
    """A number that orders hands by strength, then by their cards of `aim`, then by sevens."""
    sevens = bits.size(hand & aim & of_rank(Rank.SEVEN))
    return 256 * strength(hand, rules) + 8 * bits.size(hand & aim) + sevens


@kernel
def best_offer(public: Public, hand: int, offers: int, aim: int, mind: Mind) -> int:
    """The card of `offers` that most improves the hand.

    Gives -1 if none does, so that no card goes round for ever.
    """
    best = NO_CARD
    most = _merit(hand, aim, public.rules)
    while offers:
        card = bits.lowest(offers)
        offers = bits.without_lowest(offers)
        merit = _merit(after_taking(public, hand, card, mind), aim, public.rules)
        if merit > most:
            best, most = card, merit
    return best
