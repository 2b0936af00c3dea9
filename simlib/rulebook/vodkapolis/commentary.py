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
    return [
        Reason("goes out", own("went_out", seat), is_rate=True),
        Reason("earns", own("reward", seat)),
        Reason("pays", own("penalty", seat)),
        Reason("leaves the others", lambda facts: np.delete(facts["score"], seat, -1).mean(-1)),
    ]


COMMENTARY = Commentary(table=_describe_table, reasons=_reasons, pack="stock", showdown=True)
