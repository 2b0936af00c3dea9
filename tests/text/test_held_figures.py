"""A study's figures are written twice from the numbers, and its other text is left alone."""

import pandas as pd
import pytest

from simlib import findings
from simlib.studies.study import Context, DataTable, Finding, Tip, asks
from simlib.text import wording
from simlib.text.held_figures import holding_figures, in_full, in_round_figures

SHARE = (0.8887, 0.8878, 0.8895)
CHANCE = (1 / 41.9, 1 / 42.4, 1 / 41.4)
LOSS = (-5.54, -5.75, -5.32)


@pytest.mark.parametrize(
    ("write", "full", "rough"),
    [
        (lambda: wording.estimate(SHARE, percent=True), "88.87% (88.78% to 88.95%)", "89%"),
        (lambda: wording.estimate(LOSS, "points"), "−5.54 points (−5.75 to −5.32)", "−5.5 points"),
        (lambda: wording.estimate((0.0091, 0.0084, 0.0097)), "0.0091 (0.0084 to 0.0097)", "0.009"),
        (lambda: wording.one_in(1 / 41.9), "1 in 41.9", "1 in 42"),
        (
            lambda: wording.one_in(CHANCE),
            "about 1 in 41.9",
            "about 1 in 42",
        ),
        (lambda: wording.one_in(1 / 11_782), "1 in 11,782", "1 in 11,782"),
        (lambda: wording.percent(0.9917), "99.17%", "over 99%"),
        (lambda: wording.percent(0.00007, signed=True), "+0.007%", "under 0.1%"),
        (lambda: wording.percent(0.001), "0.1%", "0.1%"),
    ],
)
def test_a_figure_in_full_and_in_round_figures(write, full, rough):
    with holding_figures():
        held = write()
    assert (write(), in_full(held), in_round_figures(held)) == (full, full, rough)


def test_a_study_keeps_no_stand_in_and_rounds_nothing_but_its_figures():
    @asks("rule", "Does rule 10.25 matter?")
    def study(context):
        loss = findings.estimate(LOSS, "points")
        return Finding(
            f"Rule 10.25 (3 to 5) costs {loss}.",
            tables=[DataTable(loss, pd.DataFrame({loss: [loss]}))],
            charts=[findings.Dots(loss, ["a"], findings.Series("", [1.0]), "points")],
            tips=[Tip(loss, 1, "points", "all")],
        )

    found = study.find(Context("vodka", {}, 2))
    loss = "−5.54 points (−5.75 to −5.32)"
    assert found.answer == f"Rule 10.25 (3 to 5) costs {loss}."
    assert found.front_page_text == "Rule 10.25 (3 to 5) costs −5.5 points."
    assert found.tables[0].frame.to_dict("list") == {loss: [loss]}
    assert found.tables[0].title == found.charts[0].title == found.tips[0].advice == loss
    assert findings.estimate(LOSS, "points") == loss
