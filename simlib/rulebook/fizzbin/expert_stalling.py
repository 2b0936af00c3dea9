"""How `expert` digs in the piles and puts off the end. By default it does neither."""

from simlib.authoring import NO_CARD, Mind, bits, inlined, kernel
from simlib.rulebook.fizzbin.expert_discards import after_taking, missing_cards, pairing_cards
from simlib.rulebook.fizzbin.expert_parameters import DIG, HOLD_OUT, PATIENCE, setting
from simlib.rulebook.fizzbin.play import initial_stack_size, top_card
from simlib.rulebook.fizzbin.scoring import (
    GOOD_CARDS,
    PLAIN,
    class_of,
    good_pairs,
    lucky_cards,
    strength,
)
from simlib.rulebook.fizzbin.state import Class, Public

NO_PILE = -1


@inlined
def may_stall(mind: Mind) -> bool:
    return setting(mind, DIG) > 0 or setting(mind, HOLD_OUT) > 0


@inlined
def _holds_out(public: Public, hand: int, mind: Mind) -> bool:
    """Whether the stack is empty and the hand is still below the class that `hold_out` asks."""
    height = Class.SHRALK - class_of(hand, public.rules)
    return public.stack_size == 0 and height < setting(mind, HOLD_OUT)


@kernel
def pile_to_dig(public: Public, hand: int, mind: Mind) -> int:
    """The pile in which a card that a royal needs lies least deep, if that is within reach."""
    needed = missing_cards(hand, lucky_cards(public.rules))
    if bits.size(good_pairs(hand)) < 2:
        needed |= pairing_cards(hand) if pairing_cards(hand) else missing_cards(hand, GOOD_CARDS)
    best = NO_PILE
    reach = 52 if _holds_out(public, hand, mind) else setting(mind, DIG)
    if reach == 0:
        return NO_PILE
    for pile in range(public.players):
        size = public.pile_size[pile]
        for depth in range(min(reach + 1, size)):
            if bits.has(needed, public.piles[pile, size - 1 - depth]):
                best, reach = pile, depth - 1
                break
    return best


@inlined
def _is_harmless(public: Public, hand: int, card: int, mind: Mind) -> bool:
    """Whether taking `card` and discarding leaves the hand no weaker."""
    then = after_taking(public, hand, card, mind)
    return strength(then, public.rules) >= strength(hand, public.rules)


@kernel
def stalling_card(public: Public, hand: int, tops: int, mind: Mind) -> int:
    """A top card to take only in order to dig, or to keep the hand going; or -1."""
    due = initial_stack_size(public.rules, public.players)  # the stack lasts about a turn a card
    if public.turns >= due + setting(mind, PATIENCE) * public.players:
        return NO_CARD
    pile = pile_to_dig(public, hand, mind)
    if pile != NO_PILE and _is_harmless(public, hand, top_card(public, pile), mind):
        return top_card(public, pile)
    tops = tops & PLAIN if _holds_out(public, hand, mind) else 0
    while tops:
        card = bits.lowest(tops)
        tops = bits.without_lowest(tops)
        if _is_harmless(public, hand, card, mind):
            return card
    return NO_CARD
