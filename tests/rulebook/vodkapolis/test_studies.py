"""Vodkapolis's studies: the same verdicts under another seed, and other words under other rules."""

import pytest

from simlib import rulebook
from simlib.rulebook.vodkapolis.studies.difficulty import _judge_order
from simlib.stats.intervals import Estimate
from simlib.studies.registry import context_for, own_studies
from simlib.studies.study import Finding

STUDIES = {study.name: study for study in own_studies(rulebook.find("vodkapolis"))}
VERDICTS = {
    "difficulty": "right",
    "big-tables": "falls from 4",
    "wild-value": "helps",
    "chain-depth": "choosy",
    "wait-for-triple": "lay",
    "quick-or-long": "longer",
    "rules-of-thumb": "rules pay",
    "win-chances": "ahead",
    "better-play": "holds",
    "master-moves": "differs",
}


def finding(name, seed=1, players=2, **rules):
    context = context_for("vodkapolis", rules, players, seed=seed, workers=1, effort="quick")
    return Finding.from_json(STUDIES[name].run(context).to_json())


@pytest.mark.slow
@pytest.mark.parametrize("name", STUDIES)
@pytest.mark.long
def test_the_verdict_holds_under_another_seed(name):
    assert finding(name, seed=2).verdict == VERDICTS[name]


@pytest.mark.parametrize(
    ("name", "verdict", "words"),
    [
        ("big-tables", "never falls", "Scores rise at a table of any size"),
        ("wild-value", "no wilds", "does not arise"),
        ("chain-depth", "deep", "as deep as you can"),
        ("wait-for-triple", "wait", "Hold your melds back"),
    ],
)
def test_playing_without_wilds_reverses_the_words(name, verdict, words):
    found = finding(name, variant="hard")
    assert found.verdict == verdict
    assert words in found.answer


def test_a_table_too_big_for_the_squares_pack_leaves_it_out():
    found = finding("difficulty", players=6, hand_size=11, max_turns=2)
    assert found.tables[0].bare["variant"].tolist() == ["wild", "hard"]
    assert "too small" in found.paragraphs[0]


@pytest.mark.parametrize(
    ("rates", "verdict"), [((3, 2, 1), "right"), ((3, 1, 2), "wrong"), ((3, 1.1, 1), "undecided")]
)
def test_the_order_of_difficulty_needs_every_step_clear(rates, verdict):
    assert _judge_order({rate: Estimate(rate, rate - 0.1, rate + 0.1) for rate in rates}) == verdict
