"""Giving suits to the cards of a seat's record that is in ranks alone, as its moves are made."""

from collections.abc import Iterator, Sequence

from simlib.core.packs import RANKS
from simlib.core.state import OVER
from simlib.history.hand import cards_held
from simlib.history.move_text import Words
from simlib.history.phrases import Phrase
from simlib.history.ranks import one_rank_a_word, same_rank, spare_card
from simlib.history.record_errors import ImpossibleShow, RecordError
from simlib.history.remarks import check_remarks
from simlib.history.showdown import cards_at_showdown
from simlib.inference.seat_reader import SeatReader


def _parts(words: Words) -> Iterator[Words]:
    """The words, cut after each rank."""
    part: Words = ()
    for word in one_rank_a_word(words):
        part += (word,)
        if word in RANKS:
            yield part
            part = ()
    if part:
        yield part


def _known_cards(reader: SeatReader) -> set[int]:
    """Those that have their suit already."""
    return reader.cards_told | {*reader.deal.cards}


def _candidates(reader: SeatReader, rank: str, seat: int | None) -> list[int]:
    """The cards that a rank may stand for. First are those that pass the fewest players over."""
    deal = reader.deal
    game = reader.setup.game
    if seat is None:
        last = deal.last_mover()
        is_own_secret = last in (None, deal.seat) and deal.state.public.turn == deal.seat
        follower = 0 if last is None else (last + 1) % reader.setup.players
        seat = deal.seat if is_own_secret or reader.is_secret_move_due() else follower
    known = _known_cards(reader)
    beside = cards_held(game, deal.state, seat) & known
    spare = spare_card(RANKS.index(rank), known, beside)
    own = same_rank(rank, sorted(cards_held(game, deal.state, deal.seat)))
    others = [card for card in same_rank(rank, sorted(deal.seen)) if card not in own]
    others += [] if spare is None else [spare]
    return own + others if seat == deal.seat else others + own


def _after_part(reader: SeatReader, part: Phrase) -> SeatReader:
    *start, rank = part.words
    if rank not in RANKS:
        return reader.after(part)
    names = reader.setup.pack.names
    ways = [(*start, names[card]) for card in _candidates(reader, rank, part.seat)]
    untrue = None
    for words in ways:
        try:
            found = reader.after(part._replace(words=words), is_quick=True)
        except RecordError:
            continue
        try:
            check_remarks(found.history, found.remarks)
        except RecordError as error:
            untrue = untrue or error
            continue
        return found
    if untrue:
        raise untrue
    return reader.after(part._replace(words=ways[-1]) if ways else part)


def after_ranks(reader: SeatReader, phrase: Phrase) -> SeatReader:
    """As `SeatReader.after`."""
    for words in _parts(phrase.words):
        reader = _after_part(reader, phrase._replace(words=words))
    return reader


def shown_with_suits(reader: SeatReader, shown: Sequence[Sequence[int]]) -> list[list[int]]:
    """Each card stands for its rank: for a card that is known to be there, or else a new one."""
    deal = reader.deal
    known = _known_cards(reader)
    there: list[set[int]] = [set() for _ in shown]
    if deal.state.public.turn == OVER:
        showdown = cards_at_showdown(reader.setup, deal.last_transition(), deal.seat)
        there = [(loose or held) & known for held, loose in showdown]
    found: list[list[int]] = [[] for _ in shown]
    for seat, cards in enumerate(shown):
        for rank in (card // 4 for card in cards):
            old = same_rank(RANKS[rank], there[seat] - {*found[seat]})
            card = old[0] if old else spare_card(rank, known, [*there[seat], *found[seat]])
            if card is None:
                raise RecordError(ImpossibleShow(seat))
            known.add(card)
            found[seat].append(card)
    return found
