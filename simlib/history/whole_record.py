"""Reading the record of a whole deal: every card as it came, and every move."""

from typing import Any

from simlib.core.chance import LOG
from simlib.core.records import clone
from simlib.core.setup import Setup
from simlib.core.sheet import Sheet
from simlib.engine.stepper import Stepper
from simlib.history.hand import History, after_move
from simlib.history.move_text import Words, match_move, names_of
from simlib.history.record_format import KEYS, Entry, RemarkChecker, entries_of
from simlib.text.words import either


class _Reader:
    def __init__(self, setup: Setup, sheet: Sheet, opening: Any) -> None:
        self.setup = setup
        self.sheet = sheet
        self.remarks = RemarkChecker(setup.game, sheet)
        sizes = setup.game.hand_sizes(setup.rules, setup.players)
        if any(sizes):
            sheet.need("hands")
        self.stack: list[int] = []
        for seat, hand in enumerate(sheet.groups("hands", setup.players)):
            if len(hand) != sizes[seat]:
                reason = f"seat {seat} is dealt {sizes[seat]} cards, not {len(hand)}"
                raise sheet.refuse("hands", reason)
            self.stack += hand
        self.stack += sheet.cards("cards", place=False)  # a reshuffled card can come again
        if len(self.stack) > LOG:
            raise sheet.refuse("cards", f"a record has at most {LOG} cards, not {len(self.stack)}")
        self.stepper = Stepper(setup)
        self.stepper.opening = opening
        self.stepper.deal(self.stack)
        self._check_cards("the deal")
        self.history = History(setup, opening, clone(self.stepper.state))

    def _check_cards(self, moment: str) -> None:
        drawn, names = self.stepper.drawn, self.sheet.pack.names
        for came, written in zip(drawn, self.stack, strict=False):
            if came != written:
                raise self.sheet.refuse(
                    "cards", f"{names[written]} is not there to come at {moment}"
                )
        if (short := self.stepper.state.hidden.chance.drawn - len(self.stack)) > 0:
            raise self.sheet.refuse(
                "cards", f"{moment} needs {short} more in cards. {KEYS['cards']}"
            )

    def _play(self, move: int) -> None:
        self.stepper.play(move)
        self.history = self.history.then(move)

    def read(self, entry: Entry) -> None:
        stepper, (place, seat, words) = self.stepper, entry
        verb: Words = ()
        while words:
            if self.remarks.note(words[0], place, len(self.history.moves)):
                words = words[1:]
                continue
            if stepper.over:
                raise self.sheet.refuse("moves", f"{place} comes after the end of the hand")
            legal = stepper.legal()
            names = names_of(self.setup, stepper.state.public, legal)
            match = match_move(names, words, verb, self.setup.pack)
            if match and seat in (None, stepper.turn):
                verb, words = match.verb, words[match.length :]
                self._play(match.move)
            elif len(legal) == 1:
                self._play(legal[0])
            else:
                choices = either(map(stepper.name, legal))
                reason = f"{place} cannot be made: seat {stepper.turn} can {choices}"
                raise self.sheet.refuse("moves", reason)
            self._check_cards(place.rstrip(","))

    def finish(self, turn: int | None) -> None:
        """Make the forced moves that were left off the end, as far as the cards are known."""
        stepper = self.stepper
        while not stepper.over and stepper.turn != turn and len(legal := stepper.legal()) == 1:
            after = after_move(self.setup.game, stepper.state, legal[0])
            if after.hidden.chance.drawn > len(self.stack):
                break
            self._play(legal[0])
        if turn not in (None, stepper.turn):
            due = "the hand is over" if stepper.over else f"seat {stepper.turn} is to move"
            raise self.sheet.refuse("turn", f"after these moves {due}, not seat {turn}")


def read_whole_record(setup: Setup, sheet: Sheet, opening: Any) -> History:
    """The record may stop before the end of the hand."""
    reader = _Reader(setup, sheet, opening)
    for entry in entries_of(sheet):
        reader.read(entry)
    reader.finish(sheet.turn if sheet.has("turn") else None)
    return reader.remarks.check(reader.history)
