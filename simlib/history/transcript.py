"""A hand or match written out for a player to follow."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple

from simlib.core.facts import Outcome
from simlib.core.game import who
from simlib.core.packs import Pack
from simlib.core.records import clone
from simlib.core.state import OVER, Ending
from simlib.engine.stepper import Stepper
from simlib.history.hand import History, Transition, cards_seen, draws
from simlib.history.observer import Observer

_VERDICTS = {Outcome.WIN: "wins", Outcome.TIE: "ties"}


class Step(NamedTuple):
    hand: int
    player: int
    seat: int
    move: str
    choices: int | None  # None where the teller could not see the mover's cards


def _without_unseen(line: str, known: Collection[int], pack: Pack) -> str:
    """Each run of cards with the unseen ones counted, so that not even their order shows."""
    card = "|".join(map(re.escape, pack.names))

    def masked(run: re.Match[str]) -> str:
        names = run[0].split()
        shown = [name for name in names if pack.names.index(name) in known]
        count = len(names) - len(shown)
        unseen = "an unseen card" if count == 1 else f"{count} unseen cards"
        return " and ".join(filter(None, [" ".join(shown), unseen if count else ""]))

    return re.sub(rf"(?<![\w?])(?:{card})(?: (?:{card}))*(?![\w?])", masked, line)


@dataclass
class Transcript:
    teller: int | None = None  # the player through whose eyes it is told
    made_up: bool = False  # whether the cards that he did not see are not the real ones
    lines: list[str] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    rows: list[list[tuple[int, ...]]] = field(default_factory=list)  # facts, by hand and player
    _observer: Observer | None = None

    def tell(self, stepper: Stepper, lines: list[str]) -> None:
        def name(match: re.Match[str]) -> str:
            return f"Player {stepper.player_at(int(match[1]))}"

        self.lines += ["  " + re.sub(r"\{seat (\d)\}", name, line) for line in lines]

    def open_hand(self, stepper: Stepper, is_dealt: bool = True) -> None:
        """Without `is_dealt`, the hand is taken up in the middle."""
        public, setup = stepper.state.public, stepper.setup
        dealer = stepper.player_at(public.players - 1)
        number = f"Hand {public.hand_number + 1}. " if public.in_match else ""
        self.lines += [*([""] if self.lines else []), f"{number}Player {dealer} deals."]
        lines = (
            stepper.game.narration.opening(stepper.state)
            if is_dealt
            else ["Play goes on from a position."]
        )
        if self.teller is not None:
            seat = stepper.seat_of(self.teller)
            dealt = clone(stepper.state)
            self._observer = Observer(History(setup, stepper.opening, dealt), seat)
            known = cards_seen(setup.game, dealt, seat)
            lines = [_without_unseen(line, known, setup.pack) for line in lines]
        self.tell(stepper, lines)

    def _as_seen(
        self, observer: Observer, made: Transition, lines: list[str], pack: Pack
    ) -> list[str]:
        game, (before, move, after), seat = observer.game, made, observer.seat
        observer.follow(move)
        known = cards_seen(game, before, seat) | cards_seen(game, after, seat)
        # Chance may pick a card that he knows, such as his own discard, without his seeing it.
        picked = {
            card for slot, card in draws(before, after).items() if (slot, card) not in observer.seen
        }
        told = [_without_unseen(line, known - picked, pack) for line in lines]
        if before.public.turn == seat:
            told[:1] = [_without_unseen(line, known, pack) for line in lines[:1]]
        elif game.narration.is_secret(before.public, move):
            name = observer.setup.move(before.public, move, seat)
            told[:1] = [f"{who(before.public.turn)}: {name}"]
        if after.public.turn != OVER:
            return told
        if self.made_up:
            return told[:1]
        is_shown = game.commentary.showdown and after.public.ending == Ending.PLAYED
        return told[:1] + lines[1:] if is_shown else told

    def play(self, stepper: Stepper, move: int) -> None:
        before = clone(stepper.state)
        seat = stepper.turn
        pack = stepper.setup.pack
        hand = int(before.public.hand_number)
        narration = stepper.game.narration
        step = Step(hand, stepper.player_at(seat), seat, stepper.name(move), len(stepper.legal()))
        stepper.play(move)
        lines = narration.narrate(before, move, stepper.state)
        if self._observer:
            lines = self._as_seen(
                self._observer, Transition(before, move, stepper.state), lines, pack
            )
            if seat != self._observer.seat:
                name = str(stepper.setup.move(before.public, move, self._observer.seat))
                step = step._replace(move=name, choices=None)
        self.steps.append(step)
        self.tell(stepper, lines)

    def close_hand(self, stepper: Stepper) -> None:
        seats = sorted(range(stepper.setup.players), key=stepper.player_at)
        rows = stepper.facts()[seats]
        self.rows.append(rows.tolist())
        self.lines.append("  Hand: " + _result(rows["score"].tolist(), rows["outcome"].tolist()))

    def close_with(self, scores: list[int]) -> None:
        """For a hand whose cards are not all known. The scores go by player."""
        self.lines.append("  Hand: " + _result(scores, [Outcome.LOSS] * len(scores)))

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
