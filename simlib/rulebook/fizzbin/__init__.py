"""Fizzbin: the game that Captain Kirk made up, made playable."""

from simlib.inputs.keywords import Keyword, Takes

SCORE_KEYWORDS = (Keyword("against", Takes.HANDS, "another player's hand; repeatable."),)
