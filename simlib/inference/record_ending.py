"""The end of a seat's record: the cards that were shown, the result, and how much is fact."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any

import numpy as np

from simlib.core import bits
from simlib.core.events import Event
from simlib.core.records import clone
from simlib.core.state import OVER
from simlib.history.hand import Transition, cards_held, cards_seen
from simlib.history.known import KnownEnding, Unshown
from simlib.history.record_errors import ImpossibleShow, RecordError, WrongResult
from simlib.history.showdown import SeatsCards, cards_at_showdown, cards_named, effects
from simlib.inference.deal_sampler import FIT_TRIES, FittedGuess
from simlib.inference.obstacles import obstacle_to_holding
from simlib.inference.seat_reader import OTHER_DEALS, SeatReader
from simlib.inference.working_deal import WorkingDeal

Shown = Sequence[Sequence[int]]  # by seat
_MOST_CRIBS = 50_000  # enough for every scribble, and a bound for a user's own game


def _showdown(deal: WorkingDeal, fit: FittedGuess | None = None) -> list[SeatsCards]:
    return cards_at_showdown(deal.setup, deal.last_transition(fit), deal.seat)


def _refusal(reader: SeatReader, seat: int, cards: Sequence[int]) -> RecordError | None:
    """For the first of the cards that the seat cannot hold."""
    for card in cards:
        obstacle = obstacle_to_holding(
            reader.deal, reader.history, reader.entry_of_move, seat, card
        )
        if obstacle:
            return RecordError(ImpossibleShow(seat, obstacle))
    return None


def _show_loose_cards(reader: SeatReader, seat: int, cards: set[int]) -> None:
    """They lie in no hand, so it does not matter which of the made-up ones each replaces."""
    deal = reader.deal
    vouched = reader.cards_told
    if len(cards) > (size := len(_showdown(deal)[seat].loose)):
        raise RecordError(ImpossibleShow(seat, size=size))
    for fit in deal.redrawn_fits():
        loose = _showdown(deal, fit)[seat].loose
        spare = sorted(loose - cards - vouched)
        missing = sorted(cards - loose)
        if len(missing) > len(spare) or vouched & {*missing}:
            continue
        in_place = [(card, card) for card in cards & loose - vouched]
        if deal.try_exchange(fit, [*zip(spare, missing, strict=False), *in_place]):
            return
    strays = sorted(cards & vouched - _showdown(deal)[seat].loose)
    raise _refusal(reader, seat, strays) or RecordError(ImpossibleShow(seat))


def show_cards(reader: SeatReader, shown: Shown) -> None:
    """Keep to the deals that end here with these cards shown. This one need not have ended."""
    deal = reader.deal
    game = deal.setup.game
    hands = [cards_held(game, deal.state, seat) for seat in range(len(shown))]
    loose: list[set[int]] = [set() for _ in shown]
    if deal.state.public.turn == OVER:
        for seat, cards in enumerate(_showdown(deal)):
            loose[seat] = {*shown[seat]} - (hands[seat] & deal.seen) if cards.loose else set()
    held = [{*cards} - others for cards, others in zip(shown, loose, strict=True)]
    for seat, wanted in enumerate(held):
        if error := _refusal(reader, seat, sorted(wanted & deal.seen - hands[seat])):
            raise error
        if len(wanted) > len(hands[seat]):
            raise RecordError(ImpossibleShow(seat, size=len(hands[seat])))
    if not deal.try_to_stop(OVER, None, FIT_TRIES, held):
        errors = (_refusal(reader, seat, sorted(wanted)) for seat, wanted in enumerate(held))
        raise next(filter(None, errors), RecordError(ImpossibleShow()))
    for seat, wanted in enumerate(loose):
        if wanted:
            _show_loose_cards(reader, seat, wanted)


def _certain_cards(reader: SeatReader, shown: Shown, showdown: list[SeatsCards]) -> set[int]:
    """Those that are known to be where the ending has them."""
    deal = reader.deal
    last = deal.last_transition()
    certain = reader.cards_told | cards_seen(deal.setup.game, last.before, deal.seat)
    if deal.has_redrawn:  # chance may have thrown a known card out of a crib
        certain = certain.difference(*(cards.loose for cards in showdown))
    certain = certain.union(*shown)
    left = {*deal.setup.pack.cards} - certain
    return certain | left if any(left <= cards.held for cards in showdown) else certain


def _pile_name(last: Transition, deal: WorkingDeal, loose: set[int]) -> str:
    piles = deal.setup.game.commentary.piles(np.array([last.after]))
    names = [name for name, masks in piles.items() if masks[0] == bits.mask_of(loose)]
    return names[0] if names else "cards"


def _unshown(deal: WorkingDeal, showdown: list[SeatsCards], certain: set[int]) -> list[Unshown]:
    """If the ending names no unknown card, the score must depend on the others' hands."""
    last = deal.last_transition()
    hands = [cards_held(deal.setup.game, last.after, seat) for seat in range(len(showdown))]
    is_named = any((held | loose) - certain for held, loose in showdown)
    found = []
    for seat, (held, loose) in enumerate(showdown):
        if loose - certain:
            pile = _pile_name(last, deal, loose)
            found.append(Unshown(seat, len(loose), sorted(loose & certain), pile))
        elif (held if is_named else hands[seat]) - certain:
            found.append(Unshown(seat, len(hands[seat]), sorted(hands[seat] & certain), ""))
    return found


