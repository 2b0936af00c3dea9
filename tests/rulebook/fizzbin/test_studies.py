from functools import cache

import numpy as np
import pytest

from simlib import rulebook
from simlib.rulebook.fizzbin.state import Class
from simlib.rulebook.fizzbin.studies import helpers
from simlib.studies.registry import context_for, own_studies
from simlib.studies.study import Finding
from simlib.text import wording

STUDIES = own_studies(rulebook.find("fizzbin"))
BY_NAME = {study.name: study for study in STUDIES}
VERDICTS = {
    "royal-odds": "common",
    "rules-of-thumb": "rules pay",
    "aim": "sometimes three-quarters",
    "ending": "at once",
    "shralk": "small",
    "seventh-card": "helps",
    "class-order": "out of order",
    "tuesday": "little",
    "better-play": "no better play",
    "master-moves": "the same",
}


def table(seed=2, players=4, **rules):
    return context_for("fizzbin", rules, players, seed=seed, workers=1, effort="quick")


@cache
def finding(name, **options):
    return Finding.from_json(BY_NAME[name].run(table(**options)).to_json())


@pytest.mark.slow
def test_verdicts_hold_under_a_second_seed():
    assert {name: finding(name).verdict for name in BY_NAME} == VERDICTS
    assert 8 <= sum(len(finding(name).tips) for name in BY_NAME) <= 12


def test_the_headline_has_every_table_size_and_the_exact_counts():
    showdown, exact = (one.frame for one in finding("royal-odds").tables)
    assert showdown["players"].tolist() == [2, 3, 4, 5, 6, 7]
    assert (showdown["all greedy_low"] > showdown["dealt"]).all()
    assert exact["hands of six"][Class.ROYAL] == 4 * 4 * 3 * 6 * 6
    assert exact["hands of seven"].sum() == 133_784_560


def test_the_headline_quotes_its_own_table():
    found = finding("royal-odds")
    row = found.tables[0].frame.set_index("players").loc[4]
    shown = row[["usual play", "usual play_low", "usual play_high"]].tolist()
    assert wording.estimate(shown, "of hands", percent=True) in found.answer


def test_the_night_has_the_odds_of_the_day_as_the_method_says():
    for size in (6, 7):
        assert helpers.exact_chances(table(night=True), size) == helpers.exact_chances(
            table(), size
        )


@pytest.mark.parametrize(
    ("name", "verdict", "words"),
    [
        ("royal-odds", "rare", "when 4 play"),
        ("shralk", "real", "The risk is real"),
        ("aim", "pairs", "does not clearly pay"),
        ("ending", "at once", "makes no clear difference"),
    ],
)
def test_a_hand_of_one_turn_reverses_the_words(name, verdict, words):
    found = finding(name, max_turns=1, night=True)
    assert found.verdict == verdict
    assert words in found.answer
    assert found.answer != finding(name).answer


def test_the_night_has_its_own_examples():
    hands = finding("aim", max_turns=1, night=True).tables[0].frame.set_index("kind")
    assert hands["hand"]["a full Fizzbin"].startswith("`Qd 4h")
    assert hands["full or royal"]["a full Fizzbin"] == 1


def test_a_lone_player_takes_every_seat():
    facts = helpers.play_from_every_seat(table(max_turns=1), "expert", "greedy", 40)
    assert facts["turns"].tolist() == [[1, 0, 0, 0]] * 10


def test_seats_of_one_hand_count_as_one_observation():
    alone = np.random.default_rng(1).integers(-3, 4, (500, 1))
    assert helpers.average(np.repeat(alone, 4, axis=1)) == pytest.approx(helpers.average(alone))
