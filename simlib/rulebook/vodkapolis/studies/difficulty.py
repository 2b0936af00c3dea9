"""The author's order of difficulty: wilds, then the Squares pack, then the full pack."""

from itertools import pairwise

from simlib import Result, odds
from simlib.findings import Context, DataTable, Dots, Finding, mean
from simlib.game_studies import (
    Estimate,
    Ratio,
    asks,
    difference,
    frame_by,
    series,
    wording,
)
from simlib.rulebook.vodkapolis.studies import helpers
from simlib.rulebook.vodkapolis.studies.helpers import SEARCH, by_seat

_SEARCH_SECONDS = {"wild": 0.1, "squares": 0.25, "hard": 0.45}


def _cards_laid_per_turn(run: Result) -> Estimate:
    laid = (3 * by_seat(run, "melds") + by_seat(run, "added")).sum(axis=1)
    turns = by_seat(run, "turns").sum(axis=1)
    sums = (laid, laid * laid, laid * turns, turns, turns * turns)
    return Ratio(run.n, *(int(column.sum()) for column in sums)).estimate(is_rate=False)


def _judge_order(ease: dict[str, Estimate]) -> str:
    """Whether each variant is clearly harder than the one before."""
    steps = [difference(easier, harder).side_of() for easier, harder in pairwise(ease.values())]
    return "wrong" if min(steps) < 0 else "right" if min(steps) > 0 else "undecided"


def _chance_of_dealt_meld(context: Context) -> Estimate:
    shared = {key: value for key, value in context.shared.items() if key != "players"}
    table = odds(context.game, hands=context.size(100_000), **shared).table
    return wording.figure(table[["probability", "low", "high"]].iloc[0].tolist())


def _each(figures: dict[str, Estimate]) -> str:
    return wording.listing(f"{wording.number(one)} under `{name}`" for name, one in figures.items())


def _describe_skill(skill: dict[str, Estimate]) -> str:
    *_, second, best = sorted(skill, key=skill.__getitem__)
    worst = min(skill, key=skill.__getitem__)
    if difference(skill[best], skill[second]).low > 0:
        return f"skill counts for most under `{best}`"
    if difference(skill[second], skill[worst]).low > 0:
        return f"skill counts for least under `{worst}`"
    if difference(skill[best], skill[worst]).low > 0:
        return f"skill counts for more under `{best}` than under `{worst}`"
    return "no variant clearly rewards skill more than another"


@asks(
    "difficulty",
    "Is the author's order of difficulty right?",
    covers="hand-odds",
    for_designers=True,
)
def difficulty(context: Context) -> Finding:
    tables = helpers.variants(context)
    name = context.strategy_name
    runs = {
        variant: helpers.play_hands(at, 0.04, context.strategy) for variant, at in tables.items()
    }
    beginners = {variant: helpers.play_hands(at, 0.04, "greedy") for variant, at in tables.items()}
    searched = {
        one: helpers.play_hands(at, _SEARCH_SECONDS[one], SEARCH) for one, at in tables.items()
    }
    ease = {
        who: {variant: _cards_laid_per_turn(run) for variant, run in played.items()}
        for who, played in (("greedy", beginners), (name, runs), (SEARCH, searched))
    }
    turns = {variant: mean(by_seat(run, "turns").mean(axis=1)) for variant, run in runs.items()}
    dealt = {variant: _chance_of_dealt_meld(at) for variant, at in tables.items()}
    skill = {
        one: helpers.expert_win_share(at, hands=helpers.deals_in(at, 0.08))
        for one, at in tables.items()
    }

    verdict = _judge_order(ease[name])
    title = {
        "right": "The author's order of difficulty is right",
        "wrong": "The author's order of difficulty does not hold",
        "undecided": "The author's order of difficulty is not confirmed",
    }[verdict]
    orders = {
        "right": "the author's order",
        "wrong": "another order",
        "undecided": "no clear order",
    }
    checks = [
        f"`{'search' if who == SEARCH else who}` gives {orders[_judge_order(one)]}"
        for who, one in ease.items()
        if who != name
    ]
    columns = {
        "cards laid a turn": ease[name],
        "turns each": turns,
        "dealt a meld": dealt,
        "hands won by skill": skill,
    }
    table = frame_by("variant", columns).assign(variant=[f"`{one}`" for one in tables])
    left_out = "" if "squares" in tables else " The `squares` pack is too small for this table."
    return Finding(
        f"{title}: the number of cards that `{name}` lays in a turn averages {_each(ease[name])}.",
        verdict=verdict,
        paragraphs=[
            "The author calls the game with wilds the easiest, the 64-card Squares pack harder, "
            "and the full pack without wilds the hardest. Here a variant is hard if cards are hard "
            f"to lay. As checks, {wording.listing(checks)}.{left_out}",
            f"In a single hand, {_describe_skill(skill)}.",
        ],
        tables=[
            DataTable(
                "The variants, in the author's order",
                table,
                percent=list(columns)[2:],
                note="Hands won by skill are those of one `expert` among `greedy` players, "
                f"where {1 / context.players:.0%} is even.",
            )
        ],
        charts=[
            Dots(
                title,
                list(tables),
                [series(who, figures.values()) for who, figures in ease.items()],
                "cards laid in an average turn",
            )
        ],
        method="Each strategy filled the table under each variant, with the other rules unchanged. "
        "The order is right if each variant lays clearly fewer cards a turn than the one before.",
        sample=wording.listing(
            f"{runs[one].n:,} hands of `{one}` ({searched[one].n:,} searched)" for one in tables
        ),
        strategies=list(dict.fromkeys([*ease, "expert"])),
    )
