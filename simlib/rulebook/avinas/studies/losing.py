"""When it pays to lose a hand."""

from dataclasses import replace

from simlib.findings import Context, DataTable, Dots, Finding, mean
from simlib.game_studies import (
    Estimate,
    asks,
    difference,
    duel,
    sample_size,
    series,
    warn_of_unfinished,
    wording,
)
from simlib.rulebook.avinas.studies.deliberate_loss import HONEST, gains_by_losing
from simlib.rulebook.avinas.studies.helpers import estimates_table, opponents

_LEADS = {"4 rams behind": -4, "1 ram behind": -1, "level": 0, "1 ram ahead": 1, "4 rams ahead": 4}
_PIPS = {f"{own} pips to {other}": (own, other) for own, other in ((0, 4), (3, 4), (7, 4), (7, 0))}


def _describe_way_to_lose(context: Context) -> str:
    rules = context.setup.rules
    if rules.false_bids:
        return (
            "The way tried here is to **bid 8**. Nobody can outbid it, and a false bid is 6 pips."
        )
    if rules.stopping:
        return "The way tried here is to bid all that you may, lead low, and stop short."
    return "The way tried here is to bid all that you may, and duck every trick."


@asks("lose-a-hand", "When does it pay to lose a hand?")
@warn_of_unfinished
def losing(context: Context) -> Finding:
    n = sample_size(context, 500)
    duels = context.size(3_000)
    gains = {
        (lead, pips): mean(gains_by_losing(context, n, _PIPS[pips], _LEADS[lead]))
        for lead in _LEADS
        for pips in _PIPS
    }
    columns = {pips: {lead: gains[lead, pips] for lead in _LEADS} for pips in _PIPS}
    table = estimates_table("rams", columns)
    lead, pips = max(gains, key=gains.__getitem__)
    fresh = replace(context, seed=context.seed + 1)
    best = mean(gains_by_losing(fresh, 2 * n, _PIPS[pips], _LEADS[lead]))
    edge = duel(context, "expert", HONEST, matches=duels)
    won = Estimate(*(end + 0.5 for end in edge))
    share = wording.estimate(won, "of its matches", percent=True)
    habit = "A side that loses no-sevens games on purpose, when the score calls for it,"
    rival = "against equally good players who always try to win the hand"
    answer = wording.judge(
        edge,
        f"{habit} wins {share} {rival}.",
        f"{habit} wins only {share} {rival}.",
        f"{habit} does no better or worse than chance can explain: it wins {share} {rival}.",
    )
    whole = DataTable(
        f"Whole matches against `{HONEST}`",
        estimates_table("side", {"won": {"`expert`": won}}),
        ["won"],
    )
    if context.strategy:  # the two habits each meet it, and not one another
        habits = (duel(context, one, context.strategy, matches=duels) for one in ("expert", HONEST))
        edge = difference(*habits)
        answer = f"Against {opponents(context)}, losing on purpose {wording.swing(edge)}."
        added = estimates_table("against", {"gain": {opponents(context): edge}})
        whole = DataTable("What the habit adds in whole matches", added, ["gain"], ["gain"])
    pays = "pays most" if wording.stands_out(gains.values()) else "pays"
    title = wording.judge(
        best,
        f"Losing on purpose {pays} when {lead}, with {pips}",
        "Losing on purpose costs matches even at the most promising score",
        "Losing on purpose does not clearly pay at any score tried",
    )
    ahead, behind = gains["1 ram ahead", "7 pips to 4"], gains["1 ram behind", "7 pips to 4"]
    early = gains["1 ram behind", "3 pips to 4"]
    return Finding(
        answer,
        verdict=wording.judge(edge, "pays", "costs", "undecided"),
        paragraphs=[
            "Pips end the match, but unless a side has none, it is the side with rams that loses. "
            "So your own pips can be a way to stop while you are ahead. "
            f"{_describe_way_to_lose(context)}",
            f"Say that you have 7 pips and they have 4, against {opponents(context)}. One ram "
            f"ahead, losing the next no-sevens game on purpose {wording.swing(ahead)}. One ram "
            f"behind, it {wording.swing(behind)}. With only 3 pips and one ram behind, it "
            f"{wording.swing(early)}.",
            "It is another matter if they have no pips, since rams then do not count. Four rams "
            "ahead, with 7 pips to their none, a deliberate loss "
            f"{wording.swing(gains['4 rams ahead', '7 pips to 0'])}.",
        ],
        tables=[
            DataTable(
                "What a deliberate loss adds to the chance of the match (your pips first)",
                table,
                list(_PIPS),
                list(_PIPS),
            ),
            whole,
        ],
        charts=[
            Dots(
                title,
                table["rams"],
                [series(pips, columns[pips].values()) for pips in _PIPS],
                "change in your chance of the match, by your pips to theirs",
                0,
                percent=True,
            )
        ],
        method="From each score a no-sevens game was dealt and played twice: once with one side "
        "bidding its highest, ducking and stopping short, and once with it trying to win as "
        f"`expert`. The match was then played out by {opponents(context)} on the same cards. The "
        f"headline sets `expert` against `{HONEST}`, with seats rotated. The chart's title was "
        "checked on fresh deals.",
        sample=f"{n:,} paired matches a score, {duels:,} for the headline",
        strategies=list(dict.fromkeys([context.strategy_name, "expert", HONEST])),
    )
