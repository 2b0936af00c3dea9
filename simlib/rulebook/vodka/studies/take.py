"""What each way of taking is worth on the first turn."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from simlib.findings import Context, DataTable, Dots, Finding, Series, Tip, mean
from simlib.game_studies import (
    DecisionFilter,
    Estimate,
    PlayOn,
    Points,
    asks,
    each_move,
    reimagine,
    roll_out,
    wording,
)
from simlib.rulebook.vodka.greedy import top_of_pile
from simlib.rulebook.vodka.largest_subset import holds_vodka
from simlib.rulebook.vodka.narration import move_name
from simlib.rulebook.vodka.state import Move, Public

_SIGHTS = {  # by whether the top cards make a Vodka, and whether the whole pile does
    (False, True): "only the whole pile makes a Vodka",
    (True, True): "both the top cards and the whole pile make a Vodka",
    (True, False): "only the top cards make a Vodka",
    (False, False): "no Vodka is in sight",
}
_WORLDS = 8  # imagined deals for each hand and pile
_FEWEST = 40  # deals of a kind, for it to be judged


class _Choice(NamedTuple):
    best: str
    second: str
    gain: Estimate


def _vodka_in_sight(public: Public, hand: int, moves: list[int]) -> str:
    """Which ways of taking from the pile would make a Vodka, in words."""
    size, rules = public.rules.hand_size, public.rules
    top = holds_vodka(hand | top_of_pile(public, 2), size, rules)
    whole = holds_vodka(hand | top_of_pile(public, public.pile_size), size + 1, rules)
    return _SIGHTS[bool(top), bool(whole) and Move.WHOLE_PILE in moves]


def _move_values(context: Context, deals: int) -> pd.DataFrame:
    """A row for each deal: what is in sight, and the lead that each move brings."""

    def measure(points: Points, play_on: PlayOn) -> list[dict[str, object]]:
        lines = each_move(points, len(Move))
        units = points["unit"][:, None] * _WORLDS + np.arange(_WORLDS)
        worlds = reimagine(context.setup.game, points, units, context.seed)
        values = play_on(worlds, lines.repeat(_WORLDS, axis=0)).values
        means = values.reshape(len(points), _WORLDS, len(Move)).mean(axis=1)
        rows = []
        for point, line, leads in zip(points, lines, means, strict=True):
            public, hand = point.state.public, point.state.private[0].hand
            moves = line[line >= 0].tolist()
            row = {
                move_name(public, move).verb: lead for move, lead in zip(moves, leads, strict=False)
            }
            rows.append({"sight": _vodka_in_sight(public, hand, moves), **row})
        return rows

    batches = roll_out(context, DecisionFilter(forced=True), measure, range(deals))
    return pd.DataFrame([row for batch in batches for row in batch])


def _best_two_moves(values: pd.DataFrame) -> _Choice:
    """The best two moves on half of the deals, and the gap between them on the other half."""
    ranked = values.iloc[::2].mean().sort_values(ascending=False, kind="stable").index
    best, second = ranked[0], ranked[min(1, len(ranked) - 1)]
    return _Choice(best, second, mean((values[best] - values[second]).iloc[1::2]))


@asks("take", "One card, two, or the whole pile?")
def take(context: Context) -> Finding:
    if context.spec.user or context.spec.rollouts:
        # Only a built-in strategy that does not search plays out imagined deals.
        context = replace(context, strategies=())
    deals = context.size(2000)
    against = f"`{context.spec.label}`"
    values = _move_values(context, deals)
    sights = values.pop("sight")
    kinds = {sight: values[sights == sight] for sight in _SIGHTS.values()}
    kinds = {sight: some for sight, some in kinds.items() if len(some) >= _FEWEST}
    choices = {sight: _best_two_moves(some) for sight, some in kinds.items()}
    rows = [
        (sight, *mean(sights == sight), choice.best, choice.second, *choice.gain)
        for sight, choice in choices.items()
    ]
    columns = ["when", "deals", "deals_low", "deals_high", "best", "next", "gain", "low", "high"]
    overall = _best_two_moves(values)
    moves = list(values.mean().sort_values(ascending=False).index)
    means = pd.DataFrame(
        [(move, *mean(values[move])) for move in moves], columns=["move", "lead", "low", "high"]
    )
    paragraphs = ["To **take** is from the face-up pile, and to **draw** is from the talon."]
    tips = []
    for sight, (best, second, gain) in choices.items():
        if gain.low > 0 and (best != "take the pile" or second in ("take one", "take two")):
            advice = f"On the first turn, when {sight}: {best}, which beats “{second}”."
            tips.append(Tip(advice, gain, "points each time", against))
    if "draw two" in values:
        two = mean(values["draw two"] - values["draw one"])
        paragraphs.append(
            f"From the talon, two cards are {wording.comparison(two)} one: the difference is "
            f"{wording.estimate(two, 'points', signed=True)}."
        )
        advice = "If you draw from the talon on the first turn, draw two and not one."
        if two.low > 0:
            tips.append(Tip(advice, two, "points each time", against))
    verdict, title = "undecided", "No one move is clearly best"
    answer = f"No one first move is clearly best against {against}."
    if overall.gain.low > 0:
        verdict, title = overall.best, f"On the first turn, {overall.best}"
        answer = (
            f"{overall.best.capitalize()}: done on every first turn, it is "
            f"{wording.estimate(overall.gain, 'points a hand')} better than the next best, "
            f"“{overall.second}”, against {against}."
        )
    sure = [{"when": sight, "best": one.best} for sight, one in choices.items() if one.gain.low > 0]
    series = Series("", means["lead"], means["low"], means["high"])
    return Finding(
        answer,
        verdict=verdict,
        paragraphs=[" ".join(paragraphs)],
        tables=[
            DataTable(
                "The best first move, by what you can see; gains in points",
                pd.DataFrame(rows, columns=columns),
                ["deals"],
                ["gain"],
                "Where the range of a gain includes 0, the two moves are too close to call.",
            ),
            DataTable(
                "The first player's lead in points, if he makes one move whatever he sees",
                means,
                signed=["lead"],
            ),
        ],
        charts=[Dots(title, moves, series, "the first player's lead, in points a hand", 0)],
        tips=tips,
        crib_tables=[DataTable("The first turn", pd.DataFrame(sure))] if sure else [],
        method=f"Each move was tried on the same deals, with {_WORLDS} layouts of the unseen cards "
        f"for each, and {against} made the discards and played on. Half the deals chose the best "
        f"move and the rest measured it. Kinds with under {_FEWEST} deals are left out.",
        sample=f"{deals:,} deals",
        strategies=[context.spec.label],
    )
