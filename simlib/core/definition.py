"""`define_game`: a `Game` from its fields and three functions."""

import inspect
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import fields
from enum import IntEnum
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from simlib.core import bits, helpers, holds
from simlib.core.contract import FUNCTIONS
from simlib.core.facts import BaseFacts, BaseMatchFacts
from simlib.core.game import Game, Strategy
from simlib.core.options import BaseRules, number
from simlib.core.packs import STANDARD, Pack
from simlib.core.records import field
from simlib.core.state import MOST_SEATS, BaseHidden, BasePrivate, BasePublic, BaseStanding, Layout
from simlib.inputs.errors import InputError, unknown

Function = Callable[..., Any]

_MATCH_HANDS = 12  # so that 2, 3, 4 or 6 players deal equally often


class Total(BaseStanding):
    """The usual match score."""

    total: int = field("Points in the match before this hand", holds=holds.count(63, -63))


def _player_counts(players: int | range) -> range:
    counts = range(players, players + 1) if isinstance(players, int) else players
    if not (isinstance(counts, range) and counts and 2 <= counts[0] <= counts[-1] <= MOST_SEATS):
        raise InputError(
            f"players must be a number or a range within 2 to {MOST_SEATS}, "
            f"such as range(2, 5) for 2 to 4, not {players!r}"
        )
    return counts


def _pack_by_rules(pack: int | Pack | Callable[[Any], Pack]) -> Callable[[Any], Pack]:
    if isinstance(pack, int):
        cards = bits.members(pack)
        title = STANDARD.write(cards) if len(cards) <= 8 else f"{len(cards)} cards"
        pack = STANDARD.only(cards, title)
    return pack if callable(pack) else lambda rules: pack


def _with_match_length(rules: type[BaseRules]) -> type[BaseRules]:
    if rules.options().keys() & {"target", "match_hands"}:
        return rules
    length = number(_MATCH_HANDS, 1, 1000, "Hands in a match")
    return type("Rules", (rules,), {"match_hands": length, "__module__": rules.__module__})


def _named_strategies(
    strategies: Iterable[Function] | Mapping[str, Strategy],
) -> Mapping[str, Strategy]:
    if isinstance(strategies, Mapping):
        return strategies
    return {one.__name__: Strategy(one, inspect.getdoc(one) or "") for one in strategies}


def _check_classes(*classes: tuple[object, type]) -> None:
    for given, base in classes:
        if not (isinstance(given, type) and issubclass(given, base)):
            raise InputError(
                f"define_game needs a subclass of {base.__name__} where it has {given!r}: "
                "it takes a title, Public, Private, Hidden, deal, legal and play, in that order"
            )


def define_game(
    title: str,
    public: type[BasePublic],
    private: type[BasePrivate],
    hidden: type[BaseHidden],
    deal: Function,
    legal: Function,
    play: Function,
    *,
    players: int | range = 2,
    pack: int | Pack | Callable[[Any], Pack] = STANDARD,
    moves: type[IntEnum] | None = None,
    phases: type[IntEnum] | None = None,
    rules: type[BaseRules] = BaseRules,
    standing: type[BaseStanding] = Total,
    facts: type[BaseFacts] = BaseFacts,
    match_facts: type[BaseMatchFacts] = BaseMatchFacts,
    strategies: Iterable[Function] | Mapping[str, Strategy] = (),
    **more: Any,
) -> Game:
    """A game in which simlib keeps track of the cards, and derives all that is not given.

    `more` takes any other function of the contract, or argument of `Game`, by its name.
    The docstring of the file that has `play` is the game's summary and its rules.
    """
    _check_classes((public, BasePublic), (private, BasePrivate), (hidden, BaseHidden))
    counts = _player_counts(players)
    name = re.sub(r"[^a-z0-9]+", "_", title.lower()).strip("_")
    given = {"deal": deal, "legal": legal, "play": play, **more}
    parts = {
        part: SimpleNamespace(**{one: given.pop(one) for one in names if one in given})
        for part, names in FUNCTIONS.items()
    }
    accepted = [one.name for one in fields(Game) if one.name not in ("layout", *parts)]
    for key in given.keys() - {*accepted}:
        functions = [one for names in FUNCTIONS.values() for one in names]
        own = define_game.__kwdefaults__ or {}
        raise unknown("argument of define_game", key, dict.fromkeys([*own, *functions, *accepted]))
    if "settle" not in more:
        rules = _with_match_length(rules)
    source = inspect.unwrap(play)
    summary, _, text = inspect.cleandoc(source.__globals__.get("__doc__") or "").partition("\n\n")
    enums = {key: enum for key, enum in (("Move", moves), ("Phase", phases)) if enum}
    usual = {
        "summary": " ".join(summary.split()).rstrip(".") or title,
        "page": Path(source.__code__.co_filename),
        "rules_text": None if "page" in given else f"## How to play\n\n{text}" * bool(text),
        "default_players": counts[0],
        "helpers": {**enums, **helpers.by_name(helpers.rank_of, helpers.suit_of)}
        | given.pop("helpers", {}),
    }
    layout = Layout(name, counts[-1], rules, standing, public, private, hidden, facts, match_facts)
    arguments: dict[str, Any] = parts | usual | given
    return Game(
        title=title,
        players=counts,
        layout=layout,
        pack=_pack_by_rules(pack),
        strategies=_named_strategies(strategies),
        tracks_cards=True,
        **arguments,
    )
