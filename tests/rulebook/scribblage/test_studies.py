from functools import cache

import numpy as np
import pytest

import simlib
from simlib import rulebook
from simlib.core.setup import Setup
from simlib.rulebook.scribblage.outlook import PACES
from simlib.rulebook.scribblage.studies import _RULES
from simlib.rulebook.scribblage.studies.rollouts import Part, roll_out_calls
from simlib.stats.samples import mean
from simlib.studies.registry import own_studies
from simlib.studies.study import Context, Finding
from tests.rulebook.scribblage import pace
from tests.studies.prose import after, column

STUDIES = own_studies(rulebook.find("scribblage"))
BY_NAME = {study.name: study for study in STUDIES}
QUICK = Context("scribblage", {}, 2, seed=2, workers=1, effort="quick")


@cache
def quick_finding(name):
    return BY_NAME[name].run(QUICK)


class Tiny(Context):
    def size(self, quick):
        return max(round(quick / 40), 2)


@pytest.mark.parametrize(
    ("name", "verdict"),
    [
        ("call-value", "costs"),
        ("when-to-call", "at the end"),
        ("best-discard", "low, high"),
        ("best-lead", "seven"),
        ("win-chances", "behind, ahead"),
        ("best-scores", "44"),
        ("versus-cribbage", "more luck"),
    ],
)
def test_verdicts_hold_under_a_second_seed(name, verdict):
    assert quick_finding(name).verdict == verdict


def test_the_tip_on_when_to_call_agrees_with_the_table():
    (tip,) = (rule.advice for rule in _RULES if rule.without == "danger=0")
    limit = after("the dealer needs", tip).value
    table = quick_finding("when-to-call").tables[0]
    columns = [column(table, name) for name in table.frame if name.endswith("short")]
    losing = {needs for gains in columns for needs, gain in gains.items() if gain.high < 0}
    assert limit < min(losing) < limit + 10


def test_the_best_lead_has_one_figure_in_the_answer_the_table_and_the_tip():
    finding = quick_finding("best-lead")
    gain = column(finding.tables[0], "points")[finding.verdict]
    assert after("gains", finding.answer).is_(gain) and finding.tips[0].worth == gain


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rules", "players"),
    [
        ({"call": "none"}, 3),
        ({"partners": True, "highest_sum": 6}, 4),
        ({"target": 1, "max_turns": 1}, 2),
    ],
    ids=str,
)
@pytest.mark.long
def test_studies_answer_at_odd_tables(rules, players):
    for study in STUDIES:
        finding = study.run(Tiny("scribblage", rules, players, workers=1))
        prose = " ".join([finding.answer, *finding.paragraphs])
        assert "nan" not in prose.split()
        assert Finding.from_json(finding.to_json()).answer.endswith(".")


def test_a_rule_that_reverses_a_finding_reverses_the_words():
    # With no sum above 6 scoring, nor a lone seven, a seven is an ordinary card.
    finding = BY_NAME["best-scores"].run(QUICK.under(highest_sum=6, call="none"))
    assert "7c 7d 7h" not in finding.answer
    # With no show, a call gives the dealer nothing.
    finding = BY_NAME["when-to-call"].run(QUICK.under(max_turns=1, demand="never", max_hands=1))
    assert finding.verdict == "never"
    assert finding.answer.startswith("No score clearly favours a call")


def test_a_calls_parts_add_up_and_agree_with_whole_hands():
    gains = roll_out_calls(QUICK.under(max_calls=1), 4000).call_gains[:, 0]
    assert np.allclose(gains[:, Part.NET], gains[:, 1:].sum(axis=1))
    # The second way: the same deals through `simulate`, with a caller and without one.
    shared = {**QUICK.under(max_calls=1).shared, "hands": 25_000}
    calling, quiet = (
        simlib.simulate("scribblage", strategies=[first, "expert"], **shared).hands
        for first in ("expert:restraint=0", "expert")
    )
    change = np.reshape(calling["score"] - quiet["score"], (-1, 2))[calling["calls"][::2] > 0]
    one, other = mean(gains[:, Part.NET]), mean(change[:, 0] - change[:, 1])
    assert abs(one.value - other.value) < one.half_width + other.half_width


def test_refitting_the_pace_on_fresh_matches_gains_little():
    setup = Setup.of(rulebook.find("scribblage"))
    data = (setup, *pace.hand_starts(setup, 1000, seed=1000))
    kept, refitted = (pace.errors(one, *data) for one in (PACES[5], pace.fit(setup, 1000, 1000)))
    assert np.mean(kept**2) < 1.02 * np.mean(refitted**2)
