"""Why one move is better than another, in the game's own facts."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from simlib.core.commentary import Reason, own
from simlib.core.game import Game
from simlib.engine.view import View
from simlib.stats.intervals import Estimate
from simlib.text.held_figures import write_value
from simlib.text.numbers import HYPHEN, Figure

_MOST_TOLD = 2  # beside those that are always told


def _is_level(name: str, seat: int, level: int, facts: np.ndarray) -> np.ndarray:
    return np.asarray(facts[name][..., seat] == level)


def _recorded_facts(game: Game, seat: int) -> Iterator[Reason]:
    for name, fact in game.layout.facts.fields().items():
        words = name.replace("_", " ")
        if not fact.levels:
            yield Reason(words, own(name, seat), fact.is_flag)
        elif name != "outcome":
            for place, level in enumerate(fact.levels):
                yield Reason(f"{words} {level}", partial(_is_level, name, seat, place), True)


def reasons_for(game: Game, view: View) -> Sequence[Reason]:
    """The game's own reasons, or else one for each fact that it records."""
    seat = int(view.private.seat)
    return game.commentary.reasons(view.public, seat) or list(_recorded_facts(game, seat))


def _format_comparison(reason: Reason, one: float, other: float) -> str:
    """Write the two figures, with the fewest decimals that tell them apart."""
    first, second = (
        Figure.of(float(value), percent=reason.is_rate, minus=HYPHEN) for value in (one, other)
    )
    fewest = 0 if reason.is_rate else 1
    for places in (fewest, fewest + 1):
        mine, theirs = (write_value(figure.with_places(places)) for figure in (first, second))
        if mine != theirs:
            return f"{reason.words} {mine} against {theirs}"
    return f"{reason.words} {write_value(first.with_places(fewest))}"


def explain_difference(
    reasons: Sequence[Reason],
    own: np.ndarray,
    rival: np.ndarray,
    mean: Callable[[np.ndarray], Estimate],
) -> str:
    """What a line changes against its rival. Each has its measures, by reason and deal."""
    sizes = {}
    for place, (mine, theirs) in enumerate(zip(own, rival, strict=True)):
        if not reasons[place].always and (change := mean(mine - theirs)).side_of(0):
            sizes[place] = abs(change.value) / max(mine.std(), theirs.std(), 1e-9)
    told = [place for place, reason in enumerate(reasons) if reason.always]
    told += sorted(sizes, key=sizes.__getitem__, reverse=True)[:_MOST_TOLD]
    parts = [
        _format_comparison(reasons[place], own[place].mean(), rival[place].mean()) for place in told
    ]
    return "; ".join(parts) or "no clear difference in what follows"
