"""Storing a run, opening it, and reading it with other tools."""

import json
import os
import re
from types import SimpleNamespace

import duckdb
import pandas as pd
import polars as pl
import pytest

import simlib
from simlib import InputError, rulebook
from simlib.core.packs import TAROT
from simlib.parallel import free_memory
from simlib.runs import frames
from simlib.runs.store import parts, writer
from tests import command_line
from tests.runs.kit import BOT, assert_same_rows, manifest, refused, run, short_chunks, watching

MATCHES = {"game": "vodka", "hands": None, "matches": 40, "cards": True}
HOLDING = {"game": "vodka", "holding": "Ks Kd", "seat": 1, "rules": {"bonus": 5}}
POSITION = {"game": None, "position": rulebook.find("vodka").page.with_name("position.toml")}


@pytest.mark.parametrize("settings", [{}, MATCHES, HOLDING, POSITION, {"hands": 1}])
def test_a_stored_run_is_the_run(tmp_path, settings):
    with short_chunks():
        kept = run(out := tmp_path / "é ♥" / "run", **settings)
    plain, loaded = run(**settings), simlib.load(out)
    assert isinstance(loaded, type(plain))
    stored = re.sub(r"The others' cards .*?\.\n", "", repr(kept), flags=re.DOTALL)
    assert (loaded.to_json(), repr(loaded)) == (kept.to_json(), stored)
    for one in (kept, loaded):
        assert_same_rows(one, plain)
        assert one.replay(one.n - 1).transcript == plain.replay(one.n - 1).transcript
    assert command_line.run(f"replay '{out}' 0").out.strip() == plain.replay(0).transcript


def test_other_tools_read_a_tables_folder(tmp_path):
    with short_chunks():
        kept = run(tmp_path, **MATCHES)
    for name in ("hands", "matches"):
        expected, folder = getattr(kept, name), tmp_path / name
        assert len(list(folder.iterdir())) > 1
        pd.testing.assert_frame_equal(pd.read_parquet(folder), expected)
        assert pl.read_parquet(folder).to_dict(as_series=False) == expected.to_dict("list")
        rows = duckdb.read_parquet(str(folder / "*.parquet")).fetchall()
        assert rows == list(expected.itertuples(index=False, name=None))
    kinds = pd.read_parquet(tmp_path / "hands").dtypes.astype(str)
    assert list(kinds[["player", "score", "outcome"]]) == ["int8", "int32", "category"]


def test_cards_are_spelt_in_both_words():
    masks = pd.DataFrame([[0, 0], [5, 0], [-(2**63), 2**13 + 1], [0, 0]]).to_numpy()
    expected = [[], [0, 2], [63, 64, 77], []]
    spelt = frames._card_names_column(masks, TAROT.names).to_pylist()
    assert spelt == [" ".join(TAROT.names[card] for card in cards) for cards in expected]


@pytest.mark.parametrize("keep", [False, True])
def test_batches_are_the_rows_in_order(tmp_path, monkeypatch, keep):
    monkeypatch.setattr(parts, "GROUP_ROWS", 50)
    monkeypatch.setattr(writer, "PART_ROWS", 200)
    monkeypatch.setattr("simlib.commands.simulate.KEPT_BYTES", 0)
    result = run(tmp_path if keep else None, **MATCHES)
    for name in ("hands", "matches"):
        batches = list(result.batches(name))
        assert len(batches) > 1 and sum(rows["match"].nunique() for rows in batches) == 40
        pd.testing.assert_frame_equal(pd.concat(batches, ignore_index=True), getattr(result, name))
    with pytest.raises(InputError, match="unknown table 'matches'"):
        run().batches("matches")


@pytest.mark.parametrize("keep", [False, True])
def test_rows_that_would_not_fit_are_refused(tmp_path, monkeypatch, keep):
    result = run(tmp_path if keep else None)
    monkeypatch.setattr(
        free_memory.psutil, "virtual_memory", lambda: SimpleNamespace(available=1000)
    )
    with pytest.raises(InputError, match=r"300 hands need .*batches.*DuckDB"):
        _ = result.hands
    assert sum(map(len, result.batches())) == 600


