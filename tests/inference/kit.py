"""Tables in the middle of a hand."""

import re

import simlib
from simlib import rulebook
from simlib.core.setup import Setup

HIDING = {"winnow": {"draw": "dealt"}}


def midway(game, moves, seed=1, strategy="expert", **settings):
    """After so many moves, or as near as the hand allows, with a choice to be made."""
    t = simlib.table(game, **{"rules": HIDING.get(game), "seed": seed, **settings})
    for _ in range(moves):
        t.play(t.choose(strategy))
        if t.over:
            break
    while len(t.moves) < 2:
        t.undo()
    return t


def cards_in(game, text):
    names = Setup.of(rulebook.find(game)).pack.names
    return {word for word in re.findall(r"[\w?]+", str(text)) if word in names}
