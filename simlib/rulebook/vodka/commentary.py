"""What advice says about a Vodka position, and the reasons that it gives for a move."""

import numpy as np

from simlib.authoring import NO_CARD, Commentary, Event, Reason, own
from simlib.rulebook.vodka.scoring import largest_vodka
from simlib.rulebook.vodka.state import Public


def _describe_table(public: Public) -> list[Event]:
    words = "The pile, top card last: " + ("{cards}." if public.pile_size else "empty.")
    return [Event("pile", words, cards=public.pile[: public.pile_size])]


def _reasons(public: Public, seat: int) -> list[Reason]:
    return [
        Reason("makes a Vodka", own("declared", seat), is_rate=True),
        Reason("you score {} points", own("score", seat)),
        Reason("you pay {} points", own("paid", seat)),
    ]


def _face_down_piles(states: np.ndarray) -> dict[str, np.ndarray]:
    cards = states["hidden"]["pile"].astype(np.int64)
    face_down = states["public"]["pile"][:, : cards.shape[1]] == NO_CARD
    return {"pile": (face_down << cards).sum(axis=1)}


def _verdict(public: Public, facts: np.ndarray) -> list[Event]:
    words = "The first to {target} wins, and {seat} has {points}."
    total = public.standing[public.declarer].total
    return [Event("end", words, seat=public.declarer, points=total, target=public.rules.target)]


def _claim(public: Public, seat: int) -> str:
    has_discarded = not public.owed
    is_small_enough = public.hand_size[seat] <= largest_vodka(public.rules)
    return "declares Vodka" if has_discarded and is_small_enough else ""


COMMENTARY = Commentary(
    table=_describe_table,
    reasons=_reasons,
    piles=_face_down_piles,
    pack="talon",
    claim=_claim,
    showdown=True,
    verdict=_verdict,
)
