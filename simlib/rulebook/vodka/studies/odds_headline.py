"""The answer of the shared study `hand-odds`, in this game's words."""

from collections.abc import Mapping

from simlib.findings import one_in, percent
from simlib.game_studies import Estimate


def odds_headline(chances: Mapping[str, Estimate]) -> tuple[str, str]:
    chance = chances["vodka"]
    return f"{percent(chance)} of hands are dealt as a Vodka", f", or {one_in(chance)}"
