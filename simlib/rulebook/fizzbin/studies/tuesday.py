"""What the face-up cards of the deal are worth to those who see them."""

from typing import Any

from simlib.findings import Context, DataTable, Finding, mean
from simlib.game_studies import asks, frame, sample_size, wording
from simlib.rulebook.fizzbin.studies import helpers
from simlib.rulebook.fizzbin.studies.helpers import SEARCH, play_by_seat

_SEAT = 1
_FELT = 0.1  # points a hand


def _row(context: Context, label: str, watcher: Any, hands: int) -> dict[str, Any]:
    strategies = [watcher if seat == _SEAT else context.strategy for seat in range(context.players)]
    weekday, hidden = (
        play_by_seat(context.under(tuesday=day), strategies, hands)["score"][:, _SEAT]
        for day in (False, True)
    )
    return {
        "player": f"`{label}`",
        "gain on Tuesday": mean(hidden - weekday),
        "scores that differ": mean(hidden != weekday),
        "hands": hands,
    }


@asks("tuesday", "What difference does Tuesday make?", for_designers=True)
def tuesday(context: Context) -> Finding:
    hands = sample_size(context, 5_000)
    searched = min(helpers.search_size(context, 250), hands)
    usual = _row(context, context.strategy_name, context.strategy, hands)
    rows = [usual, _row(context, "search", SEARCH, searched)]
    gain = rows[-1]["gain on Tuesday"]
    matters = any(wording.size(row["gain on Tuesday"]).low > _FELT for row in rows)
    title = "Tuesday changes the scores" if matters else "Tuesday makes no difference that shows"
    if not matters and max(-gain.low, gain.high) < _FELT:
        title = "Tuesday makes little or no difference"
    watcher, shown = "`search`, which remembers every card,", gain
    if matters and wording.size(gain).low <= _FELT:
        watcher, shown = usual["player"], usual["gain on Tuesday"]
    differ = usual["scores that differ"]
    habit = (
        f"ends {wording.percent(differ)} of hands with another score"
        if differ.value
        else f"made the same score in every one of {hands:,} deals"
    )
    return Finding(
        f"{title}: to {watcher} hiding the face-up cards is worth "
        f"{wording.estimate(shown, 'points a hand', signed=True)}.",
        verdict="matters" if matters else "little",
        paragraphs=[
            "On Tuesday no card of a hand is dealt face up. The cards are the same, so only a "
            f"player who uses what he has seen can be affected. With and without the rule, "
            f"{usual['player']} {habit}."
        ],
        tables=[
            DataTable(
                f"Seat {_SEAT} on Tuesday, beside the same deals on another day",
                frame(rows),
                ["scores that differ"],
                ["gain on Tuesday"],
            )
        ],
        method=f"Seat {_SEAT} played the same deals with and without the rule, against "
        f"`{context.strategy_name}`. An effect is called little unless it is clearly over {_FELT} "
        "points a hand.",
        sample=f"{hands:,} paired hands, and {searched:,} of `search`",
        strategies=[context.strategy_name, SEARCH],
    )
