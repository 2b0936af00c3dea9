"""A hand or match written out for a player to follow."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from simlib.core.facts import Outcome
from simlib.core.records import clone
from simlib.engine.stepper import Stepper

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

    def tell(self, stepper: Stepper, lines: list[str]) -> None:
        def name(match: re.Match[str]) -> str:
            return f"Player {stepper.player_at(int(match[1]))}"

        self.lines += ["  " + re.sub(r"\{seat (\d)\}", name, line) for line in lines]

    def open_hand(self, stepper: Stepper) -> None:
        public = stepper.state.public
        dealer = stepper.player_at(public.players - 1)
        number = f"Hand {public.hand_number + 1}. " if public.in_match else ""
        self.lines += [*([""] if self.lines else []), f"{number}Player {dealer} deals."]
        self.tell(stepper, stepper.game.narration.opening(stepper.state))

    def play(self, stepper: Stepper, move: int) -> None:
        before, seat = clone(stepper.state), stepper.turn
        hand = int(before.public.hand_number)
        step = Step(hand, stepper.player_at(seat), seat, stepper.name(move), len(stepper.legal()))
        stepper.play(move)
        self.steps.append(step)
        self.tell(stepper, stepper.game.narration.narrate(before, move, stepper.state))

    def close_hand(self, stepper: Stepper) -> None:
        seats = sorted(range(stepper.setup.players), key=stepper.player_at)
        rows = stepper.facts()[seats]
        self.rows.append(rows.tolist())
        self.lines.append("  Hand: " + _result(rows["score"].tolist(), rows["outcome"].tolist()))

    def close_match(self, stepper: Stepper) -> None:
        rows = stepper.match_facts()
        self.lines += ["", "Match: " + _result(rows["score"].tolist(), rows["outcome"].tolist())]


def _result(scores: list[int], outcomes: list[int]) -> str:
    parts = [
        f"Player {player} {score}" + (f" ({_VERDICTS[outcome]})" if outcome in _VERDICTS else "")
        for player, (score, outcome) in enumerate(zip(scores, map(Outcome, outcomes), strict=True))
    ]
    unfinished = outcomes[0] in (Outcome.CAPPED, Outcome.PASSED)
    return ", ".join(parts) + (f" ({Outcome(outcomes[0]).name.lower()})." if unfinished else ".")


def transcribe(stepper: Stepper) -> Transcript:
    """Play the table's hand or match with its own strategies."""
    transcript = Transcript()
    for _ in stepper.hands():
        transcript.open_hand(stepper)
        while not stepper.over:
            transcript.play(stepper, stepper.choose())
        transcript.close_hand(stepper)
    if stepper.state.public.in_match:
        transcript.close_match(stepper)
    return transcript
