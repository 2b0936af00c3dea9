"""`.moves` against tables and replays, and through the store."""

import shutil
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

import simlib
from benchmarks.store import dask
from simlib import rulebook
from simlib.runs import job
from simlib.runs.move_rows import own_columns
from tests import command_line
from tests.marks import every_game
from tests.runs.kit import contents, refused, short_chunks, without_standings

FIXTURE = Path(__file__).with_name("format-2")
SHARED = ["match", "hand", "step", "player", "seat", "phase", "move", "card", "choices"]


def run(out=None, **changes):
    settings = {"game": "fizzbin", "hands": 300, "strategies": "greedy", "seed": 5, "moves": True}
    return simlib.simulate(out=out, **settings | changes)


@every_game
@pytest.mark.parametrize("strategy", ["greedy", "random"])
def test_a_table_plays_a_match_move_for_move(game, strategy):
    rules = {"max_hands": 3, "max_turns": 60}
    played = simlib.simulate(game, matches=2, strategies=strategy, rules=rules, seed=4, moves=True)
    moves, table = played.moves, simlib.table(game, rules, match=True, seed=4)
    assert list(moves)[:9] == SHARED
    columns = own_columns(rulebook.find(game))
    for row in moves.query("match == 0").to_dict("records"):
        view = table.view(table.turn)
        seen = view["public"]["hand_number"], view["player"], view["seat"], view["phase"]
        assert (row["hand"], row["player"], row["seat"], row["phase"]) == seen
        assert row["move"] in table.moves and row["choices"] == len(table.moves)
        assert pd.isna(row["card"]) or row["move"].endswith(f" {row['card']}")
        for column, (field, _) in columns.items():
            if not isinstance(moves[column].dtype, pd.CategoricalDtype):
                assert row[column] == view["public"][field]
        table.play(row["move"])
    assert table.over and table.scores == played.matches.query("match == 0")["score"].tolist()
    assert (moves["step"] == moves.groupby(["match", "hand"]).cumcount()).all()
    assert (moves["choices"] > 1).sum() == played.decisions


@every_game
def test_a_replay_has_the_same_moves(game):
    played = simlib.simulate(game, hands=20, strategies="greedy", seed=2, moves=True)
    names = ["seat", "player", "move", "choices"]
    for hand in (0, 19):
        rows = played.moves.query("hand == @hand")[names]
        assert rows.to_dict("list") == played.replay(hand).table[names].to_dict("list")
    assert not any(map(pd.api.types.is_string_dtype, played.moves.dtypes))


def test_own_columns_that_are_categories():
    moves = run(game="avinas").moves
    named = moves[moves["move"].astype(str).str.startswith("name ")]
    after = moves.loc[named.index + 1]
    assert len(named) > 10 and set(named["trump"]) == {"none"}
    assert [f"name {suit}" for suit in after["trump"]] == named["move"].tolist()
    cribbage = run(game="cribbage", cards=True)
    ups = cribbage.moves.groupby("hand")["up"].last().tolist()
    assert ups == cribbage.hands.query("player == 0")["cards_face_up"].tolist()
    assert cribbage.moves.query("phase == 'discard'")["up"].isna().all()


def test_moves_change_nothing_else_and_are_asked_for():
    plain = run(moves=False)
    pd.testing.assert_frame_equal(run().hands, plain.hands)
    assert plain.moves is None
    with pytest.raises(simlib.InputError, match="moves=True"):
        plain.batches("moves")


@pytest.mark.slow
def test_rows_do_not_depend_on_how_the_work_is_cut(monkeypatch):
    whole = run(hands=800, workers=1).moves
    monkeypatch.setattr("simlib.commands.simulate.KEPT_BYTES", 0)
    monkeypatch.setattr(job.Job._play, "__defaults__", (40, None))  # too few for one hand
    cut = run(hands=800, workers=2)
    pd.testing.assert_frame_equal(cut.moves, whole)
    batches = list(cut.batches("moves"))
    assert len(batches) > 10 and all(batch["step"].iloc[0] == 0 for batch in batches)
    streamed = pd.concat(batches, ignore_index=True).astype({"move": whole["move"].dtype})
    pd.testing.assert_frame_equal(streamed, whole)


def test_a_position_goes_on_from_its_own_moment():
    table = simlib.table("cribbage", seed=3)
    for _ in range(5):
        table.play(table.choose())
    moves = run(game=None, hands=40, position=table.record(table.turn)).moves
    assert set(moves.query("step == 0")["move"]) <= set(table.moves)


@pytest.mark.parametrize("game", ["fizzbin", "kuhn"], indirect=True)
def test_a_stored_run_keeps_resumes_mends_and_replays_them(game, tmp_path):
    settings = {"game": game, "hands": None, "strategies": "greedy,random"}
    with short_chunks():
        run(tmp_path, matches=30, **settings)
    next((tmp_path / "moves").iterdir()).unlink()
    longer, unbroken = run(tmp_path, matches=80, **settings), run(matches=80, **settings).moves
    for stored in (longer, simlib.load(tmp_path)):
        pd.testing.assert_frame_equal(stored.moves, unbroken)
    pd.testing.assert_frame_equal(
        run(tmp_path, matches=7, **settings).moves, run(matches=7, **settings).moves
    )
    assert sum(map(len, longer.batches("moves"))) == len(unbroken)
    assert pd.read_parquet(tmp_path / "moves")["move"].tolist() == unbroken["move"].tolist()
    assert len(simlib.replay(tmp_path, 9).table) == (unbroken["match"] == 9).sum()


def test_a_folder_keeps_moves_or_does_not(tmp_path):
    run(tmp_path / "with"), run(tmp_path / "without", moves=False)
    for name in ("with", "without"):
        with refused(tmp_path / name, "holds a run with moves"):
            run(tmp_path / name, moves=name == "without")


@pytest.mark.slow
def test_a_cluster_gives_the_same(tmp_path):
    with dask(tmp_path) as cluster:
        cluster.worker()
        stored = run(tmp_path / "run", hands=2000, scheduler=cluster.address)
    pd.testing.assert_frame_equal(stored.moves, run(hands=2000).moves)


def test_the_command_line(tmp_path):
    ran = command_line.run(f"simulate avinas --hands 100 --moves --out '{tmp_path}'")
    assert "moves/" in ran.out and len(simlib.load(tmp_path).moves) > 1000


@pytest.mark.parametrize("game", ["kuhn"], indirect=True)
def test_names_that_need_an_unlisted_field_are_refused(game):
    simlib.register(replace(rulebook.find(game), move_columns={"turn": "turns"}))
    with pytest.raises(simlib.InputError, match=r"reads public\.raised"):
        _ = run(game=game).moves


def test_format_2_opens_whole_and_extends(tmp_path, monkeypatch):
    """Never make the fixture again: users have folders just like it."""
    out = shutil.copytree(FIXTURE / "simulate", tmp_path / "run")
    settings = {"game": "avinas", "hands": None, "matches": 3, "seed": 1}
    fresh = without_standings(run(**settings))
    pd.testing.assert_frame_equal(run(out, **settings).moves, fresh.moves)
    monkeypatch.delattr(rulebook, "find")
    before, moves = contents(FIXTURE), simlib.load(FIXTURE / "simulate").moves
    assert moves.to_csv(index=False, lineterminator="\n") == (FIXTURE / "moves.csv").read_text()
    assert contents(FIXTURE) == before
