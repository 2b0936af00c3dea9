"""Avinas: a Lithuanian point-trick game for two partnerships."""

from simlib.inputs.keywords import Keyword, Takes

SCORE_KEYWORDS = (
    Keyword("trump", Takes.SUIT, "the trump suit of a trick."),
    Keyword("points", Takes.VALUE, "the declarers' card points."),
    Keyword("sevens", Takes.VALUE, "sevens shown in the deal."),
    Keyword("knocks", Takes.VALUE, "1 for a knock, 2 with a knock back."),
    Keyword("tricks", Takes.VALUE, "tricks that the declarers took."),
    Keyword("defender_points", Takes.VALUE, "the defenders' points, after a stop."),
)
