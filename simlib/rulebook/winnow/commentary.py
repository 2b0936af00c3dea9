"""What advice says about a Winnow position, and the reasons that it gives for a move."""

from simlib.authoring import Commentary, Reason, own
from simlib.rulebook.winnow.play import pocket_of
from simlib.rulebook.winnow.state import SEATS, Public
from simlib.rulebook.winnow.valuation import pocket_text


def _describe_table(public: Public) -> str:
    pockets = (
        f"seat {seat} has {public.score[seat]}, with "
        + (
            f"pocket {cards}"
            if (cards := pocket_text(pocket_of(public, seat)))
            else "an empty pocket"
        )
        for seat in range(SEATS)
    )
    return f"At play {public.turns + 1}, {'; '.join(pockets)}."


def _reasons(public: Public, seat: int) -> list[Reason]:
    return [
        Reason("Il Toro", own("toro_points", seat)),
        Reason("Il Propore", own("propore_points", seat)),
        Reason("L'Aria", own("aria_points", seat)),
        Reason("the opponent scores", own("score", 1 - seat)),
    ]


COMMENTARY = Commentary(table=_describe_table, reasons=_reasons)
