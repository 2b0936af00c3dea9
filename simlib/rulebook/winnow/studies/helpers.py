"""What Winnow's studies have in common."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import pandas as pd

from simlib import simulate
from simlib.authoring import TAROT
from simlib.findings import Context, Finding
from simlib.game_studies import Setup
from simlib.rulebook.winnow.play import deal
from simlib.rulebook.winnow.scoring import FIRST_TRUMP, KING
from simlib.rulebook.winnow.solver import last_turn
from simlib.rulebook.winnow.state import PLAYS, SEATS, State

SEARCH = "search:rollouts=100"
FIRST_CARDS = [*range(KING - 1, -1, -1), FIRST_TRUMP]  # one of each heft, the heaviest first

Question = Callable[[Context], Finding]


def of_whole_hands(question: Question) -> Question:
    """Decorate a study so that it says that it does not arise if `max_turns` caps every hand."""

    @wraps(question)
    def ask(context: Context) -> Finding:
        if last_turn(context.setup.rules) == SEATS * PLAYS:
            return question(context)
        answer = "The question does not arise: at this table every hand is cut short, unwon."
        return Finding(answer, verdict="capped", method=f"A hand needs {SEATS * PLAYS} turns.")

    return ask


def card_markup(card: int) -> str:
    return f"`{TAROT.names[card]}`"


def any_suit(card: int) -> str:
    """A card in words, where its suit does not matter."""
    courts = {0: "an ace", 7: "an 8", 10: "a Knave", 11: "a Knight", 12: "a Queen", 13: "a King"}
    return "a trump" if card >= FIRST_TRUMP else courts.get(card % KING, f"a {card % KING + 1}")


def margins(context: Context, strategy: Any, hands: int, **start: Any) -> pd.DataFrame:
    """A row for each hand: how far the first player is ahead, in all and on each trick."""
    rows = simulate(context.game, hands=hands, strategies=strategy, **start, **context.shared).hands
    points = rows.set_index("hand")[
        ["seat", "score", "toro_points", "propore_points", "aria_points"]
    ]
    first, second = (points[points["seat"] == seat].drop(columns="seat") for seat in range(SEATS))
    return (first - second).join((first + second).add_prefix("both_"))


def win_share(lead: pd.Series) -> pd.Series:
    """The share of each hand that a lead wins, with a tie as half."""
    return (lead > 0) + (lead == 0) / 2


def start_state(setup: Setup) -> State:
    """The state after the deal, which needs no random stream with no draw and no random opening."""
    state = setup.blank_state()
    deal(state)
    return state
