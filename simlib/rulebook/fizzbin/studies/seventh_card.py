"""What it is worth to be dealt seven cards."""

from typing import Any

import numpy as np

from simlib import simulate
from simlib.findings import Context, DataTable, Dots, Finding, mean
from simlib.game_studies import (
    Estimate,
    asks,
    frame,
    frame_by,
    sample_size,
    series,
    wording,
)
from simlib.rulebook.fizzbin.studies import helpers
from simlib.rulebook.fizzbin.studies.helpers import play_by_seat

_DEALS = {"playable": "usual deal", "kirk": "Kirk's deal"}


def _scores_by_deal(context: Context, hands: int) -> list[np.ndarray]:
    """The scores under each way of dealing.

    No card is dealt face up, so that only the number of cards differs.
    """
    tables = (context.under(deal=deal, tuesday=True) for deal in _DEALS)
    return [play_by_seat(table, context.strategy, hands)["score"] for table in tables]


def _extra_cards(context: Context, deal: str) -> np.ndarray:
    """By seat, how many more cards it is dealt than the others are on average."""
    sizes = np.array(helpers.cards_dealt(context.under(deal=deal)))
    return sizes - (sizes.sum() - sizes) / (context.players - 1)


def _seventh_card_values(context: Context, scores: list[np.ndarray]) -> np.ndarray:
    """For each hand, the slope of the seats' changes in score on their changes in extra cards.

    The two deals share an order of play, and give the seventh card to different seats.
    """
    change = _extra_cards(context, "kirk") - _extra_cards(context, "playable")
    return (scores[1] - scores[0]) @ change / (change @ change)


def _match_gap(context: Context, matches: int) -> Estimate:
    """The gap, on fresh deals, between the players who did best and worst in a match."""
    run = simulate(context.game, matches=2 * matches, strategies=context.strategy, **context.shared)
    assert run.matches is not None
    won = (run.matches["outcome"] == "win").to_numpy().reshape(-1, context.players).astype(int)
    order = won[:matches].sum(axis=0).argsort()
    return mean(won[matches:, order[-1]] - won[matches:, order[0]])


def _describe_whole_round(context: Context, hands: int) -> str:
    """What is left of the seats' advantages in a match in which everybody deals once."""
    players = context.players
    whole_round = context.under(match_hands=players, max_hands=players)
    gap = _match_gap(whole_round, max(hands // players, 10))
    left = "no starting seat is clearly ahead"
    if gap.low > 0:
        left = f"the best starting seat still leads the worst by {wording.percentage_points(gap)}"
    return f"In a match in which everybody deals once (`match_hands={players}`), {left}."


@asks("seventh-card", "What is the seventh card worth?", for_designers=True)
def seventh_card(context: Context) -> Finding:
    hands = sample_size(context, 15_000)
    scores = _scores_by_deal(context, hands)
    last = context.players - 1
    worths = _seventh_card_values(context, scores)
    worth = mean(worths)
    first = mean(scores[0][:, 0] - worths * _extra_cards(context, "playable")[0])
    rows: list[dict[str, Any]] = [
        {
            "seat": f"{seat} (dealer)" if seat == last else str(seat),
            "plays": -seat % context.players + 1,
        }
        for seat in range(context.players)
    ]
    for (deal, label), points in zip(_DEALS.items(), scores, strict=True):
        for row, size, own in zip(
            rows, helpers.cards_dealt(context.under(deal=deal)), points.T, strict=True
        ):
            row |= {f"cards, {label}": size, label: mean(own)}
    rows.sort(key=lambda row: row["plays"])
    effect = wording.judge(worth, "is worth {}", "costs {}", "makes no clear difference")
    title = f"The seventh card {effect.format(wording.number(wording.size(worth)) + ' points')}"
    effect = effect.format(wording.estimate(wording.size(worth), "points a hand"))
    return Finding(
        f"The seventh card {effect}, and playing first is worth "
        f"{wording.estimate(first, signed=True)}; a hand scores from −{last} to +{last}.",
        verdict=wording.judge(worth, "helps", "hurts", "undecided"),
        paragraphs=[
            "Every unlucky draw costs a card, a full Fizzbin needs four and a royal six. In the "
            "usual deal the seventh cards go to the two seats that play first. Kirk's deal "
            "gives one to the dealer's right-hand player alone, which lets the card be told apart "
            "from the order of play.",
            _describe_whole_round(context, hands),
        ],
        tables=[
            DataTable(
                "Points a hand, by seat",
                frame(rows),
                signed=list(_DEALS.values()),
                note=f"In the order of play; seat 0 is on the dealer's left. Everybody plays "
                f"`{context.strategy_name}`.",
            ),
            DataTable(
                "Points a hand, by advantage",
                frame_by("advantage", {"worth": {"a seventh card": worth, "playing first": first}}),
                signed=["worth"],
            ),
        ],
        charts=[
            Dots(
                f"{title}; playing first is worth {wording.number(first, signed=True)}",
                [f"seat {row['seat']}" for row in rows],
                [series(label, (row[label] for row in rows)) for label in _DEALS.values()],
                "points a hand",
                0,
            )
        ],
        method="Both deals were played with no card dealt face up. The worth is the slope of each "
        "seat's change in score on the change in how many more cards it has than the others. The "
        "best and worst seats of a match were picked on one sample and measured on another.",
        sample=f"{hands:,} hands a deal",
        strategies=[context.strategy_name],
    )
