"""Vodkapolis 500: rummy in three variables."""

from simlib.inputs.keywords import Keyword, Takes

SCORE_KEYWORDS = (Keyword("penalty", Takes.NOTHING, "the cards were left in hand."),)
