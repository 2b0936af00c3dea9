"""Whether it matters where one sits."""

import pandas as pd

from simlib.charts.kinds import Dots, Series
from simlib.engine.setup import Setup
from simlib.lab.simulate import simulate
from simlib.rulebook import find
from simlib.studies import wording
from simlib.studies.common.sizes import Sizes, rollouts_of
from simlib.studies.measures import metric
from simlib.studies.study import Context, Finding, Table, asks

_FAIR = 0.02  # the gap in matches won, between the best seat and the worst, that nobody would feel


def _seat_name(seat: int, players: int, sides: int) -> str:
    if sides < players:
        return "the dealer's side" if seat == sides - 1 else "the dealer's opponents"
    if seat == players - 1:
        return "the dealer"
    if players == 2:
        return "the non-dealer"
    return "the first player" if seat == 0 else f"seat {seat}"


@asks("seats", "Is it fair?")
def seats(context: Context) -> Finding:
    sizes, rollouts = Sizes.of(context), rollouts_of(context)
    shared = {"strategies": context.strategy, **context.shared}
    hands = simulate(context.game, hands=sizes.hands(0.1, rollouts), **shared)
    matches = simulate(context.game, matches=sizes.matches(0.6, rollouts), **shared)
    sides = Setup.of(find(context.game), context.rules, context.players).sides
    names = [_seat_name(seat, context.players, sides) for seat in range(sides)]
    points, won, taken = (
        [metric(run, name, seat) for seat in range(sides)]
        for run, name in ((hands, "score"), (hands, "win"), (matches, "win"))
    )
    rows = [(name, *points[at], *won[at], *taken[at]) for at, name in enumerate(names)]
    measures = ["points a hand", "hands won", "matches won"]
    columns = [f"{measure}{end}" for measure in measures for end in ("", "_low", "_high")]
    table = pd.DataFrame(rows, columns=["seat", *columns])

    best, worst = taken.index(max(taken)), taken.index(min(taken))
    shares = (
        f"starting as {names[best]} wins {wording.estimate(taken[best], percent=True)} of "
        f"matches, and as {names[worst]} {wording.estimate(taken[worst], percent=True)}"
    )
    verdict, title = "fair", "A match is close to fair"
    if taken[best].low - taken[worst].high > _FAIR:
        verdict, title = "unfair", "The first deal tilts the match"
    elif taken[best].high - taken[worst].low > 3 * _FAIR:
        verdict, title = "undecided", "This sample cannot tell whether a match is fair"
    if (level := metric(matches, "tie")).low > 0.5:
        title += f", but {wording.percent(level)} of matches end level"
    top, bottom = won.index(max(won)), won.index(min(won))
    paragraphs = ["In a single hand, no seat wins clearly more often than another."]
    if won[top].low > won[bottom].high:
        paragraphs = [
            f"In a single hand {names[top]} does best, winning {wording.percent(won[top])} against "
            f"{wording.percent(won[bottom])} for {names[bottom]}."
        ]
    for name, how in (("tie", "with a tie at the top"), ("capped", "with no winner, capped")):
        if (rate := metric(matches, name)).low > 0.001:
            whose = " that includes the first player" * (name == "tie" and sides > 2)
            paragraphs.append(f"{wording.percent(rate)} of matches end {how}{whose}.")
    series = [
        Series(name, *zip(*shares_won, strict=True))
        for name, shares_won in (("single hands", won), ("matches, by first seat", taken))
    ]
    return Finding(
        f"{title}: {shares}.",
        verdict=verdict,
        paragraphs=[" ".join(paragraphs)],
        tables=[Table("By seat; for matches, the seat in the first hand", table, measures[1:])],
        charts=[Dots(title, names, series, "share won outright", 1 / sides, percent=True)],
        method=f"Everybody played `{context.strategy_name}`. A match is called unfair when the "
        f"best seat wins clearly over {_FAIR:.0%} more of them than the worst.",
        sample=f"{hands.n:,} hands and {matches.n:,} matches",
        strategies=[context.strategy_name],
    )
