"""Hints, warnings and reviews. Each is worked out from what the player could see at the time."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from heapq import nlargest
from typing import Any

from simlib.advice.adviser import Adviser
from simlib.advice.card_locations import CardLocation, telling_locations
from simlib.advice.line_cost import LineCost, price_line
from simlib.advice.lines import candidate_lines
from simlib.advice.ranking import rank
from simlib.core.records import clone
from simlib.engine import contract
from simlib.history.draft import Draft
from simlib.parallel.pool import Pool
from simlib.search.rollouts import hand_value
from simlib.stats.intervals import Estimate
from simlib.strategies.spec import read_strategy
from simlib.tables.description import unit_of
from simlib.text.numbers import Figure
from simlib.web.seat_replay import Json, SeatReplay

_EFFORT = 0.6  # of `advise` at standard effort
_COMPLETING = 0.15  # of that, for the best ways to finish a compound move
_MOST_MOVES, _MOST_CARDS = 6, 8  # in a hint; for each place
_TELLING = 0.03  # how much likelier than at random


def _adviser(hand: SeatReplay, step: int) -> Adviser:
    """Its seed has nothing to do with the deal's."""
    return Adviser(
        hand.information_set(step), read_strategy(hand.setup.game, None), _EFFORT, step, Pool()
    )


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
    Draft(hand.setup, hand.view(step))  # which refuses another's turn
    advice = rank(_adviser(hand, step), False)
    scale = Scale.of(hand)
    rows = dict[str, Json]()
    for row in advice.table.itertuples():
        (draft := Draft(hand.setup, hand.view(step))).read(row.move)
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


def price_of(hand: SeatReplay, step: int, draft: Draft) -> LineCost:
    adviser = _adviser(hand, step)
    lines = list(adviser.shown.values) if adviser.shown else candidate_lines(adviser, _COMPLETING)
    # The same cards in another order are the same move.
    rivals = [Draft(hand.setup, hand.view(step)).follow(line).line for line in lines]
    return price_line(
        adviser, [one for one in rivals if sorted(one) != sorted(draft.line)], draft.line
    )


def judgement(hand: SeatReplay, step: int, found: LineCost) -> Json:
    best = Draft(hand.setup, hand.view(step)).follow(found.best)
    scale = Scale.of(hand)
    return {
        "verdict": "mistake" if found.is_mistake else "close" if found.loss.value else "best",
        "loss": scale.figure(found.loss),
        "best": best.text,
        "steps": best.names,
        "why": found.reason,
        "loss_unit": "in the chance of winning the match" if scale.is_chance else scale.unit,
        "unit": scale.words,
    }


def decisions(hand: SeatReplay) -> dict[int, Draft]:
    """The seat's choices, each by the step at which it began."""
    found = dict[int, Draft]()
    step = 0
    while step < hand.now:
        draft = None
        if hand.turn(step) == hand.seat:
            draft = Draft(hand.setup, hand.view(step)).follow(hand.history.moves[step:])
            found |= {step: draft} if draft.had_choice else {}
        step += len(draft.line) if draft else 1
    return found


def reckoning(hand: SeatReplay, prices: list[LineCost]) -> Json:
    """The result, as what the first decision promised, less what was given up, plus luck."""
    scale = Scale.of(hand)
    total = sum(one.loss.value for one in prices)
    margin = sum(one.loss.half_width**2 for one in prices) ** 0.5
    found = {
        "unit": scale.words,
        "skill": scale.figure((-total, -total - margin, min(margin - total, 0)), True),
    }
    if not (prices and hand.is_over and hand.is_whole):
        return found
    first = prices[0]
    promised = Estimate(*(end + first.loss.value for end in first.value))
    result = float(
        contract.specialise(hand.setup.game, hand_value)(clone(hand.states[-1]), hand.seat)
    )
    luck, margin = result - promised.value + total, (margin**2 + promised.half_width**2) ** 0.5
    return found | {
        "promised": scale.figure(promised, not scale.is_chance),
        "luck": scale.figure((luck, luck - margin, luck + margin), True),
        "result": scale.figure([result] * 3, not scale.is_chance),
    }
