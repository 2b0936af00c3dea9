"""A move as a value: what the table calls it, and the one place where its text is made."""

from collections.abc import Iterable
from typing import NamedTuple

from simlib.core.packs import Pack

UNSEEN_CARD = "?"


class MoveName(NamedTuple):
    """What a game calls a move: `MoveName("discard", card)` is written "discard 3h".

    A pass declines to act. The browser makes it for a player who has no other move.
    """

    verb: str
    card: int | None = None
    is_pass: bool = False

    def write(self, pack: Pack) -> str:
        """The text, for a game's own messages."""
        return str(read_move(self, 0, 0, pack))


class Move(NamedTuple):
    """A move in a position. `Setup.move` makes one, and `str` writes it."""

    number: int | None  # as the kernels have it; None if its card was not seen
    phase: int
    verb: str  # all the words before the card, such as "discard" or "take the pile"
    card: str | None  # the card's name, or UNSEEN_CARD; None if the move names no card
    is_pass: bool
    signal: str = ""  # what the viewer was told of a card that he did not see

    def __str__(self) -> str:
        return " ".join(filter(None, [self.verb, self.card, self.signal and f"({self.signal})"]))

    @property
    def is_unseen(self) -> bool:
        return self.number is None


def read_move(name: MoveName | str, number: int | None, phase: int, pack: Pack) -> Move:
    """The move that a game's `move_name` stands for. With no number, its card is left out."""
    if not isinstance(name, MoveName):
        return _read_plain_name(str(name), number, phase, pack)
    verb, card, is_pass = name
    if card is None:
        return Move(number, phase, verb, None, is_pass)
    return Move(number, phase, verb, UNSEEN_CARD if number is None else pack.names[card], is_pass)


def _read_plain_name(name: str, number: int | None, phase: int, pack: Pack) -> Move:
    """The last word is the card, if it is one. "pass" and "no call" are passes."""
    if number is None:
        name = " ".join(UNSEEN_CARD if word in pack.names else word for word in name.split())
    verb, _, last_word = name.rpartition(" ")
    is_pass = name == "pass" or name.startswith("no ")
    if last_word in pack.names or (number is None and last_word == UNSEEN_CARD):
        return Move(number, phase, verb, last_word, is_pass)
    return Move(number, phase, name, None, is_pass)


def write_line(moves: Iterable[Move]) -> str:
    """One seat's moves in a row, with a verb said once: "take the pile; discard 3h 9c Kd"."""
    phrases: list[str] = []
    last_verb = None
    for move in moves:
        if move.card and move.verb == last_verb and not move.signal:
            phrases[-1] += f" {move.card}"
        else:
            phrases.append(str(move))
        last_verb = move.verb if move.card else None
    return "; ".join(phrases)
