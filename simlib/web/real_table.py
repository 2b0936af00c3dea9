"""A table of real cards, whose hands the player enters as they happen."""

from contextlib import suppress
from dataclasses import asdict, replace

from simlib.core.moves import Move, read_move
from simlib.core.scene import seat_names
from simlib.core.setup import Setup
from simlib.core.state import OVER
from simlib.history.hand import History
from simlib.history.known import KnownEnding, Unshown
from simlib.history.match_score import match_score_from
from simlib.history.record import MatchScore
from simlib.history.record_format import as_dict, as_toml
from simlib.history.recording import record_of
from simlib.history.transcript import stepper_at_deal
from simlib.inference.sample_hands import Slot, moves_by_phase, slots_seen
from simlib.inputs.errors import InputError
from simlib.web.draft import move_json
from simlib.web.ending import ending_of
from simlib.web.entered_hand import Seating, wider_corrections
from simlib.web.real_hand import HandFollower, RealHand
from simlib.web.saved_tables import Click, EarlierHand, EnteredHand, SavedTable
from simlib.web.seat_replay import Json, SeatReplay, scene_after
from simlib.web.session import Session


def _only_adds_to(new: EnteredHand, old: EnteredHand) -> bool:
    is_start_kept = new.deal == old.deal and new.entries[: len(old.entries)] == old.entries
    return is_start_kept and len(new.entries) > len(old.entries) and not old.is_over


