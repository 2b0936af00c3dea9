"""The `score` command: a trick's points and winner, or a finished hand's rams or pips."""

from simlib.authoring import SUIT_SIGNS, InputError, Item, Valuation, Written, plural, whole_number
from simlib.rulebook.avinas import scoring
from simlib.rulebook.avinas.scoring import ALL_POINTS, ENOUGH_POINTS, PACK
from simlib.rulebook.avinas.state import HAND_SIZE, SEATS, Rules

SUIT_NAMES = ("clubs", "diamonds", "hearts", "spades")


def read_suit(text: object) -> int:
    word = str(text).strip().rstrip("\ufe0e\ufe0f")
    for suit, name in enumerate(SUIT_NAMES):
        if word.lower() in (name, name[:-1], *SUIT_SIGNS[suit]):
            return suit
    raise InputError(f"trump must be c, d, h or s, or a suit's name or symbol, not {text!r}")


def _score_trick(cards: list[int], trump: object) -> Valuation:
    if len(cards) != SEATS:
        raise InputError(f"a trick has 4 cards, but {PACK.write(cards)!r} has {len(cards)}")
    if trump is None:
        raise InputError("a trick needs trump, the trump suit: c, d, h or s")
    suit = read_suit(trump)
    best = cards[0]
    for card in cards[1:]:
        if scoring.beaters_of(best, suit) >> card & 1:
            best = card
    items = []
    for card in cards:
        kind = "trump" if scoring.trumps_of(suit) >> card & 1 else "plain card"
        item = f"{kind}, wins the trick" if card == best else kind
        items.append(Item(item, PACK.names[card], scoring.card_points(1 << card)))
    return Valuation(items, sum(item.points for item in items), winner=cards.index(best))


def _losers(made: bool) -> str:
    return "the defenders" if made else "the declarers"


def _score_rams(points: int, sevens: int, knocks: int, tricks: int | None) -> Valuation:
    if knocks and tricks is None and points == ALL_POINTS:
        raise InputError("a knock can fail with all 120 points: give tricks too, from 0 to 8")
    made = tricks == HAND_SIZE if knocks else points >= ENOUGH_POINTS
    contract = "every trick" if knocks else f"{ENOUGH_POINTS} points"
    reason = f"{contract} {'made' if made else 'not made'}, {plural(sevens, 'seven')} shown"
    items = [Item(f"rams to {_losers(made)}: {reason}", "", scoring.rams_for(made, sevens, 0))]
    for before, item in enumerate(["doubled by the knock", "doubled by the knock back"][:knocks]):
        items.append(Item(item, "", scoring.rams_for(made, sevens, before)))
    return Valuation(items, scoring.rams_for(made, sevens, knocks))


def _score_pips(points: int, defender_points: int) -> Valuation:
    made = points >= ENOUGH_POINTS
    held = defender_points if made else points
    pips = scoring.pips_for(made, held)
    return Valuation([Item(f"pips to {_losers(made)}, who hold {held} points", "", pips)], pips)


def score(
    rules: Rules,
    cards: Written | None,
    *,
    trump: object = None,
    points: object = None,
    sevens: object = None,
    knocks: object = None,
    tricks: object = None,
    defender_points: object = None,
) -> Valuation:
    """Score a trick, or a finished hand, whose total is the losers' rams or pips.

    `points` and `tricks` are the declarers'.
    """
    trick = PACK.read(cards)
    if trick or trump is not None:
        if any(value is not None for value in (points, sevens, knocks, tricks, defender_points)):
            raise InputError(
                "give either a trick (cards and trump) or a finished hand (points and sevens, "
                "with any of knocks, tricks and defender_points), not both"
            )
        return _score_trick(trick, trump)
    if points is None or sevens is None:
        raise InputError(
            "give a trick's four cards and trump, or a finished hand's points (0 to 120) "
            "and sevens (0 to 4)"
        )
    won = whole_number("points", points, 0, ALL_POINTS)
    shown = whole_number("sevens", sevens, 0, 4)
    knocked = 0 if knocks is None else whole_number("knocks", knocks, 0, 2)
    if knocked and not shown:
        raise InputError(f"nobody can knock with no seven shown: knocks must be 0, not {knocks!r}")
    taken = None if tricks is None else whole_number("tricks", tricks, 0, HAND_SIZE)
    if taken in (0, HAND_SIZE) and won != (due := ALL_POINTS if taken else 0):
        raise InputError(f"with {taken} tricks, points must be {due}, not {points!r}")
    lost = ALL_POINTS - won
    if defender_points is not None:
        ends_early = knocked if shown else rules.stopping
        name = f"defender_points beside {won} points" + ("" if ends_early else " in a full hand")
        lost = whole_number(name, defender_points, 0 if ends_early else lost, lost)
    return _score_rams(won, shown, knocked, taken) if shown else _score_pips(won, lost)
