"""A record as users keep it: its keys, and writing one as a dict or as TOML."""

import json
from collections.abc import Mapping
from typing import Any

from simlib.core.game import Game
from simlib.core.moves import UNSEEN_CARD
from simlib.core.packs import Pack
from simlib.core.setup import changed_rules
from simlib.history.record import Entry, Hand, HandRecord

KEYS = {
    "hand": "Your cards, as they were dealt",
    "hands": "The cards dealt to each seat, from the dealer's left, each in the order dealt",
    "cards": "Every later card that came by chance, in order: first any that were turned up",
    "moves": "Every move in order, as `advise` writes them. Forced moves may be left out",
    "phase": "What the seat that is to move must do",
    "shown": "The cards that each seat showed at the end: its hand, or the dealer's crib",
    "result": "The points that each seat made in the finished hand",
}
HANDS_PLAYED = "hands_played"  # beside the `score_keys`, in a match
_LONGEST_LIST = 80  # characters, on one line


def phase_name(game: Game, phase: int) -> str:
    kinds: Any = game.helpers.get("Phase")
    return kinds(phase).name.lower().replace("_", "-") if kinds else str(phase)


def score_keys(game: Game) -> dict[str, str]:
    """The key for each field of the match score."""
    return {name: "scores" if name == "total" else name for name in game.layout.standing.fields()}


def _write_hand(hand: Hand, pack: Pack) -> str:
    """With a ? for each unseen card before the last that was seen."""
    end = max((place + 1 for place, card in enumerate(hand) if card is not None), default=0)
    return " ".join(UNSEEN_CARD if card is None else pack.names[card] for card in hand[:end])


def _write_entry(entry: Entry) -> str:
    return entry.text if entry.seat is None else f"seat {entry.seat}: {entry.text}"


def as_dict(record: HandRecord) -> dict[str, Any]:
    """Under the keys of a record's file."""
    setup = record.setup
    game = setup.game
    written: dict[str, Any] = {"game": game.name, "players": setup.players}
    if rules := changed_rules(game, setup.settings):
        written["rules"] = rules
    if record.seat is not None:
        written["seat"] = record.seat
    if record.score:
        for field, key in score_keys(game).items():
            written[key] = list(record.score.standing[field])
        written[HANDS_PLAYED] = record.score.hands_played
    hands = [_write_hand(hand, setup.pack) for hand in record.hands]
    if record.seat is not None and not record.is_whole and hands[record.seat]:
        written["hand"] = hands[record.seat]
        hands[record.seat] = ""
    if any(hands):
        written["hands"] = hands
    written["cards"] = setup.pack.write(record.cards)
    written["moves"] = [_write_entry(entry) for entry in record.entries]
    if record.turn is not None:
        written["turn"] = record.turn
    if record.phase is not None:
        written["phase"] = phase_name(game, record.phase)
    if any(record.shown):
        written["shown"] = [setup.pack.write(cards) for cards in record.shown]
    if record.result is not None:
        written["result"] = list(record.result)
    return written


def _toml_value(value: Any) -> str:
    if isinstance(value, dict):
        pairs = ", ".join(f"{key} = {_toml_value(item)}" for key, item in value.items())
        return f"{{ {pairs} }}"
    # TOML writes text, numbers and lists as JSON does, but has no surrogate pairs.
    is_long = isinstance(value, list) and len(str(value)) > _LONGEST_LIST
    return json.dumps(value, indent=4 if is_long else None, ensure_ascii=False)


def as_toml(written: Mapping[str, Any]) -> str:
    """The text of a record's file, from its keys."""
    return "".join(f"{key} = {_toml_value(value)}\n" for key, value in written.items())
