"""The chance of a royal Fizzbin."""

from math import comb
from statistics import fmean
from typing import Any

import numpy as np

from simlib.findings import Context, DataTable, Finding, Lines, Series
from simlib.game_studies import (
    asks,
    frame,
    sample_size,
    series,
    wording,
)
from simlib.rulebook.fizzbin.odds import OUTCOMES
from simlib.rulebook.fizzbin.state import Class
from simlib.rulebook.fizzbin.studies import helpers
from simlib.rulebook.fizzbin.studies.helpers import HUNTER, PLAYERS, average, play_by_seat

_HANDS = 3_000
_AT_THIS_TABLE = 5  # times as many
_COMMON = 0.015  # the share of hands above which royals are called common
_TIMES = {False: "day", True: "night"}
_WAYS = ("all greedy", "usual play", "one hunts", "all hunt")


def _is_royal(facts: helpers.Facts) -> np.ndarray:
    return facts["final_class"] == Class.ROYAL


def _row(context: Context, hands: int, dealt: dict[int, float]) -> dict[str, Any]:
    runs = (
        play_by_seat(context, "greedy", hands),
        play_by_seat(context, context.strategy, hands),
        helpers.play_from_every_seat(context, HUNTER, context.strategy, hands),
        play_by_seat(context, HUNTER, hands),
    )
    return {
        "players": context.players,
        "time": _TIMES[bool(context.setup.rules.night)],
        "dealt": fmean(dealt[size] for size in helpers.cards_dealt(context)),
        **{way: average(_is_royal(run)) for way, run in zip(_WAYS, runs, strict=True)},
    }


def _exact_table(chances: dict[int, list[float]]) -> DataTable:
    rows: list[dict[str, Any]] = [{"class": name} for name in OUTCOMES]
    for size, word in ((6, "six"), (7, "seven")):
        for row, chance in zip(rows, chances[size], strict=True):
            row[f"hands of {word}"] = round(chance * comb(52, size))
            row[f"chance in {word}"] = chance
            row[f"odds in {word}"] = wording.one_in(chance)
    note = f"Out of {comb(52, 6):,} hands of six cards and {comb(52, 7):,} of seven."
    percent = ["chance in six", "chance in seven"]
    return DataTable("Every class as dealt, counted exactly", frame(rows), percent, note=note)


def _describe_hunting(context: Context, hands: int) -> str:
    """A paragraph on what one player gains and loses by playing for a royal, on the same deals."""
    hunter, usual = (
        helpers.play_from_every_seat(context, own, context.strategy, hands)
        for own in (HUNTER, "expert")
    )
    more = average(_is_royal(hunter).astype(int) - _is_royal(usual))
    cost = average(usual["score"] - hunter["score"])
    change = wording.estimate(wording.size(more), "of hands", percent=True)
    royals = wording.judge(
        more, f"adds a royal in {change}", f"loses a royal in {change}", "does not clearly help"
    )
    points = wording.estimate(wording.size(cost), "points a hand")
    score = wording.judge(cost, f"costs {points}", f"gains {points}", "has no clear cost")
    return (
        "To **hunt** a royal is to shed spare lucky cards so as to make room, and once the stack "
        "is empty to dig in the piles rather than end the hand. Against "
        f"`{context.strategy_name}`, hunting {royals}, and it {score}."
    )


def _describe_seats(context: Context, facts: helpers.Facts) -> str:
    sizes = helpers.cards_dealt(context)
    royals = _is_royal(facts)
    first, last = (
        f"{wording.estimate(average(royals[:, [seat]]), percent=True)} for the player who goes "
        f"{when}, with {sizes[seat]} cards"
        for seat, when in ((0, "first"), (1, "last"))
    )
    return f"By seat, the chance is {first}, and {last}."


@asks("royal-odds", "How rare is a royal Fizzbin?", covers="hand-odds")
def royal_odds(context: Context) -> Finding:
    hands = sample_size(context, _HANDS)
    chances = {size: helpers.exact_chances(context, size) for size in (6, 7)}
    dealt = {size: found[Class.ROYAL] for size, found in chances.items()}
    rows = [_row(helpers.with_players(context, players), hands, dealt) for players in PLAYERS]
    here, fewest, most = rows[PLAYERS.index(context.players)], rows[0], rows[-1]
    facts = play_by_seat(context, context.strategy, hands * _AT_THIS_TABLE)
    usual = here["usual play"] = average(_is_royal(facts))
    name = f"`{context.strategy_name}`"
    title = f"With {context.players} players, {wording.percent(usual)} of hands end as royals"
    return Finding(
        f"As dealt, a royal is {wording.one_in(dealt[6])} with six cards and "
        f"{wording.one_in(dealt[7])} with seven; when {context.players} play as {name}, "
        f"{wording.estimate(usual, 'of hands', percent=True)} are royals at the showdown.",
        verdict=wording.judge(usual, "common", "rare", "borderline", even=_COMMON),
        paragraphs=[
            f"With {PLAYERS[0]} players the stack starts with "
            f"{helpers.stack_size(helpers.with_players(context, PLAYERS[0]))} cards, and "
            f"{wording.percent(fewest['usual play'])} of hands end as royals. With {PLAYERS[-1]} "
            f"it starts with {helpers.stack_size(helpers.with_players(context, PLAYERS[-1]))}, and "
            f"{wording.percent(most['usual play'])} do.",
            _describe_hunting(context, hands * _AT_THIS_TABLE),
            _describe_seats(context, facts),
        ],
        tables=[
            DataTable(
                "One player's chance of a royal at the showdown",
                frame(rows),
                ["dealt", *_WAYS],
                note=f"Averaged over the seats. The deal is exact. Usual play is {name} in every "
                "seat, and is also what a lone hunter faces.",
            ),
            _exact_table(chances),
        ],
        charts=[
            Lines(
                title,
                PLAYERS,
                [
                    series(way, (row[way] for row in rows))
                    for way in ("all hunt", "all greedy", "usual play")
                ]
                + [Series("as dealt, over all seats", [row["dealt"] for row in rows])],
                "players",
                "chance of a royal",
                percent=True,
                log=True,
            )
        ],
        method=f"The deal is counted, and the showdown played. A hunter is `{HUNTER}`. A lone one "
        "takes every seat in turn, and is compared with `expert` on the same cards. Night only "
        "swaps the ranks and the colour, so its odds are the day's.",
        sample=f"{hands:,} hands a cell, and {hands * _AT_THIS_TABLE:,} at this table",
        strategies=list(dict.fromkeys([context.strategy_name, "greedy", "expert", HUNTER])),
    )
