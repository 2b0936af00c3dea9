"""How much a strategy leaves for an opponent who knows how it plays."""

from contextlib import suppress
from dataclasses import replace

import pandas as pd

from simlib.charts.kinds import Dots, Series
from simlib.inputs.errors import InputError
from simlib.learning.network.weights_file import MASTER, has_learnt, master_of
from simlib.stats.intervals import Estimate
from simlib.strategies.spec import StrategySpec, read_strategy
from simlib.studies.measures import contest_note, duel
from simlib.studies.of_game import game_studies
from simlib.studies.sizes import Sizes
from simlib.studies.study import Context, DataTable, Finding, asks
from simlib.text import wording

_ROLLOUTS = {"quick": 24, "standard": 100, "deep": 500}
_SECONDS = 1.5  # for each reply, at quick effort
_HURRY = 4  # how much less a slow one gets then, so that a first report is not kept waiting
_INFERRING = 1000  # inference takes about as long as so many roll-outs
_TELLING = 1000  # deals. With time for fewer, a search that does not infer shows more


def _affordable_deals(sizes: Sizes, reply: StrategySpec, target: StrategySpec) -> int:
    game = sizes.context.setup.game
    slowness = max(one.base_policy.slowness(game) for one in (reply, target))
    seconds = _SECONDS / (_HURRY if slowness > 1 and sizes.context.effort == "quick" else 1)
    if not reply.rollouts:
        return sizes.hands(seconds / slowness / 3, 4 * target.rollouts)
    rollouts = reply.rollouts + (_INFERRING if reply.opponents else 0)
    return sizes.hands(seconds, rollouts * slowness + 4 * target.rollouts)


def _replies(context: Context, sizes: Sizes) -> list[tuple[StrategySpec, StrategySpec]]:
    """The replies to try, each with the strategy that it is set against."""
    game = context.setup.game
    usual = read_strategy(game, None)
    master = None
    with suppress(InputError):  # an edit to a fork can leave its master unable to play
        master = read_strategy(game, MASTER) if has_learnt(game) else None
    targets = [context.spec] if context.strategy else [usual, *([master] if master else [])]
    pairs = []
    for target in targets:
        policy = target.base_policy if target.base_policy.weights else usual
        search = replace(policy, rollouts=_ROLLOUTS[context.effort], opponents=target.base_policy)
        search = replace(search, label=f"search:opponents={target.base_policy.label}")
        if _affordable_deals(sizes, search, target) < _TELLING:
            name = f"search:policy={policy.label}" if policy.weights else "search"
            search = replace(search, opponents=None, label=name)
        pairs.append((search, target))
        if master and not target.base_policy.weights:
            pairs.append((master, target))
    return pairs


def _name(spec: StrategySpec) -> str:
    return f"`{wording.verbatim(spec.label)}`"


@asks("headroom", "How much is left to be won?", for_designers=True)
def headroom(context: Context) -> Finding:
    game = context.setup.game
    sizes = Sizes.of(context)
    unit = f"{game_studies(context.setup.game).score_unit} a hand"
    gains: dict[str, dict[str, Estimate]] = {}
    rows = []
    pairs = _replies(context, sizes)
    for reply, target in pairs:
        deals = _affordable_deals(sizes, reply, target)
        gain = duel(context, reply, target, hands=deals)
        gains.setdefault(_name(target), {})[_name(reply)] = gain
        rows.append((f"{_name(reply)} against {_name(target)}", *gain, deals))
    table = pd.DataFrame(rows, columns=["reply", "lead", "low", "high", "deals"])
    beaten = [name for name, own in gains.items() if any(gain.low > 0 for gain in own.values())]
    title = f"No reply was found that clearly beats {wording.listing(gains, 'or')}"
    if beaten:
        title = f"{wording.listing(beaten)} can be beaten"
    told = [
        f"Against {target}, "
        + wording.listing(
            f"{reply} {wording.effect(gain, unit, 'neither clearly gains nor loses', 'loses')}"
            for reply, gain in own.items()
        )
        + "."
        for target, own in gains.items()
    ]
    names = [one.label for pair in pairs for one in pair[::-1]]
    weights = master_of(game)
    same = []
    if weights and weights.is_its_teacher and not context.strategy:
        same = [
            f"In this game `{MASTER}` plays as {_name(pairs[0][1])} does, so it leaves as much."
        ]
        names.append(MASTER)
    series = Series("lead", table["lead"], table["low"], table["high"])
    return Finding(
        f"{title}. {' '.join(told)}",
        verdict="beatable" if beaten else "undecided",
        paragraphs=[
            "Each figure is a lower bound on how far that strategy is from optimal play. A better "
            "reply would win more, so a figure near 0 does not show that nothing is left.",
            *same,
        ],
        tables=[DataTable(f"Each reply's lead, in {unit}", table, signed=["lead"])],
        charts=[Dots(title, table["reply"], series, f"the reply's lead, in {unit}", 0)],
        method="The reply took each side in turn on the same single hands. `search` had "
        f"{_ROLLOUTS[context.effort]} roll-outs a decision. With `opponents`, which takes "
        "longer, it also reads their cards from their play. `simlib train "
        "--against` makes another kind of reply." + contest_note(context),
        sample=f"{table['deals'].sum():,} deals",
        strategies=[wording.verbatim(name) for name in dict.fromkeys(names)],
    )
