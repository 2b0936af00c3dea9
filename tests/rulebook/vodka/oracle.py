"""Vodka the slow, obvious way. Hands are sets of card numbers, and `rules` is a dict of options."""

from itertools import combinations


def runs(hand, rules):
    ranks, length = {card // 4 for card in hand}, rules["run_length"]
    line = [*range(13), 0] if rules["aces_high"] else [*range(13)]
    spans = [set(line[low : low + length]) for low in range(len(line) - length + 1)]
    return {card for span in spans if span <= ranks for card in hand if card // 4 in span}


def sets(hand, rules):
    ranks = [card // 4 for card in hand]
    return {card for card in hand if ranks.count(card // 4) >= 3}


def flushes(hand, rules):
    suits = [card % 4 for card in hand]
    return {card for card in hand if suits.count(card % 4) >= rules["flush_size"]}


def offending(hand, rules):
    return runs(hand, rules) | sets(hand, rules) | flushes(hand, rules)


def is_vodka(hand, rules):
    return not offending(hand, rules)


def value(cards):
    return sum(min(card // 4 + 1, 10) for card in cards)


def subsets(cards):
    """Fewest first, and then lowest first."""
    return [
        set(some) for size in range(len(cards) + 1) for some in combinations(sorted(cards), size)
    ]


def excess_by_brute_force(hand, rules):
    return min(value(gone) for gone in subsets(hand) if is_vodka(hand - gone, rules))


def dearest_vodka(hand, rules, value):
    """For any size: the dearest Vodka so far for each length of the last run and of each suit."""
    if rules["aces_high"]:  # either there is no ace, or one of the ranks below it is missing
        low, gaps = {**rules, "aces_high": False}, [0, *range(14 - rules["run_length"], 13)]
        return max(dearest_vodka({c for c in hand if c // 4 != gap}, low, value) for gap in gaps)
    dearest = {(0, (0, 0, 0, 0)): 0}
    for rank in range(13):
        following = {}
        for kept in subsets({card for card in hand if card // 4 == rank}):
            more = [4 * rank + suit in kept for suit in range(4)]
            for (run, suits), points in dearest.items() if len(kept) < 3 else ():
                key = (run + 1 if kept else 0, tuple(map(sum, zip(suits, more, strict=True))))
                if key[0] < rules["run_length"] and max(key[1]) < rules["flush_size"]:
                    following[key] = max(following.get(key, 0), points + value(kept))
        dearest = following
    return max(dearest.values())


def excess(hand, rules):
    return value(hand) - dearest_vodka(hand, rules, value)


def largest_vodka(hand, rules):
    return dearest_vodka(hand, rules, len)


def count(hand, rules):
    if rules["counting"] == "excess":
        return excess(hand, rules)
    return value(hand if rules["counting"] == "all" else offending(hand, rules))


def fitting(vodka, rules):
    return {card for card in set(range(52)) - vodka if is_vodka(vodka | {card}, rules)}


def best_layoff(hand, vodka, rules):
    choices = subsets(hand & fitting(vodka, rules)) if rules["layoff"] != "none" else [set()]
    if rules["layoff"] == "cumulative":
        choices = [laid for laid in choices if is_vodka(vodka | laid, rules)]
    return min(choices, key=lambda laid: count(hand - laid, rules))
