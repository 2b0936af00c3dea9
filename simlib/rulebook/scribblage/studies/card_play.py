"""What to discard, and what to lead."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from simlib import what_if
from simlib.authoring import FULL_PACK
from simlib.authoring import RANKS as SIGNS
from simlib.findings import Context, DataTable, Dots, Finding, Tip, mean
from simlib.game_studies import (
    Estimate,
    asks,
    crib_table,
    frame_by,
    sample_size,
    series,
    wording,
)
from simlib.rulebook.scribblage.analysis import expected_show
from simlib.rulebook.scribblage.state import Phase
from simlib.rulebook.scribblage.studies import helpers
from simlib.rulebook.scribblage.studies.helpers import RANKS, a_card, pays
from simlib.rulebook.scribblage.studies.rollouts import shows_of

_EITHER = "either high or low"
_PLAIN = "keep the best show"
_LOW, _HIGH = (f"{_PLAIN}, and of equal throws make the {end}" for end in ("lowest", "highest"))
_OWN = "the strategy's own choice"


class _Choices(NamedTuple):
    """Each card that could be chosen, its value, and whether it was: by deal, lowest card first."""

    cards: np.ndarray
    values: np.ndarray
    chosen: np.ndarray


def _try_choices(
    context: Context, phase: str, seat: int, quick: int, fresh: bool = False
) -> _Choices:
    """Play out every discard, or every opening lead, of one seat."""
    setup, shared = context.setup, replace(context, seed=context.seed ^ fresh).shared
    size = int(setup.rules.dealt if phase == "discard" else setup.rules.kept)
    shared |= {"hands": sample_size(context, quick), "strategies": context.strategy}
    rows = what_if(context.game, phase=phase, seat=seat, first_moves=True, **shared).rows
    is_first = rows["step"] == rows.groupby("hand")["step"].transform("min")
    rows = rows[is_first & (rows.groupby(["hand", "step"])["seat"].transform("size") == size)]
    public = setup.blank_state().public
    public.phase = Phase[phase.upper()]
    cards = {str(move): move.number for move in setup.moves(public, setup.pack.cards)}
    numbers = [cards[name] for name in rows["move"].cat.categories]
    columns = np.array(numbers)[rows["move"].cat.codes], rows["value"], rows["chosen"]
    return _Choices(*(np.asarray(column).reshape(-1, size) for column in columns))


def _value_of_rule(found: _Choices, merits: np.ndarray) -> np.ndarray:
    """By deal, the value of choosing the card with the most merit, averaged over equals."""
    best = merits == merits.max(axis=1, keepdims=True)
    return (found.values * best).sum(axis=1) / best.sum(axis=1)


def _discard_rule_gains(context: Context, found: _Choices) -> dict[str, np.ndarray]:
    """By deal, each rule's gain over keeping the three cards that show the most as they stand."""
    cards = found.cards
    shown = shows_of(context, (1 << cards).sum(axis=1, keepdims=True) ^ 1 << cards)
    pips = helpers.pips(context, cards)
    merits = {
        "throw the lowest card": -pips,
        "throw the highest card": pips,
        _LOW: 100 * shown - pips,
        _HIGH: 100 * shown + pips,
        f"{_PLAIN}, less a point for every five pips that you throw": 5 * shown - pips,
        _OWN: found.chosen,
    }
    plain = _value_of_rule(found, shown)
    return {rule: _value_of_rule(found, merit) - plain for rule, merit in merits.items()}


