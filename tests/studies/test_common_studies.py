"""The studies that every game has: the same under another seed, and different under other rules."""

from dataclasses import replace
from functools import cache

import pytest
from pytest import approx

from simlib.studies.common import STUDIES
from simlib.studies.registry import context_for
from simlib.studies.sizes import Sizes
from tests.studies.prose import after, column

BY_NAME = {study.name: study for study in STUDIES}


@cache
def ask(game, name, seed=1, **rules):
    return BY_NAME[name].run(context_for(game, rules, None, None, seed, 1, "quick"))


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.parametrize(
    ("game", "name", "verdict", "words", "expected"),
    [
        ("vodka", "hand-odds", "not-vodka", "as a Vodka, or 1 in", 41.9),
        ("vodka", "ladder", "holds", "`expert` wins", approx(0.7365, abs=0.015)),
        (
            "vodka",
            "seats",
            "unfair",
            "whoever starts as the non-dealer wins",
            approx(0.7208, abs=0.015),
        ),
        (
            "vodka",
            "luck",
            "skill shows",
            "`expert` is ahead of `greedy` 95% of the time,",
            approx(14.76, abs=1.5),
        ),
        ("vodka", "rulings", "rules matter", "`hand_size=12` cuts", approx(0.334, abs=0.02)),
        ("winnow", "seats", "deadlocked", "the first player wins", approx(0.9914, abs=0.005)),
    ],
)
def test_findings_hold_under_two_seeds(game, name, verdict, words, expected, seed):
    finding = ask(game, name, seed)
    assert finding.verdict == verdict and after(words, finding.answer).value == expected


def test_house_rules_soften_the_verdict_on_the_seats():
    assert ask("vodka", "seats", 1).answer.startswith("No: ")
    assert ask("vodka", "seats", hand_size=12).answer.startswith("Not quite: ")


def test_a_short_match_favours_the_other_seat():
    """The non-dealer shows first, and so is the first to reach a very low target."""
    for seat, rules, share in (
        ("the dealer", {}, 0.5616),
        ("the non-dealer", {"target": 6}, 0.668),
    ):
        finding = ask("scribblage", "seats", **rules)
        said = after(f"starts as {seat} wins", finding.answer)
        assert said.is_(column(finding.tables[0], "matches won")[seat])
        assert said.low > 0.5 and said.value == approx(share, abs=0.02)


def test_a_ruling_reverses_when_seen_from_the_other_side():
    assert "`hand_size=5` raises" in ask("vodka", "rulings", hand_size=12).answer


def test_endless_matches_are_too_long_to_search():
    """Six good players' scores fall in Vodkapolis, so that a match runs to `max_hands`."""
    context = context_for("vodkapolis", players=6, workers=1, effort="quick")
    assert not Sizes.of(context).affords_matches(3, rollouts=200)
    assert Sizes.of(replace(context, players=2)).affords_matches(3, rollouts=200)


def test_matches_that_nobody_wins_are_not_called_fair():
    assert ask("vodka", "seats", max_hands=1, target=1000).verdict == "unfinished"


def test_the_hands_needed_agree_with_resampled_sessions():
    closest = ask("vodka", "luck", 1).tables[0].frame.iloc[0]
    assert closest["hands needed"] > 5 and closest["then ahead"] == approx(0.95, abs=0.02)
