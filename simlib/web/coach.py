"""Hints, warnings and reviews, as the page shows them. `simlib.advice` works them out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from heapq import nlargest
from typing import Any

from simlib.advice.card_locations import CardLocation, telling_locations
from simlib.advice.line_cost import LineCost
from simlib.advice.ranking import rank
from simlib.advice.review import Decision, Reviewer, reckon, total_skill
from simlib.tables.position_summary import unit_of
from simlib.text.numbers import Figure
from simlib.web.seat_replay import Json, SeatReplay

_HINT_EFFORT = 0.6  # of `advise` at standard effort
_MOST_MOVES, _MOST_CARDS = 6, 8  # in a hint; for each place
_TELLING = 0.03  # how much likelier than at random


@dataclass(frozen=True)
class Scale:
    """How a hand's values are written: as chances in a match, and otherwise in its own points."""

    is_chance: bool
    unit: str

    @classmethod
    def of(cls, hand: SeatReplay) -> "Scale":
        view = hand.view(0)
        return cls(bool(view.public.in_match), unit_of(hand.setup.game, view))

    def figure(self, estimate: Any, signed: bool = False) -> Json:
        figure = Figure.of(*map(float, estimate), percent=self.is_chance)
        figure = figure.with_places(min(max(figure.places, 0), 1 if self.is_chance else 2))
        return {
            "text": replace(figure, signed=signed).text,
            "interval": figure.bare_interval,
            "value": figure.value,
        }

    @property
    def words(self) -> str:
        return (
            f"your {self.unit}" if self.is_chance else f"{self.unit} over the others in this hand"
        )


def _whereabouts(hand: SeatReplay, locations: Sequence[CardLocation]) -> list[Json]:
    """For each place, the cards that the play makes likeliest."""
    telling = telling_locations(locations, _TELLING)
    places = []
    for place in sorted({one.place for one in telling}, key=str):
        here = [one for one in telling if one.place == place]
        cards = [
            {"card": one.card, "probability": one.probability, "at_random": one.at_random}
            for one in nlargest(_MOST_CARDS, here, lambda one: one.probability)
        ]
        name = place.pile.capitalize() if place.seat is None else hand.names[place.seat]
        places.append({"place": name, "cards": cards})
    return places


def hint(hand: SeatReplay, step: int) -> Json:
    hand.draft(step)  # which refuses another's turn
    reviewer = Reviewer(effort=_HINT_EFFORT)
    advice = rank(reviewer.adviser(hand.history_before(step), hand.seat), False)
    scale = Scale.of(hand)
    rows = dict[str, Json]()
    for row in advice.table.itertuples():
        draft = hand.draft(step)
        draft.read(row.move)
        found = {
            "text": draft.text,
            "steps": draft.names,
            "value": scale.figure((row.value, row.low, row.high), signed=not scale.is_chance),
            "loss": scale.figure((row.loss, row.loss_low, row.loss_high)),
            "is_close": bool(row.loss_low <= 0),
            "why": row.why,
        }
        rows.setdefault(draft.text, found)
        if len(rows) == _MOST_MOVES:
            break
    return {
        "moves": list(rows.values()),
        "more": len(advice.table) - len(rows),
        "unit": scale.words,
        "is_hidden": bool(advice._locations),
        "whereabouts": _whereabouts(hand, advice._locations),
    }


def judgement(hand: SeatReplay, decision: Decision, cost: LineCost) -> Json:
    best = decision.other_draft(cost.best)
    scale = Scale.of(hand)
    return {
        "verdict": "mistake" if cost.is_mistake else "close" if cost.loss.value else "best",
        "loss": scale.figure(cost.loss),
        "best": best.text,
        "steps": best.names,
        "why": cost.reason,
        "loss_unit": "in the chance of winning the match" if scale.is_chance else scale.unit,
        "unit": scale.words,
    }


def reckoning(hand: SeatReplay, costs: list[LineCost]) -> Json:
    """Skill and luck for the page: only skill, unless the hand is over and every card is known."""
    scale = Scale.of(hand)
    shown = {"unit": scale.words, "skill": scale.figure(total_skill(costs), True)}
    if not (costs and hand.is_over and hand.is_whole):
        return shown
    parts = reckon(hand.history, hand.seat, costs)
    return shown | {
        "promised": scale.figure(parts.promised, not scale.is_chance),
        "luck": scale.figure(parts.luck, True),
        "result": scale.figure([parts.result] * 3, not scale.is_chance),
    }
