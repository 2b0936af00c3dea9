"""The `score` command: a show, or a card in the play, item by item."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

from simlib.authoring import RANKS, STANDARD, InputError, Item, Pack, Valuation, Written, bits
from simlib.rulebook.scribblage import made_up_suits, scoring
from simlib.rulebook.scribblage.state import LIMIT, Rules, ScribbleUp

_LISTED_WAYS = 4  # a sum that can be made in more ways than this gets one line for them all
_RANKS_ALONE = replace(STANDARD, names=tuple(rank for rank in RANKS for _ in range(4)))
_OF_A_KIND = {2: "pair", 6: "three of a kind", 12: "four of a kind"}  # by points


class Terms(NamedTuple):
    """A game's own words for what Scribblage and cribbage name differently."""

    crib: str
    jack_cut: str
    jack_held: str
    up_card: str


def terms(rules: Rules) -> Terms:
    if rules.fifteens:
        return Terms("crib", "his heels", "his nobs", "starter")
    return Terms("scribble", "his scribs", "his scrib", "up card")


class ShowScore(NamedTuple):
    """One thing that scores in a show."""

    name: str
    cards: Sequence[int]
    points: int


def _sum_items(cards: int, rules: Rules) -> list[ShowScore]:
    values = {card: scoring.card_value(card, rules) for card in bits.members(cards)}
    subsets = defaultdict(list)
    for size in range(1 if rules.lone_seven else 2, len(values) + 1):
        for subset in combinations(values, size):
            subsets[sum(values[card] for card in subset)].append(subset)
    items = []
    for total, ways in sorted(subsets.items()):
        points = scoring.sum_points(total, rules)
        if not points or 0 < rules.highest_sum < total:
            continue
        if len(ways) <= _LISTED_WAYS:
            items += [ShowScore(f"sum of {total}", way, points) for way in ways]
        else:
            used = sorted(set().union(*ways))
            items.append(ShowScore(f"{len(ways)} sums of {total}", used, points * len(ways)))
    return items


def _run_items(cards: int, rules: Rules) -> list[ShowScore]:
    items = []
    ranks = scoring.ranks_in_runs(cards, rules)
    while run := scoring.lowest_run(ranks, rules):
        points = scoring.run_points(cards, run)
        length = run.bit_count()
        name = "run" if points == length else f"{points // length} runs"
        items.append(ShowScore(f"{name} of {length}", bits.members(cards & run * 15), points))
        ranks ^= run
    return items


def show_scores(hand: int, up: int, crib: bool, rules: Rules) -> list[ShowScore]:
    items = _sum_items(hand | up, rules)
    for rank in range(13):
        alike = (hand | up) & 15 << 4 * rank
        if points := scoring.pairs(alike):
            items.append(ShowScore(_OF_A_KIND[points], bits.members(alike), points))
    items += _run_items(hand | up, rules)
    if flush := scoring.flush(hand, up, int(crib)):
        items.append(ShowScore("flush", bits.members(flush), flush.bit_count()))
    jacks = bits.members(scoring.matching_jacks(hand, up))
    return items + [ShowScore(terms(rules).jack_held, [jack], 1) for jack in jacks]


def play_scores(trail: int, count: int, rules: Rules) -> list[tuple[str, int, int]]:
    """The last card's scores, without any go: each as a name, the cards it spans, and points."""
    length = -(-int(trail).bit_length() // 4)
    pairs = scoring.trailing_pairs(trail)
    run = scoring.trailing_run(trail, rules)
    scores = [
        (f"count of {count}", length, scoring.sum_points(count, rules) + 2 * (count == LIMIT))
    ]
    if pairs:
        scores.append((_OF_A_KIND[pairs], list(_OF_A_KIND).index(pairs) + 2, pairs))
    return [score for score in [*scores, (f"run of {run}", run, run)] if score[2]]


def _score_play(rules: Rules, cards: list[int], names: Pack) -> Valuation:
    if not cards:
        raise InputError("play needs the cards of one count, in the order played, like '9c 7d 5h'")
    trail = count = 0
    for card in cards:
        trail = scoring.extend_trail(trail, card)
        count = count + scoring.card_value(card, rules)
        if count > LIMIT:
            raise InputError(
                f"{STANDARD.names[card]!r} takes the count to {count}: it may not pass {LIMIT}"
            )
    items = [
        Item(name, names.write(cards[-back:]), points)
        for name, back, points in play_scores(trail, count, rules)
    ]
    nothing = Item("no score", names.write(cards[-1:]), 0)
    return Valuation(items or [nothing], scoring.pegging_points(trail, count, rules))


def _show_items(hand: int, up: int, crib: bool, rules: Rules, names: Pack) -> Iterator[Item]:
    for one in show_scores(hand, up, crib, rules) or [ShowScore("no score", bits.members(hand), 0)]:
        yield Item(one.name, names.write(one.cards), one.points)


def _score_show(
    rules: Rules, cards: list[int], turned: list[int], crib: bool, names: Pack
) -> Valuation:
    if len(cards) != rules.kept:
        raise InputError(
            f"a {terms(rules).crib if crib else 'hand'} in the show has {rules.kept} cards, "
            f"but {STANDARD.write(cards)!r} has {len(cards)}"
            + ("" if turned else f": give the {terms(rules).up_card} as --up")
        )
    if len(turned) != 1 and not 1 <= len(turned) <= 1 + rules.max_calls:
        wanted = f"1 to {1 + rules.max_calls} up cards" if rules.max_calls else "one starter"
        given = f"{STANDARD.write(turned)!r} has {len(turned)}" if turned else "none was given"
        raise InputError(f"--up must be {wanted}, but {given}")
    counted = turned[:1] if crib and rules.scribble_up == ScribbleUp.FIRST else turned
    hand, up = bits.mask_of(cards), bits.mask_of(counted)
    return Valuation(
        _show_items(hand, up, crib, rules, names), scoring.show(hand, up, int(crib), rules)
    )


def _without_suits(whole: Valuation, rules: Rules) -> Valuation:
    """The valuation less anything that its made-up suits scored."""
    items = [item for item in whole.items if item.item not in ("flush", terms(rules).jack_held)]
    return Valuation(items, sum(item.points for item in items), note=made_up_suits.NOTE)


def _read_cards(cards: Written | None, up: Written | None) -> tuple[list[int], list[int], bool]:
    """The hand, the up cards, and whether their suits had to be made up."""
    cards = list(cards) if isinstance(cards, Iterator) else cards
    up = list(up) if isinstance(up, Iterator) else up
    try:
        hand, turned = STANDARD.read_apart(cards, up)
    except InputError:
        if not (made_up := made_up_suits.assign_suits(up, [[cards]])):
            raise
        return STANDARD.read(made_up[1]), STANDARD.read(made_up[0]), True
    return hand, turned, False


def score(
    rules: Rules,
    cards: Written | None,
    *,
    up: Written | None = None,
    crib: bool = False,
    play: bool = False,
) -> Valuation:
    for name, value in ("crib", crib), ("play", play):
        if value not in (True, False):
            raise InputError(f"{name} must be true or false, not {value!r}")
    hand, turned, made_up = _read_cards(cards, up)
    names = _RANKS_ALONE if made_up else STANDARD
    if play and (turned or crib):
        other = "up" if turned else "crib"
        raise InputError(f"{other} belongs to the show: give either {other} or play, not both")
    found = (
        _score_play(rules, hand, names) if play else _score_show(rules, hand, turned, crib, names)
    )
    return _without_suits(found, rules) if made_up else found
