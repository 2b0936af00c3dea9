"""The answer of the shared study `hand-odds`, in this game's words."""

from collections.abc import Mapping

from simlib.findings import percent
from simlib.game_studies import Estimate


def odds_headline(chances: Mapping[str, Estimate]) -> tuple[str, str]:
    def share(*outcomes: str) -> str:
        figures = [chances[outcome] for outcome in outcomes]
        return percent([sum(ends) for ends in zip(*figures, strict=True)])

    return (
        f"Three cards at random make Il Toro {share('toro', 'both')} of the time",
        f", Il Propore {share('propore', 'both')}, and both at once {share('both')}",
    )
