"""Reading and checking a Scribblage or cribbage position that a player has written down."""

from collections.abc import Mapping
from typing import Any

from simlib.authoring import NO_CARD, Past, Sheet, bits, clone
from simlib.rulebook.scribblage import board, made_up_suits
from simlib.rulebook.scribblage.position_replay import Moves, replay_from_cut
from simlib.rulebook.scribblage.state import Public, State

UP = "up"
UNSTATED = ("discards", "standing", "next_line")
KEYS = {
    "hand": "The cards that you still hold",
    "discards": "What you gave to the scribble; unknown if left out",
    "up": "The up cards, in the order turned",
    "calls": "For each seat, the cards that it showed in calls, in order",
    "calling": "`false` once the calls are over; needed only if you lead and could still call",
    "played": "For each seat, the cards that it has played, in order. Gos are worked out",
    "demanded": "The cards that the dealer has demanded, with any that must be played now",
    "count": "The count; needed only when another seat is to lead after a go",
    "scores": "The pegs on the board now, by seat. Corners already passed count for nobody",
}


def completed(entries: Mapping[str, Any], seat: int) -> tuple[dict[str, Any], str] | None:
    """The entries with made-up suits, and a note that says so; None if they have suits already."""
    played = entries.get("played", [])
    if not isinstance(played, list):
        return None
    hands = [[cards] for cards in played] + [[""] for _ in range(len(played), seat + 1)]
    hands[seat] += [entries.get("hand"), entries.get("discards")]
    if (found := made_up_suits.assign_suits(entries.get("up"), hands)) is None:
        return None
    cards = {"hand": found.pop(seat + 2), "discards": found.pop(seat + 2), "up": found.pop(0)}
    changed = {**cards, "played": found[: len(played)]}
    note = (
        f"{made_up_suits.NOTE} The suits shown are made up, and cards still to come have their own."
    )
    return {key: changed.get(key, value) for key, value in entries.items()}, note


def _read_discarding(state: State, sheet: Sheet, held: int) -> None:
    public, rules = state.public, state.public.rules
    if held == rules.kept and sheet.turn <= sheet.seat:
        sheet.need("up")
    for key in ("calls", "played", "demanded"):
        written = sheet.document.entries.get(key)
        if not isinstance(written, list | str | None):
            raise sheet.refuse(key, f"{key} must be cards, not {written!r}. {KEYS[key]}")
        if any(written if isinstance(written, list) else [written]):
            sheet.need("up")
    sizes = [rules.kept if seat < sheet.turn else rules.dealt for seat in range(sheet.players)]
    if sheet.turn == sheet.seat and rules.kept < held <= rules.dealt:
        sizes[sheet.seat] = held
    if held != sizes[sheet.seat]:
        raise sheet.refuse(
            "hand",
            f"with seat {sheet.turn} to discard you hold {sizes[sheet.seat]} cards, not {held}",
        )
    public.hand_size[: sheet.players] = sizes
    public.first_up = public.latest_up = NO_CARD


def read_score(public: Public, sheet: Sheet) -> None:
    sheet.totals(public, 0, public.rules.target - 1)
    totals = [standing.total for standing in public.standing]
    for seat in range(sheet.players if public.in_match else 0):
        if totals[seat] != totals[seat % public.sides]:
            raise sheet.refuse("scores", "partners share a score: give it for both of them")
        if totals[seat] < (pegs := public.score[seat]):
            reason = f"seat {seat} has pegged {pegs} in this hand, so cannot be on {totals[seat]}"
            raise sheet.refuse("scores", reason)
        public.standing[seat].total -= pegs
    board.set_next_line(public)


def _build_past(
    state: State, sheet: Sheet, hand: list[int], discards: list[int], moves: Moves
) -> Past:
    """How the position came about: the discards, and then `moves`."""
    public = state.public
    rules = state.public.rules
    up = sheet.cards("up", place=False)
    past = Past(hand + discards + bits.members(public.played[sheet.seat]))
    for seat in range(sheet.players):
        gone = rules.dealt - (rules.kept if up else public.hand_size[seat])
        known = discards if seat == sheet.seat else []
        past.moves += [(seat, card) for card in [*known, *[NO_CARD] * gone][:gone]]
    if up:
        given = len(past.moves)  # with too few the pack adds one, and with too many one is thrown
        past.later = up if given == rules.kept else [NO_CARD, *up]
        past.recycled = given > rules.kept
    past.moves += moves
    return past


def read(state: State, sheet: Sheet) -> None:
    sheet.need("hand")
    rules, own = state.public.rules, state.private[sheet.seat]
    hand, discards = sheet.cards("hand"), sheet.cards("discards")
    own.hand, own.discards = bits.mask_of(hand), bits.mask_of(discards)
    board.set_next_line(state.public)
    moves: Moves = []
    if sheet.cards("up", place=False):
        state.public = replay_from_cut(clone(state), sheet, moves).public
    else:
        _read_discarding(state, sheet, len(hand))
    gone = rules.dealt - max(len(hand), rules.kept)
    if len(discards) > gone:
        raise sheet.refuse("discards", f"you have discarded {gone}, not {len(discards)}")
    read_score(state.public, sheet)
    sheet.past = _build_past(state, sheet, hand, discards, moves)
