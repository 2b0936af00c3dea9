"""`what_if` against tables that are played by hand, and against `simulate` and `advise`."""

import csv
import html
import io
import json
import math
import re
from itertools import combinations

import pandas as pd
import pytest

import simlib
from tests import command_line
from tests.marks import every_game


def discards(**changes):
    settings = {"phase": "discard", "seat": 1, "hands": 200, "seed": 1}
    return simlib.what_if("cribbage", **settings | changes)


def table_at(game, step, strategy, seed):
    table = simlib.table(game, seed=seed)
    for _ in range(step):
        table.play(table.choose(strategy))
    return table


@every_game
@pytest.mark.parametrize("strategy", ["greedy", "random"])
@pytest.mark.parametrize("first_moves", [False, True])
def test_the_chosen_line_is_the_hand_that_simulate_plays(game, strategy, first_moves):
    settings = {"hands": 12, "strategies": strategy, "seed": 3, "rules": {"max_turns": 20}}
    rows = simlib.what_if(game, first_moves=first_moves, **settings).rows
    assert list(rows)[:6] == ["hand", "step", "seat", "move", "chosen", "value"]
    assert (rows.groupby(["hand", "step"])["chosen"].sum() == 1).all()
    assert not rows.duplicated(["hand", "step", "move"]).any()
    played, chosen = simlib.simulate(game, moves=True, **settings), rows[rows["chosen"]]
    facts = list(rows)[6:]
    expected = chosen[["hand", "seat"]].merge(played.hands)[facts]
    pd.testing.assert_frame_equal(chosen[facts].reset_index(drop=True), expected)
    if first_moves:
        names, choices = ["hand", "step", "move"], played.moves.query("choices > 1")
        assert chosen[names].to_dict("list") == choices[names].to_dict("list")
        assert rows.groupby(["hand", "step"]).size().tolist() == choices["choices"].tolist()


@pytest.mark.parametrize(
    "game", ["vodka", "scribblage", "avinas", "vodkapolis", "cribbage", "kuhn"], indirect=True
)
def test_each_line_comes_to_what_a_table_gives(game):
    rows = simlib.what_if(game, hands=1, strategies="greedy", seed=8).rows
    for row in rows.sample(min(len(rows), 25), random_state=1).itertuples():
        table = table_at(game, row.step, "greedy", 8)
        assert table.turn == row.seat
        table.play(row.move)
        while not table.over:
            table.play(table.choose("greedy"))
        assert table.scores[row.seat] == row.score


def test_a_discard_has_its_fifteen_lines_as_advise_writes_them():
    rows, table = discards(hands=1).rows, table_at("cribbage", 2, "expert", 1)
    hand = table.view(1)["hand"]
    assert rows["move"].tolist() == [f"discard {a} {b}" for a, b in combinations(hand, 2)]
    advice = simlib.advise(position=table.record(1), effort="quick", seed=1)
    assert set(advice.table["move"]) <= set(rows["move"])


def test_a_line_never_names_a_card_that_was_face_down():
    views = []
    settings = {"phase": "take", "hands": 30, "rules": {"pile_view": "top"}, "seed": 1}
    simlib.what_if("vodka", by=lambda view, move: views.append((view, move)), **settings)
    names = simlib.rulebook.find("vodka").pack(None).names
    assert any("; discard" in move for _, move in views)
    for view, move in views:
        pile = view["public"]["pile"][: view["public"]["pile_size"]]
        assert {*move.split()} & {*names} <= {*view["hand"], *(names[c] for c in pile if c >= 0)}


def test_functions_get_the_view_of_a_table_and_no_more():
    views = []
    assert discards(hands=1, where=views.append).decisions == 0
    assert views == [table_at("cribbage", 2, "expert", 1).view(1)]


def test_where_and_by_pick_and_group():
    def ranks(view, move):
        low, high = (card[:-1] for card in move.split()[1:])
        return {"pair": low == high, "five": "5" in (low, high)} if low != "A" else None

    every = discards().rows
    found = discards(where=lambda view: "5h" in view["hand"], by=ranks, measure="crib_points")
    hands = every[every["move"].astype(str).str.contains("5h")]["hand"].unique()
    assert found.rows["value"].tolist() == every[every["hand"].isin(hands)]["value"].tolist()
    expected = found.rows.groupby(["pair", "five"], observed=True)["crib_points"].mean()
    assert found.table["value"].tolist() == pytest.approx(expected.tolist())
    assert found.table["n"].sum() == found.rows["pair"].notna().sum() < len(found.rows)
    assert found.plot() and "rows" in found.to_json()


