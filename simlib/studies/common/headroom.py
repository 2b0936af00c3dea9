"""How much a strategy leaves for an opponent who knows how it plays."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import pandas as pd

from simlib.charts.kinds import Dots, Series
from simlib.inputs.errors import InputError
from simlib.learning.network.weights_file import MASTER, has_learnt, master_of
from simlib.parallel.pool import Pool
from simlib.solving.solver.course import best_reply
from simlib.stats.intervals import Estimate
from simlib.strategies.spec import StrategySpec, read_strategy
from simlib.studies.frames import frame_by
from simlib.studies.measures import contest_note, duel
from simlib.studies.of_game import game_studies
from simlib.studies.sizes import Sizes
from simlib.studies.study import Context, DataTable, Finding, asks
from simlib.text import wording

_ROLLOUTS = {"quick": 24, "standard": 100, "deep": 500}
_SOLVING = {"quick": 0, "standard": 30, "deep": 300}  # seconds, unless the reply can be exact
_SECONDS = 1.5  # for each reply, at quick effort
_HURRY = 4  # how much less a slow one gets then, so that a first report is not kept waiting
_INFERRING = 1000  # inference takes about as long as so many roll-outs
_FEWEST_MATCHES = 30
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
        effort = _SOLVING[context.effort] / target.slowness(game)
        pool = Pool(context.workers)
        if solved := best_reply(context.contest_setup, target, effort, context.seed ^ 1, pool):
            pairs.append((StrategySpec("solve", label="solve", weights=solved), target))
    return pairs


def _name(spec: StrategySpec) -> str:
    return f"`{wording.verbatim(spec.label)}`"


class _Bound(NamedTuple):
    """What the best reply to a strategy wins from it, on deals that had no part in the choice."""

    reply: StrategySpec
    lead: Estimate
    matches: Estimate | None  # its share of them, if there is time to play some


def _bound(context: Context, sizes: Sizes, reply: StrategySpec, target: StrategySpec) -> _Bound:
    fresh = replace(context, seed=context.seed ^ 2)
    deals = _affordable_deals(sizes, reply, target)
    lead = duel(fresh, reply, target, hands=deals)
    if (matches := int(deals / sizes.hands_a_match)) < _FEWEST_MATCHES:
        return _Bound(reply, lead, None)
    even = 1 / context.contest_setup.sides
    share = duel(fresh, reply, target, matches=matches)
    return _Bound(reply, lead, Estimate(*(end + even for end in share)))


def _sentence(target: str, bound: _Bound | None, unit: str) -> str:
    if bound is None:
        return f"No reply to {target} was found to win."
    if bound.lead.low <= 0:
        return (
            f"Against {target}, {_name(bound.reply)} led at first, but not clearly on fresh deals: "
            f"{wording.estimate(bound.lead, unit, signed=True)}."
        )
    share = (
        f", and wins {wording.estimate(bound.matches, 'of matches', percent=True)}"
        if bound.matches
        else ""
    )
    return (
        f"Against {target}, {_name(bound.reply)} gains {wording.estimate(bound.lead, unit)}{share}."
    )


def _fresh_tables(bounds: dict[str, _Bound | None], unit: str) -> list[DataTable]:
    found = {f"{_name(one.reply)} against {target}": one for target, one in bounds.items() if one}
    leads = {reply: one.lead for reply, one in found.items()}
    shares = {reply: one.matches for reply, one in found.items() if one.matches}
    tables = []
    if leads:
        title = f"The best replies again, on fresh deals, in {unit}"
        tables.append(DataTable(title, frame_by("reply", {"lead": leads}), signed=["lead"]))
    if shares:
        title = "Their share of whole matches"
        tables.append(DataTable(title, frame_by("reply", {"won": shares}), ["won"]))
    return tables


@asks("headroom", "How much is left to be won?", for_designers=True)
def headroom(context: Context) -> Finding:
    game = context.setup.game
    sizes = Sizes.of(context)
    unit = f"{game_studies(context.setup.game).score_unit} a hand"
    pairs = _replies(context, sizes)
    deals = [_affordable_deals(sizes, *pair) for pair in pairs]
    gains = [duel(context, *pair, hands=count) for pair, count in zip(pairs, deals, strict=True)]
    rows = [
        (f"{_name(reply)} against {_name(target)}", *gain, count)
        for (reply, target), gain, count in zip(pairs, gains, deals, strict=True)
    ]
    table = pd.DataFrame(rows, columns=["reply", "lead", "low", "high", "deals"])
    bounds: dict[str, _Bound | None] = {}
    for gain, (reply, target) in sorted(
        zip(gains, pairs, strict=True), key=lambda one: -one[0].low
    ):
        if _name(target) not in bounds:
            bounds[_name(target)] = _bound(context, sizes, reply, target) if gain.low > 0 else None
    targets = list(dict.fromkeys(_name(target) for _, target in pairs))
    beaten = [name for name in targets if (bound := bounds[name]) and bound.lead.low > 0]
    title = f"No reply was found that clearly beats {wording.listing(targets, 'or')}"
    if beaten:
        title = f"{wording.listing(beaten)} can be beaten"
    told = [_sentence(one, bounds[one], unit) for one in targets if beaten or bounds[one]]
    answer = " ".join([f"{title}.", *told])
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
        answer,
        verdict="beatable" if beaten else "undecided",
        paragraphs=[
            "What a reply wins is a lower bound on how far that strategy is from best play. "
            "A reply that does not win shows nothing, since a better one might.",
            *same,
        ],
        tables=[
            DataTable(f"Each reply's lead, in {unit}", table, signed=["lead"]),
            *_fresh_tables(bounds, unit),
        ],
        charts=[Dots(title, table["reply"], series, f"the reply's lead, in {unit}", 0)],
        method="Each reply took each side in turn on the same single hands, and the best was then "
        f"measured on fresh ones. `search` had {_ROLLOUTS[context.effort]} roll-outs a decision. "
        "With `opponents`, which takes longer, it also reads their cards from their play. `solve` "
        "is the reply that `simlib solve --against` finds, where it can." + contest_note(context),
        sample=f"{table['deals'].sum():,} deals",
        strategies=[wording.verbatim(name) for name in dict.fromkeys(names)],
    )
