"""Kuhn poker with options whose effects are known."""

import sys
from dataclasses import replace

from simlib import register, rulebook
from simlib.authoring import kernel, next_word, number, switch
from tests import outside_games as kuhn
from tests.outside_games import held, legal, match_result, play, result  # noqa: F401

FAIR = {"left": 4, "right": 1}  # with anything else, the first player has a head start


class Rules(kuhn.Rules):
    left: int = number(2, 0, 6, "A head start of how far this is from 4")
    right: int = number(3, 0, 6, "And of how far this is from 1")
    shuffles: int = number(0, 0, 9, "Gives other deals, which are no better for anybody")
    cuts: int = number(0, 0, 9, "Likewise")
    burns: int = number(0, 0, 9, "Likewise")
    green_cloth: int = switch(False, "Changes nothing")


@kernel
def deal(state):
    rules = state.public.rules
    for _ in range(2 * (rules.shuffles + 10 * rules.cuts + 100 * rules.burns)):
        next_word(state.hidden.chance)
    kuhn.deal(state)


@kernel
def settle(state):
    public = state.public
    if public.hand_number == 0:
        public.standing[0].total += abs(public.rules.left - 4) + abs(public.rules.right - 1)
    return kuhn.settle(state)


def planted():
    """Registers it, and gives its name."""
    game = rulebook.find(kuhn.kuhn())
    layout = replace(game.layout, name="planted", rules=Rules)
    return register(replace(game, layout=layout, play=sys.modules[__name__])).name