def test_gains_are_paired_and_do_not_depend_on_workers():
    found = simlib.what_if("avinas", phase="knock", hands=3000, seed=2, workers=2)
    alone = simlib.what_if("avinas", phase="knock", hands=3000, seed=2, workers=1)
    pd.testing.assert_frame_equal(found.rows, alone.rows)
    values = found.rows.pivot(index=["hand", "step"], columns="move", values="value")
    usual = found.rows[found.rows["chosen"]].set_index(["hand", "step"])["value"]
    for row in found.table.itertuples():
        assert row.gain == pytest.approx((values[row.move] - usual).mean())
    passing = found.table.set_index("move").loc["pass"]
    assert passing.gain_high - passing.gain_low < (passing.high - passing.low) / 2


ENDGAME = {"position": {"scores": [85, 90], "hands_played": 7}, "matches": 40, "seed": 2}


@pytest.mark.parametrize("start", [{}, {"given": "count(5) >= 2", "seat": 1}])
def test_in_a_match_the_chosen_line_is_the_match_that_simulate_plays(start):
    settings = {**ENDGAME, **start, "strategies": "random,greedy"}
    found = simlib.what_if("cribbage", first_moves=True, **settings)
    run = simlib.simulate("cribbage", moves=True, **settings)
    chosen = found.rows[found.rows["chosen"]]
    names = ["match", "hand", "step", "player", "seat", "move", "score_before", "corners_before"]
    choices = run.moves.query("choices > 1" + " and seat == 1" * bool(start))
    assert chosen[names].to_dict("list") == choices[names].to_dict("list")
    assert chosen["hand"].min() == 7 and chosen["hand"].nunique() > 1
    won = chosen[["match", "player"]].merge(run.matches)["outcome"] == "win"
    assert chosen["value"].tolist() == won.tolist()
    assert "chance of winning the match" in " ".join(repr(found).split())


def test_in_a_match_functions_see_the_score_as_at_a_table():
    views = []
    simlib.what_if("cribbage", first_moves=True, where=views.append, **ENDGAME | {"matches": 1})
    table = simlib.table("cribbage", position=ENDGAME["position"], seed=2)
    expected = []
    while not table.over:
        if len(table.moves) > 1:
            expected.append(table.view(table.turn))
        table.play(table.choose())
    assert views == expected and views[-1]["public"]["hand_number"] > 7
    assert [one["total"] for one in views[0]["public"]["standing"]] == [85, 90]


def test_gains_over_a_baseline():
    found = discards(baseline="discard 5h", first_moves=True)
    values = discards(first_moves=True).rows.pivot(
        index=["hand", "step"], columns="move", values="value"
    )
    values = values[values["discard 5h"].notna()]
    assert found.decisions == len(values)
    for row in found.table.itertuples():
        assert row.gain == pytest.approx((values[row.move] - values["discard 5h"]).mean())


def test_a_key_that_is_a_number_can_be_grouped_as_one():
    found = discards(by=lambda view, move: move.count("5") or None)
    some = found.rows[found.rows["key"].notna()]
    table = found.group("key // 2", "crib_points", where="key > 0").table
    expected = some.groupby(some["key"].astype(int) // 2)["crib_points"].mean()
    assert table["value"].tolist() == pytest.approx(expected.tolist()) and len(table) == 2
    assert found.group([], "key").table["value"][0] == pytest.approx(some["key"].astype(int).mean())


def test_group_gives_what_the_table_does():
    found = discards(by=lambda view, move: "5" in move)
    for column, ends in ("gain", ["gain", "gain_low", "gain_high"]), ("value", SUMS[2:5]):
        grouped = found.group("key", column).table
        assert grouped[["n", "value", "low", "high"]].to_numpy() == pytest.approx(
            found.table[["n", *ends]].to_numpy()
        )


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"phase": "discrad"}, "did you mean 'discard'"),
        ({"seat": 2}, "seat"),
        ({"baseline": "fold"}, "unknown line at these decisions 'fold'"),
        ({"measure": "crib"}, "crib_points"),
        ({"by": "card"}, "must be a Python function"),
        ({"by": lambda view: 1}, r"by\(view, move\) failed with TypeError"),
        ({"where": lambda view: view["hidden"]}, "KeyError: 'hidden', at step 2 of hand 0"),
        ({"by": lambda view, move: [1]}, "must give a text or a number"),
        ({"by": lambda view, move: tuple(move)}, "the same kind"),
        ({"hands": 1e12}, "GB is free"),
        ({"strategies": lambda public, private, moves, mind: 127}, "illegal move 127"),
    ],
)
def test_bad_input(changes, reason):
    with pytest.raises(simlib.InputError, match=reason):
        discards(**changes)


