"""Vodkapolis the slow, obvious way, on cards as text. `rules` is a dict of options."""

from itertools import combinations

PRIZED, WILD = "4bs", "?kb"


def values(cards, variable, rules):
    found = {card[variable] for card in cards}
    return found - {WILD[variable]} if rules["variant"] == "wild" else found


def matches(cards, rules):
    return sum(len(values(cards, variable, rules)) <= 1 for variable in range(3))


def is_meld(cards, rules):
    return 3 <= len(cards) <= 5 and matches(cards, rules) >= 2


def melds_in(hand, rules):
    return [set(three) for three in combinations(hand, 3) if is_meld(three, rules)]


def reward(card, meld, rules):
    points = 15 if matches(meld, rules) == 3 else 5
    for variable in range(3):
        if card[variable] == (WILD if rules["variant"] == "hard" else PRIZED)[variable]:
            points += 5
        elif rules["variant"] == "wild" and rules["wilds_score"] == "represented":
            stands_for_prize = values(meld, variable, rules) == {PRIZED[variable]}
            points += 5 * (card[variable] == WILD[variable] and stands_for_prize)
    return points


def total_reward(cards, rules):
    if not is_meld(cards, rules):
        return 0
    return sum(reward(card, cards[: max(3, at + 1)], rules) for at, card in enumerate(cards))


def penalty(cards, rules):
    costing = {"wild": [PRIZED, WILD], "squares": [PRIZED], "hard": [WILD]}[rules["variant"]]
    return sum(
        5 + 5 * sum(card[variable] == kind[variable] for kind in costing for variable in range(3))
        for card in cards
    )


def places_for(card, hand, table, rules):
    """The melds on the table that would take a card of the hand, leaving one to discard."""
    return [at for at, meld in enumerate(table) if len(hand) > 1 and is_meld([*meld, card], rules)]


def melds_with(cards, hand, rules):
    """The new melds in a hand that include these of its cards, and leave one to discard."""
    rest = combinations(hand - set(cards), 3 - len(cards))
    return [more for more in rest if len(hand) > 3 and is_meld([*cards, *more], rules)]