def test_a_containers_limit_counts(tmp_path, monkeypatch):
    monkeypatch.setattr(free_memory, "_GROUPS", tmp_path)
    (tmp_path / "memory.stat").write_text("anon 400\nfile 9000\n")
    (tmp_path / "memory.max").write_text("1000\n")
    assert free_memory.free_memory() == 600
    (tmp_path / "memory.max").write_text("max\n")
    assert free_memory.free_memory() > 1000


def test_a_summary_reads_no_rows_and_plays_none(tmp_path, monkeypatch):
    expected = run(tmp_path).table
    monkeypatch.delattr(parts, "read")
    with watching() as played:
        assert simlib.load(tmp_path).table.equals(expected)
    assert not played


def test_load_needs_neither_the_game_nor_the_users_file(tmp_path):
    (bot := tmp_path / "bot.py").write_text(BOT)
    kept = run(out := tmp_path / "run", strategies=[f"{bot}:fickle:whim=0.6", "random"])
    bot.write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    loaded = simlib.load(out)
    assert_same_rows(loaded, kept)
    with pytest.raises(InputError, match=r"supply it with --strategy FILE\.py:fickle"):
        loaded.replay(3)
    (moved := tmp_path / "moved.py").write_text(BOT)
    assert loaded.replay(3, f"{moved}:fickle").transcript == kept.replay(3).transcript
    moved.write_text(BOT.replace("< whim", "> whim"))
    with pytest.raises(InputError, match=r"plays differently.*your strategy as it was"):
        simlib.replay(out, 3, strategies=f"{moved}:fickle")

    with manifest(out) as entries:
        entries["strategies"][0].update(source=None, name=f"{bot}:fickle")
    with pytest.raises(InputError, match="unknown strategy"):
        simlib.replay(out, 3)
    with manifest(out) as entries:
        entries["game"] = "whist"
    assert_same_rows(simlib.load(out), kept)
    with pytest.raises(InputError, match="'whist', which is not installed"):
        simlib.replay(out, 3)
    assert not (tmp_path / "ran").exists()


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege")
@pytest.mark.parametrize("name", ["_manifest.json", "hands", parts.part_name("hands", 0)])
def test_no_link_is_followed(tmp_path, name):
    run(out := tmp_path / "run")
    (out / name).rename(outside := tmp_path / "outside")
    (out / name).symlink_to(outside)
    with pytest.raises(InputError, match="link"):
        simlib.load(out)
    if "part" not in name:
        with refused(tmp_path, "link"):
            run(out, 400)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"format": 4}, "format 4.*upgrade"),
        ({"format": None}, "names no format"),
        ({"seed": -1}, "damaged.*seed"),
        ({"players": 3}, "damaged.*do not fit"),
        ({"tables": {"../hands": []}}, "damaged.*tables"),
        ({"chunks": [{"first": "../x"}]}, "damaged.*chunks.0.first"),
        ("{", "damaged.*not JSON"),
        pytest.param("[" * 100_000, "damaged.*not JSON", id="deep"),
    ],
)
def test_a_bad_manifest_is_refused(tmp_path, change, reason):
    run(tmp_path)
    path = tmp_path / "_manifest.json"
    if not isinstance(change, str):
        change = json.dumps({**json.loads(path.read_text()), **change})
    path.write_text(change)
    for attempt in (simlib.load, run):
        with refused(tmp_path, reason):
            attempt(tmp_path)


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("replay", "give a stored run and a number"),
        ("replay run", "give a stored run and a number"),
        ("replay run 300", "from 0 to 299, not '300'"),
        ("replay run 1 --seed 2", "its own rules and seed"),
        ("replay run 1 --strategy search:policy=random --position x", "not both"),
        ("replay nowhere 1", "no stored run in 'nowhere'"),
        ("replay . 1", "not a stored run"),
        ("simulate winnow --out ''", "must be a path"),
        ("simulate winnow --out run/_manifest.json", "cannot read a run"),
    ],
)
def test_bad_input(tmp_path, monkeypatch, line, reason):
    monkeypatch.chdir(tmp_path)
    run("run")
    code, out, err = command_line.run(line)
    assert (code, out) == (2, "") and reason in err
