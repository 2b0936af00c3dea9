"""Enters true games from every seat, at the page's real table and in files, and checks each step.

`python -m tests.web.real_play HANDS [GAME ...]` does so for that many hands of each game.
"""

import argparse
import json
import sys
import tempfile
import time
import tomllib
import traceback
from collections import Counter
from contextlib import ExitStack
from dataclasses import asdict, replace
from pathlib import Path
from random import Random
from unittest.mock import patch

from simlib import rulebook
from simlib.history.observer import Observer
from simlib.history.record_format import as_dict, as_toml
from simlib.history.recording import record_of
from simlib.history.transcript import Transcript, stepper_at_deal
from simlib.inference.record_reader import read_record
from simlib.inputs.toml import TomlDocument
from simlib.web.catalogue import match_score_keys
from simlib.web.ending import ending_of
from simlib.web.seat_replay import SeatReplay
from tests.true_hands import true_game
from tests.web.kit import Direct
from tests.web.truth import Onlooker

# Whether advice comes is tested here, and not how good it is. Every chain is still started.
LEAST_EFFORT = {
    "simlib.web.coach._HINT_EFFORT": 0.0001,
    "simlib.inference.work._SHORTEST_BURN_IN": 4,
    "simlib.advice.adviser._FEWEST_DEALS": 8,
    "simlib.advice.card_locations._RANDOM_DEALS": 64,
}
UNKNOWN = "  The rest depends on cards that were not shown."


class Player:
    """Uses only what the page offers. `counts` has what happened, for the long run to print."""

    def __init__(self, room, key, counts, advice_rate):
        self.room, self.key, self.counts, self.advice_rate = room, key, counts, advice_rate
        self.state = room.at(key, "state")
        self.dice = Random(key)

    def ask(self, action, **order):
        self.state = self.room.at(self.key, action, version=self.state["version"], **order)

    def enter(self, **changes):
        kept = {name: self.state[name] for name in ("deal", "entries", "shown")}
        self.ask("enter", **kept | changes)
        self.counts["entries"] += 1

    def answer(self, onlooker):
        question, entries = self.state["question"], list(self.state["entries"])
        text = f"{question['verb']} {onlooker.answer(question)}".strip()
        span = slice(question["at"], question["at"] + question["replaces"])
        entries[span] = [{"seat": question["seat"], "text": text}]
        self.enter(entries=entries)

    def move(self, onlooker, mover, name):
        offers = {one["seat"]: one["moves"] for one in self.state["offers"]}
        offered = {move["name"]: move["is_likely"] for move in offers.get(mover, [])}
        assert name in offered, f"{name} by seat {mover} is not offered"
        self.counts["not marked likely"] += not offered[name]
        if mover == onlooker.seat:
            self.take_advice(onlooker, offered)
        self.enter(entries=[*self.state["entries"], {"seat": mover, "text": name}])

    def take_advice(self, onlooker, offered):
        assert self.state["step"] == onlooker.made - 1
        if len(self.state["offers"]) == 1 and not self.state["may_be_over"]:
            true = asdict(self.true.scene(self.state["step"]))
            assert self.state["scene"] == json.loads(json.dumps(true))
        if self.dice.random() < self.advice_rate:
            hint = self.room.at(self.key, "hint", step=self.state["step"])
            assert hint["moves"] and all(one["steps"][0] in offered for one in hint["moves"])
            self.counts["hints"] += 1

    def show(self, onlooker, asked):
        cards = onlooker.cards_shown(asked)
        assert len(cards) == asked["size"] and {*asked["known"]} <= {*cards}
        self.enter(shown=self.state["shown"] | {str(asked["seat"]): " ".join(cards)})

    def end(self, onlooker):
        state = self.state
        if not state["is_over"]:
            is_claimed = state["claim"] and onlooker.history.state.public.score.any()
            if is_claimed:
                self.show(onlooker, state["claim"])
            else:
                assert state["may_be_over"], "the end of the hand is not offered"
                self.enter(is_over=True)
        while self.state["unshown"]:
            assert self.state["ending"] is None
            self.show(onlooker, self.state["unshown"][0])

    def follow(self, history, seat):
        assert self.state["seat"] == seat
        onlooker = Onlooker(history, seat)
        self.true = true = SeatReplay(history, seat)
        self.enter(deal=onlooker.deal(self.state))
        while True:
            if self.state["question"]:
                self.answer(onlooker)
            elif move := onlooker.next_move():
                self.move(onlooker, *move)
            else:
                break
        self.end(onlooker)
        told = {**ending_of(true), "lines": true.lines[-1]}
        assert self.state["ending"] == told
        saved = tomllib.loads(self.room.at(self.key, "record")["text"])
        assert saved["result"] == history.state.public.score[: history.setup.players].tolist()


