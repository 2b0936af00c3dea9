"""Resuming and extending: after a kill, a full disk, damage, or a change of code."""

import os
import random
import signal
import sys
from dataclasses import replace

import pandas as pd
import pytest

import simlib
from benchmarks.store import checksums, command, interrupted, stored
from simlib import InputError, rulebook
from simlib.compiler.fingerprint import Fingerprint
from simlib.core.game import Parameter
from simlib.runs.job import Job
from simlib.runs.store import parts, resuming
from simlib.runs.store.folder import Folder
from tests import command_line
from tests.runs.kit import (
    BOT,
    assert_same_rows,
    contents,
    manifest,
    refused,
    release,
    run,
    short_chunks,
    watching,
)

posix = pytest.mark.skipif(os.name != "posix", reason="it needs signals and limits")
HASTY = """
import sys, time
from simlib.cli.main import main
from simlib.runs import simulation as simulate
from simlib.runs.store import resuming
resuming.LONGEST = 0.02
simulate._PIECE_ROWS = 2000
play = simulate.Simulation.run
simulate.Simulation.run = lambda *order: time.sleep(0.01) or play(*order)
main()
"""


def test_only_what_is_missing_is_played(tmp_path):
    seed = run(tmp_path, 300, seed=None).seed
    before = contents(tmp_path)
    with watching() as played:
        run(tmp_path, 300, seed=None)
        assert not played and contents(tmp_path) == before
        longer = run(tmp_path, 500, seed=None, strategies=" Greedy , random", workers=2)
    assert sorted(played) == list(range(300, 500))
    assert_same_rows(longer, run(hands=500, seed=seed))
    name = parts.part_name("hands", 0)
    assert contents(tmp_path)[name] == before[name]


@pytest.mark.parametrize("fewer", [1, 299, 300, 420])
def test_a_smaller_count_loses_nothing(tmp_path, fewer):
    run(tmp_path, 300), run(tmp_path, 500)
    before = contents(tmp_path)
    assert_same_rows(run(tmp_path, fewer), run(hands=fewer))
    assert contents(tmp_path) == before and simlib.load(tmp_path).n == 500


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"game": "vodka"}, "game 'winnow', not 'vodka'"),
        ({"seed": 6}, "seed 5, not 6"),
        ({"rules": {"opening": 2}}, "rule opening 0, not 2"),
        ({"strategies": "random,greedy"}, "strategy 'greedy', not 'random'"),
        ({"hands": None, "matches": 400}, "unit 'hands', not 'matches'"),
        ({"cards": True}, "cards False, not True"),
    ],
)
def test_another_run_is_refused(tmp_path, change, reason):
    run(tmp_path)
    with refused(tmp_path, reason):
        run(tmp_path, **change)


@pytest.mark.slow
def test_a_users_strategy_is_known_by_its_source(tmp_path):
    for name in ("bot.py", "moved.py"):
        (tmp_path / name).write_text(BOT)
    first, moved = (f"{tmp_path / name}:fickle" for name in ("bot.py", "moved.py"))
    run(out := tmp_path / "run", strategies=first)
    longer = run(out, 400, strategies=f"{moved}:whim=0.3")
    assert longer.n == 400 and set(longer.hands["strategy"]) == {first}
    with refused(out, "whim=0.3.*not.*whim=0.4"):
        run(out, strategies=f"{first}:whim=0.4")
    (tmp_path / "bot.py").write_text(BOT.replace("<", "<="))
    with refused(out, "source.*not.*source"):
        run(out, strategies=first)


