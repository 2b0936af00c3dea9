"""True deals under any house rules, played by a mix of random, greedy and expert moves."""

from contextlib import suppress
from random import Random
from typing import NamedTuple

import simlib
from simlib import rulebook
from simlib.inputs.errors import InputError
from simlib.web.catalogue import describe_game

# So that random play ends, and so that many hands end a match.
_LIMITS = {"max_turns": (12, 60), "target": (15, 61), "match_hands": (2, 3), "max_hands": (3, 3)}
_LONG_HANDS = ("avinas", "cribbage", "scribblage", "winnow")  # which need no limit of turns


class TrueGame(NamedTuple):
    game: str
    players: int
    rules: dict
    table: object
    is_match: bool


def _house_rules(game, dice):
    """Each option is changed in one game in four."""
    rules = {}
    for option in describe_game(rulebook.find(game))["options"]:
        name = option["name"]
        if name == "max_turns" and game in _LONG_HANDS and dice.random() < 0.95:
            continue
        if name in _LIMITS:
            rules[name] = str(max(dice.randint(*_LIMITS[name]), option["low"]))
        elif dice.random() > 0.25:
            continue
        elif option["choices"]:
            rules[name] = dice.choice(option["choices"])
        else:
            rules[name] = str(int(option["usual"]) + dice.randint(-2, 2))
    return rules


def true_game(game, number):
    """One hand, or in every third game a match of up to three."""
    dice = Random(f"{game} {number}")
    counts = rulebook.find(game).players
    players, is_match, table = counts[number % len(counts)], dice.random() < 1 / 3, None
    while table is None:
        rules = _house_rules(game, dice)
        with suppress(InputError):  # some house rules do not go together
            table = simlib.table(game, rules, players, is_match, seed=number)
    carelessness = dice.choice([0.05, 0.3, 0.8])
    bots = [*rulebook.find(game).strategies] or ["random"]
    while not table.over:
        is_careless = dice.random() < carelessness
        table.play(table.choose("random" if is_careless else dice.choice(bots)))
    return TrueGame(game, players, rules, table, is_match)
