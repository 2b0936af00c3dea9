"""A hand at a real table, which the player enters as it happens."""

from collections import Counter
from dataclasses import asdict, dataclass
from functools import cached_property

from simlib.core.moves import Move, read_move
from simlib.core.scene import seat_names
from simlib.core.setup import Setup
from simlib.core.state import OVER
from simlib.history.match_score import match_score_from
from simlib.history.move_text import words_of
from simlib.history.record import Entry, HandRecord
from simlib.history.record_errors import MissingCards, Moment, RecordError, UnusedCards
from simlib.inference.live_record import LiveRecord, Possibility
from simlib.inference.sample_hands import Slot, moves_by_phase, slots_seen
from simlib.inputs.errors import InputError
from simlib.web.draft import move_json
from simlib.web.real_table_errors import error_on_page
from simlib.web.saved_tables import Click, SavedTable
from simlib.web.seat_replay import Json, SeatReplay
from simlib.web.session import Session


@dataclass(frozen=True)
class Question:
    """A card that the player must give before play goes on."""

    text: str
    at: int  # where the answer goes among the clicks
    seat: int | None = None  # who played it; None if it came by chance
    verb: str = ""


def _move_places(clicks: list[Click]) -> list[int]:
    """Where each of the record's entries is among the clicks."""
    return [place for place, click in enumerate(clicks) if click.seat is not None]