def test_a_decision_that_never_comes():
    found = discards(phase="call")
    assert found.rows.empty and found.table.empty and "No such decision" in repr(found)


def test_the_command_line_and_a_recipe_agree(tmp_path):
    printed = command_line.run("what-if avinas --phase knock --hands 500 --seed 1 --json").json
    (recipe := tmp_path / "recipe.toml").write_text(
        '[[run]]\ncommand = "what-if"\ngame = "avinas"\nphase = "knock"\nhands = 500\nseed = 1'
    )
    gains = simlib.batch(recipe, out=tmp_path / "out").table.query("metric == 'gain'")
    assert gains["value"].tolist() == [row["gain"] for row in printed["rows"]]


SUMS = ["n", "chosen", "value", "low", "high", "gain", "gain_low", "gain_high"]
TAKEN = [*SUMS, "move", "hand", "score", "outcome"]
FREE = ["show", "cards", "x_low", "win", "probability", "table", "index", "", "<a> $b^$", 3, (1, 2)]


def by_five(key_for):
    return discards(hands=12, by=lambda view, move: key_for(int("5" in move)))


def assert_shown(found, texts):
    """Each group's keys begin its row in print and in HTML, and the other forms can be made."""
    lines = repr(found).split("\n\n")[1].splitlines()[1:]
    assert [line.split()[: len(texts[0])] for line in lines] == texts
    rows = found._repr_html_().split("<tr>")[1:]
    cells = [[html.unescape(cell) for cell in re.findall("<td>(.*)</td>", row)] for row in rows]
    assert [row[: len(texts[0])] for row in cells] == texts
    assert all(len(row) == len(texts[0]) + 4 for row in cells)
    found.plot().savefig(io.BytesIO(), format="png", dpi=20)


@pytest.mark.parametrize("name", TAKEN + FREE)
def test_any_name_does_for_a_key(name):
    column, usual = f"{name}_" if name in TAKEN else str(name), by_five(int)
    for values in (["high", "low"], [0.123456789, 12345.678], [False, True]):
        found = by_five(lambda five, values=values: {name: values[five]})
        assert list(found.table) == [column, *SUMS] and found.table[column].tolist() == values
        pd.testing.assert_frame_equal(found.table[SUMS], usual.table[SUMS])
        pd.testing.assert_frame_equal(found.rows.iloc[:, :-1], usual.rows.iloc[:, :-1])
        assert [row[column] for row in json.loads(found.to_json())["rows"]] == values
        written = [row[column] for row in csv.DictReader(io.StringIO(found.to_csv()))]
        assert written == list(map(str, values))
        assert_shown(found, [[str(value).lower()] for value in values])


@pytest.mark.parametrize(
    ("names", "columns"),
    [
        (["x", "x_low", "x_high"], ["x", "x_low", "x_high"]),
        (["value", "low", "high"], ["value_", "low_", "high_"]),
        (["n", "n_"], ["n__", "n_"]),
        ([1, "1"], ["1", "1_"]),
        (["$a^$", "show"], ["$a^$", "show"]),
    ],
)
def test_keys_that_look_like_an_interval_or_each_other_stay_apart(names, columns):
    found = by_five(lambda five: {name: 2020 + five + at for at, name in enumerate(names)})
    assert list(found.table) == columns + SUMS
    assert_shown(found, [[str(2020 + five + at) for at in range(len(names))] for five in (0, 1)])


@pytest.mark.parametrize(
    "values", [["none", 1], [0.5, 2**60 + 1], [1.5, math.inf], [("a",), ("b",)], ["$a^$", "<b>"]]
)
def test_a_keys_values_are_kept_whole(values):
    found = by_five(lambda five: {"mine": values[five], "same": "x"})
    assert {*found.table["mine"].tolist()} == {*values}
    assert_shown(found, [[str(value), "x"] for value in found.table["mine"]])
    assert None not in [row["mine"] for row in json.loads(found.to_json())["rows"]]


def test_an_empty_key_is_in_no_group():
    assert by_five(lambda five: {"five": True} if five else {}).table["five"].tolist() == [True]
    assert by_five(lambda five: {}).table.empty
