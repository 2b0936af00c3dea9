"""How much a strategy leaves for an opponent who knows how it plays."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from simlib.charts.kinds import Dots
from simlib.learning.network.weights_file import MASTER, master_of
from simlib.stats.intervals import Estimate
from simlib.studies.frames import frame_by, series
from simlib.studies.measures import contest_note
from simlib.studies.of_game import game_studies
from simlib.studies.replies import ROLLOUTS, Reply, ReplyFinder
from simlib.studies.stored_replies import STORED, command_for, stored_replies
from simlib.studies.study import Context, DataTable, Finding, asks
from simlib.text import wording

_KINDS = (
    "`search` tries each move on imagined deals, and with `opponents` reads the others' cards from "
    "their play. `solve`, `train` and `tune` are the replies that those commands find."
)
_NOT_PLAYED = Estimate(math.nan, math.nan, math.nan)


class _Survey(NamedTuple):
    """The replies that were tried, and for each target the best of them, if that won."""

    tried: Sequence[Reply]
    best: dict[str, Reply]
    fresh: Sequence[Reply]  # those that were measured a second time
    method: str
    sample: str


def _winners(tried: Sequence[Reply]) -> dict[str, int]:
    """For each target that was clearly beaten, the place of the reply that is surest to win."""
    places = sorted(range(len(tried)), key=lambda place: tried[place].lead.low)
    return {tried[place].target: place for place in places if tried[place].lead.low > 0}


def _stored_survey(context: Context) -> _Survey | None:
    """The long runs, which are of the usual table. Deep effort plays for itself."""
    game = context.setup.game
    is_usual = not (context.rules or context.strategies) and context.players == game.default_players
    if not (is_usual and context.effort != "deep" and (tried := stored_replies(game))):
        return None
    method = (
        f"These are the stored results of a long run, `{command_for(game)}`. Each reply took each "
        "side in turn, on deals that had no part in making it."
    )
    best = {target: tried[place] for target, place in _winners(tried).items()}
    return _Survey(tried, best, [], method, STORED)


def _new_survey(context: Context) -> _Survey:
    finder = ReplyFinder(context)
    pairs = [(reply, target) for target in finder.targets for reply in finder.replies_to(target)]
    tried = [finder.measure(*pair) for pair in pairs]
    best = {target: finder.measure_afresh(*pairs[at]) for target, at in _winners(tried).items()}
    method = (
        "Each reply took each side in turn on the same single hands, and the best was then "
        f"measured on fresh ones. `search` had {ROLLOUTS[context.effort]} roll-outs a decision."
    )
    deals = sum(finder.deals(*pair) for pair in pairs)
    return _Survey(tried, best, list(best.values()), method, f"{deals:,} deals")


def _code(name: str) -> str:
    return f"`{wording.verbatim(name)}`"


def _label(reply: Reply) -> str:
    return f"{_code(reply.name)} against {_code(reply.target)}"


def _sentence(target: str, best: Reply | None, unit: str) -> str:
    if best is None:
        return f"No reply to {_code(target)} was found to win."
    start = f"Against {_code(target)}, {_code(best.name)}"
    if best.lead.low <= 0:
        lead = wording.estimate(best.lead, unit, signed=True)
        return f"{start} led at first, but not clearly on fresh deals: {lead}."
    return f"{start} gains {wording.estimate(best.lead, unit)}."


def _over_matches(target: str, replies: Sequence[Reply], even: float) -> list[str]:
    """The surest winner among those that played matches, which a slow one may not have."""
    shares = {one.name: one.matches for one in replies if one.target == target and one.matches}
    name = max(shares, key=lambda name: shares[name].low, default="")
    if not name or shares[name].low <= even:
        return []
    share = wording.estimate(shares[name], percent=True)
    return [f"Over whole matches against it, {_code(name)} wins {share}."]


def _table(title: str, replies: Sequence[Reply]) -> DataTable:
    table = frame_by("reply", {"lead": {_label(one): one.lead for one in replies}}, prefix="")
    if not any(one.matches for one in replies):
        return DataTable(title, table, signed=["lead"])
    shares = {"matches won": {_label(one): one.matches or _NOT_PLAYED for one in replies}}
    return DataTable(title, table.merge(frame_by("reply", shares)), ["matches won"], ["lead"])


@asks("headroom", "How much is left to be won?", for_designers=True)
def headroom(context: Context) -> Finding:
    game = context.setup.game
    unit = f"{game_studies(game).score_unit} a hand"
    tried, best, fresh, method, sample = _stored_survey(context) or _new_survey(context)
    targets = list(dict.fromkeys(one.target for one in tried))
    beaten = [one for one in targets if one in best and best[one].lead.low > 0]
    title = f"No reply was found that clearly beats {wording.listing(map(_code, targets), 'or')}"
    if beaten:
        title = f"{wording.listing(map(_code, beaten))} can be beaten"
    told = []
    for target in targets if beaten else best:
        told.append(_sentence(target, best.get(target), unit))
        told += _over_matches(target, fresh or tried, 1 / context.contest_setup.sides)
    names = [name for one in tried for name in (one.target, one.name)]
    paragraphs = [
        "A reply is a player made to beat one strategy. What it wins is a lower bound on how far "
        "that strategy is from best play. If it does not win, a better one still might."
    ]
    if (master := master_of(game)) and master.is_its_teacher and not context.strategy:
        same = f"In this game `{MASTER}` plays as {_code(targets[0])} does, so it leaves as much."
        paragraphs.append(same)
        names.append(MASTER)
    tables = [_table(f"Each reply's lead, in {unit}", tried)]
    if fresh:
        tables.append(_table("The best replies again, on fresh deals", fresh))
    leads = series("lead", (one.lead for one in tried))
    return Finding(
        " ".join([f"{title}.", *told]),
        verdict="beatable" if beaten else "undecided",
        paragraphs=paragraphs,
        tables=tables,
        charts=[Dots(title, list(map(_label, tried)), leads, f"the reply's lead, in {unit}", 0)],
        method=f"{method} {_KINDS}{contest_note(context)}",
        sample=sample,
        strategies=[wording.verbatim(name) for name in dict.fromkeys(names)],
    )
