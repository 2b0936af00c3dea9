"""Against a real Dask scheduler and workers, on loopback."""

import socket
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from dask import config
from distributed import Client, LocalCluster

import simlib
from benchmarks.store import checksums, dask, stored, until
from simlib import InputError, StrategyError
from simlib.runs import simulation
from simlib.runs.cluster import pool as clusters
from tests import command_line
from tests.runs.kit import BOT, assert_same_rows, release, run, short_chunks, untimed, watching

pytestmark = pytest.mark.slow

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
    far = command_line.run(f"{line} --scheduler {cluster.address}").json
    assert far["rows"] == command_line.run(line.replace("--out run", "")).json["rows"]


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
    monkeypatch.setattr(simulation, "_PIECE_ROWS", 4000)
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
    no_worker = "no worker for 0.3 s.*SIMLIB_WORKER_WAIT"
    with dask(tmp_path) as failing, ThreadPoolExecutor(1) as pool:
        with pytest.MonkeyPatch.context() as patch, pytest.raises(InputError, match=no_worker):
            patch.setenv("SIMLIB_WORKER_WAIT", "0.3")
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


def test_the_wait_must_be_a_number(cluster, monkeypatch):
    monkeypatch.setenv("SIMLIB_WORKER_WAIT", "soon")
    with pytest.raises(InputError, match=r"SIMLIB_WORKER_WAIT.* must be a number"):
        run(scheduler=cluster.client)


def test_an_adaptive_cluster_grows_from_no_workers_and_gives_the_same_rows(tmp_path):
    def slow(public, private, moves, mind):
        if not grown.exists():
            time.sleep(0.002)
        return moves[-1]

    grown = tmp_path / "grown"
    loopback = {"protocol": "tcp://", "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=0, threads_per_worker=1, processes=False, **loopback) as adaptive,
        Client(adaptive, set_as_default=False) as client,
        ThreadPoolExecutor(1) as pool,
    ):
        adaptive.adapt(minimum=0, maximum=2)
        far = pool.submit(run, hands=3000, strategies=slow, scheduler=client)
        until(lambda: len(client.nthreads()) == 2 or far.done())
        grown.touch()
        assert not far.done(), far.result()
        assert_same_rows(far.result(), run(hands=3000, strategies=slow))


def test_an_interrupt_frees_the_workers_from_a_strategy_that_loops(cluster, tmp_path, monkeypatch):
    def loops(public, private, moves, mind):
        while True:
            began.touch()

    def interrupted(pool, future):
        until(began.exists)
        raise KeyboardInterrupt

    began = tmp_path / "began"
    monkeypatch.setattr(clusters.ClusterPool, "prepare", lambda pool, work: None)
    monkeypatch.setattr(clusters.ClusterPool, "_result", interrupted)
    with pytest.raises(KeyboardInterrupt) as held:  # as a notebook holds the traceback
        run(strategies=loops, scheduler=cluster.client)
    until(
        lambda: (
            not any(cluster.client.run(lambda dask_worker: len(dask_worker.active_keys)).values())
        )
    )
    assert held.traceback and not any(cluster.client.processing().values())


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({}, "ca-file is not set"),
        ({"ca-file": __file__}, "client.cert is not set"),
        ({"ca-file": "no-such.pem"}, "ca-file is 'no-such.pem', which is not a file"),
    ],
)
def test_tls_without_certificates_says_what_is_missing(cluster, settings, reason):
    settings = {f"distributed.comm.tls.{name}": value for name, value in settings.items()}
    with config.set(settings), pytest.raises(InputError, match=f"needs certificates.*{reason}"):
        run(scheduler=cluster.address.replace("tcp", "tls"))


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
