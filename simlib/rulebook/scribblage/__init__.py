"""Scribblage: cribbage with sevens for fifteens. Cribbage runs on these kernels too."""

from simlib.inputs.keywords import Keyword, Takes

SCORE_KEYWORDS = (
    Keyword("up", Takes.CARDS, "the up cards, or the starter at cribbage."),
    Keyword("crib", Takes.NOTHING, "the cards are the scribble, or the crib."),
    Keyword("play", Takes.NOTHING, "score the last card of this count."),
)
