"""Whether the better classes are the rarer."""

from collections.abc import Sequence
from itertools import combinations

from simlib.findings import Context, DataTable, Dots, Finding, Series
from simlib.game_studies import (
    Estimate,
    asks,
    frame,
    sample_size,
    series,
    wording,
)
from simlib.rulebook.fizzbin.odds import OUTCOMES
from simlib.rulebook.fizzbin.state import Class
from simlib.rulebook.fizzbin.studies import helpers
from simlib.rulebook.fizzbin.studies.helpers import average, play_by_seat

_PLACES = ("first", "only second", "only third", "only fourth")
_MADE = (Class.ROYAL, Class.FULL, Class.THREE_QUARTERS, Class.HALF)


def _out_of_order(chances: Sequence[Estimate]) -> list[tuple[Class, Class]]:
    """The pairs of a better and a worse class in which the worse is clearly the rarer."""
    return [(a, b) for a, b in combinations(_MADE, 2) if chances[b].high < chances[a].low]


def _describe_inversions(pairs: list[tuple[Class, Class]]) -> str:
    above = {low: [f"`{OUTCOMES[a]}`" for a, b in pairs if b == low] for _, low in pairs}
    told = [f"`{OUTCOMES[low]}` is rarer than {wording.listing(above[low])}" for low in above]
    return "; ".join(told) or "no class is clearly rarer than a better one"


@asks("class-order", "Are the better classes the rarer ones?", for_designers=True)
def class_order(context: Context) -> Finding:
    hands = sample_size(context, 20_000)
    six, seven = (helpers.exact_chances(context, size) for size in (6, 7))
    facts = play_by_seat(context, context.strategy, hands)
    shown = [average(facts["final_class"] == found) for found in Class]
    rows = [
        {
            "class": OUTCOMES[found],
            "dealt in six": six[found],
            "dealt in seven": seven[found],
            "at the showdown": shown[found],
            "points a hand": average(facts["score"], facts["final_class"] == found),
        }
        for found in Class
    ]
    dealt = _out_of_order([wording.figure(chance) for chance in six])
    classes = facts["final_class"]
    outranked = (classes == Class.THREE_QUARTERS).any(axis=1) & (classes <= Class.FULL).any(axis=1)
    rarest = min(_MADE, key=six.__getitem__)
    times = six[Class.ROYAL] / six[Class.THREE_QUARTERS]
    title = f"The rarest class to be dealt is {OUTCOMES[rarest]}, and it ranks {_PLACES[rarest]}"
    return Finding(
        f"{'No' if dealt else 'Yes'}: as dealt, {_describe_inversions(dealt)}. Six cards make a "
        "royal "
        f"{wording.number(times)} times as often as they make three-quarters.",
        verdict="out of order" if dealt else "in order",
        paragraphs=[
            f"At the showdown among `{context.strategy_name}` players, "
            f"{_describe_inversions(_out_of_order(shown))}.",
            "With play unchanged, ranking three-quarters above the royal would "
            f"alter {wording.estimate(average(outranked[:, None]), 'of showdowns', percent=True)}. "
            "A Shralk and a hand with no class are not judged by rarity.",
        ],
        tables=[
            DataTable(
                "The classes, best first",
                frame(rows),
                ["dealt in six", "dealt in seven", "at the showdown"],
                ["points a hand"],
                note="Points are the mean score of the hands that showed the class. A class can "
                "score less than the one below it, if it leaves the good cards to the others.",
            )
        ],
        charts=[
            Dots(
                title,
                OUTCOMES,
                [
                    Series("dealt in six", six),
                    series("showdown", shown),
                ],
                "share of hands",
                percent=True,
                log=True,
            )
        ],
        method="The deal is counted exactly. In play, one class is called rarer than another only "
        "if their intervals do not overlap.",
        sample=f"{hands:,} hands",
        strategies=[context.strategy_name],
    )
