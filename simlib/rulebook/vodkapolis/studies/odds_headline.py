"""The answer of the shared study `hand-odds`, in this game's words."""

from collections.abc import Mapping

from simlib.findings import percent
from simlib.game_studies import Estimate


def odds_headline(chances: Mapping[str, Estimate]) -> tuple[str, str]:
    return f"{percent(chances['meld'])} of hands are dealt with a meld in them", ""
