"""`score`: an itemised valuation."""

import inspect
from collections.abc import Iterable
from typing import Any

import pandas as pd

from simlib import rulebook
from simlib.core.game import Item
from simlib.core.packs import Pack, Written
from simlib.core.setup import Rules, read_rules
from simlib.inputs.errors import InputError, either
from simlib.results.result import Result


def _hands(pack: Pack, against: Written | Iterable[Written] | None) -> list[Any]:
    """One hand or a list of hands, as the latter. A list of single cards is one hand."""
    if isinstance(against, str) or not isinstance(against, Iterable):
        return [] if against is None else [against]
    items = list(against)
    cards = items and all(isinstance(one, str) and len(pack.read(one, True)) == 1 for one in items)
    return [items] if cards else items


def score(
    game: str,
    cards: Written | None = None,
    *,
    against: Written | Iterable[Written] | None = None,
    up: Written | None = None,
    crib: bool = False,
    play: bool = False,
    penalty: bool = False,
    trump: str | None = None,
    points: int | str | None = None,
    sevens: int | str | None = None,
    knocks: int | str | None = None,
    tricks: int | str | None = None,
    defender_points: int | str | None = None,
    rules: Rules = None,
) -> Result:
    """Value a hand, meld, trick or finished deal. Each game takes only its own keywords.

    >>> score("vodka", "3c 4d 5h 7s 7d 9c Jh Jd Ks Kc").total
    12
    """
    found = rulebook.find(game)
    record = read_rules(found, rules)
    keywords = {
        "against": _hands(found.pack(record), against) or None,
        "up": up,
        "crib": crib or None,
        "play": play or None,
        "penalty": penalty or None,
        "trump": trump,
        "points": points,
        "sevens": sevens,
        "knocks": knocks,
        "tricks": tricks,
        "defender_points": defender_points,
    }
    given = {name: value for name, value in keywords.items() if value is not None}
    accepted = list(inspect.signature(found.score).parameters)[2:]
    for name in given:
        if name not in accepted:
            flags = [f"--{word}".replace("_", "-") for word in (name, *accepted)]
            takes = either(flags[1:]) if accepted else "only cards"
            raise InputError(f"{flags[0]} does not apply to {found.name}, which takes {takes}")
    valuation = found.score(record, cards, **given)
    extras = {"category": valuation.category, "winner": valuation.winner}
    verdict: dict[str, Any] = {key: value for key, value in extras.items() if value is not None}
    return Result(
        pd.DataFrame(valuation.items, columns=Item._fields).astype({"points": int}),
        notes=[
            f"{key.title()}: {value}"
            for key, value in {**verdict, "total": valuation.total}.items()
        ],
        game=found.name,
        rules=found.layout.rules.settings(record),
        total=int(valuation.total),
        **verdict,
    )
