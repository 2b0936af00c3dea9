"""A table that the page has open: what all the kinds share, and an opened record."""

from dataclasses import replace

from simlib.advice.line_cost import LineCost
from simlib.advice.review import Decision, Reviewer
from simlib.core.setup import Setup
from simlib.history.record_format import as_dict, as_toml
from simlib.history.recording import record_of
from simlib.inference.record_reader import read_record
from simlib.inputs.errors import InputError
from simlib.inputs.toml import TomlDocument
from simlib.web.line_words import line_in_words
from simlib.web.saved_tables import SavedTable
from simlib.web.seat_replay import Json, SeatReplay


def _price_key(hand: SeatReplay, decision: Decision) -> tuple[object, ...]:
    """All that a price depends on."""
    step = decision.step
    return hand.view(step).tobytes(), *(one.move for one in hand.past[:step]), decision.draft.line


class Session:
    def __init__(self, setup: Setup, saved: SavedTable) -> None:
        self.setup, self.saved = setup, saved
        self._prices: dict[tuple[object, ...], LineCost] = {}

    def hand(self, number: int | None = None) -> SeatReplay:
        """The hand with this number; by default the one on show."""
        raise NotImplementedError

    def state(self) -> Json:
        """All that the page needs to show this table."""
        raise NotImplementedError

    def undo(self) -> None:
        raise InputError("that cannot be done at this kind of table")

    def deal(self) -> None:
        """Go on to the next hand."""
        raise InputError("that cannot be done at this kind of table")

    def finished_hand(self, number: int) -> SeatReplay:
        if not (hand := self.hand(number)).is_over:
            raise InputError("a hand can be reviewed once it is over")
        return hand

    def price(self, hand: SeatReplay, decision: Decision) -> LineCost:
        """What a decision lost. The answer is kept, for the review to add up."""
        key = _price_key(hand, decision)
        if key not in self._prices:
            self._prices[key] = Reviewer().price(decision)
        return self._prices[key]

    def prices(self, hand: SeatReplay) -> list[LineCost]:
        """Of all the hand's decisions. Any that a restart has lost are worked out again."""
        return [self.price(hand, decision) for decision in hand.decisions()]

    def review(self, number: int) -> Json:
        hand = self.finished_hand(number)
        steps = range(hand.now + 1)
        can_turn_up = hand.is_whole and hand.is_over
        return {
            "frames": [hand.frame(step) for step in steps],
            "face_up": [hand.frame(step, True)["scene"]["seats"] for step in steps if can_turn_up],
            "decisions": [
                {"step": one.step, "length": len(one.draft.line), "text": line_in_words(one.draft)}
                for one in hand.decisions()
            ],
            "scoring": hand.scoring() if hand.is_over else [],
        }

    def record(self, number: int | None = None) -> str:
        """The hand as TOML: with every card once it is over, and until then only those seen."""
        hand = self.hand(number)
        if hand.is_over and hand.is_whole:
            record = replace(record_of(hand.history, None), seat=hand.seat)
        else:
            record = record_of(hand.history, hand.seat)
        return as_toml(as_dict(record))


class OpenedRecord(Session):
    def __init__(self, setup: Setup, saved: SavedTable) -> None:
        super().__init__(setup, saved)
        recorded = read_record(setup, TomlDocument(saved.record, "the record"))
        self._history = recorded.history
        self._is_whole = recorded.is_whole
        self._written_seat = recorded.seat or 0
        self._hand = SeatReplay(recorded.history, saved.seat)

    def hand(self, number: int | None = None) -> SeatReplay:
        return self._hand

    def finished_hand(self, number: int) -> SeatReplay:
        return self._hand

    def sit(self, seat: int) -> None:
        if not self._is_whole or seat >= self.setup.players:
            raise InputError("this record does not have that seat's cards")
        self.saved.seat, self._hand = seat, SeatReplay(self._history, seat)

    def state(self) -> Json:
        return {"seat": self.saved.seat, "seats": self.setup.players if self._is_whole else 0}

    def record(self, number: int | None = None) -> str:
        """As it was opened, unless it is now seen from another seat."""
        if self.saved.seat == self._written_seat:
            return as_toml(self.saved.record)
        return as_toml(as_dict(replace(record_of(self._history, None), seat=self.saved.seat)))
