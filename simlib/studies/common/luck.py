"""How long skill takes to show."""

import math
from bisect import bisect_left
from itertools import combinations

import numpy as np
import pandas as pd
from scipy import special

from simlib.charts.kinds import Lines, Series
from simlib.commands.simulate import simulate
from simlib.stats.intervals import Estimate
from simlib.stats.samples import mean
from simlib.stats.sums import chance_of_positive_sum
from simlib.strategies.spec import policies
from simlib.studies.measures import contest_note
from simlib.studies.of_game import game_studies
from simlib.studies.sizes import Sizes
from simlib.studies.study import Context, DataTable, Finding, asks
from simlib.text import wording
from simlib.text.numbers import round_to_digits

_SURE = 0.95
_SESSIONS = 2_000
_MANY_HANDS = 1_000
_MOST_ROWS = 500_000  # one for each player in each hand, all held in memory


def _leads(context: Context, better: str, worse: str, hands: int) -> np.ndarray:
    """By side and hand, the better player's score less the mean of the others', on fresh deals."""
    setup, leads = context.contest_setup, []
    sides = setup.sides
    for side in range(sides):
        names = [better if seat % sides == side else worse for seat in range(setup.players)]
        shared = {**context.shared, "rules": setup.settings, "seed": (context.seed + side) % 2**53}
        run = simulate(context.game, hands=max(hands // sides, 10), strategies=names, **shared)
        scores = run.hands["score"].to_numpy().reshape(-1, setup.players)[:, :sides]
        leads.append(scores[:, side] - (scores.sum(axis=1) - scores[:, side]) / (sides - 1))
    return np.array(leads)


def _by_normal_law(edge: float, spread: float) -> float:
    return max(math.ceil((special.ndtri(_SURE) * spread / edge) ** 2), 1) if edge > 0 else math.inf


def _turns(hands: int, first_side: int, sides: int) -> list[int]:
    """How many of a session's hands the better player has on each side."""
    return [(hands + (first_side + side) % sides) // sides for side in range(sides)]


def _chance_ahead(leads: np.ndarray, hands: int) -> float:
    """By the distribution of the hands that were played. Being level is not being ahead."""
    sides = len(leads)
    whole = np.rint(leads * (sides - 1)).astype(np.int64)
    chances = [chance_of_positive_sum(list(whole), _turns(hands, k, sides)) for k in range(sides)]
    return float(np.mean(chances))


def _hands_needed(leads: np.ndarray, edge: Estimate, spread: float) -> Estimate:
    """The normal law is poor over a few hands, and gives only the interval's proportions."""
    value, low, high = (_by_normal_law(end, spread) for end in (edge.value, edge.high, edge.low))
    if value > _MANY_HANDS:
        return Estimate(value, low, high)
    lengths = range(1, 4 * int(value) + 20)
    needed = 1 + bisect_left(lengths, _SURE, key=lambda hands: _chance_ahead(leads, hands))
    scale = needed / value
    return Estimate(needed, max(math.floor(low * scale), 1), np.ceil(high * scale))


def _curve(leads: np.ndarray, edge: Estimate, spread: float, lengths: np.ndarray) -> np.ndarray:
    """The chance of being ahead after each length, with both ends of its interval."""
    deviates = edge.value * np.sqrt(lengths) / spread
    for place in np.flatnonzero(lengths <= _MANY_HANDS):
        deviates[place] = special.ndtri(_chance_ahead(leads, int(lengths[place])))
    shifts = np.outer(np.subtract(edge, edge.value), np.sqrt(lengths)) / spread
    return special.ndtr(deviates + shifts)


def _bootstrap_lead(leads: np.ndarray, hands: float, seed: int) -> Estimate:
    """How often the better player is ahead after so many of the hands that were played."""
    if hands == math.inf:
        return mean([])
    dice = np.random.default_rng(seed)
    totals = np.zeros(_SESSIONS)
    first_side = dice.integers(len(leads), size=_SESSIONS)
    for side, played in enumerate(leads):
        values, counts = np.unique(played, return_counts=True)
        turns = (int(hands) + (first_side + side) % len(leads)) // len(leads)
        totals += dice.multinomial(turns, counts / counts.sum()) @ values
    return mean(totals > 1e-9)


@asks(
    "luck",
    "How long until the better player is ahead?",
    arises=lambda game: bool(game.strategies),
    for_designers=True,
)
def luck(context: Context) -> Finding:
    names = list(policies(context.setup.game))
    if len(names) < 2:
        answer = "The question does not arise: this game has no strategy to set against `random`."
        return Finding(answer, verdict="does not arise", method="Nothing was played.")
    hands = min(Sizes.of(context).hands(0.15), _MOST_ROWS // context.players)
    unit = game_studies(context.setup.game).score_unit
    rows, gaps = [], {}
    pairs = list(combinations(names, 2))[::-1]
    for worse, better in pairs:
        leads = _leads(context, better, worse, hands)
        edge = mean(leads.mean(axis=0))
        spread = math.sqrt(leads.var(axis=1).mean())
        needed = _hands_needed(leads, edge, spread)
        name = f"`{better}` against `{worse}`"
        gaps[name] = edge, max(spread, 1e-9), needed, leads
        rows.append((name, *edge, *needed, *_bootstrap_lead(leads, needed.value, context.seed)))
    measures = ["lead a hand", "hands needed", "then ahead"]
    columns = [f"{measure}{end}" for measure in measures for end in ("", "_low", "_high")]
    table = pd.DataFrame(rows, columns=["players", *columns]).replace(math.inf, math.nan)

    edge, _, needed, _ = next(iter(gaps.values()))
    worse, better = (f"`{name}`" for name in pairs[0])
    title = f"{better} has no clear lead over {worse} in {unit}"
    answer = f"{title}, so this sample cannot say how long it would take to show."
    if edge.low > 0:
        length = wording.plural(round_to_digits(needed.value, 2), "hand")
        title = f"After about {length}, {better} is ahead of {worse} {_SURE:.0%} of the time"
        answer = f"{title}, gaining {wording.estimate(edge, f'{unit} a hand')}."
    longest = max([20, *(2 * gap[2].value for gap in gaps.values() if gap[0].low > 0)])
    lengths = np.unique(np.geomspace(1, longest, 24).round())
    series = [
        Series(label, *_curve(leads, lead, spread, lengths))
        for label, (lead, spread, _, leads) in gaps.items()
    ]
    return Finding(
        answer,
        verdict="skill shows" if edge.low > 0 else "undecided",
        tables=[
            DataTable(
                f"Hands until the better player is ahead {_SURE:.0%} of the time",
                table,
                measures[2:],
            )
        ],
        charts=[
            Lines(
                title,
                lengths,
                series,
                "hands played",
                "chance of being ahead",
                _SURE,
                percent=True,
                log_x=True,
            )
        ],
        method="The better player took each seat in turn, on separate deals, and is ahead when his "
        "total beats the mean of the others'. The curves and the hands needed are worked out from "
        f"the results of the hands played, and beyond {_MANY_HANDS:,} hands by the normal law. "
        f"The last column checks them on {_SESSIONS:,} sessions drawn from the hands played."
        + contest_note(context),
        sample=f"{hands:,} hands a pair",
        strategies=names,
    )
