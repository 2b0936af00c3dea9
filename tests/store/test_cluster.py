"""Against a real Dask scheduler and workers, on loopback."""

import socket
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import simlib
from benchmarks.store import checksums, dask, stored, until
from simlib import InputError, StrategyError
from simlib.runs.cluster import pool as clusters
from simlib.runs.jobs import simulate
from tests import cli
from tests.store.kit import BOT, assert_same_rows, release, run, short_chunks, untimed, watching

kit = simlib.toolkit("winnow")
greedy = kit.greedy


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with dask(tmp_path_factory.mktemp("dask")) as running:
        running.worker(threads=2)
        yield running


def test_a_cluster_gives_the_same_rows(cluster, tmp_path):
    settings = {"hands": None, "matches": 200, "cards": True}
    with watching() as played:
        far = run(scheduler=cluster.address)
    assert not played
    assert_same_rows(far, run())
    assert_same_rows(run(tmp_path, scheduler=cluster.client, **settings), run(**settings))
    assert cluster.client.status == "running"


@pytest.mark.parametrize(
    "line",
    [
        "odds vodka --hands 1e5",
        "compare winnow greedy random --hands 300 --out run",
        "compare winnow greedy --versus-rule runs=consecutive --matches 50",
        "tournament winnow greedy random --matches 50",
    ],
)
def test_each_command_gives_the_same(cluster, tmp_path, monkeypatch, line):
    monkeypatch.chdir(tmp_path)
    line += " --seed 4 --workers 1 --json"
    far = cli.run(f"{line} --scheduler {cluster.address}").json
    assert far["rows"] == cli.run(line.replace("--out run", "")).json["rows"]


def test_a_file_goes_as_text_and_is_run_once_a_worker(cluster, tmp_path):
    count = f"print(file=open({str(tmp_path / 'runs')!r}, 'a'), flush=True)"
    (tmp_path / "bot.py").write_text(BOT + count)
    settings = {"generations": 1, "hands": 30, "seed": 1, "workers": 1}
    far = simlib.tune("winnow", f"{tmp_path}/bot.py:fickle", scheduler=cluster.client, **settings)
    assert (tmp_path / "runs").read_text() == "\n" * 2  # here, and on the worker
    assert untimed(far) == untimed(simlib.tune("winnow", f"{tmp_path}/bot.py:fickle", **settings))


def test_functions_and_their_modules_need_no_shared_disk(cluster, tmp_path):
    def mostly(public, private, moves, mind):
        return greedy(public, private, mind) if kit.chance(mind) < share else moves[0]

    share = 0.8
    (tmp_path / "habits.py").write_text("WHIM = 0.4")
    (tmp_path / "bot.py").write_text("import habits\n" + BOT.replace("< whim", "< habits.WHIM"))
    strategies = [mostly, f"{tmp_path}/bot.py:fickle"]
    assert_same_rows(
        run(strategies=strategies, scheduler=cluster.client), run(strategies=strategies)
    )
    assert "plain Python" not in cluster.log.read_text()


def test_a_strategys_fault_comes_home(cluster):
    with pytest.raises(StrategyError, match=r"illegal move 127 at seat 0 in hand 0"):
        run(strategies=lambda public, private, moves, mind: 127, scheduler=cluster.client)


def test_a_killed_worker_changes_nothing(cluster, tmp_path, monkeypatch):
    monkeypatch.setattr(simulate, "_PIECE_ROWS", 4000)
    doomed, hands = cluster.worker(), 80_000
    with short_chunks(), ThreadPoolExecutor(1) as pool:
        far = pool.submit(run, tmp_path, hands, scheduler=cluster.address)
        until(lambda: stored(tmp_path) > 5000 or far.done())
        cluster.kill(doomed)
        assert not far.done()
    assert checksums(far.result()) == checksums(run(hands=hands))


@pytest.mark.parametrize(
    ("file", "addition", "reason"),
    [
        ("__init__.py", '__version__ = "0.0.1"', r"has simlib 0\.0\.1, and this is version"),
        ("__init__.py", "raise ImportError", "has no simlib"),
        ("runs/job.py", "OTHER = 1", "other code for winnow"),
    ],
)
def test_a_worker_of_another_version_is_refused(cluster, tmp_path, file, addition, reason):
    stranger = cluster.worker(PYTHONPATH=release(tmp_path, file, addition))
    try:
        with pytest.raises(InputError, match=rf"worker at tcp://127\.0\.0\.1:\d+ .*{reason}"):
            run(tmp_path / "run", scheduler=cluster.address)
    finally:
        cluster.kill(stranger)
    assert not stored(tmp_path / "run")


def test_no_workers_and_then_no_scheduler(tmp_path, monkeypatch):
    monkeypatch.setattr(clusters, "CONNECT_SECONDS", 1)
    with dask(tmp_path) as failing, ThreadPoolExecutor(1) as pool:
        with pytest.MonkeyPatch.context() as patch, pytest.raises(InputError, match="no worker"):
            patch.setattr(clusters, "PATIENCE", 0.3)
            run(scheduler=failing.client)
        failing.worker()
        failing.client.close()
        far = pool.submit(run, out := tmp_path / "run", 10**9, scheduler=failing.address)
        until(lambda: stored(out) or far.done())
        failing.scheduler.kill()
        with pytest.raises(InputError, match="lost the Dask scheduler"):
            far.result()
    hands = stored(out) + 100
    assert checksums(run(out, hands)) == checksums(run(hands=hands))


def test_an_unreachable_scheduler(monkeypatch):
    monkeypatch.setattr(clusters, "CONNECT_SECONDS", 0.3)
    with socket.create_server(("127.0.0.1", 0)) as ours:
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
    with pytest.raises(InputError, match=f"cannot reach a Dask scheduler at '{address}'"):
        run(scheduler=address)


@pytest.mark.parametrize("scheduler", [" ", 8786])
def test_what_is_no_address(scheduler):
    with pytest.raises(InputError, match="must be a Dask Client or the address"):
        run(scheduler=scheduler)


def test_without_the_extra(cluster, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match=r"pip install .*\[cluster\]"):
        run(scheduler=cluster.address)
