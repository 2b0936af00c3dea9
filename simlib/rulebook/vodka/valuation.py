"""The `score` command: a Vodka hand's count, item by item."""

from collections.abc import Iterator
from itertools import chain

from simlib.authoring import STANDARD, InputError, Item, Valuation, Written, bits, written
from simlib.rulebook.vodka import scoring
from simlib.rulebook.vodka.state import Counting, Rules

SMALLEST, LARGEST = 5, 47  # the smallest deal, and all that is left beside it


def combinations(hand: int, rules: Rules) -> list[tuple[str, int]]:
    """Each run, set and flush in a hand, with its cards."""
    found: list[tuple[str, int]] = []
    runs = scoring.ranks_in_runs(hand, rules)
    sets = scoring.in_sets(hand)
    run = 0
    for rank in range(15):  # past the high ace
        if runs >> 4 * rank & 1:
            run |= hand & 15 << 4 * (rank % 13)
        elif run:
            found.append(("run", run))
            run = 0
    found += [("set", sets & 15 << 4 * rank) for rank in range(13)]
    flushes = bits.members(scoring.in_flushes(hand, rules))
    found += [("flush", bits.mask_of(c for c in flushes if c % 4 == suit)) for suit in range(4)]
    return [(kind, cards) for kind, cards in found if cards]


def _hand(cards: list[int]) -> int:
    if not SMALLEST <= len(cards) <= LARGEST:
        raise InputError(
            f"a Vodka hand has {SMALLEST} to {LARGEST} cards, "
            f"but {STANDARD.write(cards)!r} has {len(cards)}"
        )
    return bits.mask_of(cards)


def _penalty_items(hand: int, paid: int, rules: Rules) -> Iterator[Item]:
    for kind, spoilt in combinations(hand, rules):
        yield Item(kind, written(spoilt), 0)
    reason = {Counting.OFFENDING: "offending", Counting.EXCESS: "excess", Counting.ALL: "held"}
    item = f"{reason[Counting(rules.counting)]} cards" if paid else "nothing to pay"
    yield Item(item, written(paid), scoring.value(paid))


def score(rules: Rules, cards: Written, *, against: list[Written] | None = None) -> Valuation:
    if against and len(against) > 1:
        raise InputError(f"against takes one hand, the declarer's, not {len(against)}")
    hand, *declared = map(_hand, STANDARD.read_apart(cards, *against or []))
    category = "vodka" if scoring.is_vodka(hand, rules) else "not-vodka"
    items = []
    for vodka in declared:
        for kind, spoilt in combinations(vodka, rules):
            raise InputError(
                f"the declarer's hand must be a Vodka, but {written(spoilt)!r} is a {kind}"
            )
        if laid := scoring.best_layoff(hand, vodka, rules):
            items.append(Item("laid off", written(laid), 0))
            hand ^= laid
    paid = scoring.penalty_cards(hand, rules)
    return Valuation(chain(items, _penalty_items(hand, paid, rules)), scoring.value(paid), category)
