"""Perfect play when cards can be named again."""

from functools import partial

import pandas as pd

from simlib.authoring import OVER
from simlib.findings import Bars, Context, DataTable, Finding, Series
from simlib.game_studies import (
    Setup,
    asks,
    scores_against,
    wording,
)
from simlib.rulebook.winnow.helpers import points_for
from simlib.rulebook.winnow.play import play, pocket_of
from simlib.rulebook.winnow.scoring import heft, pocket_heft
from simlib.rulebook.winnow.solver import Solver
from simlib.rulebook.winnow.state import SEATS, Public
from simlib.rulebook.winnow.studies.helpers import (
    FIRST_CARDS,
    SEARCH,
    card_markup,
    of_whole_hands,
    start_state,
)
from simlib.rulebook.winnow.valuation import TRICKS


def _best_card(solver: Solver, public: Public) -> int:
    """Of the best cards, one that scores the most now, and then the heaviest."""
    values, _ = solver.margins(public, FIRST_CARDS, 0)
    return max(
        values, key=lambda card: (values[card], points_for(public, public.turn, card), heft(card))
    )


def _perfect_line(setup: Setup, solver: Solver) -> pd.DataFrame:
    state = start_state(setup)
    rows: list[list[object]] = []
    public = state.public
    while public.turn != OVER:
        row: list[object] = [len(rows) + 1]
        for seat in range(SEATS):
            before = public.tricks[seat].copy()
            play(state, card := _best_card(solver, public))
            made = [name for name, n in zip(TRICKS, public.tricks[seat] - before, strict=True) if n]
            row += [
                card_markup(card),
                pocket_heft(pocket_of(public, seat)),
                ", ".join(made) or "nothing",
            ]
        rows.append([*row, f"{public.score[0]}–{public.score[1]}"])
    columns = ["play", "first", "his heft", "he makes", "second", "her heft", "she makes", "score"]
    return pd.DataFrame(rows, columns=columns)


def _worst_lead(table: Context, solver: Solver, hands: int) -> int:
    """The least that the solver wins by from the first seat."""
    setup = table.setup
    rival = table.spec
    leads = []
    for unit in range(hands):
        first, second = scores_against(setup, partial(_best_card, solver), rival, table.seed, unit)
        leads.append(first - second)
    return min(leads)


@asks("solved-line", "What is perfect play when cards can be named again?", for_designers=True)
@of_whole_hands
def solved_line(context: Context) -> Finding:
    reusable = context.under(draw="reusable", opening=0)
    setup = reusable.setup
    solver = Solver()
    values, _ = solver.margins(start_state(setup).public, FIRST_CARDS, 0)
    value = max(values.values())
    line = _perfect_line(setup, solver)
    hands = context.size(5)
    best = [card_markup(card) for card, lead in values.items() if lead == value]
    winning = sum(lead > 0 for lead in values.values())
    verdict, result = wording.judge(
        value,
        ("first", f"the first player wins the hand by {value}"),
        ("second", f"the second player wins the hand by {-value}"),
        ("tie", "the hand is tied"),
    )
    worst = min(
        _worst_lead(reusable.played_by(rival), solver, hands)
        for rival in (context.strategy, SEARCH)
    )
    return Finding(
        f"With `draw=reusable` Winnow is solved: {result}, opening with "
        f"{wording.listing(best, 'or')}.",
        verdict=verdict,
        paragraphs=[
            "Nobody can take a card away here, so three cards that add up to 27 can be named round "
            f"and round. Of the {len(values)} hefts that the first player can open with, {winning} "
            "win against any defence.",
            f"As a check, the solver took the first seat for {wording.plural(hands, 'hand')} each "
            f"against `{context.strategy_name}` and `search`. Its worst lead was "
            f"{wording.number(worst, signed=True)}, and it promises "
            f"{wording.number(value, signed=True)}.",
        ],
        tables=[DataTable("A hand of perfect play; hefts are the pocket's", line)],
        charts=[
            Bars(
                f"With perfect play, {result}",
                [card_markup(card) for card in values],
                Series("exact", list(values.values())),
                "the first player's final lead after this first card, in points",
            )
        ],
        method="Alpha-beta search to the end of the hand, with `draw=reusable` and no random "
        "opening whatever this table's rules. Cups stand for any suit.",
        sample="exact",
        strategies=[context.strategy_name, SEARCH],
    )
