"""What advice says about a Vodkapolis position, and the reasons that it gives for a move."""

import numpy as np

from simlib.authoring import Commentary, Event, Reason, own
from simlib.rulebook.vodkapolis.state import Public


def _describe_table(public: Public) -> list[Event]:
    words = "The chain, latest card last: " + ("{cards}." if public.chain_size else "empty.")
    return [
        Event("chain", words, cards=public.chain[: public.chain_size]),
        Event("melds", f"Melds on the table: {public.meld_count}."),
    ]


def _reasons(public: Public, seat: int) -> list[Reason]:
    def others_score(facts: np.ndarray) -> np.ndarray:
        return np.asarray(np.delete(facts["score"], seat, -1).mean(-1))

    others = "your opponent scores" if public.players == 2 else "each opponent scores"
    return [
        Reason("goes out", own("went_out", seat), is_rate=True),
        Reason("your melds earn {} points", own("reward", seat)),
        Reason("the cards left in your hand cost {} points", own("penalty", seat)),
        Reason(others + " {} points", others_score),
    ]


def _leaders(public: Public) -> tuple[list[int], int]:
    """The seats with the highest total, and that total."""
    totals = [int(public.standing[seat].total) for seat in range(public.players)]
    return [seat for seat, total in enumerate(totals) if total == max(totals)], max(totals)


def _shared_lead(before: Public, after: Public) -> list[Event]:
    seats, total = _leaders(after)
    if len(seats) == 1 or total < after.rules.target:
        return []
    return [Event("tie", "The lead is shared at {points}, so nobody has won yet.", points=total)]


def _verdict(public: Public, facts: np.ndarray) -> list[Event]:
    (winner,), total = _leaders(public)
    words = "Whoever leads alone with {target} or more wins, and {seat} has {points}."
    return [Event("end", words, seat=winner, points=total, target=public.rules.target)]


COMMENTARY = Commentary(
    table=_describe_table,
    reasons=_reasons,
    pack="stock",
    showdown=True,
    settlement=_shared_lead,
    verdict=_verdict,
)
