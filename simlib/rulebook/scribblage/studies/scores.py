"""The best shows, and those that cannot be made."""

from itertools import combinations, groupby

import numpy as np
import pandas as pd

from simlib import odds, simulate
from simlib.authoring import written
from simlib.findings import Context, DataTable, Finding
from simlib.game_studies import asks, wording
from simlib.rulebook.scribblage.studies import helpers
from simlib.rulebook.scribblage.studies.rollouts import shows_of

_LISTED = 8


def _format_ranges(scores: list[int], word: str) -> str:
    """Scores in words, with runs as ranges: '26 or 28 to 43'."""
    spans: list[object] = []
    for _, group in groupby(enumerate(scores), lambda item: item[1] - item[0]):
        run = [score for _, score in group]
        spans += run if len(run) < 3 else [f"{run[0]} to {run[-1]}"]
    return wording.listing(spans, word)


def _best_hands(context: Context, counted: pd.DataFrame) -> pd.DataFrame:
    hands = (1 << np.array(list(combinations(range(52), 3)))).sum(axis=1)
    # Suits are alike, so every score can be made with a spade up.
    hands, ups = np.broadcast_arrays(hands[:, None], 1 << np.arange(3, 52, 4))
    hands, ups = hands[hands & ups == 0], ups[hands & ups == 0]
    points = shows_of(context, hands, ups)
    rows = []
    for row in counted.nlargest(_LISTED, "points").itertuples():
        at = (points == row.points).argmax()
        cards = (f"`{written(masks[at])}`" for masks in (hands, ups))
        rows.append((row.points, *cards, wording.one_in(row.probability)))
    return pd.DataFrame(rows, columns=["points", "for example", "up card", "chance as dealt"])


def _describe_calls(context: Context) -> str:
    n = context.size(100_000)
    hands = simulate(context.game, hands=n, strategies="greedy", **context.shared).hands
    return (
        f"Each further up card doubles the sets of cards that can make a sum. In {n:,} deals in "
        f"which every call was made, the highest show was {hands['show_points'].max():,}."
    )


@asks("best-scores", "What is the best show, and which scores cannot be made?")
def best_scores(context: Context) -> Finding:
    shared = {key: value for key, value in context.shared.items() if key != "players"}
    hand, scribble = (odds(context.game, crib=crib, **shared).table for crib in (False, True))
    best = _best_hands(context, hand)
    top = best.iloc[0]
    gaps, scribble_gaps = (
        sorted(set(range(table["points"].max())) - set(table["points"]))
        for table in (hand, scribble)
    )
    impossible = (
        f"no hand can make {_format_ranges(gaps, 'or')}"
        if gaps
        else "every lower score can be made"
    )
    means = [
        wording.number((table["points"] * table["probability"]).sum()) for table in (hand, scribble)
    ]
    same = "the same" if gaps == scribble_gaps else _format_ranges(scribble_gaps, "and")
    paragraphs = [
        f"Three cards at random average {means[0]} points as a hand, and {means[1]} as a scribble. "
        f"The scores that a scribble cannot make are {same}."
    ]
    if helpers.has_calls(context):
        paragraphs.append(_describe_calls(context))
    return Finding(
        f"With one up card the best show is {top['points']}, as for {top['for example']} with "
        f"{top['up card']} up, and {impossible}.",
        verdict=str(top["points"]),
        paragraphs=paragraphs,
        tables=[DataTable("The highest shows with one up card", best)],
        method="Every three cards were counted with every up card. Shows after calls were sampled.",
        sample="exact with one up card",
        strategies=["greedy"] if helpers.has_calls(context) else [],
    )
