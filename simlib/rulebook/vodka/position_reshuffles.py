"""The part of a position that says where the unseen cards can be, after any reshuffles."""

from dataclasses import replace

from simlib.authoring import FULL_PACK, Sheet, bits
from simlib.rulebook.vodka.state import LOTS, Public


def _by_reshuffle(sheet: Sheet, key: str, several: bool) -> list[Sheet]:
    """A sheet for each reshuffle, in which `key` has only that one's entry."""
    document = sheet.document
    entries = sheet.items(key) if several else [document.entries[key]]
    return [replace(sheet, document=replace(document, entries={key: one})) for one in entries]


def _read_lots(public: Public, sheet: Sheet, hand: int) -> list[int]:
    """The cards of each reshuffle that have not been face up since, the latest first."""
    if not sheet.has("talon"):
        if sheet.has("drawn"):
            sheet.need("talon")
        return []
    lots: list[int] = []
    for part in _by_reshuffle(sheet, "talon", isinstance(sheet.document.entries["talon"], list)):
        cards = part.cards("talon", place=False)
        unknown = hand & ~int(public.known[sheet.seat]) & ~sum(lots)
        sheet.place("talon", [card for card in cards if not unknown >> card & 1])
        lots.append(bits.mask_of(cards))
    if not 0 < len(lots) < LOTS:
        reason = f'talon lists 1 to {LOTS - 1} reshuffles, each like "2c 7h", not {len(lots)}'
        raise sheet.refuse("talon", reason)
    first_talon = 52 - sheet.players * public.rules.hand_size - public.rules.pile
    if public.turns < (fewest := (first_talon + 1) // 2 + len(lots) - 1):
        reason = f"the talon cannot have run out so soon: turns must be at least {fewest}"
        raise sheet.refuse("turns", f"{reason}, not {public.turns}")
    return lots


def _read_drawn(public: Public, sheet: Sheet, lots: list[int], hand: int) -> list[list[int]]:
    """For each reshuffle, how many of its cards each seat holds."""
    seats = range(sheet.players)
    written = sheet.items("drawn")
    parts = _by_reshuffle(sheet, "drawn", isinstance(written[0], list)) if written else []
    if sheet.has("drawn") and len(parts) != len(lots):
        reason = f"drawn needs a list for each reshuffle in talon: {len(lots)}, not {len(parts)}"
        raise sheet.refuse("drawn", reason)
    holders = [seat for seat in seats if seat != sheet.seat and public.blind[seat, 0]]
    rows = []
    for number, lot in enumerate(lots):
        own = (lot & hand).bit_count()
        held = lot.bit_count() - own - (0 if number else int(public.talon_size))
        if held < 0:
            reason = f"the talon has {public.talon_size} cards, and this leaves it {-held} short"
            raise sheet.refuse("talon", reason)
        if parts:
            row = parts[number].numbers("drawn", [0] * sheet.players, 0, 52)
        else:
            if held and len(holders) > 1:
                sheet.need("drawn")
            row = [held if seat in holders else 0 for seat in seats]
        row[sheet.seat] = own
        if sum(row) - own != held:
            reason = f"{held} of the reshuffled cards must be in other hands, not {sum(row) - own}"
            raise sheet.refuse("drawn" if parts else "talon", reason)
        rows.append(row)
    return rows


def read_unseen(public: Public, sheet: Sheet, hand: int, face_up: int) -> None:
    """Fill in `lots` and `blind`. The last lot is what was unseen before the listed reshuffles."""
    players = sheet.players
    blind = [
        public.hand_size[seat] - int(public.known[seat]).bit_count() for seat in range(players)
    ]
    public.blind[:players, 0] = blind
    lots = _read_lots(public, sheet, hand)
    for number, row in enumerate(_read_drawn(public, sheet, lots, hand)):
        public.lots[number], public.blind[:players, number] = lots[number], row
        blind = [left - drawn for left, drawn in zip(blind, row, strict=True)]
    for seat, left in enumerate(blind):
        if left < 0:
            reason = f"seat {seat} would hold {-left} more reshuffled cards than it has unseen"
            raise sheet.refuse("drawn" if sheet.has("drawn") else "talon", reason)
    public.shuffles = last = len(lots)
    public.lots[last] = FULL_PACK & ~face_up & ~int(public.known.sum()) & ~sum(lots)
    public.blind[:players, last] = blind
