"""`score`: an itemised valuation."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import Any, TypeVar

from simlib import rulebook
from simlib.commands.plan import Plan, instant_command
from simlib.core.game import Game
from simlib.core.packs import Pack, Written, ranks_alone
from simlib.core.setup import Rules, merge_rules, read_rules
from simlib.inputs.errors import InputError, about
from simlib.results.result import Result
from simlib.results.score import Score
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


@lru_cache(64)
def keywords_of(game: Game) -> Mapping[str, Takes]:
    """The keywords of the game's `score`, and what each takes.

    One that it does not declare is as in the built-in games, or else a switch or a value.
    """
    declared = rulebook.score_keywords() | read_keywords(game.score_keywords)
    own = list(inspect.signature(game.score).parameters.values())[2:]
    found = {one.name: Takes.NOTHING if one.default is False else Takes.VALUE for one in own}
    return {name: declared[name].takes if name in declared else found[name] for name in found}


class _Scorer:
    """A game's `score` under some rules, with all that does not depend on the cards done once."""

    def __init__(self, game: Game, rules: Rules) -> None:
        self.game = game
        self._rules = read_rules(game, rules)
        self._settings = game.layout.rules.settings(self._rules)
        self._pack = game.pack(self._rules)
        self._accepted = keywords_of(game)
        known = {name: keyword.takes for name, keyword in rulebook.score_keywords().items()}
        self._kinds = {**known, **self._accepted}

    def _read_keywords(self, keywords: Mapping[str, Any]) -> dict[str, Any]:
        given = {}
        for name, value in keywords.items():
            kind = self._kinds.get(name)
            if kind is Takes.HANDS:
                with about(name):
                    value = _read_hands(self._pack, value) or None
            if value is None or (kind is Takes.NOTHING and not value):
                continue
            if name not in self._accepted:
                flags = [f"--{word}".replace("_", "-") for word in (name, *self._accepted)]
                takes = either(flags[1:]) if self._accepted else "only cards"
                with about(name):
                    raise InputError(
                        f"{flags[0]} does not apply to {self.game.name}, which takes {takes}"
                    )
            given[name] = value
        return given

    def _check_cards(self, keywords: Mapping[str, Any]) -> None:
        for name, value in keywords.items():
            if (
                self._kinds[name] is Takes.CARDS
                and isinstance(value, str)
                and not ranks_alone(value)
            ):
                with about(name):
                    self._pack.read(value, repeats=True)

    def score(self, cards: Written | None, keywords: Mapping[str, Any]) -> Score:
        given = self._read_keywords(keywords)
        try:
            valuation = self.game.score(self._rules, cards, **given)
        except InputError:
            self._check_cards(given)  # so that the argument at fault is named
            with about("cards"):
                raise
        return Score(self.game.name, self._settings, valuation)


@lru_cache(64)
def _cached_scorer(game: Game | str, rules: tuple[tuple[str, type, object], ...]) -> _Scorer:
    """Each rule has its type, since 1 and True are one key."""
    found = rulebook.find(game) if isinstance(game, str) else game
    return _Scorer(found, {key: value for key, _, value in rules})


def _scorer(name: str, rules: Rules) -> _Scorer:
    """A game of the user's is looked up each time, since it may have been edited."""
    game = name if isinstance(name, str) and name in rulebook.GAMES else rulebook.find(name)
    if rules is None:
        return _cached_scorer(game, ())
    written = merge_rules(rules)
    if not all(type(value) in (str, int, bool) for value in written.values()):
        return _Scorer(rulebook.find(name), rules)
    return _cached_scorer(game, tuple((key, type(value), value) for key, value in written.items()))


def _add_keywords_to_signature(function: F) -> F:
    """Put the built-in games' keywords in the signature, for `help` and for recipes."""
    signature = inspect.signature(function)
    *own, further = signature.parameters.values()
    for name, takes, _ in rulebook.score_keywords().values():
        default = False if takes == Takes.NOTHING else None
        own.append(inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default))
    vars(function)["__signature__"] = signature.replace(parameters=[*own, further])
    return function


def _score_now(
    game: str, cards: Written | None = None, *, rules: Rules = None, **keywords: Any
) -> Result:
    return _scorer(game, rules).score(cards, keywords)


@instant_command(_score_now)
@_add_keywords_to_signature
def score(
    game: str, cards: Written | None = None, *, rules: Rules = None, **keywords: Any
) -> Plan[Result]:
    """Value a hand, meld, trick or finished deal. Each game takes only its own keywords.

    The `total` is:

    - Vodka: the hand's count, after lay-offs on the declarer's hand in `against`, without the
      bonus.
    - Scribblage and cribbage: the show, with the cards in `up`, and of the crib with `crib`. With
      `play`, it is the last card of that count, without any go.
    - Fizzbin: the first hand's points at the showdown. `against` is one hand or a list of hands.
    - Avinas: a trick's points, with its `winner` from 0. With `points`, it is a finished hand's
      rams or pips.
    - Vodkapolis: the reward for one meld laid in this order, or with `penalty` the cost of cards
      left in hand.
    - Winnow: the points for the last card played.

    >>> score("vodka", "3c 4d 5h 7s 7d 9c Jh Jd Ks Kc").total
    12
    """
    scorer = _scorer(game, rules)
    result = scorer.score(cards, keywords)
    return Plan(
        lambda: result,
        scorer.game,
        result.rules,
        metrics=["points", "total"],
        headline=["total"],
        is_seeded=False,
    )