class RealTable(Session):
    def __init__(self, setup: Setup, saved: SavedTable) -> None:
        super().__init__(setup, saved)
        self.notice = ""  # of what the last change did, beyond what was asked
        self._first_score = match_score_from(setup, saved.seat, saved.scores)
        self._earlier: dict[int, SeatReplay] = {}
        self._usual = moves_by_phase(setup)
        self._take_seat()

    def _seating(self, number: int) -> Seating:
        """The deal passes to the left after each hand."""
        seat = (self.saved.seat - number) % self.setup.players
        score = self._first_score
        if score and number:
            standing = self.saved.earlier_hands[number - 1].standing_after
            score = MatchScore(standing, score.hands_played + number)
        return Seating(self.setup, seat, score, slots_seen(self.setup, seat))

    def _take_seat(self) -> None:
        self.seating = self._seating(self.saved.hand)
        self._follower = HandFollower(self.seating, self._usual)
        self._hand = RealHand(self.seating)
        if self.saved.deal or not self.seating.slots:
            self._keep(self.saved.entered, self._follower.follow(self.saved.entered))

    def _keep(self, entered: EnteredHand, hand: RealHand) -> None:
        self._hand = hand
        self.saved.entered = entered.model_copy(update={"is_over": hand.finished is not None})

    def _follow_correction(self, entered: EnteredHand) -> tuple[EnteredHand, RealHand]:
        """A card that was misread may have been entered in several places, and is mended in all."""
        try:
            return entered, self._follower.follow(entered)
        except InputError:
            for wider, notice in wider_corrections(self.saved.entered, entered, self.setup.pack):
                with suppress(InputError):
                    hand = self._follower.follow(wider)
                    self.notice = notice
                    return wider, hand
            raise

    def enter(self, entered: EnteredHand) -> None:
        """Take this in place of all that was entered, or change nothing if it cannot be."""
        before = self.saved.entered
        is_corrected = (entered.deal, entered.entries) != (before.deal, before.entries)
        # A correction may put off an ending that came by itself.
        is_over = entered.is_over and not (is_corrected and self._has_ended_by_itself)
        is_over = is_over or bool(entered.shown) or entered.result is not None
        entered = entered.model_copy(update={"is_over": is_over})
        self._keep(*self._follow_correction(entered))
        if self.saved.entered != before:
            is_plain = _only_adds_to(self.saved.entered, before)
            self.saved.before_change = None if is_plain else before

    @property
    def _has_ended_by_itself(self) -> bool:
        saved = self.saved
        entries_alone = EnteredHand(deal=saved.deal, entries=saved.entries)
        return saved.is_over and self._follower.follow(entries_alone).finished is not None

    @property
    def _can_undo(self) -> bool:
        saved = self.saved
        return bool(saved.before_change or saved.entries or saved.earlier_hands)

    def undo(self) -> None:
        """Take back a correction, or else the last entry, or else the passing of the deal."""
        saved = self.saved
        if not self._can_undo:
            raise InputError("there is nothing to take back")
        if saved.before_change:
            saved.entered, saved.before_change = saved.before_change, None
        elif saved.entries:
            saved.entered = EnteredHand(deal=saved.deal, entries=saved.entries[:-1])
        else:
            saved.entered = saved.earlier_hands.pop().entered
            saved.hand -= 1
            self._earlier.pop(saved.hand, None)
        self._take_seat()

    @property
    def _ending(self) -> KnownEnding | None:
        history = self._hand.finished
        return history.known.ending if history and history.known else None

    def deal(self) -> None:
        """Go on to the next hand, with any match score carried."""
        history, ending, saved = self._hand.finished, self._ending, self.saved
        if not (history and ending):
            raise InputError("this hand is not over")
        stepper = stepper_at_deal(history)
        stepper.state = history.state
        if self.seating.score and not ending.has_result:
            raise InputError("the score is not known yet: give the cards shown, or the points")
        if self.seating.score and not stepper.settle():
            raise InputError("the match is over")
        after = MatchScore.of(stepper.opening)
        standing = {key: list(numbers) for key, numbers in after.standing.items()} if after else {}
        saved.earlier_hands.append(EarlierHand(entered=saved.entered, standing_after=standing))
        saved.hand += 1
        saved.entered, saved.before_change = EnteredHand(), None
        self._take_seat()

    def hand(self, number: int | None = None) -> SeatReplay:
        if number in (None, self.saved.hand):
            return self._hand.for_advice
        assert number is not None
        if number > self.saved.hand:
            raise InputError("that hand has not been dealt")
        if number not in self._earlier:
            follower = HandFollower(self._seating(number), self._usual)
            entered = self.saved.earlier_hands[number].entered
            self._earlier[number] = follower.follow(entered).for_advice
        return self._earlier[number]

    def record(self, number: int | None = None) -> str:
        hand = self.hand(number)
        record = record_of(hand.history, hand.seat)
        if not hand.is_over and len(self._hand.options) > 1:  # then the turn is not known
            record = replace(record, turn=None, phase=None)
        return as_toml(as_dict(record))

    def _slot(self, slot: Slot, names: list[str]) -> Json:
        owner = "Turned up" if slot.holder is None else names[slot.holder]
        is_own = slot.holder == self.seating.seat
        return {
            "number": slot.number,
            "group": "Your cards" if is_own else owner,
            "place": slot.place + 1,
            "may_repeat": slot.may_repeat,
            "is_needed": slot.is_always_seen,
            "is_placed": slot.holder is not None and (slot.is_shown or not is_own),
        }

    def _offers(self) -> list[Json]:
        """The moves of each seat that may be to move."""
        offers: dict[int, dict[str, tuple[Move, bool]]] = {}
        for one in [] if self._hand.question else self._hand.options:
            for move, is_likely in one.moves.items():
                moves = offers.setdefault(one.turn, {})
                if is_likely or str(move) not in moves:
                    moves[str(move)] = move, is_likely
        return [
            {
                "seat": seat,
                "moves": [
                    move_json(move) | {"is_likely": is_likely, "signal": move.signal}
                    for move, is_likely in sorted(
                        moves.values(), key=lambda one: not one[0].is_pass
                    )
                ],
            }
            for seat, moves in offers.items()
        ]

    def _verb_before_card(self, click: Click) -> str | None:
        """What stays of a click when its card is corrected. None if it has no card."""
        move = read_move(click.text, 0, 0, self.setup.pack)
        return move.verb if move.card else None

    def _cards_to_show(self, cards: Unshown) -> Json:
        known = [self.setup.pack.names[card] for card in cards.known]
        return {"seat": cards.seat, "size": cards.size, "known": known, "pile": cards.pile}

    def _finish(self) -> Json:
        """What is known of a hand that is over, and which cards would tell the rest."""
        if not (ending := self._ending):
            return {"ending": None, "lines": [], "unshown": []}
        hand = self._hand.for_advice
        return {
            "ending": ending_of(hand) if ending.has_result else None,
            "lines": hand.scoring(),
            "unshown": [self._cards_to_show(cards) for cards in ending.unshown],
        }

    def _summary(self, ending: Json | None) -> str:
        if not self.seating.score:
            return "Finished" if self.saved.is_over else "Under way"
        return ending["headline"] if ending and ending["is_last"] else f"Hand {self.saved.hand + 1}"

    def state(self) -> Json:
        hand, saved, seat = self._hand, self.saved, self.seating.seat
        names = seat_names(self.setup.players, seat)
        finish = self._finish()
        saved.summary = self._summary(finish["ending"])
        notice, self.notice = self.notice, ""
        on_show: History | None = hand.on_show
        claim = hand.claim
        return {
            **saved.entered.model_dump(),
            **finish,
            "hand": saved.hand,
            "has_score": self.seating.score is not None,
            "seat": seat,
            "dealer": self.setup.dealer,
            "names": names,
            "cards": [self.setup.pack.names[card] for card in self.setup.pack.cards],
            "slots": [self._slot(slot, names) for slot in self.seating.slots],
            "entry_verbs": [self._verb_before_card(click) for click in saved.entries],
            "scene": on_show and asdict(scene_after(on_show, seat)),
            "step": len(hand.own_turn.history.moves) if hand.own_turn else None,
            "question": hand.question and asdict(hand.question),
            "offers": self._offers(),
            "claim": claim and {"words": claim.words, **self._cards_to_show(claim.cards)},
            "may_be_over": not hand.question and any(one.turn == OVER for one in hand.options),
            "can_undo": self._can_undo,
            "notice": notice,
        }
