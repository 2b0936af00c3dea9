"""What a player has entered of one hand at a real table, and the record that it makes."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from simlib.core.moves import read_move
from simlib.core.packs import Pack
from simlib.core.setup import Setup
from simlib.history.move_text import words_of
from simlib.history.record import Entry, HandRecord, MatchScore
from simlib.inference.sample_hands import Slot
from simlib.inputs.errors import InputError
from simlib.text.words import listing
from simlib.web.saved_tables import Click, EnteredHand


class Seating(NamedTuple):
    """All that is settled before a hand is dealt."""

    setup: Setup
    seat: int
    score: MatchScore | None
    slots: Sequence[Slot]


def move_places(clicks: Sequence[Click]) -> list[int]:
    """Where each of the record's entries is among the clicks."""
    return [place for place, click in enumerate(clicks) if click.seat is not None]


def _read_deal(seating: Seating, deal: Mapping[int, str]) -> dict[int, int]:
    """The card in each slot."""
    pack = seating.setup.pack
    may_repeat = {slot.number for slot in seating.slots if slot.may_repeat}
    pack.read_apart(*(card for number, card in deal.items() if number not in may_repeat))
    cards = [pack.read(card) for card in deal.values()]
    if any(len(group) != 1 for group in cards):
        raise InputError("each place in the deal takes one card")
    if any(slot.is_always_seen and slot.number not in deal for slot in seating.slots):
        raise InputError("some cards of the deal are still to be given")
    return {number: card for number, (card,) in zip(deal, cards, strict=True)}


def record_from(seating: Seating, entered: EnteredHand) -> HandRecord:
    setup = seating.setup
    deal = _read_deal(seating, entered.deal)
    seats = [click.seat for click in entered.entries if click.seat is not None]
    if max([0, *seats, *entered.shown]) >= setup.players:
        raise InputError("an entry names a seat that is not at this table")
    if entered.result is not None and len(entered.result) != setup.players:
        raise InputError(f"the result has the points of all {setup.players} players")
    sizes = setup.game.hand_sizes(setup.rules, setup.players)
    hands: list[list[int | None]] = [[None] * size for size in sizes]
    cards = []
    for slot in (one for one in seating.slots if one.number in deal):
        if slot.holder is None:
            cards.append(deal[slot.number])
        else:
            hands[slot.holder][slot.place] = deal[slot.number]
    for click in entered.entries:
        cards += setup.pack.read(click.text, repeats=True) if click.seat is None else []
    shown = setup.pack.read_apart(*(entered.shown.get(seat) for seat in range(setup.players)))
    return HandRecord(
        setup=setup,
        seat=seating.seat,
        score=seating.score,
        hands=hands,
        cards=cards,
        entries=[Entry(one.seat, one.text) for one in entered.entries if one.seat is not None],
        shown=shown if any(shown) else (),
        result=entered.result,
    )


def _with_cards_renamed(entered: EnteredHand, names: Mapping[str, str], pack: Pack) -> EnteredHand:
    def rename(text: str) -> str:
        words = words_of(text, pack)
        is_named = names.keys() & {*words}
        return " ".join(names.get(word, word) for word in words) if is_named else text

    changed = {
        "deal": {slot: rename(card) for slot, card in entered.deal.items()},
        "entries": [Click(seat=one.seat, text=rename(one.text)) for one in entered.entries],
        "shown": {seat: rename(cards) for seat, cards in entered.shown.items()},
    }
    return entered.model_copy(update=changed)


def _cards_changed(old: EnteredHand, new: EnteredHand, pack: Pack) -> dict[str, str]:
    """Each card that a correction replaces, and by which."""
    texts = [(card, new.deal.get(slot, card)) for slot, card in old.deal.items()]
    if len(old.entries) == len(new.entries):
        texts += [
            (one.text, other.text) for one, other in zip(old.entries, new.entries, strict=True)
        ]
    cards = [[read_move(text, 0, 0, pack).card for text in pair] for pair in texts]
    return {was: now for was, now in cards if was and now and was != now}


def wider_corrections(
    old: EnteredHand, new: EnteredHand, pack: Pack
) -> Iterator[tuple[EnteredHand, str]]:
    """What else a correction may mean if it cannot stand alone, and how to tell the player so."""
    if not (names := _cards_changed(old, new, pack)):
        return
    changes = listing(f"{was} is now {now}" for was, now in names.items())
    yield _with_cards_renamed(old, names, pack), f"{changes}, wherever it was entered"
    (was, now), *others = names.items()
    movers = {one.seat for one in old.entries if {was, now} & {*words_of(one.text, pack)}}
    if not others and new.deal == old.deal and len(movers) == 1:
        exchanged = _with_cards_renamed(old, {was: now, now: was}, pack)
        yield (
            exchanged.model_copy(update={"deal": old.deal}),
            f"{was} and {now} have changed places",
        )
