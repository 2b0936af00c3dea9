"""Playing through one seat's record: its entries, how it stops, and whether it is clear."""

from dataclasses import replace
from itertools import islice

from simlib.core.state import OVER
from simlib.history.hand import History
from simlib.history.phrases import phrases_of
from simlib.history.record import HandRecord
from simlib.history.record_errors import (
    RecordError,
    UnclearEnding,
    UnclearMover,
    UntoldCard,
    UnusedCards,
    WrongTurn,
)
from simlib.history.remarks import check_remarks
from simlib.history.secret_moves import turned_up
from simlib.inference.deal_sampler import FIT_TRIES
from simlib.inference.rank_reader import after_ranks, shown_with_suits
from simlib.inference.record_ending import known_ending, show_cards
from simlib.inference.seat_reader import OTHER_DEALS, SeatReader
from simlib.inference.working_deal import QUICK_TRIES

_OTHER_DEALS_UNLABELLED = 80  # that are searched, if an entry does not say who moved


def untold_card(reader: SeatReader) -> UntoldCard | None:
    """The latest card that was played face down and has been turned up, if it is made up."""
    deal = reader.deal
    unseen = deal.unseen_moves()
    if not (unseen and (steps := turned_up(deal.history(), unseen, deal.seat))):
        return None
    step = max(steps)
    mover = int(deal.transition(step).before.public.turn)
    entry = reader.entry_of_move[step] if step in reader.written_secrets else None
    before = reader.entry_of_move[step - 1] + 1 if step else 0
    return UntoldCard(mover, reader.secret_moves[step].verb, entry, before)


def _make_last_moves(reader: SeatReader, turn: int, phase: int | None, may_guess: bool) -> bool:
    """Make the moves that were left off the end, up to this turn. Is it reached?"""
    deal = reader.deal
    while not deal.try_to_stop(turn, phase, QUICK_TRIES):
        if reader.is_secret_move_due():
            reader.make_secret_move()
        elif deal.state.public.turn == deal.seat or not reader.make_forced_move(may_guess):
            return False
    return True


def _heed_last_remarks(reader: SeatReader) -> None:
    """A remark after the last move, such as "go", can tell whose turn it is."""
    deal = reader.deal
    if not (last := [one for one in reader.remarks if one.moves_before == deal.moves_made]):
        return
    untrue = []
    for stop, fit in deal.fits_by_stop().items():
        try:
            check_remarks(deal.history(fit), last)
        except RecordError:
            untrue.append(stop)
    deal.try_to_avoid(untrue)


def _stop_at(reader: SeatReader, turn: int, phase: int | None) -> SeatReader:
    """At a turn that the record states."""
    if _make_last_moves(quick := reader.copy(), turn, phase, may_guess=False):
        return quick
    if reader.deal.try_to_stop(turn, phase, FIT_TRIES):
        return reader
    if _make_last_moves(guessing := reader.copy(), turn, phase, may_guess=True):
        return guessing
    raise RecordError(WrongTurn(turn, quick.due()))


def _stop_unprompted(reader: SeatReader) -> SeatReader:
    """At the seat's own turn if the moves can lead there, and otherwise where they stop."""
    found = reader.copy()
    if _make_last_moves(found, reader.deal.seat, None, may_guess=False):
        return found
    while reader.is_secret_move_due():
        reader.make_secret_move()
    reader.deal.try_to_avoid([(OVER, 0)])  # since nothing says that the hand is over
    return reader


def _untold_fields(reader: SeatReader, is_labelled: bool) -> set[str]:
    """Those of the seat's private record that are left open. Any other doubt is refused."""
    deal = reader.deal
    movers = [] if is_labelled else [int(made.before.public.turn) for made in deal.history()]
    own = deal.state.private[deal.seat]
    fields: set[str] = set()
    for fit in islice(deal.other_fits(), OTHER_DEALS if is_labelled else _OTHER_DEALS_UNLABELLED):
        other_moves = () if is_labelled else deal.history(fit)
        for (before, number, _), mover in zip(other_moves, movers, strict=True):
            if before.public.turn != mover:
                move = reader.setup.move(before.public, number)
                raise RecordError(UnclearMover(move, mover, int(before.public.turn)))
        if OVER == deal.state.public.turn == fit.state.public.turn:
            continue
        if fit.state.public.tobytes() != deal.state.public.tobytes():
            raise RecordError(UnclearEnding())
        other = fit.state.private[deal.seat]
        fields |= {name for name in own.dtype.names if (other[name] != own[name]).any()}
    return fields


def _check_turned_cards(reader: SeatReader) -> None:
    """A card that was turned up must be given, unless it is the only one that is left."""
    deal = reader.deal
    if card := untold_card(reader):
        others = islice(deal.other_fits(), OTHER_DEALS)
        if any(deal.unseen_moves(fit) != deal.unseen_moves() for fit in others):
            raise RecordError(card)


def finish_record(reader: SeatReader, record: HandRecord, is_over: bool = False) -> History:
    """After the last entry: settle how the hand stands, and check the record as a whole."""
    reader = reader.copy()
    _heed_last_remarks(reader)
    shown = record.shown
    if shown:
        if _make_last_moves(ended := reader.copy(), OVER, None, may_guess=False):
            reader = ended
        shown = shown if record.has_suits else shown_with_suits(reader, shown)
        show_cards(reader, shown)
    elif is_over or record.result is not None:
        reader = _stop_at(reader, OVER, None)
    elif record.turn is not None:
        reader = _stop_at(reader, record.turn, record.phase)
    else:
        reader = _stop_unprompted(reader)
    deal = reader.deal
    deal.pin_last_cards()
    if deal.cards_to_come:
        raise RecordError(UnusedCards(deal.cards_to_come))
    _check_turned_cards(reader)
    untold = _untold_fields(reader, all(entry.seat is not None for entry in record.entries))
    has_ending = deal.state.public.turn == OVER and deal.moves_made
    ending = known_ending(reader, shown, record.result) if has_ending else None
    known = replace(reader.known, shown=shown, untold_fields=sorted(untold), ending=ending)
    history = replace(deal.history(), known=known)
    check_remarks(history, reader.remarks)
    return history


def replay_seat_record(record: HandRecord) -> History:
    """A hand that looks to the seat just as its record says. The unseen cards are made up."""
    reader = SeatReader(record)
    for phrase in phrases_of(record, reader.deal.state):
        reader = reader.after(phrase) if record.has_suits else after_ranks(reader, phrase)
    return finish_record(reader, record)
