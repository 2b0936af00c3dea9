"""The record of a hand, as a value. A file, the page's real table and `record_of` each make one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from simlib.core.moves import Move, write_line
from simlib.core.packs import Pack
from simlib.core.setup import Setup
from simlib.history.move_text import Words, words_of

Hand = Sequence[int | None]  # in the order dealt, with None for each card that was not seen


class MatchScore(NamedTuple):
    """How a match stood before a deal."""

    standing: Mapping[str, Sequence[int]]  # by field of the game's `standing`, and then by seat
    hands_played: int

    @classmethod
    def of(cls, public: Any) -> "MatchScore | None":
        """None for a hand that is played by itself."""
        if not public.in_match:
            return None
        seats = public.standing[: public.players]
        standing = {field: seats[field].ravel().tolist() for field in seats.dtype.names}
        return cls(standing, int(public.hand_number))

    def opening(self, setup: Setup) -> Any:
        """The public state before the deal."""
        public = setup.blank_state(in_match=True).public
        public.hand_number = self.hands_played
        for field, numbers in self.standing.items():
            cells = public.standing[field][: setup.players]
            cells[...] = np.reshape(numbers, cells.shape)
        return public


class Entry(NamedTuple):
    """One move, or several in a row.

    What a person wrote stays text, since which moves it means depends on the position.
    """

    seat: int | None  # None if the record does not say who moved
    moves: str | tuple[Move, ...]

    @property
    def text(self) -> str:
        return self.moves if isinstance(self.moves, str) else write_line(self.moves)

    def words(self, pack: Pack) -> Words:
        if isinstance(self.moves, str):
            return words_of(self.moves, pack)
        words: list[str] = []
        for move in self.moves:
            words += words_of(move.verb, pack)
            if move.card:
                words.append(move.card)
            if move.signal:
                words.append(f"({move.signal})")
        return tuple(words)


@dataclass(frozen=True, kw_only=True)
class HandRecord:
    """What is said to have happened in a hand. Only playing it through shows whether it can have.

    The fields from `turn` on tell how the hand stands after the last entry. Each may be unsaid.
    """

    setup: Setup
    seat: int | None  # whose record it is; a whole deal need not say
    is_whole: bool = False  # whether it has every card, and not just those that `seat` saw
    has_suits: bool = True  # otherwise they are made up, and the entries and `shown` give ranks
    score: MatchScore | None = None
    hands: Sequence[Hand]  # by seat, each as long as the game deals it
    cards: Sequence[int] = ()  # those that came by chance after the hands, in order
    entries: Sequence[Entry] = ()
    turn: int | None = None
    phase: int | None = None
    shown: Sequence[Sequence[int]] = ()  # by seat, the cards shown at the end; or nothing
    result: Sequence[int] | None = None  # each seat's points, if the hand is over

    def public_before_deal(self) -> Any:
        """The public state before the deal."""
        return self.score.opening(self.setup) if self.score else self.setup.blank_state().public
