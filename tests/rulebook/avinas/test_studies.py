"""The studies of Avinas: steady under another seed, and reversed by a rule that reverses them."""

import numpy as np
import pytest

import simlib
from simlib import rulebook
from simlib.rulebook.avinas.state import Move, Phase
from simlib.rulebook.avinas.studies.rollouts import score_of, try_decisions
from simlib.studies.registry import context_for, own_studies

STUDIES = own_studies(rulebook.find("avinas"))
MENDED = {"false_bids": False, "stopping": False}
VERDICTS = {
    "lose-a-hand": "pays",
    "rams-or-pips": "rams",
    "declarer": "a burden",
    "bid": "pays with a strong hand",
    "knock": "pays with a strong hand",
    "knock-back": "pays with a strong hand",
    "stop": "stop at 61",
    "lead": "matters little",
}


def context(seed=1, **keywords):
    return context_for("avinas", seed=seed, effort="quick", workers=1, **keywords)


def finding(name, **keywords):
    return next(study for study in STUDIES if study.name == name).run(context(**keywords))


@pytest.mark.parametrize("name", VERDICTS)
def test_the_reports_verdicts_hold_under_another_seed(name):
    assert finding(name, seed=2).verdict == VERDICTS[name]


def test_a_rule_that_reverses_a_finding_reverses_its_words():
    usual = finding("lose-a-hand").paragraphs[2]
    literal = finding("lose-a-hand", rules={"shutout": "none_loses"}).paragraphs[2]
    assert "a deliberate loss takes" in usual
    assert "a deliberate loss adds" in literal
    assert finding("stop", rules=MENDED).verdict == "does not arise"
    assert finding("declarer", rules={"max_turns": 3}).verdict == "does not arise"


def test_advice_changes_with_the_opponents():
    assert finding("knock-back", strategies="random").verdict == "always pays"


def test_the_knock_back_table_rises_with_the_count():
    table = finding("knock-back").tables[0]
    assert table.frame["knock beaten"].is_monotonic_increasing
    assert f"row for {table.frame['count'][0]} includes every lower count" in table.note


def test_the_bid_says_which_count_is_for_a_match_and_which_for_a_hand():
    found = finding("bid")
    table = found.tables[0].frame
    alone = f"In a single hand, wait for {table['count'][table['gain low'] > 0].min()}"
    assert found.answer.startswith("In a match") and alone in found.answer
    assert "for a match" in found.tips[0].example and alone in found.tips[0].example


def test_a_slow_strategy_gets_a_small_sample():
    found = finding("stop", strategies="search:rollouts=30")
    assert found.strategies == ["search:rollouts=30", "expert"]
    assert int(found.sample.split()[0]) < 100


def test_forks_score_the_move_that_was_made_as_a_run_does():
    rows = try_decisions(context(), 2_000, Phase.KNOCK, sevens=True)
    strategy = "expert:knock=17"
    quiet = try_decisions(context(strategies=strategy), 2_000, Phase.KNOCK, sevens=True)
    hands = simlib.simulate("avinas", hands=2_000, strategies=strategy, seed=1).hands
    declarers = hands.query("declarer and sevens > 0")
    assert np.array_equal(score_of(quiet, Move.PASS), declarers["score"] / declarers["sevens"])
    assert {-8, -4, 2} <= set(score_of(rows, Move.KNOCK)) <= {-8, -4, 2, 4}
