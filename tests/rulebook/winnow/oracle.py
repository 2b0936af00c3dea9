"""Winnow's tricks, the slow and obvious way. Cards are names, such as '10cu'."""

RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "C", "Q", "K"]


def heft(card):
    return 0 if card.startswith("T") else RANKS.index(card[:-2]) + 1


def tricks(winnow, other, runs):
    """The last play's points from Il Toro, Il Propore and L'Aria."""
    pocket = winnow[-3:]
    hefts = sorted(map(heft, pocket))
    run = len(pocket) == 3 and (runs == "any" or hefts == list(range(hefts[0], hefts[0] + 3)))
    one_suit = any(all(card.endswith(suit) for card in pocket) for suit in ("cu", "co", "sw", "ba"))
    heavier = sum(hefts) > sum(map(heft, other[-3:]))
    return [2 if run and sum(hefts) == 27 else 0, 1 if run and one_suit else 0, 1 if heavier else 0]
