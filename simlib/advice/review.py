"""What each move of a record lost, judged from what its player could see."""

import pandas as pd

from simlib.advice.adviser import Adviser
from simlib.advice.line_cost import price_line
from simlib.engine.view import View
from simlib.history.hand import History
from simlib.history.observer import Observer
from simlib.history.transcript import Transcript, stepper_at_deal
from simlib.inference.information_set import InformationSet
from simlib.inference.record_reader import ReplayedRecord
from simlib.parallel.pool import Pool
from simlib.parallel.progress import progress
from simlib.results.replay import Replay
from simlib.strategies.spec import StrategySpec
from simlib.tables.description import unit_of
from simlib.text.numbers import format_estimate


def review(
    recorded: ReplayedRecord,
    policy: StrategySpec,
    effort: float,
    seed: int,
    pool: Pool,
    infer: bool,
) -> Replay:
    """Of every seat's moves, or only those of the seat whose record it is."""
    history, setup, teller = recorded.history, recorded.history.setup, recorded.seat
    stepper = stepper_at_deal(history)
    transcript = Transcript(teller, not recorded.is_whole)
    at_deal = History(setup, history.opening, history.dealt)
    seats = range(setup.players) if teller is None else [teller]
    observers = {seat: Observer(at_deal, seat) for seat in seats}
    rows = []
    transcript.open_hand(stepper)
    with progress(len(history.moves), "moves") as advance:
        for number, move in enumerate(history.moves):
            seat = stepper.turn
            legal = stepper.legal()
            name = stepper.name(move)
            remarks = []
            if len(legal) > 1 and seat in observers:
                information_set = InformationSet.of_observer(setup, observers[seat])
                adviser = Adviser(information_set, policy, effort, seed + number, pool, infer)
                (best,), loss, *_ = price_line(adviser, [(one,) for one in legal], (move,))
                rows.append((seat, name, stepper.name(best), *loss))
                if loss.low > 0:
                    remarks = [
                        f"    ? {name} loses {format_estimate(*loss)} to {stepper.name(best)}"
                    ]
            transcript.play(stepper, move)
            transcript.add_lines(remarks)
            for observer in observers.values():
                observer.follow(move)
            advance(1)
    if stepper.over and recorded.is_whole:
        transcript.close_hand(stepper)
    elif recorded.result:
        transcript.close_with(recorded.result)
    unit = unit_of(setup.game, View.of(history.dealt, 0))
    unseen = "inferred from their play" if infer else "taken as random"
    method = (
        f"A ? marks each move that clearly lost, in {unit}, judged from its player's view. The "
        f"others' cards are {unseen}, and all play as {policy.label} where the position is not "
        f"solved. Seed {seed}."
    )
    return Replay(
        pd.DataFrame(rows, columns=["seat", "move", "best", "loss", "low", "high"]),
        [setup.heading, "", *transcript.lines, "", method],
        game=setup.game.name,
        rules=setup.settings,
        seed=seed,
        unit=unit,
        opponents=policy.label,
    )
