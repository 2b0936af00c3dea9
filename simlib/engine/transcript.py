"""A hand or match written out for a player to follow."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from simlib.core.facts import Outcome
from simlib.core.records import clone
from simlib.engine.table import Table

_VERDICTS = {Outcome.WIN: "wins", Outcome.TIE: "ties"}


class Step(NamedTuple):
    hand: int
    player: int
    seat: int
    move: str
    choices: int


@dataclass
class Transcript:
    lines: list[str] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    rows: list[list[tuple[int, ...]]] = field(default_factory=list)  # facts, by hand and player

    def tell(self, table: Table, lines: list[str]) -> None:
        def name(match: re.Match[str]) -> str:
            return f"Player {table.player_at(int(match[1]))}"

        self.lines += ["  " + re.sub(r"\{seat (\d)\}", name, line) for line in lines]

    def open_hand(self, table: Table) -> None:
        public = table.state.public
        dealer = table.player_at(public.players - 1)
        number = f"Hand {public.hand_number + 1}. " if public.in_match else ""
        self.lines += [*([""] if self.lines else []), f"{number}Player {dealer} deals."]
        self.tell(table, table.game.narration.opening(table.state))

    def play(self, table: Table, move: int) -> None:
        before, seat = clone(table.state), table.turn
        hand = int(before.public.hand_number)
        step = Step(hand, table.player_at(seat), seat, table.name(move), len(table.legal()))
        table.play(move)
        self.steps.append(step)
        self.tell(table, table.game.narration.narrate(before, move, table.state))

    def close_hand(self, table: Table) -> None:
        seats = sorted(range(table.setup.players), key=table.player_at)
        rows = table.facts()[seats]
        self.rows.append(rows.tolist())
        self.lines.append("  Hand: " + _result(rows["score"].tolist(), rows["outcome"].tolist()))

    def close_match(self, table: Table) -> None:
        rows = table.match_facts()
        self.lines += ["", "Match: " + _result(rows["score"].tolist(), rows["outcome"].tolist())]


def _result(scores: list[int], outcomes: list[int]) -> str:
    parts = [
        f"Player {player} {score}" + (f" ({_VERDICTS[outcome]})" if outcome in _VERDICTS else "")
        for player, (score, outcome) in enumerate(zip(scores, map(Outcome, outcomes), strict=True))
    ]
    unfinished = outcomes[0] in (Outcome.CAPPED, Outcome.PASSED)
    return ", ".join(parts) + (f" ({Outcome(outcomes[0]).name.lower()})." if unfinished else ".")


def transcribe(table: Table) -> Transcript:
    """Play the table's hand or match with its own strategies."""
    transcript = Transcript()
    for _ in table.hands():
        transcript.open_hand(table)
        while not table.over:
            transcript.play(table, table.choose())
        transcript.close_hand(table)
    if table.state.public.in_match:
        transcript.close_match(table)
    return transcript
