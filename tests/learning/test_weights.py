"""Weights files, and `master`, wherever a strategy can be named."""

import io
import json
import pickle
import shutil
import struct
import tracemalloc
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import simlib
from benchmarks.store import dask
from simlib import rulebook
from simlib.authoring import field
from simlib.core import wide
from simlib.core.setup import Setup
from simlib.engine.stepper import Stepper
from simlib.inputs.archives import pack_archive, unpack_archive
from simlib.learning.network.weights_file import master_of, read_weights
from simlib.rulebook.winnow.solver import Solver
from simlib.strategies.spec import read_strategy
from tests import command_line
from tests.release.kit import released_master
from tests.runs.kit import assert_same_rows, refused

# Never make these again: users have files just like them.
FIXTURE = Path(__file__).with_name("format-1")


@pytest.fixture(autouse=True)
def mine(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Path(shutil.copy(rulebook.find("avinas").page.with_name("master.npz"), "Mine.npz"))


def rewrite(path, change=lambda about, tables: None):
    about, tables = unpack_archive(path.name, path.read_bytes())
    change(about, tables)
    path.write_bytes(pack_archive(about, tables))


def run(strategy, **changes):
    return simlib.simulate(
        "avinas", strategies=[strategy, "expert"], **{"hands": 200, "seed": 1} | changes
    )


def scores(strategy, **changes):
    return run(strategy, **changes).hands["score"].tolist()


@pytest.mark.parametrize("name", rulebook.GAMES)
def test_each_master_is_small_and_the_released_one_keeps_its_moves(name):
    game, expected = rulebook.find(name), json.loads((FIXTURE / "masters.json").read_text())
    assert game.page.with_name("master.npz").stat().st_size < 1_000_000
    assert master_of(game).about.command.startswith(f"simlib train {name} --")
    settings = {
        "strategies": [str(released_master(name)), "expert"],
        "seed": 7,
        "rules": game.contest_rules,
    }
    played = simlib.simulate(name, matches=20, **settings)
    assert [played.decisions, int(played.hands["score"].abs().sum())] == expected[name]


@pytest.mark.slow
def test_a_network_from_before_its_game_had_features_can_be_trained_further():
    simlib.train("winnow", start=released_master("winnow"), hands=320, seed=1, out="more.npz")
    names = [read_weights(one).about.view_names for one in ("more.npz", released_master("winnow"))]
    assert names[0] == names[1] != master_of(rulebook.find("winnow")).about.view_names


def test_scribblages_solution_keeps_its_moves():
    played = simlib.simulate("scribblage", matches=20, strategies="master,expert", seed=7)
    assert [played.decisions, int(played.hands["score"].abs().sum())] == [1101, 4633]


def test_a_run_of_an_older_master_opens_and_says_why_it_cannot_be_replayed(tmp_path, monkeypatch):
    with monkeypatch.context() as older:
        older.setattr("simlib.strategies.spec.with_solution", lambda game, network: network)
        simlib.simulate("scribblage", hands=50, strategies="master", seed=1, out=tmp_path / "run")
    run = simlib.load(tmp_path / "run")
    assert len(run.hands) == 100
    with pytest.raises(simlib.InputError, match=r"that needs the simlib .* `master` may have impr"):
        run.replay(3)


@pytest.mark.parametrize("name", ["avinas", "vodkapolis"])
def test_master_beats_expert(name):
    assert simlib.compare(name, "master", "expert", matches=400, seed=1000).verdict == "first"


@pytest.mark.parametrize(("draw", "solved_from"), [("reusable", 0), ("open", 9)])
def test_winnows_master_plays_the_solution(draw, solved_from):
    game = rulebook.find("winnow")
    setup, mind = (
        Setup.of(game, {"draw": draw, "opening": 2}),
        read_strategy(game, "master").mind(game),
    )
    solver = Solver()
    for seed in range(4):
        table = Stepper(setup, [mind, mind], seed)
        table.deal()
        while not table.over:
            move, public = table.choose(), table.state.public
            if public.turns >= max(solved_from, 2):
                values, _ = solver.margins(public, wide.members(public.unspent), 10**9)
                assert values[move] == max(values.values())
            table.play(move)


@pytest.mark.parametrize("game", ["kuhn"], indirect=True)
def test_a_file_of_format_1_opens_and_plays_the_same_once_the_game_has_gained_a_field(game):
    def play():
        strategies = [str(FIXTURE / "kuhn.npz"), "random"]
        return (
            simlib.simulate(game, hands=300, strategies=strategies, seed=1).hands["score"].tolist()
        )

    assert play() == json.loads((FIXTURE / "kuhn-scores.json").read_text())
    before, found = play(), rulebook.find(game)
    public = type("Public", (found.layout.public,), {"spare": field("Nothing yet")})
    simlib.register(replace(found, layout=replace(found.layout, public=public)))
    assert play() == before


def test_a_file_plays_as_the_master_that_it_copies(mine):
    assert scores("Mine.npz") == scores(mine) == scores("master") != scores("expert")
    for search in ("search:rollouts=8:policy={}", "search:rollouts=8:opponents={}"):
        assert scores(search.format(mine), hands=6) == scores(search.format("master"), hands=6)
    table = simlib.table("avinas")
    table.play(table.choose("Mine.npz"))
    settings = {"position": table.record(table.turn), "effort": "quick", "seed": 1}
    pd.testing.assert_frame_equal(
        *(simlib.advise(strategy=s, **settings).table for s in (mine, "master"))
    )


def test_stored_runs_and_clusters(mine, tmp_path):
    for strategy in ("Mine.npz", "master"):
        run(strategy, out=f"run-{strategy}")
    with dask(tmp_path) as cluster:
        cluster.worker()
        longer = run("Mine.npz", hands=900, out="run-Mine.npz", scheduler=cluster.address)
    assert_same_rows(longer, run("Mine.npz", hands=900))
    moves = simlib.replay("run-master", 5).table["move"].tolist()
    assert simlib.replay("run-Mine.npz", 5, strategies="Mine.npz").table["move"].tolist() == moves
    with pytest.raises(simlib.InputError, match=r"--strategy Mine\.npz"):
        simlib.replay("run-Mine.npz", 5)
    rewrite(mine, lambda about, tables: about.update(margin=0.0301))
    with refused(tmp_path / "run-Mine.npz", "holds a run with strategy"):
        run("Mine.npz", hands=1000, out="run-Mine.npz")


@pytest.mark.slow
def test_a_batch_and_a_study_notice_new_weights(mine):
    Path("recipe.toml").write_text(
        '[[run]]\ncommand = "compare"\ngame = "avinas"\n'
        'first = "Mine.npz"\nsecond = "expert"\nhands = 500'
    )

    def figures():
        seats = simlib.study("avinas", "seats", strategy="Mine.npz", effort="quick").table
        return simlib.batch("recipe.toml", out="out", seed=1).table["value"][0], seats.iloc[0, 1]

    before = figures()
    rewrite(mine, lambda about, tables: about.update(margin=None))
    after = figures()
    assert before[0] > 0 == after[0] and before[1] != after[1]


def test_under_other_rules_it_says_so():
    assert (
        "trained with" not in command_line.run("simulate avinas --hands 9 --strategy Mine.npz").err
    )
    ran = command_line.run("simulate avinas --hands 9 --strategy Mine.npz --rule false_bids=false")
    assert ran.code == 0 and "Mine.npz was trained with false_bids=true" in ran.err


class Trap:
    def __reduce__(self):
        return Path("sprung").touch, ()


def with_member(path, name, content):
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)


