"""A record's entries as words, in the order in which the rules take them."""

from itertools import takewhile
from typing import NamedTuple

from simlib.core import wide
from simlib.core.moves import UNSEEN_CARD
from simlib.core.packs import ranks_alone
from simlib.core.state import OVER, AnyState
from simlib.history.move_text import Words, words_of
from simlib.history.record import HandRecord


class Phrase(NamedTuple):
    """An entry, or a part of one."""

    entry: int  # its index in the record
    seat: int | None
    words: Words


def _secret_verb(record: HandRecord, dealt: AnyState) -> Words:
    """The verb of the hand's first move if that is made face down, as a discard to a crib is."""
    setup = record.setup
    public = dealt.public
    if public.turn == OVER:
        return ()
    first = wide.members(setup.game.play.legal(public, dealt.private[public.turn]))[0]
    if not setup.game.narration.is_secret(public, first):
        return ()
    return words_of(setup.move(public, first).verb, setup.pack)


def _holder(record: HandRecord, word: str) -> int | None:
    """The seat that was dealt this card, if the record tells."""
    names = record.setup.pack.names
    for seat, hand in enumerate(record.hands):
        if any(card is not None and names[card] == word for card in hand):
            return seat
    is_duel = record.setup.players == 2 and record.seat is not None and word in names
    return 1 - (record.seat or 0) if is_duel else None


def _put_in_turn(record: HandRecord, phrases: list[Phrase], verb: Words) -> list[Phrase]:
    """Players lay their cards face down all at once, and the rules take them seat by seat."""
    names = record.setup.pack.names

    def is_card(word: str) -> bool:
        return word in names or word == UNSEEN_CARD or bool(ranks_alone(word))

    secret: list[Phrase] = []
    rest = list(phrases)
    while rest and rest[0].words[: len(verb)] == verb:
        entry, seat, words = rest.pop(0)
        cards = tuple(takewhile(is_card, words[len(verb) :]))
        holder = _holder(record, cards[0]) if seat is None and cards else seat
        if holder is None:
            return phrases
        secret.append(Phrase(entry, holder, verb + cards))
        if later := words[len(verb) + len(cards) :]:
            rest.insert(0, Phrase(entry, seat, later))
    in_turn = sorted(secret, key=lambda phrase: phrase.seat or 0)
    return phrases if in_turn == secret else in_turn + rest


def phrases_of(record: HandRecord, dealt: AnyState) -> list[Phrase]:
    phrases = [
        Phrase(index, entry.seat, entry.words(record.setup.pack))
        for index, entry in enumerate(record.entries)
    ]
    verb = _secret_verb(record, dealt)
    return _put_in_turn(record, phrases, verb) if verb else phrases
