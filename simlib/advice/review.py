"""What each move of a recorded deal lost, judged from what its player could see."""

import pandas as pd

from simlib.advice.adviser import Adviser
from simlib.advice.recorded_deal import RecordedDeal
from simlib.core.records import clone
from simlib.core.setup import Setup
from simlib.engine.positions import View
from simlib.engine.transcript import Transcript
from simlib.inputs.toml import TomlDocument
from simlib.results.display import estimate
from simlib.results.replay import Replay
from simlib.runs.pool import Pool
from simlib.runs.progress import progress
from simlib.stats.intervals import Estimate
from simlib.stats.samples import mean
from simlib.strategies.spec import StrategySpec

_CHOOSING, _MEASURING = 0.15, 0.1  # shares of the roll-outs of one `advise`
_NO_LOSS = Estimate(0.0, 0.0, 0.0)


def _loss(adviser: Adviser, legal: list[int], played: int) -> tuple[int, Estimate]:
    """The best move, and what `played` lost to it. Fresh deals measure it, so luck is no loss."""
    if solved := adviser.solved():
        values = {
            move: max(v for line, v in solved.values.items() if line[0] == move) for move in legal
        }
        best = max(legal, key=lambda move: (values[move], move == played))
        return best, Estimate(*[float(values[best] - values[played])] * 3)
    means = adviser.values([(move,) for move in legal], _CHOOSING).mean(axis=0).tolist()
    best = max(legal, key=lambda move: (means[legal.index(move)], move == played))
    if best == played:
        return played, _NO_LOSS
    pair = adviser.values([(best,), (played,)], _MEASURING)
    loss = mean(pair[:, 0] - pair[:, 1])
    return (best, loss) if loss.value > 0 else (played, _NO_LOSS)


def review(
    setup: Setup,
    document: TomlDocument,
    moves: list[int],
    policy: StrategySpec,
    effort: float,
    seed: int,
    pool: Pool,
) -> Replay:
    stepper, transcript, rows = RecordedDeal(setup, document).stepper, Transcript(), []
    transcript.open_hand(stepper)
    with progress(len(moves), "moves") as advance:
        for number, move in enumerate(moves):
            seat, legal, name, remarks = stepper.turn, stepper.legal(), stepper.name(move), []
            if len(legal) > 1:
                view = View(clone(stepper.state.public), clone(stepper.state.private[seat]))
                best, loss = _loss(
                    Adviser(setup, view, policy, effort, seed + number, pool), legal, move
                )
                rows.append((seat, name, stepper.name(best), *loss))
                if loss.low > 0:
                    remarks = [f"    ? {name} loses {estimate(*loss)} to {stepper.name(best)}"]
            transcript.play(stepper, move)
            transcript.tell(stepper, remarks)
            advance(1)
    if stepper.over:
        transcript.close_hand(stepper)
    losses = pd.DataFrame(rows, columns=["seat", "move", "best", "loss", "low", "high"])
    method = (
        "A ? marks each move that clearly lost points, judged from its player's view, with all "
        f"playing on as {policy.label} where the position is not solved. Seed {seed}."
    )
    return Replay(
        losses,
        [setup.heading, "", *transcript.lines, "", method],
        game=setup.game.name,
        rules=setup.settings,
        seed=seed,
        unit="points",
        opponents=policy.label,
    )
