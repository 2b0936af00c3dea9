"""What a dealt hand is worth, and what to play for with it."""

from typing import Any, NamedTuple

from simlib.findings import Context, DataTable, Dots, Finding, Tip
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
from simlib.rulebook.fizzbin.studies.helpers import CHASER, HUNTER, average, play_by_seat

_SEAT = 1
_PLAIN = "expert:chase=6"  # collects lucky cards and good pairs, whatever it was dealt
_WORTH_SAYING = 0.02  # points a hand
_THEN = "points in such a hand"
_AT_NIGHT = str.maketrans("K2Q4cdhs", "Q4K2dcsh")


class Example(NamedTuple):
    kind: str
    cards: str  # by day
    goal: Class = Class.ROYAL


_LUCK, _GOOD_PAIR, _NOTHING = "both lucky ranks", "a good pair", "nothing"
_PAIR_AND_COLOUR = "a pair, four of the colour"
_COLOURS = {5: "five of the colour", 4: "four of the colour", 3: "three of the colour"}
_EXAMPLES = (
    Example("one short of a royal", "Kc 2s 7c 7s Ac 9s"),
    Example("a full Fizzbin", "Kc 2s 7c 7s 5c 9s"),
    Example("luck, three lone cards", "Kc 2s 7c As Jc 9s"),
    Example("two good pairs", "7c 7s Ac As 5c 9s"),
    Example(_GOOD_PAIR, "7c 7s 3c 5c 8s 9s"),
    Example(_LUCK, "Kc 2s 3c 5c 8s 9s"),
    Example("a lucky card, a seven", "Kc 7s 3c 5c 8s 9s"),
    Example(_PAIR_AND_COLOUR, "3d 5h 6d 8h 7c 7s", Class.THREE_QUARTERS),
    Example(_COLOURS[5], "3d 5h 6d 8h 9d 10s", Class.THREE_QUARTERS),
    Example(_COLOURS[4], "3d 5h 6d 8h 9c 10s", Class.THREE_QUARTERS),
    Example(_COLOURS[3], "3d 5h 6d 8s 9c 10s", Class.THREE_QUARTERS),
    Example(_NOTHING, "3c 5s 6c 8s 9c 10s"),
)


def _play_plan(context: Context, cards: str, plan: str, hands: int) -> helpers.Facts:
    """The facts of the seat that holds `cards` and plays `plan`, always on the same deals."""
    strategies = [plan if seat == _SEAT else context.strategy for seat in range(context.players)]
    facts = play_by_seat(context, strategies, hands, holding=cards, seat=_SEAT)
    return {name: values[:, [_SEAT]] for name, values in facts.items()}


def _measure_example(context: Context, example: Example, hands: int) -> dict[str, Any]:
    cards = example.cards.translate(_AT_NIGHT) if context.rules.get("night") else example.cards
    plan = HUNTER if example.goal == Class.ROYAL else CHASER
    usual, other = (_play_plan(context, cards, one, hands) for one in (_PLAIN, plan))
    return {
        "hand": f"`{cards}`",
        "kind": example.kind,
        "points": average(usual["score"]),
        "full or royal": average(usual["final_class"] <= Class.FULL),
        "royal": average(usual["final_class"] == Class.ROYAL),
        "play for": OUTCOMES[example.goal],
        "makes it": average(other["final_class"] == example.goal),
        "without trying": average(usual["final_class"] == example.goal),
        "gain": average(other["score"] - usual["score"]),
        "scores": usual["score"],
    }


def _describe_gain(gain: Estimate) -> str:
    return wording.effect(gain, "points", "changes nothing clearly")


