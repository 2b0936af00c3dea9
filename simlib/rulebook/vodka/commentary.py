"""What advice says about a Vodka position, and the reasons that it gives for a move."""

import numpy as np

from simlib.authoring import NO_CARD, Commentary, Event, Reason, own
from simlib.rulebook.vodka.state import Public


def _describe_table(public: Public) -> list[Event]:
    words = "The pile, top card last: " + ("{cards}." if public.pile_size else "empty.")
    return [Event("pile", words, cards=public.pile[: public.pile_size])]


def _reasons(public: Public, seat: int) -> list[Reason]:
    return [
        Reason("declares", own("declared", seat), is_rate=True),
        Reason("scores", own("score", seat)),
        Reason("pays", own("paid", seat)),
    ]


def _face_down_piles(states: np.ndarray) -> dict[str, np.ndarray]:
    cards = states["hidden"]["pile"].astype(np.int64)
    face_down = states["public"]["pile"][:, : cards.shape[1]] == NO_CARD
    return {"pile": (face_down << cards).sum(axis=1)}


COMMENTARY = Commentary(
    table=_describe_table, reasons=_reasons, piles=_face_down_piles, pack="talon", showdown=True
)
