"""From a record's file, or its dict, to a `HandRecord`. Each bad value is refused with its line."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from simlib.core.moves import UNSEEN_CARD
from simlib.core.setup import Setup
from simlib.core.sheet import Sheet
from simlib.history.match_score import MOST_POINTS, read_match_score
from simlib.history.position import COMMON_KEYS, read_seat
from simlib.history.ranks import with_suits
from simlib.history.record import Entry, Hand, HandRecord
from simlib.history.record_format import HANDS_PLAYED, KEYS, phase_name, score_keys
from simlib.history.record_messages import quote_entry
from simlib.inputs.errors import InputError
from simlib.inputs.toml import TomlDocument

_SEAT_LABEL = re.compile(r"\s*seat\s*(\d{1,3})\s*:", re.IGNORECASE)
_GAP = re.compile(rf"(?<![^\s,]){re.escape(UNSEEN_CARD)}(?![^\s,])")
_LAST_PHASE = 63


def is_record(setup: Setup, document: TomlDocument) -> bool:
    """Otherwise it is a position."""
    advice = setup.game.advice
    return "moves" in document.entries and (advice is None or "moves" not in advice.position.KEYS)


def _has_gaps(written: object) -> bool:
    """Whether a hand, or any of a list, has a lone ? for a card that was not seen."""
    if isinstance(written, list):
        return any(map(_has_gaps, written))
    return bool(_GAP.search(str(written)))


def _read_with_gaps(sheet: Sheet, key: str, written: object) -> list[int | None]:
    text = " ".join(map(str, written)) if isinstance(written, list) else str(written)
    cards: list[int | None] = []
    with sheet.about(key):
        for part in _GAP.split(text):
            cards += [*sheet.pack.read(part, repeats=True), None]
    return cards[:-1]


def _known(cards: Hand) -> list[int]:
    return [card for card in cards if card is not None]


def _size_error(sheet: Sheet, key: str, seat: int, size: int, count: int) -> InputError:
    return sheet.refuse(key, f"seat {seat} is dealt {size} cards, not {count}")


def _read_whole_hands(sheet: Sheet, sizes: list[int]) -> list[Hand]:
    if _has_gaps(sheet.items("hands")):
        raise sheet.refuse("hands", "with cards unseen, say whose record this is: give seat")
    if any(sizes):
        sheet.need("hands")
    hands: list[Hand] = [*sheet.groups("hands", sheet.players)]
    for seat, (hand, size) in enumerate(zip(hands, sizes, strict=True)):
        if len(hand) != size:
            raise _size_error(sheet, "hands", seat, size, len(hand))
    return hands


def _read_own_hand(sheet: Sheet, in_hands: Hand) -> list[int | None]:
    """From "hand", which must agree with any cards that "hands" gives the seat."""
    sheet.need("hand")
    hand = _read_with_gaps(sheet, "hand", sheet.document.entries["hand"])
    if _known(in_hands) and in_hands != hand:
        raise sheet.refuse("hands", "hand and hands differ: leave yours out of hands")
    return hand


def _read_seen_hands(sheet: Sheet, sizes: list[int]) -> list[Hand]:
    """The seat's own hand, and whatever it saw of the others."""
    written = sheet.items("hands") or [""] * sheet.players
    hands: list[Hand] = []
    for seat, size in enumerate(sizes):
        is_own = seat == sheet.seat
        key = "hands"
        hand = _read_with_gaps(sheet, key, written[seat])
        if is_own and size and (sheet.has("hand") or not hand):
            key = "hand"
            hand = _read_own_hand(sheet, hand)
        known = _known(hand)
        if len(hand) > size or (is_own and len(known) < size):
            raise _size_error(sheet, key, seat, size, len(known) if is_own else len(hand))
        sheet.place(key, known)
        hands.append(hand + [None] * (size - len(hand)))
    return hands


def _read_entries(sheet: Sheet) -> list[Entry]:
    entries = []
    for index, written in enumerate(sheet.items("moves")):
        text = str(written)
        if not (label := _SEAT_LABEL.match(text)):
            entries.append(Entry(None, text))
        elif int(label[1]) < sheet.players:
            entries.append(Entry(int(label[1]), text[label.end() :].strip()))
        else:
            reason = f"names no seat: they are 0 to {sheet.players - 1}"
            raise sheet.refuse("moves", f"{quote_entry(sheet.document, index)}, {reason}")
    return entries


def _read_phase(setup: Setup, sheet: Sheet) -> int:
    phases: Any = setup.game.helpers.get("Phase")
    if not phases:
        return sheet.number("phase", 0, 0, _LAST_PHASE)
    return sheet.choice("phase", [phase_name(setup.game, phase) for phase in range(len(phases))])


def _read_shown(sheet: Sheet, has_suits: bool) -> Sequence[Sequence[int]]:
    """The seat may have seen these cards before, so they may lie under other keys too."""
    apart = replace(sheet, placed={})
    shown = apart.groups("shown", sheet.players, place=has_suits)
    return shown if any(shown) else ()


def parse_record(setup: Setup, document: TomlDocument) -> HandRecord:
    """It is of a whole deal if it names no seat, or gives every card in "hands"."""
    game = setup.game
    made_up = with_suits(setup, document)
    document = made_up or document
    document.allow([*COMMON_KEYS, *KEYS, *score_keys(game).values(), HANDS_PLAYED])
    meanings = {**(game.advice.position.KEYS if game.advice else {}), **KEYS}
    sheet = Sheet(document, meanings, "", setup.pack, setup.players, 0, 0)
    sheet.need("moves")
    read_seat(sheet)
    sheet.turn = sheet.number("turn", sheet.seat, 0, setup.players - 1)
    score = read_match_score(setup, sheet)
    written = sheet.items("hands", setup.players)
    has_seat = any(map(sheet.has, ("seat", "dealer", "hand")))
    has_all_hands = bool(written) and all(written) and not _has_gaps(written)
    is_whole = not has_seat or (has_all_hands and not sheet.has("hand"))
    sizes = list(game.hand_sizes(setup.rules, setup.players))
    if is_whole:
        hands = _read_whole_hands(sheet, sizes)
        cards = sheet.cards("cards", place=False)  # a reshuffled card can come again
    else:
        hands = _read_seen_hands(sheet, sizes)
        cards = _known(_read_with_gaps(sheet, "cards", document.entries.get("cards", "")))
    result = sheet.numbers("result", [0] * setup.players, -MOST_POINTS, MOST_POINTS)
    return HandRecord(
        setup=setup,
        seat=sheet.seat if has_seat else None,
        is_whole=is_whole,
        has_suits=made_up is None,
        score=score,
        hands=hands,
        cards=cards,
        entries=_read_entries(sheet),
        turn=sheet.turn if sheet.has("turn") else None,
        phase=_read_phase(setup, sheet) if sheet.has("phase") else None,
        shown=_read_shown(sheet, has_suits=made_up is None),
        result=result if sheet.has("result") else None,
    )
