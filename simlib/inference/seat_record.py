"""Reading one seat's record, in which the cards that it did not see are left out.

The reader keeps a whole deal that fits what it has read so far, and has the engine find another
whenever the next move does not suit it. So the record is checked by the game's own rules, and the
reader knows nothing of any game. The cards that it makes up are never shown.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate, islice
from typing import Any

from simlib.core import wide
from simlib.core.chance import LOG
from simlib.core.moves import UNSEEN_CARD
from simlib.core.records import clone
from simlib.core.setup import Setup
from simlib.core.sheet import Sheet
from simlib.core.state import OVER, AnyState
from simlib.engine.view import View
from simlib.history.hand import History, Transition, after_move, cards_held
from simlib.history.move_text import MoveMatch, Words, match_move, names_of, words_of
from simlib.history.observer import Visibility
from simlib.history.record_format import Entry, RemarkChecker, entries_of, read_phase
from simlib.inference.constraints import AT_DEAL, NOW, UNSEEN
from simlib.inference.deal_sampler import FIT_TRIES, DealSampler, FittedGuess, observed_move
from simlib.inputs.errors import InputError
from simlib.text.words import either

_MOST_MOVES = 5000
_PHASES = 12  # that are tried for a move's name
_QUICK_TRIES = 3000
_REDEALS = 200  # in search of a deal that shows no more than the record does
_OTHER_READINGS, _OTHER_READINGS_UNLABELLED, _SHUFFLING = 12, 80, 150
_GAP = re.compile(rf"(?<![^\s,]){re.escape(UNSEEN_CARD)}(?![^\s,])")


def has_gaps(written: object) -> bool:
    """Whether a hand, or any of a list, has a lone ? for a card that was not seen."""
    if isinstance(written, list):
        return any(map(has_gaps, written))
    return bool(_GAP.search(str(written)))


def _with_gaps(sheet: Sheet, key: str, written: object) -> list[int | None]:
    text = " ".join(map(str, written)) if isinstance(written, list) else str(written)
    cards: list[int | None] = []
    with sheet.about(key):
        for part in _GAP.split(text):
            cards += [*sheet.pack.read(part, repeats=True), None]
    return cards[:-1]


class CardsNeededError(InputError):
    """The record leaves out cards that the seat saw come."""

    count = 1


class SeatReader:
    def __init__(self, setup: Setup, sheet: Sheet, opening: Any) -> None:
        self.setup = setup
        self.game = setup.game
        self.sheet = sheet
        self.seat = sheet.seat
        self.sampler = DealSampler.before_the_deal(setup, opening, self.seat)
        self.sampler.constraints.recycled = True  # for all that is known yet
        self.visibility, self.remarks = (
            Visibility(self.game, self.seat),
            RemarkChecker(self.game, sheet),
        )
        written = _with_gaps(sheet, "cards", sheet.document.entries.get("cards", ""))
        self.cards = [card for card in written if card is not None]  # those still to come
        self._pin_hands()
        self.fit = self._deal()

    @property
    def state(self) -> AnyState:
        return self.fit.state

    def history(self, fit: FittedGuess | None = None) -> History:
        return self.sampler.history(self.setup, fit or self.fit)

    def _pin_hands(self) -> None:
        sheet = self.sheet
        sizes = self.game.hand_sizes(self.setup.rules, self.setup.players)
        written = sheet.items("hands", sheet.players) or [""] * sheet.players
        for seat, first in enumerate([0, *accumulate(sizes)][:-1]):
            key = "hands"
            cards = _with_gaps(sheet, "hands", written[seat])
            if seat == self.seat and sizes[seat] and (sheet.has("hand") or not cards):
                sheet.need("hand")
                own = _with_gaps(sheet, key := "hand", sheet.document.entries["hand"])
                if any(card is not None for card in cards) and cards != own:
                    raise sheet.refuse("hands", "hand and hands differ: leave yours out of hands")
                cards = own
            known = {place: card for place, card in enumerate(cards) if card is not None}
            if len(cards) > sizes[seat] or (seat == self.seat and len(known) < sizes[seat]):
                count = len(known) if seat == self.seat else len(cards)
                raise sheet.refuse(key, f"seat {seat} is dealt {sizes[seat]} cards, not {count}")
            sheet.place(key, list(known.values()))
            for place, card in known.items():
                self.sampler.pin(first + place, card)

    def _deal(self) -> FittedGuess:
        """A deal that shows the seat just what the record says."""
        in_hands = int(self.sampler.constraints.slots)
        for key in range(_REDEALS):
            self.fit = self._refit(key, None, "the deal")
            shown = self.visibility.at_deal(self.history().dealt)
            unwritten = [slot for slot in shown if not self.sampler.is_pinned(slot)]
            if all(slot >= in_hands for slot in unwritten):
                self._pin(unwritten, "the deal")
                self.sampler.require(AT_DEAL, View.of(self.state, self.seat), ())
                return self._refit(key, self.fit, "the deal")
        raise self.sheet.refuse(
            "hands",
            "some cards of the others' hands are shown in the deal: give them in hands, each in "
            'its place, like "? ? ? Kc"',
        )

    def _refit(self, key: int, start: FittedGuess | None, moment: str) -> FittedGuess:
        if fit := self.sampler.fit(key, start.guess if start else None):
            return fit
        reason = f"no deal brings these cards at {moment}: check them, and the moves before it"
        raise self.sheet.refuse("cards", reason)

    def _pin(self, slots: list[int], moment: str) -> None:
        """Give the next of the record's cards to the slots that the seat now sees."""
        if not slots:
            return
        if (short := len(slots) - len(self.cards)) > 0:
            reason = f"{moment} needs {short} more in cards: each that you saw come, in order"
            error = CardsNeededError(str(self.sheet.refuse("cards", reason)))
            error.count = short
            raise error
        if max(slots) >= LOG:
            raise self.sheet.refuse("cards", f"a record has at most {LOG} cards drawn")
        for slot in slots:
            self.sampler.pin(slot, self.cards.pop(0))
        self.fit = self._refit(0, self.fit, moment)

    def recent_transition(self, back: int) -> Transition:
        """The last move, or one so many before it."""
        number = len(self.sampler.steps) - 1 - back
        before = self.sampler.state_after(self.fit, number)
        move = int(self.sampler.moves(self.fit)[number])
        return Transition(before, move, after_move(self.game, before, move))

    def _look(self, moment: str, back: int, surely: bool = False) -> None:
        """Whether another's draw was seen can hang on the card, which only his next move tells."""
        if len(self.sampler.steps) <= back:
            return
        made = self.recent_transition(back)
        shown = self.visibility.at_move(made, self.sampler.is_pinned)
        if surely and made.before.public.turn != self.seat:
            face_up = wide.members(made.after.public.face_up)
            shown = {slot: card for slot, card in shown.items() if card in face_up}
        self._pin(list(shown), moment)

    def _try(self, next_step: tuple[int, int, int], tries: int, moment: str) -> bool:
        longer = self.sampler.copy()
        longer.add([next_step])
        if not (fit := longer.fit(len(longer.steps), self.fit.guess, tries)):
            return False
        if len(longer.steps) > _MOST_MOVES:
            raise self.sheet.refuse("moves", f"a record has at most {_MOST_MOVES:,} moves")
        self.sampler, self.fit = longer, fit
        self._look(moment, 1)
        self._look(moment, 0, surely=True)
        return True

    def legal(self, state: AnyState) -> list[int]:
        public = state.public
        if public.turn == OVER:
            return []
        return wide.members(self.game.play.legal(public, state.private[public.turn]))

    def _all_names(self, phase: int) -> dict[int, Words]:
        """Of every move in a phase, since another seat's legal ones depend on its cards."""
        public = clone(self.state.public)
        moves = dict[Words, int]()
        public.phase = phase
        for move in range(128):
            with suppress(LookupError, ValueError):
                moves.setdefault(
                    words_of(str(self.setup.move(public, move)), self.setup.pack), move
                )
        return {move: name for name, move in moves.items()}

    def _readings(self, words: Words, verb: Words) -> dict[MoveMatch, list[int]]:
        """What the words could mean, each with its phases: the present one's first."""
        found: dict[tuple[int, int], tuple[MoveMatch, list[int]]] = {}
        for phase in dict.fromkeys([int(self.state.public.phase), *range(_PHASES)]):
            if match := match_move(self._all_names(phase), words, verb, self.setup.pack):
                found.setdefault((match.move, match.length), (match, []))[1].append(phase)
        return dict(found.values())

    def shuffles(self) -> Iterator[FittedGuess]:
        """Other deals that fit the record as far as it has been read."""
        fit = self.fit._replace(guess=self.fit.guess.copy())
        for key in range(_REDEALS):
            self.sampler.walk(fit, None, key, _SHUFFLING)
            if again := self.sampler.fit(key, fit.guess, 0):
                yield again

    def secret(self, words: Words, seat: int | None, moment: str) -> int | None:
        """Make another seat's secret move, if one is due. Gives the words that it took."""
        public = self.state.public
        legal = self.legal(self.state)
        names = self.setup.pack.names
        if not legal or not self.visibility.is_secret(public, legal[0]):
            return None
        verb = words_of(self.setup.move(public, legal[0]).verb, self.setup.pack)
        mover = int(public.turn)
        said = len(verb) if words[: len(verb)] == verb else 0
        word = "".join(words[said : said + 1])
        move = UNSEEN
        taken = 0
        own = word in names and names.index(word) in cards_held(self.game, self.state, self.seat)
        if seat in (None, mover) and not own:
            went_on = (
                len(self.sampler.steps) and self.recent_transition(0).before.public.turn == mover
            )
            if word in names and (said or seat == mover or went_on):
                move = names.index(word)
            taken = said + 1 if word == UNSEEN_CARD or move != UNSEEN else said
        if not self._try(observed_move(mover, [int(public.phase)], move), FIT_TRIES, moment):
            raise self.sheet.refuse("moves", f"{moment} cannot be made: {self._why_not()}")
        return taken

    def _play_forced_move(self, moment: str) -> bool:
        """Make a move that was left out: one that could have been the only one, such as a pass."""
        own = self.state.public.turn == self.seat
        for fit in [self.fit] if own else [self.fit, *islice(self.shuffles(), _OTHER_READINGS)]:
            public = fit.state.public
            legal = self.legal(fit.state)
            seen = self.game.narration.seen(public, fit.state.private[self.seat])
            if len(legal) == 1 and (legal[0] in seen or legal[0] not in self.setup.pack.cards):
                forced = observed_move(int(public.turn), [int(public.phase)], legal[0])
                return self._try(forced, FIT_TRIES, moment)
        return False

    def _why_not(self) -> str:
        public = self.state.public
        if public.turn == OVER:
            return "the hand is over"
        if public.turn != self.seat:
            return f"seat {public.turn} is to move, and no cards that it could hold allow that"
        names = map(str, self.setup.moves(public, self.legal(self.state)))
        return f"seat {public.turn} can {either(names)}"

    def _open_move(
        self, words: Words, verb: Words, seat: int | None, moment: str
    ) -> MoveMatch | None:
        """Make the move that the words begin with; or, giving None, one that was left out."""
        public, pack = self.state.public, self.setup.pack
        legal = names_of(self.setup, public, self.legal(self.state))
        # Nearly always it suits this deal, or is a card that this deal has put in another place.
        match = match_move(legal, words, verb, pack)
        match = match or match_move(self._all_names(int(public.phase)), words, verb, pack)
        if match and seat in (None, public.turn):
            phases = self._phases_of(match, words, verb)
            if self._try(observed_move(seat, phases, match.move), _QUICK_TRIES, moment):
                return match
        readings = self._readings(words, verb)
        for tries in (_QUICK_TRIES, FIT_TRIES):
            for reading, phases in readings.items():
                if self._try(observed_move(seat, phases, reading.move), tries, moment):
                    return reading
            if tries == _QUICK_TRIES and self._play_forced_move(moment):
                return None
        raise self.sheet.refuse("moves", f"{moment} cannot be made: {self._why_not()}")

    def _phases_of(self, match: MoveMatch, words: Words, verb: Words) -> list[int]:
        """All in which the words would be this move. Later moves may show that it was another."""
        public = clone(self.state.public)
        phases = []
        for phase in {int(public.phase), *range(_PHASES)}:
            public.phase = phase
            with suppress(LookupError, ValueError):
                names = names_of(self.setup, public, [match.move])
                if (same := match_move(names, words, verb, self.setup.pack)) and same[2] == match[
                    2
                ]:
                    phases.append(phase)
        return phases

    def read(self, entry: Entry) -> None:
        place, seat, words = entry
        verb: Words = ()
        while words:
            if self.remarks.note(words[0], place, len(self.sampler.steps)):
                words = words[1:]
            elif (taken := self.secret(words, seat, place)) is not None:
                words = words[taken:]
            elif match := self._open_move(words, verb, seat, place):
                verb, words = match.verb, words[match.length :]

    def ending_at(self, turn: int, phase: int | None) -> DealSampler:
        """The clues so far, and that it is now this seat's turn."""
        ending = self.sampler.copy()
        view = View.of(self.state, self.seat)
        view.public.turn, view.public.phase = turn, phase or 0
        ending.require(NOW, view, ["turn"] if phase is None else ["turn", "phase"], only=True)
        return ending

    def _end_at(self, turn: int, phase: int | None, tries: int) -> bool:
        ending = self.ending_at(turn, phase)
        if fit := ending.fit(0, self.fit.guess, tries):
            self.sampler, self.fit = ending, fit
        return fit is not None

    def finish(self) -> None:
        """Settle whose turn it is, with any moves that were left off the end."""
        sheet, moment = self.sheet, "the last move"
        is_said = sheet.has("turn") or sheet.has("result")
        turn = OVER if sheet.has("result") else sheet.turn
        phase = read_phase(self.game, sheet) if sheet.has("phase") else None
        while not self._end_at(turn, phase, FIT_TRIES // 10 if is_said else _QUICK_TRIES):
            if self.secret((), None, moment) is not None:
                continue
            if self.state.public.turn == self.seat or not self._play_forced_move(moment):
                if is_said:
                    due = "the hand is not over" if turn == OVER else self._why_not()
                    key = "result" if turn == OVER else "turn"
                    raise sheet.refuse(key, f"that cannot be, after these moves: {due}")
                break
        self._look(moment, 0)
        if self.cards:
            unused = self.setup.pack.write(self.cards)
            raise sheet.refuse(
                "cards", f"these moves do not show you {unused}: list only what you saw"
            )

    def only_reading(self, tries: int) -> History:
        """Refuse a record that could tell of two different hands."""
        history = self.history()
        movers = [made.before.public.turn for made in history]
        view = View.of(self.state, self.seat).tobytes()
        for fit in islice(self.shuffles(), tries):
            for made, mover in zip(self.history(fit), movers, strict=True):
                if (other := made.before.public.turn) != mover:
                    name = str(self.setup.move(made.before.public, made.move))
                    raise self._unclear(
                        f"{name!r} could be the move of seat {min(mover, other)} or of seat "
                        f'{max(mover, other)}: write who made it, like "seat {mover}: {name}"'
                    )
            over = OVER == self.state.public.turn == fit.state.public.turn
            if not over and View.of(fit.state, self.seat).tobytes() != view:
                raise self._unclear(
                    "it could end in two ways: give turn and phase, or the next move"
                )
        return history

    def _unclear(self, reason: str) -> InputError:
        return self.sheet.refuse("moves", f"the record is not clear, since {reason}")


def read_seat_record(setup: Setup, sheet: Sheet, opening: Any) -> History:
    """A hand that looks to the seat just as its record says. The unseen cards are made up."""
    reader = SeatReader(setup, sheet, opening)
    for entry in (entries := list(entries_of(sheet))):
        reader.read(entry)
    reader.finish()
    is_labelled = all(entry.seat is not None for entry in entries)
    tries = _OTHER_READINGS if is_labelled else _OTHER_READINGS_UNLABELLED
    return reader.remarks.check(reader.only_reading(tries))
