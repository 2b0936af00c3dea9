"""A hand or match written out for a player to follow."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from simlib.core.events import Event, write_events
from simlib.core.facts import Outcome
from simlib.core.records import clone
from simlib.engine.stepper import Stepper
from simlib.history.hand import History, Transition
from simlib.history.known import Known
from simlib.history.narrator import SeatNarrator, deal_events, heading_event, move_events

_VERDICTS = {Outcome.WIN: "wins", Outcome.TIE: "ties"}


class Step(NamedTuple):
    hand: int
    player: int
    seat: int
    move: str
    choices: int | None  # None where the teller could not see the mover's cards


def _write_for_players(stepper: Stepper, events: list[Event]) -> list[str]:
    names = [f"Player {stepper.player_at(seat)}" for seat in range(stepper.setup.players)]
    return write_events(events, names, stepper.setup.pack)


@dataclass
class Transcript:
    teller: int | None = None  # the player through whose eyes it is told
    lines: list[str] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    rows: list[list[tuple[int, ...]]] = field(default_factory=list)  # facts, by hand and player
    _narrator: SeatNarrator | None = None  # the teller's, for this hand

    def add_lines(self, lines: list[str]) -> None:
        """Under the heading of the hand."""
        self.lines += [f"  {line}" for line in lines]

    def open_hand(
        self, stepper: Stepper, is_dealt: bool = True, known: Known | None = None
    ) -> None:
        """Without `is_dealt`, the hand is taken up in the middle. `known` is as in `History`."""
        setup = stepper.setup
        dealt = clone(stepper.state)
        history = History(setup, stepper.opening, dealt, known=known)
        self._narrator = None
        if known:
            self._narrator = SeatNarrator(history, known.seat)
        elif self.teller is not None:
            self._narrator = SeatNarrator(history, stepper.seat_of(self.teller))
        if self.lines:
            self.lines.append("")
        self.lines += _write_for_players(stepper, [heading_event(setup, dealt)])
        if is_dealt:
            events = self._narrator.deal_events() if self._narrator else deal_events(setup, dealt)
            self.add_lines(_write_for_players(stepper, events))
        else:
            self.add_lines(["Play goes on from a position."])

    def play(self, stepper: Stepper, move: int) -> None:
        """Make the move, and tell it."""
        setup = stepper.setup
        before = clone(stepper.state)
        seat = stepper.turn
        viewer = self._narrator.seat if self._narrator else None
        name = str(setup.move(before.public, move, viewer))
        choices = len(stepper.legal()) if viewer in (None, seat) else None
        hand = int(before.public.hand_number)
        self.steps.append(Step(hand, stepper.player_at(seat), seat, name, choices))
        stepper.play(move)
        made = Transition(before, move, stepper.state)
        events = self._narrator.follow(made) if self._narrator else move_events(setup, made)
        self.add_lines(_write_for_players(stepper, events))

    def close_hand(self, stepper: Stepper) -> None:
        seats = sorted(range(stepper.setup.players), key=stepper.player_at)
        rows = stepper.facts()[seats]
        self.rows.append(rows.tolist())
        self.lines.append("  Hand: " + _result(rows["score"].tolist(), rows["outcome"].tolist()))

    def retell(self, history: History, stepper: Stepper, is_dealt: bool = True) -> Iterator[int]:
        """Tell a hand that has been played, and give the number of moves told after each."""
        self.open_hand(stepper, is_dealt, history.known)
        for made, move in enumerate(history.moves, start=1):
            self.play(stepper, move)
            yield made
        if stepper.over and history.has_real_score:
            self.close_hand(stepper)

    def close_match(self, stepper: Stepper) -> None:
        rows = stepper.match_facts()
        self.lines += ["", "Match: " + _result(rows["score"].tolist(), rows["outcome"].tolist())]


def _result(scores: list[int], outcomes: list[int]) -> str:
    # Where some lose points and the rest make none, the rest have not tied.
    told = {Outcome.WIN} if min(scores) < 0 == max(scores) else _VERDICTS.keys()
    parts = [
        f"Player {player} {score}" + (f" ({_VERDICTS[outcome]})" if outcome in told else "")
        for player, (score, outcome) in enumerate(zip(scores, map(Outcome, outcomes), strict=True))
    ]
    unfinished = outcomes[0] in (Outcome.CAPPED, Outcome.PASSED)
    return ", ".join(parts) + (f" ({Outcome(outcomes[0]).name.lower()})." if unfinished else ".")


def transcribe(stepper: Stepper, teller: int | None = None) -> Transcript:
    """Play the stepper's hand or match with its own strategies."""
    transcript = Transcript(teller)
    for _ in stepper.hands():
        transcript.open_hand(stepper)
        while not stepper.over:
            transcript.play(stepper, stepper.choose())
        transcript.close_hand(stepper)
    if stepper.state.public.in_match:
        transcript.close_match(stepper)
    return transcript


def stepper_at_deal(history: History, first_hand: int | None = None) -> Stepper:
    """To tell a hand again. Player k has seat k in `first_hand`, by default this one."""
    stepper = Stepper(history.setup)
    stepper.state, stepper.opening = clone(history.dealt), clone(history.opening)
    stepper.control.first_hand = history.opening.hand_number if first_hand is None else first_hand
    return stepper
