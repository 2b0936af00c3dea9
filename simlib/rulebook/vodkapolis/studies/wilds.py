"""What it is worth to be dealt a wild."""

import numpy as np
from scipy.stats import linregress

from simlib import Result
from simlib.findings import Context, DataTable, Dots, Finding, mean
from simlib.game_studies import (
    Estimate,
    asks,
    difference,
    frame_by,
    series,
    t_interval,
    wording,
)
from simlib.rulebook.vodkapolis.studies import helpers
from simlib.rulebook.vodkapolis.studies.helpers import POINTS_A_HAND, by_seat

_CARDS = {"1rc": "no wild", "?rc": "one wild", "?kc": "two wilds", "?kb": "three wilds"}
_PLAIN, *_, _WILDEST = _CARDS


def _lead(run: Result, seat: int) -> np.ndarray:
    scores = by_seat(run, "score")
    return scores[:, seat] - (scores.sum(axis=1) - scores[:, seat]) / (scores.shape[1] - 1)


def _slope(run: Result, seat: int, values: np.ndarray) -> Estimate:
    """The change in `values` for each wild card dealt, which chance alone decides."""
    wilds = by_seat(run, "wilds_dealt")[:, seat]
    if wilds.min() == wilds.max():
        return t_interval(0.0, 0.0, 1)
    line = linregress(wilds, values.astype(float))
    return t_interval(float(line.slope), float(line.stderr) ** 2, run.n - 1)


def _worth(figure: Estimate) -> str:
    amount = wording.estimate(wording.size(figure), POINTS_A_HAND)
    unclear = (
        f"makes no clear difference, at {wording.estimate(figure, POINTS_A_HAND, signed=True)},"
    )
    return wording.judge(figure, f"is worth {amount}", f"costs {amount}", unclear)


@asks("wild-value", "What is a wild worth?")
def wild_value(context: Context) -> Finding:
    if (variant := helpers.setting(context, "variant")) != "wild":
        return Finding(
            f"Nothing is wild under `variant={variant}`, so the question does not arise.",
            verdict="no wilds",
            method="Ask again under `variant=wild`.",
        )
    seats, name = {"first player": 0, "dealer": context.players - 1}, context.strategy_name
    run = helpers.play_hands(context, 0.2, context.strategy)
    slopes = {who: _slope(run, seat, _lead(run, seat)) for who, seat in seats.items()}
    goes_out = _slope(run, 0, by_seat(run, "went_out")[:, 0])

    worths: dict[str, dict[str, Estimate]] = {}
    for who, seat in seats.items():
        leads = {
            card: mean(
                _lead(
                    helpers.play_hands(context, 0.06, context.strategy, holding=card, seat=seat),
                    seat,
                )
            )
            for card in _CARDS
        }
        worths[who] = {
            card: difference(leads[card], leads[_PLAIN]) for card in _CARDS if card != _PLAIN
        }

    first, dealer = slopes.values()
    verdict = wording.judge(first, "helps", "hurts", "undecided")
    labels = {card: f"`{card}`, {_CARDS[card]}" for card in worths["dealer"]}
    columns = {who: {labels[card]: one[card] for card in one} for who, one in worths.items()}
    top = worths["first player"][_WILDEST]
    title = wording.judge(
        difference(top, worths["first player"]["?rc"]),
        "To the first player, three wilds on a card are worth more than one",
        "To the first player, three wilds on a card are worth less than one",
        "Three wilds on a card are not clearly better than one",
    )
    return Finding(
        f"A card with a wild on it, dealt in place of a plain one, {_worth(first)} for the first "
        f"player, and {_worth(dealer)} for the dealer.",
        verdict=verdict,
        paragraphs=[
            "Of the 125 cards, 61 have a ?, black or a blob, so about half of a hand is wild. Each "
            "such card changes the first player's chance of going out by "
            f"{wording.percentage_points(goes_out, signed=True)}.",
            "The answer is an average over all those cards. The chart takes three of them, each "
            f"put into the deal in place of the plain `{_PLAIN}`.",
        ],
        tables=[
            DataTable(
                f"A card's worth over `1rc`, in {POINTS_A_HAND}",
                frame_by("card", columns),
                signed=list(seats),
            ),
            DataTable(
                f"Each wild card as it happens to be dealt, in {POINTS_A_HAND}",
                frame_by("seat", {"worth": slopes}),
                signed=["worth"],
            ),
        ],
        charts=[
            Dots(
                title,
                list(labels.values()),
                [series(who, one.values()) for who, one in worths.items()],
                f"worth over a plain card, {POINTS_A_HAND}",
                0,
            )
        ],
        method=f"Everybody played `{name}`. Worth is in a player's score less the average of the "
        "others', in single hands. The answer is the slope of that against the wild cards dealt.",
        sample=f"{run.n:,} hands, and {helpers.hands_in(context, 0.06, context.strategy):,} for "
        "each planted card and seat",
        strategies=[name],
    )