def test_a_folder_that_holds_something_else_is_left_alone(tmp_path):
    (tmp_path / "thesis.txt").write_text("mine")
    with refused(tmp_path, "not a stored run: it holds 'thesis.txt'"):
        run(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.txt"]


@pytest.mark.slow
def test_a_second_process_is_refused(tmp_path):
    run(tmp_path)
    before = contents(tmp_path)
    with Folder(tmp_path).lock():
        code, _, err = command_line.python("-m", "simlib", *command(400, tmp_path))
        assert simlib.load(tmp_path).n == 300
    assert code == 2 and "in use by another process" in err and contents(tmp_path) == before


def flipped(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 1
    path.write_bytes(data)


@pytest.mark.parametrize("table", ["hands", "matches"])
@pytest.mark.parametrize(
    ("harm", "word"),
    [(flipped, "damaged"), (lambda path: os.truncate(path, 9), "damaged"), (os.unlink, "missing")],
)
def test_a_bad_part_is_named_and_made_again(tmp_path, table, harm, word):
    for count in (10, 30, 40):
        run(tmp_path, None, matches=count)
    harm(tmp_path / (name := parts.part_name(table, 10)))
    for attempt in (simlib.load, lambda out: simlib.replay(out, 12)):
        with refused(tmp_path, f"{name} is {word}"):
            attempt(tmp_path)
    with watching() as played:
        run(tmp_path, None, matches=40)
    assert played == list(range(10, 30))
    assert_same_rows(simlib.load(tmp_path), run(None, None, matches=40))


@pytest.mark.parametrize("failing", range(14))
def test_a_disk_that_fills_at_any_write(tmp_path, failing):
    calls = iter(range(10**6))

    def fsync(descriptor):
        if next(calls) >= failing:
            raise OSError(28, "full")

    with short_chunks(), pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "fsync", fsync)
        with pytest.raises(InputError, match=r"cannot write.*space.*same command"):
            run(tmp_path, None, matches=50)
    assert not list(tmp_path.glob("_draft*"))
    if done := stored(tmp_path):
        assert_same_rows(simlib.load(tmp_path), run(None, None, matches=done))
        assert "Unfinished: 50 were asked for" in repr(simlib.load(tmp_path))
    assert_same_rows(result := run(tmp_path, None, matches=50), run(None, None, matches=50))
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "hands"), result.hands)


@pytest.mark.slow
@posix
def test_a_real_limit_on_writing(tmp_path):
    run(tmp_path, strategies="random", seed=1)
    limited = "import resource as r; r.setrlimit(r.RLIMIT_FSIZE, (20_000, 20_000))\n"
    main = "from simlib.cli.main import main; main()"
    code, out, err = command_line.python("-c", limited + main, *command(200_000, tmp_path))
    assert (code, out) == (2, "") and "cannot write" in err and "Traceback" not in err
    assert simlib.load(tmp_path).n >= 300
    settings = {"hands": 200_000, "strategies": "random", "seed": 1}
    assert checksums(run(tmp_path, **settings)) == checksums(run(**settings))


@pytest.mark.slow
@posix
def test_kills_and_ctrl_c_change_nothing(tmp_path):
    dice, arguments = random.Random(3), ["-c", HASTY, *command(10**7, tmp_path)]
    for how in (signal.SIGKILL, signal.SIGINT, signal.SIGKILL):
        assert interrupted(arguments, tmp_path, how, dice.uniform(0.1, 0.3))
    settings = {"hands": stored(tmp_path) + 5000, "strategies": "random", "seed": 1}
    resumed, unbroken = run(tmp_path, **settings), run(**settings)
    assert_same_rows(resumed, unbroken)
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "hands"), unbroken.hands)


def test_ctrl_c_keeps_the_chunk_under_way(tmp_path, monkeypatch):
    play = Job.play

    def impatient(job, span, halt):
        if span.start >= 200:
            raise KeyboardInterrupt
        return play(job, span, halt)

    monkeypatch.setattr(Job, "play", impatient)
    with pytest.raises(KeyboardInterrupt):
        run(tmp_path, 10**6)
    assert simlib.load(tmp_path).n >= 200


@pytest.mark.slow
@pytest.mark.parametrize(("addition", "same"), [("# A comment.", True), ("UNUSED = 1", False)])
def test_a_release_that_plays_the_same_resumes(tmp_path, addition, same):
    run(out := tmp_path / "run", strategies="random", seed=1)
    release(tmp_path, "runs/job.py", addition)
    with manifest(out) as before:
        pass
    assert command_line.python("-m", "simlib", *command(400, out), cwd=tmp_path).code == 0
    with manifest(out) as after:
        (code,) = {chunk["code"] for chunk in after["chunks"]}
    assert (code == before["chunks"][0]["code"]) == same
    unbroken = run(hands=400, strategies="random", seed=1)
    assert_same_rows(simlib.load(out), unbroken)
    assert simlib.replay(out, 350).transcript == unbroken.replay(350).transcript