class RealTable(Session):
    def __init__(self, setup: Setup, saved: SavedTable) -> None:
        super().__init__(setup, saved)
        self.names = seat_names(setup.players, saved.seat)
        self.slots = slots_seen(setup, saved.seat)
        self._score = match_score_from(setup, saved.seat, saved.scores)
        self._possibilities: list[Possibility] = []
        self._question: Question | None = None
        if saved.deal or not self.slots:
            self.enter(saved.deal, saved.entries, saved.is_over)

    @cached_property
    def _usual_moves(self) -> dict[int, set[int]]:
        return moves_by_phase(self.setup)

    def _read_deal(self, deal: dict[int, str]) -> dict[int, int]:
        """The card in each slot."""
        cards = self.setup.pack.read_apart(*deal.values())
        if any(len(group) != 1 for group in cards):
            raise InputError("each place in the deal takes one card")
        if any(slot.is_always_seen and slot.number not in deal for slot in self.slots):
            raise InputError("some cards of the deal are still to be given")
        return {number: card for number, (card,) in zip(deal, cards, strict=True)}

    def _record(self, deal: dict[int, int], clicks: list[Click]) -> HandRecord:
        setup = self.setup
        sizes = setup.game.hand_sizes(setup.rules, setup.players)
        hands: list[list[int | None]] = [[None] * size for size in sizes]
        cards = []
        entries = []
        for slot in (one for one in self.slots if one.number in deal):
            if slot.holder is None:
                cards.append(deal[slot.number])
            else:
                hands[slot.holder][slot.place] = deal[slot.number]
        for click in clicks:
            if click.seat is None:
                cards += setup.pack.read(click.text, repeats=True)
            elif click.seat < setup.players:
                entries.append(Entry(click.seat, click.text))
            else:
                raise InputError("a move names a seat that is not at this table")
        return HandRecord(
            setup=setup,
            seat=self.saved.seat,
            score=self._score,
            hands=hands,
            cards=cards,
            entries=entries,
        )

    def _repeated_cards(self, deal: dict[int, int], clicks: list[Click], at: Moment) -> set[int]:
        """The cards entered more than once, as far as a move and the cards that came with it."""
        pack = self.setup.pack
        later_moves = _move_places(clicks)[at + 1 :] if isinstance(at, int) else []
        counts = Counter(pack.names[card] for card in deal.values())
        for click in clicks[: min(later_moves, default=None)]:
            counts.update(words_of(click.text, pack))
        return {card for card in pack.cards if counts[pack.names[card]] > 1}

    def _possibilities_before_question(
        self, deal: dict[int, int], clicks: list[Click]
    ) -> list[Possibility]:
        """The table as it was before the moves whose cards are still to be given."""
        for end in reversed(range(len(clicks))):
            try:
                return LiveRecord(self._record(deal, clicks[:end])).possibilities({})
            except RecordError as error:
                if not isinstance(error.cause, MissingCards):
                    raise
        return []

    def _follow(
        self, deal: dict[int, int], clicks: list[Click]
    ) -> tuple[list[Possibility], Question | None]:
        """How the table may stand after the clicks, and any card that must be asked for."""
        try:
            live = LiveRecord(self._record(deal, clicks))
        except RecordError as error:
            if not isinstance(error.cause, MissingCards):
                raise
            text = "Which card came?"
            if error.cause.count > 1:
                text += f" There are {error.cause.count} to give, in the order that they came."
            return self._possibilities_before_question(deal, clicks), Question(text, len(clicks))
        if live.unused_cards:
            raise RecordError(UnusedCards(live.unused_cards))
        if not (card := live.revealed_card):
            return live.possibilities(self._usual_moves), None
        place = _move_places(clicks)[card.entries_before - 1] + 1 if card.entries_before else 0
        text = f"Which card did {self.names[card.mover]} play face down?"
        return self._possibilities_before_question(deal, clicks), Question(
            text, place, card.mover, card.verb
        )

    def enter(self, deal: dict[int, str], clicks: list[Click], is_over: bool) -> None:
        """Take these in place of all that was entered, or change nothing if they cannot be."""
        cards = self._read_deal(deal)
        try:
            found, question = self._follow(cards, clicks)
        except RecordError as error:
            repeated = self._repeated_cards(cards, clicks, error.moment)
            raise error_on_page(error, self._record(cards, clicks), repeated) from None
        if is_over and (question or all(one.turn != OVER for one in found)):
            raise InputError("the hand cannot be over yet")
        is_over = is_over or (not question and all(one.turn == OVER for one in found))
        self._possibilities = [one for one in found if one.turn == OVER or not is_over]
        self._question = question
        self.saved.deal = deal
        self.saved.entries = clicks
        self.saved.is_over = is_over
        self.saved.summary = "Finished" if is_over else "Under way"
        vars(self).pop("_replay", None)

    @cached_property
    def _replay(self) -> SeatReplay:
        """One way that the hand may have gone, by preference one that gives the player the turn."""
        if not self._possibilities:
            raise InputError("give the cards of the deal first")
        seat = self.saved.seat
        best = min(
            self._possibilities,
            key=lambda one: (one.shows_made_up_card, one.turn != seat, one.turn == OVER),
        )
        return SeatReplay(best.history, seat, is_whole=False)

    def hand(self, number: int | None = None) -> SeatReplay:
        if self._question:
            raise InputError("first say which card it was")
        return self._replay

    def _slot(self, slot: Slot) -> Json:
        owner = "Turned up" if slot.holder is None else self.names[slot.holder]
        is_own = slot.holder == self.saved.seat
        return {
            "number": slot.number,
            "group": "Your cards" if is_own else owner,
            "place": slot.place + 1,
            "is_needed": slot.is_always_seen,
            "is_placed": slot.holder is not None and (slot.is_shown or not is_own),
        }

    def _offers(self) -> list[Json]:
        """The moves of each seat that may be to move."""
        offers: dict[int, dict[str, Move]] = {}
        for one in [] if self._question else self._possibilities:
            public = one.history.state.public
            for move in self.setup.moves(public, sorted(one.moves)):
                offers.setdefault(one.turn, {})[str(move)] = move
        return [
            {
                "seat": seat,
                "moves": [
                    move_json(move)
                    for move in sorted(moves.values(), key=lambda move: not move.is_pass)
                ],
            }
            for seat, moves in offers.items()
        ]

    def _verb_before_card(self, click: Click) -> str | None:
        """What stays of a click when its card is corrected. None if it has no card."""
        move = read_move(click.text, 0, 0, self.setup.pack)
        return move.verb if move.card else None

    def state(self) -> Json:
        hand = self._replay if self._possibilities else None
        is_own = hand and not self._question and hand.turn(hand.now) == hand.seat
        return {
            "seat": self.saved.seat,
            "names": self.names,
            "cards": [self.setup.pack.names[card] for card in self.setup.pack.cards],
            "slots": [self._slot(slot) for slot in self.slots],
            "deal": self.saved.deal,
            "entries": [click.model_dump() for click in self.saved.entries],
            "entry_verbs": [self._verb_before_card(click) for click in self.saved.entries],
            "scene": asdict(hand.scene(hand.now)) if hand else None,
            "step": hand.now if hand and is_own else None,
            "question": self._question and asdict(self._question),
            "offers": self._offers(),
            "may_be_over": not self._question
            and any(one.turn == OVER for one in self._possibilities),
            "is_over": self.saved.is_over,
        }
