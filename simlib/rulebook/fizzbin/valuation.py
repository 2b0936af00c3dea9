"""The `score` command: a Fizzbin hand's class, and a showdown."""

from simlib.authoring import STANDARD, InputError, Item, Valuation, Written, bits, written
from simlib.rulebook.fizzbin import scoring
from simlib.rulebook.fizzbin.odds import OUTCOMES
from simlib.rulebook.fizzbin.state import SEATS, Class, Rules


def _pair_names(hand: int, found: int) -> list[str]:
    places = bits.members(scoring.tie_break_pairs(hand, found))
    return [f"{scoring.GOOD_ORDER[place].name.lower()}s" for place in reversed(places)]


def describe_hand(hand: int, rules: Rules) -> str:
    """A hand's class, with the pairs that break its ties: 'royal (sevens and aces)'."""
    found = scoring.class_of(hand, rules)
    if found in (Class.ROYAL, Class.FULL, Class.HALF):
        return f"{OUTCOMES[found]} ({' and '.join(_pair_names(hand, found))})"
    return OUTCOMES[found]


def score(
    rules: Rules, cards: Written | None, *, against: list[Written] | None = None
) -> Valuation:
    """Score a showdown, with a line for each hand in the order given. A hand may be empty."""
    if cards is None:
        raise InputError("give the hand to score, like 'Ks 2h 7c 7d Ah As'")
    if against and len(against) >= SEATS:
        raise InputError(f"against takes at most {SEATS - 1} hands, not {len(against)}")
    hands = [bits.mask_of(hand) for hand in STANDARD.read_apart(cards, *against or [])]
    strengths = [scoring.strength(hand, rules) for hand in hands]
    items = [
        Item(
            describe_hand(hand, rules),
            written(hand),
            sum(scoring.showdown_point(own, other) for other in strengths),
        )
        for hand, own in zip(hands, strengths, strict=True)
    ]
    return Valuation(items, items[0].points, OUTCOMES[scoring.class_of(hands[0], rules)])