def pickled_array():
    np.save(content := io.BytesIO(), np.array([Trap()]), allow_pickle=True)
    return content.getvalue()


def flipped(content):
    return content[:50_000] + bytes([content[50_000] ^ 1]) + content[50_001:]


DAMAGE = {
    "is damaged": [
        lambda path: path.write_bytes(b""),
        lambda path: path.write_bytes(path.read_bytes()[:-100]),
        lambda path: path.write_bytes(flipped(path.read_bytes())),
        lambda path: path.write_bytes(pickle.dumps(Trap())),
        lambda path: with_member(path, "more.npy", pickled_array()),
        lambda path: np.savez(path, weights=np.zeros(3)),
        lambda path: rewrite(path, lambda about, tables: about.pop("game")),
        lambda path: rewrite(path, lambda about, tables: about["view_names"].pop()),
        lambda path: rewrite(path, lambda about, tables: tables.pop("bias")),
        lambda path: rewrite(path, lambda about, tables: tables["bias"].fill(np.nan)),
    ],
    "unpacks to over": [lambda path: with_member(path, "more.npy", bytes(201_000_000))],
    "upgrade simlib": [lambda path: rewrite(path, lambda about, tables: about.update(encoder=2))],
    "trained for vodka": [
        lambda path: rewrite(path, lambda about, tables: about.update(game="vodka"))
    ],
    "another version": [
        lambda path: rewrite(path, lambda about, tables: about.update(teacher="sage"))
    ],
    "cannot read": [Path.unlink],
}


@pytest.mark.parametrize(
    ("reason", "damage"), [(key, one) for key in DAMAGE for one in DAMAGE[key]]
)
def test_a_bad_file_is_refused_and_runs_nothing(mine, reason, damage):
    read_weights(mine)
    damage(mine)
    with pytest.raises(simlib.InputError, match=reason):
        run("Mine.npz")
    assert not Path("sprung").exists()


def npy_header(shape):
    header = {"descr": "|u1", "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(file := io.BytesIO(), header)
    return file.getvalue()


BOMB = 40_000_000
BOMBS = {
    "bzip2": (zipfile.ZIP_BZIP2, npy_header((10,))),
    "lzma": (zipfile.ZIP_LZMA, npy_header((10,))),
    "no array": (zipfile.ZIP_DEFLATED, b""),
    "long header": (zipfile.ZIP_DEFLATED, b"\x93NUMPY\x02\x00" + struct.pack("<I", BOMB)),
    "large shape": (zipfile.ZIP_DEFLATED, npy_header((10 * BOMB,))),
}


def peak_memory_of_refusing(content):
    Path("bomb.npz").write_bytes(content)
    tracemalloc.start()
    try:
        with pytest.raises(simlib.InputError, match="is damaged"):
            read_weights("bomb.npz")
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(("method", "start"), BOMBS.values(), ids=BOMBS)
def test_a_member_that_lies_about_its_size_is_never_unpacked(method, start):
    with zipfile.ZipFile(content := io.BytesIO(), "w", method) as archive:
        archive.writestr("about.npy", start + bytes(BOMB))
        archive.getinfo("about.npy").file_size = 1000
    assert peak_memory_of_refusing(content.getvalue()) < BOMB / 10


def test_nor_is_a_description_or_a_directory_that_would_swell_in_memory():
    assert peak_memory_of_refusing(pack_archive({"game": [[]] * 10**6}, {})) < BOMB / 10
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for number in range(20_000):
            archive.writestr(str(number), b"")
    assert peak_memory_of_refusing(content.getvalue()) < BOMB / 10
