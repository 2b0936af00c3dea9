import doctest
import math

import pandas as pd
import pytest

from simlib.results.card_faces import with_signs
from simlib.studies.study import DataTable
from simlib.text import markup, wording


def test_the_docstring_is_true():
    failed, tried = doctest.testmod(wording)
    assert tried and not failed


@pytest.mark.parametrize(
    ("figure", "text"),
    [
        ((4.2137, 4.1, 4.33), "4.21 (4.10 to 4.33)"),
        ((4.2137, 3.6, 4.83), "4.2 (3.6 to 4.8)"),
        ((12345, 11800, 12890), "12,300 (11,800 to 12,900)"),
        ((-0.001, -0.5, 0.5), "0.0 (−0.5 to 0.5)"),
        ((0.52, 0.02, 1.02), "0.52 (0.02 to 1.02)"),
        ((1.5, -math.inf, math.inf), "1.5 (−∞ to ∞)"),
        (377_967_240, "377,967,240"),
        (4.76915, "4.77"),
        (2.5, "2.5"),
        (0, "0"),
    ],
)
def test_rounding_follows_the_interval(figure, text):
    assert wording.estimate(figure) == text


def test_percentages():
    assert wording.percent(1728 / 20_358_520) == "0.00849%"
    assert wording.percent(0.99996) == "99.996%"
    assert wording.percent(1) == "100%"
    row = pd.Series({"value": 0.031, "low": 0.022, "high": 0.04})
    assert wording.estimate(row, percent=True, signed=True) == "+3.1% (+2.2% to +4.0%)"


def test_one_in():
    assert wording.one_in(1728 / 20_358_520) == "1 in 11,782"
    assert wording.one_in((1 / 423, 1 / 470, 1 / 380)) == "about 1 in 420"
    assert wording.one_in((1e-4, 2.5e-6, 5.6e-4)) == "about 1 in 10,000"
    assert wording.one_in((0, 0, 0.001)) == "less than 1 in 1,000"
    assert wording.one_in(0) == "never"


def test_the_words_follow_the_interval():
    assert wording.comparison((1, 0.1, 2)) == "better than"
    assert wording.comparison((1, 0, 2)) == "not clearly different from"
    assert wording.comparison((0.4, 0.3, 0.45), even=0.5) == "worse than"


def test_lists_and_plurals():
    assert [wording.listing("abc"[:n]) for n in (0, 1, 3)] == ["none", "a", "a, b and c"]
    assert [wording.plural(n, "match") for n in (1, 2000)] == ["1 match", "2,000 matches"]


def test_a_users_text_holds_no_marks():
    theirs = "`Ks` **2** \\"
    runs = list(markup.runs(f"**`Ks`** and {wording.verbatim(theirs)}"))
    assert runs == [("Ks", True, True), (f" and {theirs}", False, False)]


def test_cards_in_a_chart_get_their_signs():
    assert with_signs("`Ks 10h` As `search`") == "K♠ 10♥ As search"


def test_a_table_folds_its_intervals():
    frame = pd.DataFrame(
        {
            "cases": [2**60 + 1, 3],
            "win_share": [0.5123, None],
            "low": [0.5, None],
            "high": [0.5246, None],
            "gain": [1.234, -2],
            "gain_low": [0.7, -2],
            "gain_high": [1.8, -2],
        }
    )
    assert DataTable("t", frame, percent=["win_share"], signed=["gain"]).columns() == [
        ("cases", True, [("1,152,921,504,606,846,977", ""), ("3", "")]),
        ("win share", True, [("51.2%", "50.0% to 52.5%"), ("", "")]),
        ("gain", True, [("+1.2", "+0.7 to +1.8"), ("−2", "")]),
    ]
    with pytest.raises(ValueError, match="percent"):
        DataTable("t", frame, percent=["wins"])


def test_only_a_clear_leader_stands_out():
    assert wording.stands_out([(5, 4, 6), (2, 1, 3), float("nan")])
    assert not wording.stands_out([(5, 4, 6), (4, 3, 5), (0, -1, 1)])
    assert wording.stands_out([3, 2]) and not wording.stands_out([3, 3, 1])
