"""Hints, warnings and reviews, as the page shows them. `simlib.advice` works them out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from heapq import nlargest
from typing import Any

from simlib.advice.card_locations import CardLocation, Place, telling_locations
from simlib.advice.line_cost import LineCost
from simlib.advice.ranking import rank
from simlib.advice.result import Ranking
from simlib.advice.review import Decision, Reviewer, reckon, total_skill
from simlib.core.game import Line
from simlib.tables.position_summary import unit_of
from simlib.text.numbers import Figure
from simlib.text.words import plural
from simlib.web.line_words import line_in_words
from simlib.web.seat_replay import Json, SeatReplay

_HINT_EFFORT = 0.6  # of `advise` at standard effort
_MOST_MOVES, _MOST_CARDS = 6, 8  # in a hint; for each place
_TELLING = 0.03  # how much likelier than at random
_LEAST_CHANCE = 0.1  # that is worth a player's thought


@dataclass(frozen=True)
class Scale:
    """How a hand's values are written: as chances in a match, and otherwise in its own points."""

    is_chance: bool
    unit: str
    is_penalty: bool

    @classmethod
    def of(cls, hand: SeatReplay) -> "Scale":
        game, view = hand.setup.game, hand.view(0)
        return cls(bool(view.public.in_match), unit_of(game, view), game.commentary.penalties)

    def figure(self, estimate: Any, signed: bool = False) -> Json:
        figure = Figure.of(*map(float, estimate), percent=self.is_chance)
        figure = figure.with_places(min(max(figure.places, 0), 1 if self.is_chance else 2))
        return {
            "text": replace(figure, signed=signed).text,
            "interval": figure.bare_interval,
            "value": figure.value,
        }

    def words(self, depth: int | None = None) -> str:
        """What a value is. With `depth`, it looks only so many moves ahead."""
        if self.is_chance:
            return f"your {self.unit}"
        when = "in this hand" if depth is None else f"by {plural(depth, 'move')} from now"
        if self.is_penalty:
            return f"the {self.unit} that the others take {when}, less those that you take"
        return f"the {self.unit} that you gain on the others {when}"


def _place_name(hand: SeatReplay, place: Place) -> str:
    return place.pile.capitalize() if place.seat is None else hand.names[place.seat]


def _location(hand: SeatReplay, one: CardLocation) -> Json:
    return {
        "card": one.card,
        "place": _place_name(hand, one.place),
        "probability": one.probability,
        "at_random": one.at_random,
        "is_certain": one.is_certain,
    }


def _by_place(hand: SeatReplay, locations: Sequence[CardLocation], most: int) -> list[Json]:
    """For each place, the `most` cards that are likeliest to be there."""
    places = []
    for place in sorted({one.place for one in locations}, key=str):
        here = [one for one in locations if one.place == place]
        cards = [_location(hand, one) for one in nlargest(most, here, lambda one: one.probability)]
        places.append({"place": _place_name(hand, place), "cards": cards})
    return places


def _whereabouts(hand: SeatReplay, advice: Ranking) -> Json | None:
    """The game's key cards, the certain ones and the likely ones; None if no card is hidden."""
    key_cards, certain = advice._news
    if not (advice._locations or certain):
        return None
    telling = telling_locations(advice._locations, _TELLING)
    likely = [one for one in telling if one.probability >= _LEAST_CHANCE]
    return {
        "key_cards": [
            {"name": name, "places": [_location(hand, one) for one in found]}
            for name, found in key_cards.items()
        ],
        "certain": _by_place(hand, certain, len(certain)),
        "likely": _by_place(hand, likely, _MOST_CARDS),
    }


def hint(hand: SeatReplay, step: int, effort: float | None = None) -> Json:
    hand.draft(step)  # which refuses another's turn
    reviewer = Reviewer(effort=effort or _HINT_EFFORT)
    advice = rank(reviewer.adviser(hand.history_before(step), hand.seat), False)
    scale = Scale.of(hand)
    rows = dict[Line, Json]()
    for row in advice.table.itertuples():
        numbers = (move.number for move in advice._lines[row.move])
        draft = hand.draft(step).follow(one for one in numbers if one is not None)
        found = {
            "text": line_in_words(draft),
            "steps": draft.names,
            "value": scale.figure((row.value, row.low, row.high), signed=not scale.is_chance),
            "loss": scale.figure((row.loss, row.loss_low, row.loss_high)),
            "is_close": bool(row.loss_low <= 0),
            "why": row.why,
        }
        rows.setdefault(draft.line, found)
        if len(rows) == _MOST_MOVES:
            break
    return {
        "moves": list(rows.values()),
        "more": len(advice.table) - len(rows),
        "unit": scale.words(getattr(advice, "depth", None)),
        "whereabouts": _whereabouts(hand, advice),
    }


def judgement(hand: SeatReplay, decision: Decision, cost: LineCost) -> Json:
    best = decision.other_draft(cost.best)
    scale = Scale.of(hand)
    return {
        "verdict": "mistake" if cost.is_mistake else "close" if cost.loss.value else "best",
        "loss": scale.figure(cost.loss),
        "best": line_in_words(best),
        "steps": best.names,
        "why": cost.reason,
        "loss_unit": "in the chance of winning the match" if scale.is_chance else scale.unit,
        "unit": scale.words(),
    }


def reckoning(hand: SeatReplay, costs: list[LineCost]) -> Json:
    """Skill and luck for the page: only skill, unless the hand is over and every card is known."""
    scale = Scale.of(hand)
    shown = {"unit": scale.words(), "skill": scale.figure(total_skill(costs), True)}
    if not (costs and hand.is_over and hand.is_whole):
        return shown
    parts = reckon(hand.history, hand.seat, costs)
    return shown | {
        "promised": scale.figure(parts.promised, not scale.is_chance),
        "luck": scale.figure(parts.luck, True),
        "result": scale.figure([parts.result] * 3, not scale.is_chance),
    }
