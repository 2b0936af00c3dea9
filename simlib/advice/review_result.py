"""What `replay --position` shows: a record's transcript and table, with what each move lost."""

import pandas as pd

from simlib.advice.adviser import strategy_to_play_on
from simlib.advice.review import Reviewer, find_decisions
from simlib.engine.view import View
from simlib.history.transcript import Transcript, stepper_at_deal
from simlib.inference.record_reader import ReplayedRecord
from simlib.parallel.progress import progress
from simlib.results.replay import Replay
from simlib.strategies.anybody import ANYBODY
from simlib.tables.position_summary import unit_of
from simlib.text.numbers import format_estimate

_COLUMNS = ["seat", "move", "best", "loss", "low", "high", "mistake"]


def _transcript_lines(recorded: ReplayedRecord, remarks: dict[int, str]) -> list[str]:
    """The transcript. A remark comes after as many moves as its key."""
    transcript = Transcript(recorded.seat)
    for made in transcript.retell(recorded.history, stepper_at_deal(recorded.history)):
        if made in remarks:
            transcript.add_lines([remarks[made]])
    return transcript.lines


def review_record(recorded: ReplayedRecord, reviewer: Reviewer) -> Replay:
    """Review every seat's moves, or only those of the seat whose record it is."""
    history = recorded.history
    setup = history.setup
    seats = range(setup.players) if recorded.seat is None else [recorded.seat]
    decisions = find_decisions(history, seats)
    rows = []
    remarks = {}
    with progress(len(decisions), "moves") as advance:
        for decision in decisions:
            cost = reviewer.price(decision)
            played = decision.draft
            best = decision.other_draft(cost.best)
            rows.append((decision.seat, played.text, best.text, *cost.loss, cost.is_mistake))
            if cost.is_mistake:
                remark = f"    ? {played.text} loses {format_estimate(*cost.loss)} to {best.text}"
                remarks[decision.step + len(played.line)] = remark
            advance(1)
    view = View.of(history.dealt, 0)
    unit = unit_of(setup.game, view)
    label = (reviewer.strategy or strategy_to_play_on(setup, view)).label
    whose = label if reviewer.strategy else ANYBODY
    unseen = f"inferred from their play, taken to be by {whose}"
    unseen = unseen if reviewer.infer else "taken as random"
    method = (
        f"A ? marks each mistake: a move that clearly lost more than a trifle, in {unit}, judged "
        f"from its player's view. The others' cards are {unseen}, and all play on as {label} where "
        f"the position is not solved. Seed {reviewer.seed}."
    )
    return Replay(
        pd.DataFrame(rows, columns=_COLUMNS),
        [setup.heading, "", *_transcript_lines(recorded, remarks), "", *recorded.notes, method],
        game=setup.game.name,
        rules=setup.settings,
        seed=reviewer.seed,
        unit=unit,
        opponents=label,
    )
