"""A hand at a real table, which the player enters as it happens."""

from dataclasses import asdict
from functools import cached_property

from simlib.core.moves import UNSEEN_CARD, Move
from simlib.core.scene import seat_names
from simlib.core.setup import Setup
from simlib.core.sheet import Sheet
from simlib.core.state import OVER
from simlib.history import record_format
from simlib.history.move_text import words_of
from simlib.inference.live_record import LiveRecord, Possibility, Slot, moves_by_phase, slots_seen
from simlib.inference.seat_record import CardsNeededError
from simlib.inputs.errors import InputError
from simlib.inputs.toml import TomlDocument
from simlib.web.draft import move_json
from simlib.web.saved_tables import Entry, SavedTable
from simlib.web.seat_replay import Json, SeatReplay
from simlib.web.session import Session

_ADVICE_ON_FILES = ": check them, and the moves before it"


class RealTable(Session):
    def __init__(self, setup: Setup, saved: SavedTable) -> None:
        super().__init__(setup, saved)
        self.names = seat_names(setup.players, saved.seat)
        self.slots = slots_seen(setup, saved.seat)
        self._open: list[Possibility] = []
        self._question: Json | None = None
        record_format.read_opening(setup, self._sheet({}, []))
        if saved.deal or not self.slots:
            self.enter(saved.deal, saved.entries, saved.is_over)

    @cached_property
    def _usual_moves(self) -> dict[int, set[int]]:
        return moves_by_phase(self.setup)

    def _sheet(self, deal: dict[int, str], entries: list[Entry]) -> Sheet:
        setup, seat = self.setup, self.saved.seat
        hands = [[UNSEEN_CARD] * size for size in setup.game.hand_sizes(setup.rules, setup.players)]
        cards = []
        for slot in (one for one in self.slots if one.number in deal):
            if slot.holder is None:
                cards.append(deal[slot.number])
            else:
                hands[slot.holder][slot.place] = deal[slot.number]
        cards += [entry.text for entry in entries if entry.seat is None]
        written = {
            **self.saved.scores,
            "hands": list(map(" ".join, hands)),
            "cards": " ".join(cards),
        }
        return Sheet(TomlDocument(written), {}, "", setup.pack, setup.players, seat, seat)

    def _read(self, deal: dict[int, str], entries: list[Entry]) -> LiveRecord:
        pack = self.setup.pack
        moves = [
            record_format.Entry(
                f"{self.names[one.seat]}'s “{one.text}”", one.seat, words_of(one.text, pack)
            )
            for one in entries
            if one.seat is not None
        ]
        return LiveRecord(self.setup, self._sheet(deal, entries), moves)

    def _check(self, deal: dict[int, str], entries: list[Entry]) -> None:
        self.setup.pack.read(list(deal.values()))
        if any(slot.is_always_seen and slot.number not in deal for slot in self.slots):
            raise InputError("some cards of the deal are still to be given")
        if any(one.seat is not None and one.seat >= self.setup.players for one in entries):
            raise InputError("a move names a seat that is not at this table")

    def _explain(self, error: InputError, deal: dict[int, str], entries: list[Entry]) -> InputError:
        """In the page's words, and with where the card is if that is the trouble."""
        text = str(error).replace(_ADVICE_ON_FILES, "")
        for seat, name in enumerate(self.names):
            text = text.replace(f"seat {seat}", name)
        if "give them in hands" in text:
            return InputError(
                "with these cards the deal would show you another: check the shown cards"
            )
        old = [*self.saved.deal.values(), *(one.text.split()[-1] for one in self.saved.entries)]
        if len(entries) == len(self.saved.entries) + 1 and deal == self.saved.deal:
            card = "".join(entries[-1].text.split()[-1:])
            if card in self.setup.pack.names and card in old:
                text += f". You have already seen {card} elsewhere"
        return InputError(
            text.replace("no deal brings these cards at", "that card cannot have come with")
        )

    def _last_complete_state(self, deal: dict[int, str], entries: list[Entry]) -> list[Possibility]:
        """The table as it was before the moves whose cards are still to be given."""
        for end in reversed(range(len(entries))):
            try:
                return self._read(deal, entries[:end]).possibilities({})
            except CardsNeededError:
                continue
        return []

    def enter(self, deal: dict[int, str], entries: list[Entry], is_over: bool) -> None:
        """Take these in place of all that was entered, or change nothing if they cannot be."""
        question: Json | None = None
        self._check(deal, entries)
        try:
            record = self._read(deal, entries)
            if unused := record.unused_cards:
                raise InputError(f"these moves would not show you {self.setup.pack.write(unused)}")
            found = record.possibilities(self._usual_moves)
            if turned := record.turned_card:
                moves = [at for at, one in enumerate(entries) if one.seat is not None]
                place = moves[turned.entries_before - 1] + 1 if turned.entries_before else 0
                words = f"Which card did {self.names[turned.mover]} play face down?"
                question = {"text": words, "at": place, "seat": turned.mover, "verb": turned.verb}
                found = self._last_complete_state(deal, entries)
        except CardsNeededError as error:
            more = f" There are {error.count} to give, in the order that they came." * (
                error.count > 1
            )
            question = {
                "text": f"Which card came?{more}",
                "at": len(entries),
                "seat": None,
                "verb": "",
            }
            found = self._last_complete_state(deal, entries)
        except InputError as error:
            raise self._explain(error, deal, entries) from None
        if is_over and (question or all(one.turn != OVER for one in found)):
            raise InputError("the hand cannot be over yet")
        is_over = is_over or (not question and all(one.turn == OVER for one in found))
        self._open = [one for one in found if one.turn == OVER or not is_over]
        self._question = question
        self.saved.deal, self.saved.entries, self.saved.is_over = deal, entries, is_over
        self.saved.summary = "Finished" if is_over else "Under way"
        vars(self).pop("_following", None)

    @cached_property
    def _following(self) -> SeatReplay:
        """Of the ways that it may have gone, by preference one that gives the player the turn."""
        if not self._open:
            raise InputError("give the cards of the deal first")
        seat = self.saved.seat
        best = min(
            self._open, key=lambda one: (one.shows_made_up_card, one.turn != seat, one.turn == OVER)
        )
        return SeatReplay(best.history, seat, is_whole=False)

    def hand(self, number: int | None = None) -> SeatReplay:
        if self._question:
            raise InputError("first say which card it was")
        return self._following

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
        for one in [] if self._question else self._open:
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

    def state(self) -> Json:
        hand = self._following if self._open else None
        is_own = hand and not self._question and hand.turn(hand.now) == hand.seat
        return {
            "seat": self.saved.seat,
            "names": self.names,
            "cards": [self.setup.pack.names[card] for card in self.setup.pack.cards],
            "slots": [self._slot(slot) for slot in self.slots],
            "deal": self.saved.deal,
            "entries": [entry.model_dump() for entry in self.saved.entries],
            "scene": asdict(hand.scene(hand.now)) if hand else None,
            "step": hand.now if hand and is_own else None,
            "question": self._question,
            "offers": self._offers(),
            "may_be_over": not self._question and any(one.turn == OVER for one in self._open),
            "is_over": self.saved.is_over,
        }
