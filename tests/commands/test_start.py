"""Play from a score, and deals under a condition, against exact odds and plain rejection."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import simlib
from simlib.probability import counting
from tests import command_line

LATE = {"game": "cribbage", "scores": [111, 104]}


def dealt(game, seat=0, hands=20_000, **settings):
    """The seat's rows, from random play."""
    played = {"hands": hands, "seat": seat, "strategies": "random", "cards": True, "seed": 1}
    return simlib.simulate(game, **played, **settings).hands.query("seat == @seat")


def assert_rate(flags, chance):
    assert stats.binomtest(int(flags.sum()), len(flags), chance).pvalue > 1e-3


def chance(game, event, **settings):
    found = simlib.odds(game, event=event, **settings)
    assert found.exact
    return found.table["probability"][0]


def test_a_score_alone_begins_each_match_with_a_fresh_deal():
    run = simlib.simulate(position=LATE, matches=300, cards=True, moves=True, seed=1)
    hands, usual = run.hands, simlib.simulate("cribbage", hands=300, cards=True, seed=1).hands
    assert hands.query("hand == 0")["cards_dealt"].tolist() == usual["cards_dealt"].tolist()
    made = hands.groupby(["match", "player"])["score"].cumsum() - hands["score"]
    assert (hands["score_before"] == made + np.array(LATE["scores"])[hands["player"]]).all()
    both = run.moves.merge(hands, on=["match", "hand", "player"])
    assert (both["score_before_x"] == both["score_before_y"]).all() and hands["hand"].max() > 0
    assert run.replay(3).table["move"].tolist() == run.moves.query("match == 3")["move"].tolist()


def test_a_standing_with_no_total_is_given_by_side():
    position = {"rams": [3, 0], "pips": [0, 5]}
    run = simlib.simulate("avinas", position=position, seat=1, matches=5, seed=1)
    first = run.hands.query("match == 0 and hand == 0")
    assert first["rams_before"].tolist() == first["score_before"].tolist() == [0, 3, 0, 3]
    assert first["pips_before"].tolist() == [5, 0, 5, 0]


def test_counts_have_exactly_their_conditional_chances():
    given = "count(5) + up(5) >= 2 and (count(hearts) > count(spades) or up(J, red) == 1)"
    rows = dealt("cribbage", 1, given=given, holding="2h")
    hand, up = rows["cards_dealt"].str, rows["cards_face_up"].str
    assert (hand.count("5") + up.count("5") >= 2).all() and hand.contains("2h").all()
    assert ((hand.count("h") > hand.count("s")) | up.contains("J|h|d")).all()
    for flags, event in [
        (hand.count("5") == 3, "count(5) == 3"),
        (up.contains("5"), "up(5) == 1"),
        (up.contains("Kc"), "up(Kc) == 1"),
        (hand.contains("9s"), "count(9s) == 1"),
        (hand.count("h") >= 3, "count(hearts) >= 3"),
    ]:
        assert_rate(flags, chance("cribbage", event, given=given, holding="2h"))


def test_the_other_hands_get_the_rest_at_random():
    run = simlib.simulate("cribbage", given="count(5) == 3", hands=20_000, cards=True, seed=1)
    other = run.hands.query("seat == 1")
    assert_rate(other["cards_dealt"].str.contains("5"), 6 / 46)
    assert_rate(other["cards_face_up"].str.contains("5"), 1 / 46)


def test_the_rarest_counts_are_dealt_at_once():
    rows = dealt("cribbage", hands=2000, given="count(5c, 5d, 5h, Js, Ac, 2c) == 6 and up(5s) == 1")
    assert {*rows["cards_dealt"]} == {"Ac 2c 5c 5d 5h Js"} and {*rows["cards_face_up"]} == {"5s"}


def test_an_outcome_is_that_of_the_best_hand_with_the_up_card():
    rows = dealt("cribbage", hands=1500, given="points >= 20 and count(5) >= 1", holding="Jh")

    best = np.array(
        [
            max(simlib.score("cribbage", list(kept), up=up).total for kept in combinations(hand, 4))
            for hand, up in zip(rows["cards_dealt"].str.split(), rows["cards_face_up"], strict=True)
        ]
    )
    assert best.min() == 20
    asked = {"given": "points >= 20 and count(5) >= 1", "holding": "Jh", "size": 6}
    sampled = simlib.odds("cribbage", event="points >= 22", hands=2e6, seed=1, **asked).table
    cases = [[(best >= 22).sum(), (best < 22).sum()], sampled["count"]]
    assert stats.fisher_exact(cases).pvalue > 1e-3


def test_counts_too_hard_to_work_out_are_dealt_by_rejection(monkeypatch):
    given = "count(red) > count(black) + 1"
    expected = chance("cribbage", "count(red) == 5", given=given)
    monkeypatch.setattr(counting, "MOST_STEPS", 0)
    red = dealt("cribbage", given=given)["cards_dealt"].str.count("h|d")
    assert red.min() == 4
    assert_rate(red == 5, expected)


