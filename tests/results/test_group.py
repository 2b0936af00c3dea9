"""`group` against pandas, against a run's own table, and against the truth."""

import io
import json

import numpy as np
import pandas as pd
import pytest

import simlib
from simlib.results import run as runs
from simlib.results.grouping import Grouping, RowSource
from simlib.runs.store import parts

ENDS = ["value", "low", "high"]
PLAYED = {"matches": 300, "strategies": "greedy", "moves": True, "seed": 1}


@pytest.fixture(scope="module")
def run():
    return simlib.simulate("cribbage", **PLAYED)


@pytest.mark.parametrize(
    ("column", "metric"),
    [("score", "hand_score"), ("win", "hand_win"), ("match_win", "win"), ("skunk", "skunk")],
)
def test_it_agrees_with_the_runs_table(run, column, metric):
    expected = run.table.query("metric == @metric")[ENDS].to_numpy()
    assert run.group("player", column).table[ENDS].to_numpy() == pytest.approx(expected)


def test_columns_of_all_three_tables_with_expressions(run):
    found = run.group(
        ["card", "score_before // 60"], "match_win", where="phase == 'lead' and dealer"
    )
    rows = run.moves.merge(run.hands[["match", "hand", "player", "dealer"]]).merge(run.matches)
    rows = rows[(rows["phase"] == "lead") & rows["dealer"]]
    won = (rows["outcome"] == "win").groupby(
        [rows["card"], rows["score_before"] // 60], observed=True
    )
    assert list(found.table) == ["card", "score_before // 60", "n", *ENDS]
    assert (
        found.table.iloc[:, :4].to_numpy().tolist()
        == won.agg(["size", "mean"]).reset_index().to_numpy().tolist()
    )


def test_a_category_gives_the_share_of_each_value(run):
    table = run.group("seat", "outcome").table
    expected = pd.crosstab(run.hands["seat"], run.hands["outcome"], normalize="index").stack()
    assert table.set_index(["seat", "outcome"])["value"].to_dict() == pytest.approx(
        expected.to_dict()
    )


@pytest.mark.parametrize(
    "asked", [("score_before", "score"), ("move", "match_win"), ("seat", "move")]
)
def test_a_run_that_does_not_fit_in_memory_is_read_in_batches(run, asked, stored, monkeypatch):
    monkeypatch.setattr(runs, "free_memory", lambda: 0)
    with pytest.raises(simlib.InputError, match="GB is free"):
        stored.hands  # noqa: B018
    assert len(list(stored.batches("moves"))) > len(list(stored.batches())) > 2
    pd.testing.assert_frame_equal(
        stored.group(*asked).table, run.group(*asked).table, check_dtype=False
    )


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(parts, "GROUP_ROWS", 1000)
        patch.setattr("simlib.runs.store.writer.largest_piece", lambda job: 10)
        simlib.simulate("cribbage", out=(folder := tmp_path_factory.mktemp("run")), **PLAYED)
    return simlib.load(folder)


@pytest.mark.parametrize("column", ["amount", "amount > 0"])
def test_intervals_cover_where_rows_share_a_match(column):
    """Each key is a trial of 80 matches, whose rows are alike and differ in number."""
    dice, trials = np.random.default_rng(1), 2000
    matches = np.repeat(np.arange(80 * trials), dice.integers(1, 10, 80 * trials))
    amounts = dice.normal(size=80 * trials)[matches] + dice.normal(size=len(matches)) / 3
    rows = pd.DataFrame({"match": matches, "trial": matches % trials, "amount": amounts})
    batches = [some for _, some in rows.groupby(matches // 50_000)]
    table = (
        Grouping(["trial"], column, None)
        .summarise(RowSource(batches, "match", False, "", "row", {}))
        .table
    )
    truth = 0.5 if ">" in column else 0
    assert 0.935 < ((table["low"] < truth) & (truth < table["high"])).mean() < 0.965


def test_a_chain_of_deals_is_one_cluster_wherever_batches_cut_it():
    rows = pd.DataFrame({"match": range(9000), "x": np.random.default_rng(1).normal(size=9000)})

    def table(batches, is_chained):
        return (
            Grouping([], "x", None)
            .summarise(RowSource(batches, "match", is_chained, "", "row", {}))
            .table
        )

    cut = table([rows[at : at + 100] for at in range(0, 9000, 100)], True)
    pd.testing.assert_frame_equal(cut, table([rows], True))
    assert cut["low"][0] != table([rows], False)["low"][0]


@pytest.mark.parametrize(
    ("by", "kind"),
    [
        ([], "Dots"),
        (["seat", "dealer"], "Dots"),
        (["score_before // 5", "seat"], "Lines"),
        (["score_before // 20", "hand"], "Heatmap"),
        (["score_before", "hand"], "Dots"),
    ],
)
def test_it_prints_and_plots(run, by, kind):
    found = run.group(by, "match_win")
    assert type(found._chart()).__name__ == kind
    found.plot().savefig(io.BytesIO(), format="png", dpi=20)
    assert "match_win" in repr(found) and len(json.loads(found.to_json())["rows"]) == len(
        found.table
    )


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ({"by": "saet"}, "did you mean 'seat'"),
        ({"by": "seat", "column": "score + pegs"}, "unknown column 'pegs'"),
        ({"by": 3}, "by must be a column's name"),
        ({"by": "seat", "where": "score"}, "where must be true or false"),
        ({"by": "seat", "where": "score < 0"}, "no rows to group where score < 0"),
        ({"by": "seat", "column": "score - score.mean()"}, "one row at a time"),
        ({"by": "outcome + 1"}, "cannot be worked out"),
        ({"by": "1"}, "a value for each row"),
    ],
)
def test_bad_input(run, arguments, reason):
    with pytest.raises(simlib.InputError, match=reason):
        run.group(**arguments)
