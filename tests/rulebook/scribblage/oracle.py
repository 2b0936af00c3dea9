"""Scribblage and cribbage scored the slow, obvious way. `rules` is a dict of options."""

from itertools import combinations

import numpy as np

import simlib

CRIBBAGE = {"courts": "ten", "cribbage": True}
JACK = 11


def rank(card):
    return card // 4 + 1


def value(card, rules):
    return min(rank(card), 10) if rules.get("courts") == "ten" else rank(card)


def sum_points(total, rules):
    if rules.get("cribbage"):
        return 2 if total == 15 else 0
    return total // 7 if total % 7 == 0 else 0


def is_run(cards, rules):
    ranks, step = sorted(map(rank, cards)), 1 if rules.get("cribbage") else 2
    return len(ranks) >= 3 and ranks == [ranks[0] + step * n for n in range(len(ranks))]


def show(hand, up, crib, rules):
    cards, points = [*hand, *up], 0
    for size in range(1, len(cards) + 1):
        for subset in combinations(cards, size):
            total = sum(value(card, rules) for card in subset)
            too_high = 0 < rules.get("highest_sum", 0) < total
            if not too_high and (size > 1 or rules.get("lone_seven", True)):
                points += sum_points(total, rules)
            if size == 2 and rank(subset[0]) == rank(subset[1]):
                points += 2
            if is_run(subset, rules) and not any(is_run([*subset, c], rules) for c in cards):
                points += size
    up_suits = [card % 4 for card in up]
    if len({card % 4 for card in hand}) == 1:
        extra = up_suits.count(hand[0] % 4)
        if extra or not crib:
            points += len(hand) + extra
    return points + sum(rank(card) == JACK and card % 4 in up_suits for card in hand)


def count_of(cards, rules):
    return sum(value(card, rules) for card in cards)


def pegged(cards, rules):
    """The last card of a count, without any go."""
    count = count_of(cards, rules)
    tails = [cards[-size:] for size in range(1, len(cards) + 1)]
    alike = max(len(tail) for tail in tails if len(set(map(rank, tail))) == 1)
    run = max((len(tail) for tail in tails if is_run(tail, rules)), default=0)
    return sum_points(count, rules) + 2 * (count == 31) + [0, 0, 2, 6, 12][alike] + run


def random_count(rng, rules):
    """The cards of a legal count, often low and close together, so that long runs turn up."""
    low = rng.choice([0, 0, 0, rng.randrange(11)])
    ranks = range(low, 13, rng.choice([1, 2]))[: rng.choice([2, 3, 4, 5, 6, 7, 13])]
    suits = rng.choice([1, 4])
    pack = [4 * place + suit for place in ranks for suit in range(suits)]
    rng.shuffle(pack)
    cards = []
    for card in pack:
        if count_of([*cards, card], rules) <= 31:
            cards.append(card)
    return cards


def scoring_events(plays, hands, crib, up, rules):
    """Each (seat, points) of a whole hand in order, given the (seat, card) of every play."""
    dealer = len(hands) - 1
    if rank(up[0]) == JACK:
        yield dealer, 2 if rules.get("cribbage") else 1
    left, down, turn = [set(hand) for hand in hands], [], dealer - 1
    for seat, card in plays:
        assert seat == turn
        left[seat].remove(card)
        down.append(card)
        assert count_of(down, rules) <= 31
        yield seat, pegged(down, rules)
        order = [(seat + place) % len(hands) for place in range(1, len(hands) + 1)]
        able = [s for s in order if any(count_of([*down, c], rules) <= 31 for c in left[s])]
        if not able:
            yield seat, int(count_of(down, rules) < 31)
            down, able = [], [s for s in order if left[s]]
        turn = able[0] if able else None
    assert turn is None
    for seat, hand in enumerate(hands):
        yield seat, show(hand, up, False, rules)
    yield dealer, show(crib, up[:1] if rules.get("scribble_up") == "first" else up, True, rules)


def prospect_errors(setup, totals, matches=3000):
    """By seat: `prospects` with seat 0 to deal next, less the share of expert matches won."""
    state, players = setup.blank_state(in_match=True), setup.players
    state.public.standing["total"][:players] = totals
    estimates = [setup.game.outlook.prospects(state, seat) for seat in range(players)]
    position = {"scores": np.roll(totals, -1).tolist()}
    table = {"rules": setup.settings, "players": players}
    run = simlib.simulate(setup.game.name, position=position, matches=matches, seed=1000, **table)
    return estimates - np.roll(run.table.query("metric == 'win'")["value"], 1)
