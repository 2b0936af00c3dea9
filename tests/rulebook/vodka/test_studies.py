"""Vodka's studies: the same under another seed, and different under other rules."""

import pytest

from simlib import rulebook
from simlib.studies.registry import context_for, own_studies

STUDIES = own_studies(rulebook.find("vodka"))
BY_NAME = {study.name: study for study in STUDIES}


def ask(name, seed=1, players=2, **rules):
    return BY_NAME[name].run(context_for("vodka", rules, players, None, seed, 1, "quick"))


@pytest.mark.parametrize(
    ("name", "verdict"),
    [
        ("vodka-odds", "run"),
        ("whole-pile", "nearly always"),
        ("fair-game", "change"),
        ("take", "take the pile"),
        ("keep", "A K"),
        ("lay-offs", "saves"),
        ("rules-of-thumb", "rules pay"),
    ],
)
def test_verdicts_hold_under_another_seed(name, verdict):
    """These are the report's, which has seed 1."""
    assert ask(name, seed=2).verdict == verdict


@pytest.mark.parametrize(
    ("name", "rules", "verdict", "words"),
    [
        ("vodka-odds", {"run_length": 5}, "flush", "spoils it is a flush"),
        ("whole-pile", {"pile": 3}, "seldom", "Seldom"),
        ("whole-pile", {"whole_pile": "never"}, "not allowed", "Not at this table"),
        ("take", {"pile": 1, "players": 3}, "draw two", "Draw two"),
    ],
)
def test_other_rules_change_the_words(name, rules, verdict, words):
    finding = ask(name, **rules)
    assert finding.verdict == verdict and words in finding.answer


def test_sifted_deals_agree_with_the_exact_count():
    """With a pile of one, hand and pile hold a Vodka only if they are one."""
    row = ask("whole-pile").tables[0].frame.iloc[0]
    assert row["low"] < 308_075_040 / 60_403_728_840 < row["high"]


def test_the_rule_that_matters_most_is_to_sweep_the_pile():
    finding = ask("rules-of-thumb", seed=2)
    assert finding.tables[0].frame["switched off by"][0] == "`sweep=0`"
    assert finding.tips[0].advice in finding.answer
