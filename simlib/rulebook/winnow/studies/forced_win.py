"""Whether the starter can force a win with the open pack."""

from functools import partial

import pandas as pd

from simlib.authoring import NO_CARD
from simlib.findings import Context, DataTable, Finding
from simlib.game_studies import asks, scores_against, wording
from simlib.rulebook.winnow.solver import Solver, last_turn
from simlib.rulebook.winnow.state import SEATS, Public
from simlib.rulebook.winnow.studies.helpers import card_markup, of_whole_hands, start_state

_NODES = {"quick": 10**6, "standard": 2 * 10**8, "deep": 2 * 10**9}  # for each length of hand
_ENTRIES = {"quick": 2**18, "standard": 2**24, "deep": 2**25}


def _keep_winning(solver: Solver, nodes: int, public: Public) -> int:
    card, _ = solver.winning_card(public, last_turn(public.rules), nodes)
    return NO_CARD if card is None else card


@asks("forced-win", "Can the starter force a win?", for_designers=True)
@of_whole_hands
def forced_win(context: Context) -> Finding:
    table = context.under(draw="open", opening=0)
    public, nodes = start_state(table.setup).public, _NODES[context.effort]
    solver, end = Solver(_ENTRIES[context.effort]), last_turn(public.rules)
    rows = []
    for horizon in range(SEATS, end + 1, SEATS):
        card, visited = solver.winning_card(public, horizon, nodes)
        if card is None:
            break
        rows.append(
            (horizon // SEATS, "nothing" if card == NO_CARD else card_markup(card), visited)
        )
    plays, opening, _ = rows[-1]
    can_lead, is_whole = opening != "nothing", plays * SEATS == end
    paragraphs = []
    if not is_whole:
        verdict = "undecided"
        answer = (
            f"This proof stops after {wording.plural(plays, 'play')} each. So far the "
            f"starter {'can' if can_lead else 'cannot'} force a lead. More `--effort` goes further."
        )
    elif can_lead:
        verdict = "first"
        answer = f"Yes: by opening with {opening}, he wins the hand against any defence."
        hands, choose = context.size(1), partial(_keep_winning, solver, 10 * nodes)
        scores = [
            scores_against(table.setup, choose, table.spec, table.seed, n) for n in range(hands)
        ]
        paragraphs.append(
            f"As a check, the solver started {wording.plural(hands, 'hand')} against "
            f"`{context.strategy_name}`, and won {sum(own > other for own, other in scores)}."
        )
    else:
        verdict, answer = "none", "No: with best play the second player at least ties the hand."
    frame = pd.DataFrame(
        rows, columns=["plays each", "the starter leads by opening with", "positions"]
    )
    return Finding(
        answer,
        verdict=verdict,
        paragraphs=paragraphs,
        tables=[DataTable("If the hand were stopped after so many plays", frame)],
        method="Alpha-beta search of every defence, asking only whether the starter ends ahead. "
        "The pack is open and there is no random opening, whatever this table's rules. Cups stand "
        "for any suit, and other openings may win too.",
        sample="exact",
        strategies=[context.strategy_name],
    )
