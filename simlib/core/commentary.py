"""What a game adds to advice and to a one-seat transcript. Every part has a plain default."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from simlib.core.events import Event


class Reason(NamedTuple):
    """A way in which two moves can differ.

    The words "pegs {} points" read "pegs 1.5 more points (4.0 against 2.5)". A rate's words have
    no gap, and read "makes the contract more often (71% against 58%)".
    """

    words: str
    measure: Callable[[np.ndarray], np.ndarray]  # from facts whose last axis is the seat
    is_rate: bool = False
    always: bool = False  # whether it is told even where the moves hardly differ in it


def own(fact: str, seat: int) -> Callable[[np.ndarray], np.ndarray]:
    """A `Reason.measure` that reads one fact of one seat."""
    return lambda facts: facts[fact][..., seat]


def _default_standing(public: Any, seat: int) -> str:
    fields = public.standing[seat].dtype.names
    if "total" in fields:
        return str(public.standing[seat].total)
    return " and ".join(f"{public.standing[seat][name]} {name}" for name in fields)


def _default_reasons(public: Any, seat: int) -> Sequence[Reason] | None:
    return None


class Remarks(NamedTuple):
    """What players say aloud and write among their moves, though it is no move."""

    pattern: str  # of one word, in lower case
    # (word, public before the last move, that move, public after) -> why it is untrue, or ""
    fault: Callable[[str, Any, int, Any], str]


@dataclass(frozen=True)
class Commentary:
    """A game's own units, reasons and words, for advice and for one seat's transcript."""

    unit: Callable[[Any], str] = lambda public: "points"  # of a hand's worth
    standing: Callable[[Any, int], object] = _default_standing  # a seat's match score, as it is now
    # What lies on the table, as events or as plain text; by default, the cards turned up.
    table: Callable[[Any], Sequence[Event] | str] | None = None
    reasons: Callable[[Any, int], Sequence[Reason] | None] = _default_reasons  # (public, seat)
    # From an array of states, the masks of the unseen cards that are in no hand and not in `pack`.
    piles: Callable[[np.ndarray], Mapping[str, np.ndarray]] = lambda states: {}
    pack: str = "pack"
    remarks: Remarks | None = None
    showdown: bool = False  # whether the cards that the end of a hand is told with are shown to all
    penalties: bool = False  # whether `unit` is what the losers take, as a score below zero
    # (public at a hand's end, and once it is settled) -> what the scores alone do not explain
    settlement: Callable[[Any, Any], Sequence[Event]] = lambda before, after: ()
    # (public once the last hand is settled, the match's facts by seat) -> why it ended so
    verdict: Callable[[Any, np.ndarray], Sequence[Event]] = lambda public, facts: ()
    # (public, private) -> the cards whose place a player most wants to know, by what he calls them
    key_cards: Callable[[Any, Any], Mapping[str, int]] = lambda public, private: {}
    up_card: str = ""  # the game's word for a card that is turned up during the hand
    # From (public, seat) after a seat's move: words for a way in which his hidden cards could have
    # ended the hand with it, such as "declares Vodka"; or "".
    claim: Callable[[Any, int], str] = lambda public, seat: ""
    has_dealer: bool = True  # if not, the seats go by the order of their turns
