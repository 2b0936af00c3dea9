"""The `score` command: a meld's reward or a hand's penalty, item by item."""

from simlib.authoring import TRIPLE_TOPPER, InputError, Item, Valuation, Written, wide
from simlib.rulebook.vodkapolis import melds, scoring
from simlib.rulebook.vodkapolis.state import FULL_MELD, NEW_MELD, Rules


def category(cards: list[int], rules: Rules) -> str:
    if not melds.is_meld(wide.mask_of(cards), rules):
        return "not-a-meld"
    return "triple" if melds.is_triple(wide.mask_of(cards), rules) else "meld"


def _reward_items(cards: list[int], rules: Rules) -> list[Item]:
    """What each card of a meld earns, if the first three go down together and the rest singly."""
    items = []
    for down in range(NEW_MELD, len(cards) + 1):
        meld = wide.mask_of(cards[:down])
        item, laid = ("melded", cards[:down]) if down == NEW_MELD else ("added", [cards[down - 1]])
        bonus = scoring.TRIPLE_BONUS * melds.is_triple(meld, rules)
        for card in laid:
            earned = scoring.reward(wide.mask_of([card]), meld, rules)
            items.append(Item(item, TRIPLE_TOPPER.names[card], earned - bonus))
        if bonus:
            items.append(Item("triple bonus", TRIPLE_TOPPER.write(laid), bonus * len(laid)))
    return items


def meld_total(cards: list[int], rules: Rules) -> int:
    """What a meld has earned in all, if its cards went down in this order."""
    return sum(item.points for item in _reward_items(cards, rules))


def score(rules: Rules, cards: Written | None, *, penalty: bool = False) -> Valuation:
    if penalty not in (True, False):
        raise InputError(f"penalty must be true or false, not {penalty!r}")
    listed = scoring.pack(rules).read(cards)
    if not listed:
        raise InputError("no cards were given: write a meld or a hand, like '3bh 3bs ?bc'")
    kind = category(listed, rules)
    if penalty:
        items = [
            Item("held", TRIPLE_TOPPER.names[card], scoring.penalty(wide.mask_of([card]), rules))
            for card in listed
        ]
    elif kind != "not-a-meld":
        items = _reward_items(listed, rules)
    elif NEW_MELD <= len(listed) <= FULL_MELD:
        items = [Item("no match in two variables", TRIPLE_TOPPER.write(listed), 0)]
    else:
        items = [
            Item(f"a meld has {NEW_MELD} to {FULL_MELD} cards", TRIPLE_TOPPER.write(listed), 0)
        ]
    return Valuation(items, sum(item.points for item in items), kind)
