"""The answer of the shared study `hand-odds`, in this game's words."""

from collections.abc import Mapping

from simlib.findings import one_in, percent
from simlib.game_studies import Estimate


def odds_headline(chances: Mapping[str, Estimate]) -> tuple[str, str]:
    some = [sum(ends) for ends in zip(*(chances[count] for count in "1234"), strict=True)]
    all_four = one_in(chances["4"])
    return (
        f"{percent(some)} of deals show a seven, and are played for rams",
        f"; the rest go to the bidding, for pips. The chance of all four is {all_four}",
    )
