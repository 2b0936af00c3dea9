"""What each move of a record lost, judged from what its player could see."""

import pandas as pd

from simlib.advice.adviser import Adviser
from simlib.advice.wording import unit_of
from simlib.engine.history import History, Witness
from simlib.engine.knowledge import Knowledge, Recorded
from simlib.engine.positions import View
from simlib.engine.transcript import Transcript, stepper_at_deal
from simlib.results.display import estimate
from simlib.results.replay import Replay
from simlib.runs.pool import Pool
from simlib.runs.progress import progress
from simlib.stats.intervals import Estimate
from simlib.strategies.spec import StrategySpec

_CHOOSING, _MEASURING = 0.15, 0.1  # shares of the effort of one `advise`
_NO_LOSS = Estimate(0.0, 0.0, 0.0)


def _loss(adviser: Adviser, legal: list[int], played: int) -> tuple[int, Estimate]:
    """The best move, and what `played` lost to it. Fresh deals measure it, so luck is no loss."""
    if solved := adviser.solved():
        values = {
            move: max(v for line, v in solved.values.items() if line[0] == move) for move in legal
        }
        best = max(legal, key=lambda move: (values[move], move == played))
        return best, Estimate(*[float(values[best] - values[played])] * 3)
    means = adviser.trials([(move,) for move in legal], _CHOOSING).values.mean(axis=0).tolist()
    best = max(legal, key=lambda move: (means[legal.index(move)], move == played))
    if best == played:
        return played, _NO_LOSS
    pair = adviser.trials([(best,), (played,)], _MEASURING)
    loss = pair.mean(pair.values[:, 0] - pair.values[:, 1])
    return (best, loss) if loss.value > 0 else (played, _NO_LOSS)


def review(
    recorded: Recorded, policy: StrategySpec, effort: float, seed: int, pool: Pool, infer: bool
) -> Replay:
    """Of every seat's moves, or only those of the seat whose record it is."""
    history, setup, teller = recorded.history, recorded.history.setup, recorded.seat
    stepper, transcript = stepper_at_deal(history), Transcript(teller, not recorded.is_whole)
    at_deal = History(setup, history.opening, history.dealt)
    seats = range(setup.players) if teller is None else [teller]
    witnesses, rows = {seat: Witness(at_deal, seat) for seat in seats}, []
    transcript.open_hand(stepper)
    with progress(len(history.moves), "moves") as advance:
        for number, move in enumerate(history.moves):
            seat, legal, name, remarks = stepper.turn, stepper.legal(), stepper.name(move), []
            if len(legal) > 1 and seat in witnesses:
                knowledge = Knowledge.of_witness(setup, witnesses[seat])
                adviser = Adviser(knowledge, policy, effort, seed + number, pool, infer)
                best, loss = _loss(adviser, legal, move)
                rows.append((seat, name, stepper.name(best), *loss))
                if loss.low > 0:
                    remarks = [f"    ? {name} loses {estimate(*loss)} to {stepper.name(best)}"]
            transcript.play(stepper, move)
            transcript.tell(stepper, remarks)
            for witness in witnesses.values():
                witness.follow(move)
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
