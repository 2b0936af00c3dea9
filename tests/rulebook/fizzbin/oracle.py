"""Fizzbin's showdown, the slow and obvious way. Cards are names, such as '10h'."""

from collections import Counter

CLASSES = ["royal", "full", "three-quarters", "half", "nothing", "shralk"]


def judge(hand, night):
    """The class, and the pairs that break its ties, as places among sevens, aces and jacks."""
    ranks = Counter(card[:-1] for card in hand)
    pairs = [place for place, rank in enumerate("7AJ") if ranks[rank] == 2]
    lucky = all(ranks[rank] for rank in ("Q4" if night else "K2"))
    coloured = {card[:-1] for card in hand if card[-1] in ("cs" if night else "dh")}
    if any(number >= 3 for number in ranks.values()):
        return "shralk", []
    if lucky and len(pairs) >= 2:
        return "royal", pairs[:2]
    if lucky and pairs:
        return "full", pairs
    if coloured >= {"3", "5", "6", "8", "9", "10"}:
        return "three-quarters", []
    return ("half", pairs[:1]) if pairs else ("nothing", [])


def kronk_payments(players, drawer, bonus):
    return [bonus * (players - 1) if seat == drawer else -bonus for seat in range(players)]


def showdown(hands, night):
    """Each hand's points."""
    places = [(CLASSES.index(name), pairs) for name, pairs in (judge(h, night) for h in hands)]
    return [sum((own < other) - (own > other) for other in places) for own in places]
