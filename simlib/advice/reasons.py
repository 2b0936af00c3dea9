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
from simlib.text.words import plural

_MOST_TOLD = 2  # beside those that are always told
_WIDE_GAP = 10  # between two figures, for which no decimals are given
_GAP = "{}"  # in a reason's words, for "1.5 more"
_SAME = 2  # after 0 for less and 1 for more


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


def _write(value: float, places: int, is_rate: bool) -> str:
    return write_value(Figure.of(float(value), percent=is_rate, minus=HYPHEN).with_places(places))


def compare(
    words: str, one: float, other: float, is_rate: bool = False, is_clear: bool = True
) -> str:
    """Say which way two figures differ, and give both. Only a clear difference earns a decimal."""
    fewest = 0 if is_rate or abs(one - other) >= _WIDE_GAP else 1
    for places in range(fewest, fewest + 1 + is_clear):
        mine, theirs = (_write(value, places, is_rate) for value in (one, other))
        if mine != theirs:
            way, figures = int(one > other), f"{mine} against {theirs}"
            break
    else:
        way, figures = _SAME, _write(one, fewest, is_rate)
    if is_rate:
        return f"{words} {('less', 'more', 'about as')[way]} often ({figures})"
    # From the figures as they are written, so that the three agree.
    gap = _write(abs(round(float(one), places) - round(float(other), places)), places, False)
    if _GAP in words:
        amount = (f"{gap} fewer", f"{gap} more", "about as many")[way]
        return f"{words.replace(_GAP, amount)} ({figures})"
    return f"{words} {(f'{gap} lower', f'{gap} higher', 'about the same')[way]} ({figures})"


def _write_lead(lead: float) -> str:
    size = write_value(Figure.of(abs(float(lead))))
    return f"{size} {'ahead' if lead > 0 else 'behind'}" if lead else "level"


def compare_leads(one: float, other: float, depth: int | None) -> str:
    """For a position that is solved to its end, or `depth` moves ahead."""
    when = "you end the hand" if depth is None else f"in {plural(depth, 'move')} you are"
    rival = "after either move" if one == other else f"instead of {_write_lead(other)}"
    return f"if all play their best, {when} {_write_lead(one)} {rival}"


def compare_chances(one: float, other: float) -> str:
    """For a position in a match that is solved."""
    mine, theirs = (_write(value, 0, is_rate=True) for value in (one, other))
    rival = "after either move" if mine == theirs else f"instead of {theirs}"
    return f"if all play their best, your chance of the match is {mine} {rival}"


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
    parts = []
    for place in told:
        words, _, is_rate, always = reasons[place]
        parts.append(compare(words, own[place].mean(), rival[place].mean(), is_rate, not always))
    return "; ".join(parts) or "no clear difference in what follows"
