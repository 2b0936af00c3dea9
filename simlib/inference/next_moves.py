"""What can happen next in a seat's record. It knows nothing of any game.

A move is *likely* if a deal has been found that allows it. A search can miss a rare deal, so the
phase's other moves are listed too, as are those of any phase that an unseen draw can lead to.
Such a move is refused only when it is entered.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from simlib.core.moves import Move
from simlib.core.records import clone
from simlib.core.setup import Setup
from simlib.core.state import OVER
from simlib.history.hand import History, cards_held, cards_seen
from simlib.history.known import Known
from simlib.history.showdown import effects
from simlib.inference.deal_sampler import FittedGuess
from simlib.inference.sample_hands import PhaseMoves
from simlib.inference.seat_reader import SeatReader
from simlib.inference.working_deal import QUICK_TRIES, Stop, WorkingDeal

Usual = Mapping[int, PhaseMoves]  # from `moves_by_phase`


@dataclass
class Possibility:
    """A seat that may be to move, in one phase, and a hand in which it is."""

    turn: int
    history: History
    assumptions: int  # how much its last move tells, with made-up cards counting most
    moves: dict[Move, bool] = field(default_factory=dict)  # and whether each is likely


def _possibility(deal: WorkingDeal, fit: FittedGuess, known: Known) -> Possibility:
    history = replace(deal.history(fit), known=known)
    assumptions = 0
    if deal.moves_made:
        last = deal.last_transition(fit)
        assumptions = len(effects(deal.setup, last)) + 100 * len(deal.made_up_cards_shown(last))
    return Possibility(int(fit.state.public.turn), history, assumptions)


def _with_every_card(setup: Setup, public: Any, numbers: Iterable[int]) -> list[Move]:
    """The moves; and if any takes a card, that move with each card of the pack."""
    moves = setup.moves(public, sorted(numbers))
    if any(move.card for move in moves):
        moves += setup.moves(public, setup.pack.cards)
    return moves


def _unseen_moves(deal: WorkingDeal, fit: FittedGuess, usual: Usual) -> dict[Move, bool]:
    """Those of a seat whose cards are not known."""
    setup = deal.setup
    public = fit.state.public
    mover, phase = int(public.turn), int(public.phase)
    likely = {*deal.legal_moves(fit)}
    habitual = usual.get(phase, PhaseMoves(set(), False, set()))
    cards = {move.number for move in setup.moves(public, likely) if move.card}
    if habitual.takes_own_cards or cards & cards_held(setup.game, fit.state, mover):
        # There are too many to search for each.
        likely |= {*setup.pack.cards} - cards_seen(setup.game, fit.state, deal.seat)
    while (move := deal.further_move(mover, phase, likely, QUICK_TRIES)) is not None:
        likely.add(move)
    moves = _with_every_card(setup, public, habitual.moves | likely)
    return {move: move.number in likely for move in moves}


def _moves_after_rare_draw(
    deal: WorkingDeal, fit: FittedGuess, usual: Usual, found: Collection[Stop]
) -> list[Move]:
    """Those of the phases that the mover's unseen draw can lead to, where no deal was `found`."""
    mover = int(fit.state.public.turn)
    if deal.last_mover() != mover or not deal.draws_unseen_card(last := deal.last_transition(fit)):
        return []
    habitual = usual.get(int(last.before.public.phase))
    public, moves = clone(fit.state.public), []
    for phase in sorted(habitual.after_draw if habitual else ()):
        if (mover, phase) not in found and phase in usual:
            public.phase = phase
            moves += _with_every_card(deal.setup, public, usual[phase].moves)
    return moves


def possibilities(reader: SeatReader, usual: Usual | None) -> list[Possibility]:
    """Those that assume the least come first. Without `usual`, they have no moves."""
    deal, known = reader.deal, reader.known
    fits, found = deal.fits_by_stop(), []
    for (turn, _), fit in fits.items():
        found.append(one := _possibility(deal, fit, known))
        if usual is None or turn == OVER:
            continue
        if turn == deal.seat:
            moves = deal.setup.moves(fit.state.public, deal.legal_moves(fit))
            one.moves = dict.fromkeys(moves, True)
        elif reader.is_secret_move_due():
            one.moves = dict.fromkeys(reader.secret_readings(), True)
        else:
            one.moves = _unseen_moves(deal, fit, usual)
            one.moves |= dict.fromkeys(_moves_after_rare_draw(deal, fit, usual, fits), False)
    return sorted(found, key=lambda one: one.assumptions)