def test_the_up_card_is_fixed_though_a_card_is_drawn_before_it():
    rows = dealt("scribblage", hands=200, given="up(7) == 1", rules={"call": "none"})
    assert rows["cards_face_up"].str.fullmatch("7.").all()


def test_a_stored_run_keeps_its_start(tmp_path):
    start = {"position": LATE, "given": "count(5) >= 2", "seat": 1, "cards": True, "seed": 4}
    simlib.simulate(matches=20, out=tmp_path, **start)
    stored = simlib.simulate(matches=50, out=tmp_path, **start)
    fresh = simlib.simulate(matches=50, workers=2, **start)
    pd.testing.assert_frame_equal(stored.hands, fresh.hands)
    assert simlib.replay(tmp_path, 30).transcript == fresh.replay(30).transcript
    with pytest.raises(simlib.InputError, match="holds a run with given"):
        simlib.simulate(matches=60, out=tmp_path, **start | {"given": "count(5) >= 1"})


def test_compare_plays_the_deals_of_simulate(tmp_path):
    (file := tmp_path / "late.toml").write_text("scores = [111, 104]")
    start = f'--position {file.as_posix()} --given "count(5) >= 2" --seat 1 --matches 400 --seed 1'
    rows = command_line.run(f"compare cribbage expert greedy {start} --json").json["rows"]
    shares = []
    for side, strategies in enumerate(["expert,greedy", "greedy,expert"]):
        played = command_line.run(f"simulate cribbage --strategy {strategies} {start} --json")
        shares += [
            r["value"] for r in played.json["rows"] if (r["metric"], r["player"]) == ("win", side)
        ]
    assert rows[1]["metric"] == "win_share" and rows[1]["value"] == pytest.approx(np.mean(shares))


def test_two_sets_of_rules_share_the_start():
    start = {"position": LATE, "given": "count(5) >= 2", "matches": 200, "seed": 1}
    table = simlib.compare(first="expert", versus_rule={"target": 115}, **start).table
    runs = [simlib.simulate(**start, rules={"target": target}) for target in (121, 115)]
    before, after = (run.table.query("metric == 'win'")["value"].iloc[0] for run in runs)
    assert table.query("metric == 'win'")["value"].iloc[0] == pytest.approx(after - before)


@pytest.mark.slow
def test_inferred_deals_count_by_their_chains():
    table = simlib.table("cribbage", seed=3)
    for _ in range(7):
        table.play(table.choose())
    start = {"position": table.record(table.turn), "hands": 300, "seed": 1}
    run = simlib.simulate(**start)
    own = run.table.query("metric == 'score'")[["value", "low", "high"]].to_numpy()
    assert run.group("player").table[["value", "low", "high"]].to_numpy() == pytest.approx(own)
    duel = simlib.compare(first="expert", second="expert", **start).table.set_index("metric")
    both = run.group([], "score").table[["value", "low", "high"]].to_numpy()[0]
    assert duel.loc["first_score"].to_numpy() == pytest.approx(both)
    rows = simlib.what_if(**start).rows.query("chosen")
    assert rows["score"].tolist() == rows[["hand", "seat"]].merge(run.hands)["score"].tolist()


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ({"position": LATE, "hands": 5}, "give matches, not hands"),
        ({"position": LATE | {"scores": [121, 0]}}, "scores"),
        ({"position": LATE | {"seat": 0}, "given": "count(5) > 0", "seat": 1}, "give only one"),
        ({"position": LATE | {"hand": "Ac 2c 3c 4c 5c 6c"}, "given": "count(5) > 0"}, "fresh deal"),
        ({"game": "cribbage", "given": "count(5) == 4 and up(5) == 1"}, "is impossible"),
        ({"game": "cribbage", "given": "count(5) == 0", "holding": "5c"}, "with this holding"),
        ({"game": "cribbage", "given": "count(5) >"}, "given, column 11"),
        ({"game": "cribbage", "given": all}, "only odds takes a function"),
        ({"game": "cribbage", "given": "count(5) > 0", "seat": 2}, "seat"),
        ({"game": "avinas", "given": "outcome == 2"}, "not about the 8 cards dealt"),
        ({"game": "vodka", "given": "up(7) == 1"}, "no up card"),
        ({"game": "winnow", "given": "count(trumps) > 1"}, "dealt no cards"),
    ],
)
def test_bad_input(arguments, reason):
    with pytest.raises(simlib.InputError, match=reason):
        simlib.simulate(**arguments)


def test_an_outcome_that_never_comes_is_refused(monkeypatch):
    monkeypatch.setattr("simlib.probability.condition._PILOT", 5000)
    with pytest.raises(simlib.InputError, match="impossible or too rare"):
        simlib.simulate("cribbage", given="points == 19")
