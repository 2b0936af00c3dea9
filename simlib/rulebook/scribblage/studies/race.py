"""The race round the board, and how it differs from cribbage's."""

import math
from contextlib import suppress
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from simlib import simulate
from simlib.authoring import InputError
from simlib.findings import Context, DataTable, Dots, Finding, Lines, mean
from simlib.game_studies import (
    Estimate,
    asks,
    crib_table,
    difference,
    duel,
    frame_by,
    metric,
    sample_size,
    series,
    warn_of_unfinished,
    wording,
)
from simlib.rulebook.scribblage.studies import helpers

_LEVEL = (3, 6, 9, 12, 16, 20, 25, 30, 35, 40, 50, 60, 90)
_NEEDS, _LEADS = (10, 20, 30, 45, 60, 80, 100), (-20, -10, 0, 10, 20)
_NO_SUCH_SCORE = Estimate(math.nan, math.nan, math.nan)


class Case(NamedTuple):
    """The points that each needs before a deal."""

    short: int  # on the dealer's left
    dealer_needs: int


def _chances(context: Context, cases: list[Case], quick: int) -> dict[Case, Estimate]:
    played = {
        "matches": sample_size(context, quick),
        "strategies": context.strategy,
        **context.shared,
    }
    return {
        case: metric(
            simulate(context.game, position=helpers.board_position(context, *case), **played), "win"
        )
        for case in cases
    }


@asks("win-chances", "What is the chance of winning from each score?")
@warn_of_unfinished
def win_chances(context: Context) -> Finding:
    setup = context.setup
    target = int(setup.rules.target)
    even = 1 / setup.sides
    level = [*(n for n in _LEVEL if n < target), target]
    axis = [n for n in _NEEDS if n <= target] or [target]
    ties = {
        case.short: chance
        for case, chance in _chances(context, [Case(n, n) for n in level], 600).items()
    }
    cases = [Case(n, n + lead) for n, lead in product(axis, _LEADS) if 0 < n + lead <= target]
    grid = _chances(context, cases, 250)
    spots = [target, max(ties, key=ties.__getitem__), min(ties, key=ties.__getitem__)]
    again = replace(context, seed=context.seed ^ 1)
    fresh = _chances(again, [Case(n, n) for n in dict.fromkeys(spots)], 2500)
    start, best, worst = (fresh[Case(n, n)] for n in spots)
    you = "the non-dealer" if context.players == 2 else "the player on the dealer's left"
    opening = wording.judge(start, "ahead", "behind", "about even", even)
    top = max(spots[:2], key=lambda n: fresh[Case(n, n)])
    ending = "never clearly ahead"
    if fresh[Case(top, top)].low > even:
        ending = "ahead"
    elif all(chance.high < even for chance in (*ties.values(), *fresh.values())):
        ending = "never ahead"
    title = f"At level scores {you} starts {opening}, and is {ending}"
    if ending == "ahead":
        title += f" when all need {top}"
    later = "is not shown to do better at any later score"
    if difference(best, start).low > 0:
        how = "best" if wording.stands_out(ties.values()) else "better"
        later = (
            f"does {how} when all need {spots[1]}, winning {wording.estimate(best, percent=True)}"
        )
    poorer = "He is not shown to do worse at any level score than at the start"
    if difference(worst, start).high < 0:
        poorer = (
            f"He does worse than at the start when all need {spots[2]}, winning "
            f"{wording.estimate(worst, percent=True)}"
        )
    columns = {
        f"{abs(lead)} {'ahead' if lead > 0 else 'behind'}" if lead else "level": {
            n: grid.get(Case(n, n + lead), _NO_SUCH_SCORE) for n in axis
        }
        for lead in _LEADS
    }
    label = f"chance that {you} wins"
    return Finding(
        f"At level scores before a deal, {you} wins {wording.estimate(start, percent=True)} of "
        f"matches from the start, and {later}.",
        verdict=f"{opening}, {ending}",
        paragraphs=[
            f"The dealer has the scribble, but {you} shows first, so who is favoured depends on "
            f"whose show is due to reach the target. {poorer}. An even share is "
            f"{wording.percent(even)}."
        ],
        tables=[
            DataTable(f"The {label}, before a deal", frame_by("he needs", columns), [*columns])
        ],
        charts=[
            Lines(
                title,
                level,
                series("", ties.values()),
                "points that each side needs",
                label,
                even,
                percent=True,
            ),
        ],
        crib_tables=[
            crib_table(
                f"Matches in 100 that {you} wins, by what he needs before a deal", "he is", columns
            )
        ],
        method=f"Matches were played from each score by `{context.strategy_name}` in every seat. "
        f"Any further opponent stands level with whoever is behind. The best and worst level "
        f"scores were measured again on fresh deals.",
        sample=f"{len(level)} level scores and {len(grid)} in the table",
        strategies=[context.strategy_name],
    )


