"""A seat's record while it is still being written, and what can happen next.

It knows nothing of any game. What is possible is whatever some deal that fits the record allows.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from simlib.core.state import OVER
from simlib.history.hand import History, cards_held, cards_seen
from simlib.history.record import HandRecord
from simlib.inference.deal_sampler import FittedGuess
from simlib.inference.seat_record import SeatReader

_OTHER_DEALS = 6
_TRIES_FOR_A_TURN = 1500
_TRIES_FOR_A_MOVE = 300
_MOST_TESTED = 24  # moves that no deal so far allows


@dataclass
class Possibility:
    """A seat that may be to move, in one phase, and a hand in which it is."""

    turn: int
    history: History
    shows_made_up_card: bool  # at its last move
    moves: set[int] = field(default_factory=set)


class RevealedCard(NamedTuple):
    """A card that was played face down and has now been turned up, but is not in the record."""

    entries_before: int
    mover: int
    verb: str


class LiveRecord:
    """It raises `RecordError`: with `MissingCards`, if a card has come that is not yet given."""

    def __init__(self, record: HandRecord) -> None:
        reader = SeatReader(record)
        self._setup = record.setup
        self._deal = reader.deal
        self._moves_after_entry = []
        for index in range(len(record.entries)):
            reader.read_entry(index)
            self._moves_after_entry.append(self._deal.moves_made)
        while reader.is_secret_move_due():
            reader.make_secret_move()

    @property
    def unused_cards(self) -> list[int]:
        return self._deal.cards_to_come

    @property
    def revealed_card(self) -> RevealedCard | None:
        """The latest, if there is one."""
        game = self._setup.game
        deal = self._deal
        revealed = cards_seen(game, deal.state, deal.seat) - cards_held(game, deal.state, deal.seat)
        for number, (before, move, _) in reversed(list(enumerate(deal.history()))):
            if deal.is_move_unseen(number) and move in revealed:
                entries = sum(made <= number for made in self._moves_after_entry)
                verb = self._setup.move(before.public, move).verb
                return RevealedCard(entries, int(before.public.turn), verb)
            revealed.discard(move)
        return None

    def _fits(self, phases: Sequence[int]) -> Iterator[FittedGuess]:
        """Some deals at random, and then one for each turn and phase that those may have missed."""
        deal = self._deal
        fits = [deal.fit, *islice(deal.other_fits(), _OTHER_DEALS)]
        yield from fits
        if (mover := deal.last_mover()) is None:
            return
        met = {(int(fit.state.public.turn), int(fit.state.public.phase)) for fit in fits}
        turns = {OVER, *range(self._setup.players)} - {turn for turn, _ in met}
        missed: list[tuple[int, int | None]] = [(turn, None) for turn in sorted(turns)]
        if mover != deal.seat:
            missed += [(mover, phase) for phase in phases if (mover, phase) not in met]
        for turn, phase in missed:
            if fit := deal.fit_with_turn(turn, phase, _TRIES_FOR_A_TURN):
                yield fit

    def _possibility(self, fit: FittedGuess) -> Possibility:
        history = self._deal.history(fit)
        shows_made_up_card = any(map(self._deal.made_up_cards_shown, list(history)[-1:]))
        return Possibility(int(fit.state.public.turn), history, shows_made_up_card)

    def _further_moves(self, possibility: Possibility, phase: int, usual: set[int]) -> set[int]:
        """Those that other cards in the mover's hand would allow."""
        setup = self._setup
        seat = self._deal.seat
        mover = possibility.turn
        state = possibility.history.state
        seen = cards_seen(setup.game, state, seat)
        card_moves = {move for move in usual if setup.move(state.public, move).card}
        doubtful = sorted(usual - card_moves - possibility.moves)[:_MOST_TESTED]
        if card_moves:
            doubtful += sorted(seen - cards_held(setup.game, state, seat) - possibility.moves)
        found = {
            move
            for move in doubtful
            if self._deal.allows_move(mover, phase, move, _TRIES_FOR_A_MOVE)
        }
        # There are too many unseen cards to test each. One that cannot be is refused when entered.
        if card_moves - seen and possibility.moves & cards_held(setup.game, state, mover):
            found |= set(setup.pack.cards) - seen
        return found

    def possibilities(self, usual: Mapping[int, set[int]]) -> list[Possibility]:
        """`usual` is from `moves_by_phase`. Another seat is offered any card that it might hold."""
        found: dict[tuple[int, int], Possibility] = {}
        for fit in self._fits(sorted(usual)):
            turn = int(fit.state.public.turn)
            phase = 0 if turn == OVER else int(fit.state.public.phase)
            if (turn, phase) not in found:
                found[turn, phase] = self._possibility(fit)
            found[turn, phase].moves.update(self._deal.legal_moves(fit))
        for (turn, phase), one in found.items():
            if turn not in (OVER, self._deal.seat):
                one.moves |= self._further_moves(one, phase, usual.get(phase, set()))
        return list(found.values())
