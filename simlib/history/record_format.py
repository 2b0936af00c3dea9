"""The record of a hand: its keys, and how one is written from the whole table or from one seat."""

import re
from collections.abc import Iterator
from itertools import accumulate, groupby, pairwise
from typing import Any, NamedTuple

import numpy as np

from simlib.core.game import Game
from simlib.core.moves import UNSEEN_CARD, write_line
from simlib.core.setup import Setup, changed_rules
from simlib.core.sheet import Sheet
from simlib.core.state import OVER
from simlib.history.hand import History, cards_held, cards_seen, draws
from simlib.history.move_text import Words, words_of
from simlib.history.observer import Observer

KEYS = {
    "hand": "Your cards, as they were dealt",
    "hands": "The cards dealt to each seat, from the dealer's left, each in the order dealt",
    "cards": "Every later card that came by chance, in order: first any that were turned up",
    "moves": "Every move in order, as `advise` writes them. Forced moves may be left out",
    "phase": "What the seat that is to move must do",
    "result": "The points that each seat made in the finished hand",
}
_MOST_POINTS = 1_000_000
_LABEL = re.compile(r"\s*seat\s*(\d{1,3})\s*:", re.IGNORECASE)


class Entry(NamedTuple):
    """One of a record's `moves`."""

    place: str  # for an error: "move 2, 'discard Ac',"
    seat: int | None
    words: Words


def entries_of(sheet: Sheet) -> Iterator[Entry]:
    for number, written in enumerate(sheet.items("moves"), 1):
        place = f"move {number}, {written!r},"
        label = _LABEL.match(str(written))
        if label and int(label[1]) >= sheet.players:
            raise sheet.refuse("moves", f"{place} names no seat: they are 0 to {sheet.players - 1}")
        words = words_of(str(written)[label.end() if label else 0 :], sheet.pack)
        yield Entry(place, int(label[1]) if label else None, words)


class RemarkChecker:
    """A record's remarks. They are checked last, since later moves can settle who was to play."""

    def __init__(self, game: Game, sheet: Sheet) -> None:
        self._remarks, self._sheet = game.commentary.remarks, sheet
        self._noted: list[tuple[str, str, int]] = []

    def note(self, word: str, place: str, moves_made: int) -> bool:
        """Whether `word` is a remark."""
        is_remark = bool(self._remarks and re.fullmatch(self._remarks.pattern, word))
        if is_remark:
            self._noted.append((word, place, moves_made))
        return is_remark

    def check(self, history: History) -> History:
        made = list(history) if self._noted else []
        for word, place, count in self._noted:
            fault = "no move has been made"
            if count and self._remarks:
                before, move, after = made[count - 1]
                fault = self._remarks.fault(word, before.public, move, after.public)
            if fault:
                raise self._sheet.refuse("moves", f"{place} says {word!r}, but {fault}")
        return history


def phase_name(game: Game, phase: int) -> str:
    kinds: Any = game.helpers.get("Phase")
    return kinds(phase).name.lower().replace("_", "-") if kinds else str(phase)


def read_phase(game: Game, sheet: Sheet) -> int:
    kinds: Any = game.helpers.get("Phase")
    if not kinds:
        return sheet.number("phase", 0, 0, 63)
    return sheet.choice("phase", [phase_name(game, phase) for phase in range(len(kinds))])


def score_keys(game: Game) -> dict[str, str]:
    """The key for each field of the match score."""
    return {name: "scores" if name == "total" else name for name in game.layout.standing.fields()}


def read_opening(setup: Setup, sheet: Sheet) -> Any:
    """The public record before the deal, with the match score if the record has one."""
    game, opening = setup.game, setup.blank_state().public
    reader = game.advice.position if game.advice else None
    read_score = getattr(reader, "read_score", None)  # which knows the game's limits
    for name, key in score_keys(game).items():
        if reader is None or read_score is None or key not in reader.KEYS:
            cells = opening.standing[name][: setup.players]
            numbers = sheet.numbers(key, [0] * cells.size, -_MOST_POINTS, _MOST_POINTS)
            cells[...] = np.reshape(numbers, cells.shape)
    opening.hand_number = sheet.number("hands_played", 0, 0, setup.rules.max_hands - 1)
    if read_score:
        read_score(opening, sheet)
    opening.in_match = any(map(sheet.has, [*score_keys(game).values(), "hands_played"]))
    return opening


def _score(history: History) -> dict[str, Any]:
    opening, setup = history.opening, history.setup
    if not opening.in_match:
        return {}
    written = {
        key: opening.standing[name][: setup.players].ravel().tolist()
        for name, key in score_keys(setup.game).items()
    }
    return written | {"hands_played": int(opening.hand_number)}


def _moves(history: History, seat: int | None) -> list[str]:
    """A line for each run of moves by one seat."""
    game = history.setup.game
    made = list(history)
    turned = set()  # cards that were laid face down, and have been seen since
    if seat is not None:
        state = made[-1].after if made else history.dealt
        turned = cards_seen(game, state, seat) - cards_held(game, state, seat)
    named = []
    for before, move, _ in reversed(made):
        mover = int(before.public.turn)
        seen = history.setup.move(before.public, move, None if move in turned else seat)
        turned.discard(move)  # a card that is played later does not tell who passed it on
        named.append((mover, seen))
    runs = groupby(reversed(named), key=lambda pair: pair[0])
    return [f"seat {mover}: {write_line(seen for _, seen in run)}" for mover, run in runs]


def record_of(history: History, seat: int | None) -> dict[str, Any]:
    """All that `seat` has seen happen; or with None, the whole deal."""
    setup, state = history.setup, history.state
    game, names, public = setup.game, setup.pack.names, state.public
    record: dict[str, Any] = {"game": game.name, "players": setup.players}
    if rules := changed_rules(game, setup.settings):
        record["rules"] = rules
    if seat is None:
        seen = draws(None, history.dealt)
        for before, _, after in history:
            seen |= draws(before, after)
    else:
        record["seat"], seen = seat, dict(Observer(history, seat).seen)
    record |= _score(history)
    ends = [0, *accumulate(game.hand_sizes(setup.rules, setup.players))]
    hands = [
        " ".join(names[seen.pop(slot)] if slot in seen else UNSEEN_CARD for slot in range(*slots))
        for slots in pairwise(ends)
    ]
    if seat is not None and hands[seat]:
        record["hand"], hands[seat] = hands[seat], ""
    hands = [re.sub(r"(^| )\?( \?)*$", "", hand) for hand in hands]
    if any(hands):
        record["hands"] = hands
    record |= {"cards": setup.pack.write(seen.values()), "moves": _moves(history, seat)}
    if public.turn != OVER:
        record["turn"] = int(public.turn)
    if seat is not None and public.turn == OVER:
        record["result"] = public.score[: setup.players].tolist()
    elif seat not in (None, public.turn):
        record["phase"] = phase_name(game, int(public.phase))
    return record