@asks("best-discard", "What should one discard?")
def best_discard(context: Context) -> Finding:
    gains = {}
    leanings = {}
    tips = []
    paragraphs = []
    against = f"`{context.strategy_name}`"
    for role, seat in {"not dealing": 0, "dealing": context.players - 1}.items():
        found = _try_choices(context, "discard", seat, 5000)
        rules = _discard_rule_gains(context, found)
        gains[role] = {rule: mean(values) for rule, values in rules.items()}
        leanings[role] = wording.judge(mean(rules[_HIGH] - rules[_LOW]), "high", "low", _EITHER)
        best = max((rule for rule in rules if rule != _OWN), key=gains[role].__getitem__)
        fresh = _discard_rule_gains(
            context, _try_choices(context, "discard", seat, 4000, fresh=True)
        )
        gain = mean(fresh[best])
        simple = [one for rule, one in gains[role].items() if rule != _OWN]
        alone = gain.low > 0 and wording.stands_out(simple)
        rank = "the best simple rule is" if alone else "no simple rule is clearly better than"
        paragraphs.append(
            f"When {role}, {rank} to {best}. On fresh deals that {pays(gain)} a "
            "hand, beside keeping the best show and no more."
        )
        if gain.low > 0:
            tips.append(Tip(f"When {role}, {best}.", gain, "points a hand", against))
    rules_record = context.setup.rules
    scribbles = [
        expected_show(1 << 4 * rank, 0, FULL_PACK ^ 1 << 4 * rank, True, True, rules_record)
        for rank in range(13)
    ]
    most, least = int(np.argmax(scribbles)), int(np.argmin(scribbles))
    paragraphs.insert(
        0,
        f"With its other cards at random, a scribble that has {a_card(most)} averages "
        f"{wording.number(scribbles[most])} points, the most of any rank, and one that has "
        f"{a_card(least)} averages {wording.number(scribbles[least])}, the least.",
    )
    theirs, own = leanings.values()
    title = f"Throw {theirs} to another's scribble, and {own} to your own"
    return Finding(
        f"{title}, when the cards that you could keep show the same.",
        verdict=", ".join(leanings.values()),
        is_open=_EITHER in leanings.values(),
        paragraphs=paragraphs,
        tables=[
            DataTable(
                "Points a hand gained over keeping the best show",
                frame_by("rule", gains),
                signed=[*gains],
            ),
        ],
        charts=[
            Dots(
                title,
                list(gains["dealing"]),
                [series(role, rules.values()) for role, rules in gains.items()],
                "points a hand, over keeping the best show",
                0,
            )
        ],
        tips=tips,
        crib_tables=[
            crib_table(
                "Discards: the mean scribble, with a card of each rank",
                "",
                {"points": dict(zip(SIGNS, scribbles, strict=True))},
                1,
            )
        ],
        method="Each deal was played out after each of the four discards. The best show is that of "
        "the three cards kept, with no up card. The best rule was measured again on fresh deals.",
        sample=f"{len(found.cards):,} deals from each seat",
        strategies=[context.strategy_name],
    )


def _lead_gains(found: _Choices, wanted: np.ndarray) -> Estimate:
    """What leading a `wanted` card gains over leading another, in hands that have both."""
    rows = wanted.any(axis=1) & ~wanted.all(axis=1)
    return mean((_value_of_rule(found, wanted) - _value_of_rule(found, ~wanted))[rows])


def _in_a_pair(found: _Choices) -> np.ndarray:
    ranks = found.cards // 4
    return (ranks[:, :, None] == ranks[:, None, :]).sum(axis=2) > 1


@asks("best-lead", "What should one lead?")
def best_lead(context: Context) -> Finding:
    leader, against = context.players - 2, f"`{context.strategy_name}`"
    found, fresh = (
        _try_choices(context, "lead", leader, 12_000, fresh=new) for new in (False, True)
    )
    gains = {rank: _lead_gains(found, found.cards // 4 == rank) for rank in range(13)}
    ranked = sorted((r for r in gains if np.isfinite(gains[r].value)), key=gains.__getitem__)
    ranks = fresh.cards // 4
    best = _lead_gains(fresh, ranks == ranked[-1])
    pair = _lead_gains(fresh, _in_a_pair(fresh))
    gains[ranked[-1]] = best  # the first figure was picked for being high
    good = a_card(ranked[-1])
    poor = [a_card(r) for r in sorted(ranked) if gains[r].high < 0]
    title = "No lead is clearly best"
    if best.low > 0:
        alone = wording.stands_out(gains.values()) and not any(one > best for one in gains.values())
        rank = "The best lead" if alone else "Among the best leads"
        title = f"{rank} is {good}"
    tips = [
        Tip(advice, gain, "points each time", against)
        for advice, gain in {
            f"Lead {good} if you have one.": best,
            "Lead from a pair.": pair,
        }.items()
        if gain.low > 0
    ]
    by_name = {RANKS[rank]: gain for rank, gain in gains.items()}
    label = "points over leading another card of the same hand"
    return Finding(
        f"{title}: beside another card of the same hand, leading {good} {pays(best)} against "
        f"{against}.",
        gist=f"{title}, which {pays(best)} over another card." if best.low > 0 else f"{title}.",
        verdict=RANKS[ranked[-1]] if best.low > 0 else "undecided",
        paragraphs=[
            f"With a pair and an odd card, leading from the pair {pays(pair)}."
            + f" If you can, avoid leading {wording.listing(poor, 'or')}." * bool(poor)
        ],
        tables=[
            DataTable(
                f"Each lead, in {label}",
                frame_by("lead", {"points": by_name}, ""),
                signed=["points"],
            )
        ],
        charts=[Dots(title, RANKS, series("", by_name.values()), label, 0)],
        tips=tips,
        crib_tables=[
            crib_table(
                f"Leads: {label}", "", {"points": dict(zip(SIGNS, gains.values(), strict=True))}, 1
            )
        ],
        method="Each deal was played out after each of the three opening leads. The best was "
        "measured again on fresh deals, and that is the figure shown.",
        sample=f"{len(found.cards):,} deals, and as many fresh ones",
        strategies=[context.strategy_name],
    )
