"""Vodka: gin turned inside out."""

from simlib.inputs.keywords import Keyword, Takes

SCORE_KEYWORDS = (Keyword("against", Takes.HANDS, "the declarer's hand."),)