def _certain_public(last: Transition, others: Sequence[Transition]) -> Any:
    """The last public record, but as before the move in whatever other deals would change."""
    public = clone(last.after.public)
    is_stuck = len({np.asarray(one.after.private).tobytes() for one in [last, *others]}) == 1
    is_stuck = is_stuck and len({one.after.public.tobytes() for one in [last, *others]}) == 1
    for name in {*public.dtype.names} - {"turn"}:
        values = (np.asarray(one.after.public[name]).tobytes() for one in [last, *others])
        if len({*values}) > 1 or is_stuck:
            public[name] = last.before.public[name]
    return public


def _other_endings(deal: WorkingDeal) -> list[Transition]:
    return [deal.last_transition(fit) for fit in islice(deal.other_fits(), OTHER_DEALS)]


def _lines_known(deal: WorkingDeal, endings: Sequence[Transition], certain: set[int]) -> int:
    """How many lines of the first ending are fact.

    A game need not name all that its ending depends on, so the others must agree with them too.
    """
    lines, *others = (effects(deal.setup, one) for one in endings)

    def as_seen(some: list[list[Event]]) -> list[Event]:
        return [event.for_viewer(deal.seat, certain) for event in chain(*some)]

    for count, line in enumerate(lines):
        is_agreed = all(as_seen(some[count : count + 1]) == as_seen([line]) for some in others)
        if not (is_agreed and cards_named(line, deal.seat) <= certain):
            return count
    return len(lines)


def _fixed_scores(endings: Sequence[Transition], players: int) -> list[int | None]:
    """By seat, the points that all the endings agree on."""
    scores = zip(*(one.after.public.score[:players].tolist() for one in endings), strict=True)
    return [made[0] if len({*made}) == 1 else None for made in scores]


def _every_crib(reader: SeatReader) -> Iterator[np.ndarray]:
    """A guess for each set of loose cards that the ending could have shown.

    A crib that is one point off may share no card with the true one, so a search can miss it.
    """
    deal = reader.deal
    unseen = {*deal.setup.pack.cards} - reader.cards_told
    tried: list[set[int]] = []
    for fit in deal.redrawn_fits():
        loose = {card for cards in _showdown(deal, fit) for card in cards.loose}
        if (known := loose - unseen) not in tried:
            tried.append(known)
            yield from deal.every_exchange(fit, loose & unseen, unseen)


def known_ending(reader: SeatReader, shown: Shown, result: Sequence[int] | None) -> KnownEnding:
    """Of a hand that is over. Any `result` is checked, and the deal is made to give it."""
    deal = reader.deal
    setup = deal.setup
    rare = deal.fit_with_other_result()
    others = rivals = _other_endings(deal) + ([deal.last_transition(rare)] if rare else [])
    fixed = _fixed_scores([deal.last_transition(), *others], setup.players)
    if result is not None and fixed != list(result):
        is_open = all(made in (None, stated) for made, stated in zip(fixed, result, strict=True))
        cribs = islice(_every_crib(reader), _MOST_CRIBS if is_open else 0)
        if not deal.try_result(result, FIT_TRIES, cribs):
            raise RecordError(WrongResult(result, fixed))
        rivals = _other_endings(deal)
    last = deal.last_transition()
    lines = effects(setup, last)
    showdown = _showdown(deal)
    certain = _certain_cards(reader, shown, showdown)
    count = _lines_known(deal, [last, *rivals], certain)
    if count == len(lines) and (result is not None or None not in fixed):
        return KnownEnding(frozenset(certain), count, True, True, last.after.public)

    public = _certain_public(last, others)
    public.score = (last.before if result is None else last.after).public.score
    for event in chain(*lines[:count]) if result is None else ():
        if event.what == "score" and event.seat is not None:
            public.score[event.seat % setup.sides : setup.players : setup.sides] += event.points
    unshown = _unshown(deal, showdown, certain)
    return KnownEnding(frozenset(certain), count, False, result is not None, public, unshown)
