"""Winnow: name tarot cards, and score the last three."""

from simlib.inputs.keywords import Keyword, Takes

SCORE_KEYWORDS = (Keyword("against", Takes.HANDS, "the opponent's winnow."),)
