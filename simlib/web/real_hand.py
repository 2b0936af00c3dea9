"""How a hand at a real table stands after what has been entered, and what the player is asked."""

from dataclasses import dataclass, field
from functools import cached_property

from simlib.core.scene import seat_names
from simlib.core.state import OVER
from simlib.history.hand import History, cards_held
from simlib.history.known import Unshown
from simlib.history.record import HandRecord
from simlib.history.record_errors import MissingCards, RecordError, UntoldCard
from simlib.inference.live_record import LiveRecord
from simlib.inference.next_moves import Possibility, Usual, possibilities
from simlib.inference.seat_reader import SeatReader
from simlib.inference.seat_record import finish_record
from simlib.inputs.errors import InputError
from simlib.web.entered_hand import Seating, move_places, record_from
from simlib.web.real_table_errors import error_on_page
from simlib.web.saved_tables import EnteredHand
from simlib.web.seat_replay import SeatReplay


@dataclass(frozen=True)
class Question:
    """A card that the player must give before play goes on."""

    text: str
    at: int  # where the answer goes among the clicks
    seat: int | None = None  # who played it; None if it came by chance
    verb: str = ""
    replaces: bool = False  # whether the answer takes the place of the click that is there


@dataclass(frozen=True)
class Claim:
    """A way in which the last mover may have ended the hand, by cards that only he knows."""

    words: str
    cards: Unshown


@dataclass
class RealHand:
    seating: Seating
    options: list[Possibility] = field(default_factory=list)  # for a question, those before it
    question: Question | None = None
    claim: Claim | None = None
    finished: History | None = None

    @property
    def own_turn(self) -> Possibility | None:
        options = [] if self.question else self.options
        return next((one for one in options if one.turn == self.seating.seat), None)

    @cached_property
    def on_show(self) -> History | None:
        """The way that the hand may have gone which takes the least for granted."""
        going_on = [one for one in self.options if one.turn != OVER]
        return self.finished or next((one.history for one in going_on or self.options), None)

    @cached_property
    def for_advice(self) -> SeatReplay:
        """By preference, a way that gives the player the turn."""
        if self.question:
            raise InputError("first say which card it was")
        if not (history := self.own_turn.history if self.own_turn else self.on_show):
            raise InputError("give the cards of the deal first")
        return SeatReplay(history, self.seating.seat)


class HandFollower:
    """Follows one hand as it is entered."""

    def __init__(self, seating: Seating, usual: Usual) -> None:
        self.seating = seating
        self._usual = usual
        self._live = LiveRecord()
        self._names = seat_names(seating.setup.players, seating.seat)

    def follow(self, entered: EnteredHand) -> RealHand:
        """It raises `InputError` if the entries cannot be."""
        record = record_from(self.seating, entered)
        try:
            return self._hand(entered, record)
        except RecordError as error:
            numbers = [place + 1 for place in move_places(entered.entries)]
            if not isinstance(error.cause, MissingCards | UntoldCard):
                raise error_on_page(error, record, numbers) from None
            if entered.is_over:
                raise InputError("the hand cannot be over yet") from None
            return RealHand(
                self.seating, self._before_question(entered), self._ask(error.cause, entered)
            )

    def _hand(self, entered: EnteredHand, record: HandRecord) -> RealHand:
        reader = self._live.read(record)
        if not entered.is_over:
            options = possibilities(reader, self._usual)
            claim = self._claim(reader)
            if claim or any(one.turn != OVER for one in options):
                return RealHand(self.seating, options, claim=claim)
        return RealHand(self.seating, finished=finish_record(reader, record, is_over=True))

    def _claim(self, reader: SeatReader) -> Claim | None:
        deal = reader.deal
        game = deal.setup.game
        mover = deal.last_mover()
        if mover is None or mover == deal.seat:
            return None
        if not (words := game.commentary.claim(deal.state.public, mover)):
            return None
        hand = cards_held(game, deal.state, mover)
        cards = Unshown(mover, len(hand), sorted(hand & deal.seen), "")
        is_known = len(cards.known) == cards.size
        return None if is_known else Claim(f"{self._names[mover]} {words}", cards)

    def _before_question(self, entered: EnteredHand) -> list[Possibility]:
        """The table as it was before the moves whose cards are still to be given."""
        for end in reversed(range(len(entered.entries))):
            record = record_from(
                self.seating, EnteredHand(deal=entered.deal, entries=entered.entries[:end])
            )
            try:
                reader = self._live.read(record)
            except RecordError as error:
                if not isinstance(error.cause, MissingCards | UntoldCard):
                    raise
            else:
                return possibilities(reader, None)
        return []

    def _ask(self, cause: MissingCards | UntoldCard, entered: EnteredHand) -> Question:
        if isinstance(cause, MissingCards):
            return Question(self._which_card(cause), len(entered.entries))
        places = move_places(entered.entries)
        text = f"Which card did {self._names[cause.seat]} play face down?"
        if cause.entry is not None:
            return Question(text, places[cause.entry], cause.seat, cause.verb, replaces=True)
        at = places[cause.entries_before - 1] + 1 if cause.entries_before else 0
        return Question(text, at, cause.seat, cause.verb)

    def _which_card(self, cause: MissingCards) -> str:
        if cause.drawer is not None:
            drawer = "you" if cause.drawer == self.seating.seat else self._names[cause.drawer]
            text = f"Which card did {drawer} draw?"
        elif name := self.seating.setup.game.commentary.up_card:
            text = f"Which card is the {name}?"
        else:
            text = "Which card was turned up?"
        more = f" There are {cause.count} to give, in the order that they came."
        return text + more * (cause.count > 1)
