"""`balance`, mostly on a game whose best rules are known."""

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import simlib
from simlib import rulebook
from simlib.balancing.goals import Goals
from simlib.balancing.space import Space
from simlib.parallel.pool import Pool
from tests import command_line
from tests.balancing.planted import FAIR, planted
from tests.recipes.kit import batch

DECOYS = ["shuffles", "cuts", "green_cloth"]
PROMISED = ["seat_edge", "skill", "decisions", "minutes", "comebacks", "lead_changes", "unfinished"]


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    monkeypatch.setattr(rulebook, "_registered", {})
    planted()


def balance(game="planted", **options):
    return simlib.balance(game, **{"effort": "quick", "seed": 1, **options})


def test_it_finds_the_planted_best_among_all_rule_sets():
    found = balance(vary=["left", "right", "green_cloth", "cuts=1,2"])
    best, table = found.table.iloc[0], found.table
    assert (found.verdict, found.changes, found.enumerated) == ("change", FAIR, True)
    assert best["changes"] == "left=4,right=1" and best["seat_edge_low"] == 0
    assert {f"{name}{end}" for name in PROMISED for end in ("", "_low", "_high")} <= set(table)
    assert list(table["changes"]).count("") == 1 and table["changes"].is_unique
    assert "cuts the best seat's edge in a match" in found.answer
    assert "raises the share of tied matches" in found.answer.partition("The cost is that")[2]
    reasons = found.dropped.set_index("changes")["reason"]
    assert reasons["green_cloth=true"] == "it plays just as the rules as they are"
    assert "the rules as they are" in found.chart.alt and found.plot().axes


def test_the_optimiser_finds_it_in_a_space_too_large_to_list():
    found = balance(max_changes=3, rules={"match_hands": 4})
    assert (found.changes, found.enumerated) == (FAIR, False) and found.tried < 300


@pytest.mark.parametrize("seed", range(5))
def test_where_all_are_equal_it_claims_no_gain(seed):
    found = balance(vary=DECOYS[:2], max_changes=1, rules=FAIR, seed=seed, weights="changes=0")
    assert (found.verdict, found.changes, found.table["changes"][0]) == ("none", {}, "")
    assert "clearly better" in found.answer


def test_of_two_changes_that_are_as_good_both_are_named():
    found = balance("fizzbin", vary=["kronk_bonus=5,10", "night"])
    assert [found.changes, *found.as_good] == [{"kronk_bonus": 5}, {"kronk_bonus": 10}]
    assert found.answer.endswith("`kronk_bonus=10` does about as well.")
    assert balance(vary=["left=4", "cuts=1"]).as_good == []


def test_a_longer_match_gets_no_credit_for_its_length_unless_that_is_allowed():
    options = {"vary": "match_hands=16", "rules": {"left": 4, "right": 2}}
    options["weights"] = {"tied": 0, "skill": 0}
    assert balance(**options).verdict == "none"
    assert balance(**options, minutes=":30").changes == {"match_hands": 16}


def test_bounds_come_before_merit_and_one_that_cannot_be_met_is_told():
    options = {"vary": "match_hands=2,8,16", "rules": FAIR}
    assert balance(**options, minutes="4:8").changes == {"match_hands": 8}
    unmet = balance(**options, bounds={"minutes": (100, None)})
    assert unmet.verdict == "unmet" and not unmet.table["meets_goals"].any()
    assert "The nearest is `match_hands=16`" in unmet.answer


def test_rules_that_do_not_finish_are_dropped():
    found = balance(vary="max_hands=2,50", rules=FAIR)
    assert found.dropped.values.tolist()[0] == ["max_hands=2", "too many matches do not finish"]
    assert "max_hands=2" not in set(found.table["changes"])
    mended = balance(vary="max_hands=50", rules={**FAIR, "max_hands": 2})
    assert mended.changes == {"max_hands": 50}
    assert mended.answer.startswith("As the rules are, too many matches do not finish.")
    assert balance(vary="cuts=1", rules={"max_hands": 2}).verdict == "unmet"


def test_rules_with_no_choice_are_dropped():
    found = balance("winnow", vary="max_turns=2", rules={"opening": 6}, strategy="greedy")
    assert list(found.dropped["changes"]) == ["max_turns=2"]
    forced = simlib.simulate("winnow", hands=5, rules={"opening": 6, "max_turns": 2}, seed=1)
    assert forced.decisions == 0


@pytest.mark.slow
@pytest.mark.long
def test_the_finalists_strategy_is_tuned_for_its_rules():
    """A deal of twelve is where `expert`'s habits are known to be wrong."""
    found = balance("vodka", vary="hand_size=12", effort="standard")
    tuned = found.finalists.set_index("changes")["strategy"]["hand_size=12"]
    again = simlib.compare("vodka", tuned, "expert", rules={"hand_size": 12}, matches=3000, seed=9)
    assert again.verdict == "first"
    assert (found.verdict, found.changes) == ("change", {"hand_size": 12})
    assert "The cost is that it cuts the better player's share" in found.answer
    assert (found.finalists["search_matches"] > 0).all()


