"""A seat's record while it is being written: what the deal shows, and what can happen next.

It knows nothing of any game. What is possible is whatever some deal that fits the record allows.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, islice
from random import Random
from typing import NamedTuple

from simlib.core.setup import Setup
from simlib.core.sheet import Sheet
from simlib.core.state import OVER
from simlib.engine.stepper import Stepper
from simlib.history.hand import History, cards_held, cards_seen
from simlib.history.observer import Visibility
from simlib.history.record_format import Entry, read_opening
from simlib.inference.constraints import UNSEEN
from simlib.inference.deal_sampler import FittedGuess, observed_move
from simlib.inference.seat_record import SeatReader

_DEALS, _HANDS, _LONGEST = 60, 40, 150  # that show what a game can do; moves in each
_SHUFFLES, _TRIES, _FEW_TRIES = 6, 1500, 300
_MOST_TESTED = 24  # moves that no deal so far allows


class Slot(NamedTuple):
    """A card of the deal that the seat may see."""

    number: int
    holder: int | None  # None for a card that is turned up
    place: int  # among that holder's
    is_always_seen: bool
    is_shown: bool  # whether the others may see it, so that its place matters


def slots_seen(setup: Setup, seat: int) -> list[Slot]:
    ends = [0, *accumulate(setup.game.hand_sizes(setup.rules, setup.players))]
    visibilities = [Visibility(setup.game, one) for one in range(setup.players)]
    own = []
    theirs = set[int]()
    for unit in range(_DEALS):
        (stepper := Stepper(setup, unit=unit)).deal()
        seen = [set(visibility.at_deal(stepper.state)) for visibility in visibilities]
        own.append(seen.pop(seat))
        theirs.update(*seen)
    slots = []
    for number in sorted(set().union(*own)):
        holder = next((one for one in range(setup.players) if number < ends[one + 1]), None)
        place = number - ends[-1 if holder is None else holder]
        slots.append(
            Slot(number, holder, place, all(number in one for one in own), number in theirs)
        )
    return slots


def moves_by_phase(setup: Setup) -> dict[int, set[int]]:
    """All that were ever legal in some hands of random play."""
    found = defaultdict(set)
    dice = Random(0)
    for unit in range(_HANDS):
        (stepper := Stepper(setup, unit=unit)).deal()
        for _ in range(_LONGEST):
            if stepper.over:
                break
            found[int(stepper.state.public.phase)].update(legal := stepper.legal())
            setup.game.play.play(stepper.state, dice.choice(legal))
    return found


@dataclass
class Possibility:
    """A seat that may be to move, in one phase, and a hand in which it is."""

    turn: int
    history: History
    shows_made_up_card: bool
    moves: set[int] = field(default_factory=set)


class TurnedCard(NamedTuple):
    """A card that was played face down, and that the seat has now seen."""

    entries_before: int
    mover: int
    verb: str


class LiveRecord:
    """It raises `CardsNeededError` where a card has come that the sheet does not give."""

    def __init__(self, setup: Setup, sheet: Sheet, entries: Sequence[Entry]) -> None:
        self.setup, self.seat = setup, sheet.seat
        self._reader = reader = SeatReader(setup, sheet, read_opening(setup, sheet))
        self._ends = [0]  # the steps made after each entry
        for entry in entries:
            reader.read(entry)
            self._ends.append(len(reader.sampler.steps))
        while reader.secret((), None, "the last move") is not None:
            pass

    @property
    def unused_cards(self) -> list[int]:
        return self._reader.cards

    @property
    def turned_card(self) -> TurnedCard | None:
        game, reader = self.setup.game, self._reader
        made = list(reader.history())
        state = reader.state
        turned = cards_seen(game, state, self.seat) - cards_held(game, state, self.seat)
        for number in reversed(range(len(made))):
            before, move, _ = made[number]
            if reader.sampler.steps["move"][number] == UNSEEN and move in turned:
                verb = self.setup.move(before.public, move).verb
                entries = sum(end <= number for end in self._ends[1:])
                return TurnedCard(entries, int(before.public.turn), verb)
            turned.discard(move)
        return None

    def _fits(self, phases: Sequence[int]) -> Iterator[FittedGuess]:
        """Some at random, and then one for each turn and phase that those may have missed."""
        reader = self._reader
        fits = [reader.fit, *islice(reader.shuffles(), _SHUFFLES)]
        yield from fits
        if not len(reader.sampler.steps):
            return
        met = {(int(fit.state.public.turn), int(fit.state.public.phase)) for fit in fits}
        mover = int(reader.recent_transition(0).before.public.turn)
        turns = {OVER, *range(self.setup.players)} - {turn for turn, _ in met}
        asked: list[tuple[int, int | None]] = [(turn, None) for turn in sorted(turns)]
        asked += [(mover, one) for one in phases if mover != self.seat and (mover, one) not in met]
        for turn, phase in asked:
            if fit := reader.ending_at(turn, phase).fit(0, reader.fit.guess, _TRIES):
                yield fit

    def _could_be(self, turn: int, phase: int, move: int) -> bool:
        longer = self._reader.sampler.copy()
        longer.add([observed_move(turn, [phase], move)])
        return longer.fit(0, self._reader.fit.guess, _FEW_TRIES) is not None

    def _shows_made_up_card(self, history: History) -> bool:
        made = list(history)[-1:]
        return any(
            Visibility(self.setup.game, self.seat).at_move(one, self._reader.sampler.is_pinned)
            for one in made
        )

    def _further_moves(self, one: Possibility, phase: int, usual: set[int]) -> set[int]:
        """Those that other cards in the mover's hand would allow."""
        game, pack, state = self.setup.game, self.setup.pack, one.history.state
        cards = {move for move in usual if self.setup.move(state.public, move).card}
        seen = cards_seen(game, state, self.seat)
        # There are too many unseen cards to test each. One that cannot be is refused when entered.
        from_hand = cards - seen and {*one.moves} & cards_held(game, state, one.turn)
        doubtful = sorted(usual - cards - one.moves)[:_MOST_TESTED]
        doubtful += sorted(seen - cards_held(game, state, self.seat) - one.moves) if cards else []
        found = {move for move in doubtful if self._could_be(one.turn, phase, move)}
        return found | (set(pack.cards) - seen if from_hand else set())

    def possibilities(self, usual: dict[int, set[int]]) -> list[Possibility]:
        """`usual` is from `moves_by_phase`. Another seat is offered any card that it might hold."""
        reader = self._reader
        found = dict[tuple[int, int], Possibility]()
        for fit in self._fits(sorted(usual)):
            public = fit.state.public
            key = int(public.turn), int(public.phase) * (public.turn != OVER)
            if key not in found:
                history = reader.history(fit)
                found[key] = Possibility(key[0], history, self._shows_made_up_card(history))
            found[key].moves.update(reader.legal(fit.state))
        for (turn, phase), one in found.items():
            if turn not in (OVER, self.seat):
                one.moves |= self._further_moves(one, phase, usual.get(phase, set()))
        return list(found.values())
