"""What it is worth to start."""

from simlib import simulate
from simlib.findings import Context, DataTable, Dots, Finding, Tip, mean
from simlib.game_studies import affordable_hands, asks, frame_by, metric, series, wording
from simlib.rulebook.winnow.studies.helpers import SEARCH, margins, of_whole_hands

_DECISIVE, _RARE = 0.9, 0.001  # of hands


@asks("first-move", "What is it worth to move first?", covers="seats", for_designers=True)
@of_whole_hands
def first_move(context: Context) -> Finding:
    n = affordable_hands(context, 0.15)
    own = context.strategy_name
    sizes = {"random": 10_000, "greedy": 10_000, "expert": 5000, SEARCH: 30}
    leads = {
        name: margins(context, name, context.size(quick))["score"]
        for name, quick in sizes.items()
        if name != own
    }
    leads[own] = lead = margins(context, context.strategy, n)["score"]
    leads = {name: leads[name] for name in {**sizes, own: n}}
    columns = {
        "first wins": {f"`{name}`": mean(one > 0) for name, one in leads.items()},
        "second wins": {f"`{name}`": mean(one < 0) for name, one in leads.items()},
        "first's lead": {f"`{name}`": mean(one) for name, one in leads.items()},
    }
    measures = list(columns)
    table = frame_by("both play", columns)
    won, lost, edge = mean(lead > 0), mean(lead < 0), mean((lead > 0).astype(int) - (lead < 0))
    verdict, opening = wording.judge(
        edge,
        ("decisive", "Nearly everything") if won.value > _DECISIVE else ("first", "An edge"),
        ("second", "Less than nothing"),
        ("even", "Nothing that shows"),
    )
    title = {
        "decisive": f"Between `{own}` players, whoever starts nearly always wins the hand",
        "first": "The first player has the better of a single hand",
        "second": "The second player has the better of a single hand",
        "even": "Neither player has a clear edge in a single hand",
    }[verdict]
    matches = simulate(
        context.game, matches=max(n // 6, 20), strategies=context.strategy, **context.shared
    )
    started, answered, level = (
        wording.estimate(metric(matches, *what), percent=True)
        for what in (("win", 0), ("win", 1), ("tie",))
    )
    second = f"the second {wording.estimate(lost, percent=True)}"
    if lost.high < _RARE:
        second = f"the second under {wording.percent(_RARE)}"
    shares = [series(name, columns[name].values()) for name in measures[:2]]
    tip = Tip("Given the choice, start.", mean(lead), "points each time", f"`{own}`")
    return Finding(
        f"{opening}: between `{own}` players the first wins {wording.estimate(won, percent=True)} "
        f"of hands, and {second}.",
        verdict=verdict,
        is_open=not edge.side_of(0),
        paragraphs=[
            f"Those are single hands. Of whole matches, whoever starts the first hand wins "
            f"{started}, the other player wins {answered}, and {level} end level."
        ],
        tables=[DataTable("Single hands; the rest are tied", table, measures[:2], measures[2:])],
        charts=[Dots(title, table["both play"], shares, "share of hands", percent=True)],
        tips=[tip] if edge.low > 0 else [],
        method="Both seats played the same strategy.",
        sample=f"{n:,} hands, and {context.size(sizes[SEARCH]):,} of `search`",
        strategies=list(leads),
    )