_SKILL, _FIRST, _SKUNK = "`expert` beats `random`", "the first dealer wins", "the match is a skunk"
_DEALER, _OTHER, _LENGTH = "the dealer's points", "the non-dealer's points", "deals in a match"


def _measure_game(context: Context, n: int) -> tuple[dict[str, Estimate], dict[str, Estimate]]:
    """A game's mean points a deal and length of match, and its shares of matches."""
    played = {"strategies": context.strategy, **context.shared}
    hands = simulate(context.game, hands=4 * n, **played)
    matches = simulate(context.game, matches=n, **played)
    extra = "crib_points" if context.game == "cribbage" else "scribble_points"
    amounts = {
        _DEALER: metric(hands, "score", 1),
        _OTHER: metric(hands, "score"),
        "the dealer's pegging": metric(hands, "play_points", 1),
        "the non-dealer's pegging": metric(hands, "play_points"),
        "the non-dealer's show": metric(hands, "show_points"),
        "the scribble or crib": metric(hands, extra, 1),
        _LENGTH: metric(matches, "hands"),
    }
    shares = {
        _FIRST: metric(matches, "win", 1),
        _SKUNK: mean(matches.matches.groupby("match")["skunk"].any()),
        _SKILL: Estimate(
            *(end + 0.5 for end in duel(context, "expert", "random", matches=context.size(1000)))
        ),
    }
    return amounts, shares


@asks("versus-cribbage", "How does it differ from cribbage?", for_designers=True)
@warn_of_unfinished
def versus_cribbage(context: Context) -> Finding:
    ours = helpers.at_table(context, 2)
    strategy = "expert"
    cribbage = replace(ours, game_ref="cribbage", rules={})
    with suppress(InputError):  # a strategy made for Scribblage alone cannot play both
        if isinstance(context.strategy, str):
            strategy = cribbage.spec.label
    ours = ours.played_by(strategy)
    rules = {key: value for key, value in context.rules.items() if key in cribbage.setup.settings}
    n = sample_size(ours, 2000)
    amounts, shares = _measure_game(ours, n)
    crib_amounts, crib_shares = _measure_game(cribbage.played_by(strategy).under(**rules), n)
    here, there = amounts | shares, crib_amounts | crib_shares
    luck = wording.judge(difference(here[_SKILL], there[_SKILL]), "less", "more", "about as much")
    game = wording.verbatim(context.setup.game.title)
    title = f"{game} leaves {luck} to luck than cribbage"
    if luck == "about as much":
        title = f"{game} does not clearly leave more or less to luck than cribbage"
    return Finding(
        f"{title}: `expert` beats a player who chooses at random in "
        f"{wording.estimate(here[_SKILL], percent=True)} of matches, against "
        f"{wording.estimate(there[_SKILL], percent=True)} at cribbage.",
        verdict=f"{luck} luck",
        tables=[
            DataTable(
                "Points in a single deal, and the length of a match",
                frame_by("measure", {game: amounts, "cribbage": crib_amounts}),
            ),
            DataTable(
                "Shares of matches",
                frame_by("in which", {game: shares, "cribbage": crib_shares}),
                [game, "cribbage"],
            ),
        ],
        charts=[
            Dots(
                title,
                list(shares),
                [series(game, shares.values()), series("cribbage", crib_shares.values())],
                "share of matches",
                percent=True,
            )
        ],
        method=f"Both games were played by two, as cribbage is, with `{strategy}` in each seat and "
        f"the same target. Points are for whole deals, which no end of a match cuts short.",
        sample=f"{n:,} matches and {4 * n:,} deals of each game",
        strategies=list(dict.fromkeys([strategy, "expert", "random"])),
    )
