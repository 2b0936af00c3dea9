"""When to draw from the empty stack."""

from typing import Any

from simlib.findings import Context, DataTable, Dots, Finding, Tip
from simlib.game_studies import (
    POINTS_A_HAND,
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
from simlib.rulebook.fizzbin.studies.helpers import (
    PLAYERS,
    average,
    play_by_seat,
    play_from_every_seat,
)

_GOALS = (Class.HALF, Class.FULL, Class.ROYAL)
_WORTH_SAYING = 0.002  # points a hand


def _gains(context: Context, others: Any, hands: int) -> list[Estimate]:
    """What holding out for each goal gains over ending at once, on the same deals."""
    plans = ["expert", *(f"expert:hold_out={Class.SHRALK - goal}" for goal in _GOALS)]
    prompt, *waiting = (
        play_from_every_seat(context, plan, others, hands)["score"] for plan in plans
    )
    return [average(scores - prompt) for scores in waiting]


def _hand_length_row(context: Context, hands: int) -> dict[str, Any]:
    facts = play_by_seat(context, context.strategy, hands)
    return {
        "players": context.players,
        "stack": helpers.stack_size(context),
        "turns each": average(facts["turns"]),
        "no whole turn": average(facts["turns"] == facts["ended_hand"]),
    }


def _describe_crowding(lengths: list[dict[str, Any]]) -> str:
    most = lengths[-1]
    roomy = [row["players"] for row in lengths if row["turns each"].low >= 2]
    limit = f"To give everybody two turns on average, seat no more than {max(roomy or [0])}."
    return (
        f"**For a designer.** The stack is the game's clock. With {most['players']} players it "
        f"starts with {wording.plural(most['stack'], 'card')}: "
        f"{wording.percent(most['no whole turn'])} of players never get a whole turn. "
        + (limit if roomy else "At no size of table does everybody average two turns.")
    )


@asks("ending", "When should I end the hand?")
def ending(context: Context) -> Finding:
    hands = sample_size(context, 15_000)
    name = f"`{context.strategy_name}`"
    gains = zip(
        _gains(context, context.strategy, hands), _gains(context, "greedy", hands), strict=True
    )
    rows: list[dict[str, Any]] = [
        {"hold out for": OUTCOMES[goal], "against usual play": usual, "against greedy": greedy}
        for goal, (usual, greedy) in zip(_GOALS, gains, strict=True)
    ]
    lengths = [
        _hand_length_row(helpers.with_players(context, players), hands // 5) for players in PLAYERS
    ]
    paying = [row for row in rows if row["against usual play"].low > _WORTH_SAYING]
    royal = rows[-1]["against usual play"]
    cost = wording.effect(royal, "points a hand")
    effect = "costs points" if royal.high < 0 else "does not clearly pay"
    title = f"Putting off the end of the hand {effect}"
    answer = f"At once, unless a top card improves your hand: holding out for a royal {cost}."
    if royal.high >= 0:
        answer = f"No goal is clearly worth waiting for: holding out for a royal {cost}."
    advice = "When the stack is empty and no top card helps you, end the hand."
    example = "With `7c 7d`, and only `5s 9h` on the piles, choose the empty stack."
    tips = (
        [Tip(advice, wording.size(royal), POINTS_A_HAND, name, example=example)]
        if royal.high < 0
        else []
    )
    if paying:
        goal, gain = paying[0]["hold out for"], paying[0]["against usual play"]
        title = f"It pays to put off the end until your hand is {goal} or better"
        answer = f"{title}: that gains {wording.estimate(gain, 'points a hand')}."
        example = "With nothing but `3c 5s 6c 8s 9c 10s`, take from a pile."
        tips = [
            Tip(
                f"Do not end the hand with less than {goal}.",
                gain,
                POINTS_A_HAND,
                name,
                example=example,
            )
        ]
    return Finding(
        answer,
        verdict="hold out" if paying else "at once",
        paragraphs=[
            "Once the stack is empty you can keep the hand going by taking from the piles, and dig "
            f"for the card that you need. Usual play is {name}.",
            _describe_crowding(lengths),
        ],
        tables=[
            DataTable(
                "Points a hand gained by holding out, rather than ending the hand at once",
                frame(rows),
                signed=["against usual play", "against greedy"],
                note="Over all hands, including those in which the choice never comes.",
            ),
            DataTable(
                "How long a hand lasts",
                frame(lengths),
                ["no whole turn"],
                note=f"Everybody plays {name}. Ending the hand counts as a turn.",
            ),
        ],
        charts=[
            Dots(
                title,
                [f"hold out for {row['hold out for']}" for row in rows],
                [
                    series(one, (row[one] for row in rows))
                    for one in ("against usual play", "against greedy")
                ],
                "points a hand, beside ending at once",
                0,
            )
        ],
        tips=tips,
        method="One player took every seat in turn, as `expert` and as `expert:hold_out`, on the "
        "same deals. He digs for a few rounds at most. Holding out is said to pay if its whole "
        f"interval is above {_WORTH_SAYING} points a hand.",
        sample=f"{hands:,} paired hands a plan",
        strategies=list(dict.fromkeys([context.strategy_name, "expert", "greedy"])),
    )