def check_page(room, true, first_seat, counts, advice_rate=1.0):
    game, players = rulebook.find(true.game), true.players
    scores = {key: [0] * players for key in match_score_keys(game)} if true.is_match else {}
    key = room.new_table(
        game=true.game,
        players=players,
        rules=true.rules,
        kind="real",
        seat=first_seat,
        scores=scores,
    )
    player = Player(room, key, counts, advice_rate)
    try:
        with ExitStack() as patches:
            for name, value in LEAST_EFFORT.items():
                patches.enter_context(patch(name, value))
            for number, history in enumerate(true.table._hands):
                if number:
                    player.ask("deal")
                player.follow(history, (first_seat - number) % players)
        assert player.state["ending"]["is_last"]
    finally:
        room.at(key, "delete", version=player.state["version"])


def read_back(record):
    document = TomlDocument.parse(as_toml(as_dict(record)), "a file")
    return read_record(record.setup, document).history


def _told(history, seat):
    transcript = Transcript(seat)
    list(transcript.retell(history, stepper_at_deal(history)))
    return transcript.lines


def check_files(history, seat, dice, counts):
    """The whole record; that without the cards shown, and the result; and one that stops early."""
    record, true = record_of(history, seat), _told(history, seat)
    read = read_back(record)
    assert _told(read, seat) == true
    assert record_of(read, seat) == record
    if record.shown:
        for less in (replace(record, shown=()), replace(record, shown=(), result=None)):
            is_claimed = history.setup.game.name == "vodka" and less.result is None
            read = read_back(less)
            again = record_of(read, seat)
            assert again.result in (less.result, record.result) and not again.shown
            told = [line for line in _told(read, seat) if line != UNKNOWN]
            invented = [line for line in told if line not in true and "unseen" not in line]
            assert is_claimed or not invented, invented
    cut = replace(history, moves=history.moves[: dice.randrange(len(history.moves))])
    views = [Observer(one, seat).view for one in (cut, read_back(record_of(cut, seat)))]
    assert views[0].tobytes() == views[1].tobytes()
    counts["files"] += 1


def check_game(room, game, number, counts, advice_rate=1.0):
    true = true_game(game, number)
    for seat in range(true.players):
        for history in true.table._hands:
            check_files(history, seat, Random(number), counts)
        check_page(room, true, seat, counts, advice_rate)
    counts["hands"] += len(true.table._hands)


def check_hands(room, game, hands, first, advice_rate):
    """Gives the counts. A failure is printed with its game's number, and the rest go on."""
    counts = Counter(next_game=first)
    while counts["hands"] + counts["failures"] < hands:
        try:
            check_game(room, game, counts["next_game"], counts, advice_rate)
        except Exception:
            counts["failures"] += 1
            print(f"{game} {counts['next_game']}:", traceback.format_exc(-3), flush=True)
        counts["next_game"] += 1
    return counts


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hands", type=int)
    parser.add_argument("games", nargs="*", default=list(rulebook.GAMES))
    parser.add_argument("--first", type=int, default=0, help="the number of the first true game")
    parser.add_argument("--advice-rate", type=float, default=1, help="the share of turns advised")
    options = parser.parse_args()
    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        room = Direct(Path(folder))
        for game in options.games:
            start = time.monotonic()
            counts = check_hands(room, game, options.hands, options.first, options.advice_rate)
            print(game, dict(counts), f"{time.monotonic() - start:.0f} s", flush=True)
            failures += counts["failures"]
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main())
