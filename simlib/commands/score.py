"""`score`: an itemised valuation."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

import pandas as pd

from simlib import rulebook
from simlib.commands.plan import Plan, command
from simlib.core.game import Game, Item
from simlib.core.packs import Pack, Written, ranks_alone
from simlib.core.setup import Rules, read_rules
from simlib.inputs.errors import InputError, about
from simlib.results.result import Result
from simlib.rulebook.keywords import Takes, read_keywords
from simlib.text.words import either

F = TypeVar("F", bound=Callable[..., Any])


def _read_hands(pack: Pack, against: Written | Iterable[Written] | None) -> list[Any]:
    """One hand or a list of hands, as the latter. A list of single cards is one hand."""
    if isinstance(against, str) or not isinstance(against, Iterable):
        return [] if against is None else [against]
    items = list(against)
    cards = items and all(isinstance(one, str) and len(pack.read(one, True)) == 1 for one in items)
    return [items] if cards else items


def keywords_of(game: Game) -> dict[str, Takes]:
    """The keywords of the game's `score`, and what each takes.

    One that it does not declare is as in the built-in games, or else a switch or a value.
    """
    declared = rulebook.score_keywords() | read_keywords(game.score_keywords)
    own = list(inspect.signature(game.score).parameters.values())[2:]
    found = {one.name: Takes.NOTHING if one.default is False else Takes.VALUE for one in own}
    return {name: declared[name].takes if name in declared else found[name] for name in found}


def _read_keywords(game: Game, pack: Pack, keywords: Mapping[str, Any]) -> dict[str, Any]:
    accepted = keywords_of(game)
    given = {}
    kinds = {name: keyword.takes for name, keyword in rulebook.score_keywords().items()} | accepted
    for name, value in keywords.items():
        with about(name):
            if kinds.get(name) == Takes.CARDS and isinstance(value, str) and not ranks_alone(value):
                pack.read(value, repeats=True)
            if kinds.get(name) == Takes.HANDS:
                value = _read_hands(pack, value) or None
            if value is None or (kinds.get(name) == Takes.NOTHING and not value):
                continue
            if name not in accepted:
                flags = [f"--{word}".replace("_", "-") for word in (name, *accepted)]
                takes = either(flags[1:]) if accepted else "only cards"
                raise InputError(f"{flags[0]} does not apply to {game.name}, which takes {takes}")
        given[name] = value
    return given


def _add_keywords_to_signature(function: F) -> F:
    """Put the built-in games' keywords in the signature, for `help` and for recipes."""
    signature = inspect.signature(function)
    *own, further = signature.parameters.values()
    for name, takes, _ in rulebook.score_keywords().values():
        default = False if takes == Takes.NOTHING else None
        own.append(inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default))
    vars(function)["__signature__"] = signature.replace(parameters=[*own, further])
    return function


@command
@_add_keywords_to_signature
def score(
    game: str, cards: Written | None = None, *, rules: Rules = None, **keywords: Any
) -> Plan[Result]:
    """Value a hand, meld, trick or finished deal. Each game takes only its own keywords.

    >>> score("vodka", "3c 4d 5h 7s 7d 9c Jh Jd Ks Kc").total
    12
    """
    found = rulebook.find(game)
    record = read_rules(found, rules)
    given = _read_keywords(found, found.pack(record), keywords)
    with about("cards"):
        valuation = found.score(record, cards, **given)
    extras = {"category": valuation.category, "winner": valuation.winner}
    verdict: dict[str, Any] = {key: value for key, value in extras.items() if value is not None}
    result = Result(
        pd.DataFrame(valuation.items, columns=Item._fields).astype({"points": int}),
        notes=[
            *(f"{key.title()}: {value}" for key, value in verdict.items()),
            f"Total: {valuation.total}",
            *filter(None, [valuation.note]),
        ],
        game=found.name,
        rules=found.layout.rules.settings(record),
        total=int(valuation.total),
        **verdict,
    )
    return Plan(
        lambda: result,
        found,
        result.rules,
        metrics=["points", "total"],
        headline=["total"],
        is_seeded=False,
    )
