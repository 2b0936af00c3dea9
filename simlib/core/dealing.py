"""Moving cards about, in a game whose pack fits one word: from the stock, and to and from piles."""

from typing import Any

from simlib.compiler.kernels import inlined, kernel
from simlib.core import bits
from simlib.core.cards import NO_CARD
from simlib.core.chance import draw, draw_many
from simlib.core.packs import STANDARD, SUITS, ranks_alone
from simlib.core.state import AnyState
from simlib.inputs.errors import InputError


def short_pack(ranks: str, suits: str = SUITS) -> int:
    """In Python: the mask of some ranks in some suits, as in `short_pack("J Q K", "hs")`."""
    numbers = ranks_alone(ranks)
    if not numbers or not suits or not {*suits} <= {*SUITS}:
        raise InputError(
            f"a short pack takes ranks like 'J Q K' and suits from {SUITS!r}, "
            f"not {ranks!r} and {suits!r}"
        )
    return bits.mask_of(c for c in STANDARD.cards if c // 4 in numbers and SUITS[c % 4] in suits)


@inlined
def deal_cards(state: AnyState, count: int) -> int:
    """Take so many cards at random from `hidden.stock`, as a mask."""
    if count > bits.size(state.hidden.stock):
        raise InputError("the game deals more cards than its stock has")
    cards = draw_many(state.hidden.chance, state.hidden.stock, count)
    state.hidden.stock ^= cards
    return cards


@inlined
def deal_card(state: AnyState) -> int:
    """Take one card at random from `hidden.stock`, and give its number."""
    if not state.hidden.stock:
        raise InputError("the game deals a card from an empty stock")
    card = draw(state.hidden.chance, state.hidden.stock)
    state.hidden.stock ^= 1 << card
    return card


@kernel
def deal_hands(state: AnyState, count: int) -> None:
    """Deal so many cards from `hidden.stock` to each player's `hand`."""
    for seat in range(state.public.players):
        state.private[seat].hand |= deal_cards(state, count)


@inlined
def move_card(card: int, origin: int, target: int) -> tuple[int, int]:
    """Both masks once the card has moved: `hand, played = move_card(card, hand, played)`."""
    if card < 0 or not bits.has(origin, card):
        raise InputError("the game moves a card from a place where it is not")
    return origin ^ 1 << card, target | 1 << card


@inlined
def pile_size(pile: Any) -> int:
    """How many cards are in a pile that ends at its first NO_CARD."""
    size = 0
    while size < len(pile) and pile[size] != NO_CARD:
        size += 1
    return size


@inlined
def top_card(pile: Any) -> int:
    """The top card of a pile, or NO_CARD."""
    return pile[max(pile_size(pile) - 1, 0)] + 0


@inlined
def put_on_pile(pile: Any, card: int) -> None:
    """Put a card on top of a pile."""
    size = pile_size(pile)
    if size == len(pile):
        raise InputError("the game puts a card on a pile whose array is full")
    pile[size] = card


@inlined
def take_from_pile(pile: Any) -> int:
    """Take the top card off a pile, and give its number."""
    top = pile_size(pile) - 1
    if top < 0:
        raise InputError("the game takes a card from an empty pile")
    card, pile[top] = pile[top] + 0, NO_CARD
    return card
