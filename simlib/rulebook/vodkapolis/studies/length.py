"""The quick game against the long one."""

from simlib.findings import Context, DataTable, Finding
from simlib.game_studies import (
    Estimate,
    asks,
    difference,
    frame_by,
    metric,
    wording,
)
from simlib.rulebook.vodkapolis.studies import helpers

_MEASURES = ["hands a match", "unfinished", "won by skill", "first seat wins"]


def _measure_matches(context: Context) -> tuple[list[Estimate], int]:
    run = helpers.play_matches(context, 0.15, context.strategy)
    skill = helpers.expert_win_share(
        context, matches=helpers.matches_in(context, 0.2 / context.players)
    )
    return [metric(run, "hands"), metric(run, "capped"), skill, metric(run, "win")], run.n


@asks("quick-or-long", "Which is the better game, quick or long?", for_designers=True)
def quick_or_long(context: Context) -> Finding:
    long_game = context.under(length="long")
    name = context.strategy_name
    (quick, _), (long, matches) = (
        _measure_matches(context.under(length="quick")),
        _measure_matches(long_game),
    )
    longer, _, fairer, _ = (difference(*pair) for pair in zip(long, quick, strict=True))
    verdict = wording.judge(longer, "longer", "shorter", "as long")
    time = wording.judge(longer, "takes more hands", "takes fewer hands", "is not clearly longer")
    merit = wording.judge(
        fairer, "rewards skill more", "rewards skill less", "does not clearly reward skill more"
    )
    title = f"The long game {time}, and {merit}"
    if min(quick[1].low, long[1].low) > 0.5:
        verdict, title = "unfinished", "At this table most matches never finish, quick or long"
    paragraphs = [
        "In the long game only the player who goes out banks a profit. One `expert` among `greedy` "
        f"players wins {wording.estimate(long[2], percent=True)} of long matches, and "
        f"{wording.estimate(quick[2], percent=True)} of quick ones."
    ]
    if max(quick[1].low, long[1].low) > 0.01:
        paragraphs.append(
            f"**Not every match ends.** {wording.estimate(long[1], percent=True)} of long matches "
            f"and {wording.estimate(quick[1], percent=True)} of quick ones were stopped at "
            "`max_hands`, and are counted at that length, with the win shared."
        )
    columns = {name: {"quick": quick[at], "long": long[at]} for at, name in enumerate(_MEASURES)}
    return Finding(
        f"{title}: a match lasts {wording.estimate(long[0], 'hands')}, against "
        f"{wording.estimate(quick[0])} for the quick game.",
        verdict=verdict,
        paragraphs=paragraphs,
        tables=[DataTable("Matches, by length", frame_by("length", columns), _MEASURES[1:])],
        method=f"Everybody played `{name}`, except in the test of skill. Skill here is the gap "
        "between `expert` and `greedy`, and the former was tuned mainly for the quick game. "
        "The first seat is the one that starts the match.",
        sample=f"{matches:,} long matches, and about as many hands of quick ones",
        strategies=list(dict.fromkeys([name, "expert", "greedy"])),
    )