def test_a_rule_that_the_weaker_player_gets_backwards_is_not_taken_for_a_game_of_skill():
    found = balance("avinas", vary="shutout")
    assert found.verdict == "none" and "loses to random play" in found.dropped["reason"][0]


def test_it_resumes_and_loads_and_workers_change_nothing(tmp_path, monkeypatch):
    options, calls = {"vary": "left,right", "max_changes": 1}, []
    whole, pieces = balance(**options, workers=1), Pool.pieces

    def counted(pool, work, *more):
        calls.append(work)
        if len(calls) == 20:
            raise KeyboardInterrupt
        return pieces(pool, work, *more)

    monkeypatch.setattr(Pool, "pieces", counted)
    with pytest.raises(KeyboardInterrupt):
        balance(**options, out=tmp_path)
    pd.testing.assert_frame_equal(balance(**options, out=tmp_path).table, whole.table)
    calls.clear()
    assert repr(balance(**options, out=tmp_path, seed=None)) == repr(whole)
    assert {type(work).__name__ for work in calls} == {"Probe"}
    loaded = simlib.load(tmp_path)
    assert (repr(loaded), loaded.changes, loaded.chart) == (repr(whole), whole.changes, whole.chart)
    with pytest.raises(simlib.InputError, match="holds a run with weights"):
        balance(**options, out=tmp_path, weights="skill=3")


def test_the_command_and_a_recipe_give_what_the_function_does(tmp_path):
    found = balance(vary={"left": [3, 4], "right": "0:1"}, weights={"skill": 2})
    line = "balance planted --vary left=3,4 --vary right=0:1 --weight skill=2 --effort quick"
    assert (
        command_line.run(f"{line} --seed 1 --json").json["rows"][0]["merit"]
        == found.table["merit"][0]
    )
    assert max(map(len, command_line.run(f"{line} --seed 1").out.splitlines())) <= 110
    recipe = (
        "[[run]]\ncommand = 'balance'\ngame = 'planted'\neffort = 'quick'\nseed = 1\n"
        "vary = { left = [3, 4], right = '0:1' }\nweights = ['skill=2']"
    )
    first = batch(tmp_path, recipe).table.iloc[0]
    assert (first["subject"], first["value"]) == ("left=4,right=1", found.table["seat_edge"][0])


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--vary pyle", "unknown option 'pyle' (did you mean 'pile'?)"),
        ("--vary pile=0", "pile must be a whole number from 1 to 12"),
        ("--vary pile=", "pile must be a whole number"),
        ("--vary pile=5:2", "gives pile no value"),
        ("--vary pile=8", "only the values that the rules have already"),
        ("--vary target=1:9000", "at most 50 values of target"),
        ("--vary pile --vary pile=3", "names pile twice"),
        ("--vary counting=some", "offending, excess or all"),
        ("--max-changes -1", "max_changes must be a whole number"),
        ("--minutes 15", "LOW:HIGH, like 5:15"),
        ("--minutes 15:5", "nothing can meet"),
        ("--minutes :5 --bound minutes=:6", "not both"),
        ("--bound skill=70:", "from 0 to 1"),
        ("--bound fun=1:", "unknown measure 'fun'"),
        ("--weight skill", "the weight of skill must be a number"),
        ("--weight skill=nan", "the weight of skill must be a number"),
        ("--pace 0", "seconds a decision"),
        ("--strategy search", "too slow"),
    ],
)
def test_bad_input(flags, message):
    ran = command_line.run(f"balance vodka {flags}")
    assert ran.code == 2 and message in ran.err, ran.err


def test_bounds_as_people_write_them():
    for written in ("skill=70%:", "Skill = 0.7 :", {"skill": (0.7, None)}, {"skill": ["70%", ""]}):
        assert Goals.read(None, written, None).bounds == {"skill": (0.7, float("inf"))}


@given(st.lists(st.integers(1, 4), max_size=5), st.integers(0, 5), st.data())
def test_a_space_counts_lists_and_decodes_the_same_rule_sets(sizes, most, data):
    space = Space({f"o{n}": range(size) for n, size in enumerate(sizes)}, min(most, len(sizes)))
    listed = list(space)
    point = data.draw(st.lists(st.floats(0, 1), min_size=sum(sizes), max_size=sum(sizes)))
    assert len(listed) == len(set(listed)) == space.size and space.at(point) in listed


@pytest.mark.parametrize(
    ("game", "name"),
    [("scribblage", "call-rules"), ("avinas", "house-rules"), ("winnow", "readings")],
)
def test_the_earlier_studies_names_lead_to_balance(game, name):
    found = simlib.study(game, name, effort="quick")
    assert found.study == name and "seat_edge" in found.table
    listed = set(simlib.study(game).table["study"])
    assert "balance" in listed and name not in listed
