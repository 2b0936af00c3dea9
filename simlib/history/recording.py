"""Making the record of a hand that has been played, from the whole table or from one seat."""

from collections.abc import Sequence
from itertools import accumulate, groupby, pairwise

from simlib.core.state import OVER
from simlib.history.hand import History, draws
from simlib.history.observer import Observer
from simlib.history.record import Entry, HandRecord, MatchScore
from simlib.history.secret_moves import turned_up
from simlib.history.showdown import cards_shown


def _cards_by_slot(history: History, seat: int | None) -> dict[int, int]:
    """Those that `seat` saw come by chance, in the order that it saw them."""
    if seat is not None:
        return dict(Observer(history, seat).seen)
    cards = draws(None, history.dealt)
    for before, _, after in history:
        cards |= draws(before, after)
    return cards


def _entries(history: History, seat: int | None) -> list[Entry]:
    """One for each run of moves by a seat."""
    transitions = list(history)
    moves = [history.move_as_known(step, made, seat) for step, made in enumerate(transitions)]
    if seat is not None:
        unseen = [step for step, move in enumerate(moves) if move.is_unseen]
        for step in turned_up(history, unseen, seat):
            moves[step] = history.setup.move(transitions[step].before.public, history.moves[step])
    movers = (int(made.before.public.turn) for made in transitions)
    runs = groupby(zip(movers, moves, strict=True), key=lambda pair: pair[0])
    return [Entry(mover, tuple(move for _, move in run)) for mover, run in runs]


def _cards_shown(history: History, seat: int) -> Sequence[Sequence[int]]:
    if history.known:
        return history.known.shown
    shown = cards_shown(history.setup, history.last_transition, seat) if history.moves else []
    return shown if any(shown) else ()


def record_of(history: History, seat: int | None) -> HandRecord:
    """All that `seat` has seen happen; or with None, the whole deal."""
    setup = history.setup
    public = history.state.public
    is_over = public.turn == OVER
    cards = _cards_by_slot(history, seat)
    ends = [0, *accumulate(setup.game.hand_sizes(setup.rules, setup.players))]
    hands = [[cards.pop(slot, None) for slot in range(*span)] for span in pairwise(ends)]
    # The phase and the result are given only where they can depend on unseen cards.
    needs_phase = not is_over and seat not in (None, public.turn)
    needs_result = is_over and seat is not None and history.has_real_score
    return HandRecord(
        setup=setup,
        seat=seat,
        is_whole=seat is None,
        score=MatchScore.of(history.opening),
        hands=hands,
        cards=list(cards.values()),
        entries=_entries(history, seat),
        turn=None if is_over else int(public.turn),
        phase=int(public.phase) if needs_phase else None,
        shown=_cards_shown(history, seat) if is_over and seat is not None else (),
        result=public.score[: setup.players].tolist() if needs_result else None,
    )