def tamper(monkeypatch, change):
    """As if a later release let `change(rows)` alter what the engine wrote."""
    play = Job.play

    def altered(job, span, halt):
        for rows in play(job, span, halt):
            change(rows)
            yield rows

    monkeypatch.setattr(Job, "play", altered)
    monkeypatch.setattr(resuming, "code_of", lambda *_: Fingerprint("later"))


def test_one_hand_that_goes_another_way_is_enough(tmp_path, monkeypatch):
    def change(rows):
        if 4000 in rows.span:
            rows.hands["score"][4000 - rows.span.start] += 1

    run(tmp_path, 5000)
    tamper(monkeypatch, change)
    with pytest.raises(InputError, match=r"plays differently.*hands \d+ to \d+.*simlib 0\."):
        run(tmp_path, 6000)
    assert simlib.load(tmp_path).n == 5000
    for unit in (4000, 4100):
        with refused(tmp_path, "plays differently"):
            simlib.replay(tmp_path, unit)
    assert simlib.replay(tmp_path, 9).transcript == run().replay(9).transcript


def test_rows_in_another_order_are_noticed_though_the_tally_is_the_same(tmp_path, monkeypatch):
    def change(rows):
        if rows.span.start > 128:
            rows.hands[:] = rows.hands[::-1].copy()

    monkeypatch.setattr(resuming, "SHORTEST", 60)
    run(tmp_path, 5000)
    tamper(monkeypatch, change)
    with refused(tmp_path, "plays differently"):
        run(tmp_path, 6000)


def test_other_cards_are_noticed_though_the_rows_are_the_same(tmp_path, monkeypatch):
    run(tmp_path)
    tamper(monkeypatch, lambda rows: rows.cards.fill(1))
    for attempt in (lambda: run(tmp_path, 400), lambda: simlib.replay(tmp_path, 0)):
        with refused(tmp_path, "the first deals go another way"):
            attempt()


@pytest.mark.slow
def test_a_change_in_a_users_other_module_is_checked(tmp_path, monkeypatch):
    (tmp_path / "bot.py").write_text("from whims import WHIM\n" + BOT.replace("< whim", "< WHIM"))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def with_whim(whim, hands):
        (tmp_path / "whims.py").write_text(f"WHIM = {whim}")
        try:
            run(tmp_path / "run", hands, strategies=f"{tmp_path}/bot.py:fickle")
        finally:
            del sys.modules["whims"]

    with_whim(0.0, 20_000)
    with pytest.raises(InputError, match=r"plays differently from this \(hands"):
        with_whim(0.00005, 30_000)  # too rare for the probe


def test_a_game_may_gain_options_and_facts_and_change_defaults(tmp_path, monkeypatch):
    expected = run(tmp_path).replay(7).transcript
    with manifest(tmp_path) as entries:
        del entries["rules"]["opening"]
    assert run(tmp_path, 400).n == 400
    with refused(tmp_path, "rule opening 0, not 1"):
        run(tmp_path, rules={"opening": 1})

    game = rulebook.find("winnow")
    careful = replace(game.strategies["greedy"], parameters={"care": Parameter(1, 0, 9, "")})
    monkeypatch.setitem(game.strategies, "greedy", careful)
    assert run(tmp_path, 500).n == 500
    with manifest(tmp_path) as entries:
        entries["strategies"][0]["parameters"] = {"care": 2}
    with refused(tmp_path, "'greedy:care=2', not 'greedy:care=1'"):
        run(tmp_path, 600)

    columns_of = resuming.columns_of
    more = lambda job: {"hands": columns_of(job)["hands"] * 2}  # noqa: E731
    monkeypatch.setattr(resuming, "columns_of", more)
    with refused(tmp_path, "records other facts"):
        run(tmp_path, 600, strategies="greedy:care=2,random")
    assert simlib.replay(tmp_path, 7).transcript == expected
