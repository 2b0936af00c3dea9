"""What each way of taking is worth on the first turn."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from simlib.charts.kinds import Dots, Series
from simlib.core.setup import Setup
from simlib.engine.positions import View
from simlib.engine.stepper import Stepper
from simlib.rulebook.vodka.game import GAME
from simlib.rulebook.vodka.greedy import top_of_pile
from simlib.rulebook.vodka.narration import move_name
from simlib.rulebook.vodka.sifting import holds_vodka
from simlib.rulebook.vodka.state import Move, Public
from simlib.runs.jobs.appraise import Appraisal
from simlib.runs.work import Halt
from simlib.stats.samples import mean
from simlib.strategies.spec import StrategySpec, read_strategy
from simlib.studies import wording
from simlib.studies.study import Context, DataTable, Finding, Tip, asks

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
    gain: Any


def _sight(public: Public, hand: int, moves: list[int]) -> str:
    size, rules = public.rules.hand_size, public.rules
    top = holds_vodka(hand | top_of_pile(public, 2), size, rules)
    whole = holds_vodka(hand | top_of_pile(public, public.pile_size), size + 1, rules)
    return _SIGHTS[bool(top), bool(whole) and Move.WHOLE_PILE in moves]


def _values(context: Context, policy: StrategySpec, deals: int) -> pd.DataFrame:
    """A row for each deal: what is in sight, and the lead that each move brings."""
    deal, rows = Stepper(Setup.of(GAME, context.rules, context.players), seed=context.seed), []
    for unit in range(deals):
        deal.control.unit = unit
        deal.deal()
        view, moves = View(deal.state.public, deal.state.private[0]), deal.legal()
        work = Appraisal(GAME, view, [(move,) for move in moves], policy, None, context.seed)
        values = work.run(range(unit * _WORLDS, (unit + 1) * _WORLDS), Halt()).rows
        rows.append((_sight(view.public, view.private.hand, moves), *np.mean(values, axis=0)))
    return pd.DataFrame(rows, columns=["sight", *(move_name(view.public, move) for move in moves)])


def _choice(values: pd.DataFrame) -> _Choice:
    """Half of the deals choose the best two moves, and the other half measure the gap."""
    ranked = values.iloc[::2].mean().sort_values(ascending=False, kind="stable").index
    best, second = ranked[0], ranked[min(1, len(ranked) - 1)]
    return _Choice(best, second, mean((values[best] - values[second]).iloc[1::2]))


@asks("take", "One card, two, or the whole pile?")
def take(context: Context) -> Finding:
    chosen = read_strategy(GAME, context.strategy)
    # Only a built-in strategy that does not search can play out imagined deals.
    policy = read_strategy(GAME, None) if chosen.user or chosen.rollouts else chosen
    deals, against = context.size(2000), f"`{policy.label}`"
    values = _values(context, policy, deals)
    sights = values.pop("sight")
    kinds = {sight: values[sights == sight] for sight in _SIGHTS.values()}
    kinds = {sight: some for sight, some in kinds.items() if len(some) >= _FEWEST}
    choices = {sight: _choice(some) for sight, some in kinds.items()}
    rows = [
        (sight, *mean(sights == sight), choice.best, choice.second, *choice.gain)
        for sight, choice in choices.items()
    ]
    columns = ["when", "deals", "deals_low", "deals_high", "best", "next", "gain", "low", "high"]
    overall = _choice(values)
    moves = list(values.mean().sort_values(ascending=False).index)
    means = pd.DataFrame(
        [(move, *mean(values[move])) for move in moves], columns=["move", "lead", "low", "high"]
    )
    paragraphs, tips = [], []
    for sight, (best, second, gain) in choices.items():
        told = f"there is little between **{best}** and **{second}**"
        if gain.low > 0:
            told = f"**{best}**, for {wording.estimate(gain, 'points')} more than “{second}”"
            if best != "take the pile" or second.startswith("take"):
                advice = f"On the first turn, when {sight}: {best}, which beats “{second}”."
                tips.append(Tip(advice, gain, "points a hand", against))
        paragraphs.append(f"When {sight}, {told}.")
    if "draw two" in values:
        two = mean(values["draw two"] - values["draw one"])
        paragraphs.append(
            f"From the talon, two cards are {wording.comparison(two)} one: the difference is "
            f"{wording.estimate(two, 'points', signed=True)}."
        )
        advice = "If you draw from the talon on the first turn, draw two and not one."
        tips += [Tip(advice, two, "points a hand", against)] * (two.low > 0)
    verdict, title = "undecided", "No one move is clearly best"
    answer = f"No one first move is clearly best against {against}."
    if overall.gain.low > 0:
        verdict, title = overall.best, f"On the first turn, {overall.best}"
        answer = (
            f"{overall.best.capitalize()}: as a habit on the first turn it is "
            f"{wording.estimate(overall.gain, 'points a hand')} better than the next best, "
            f"“{overall.second}”, against {against}."
        )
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
            ),
            DataTable("Each move made on every deal; leads in points", means, signed=["lead"]),
        ],
        charts=[Dots(title, moves, series, "the first player's lead, in points a hand", 0)],
        tips=tips,
        method=f"Each move was tried on the same deals, with {_WORLDS} layouts of the unseen cards "
        f"for each, and {against} made the discards and played on. Half the deals chose the best "
        f"move and the rest measured it. Kinds with under {_FEWEST} deals are left out.",
        sample=f"{deals:,} deals",
        strategies=[policy.label],
    )
