"""Winnow's studies: the same under another seed, and different under other rules."""

import pytest

from simlib import rulebook
from simlib.studies.registry import context_for, own_studies

STUDIES = own_studies(rulebook.find("winnow"))
BY_NAME = {study.name: study for study in STUDIES}
VERDICTS = {  # as the report gives them, from seed 1
    "first-move": "decisive",
    "openings": "Kcu",
    "tricks": "L'Aria",
    "solved-line": "first",
    "readings": "change",
}


def ask(name, seed=1, **rules):
    return BY_NAME[name].run(context_for("winnow", rules, None, None, seed, 1, "quick"))


@pytest.mark.parametrize("name", VERDICTS)
def test_verdicts_hold_under_another_seed(name):
    assert ask(name, seed=2).verdict == VERDICTS[name]


def test_other_rules_change_the_words():
    handicapped = ask("first-move", draw="reusable", opening=3)  # two random plays against one
    assert handicapped.verdict == "second" and handicapped.answer.startswith("Less than nothing")
    assert "`9cu`" in ask("solved-line", runs="consecutive").answer


@pytest.mark.parametrize("name", sorted(VERDICTS.keys() - {"readings"}))
def test_no_question_arises_if_every_hand_is_capped(name):
    assert "does not arise" in ask(name, max_turns=13).answer
