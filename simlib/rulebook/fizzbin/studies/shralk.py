"""The risk of three of a kind."""

from typing import Any

from simlib.findings import Context, DataTable, Finding, Lines, Series
from simlib.game_studies import asks, frame, sample_size, series, wording
from simlib.rulebook.fizzbin.state import Class
from simlib.rulebook.fizzbin.studies import helpers
from simlib.rulebook.fizzbin.studies.helpers import PLAYERS, average, play_by_seat

_CARELESS = "expert:mend=0"
_SMALL = 0.02  # a risk that a player may ignore


def _row(context: Context, hands: int, chances: dict[int, float]) -> dict[str, Any]:
    facts, careless = (play_by_seat(context, one, hands) for one in (context.strategy, _CARELESS))
    dealt, shown = facts["dealt_class"] == Class.SHRALK, facts["final_class"] == Class.SHRALK
    return {
        "players": context.players,
        "dealt": sum(chances[size] for size in helpers.cards_dealt(context)) / context.players,
        "shown": average(shown),
        "shown if careless": average(careless["final_class"] == Class.SHRALK),
        "dealt and not shed": average(shown, dealt),
        "points when dealt": average(facts["score"], dealt),
    }


@asks("shralk", "How great is the risk of a Shralk?")
def shralk(context: Context) -> Finding:
    hands = sample_size(context, 5_000)
    name = f"`{context.strategy_name}`"
    chances = {size: helpers.exact_chances(context, size)[Class.SHRALK] for size in (6, 7)}
    rows = [_row(helpers.with_players(context, players), hands, chances) for players in PLAYERS]
    here = rows[PLAYERS.index(context.players)]
    worst = max(rows, key=lambda row: row["shown"].value)
    verdict = wording.judge(here["shown"], "real", "small", "moderate", even=_SMALL)
    risk = f"not clearly above or below {_SMALL:.0%}" if verdict == "moderate" else verdict
    often = " most often" if wording.stands_out(row["shown"] for row in rows) else ""
    title = (
        f"A Shralk is shown{often} with {worst['players']} players, in "
        f"{wording.percent(worst['shown'])} of hands"
    )
    return Finding(
        f"The risk is {risk}: {wording.percent(here['dealt'])} of hands are dealt a Shralk, and "
        f"when {context.players} play as {name}, "
        f"{wording.estimate(here['shown'], percent=True)} show one.",
        verdict=verdict,
        paragraphs=[
            "Whoever chooses the empty stack makes no discard, so with a Shralk `expert` takes a "
            "card from a pile instead. Careless players, who do not, show a Shralk in "
            f"{wording.estimate(here['shown if careless'], 'of hands', percent=True)}.",
        ],
        tables=[
            DataTable(
                "Shralks, as a share of hands",
                frame(rows),
                ["dealt", "shown", "shown if careless", "dealt and not shed"],
                ["points when dealt"],
                note="The last two columns are over the hands that were dealt a Shralk.",
            )
        ],
        charts=[
            Lines(
                title,
                PLAYERS,
                [
                    Series("dealt", [row["dealt"] for row in rows]),
                    *(
                        series(one, (row[one] for row in rows))
                        for one in ("shown if careless", "shown")
                    ),
                ],
                "players",
                "share of hands",
                percent=True,
            )
        ],
        method=f"The deal is counted exactly. Careless play is `{_CARELESS}` in every seat. A risk "
        f"is called small if it is clearly under {_SMALL:.0%}.",
        sample=f"{hands:,} hands a cell",
        strategies=[context.strategy_name, _CARELESS],
    )