@asks("aim", "What should I play for, with the hand that I was dealt?")
def aim(context: Context) -> Finding:
    hands = sample_size(context, 4_000)
    against = f"`{context.strategy_name}`"
    rows = {one.kind: _measure_example(context, one, hands) for one in _EXAMPLES}
    chases = {ranks: rows[kind] for ranks, kind in _COLOURS.items()}
    paying = [ranks for ranks, row in chases.items() if row["gain"].low > _WORTH_SAYING]
    hunts = [row for row in rows.values() if row["play for"] == "royal"]
    hunted = [row["kind"] for row in hunts if row["gain"].low > _WORTH_SAYING]
    colour = "black" if context.rules.get("night") else "red"
    answer = "Collect lucky cards and good pairs: playing for three-quarters does not clearly pay."
    paired, tips = rows[_PAIR_AND_COLOUR]["gain"], []
    if paying:
        ranks = 4 if 4 in paying else paying[0]
        dealt, gain = f"{ranks} of its six {colour} ranks and nothing else", chases[ranks]["gain"]
        answer = (
            "Collect lucky cards and good pairs, but play for three-quarters if you are dealt "
            f"{dealt}: that {_describe_gain(gain)}."
        )
        tips = [Tip(f"Play for three-quarters if dealt {dealt}.", gain, _THEN, against)]
    if paired.high < 0:
        advice = f"Dealt a pair of sevens and four {colour} ranks, forget three-quarters."
        tips.append(Tip(advice, wording.size(paired), _THEN, against))
    pair_over_luck = average(rows[_GOOD_PAIR]["scores"] - rows[_LUCK]["scores"])
    ranked = sorted(rows.values(), key=lambda row: row["points"], reverse=True)
    kept = ("hand", "kind", "points", "full or royal", "royal")
    values = frame([{name: row[name] for name in kept} for row in ranked])
    plans = frame(
        [
            {name: row[name] for name in ("hand", "makes it", "without trying", "gain")}
            for row in ranked
            if row["play for"] != "royal"
        ]
    )
    worthwhile = "It does not clearly pay from any start tried."
    if paying:
        starts = wording.listing([str(ranks) for ranks in sorted(paying)])
        worthwhile = f"With nothing else in hand, it pays from {starts} of those ranks."
    start = f"pair of sevens is {wording.comparison(pair_over_luck)} both lucky ranks"
    seventh = " and one card at random" if helpers.cards_dealt(context)[_SEAT] > 6 else ""
    note = f"Seat {_SEAT}, which plays last, has these cards{seventh}, against {against}."
    return Finding(
        answer,
        verdict="sometimes three-quarters" if paying else "pairs",
        paragraphs=[
            f"Three-quarters needs the {colour} 3, 5, 6, 8, 9 and 10, which leaves no room for "
            f"anything else. {worthwhile} With four of them and a pair of sevens, the same plan "
            f"{_describe_gain(paired)}.",
            f"Of the other {len(hunts)} hands, {len(hunted) or 'none'} clearly "
            f"{'gains' if len(hunted) < 2 else 'gain'} by an all-out hunt for a royal"
            + (f": {'; '.join(hunted)}." if hunted else "."),
        ],
        tables=[
            DataTable(
                "What a dealt hand comes to, if you collect lucky cards and good pairs",
                values,
                ["full or royal", "royal"],
                ["points"],
                note,
            ),
            DataTable(
                "Going all out for three-quarters instead",
                plans,
                ["makes it", "without trying"],
                ["gain"],
                "The gain is in points, over the play of the table above, on the same deals.",
            ),
        ],
        charts=[
            Dots(
                f"As a start, a {start}",
                [row["hand"] for row in ranked],
                series("points", (row["points"] for row in ranked)),
                "points a hand, for the player who goes last",
                0,
            )
        ],
        tips=tips,
        method=f"Each hand was fixed in seat {_SEAT} and the other cards dealt at random. A plan "
        f"is said to pay if its whole interval is above {_WORTH_SAYING} points. The plain plan "
        f"is `{_PLAIN}`. `{HUNTER}` hunts a royal, and `{CHASER}` plays for three-quarters.",
        sample=f"{hands:,} paired deals a hand",
        strategies=[context.strategy_name, _PLAIN, HUNTER, CHASER],
    )
