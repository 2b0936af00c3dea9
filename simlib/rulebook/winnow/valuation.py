"""The `score` command: what the last play of a winnow scores, trick by trick."""

from simlib.authoring import NO_CARD, TAROT, InputError, Item, Valuation, Written
from simlib.rulebook.winnow.scoring import Pocket, pocket_heft, trick_points
from simlib.rulebook.winnow.state import PLAYS, POCKET, Draw, Rules

TRICKS = ("Il Toro", "Il Propore", "L'Aria")


def pocket_text(pocket: Pocket) -> str:
    return TAROT.write(card for card in pocket if card != NO_CARD)


def _pocket(winnow: list[int], least: int) -> Pocket:
    if not least <= len(winnow) <= PLAYS:
        raise InputError(
            f"a winnow has {least} to {PLAYS} cards, but {TAROT.write(winnow)!r} has {len(winnow)}"
        )
    first, second, third = ([NO_CARD] * POCKET + winnow)[-POCKET:]
    return first, second, third


def score(
    rules: Rules, cards: Written | None, *, against: list[Written] | None = None
) -> Valuation:
    """Score the last play of `cards` against the opponent's winnow, which is empty if not given.

    Each winnow is in the order played.
    """
    if against and len(against) > 1:
        raise InputError(f"against takes one winnow, the opponent's, not {len(against)}")
    texts = cards, against[0] if against else None
    if rules.draw == Draw.REUSABLE:
        own, other = (TAROT.read(text, repeats=True) for text in texts)
    else:
        own, other = TAROT.read_apart(*texts)
    pocket, rival = _pocket(own, 1), _pocket(other, 0)
    hefts = f"heft {pocket_heft(pocket)} against {pocket_heft(rival)}"
    names = (*TRICKS[:-1], f"{TRICKS[-1]} ({hefts})")
    made = trick_points(pocket, rival, rules)
    items = [Item(name, pocket_text(pocket), n) for name, n in zip(names, made, strict=True) if n]
    return Valuation(items or [Item(f"no trick ({hefts})", pocket_text(pocket), 0)], sum(made))
