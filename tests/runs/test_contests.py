"""`compare`, `tournament` and `tune` keep their work too."""

import pandas as pd
import pytest

import simlib
from simlib import InputError, rulebook
from simlib.compiler.fingerprint import Fingerprint
from simlib.core.setup import Setup
from simlib.parallel.pool import Pool
from simlib.runs.duel import Duel
from simlib.runs.job import Job
from simlib.runs.store import resuming
from simlib.runs.store.folder import Folder
from simlib.runs.store.resumable_pool import ResumablePool
from simlib.strategies.spec import read_strategy
from tests import command_line
from tests.runs.kit import BOT, contents, manifest, refused, run, short_chunks, untimed, watching

SHARED = {"seed": 2, "workers": 1}


def compare(out=None, hands=400, second="random", **more):
    return simlib.compare("winnow", "greedy", second, hands=hands, out=out, **{**SHARED, **more})


@pytest.fixture(scope="module")
def commands(tmp_path_factory):
    (path := tmp_path_factory.mktemp("bot") / "bot.py").write_text(BOT)
    bot = read_strategy(rulebook.find("winnow"), f"{path}:fickle")
    return {
        "compare": compare,
        "lone deal": lambda out: compare(out, 1),
        "until decided": lambda out: compare(out, 10**6, until_decided=True),
        "rules": lambda out: compare(out, second=None, versus_rule={"runs": "consecutive"}),
        "tournament": lambda out: simlib.tournament(
            "winnow", ["random", "greedy", bot], matches=50, out=out, **SHARED
        ),
        "tune": lambda out, generations=2: simlib.tune(
            "winnow", bot, hands=20, generations=generations, out=out, **SHARED
        ),
    }


@pytest.mark.parametrize(
    "name", ["compare", "lone deal", "until decided", "rules", "tournament", "tune"]
)
def test_the_result_is_kept(tmp_path, commands, name):
    kept, plain = commands[name](tmp_path), commands[name](None)
    with watching() as played:
        again, loaded = commands[name](tmp_path), simlib.load(tmp_path)
    assert not played and untimed(kept) == untimed(plain) and type(loaded) is type(plain)
    for one in (again, loaded):
        assert (one.to_json(), repr(one)) == (kept.to_json(), repr(plain))
        pd.testing.assert_frame_equal(one.table, plain.table, check_exact=True)
    assert loaded._chart() == plain._chart()


@pytest.mark.parametrize("name", ["compare", "tournament", "tune"])
def test_an_interrupted_one_resumes(tmp_path, commands, name):
    with watching() as whole:
        expected = untimed(commands[name](None))
    calls, play = iter(range(10**6)), Duel.run

    def impatient(duel, span, halt):
        if span and next(calls) >= 5:
            raise KeyboardInterrupt
        return play(duel, span, halt)

    with short_chunks(), pytest.MonkeyPatch.context() as patch:
        patch.setattr(Duel, "run", impatient)
        with pytest.raises(KeyboardInterrupt):
            commands[name](tmp_path)
    with refused(tmp_path, "no result yet"):
        simlib.load(tmp_path)
    with watching() as rest:
        assert untimed(commands[name](tmp_path)) == expected
    assert 0 < len(rest) < len(whole)


def test_a_larger_count_extends_and_a_smaller_loses_nothing(tmp_path):
    compare(tmp_path, 400)
    with watching() as played:
        longer = compare(tmp_path, 600, seed=None)
    assert set(played) == set(range(400, 600)) and untimed(longer) == untimed(compare(None, 600))
    assert untimed(compare(tmp_path, 450)) == untimed(compare(None, 450))
    with watching() as played:
        assert compare(tmp_path, 600).to_json() == simlib.load(tmp_path).to_json()
    assert not played and simlib.load(tmp_path).n == 600


def test_more_generations_go_on_from_the_last(tmp_path, commands):
    commands["tune"](tmp_path, 2)
    with watching() as played:
        longer = commands["tune"](tmp_path, 3)
    assert min(played) == 40 and untimed(longer) == untimed(commands["tune"](None, 3))


def test_another_contest_is_refused(tmp_path, commands):
    compare(tmp_path)
    for attempt, reason in (
        (lambda: compare(tmp_path, second="greedy"), "strategy 'random', not 'greedy'"),
        (lambda: compare(tmp_path, seed=3), "seed 2, not 3"),
        (lambda: commands["rules"](tmp_path), r"strategies \['greedy', 'random'\], not"),
        (lambda: commands["tournament"](tmp_path), "command 'compare', not 'tournament'"),
        (lambda: run(tmp_path), "command 'compare', not 'simulate'"),
        (lambda: simlib.replay(tmp_path, 0), "holds no hands"),
    ):
        with refused(tmp_path, reason):
            attempt()


def test_changed_code_must_get_the_same(tmp_path, monkeypatch):
    expected = untimed(compare(tmp_path))
    monkeypatch.setattr(resuming, "code_of", lambda *_: Fingerprint("later"))
    with watching() as played:
        assert untimed(compare(tmp_path)) == expected
    assert set(played) == set(range(400))
    with manifest(tmp_path) as entries:
        entries["chunks"][0]["tally"][0] += 1
        entries["chunks"][0]["code"] = "earlier"
    with refused(tmp_path, "plays differently"):
        compare(tmp_path, 500)


@pytest.mark.parametrize("change", [{"table": 3}, {"keys": {"plot": 1}}, {"chart": {"kind": "os"}}])
def test_a_damaged_result_is_named_and_made_again(tmp_path, change):
    expected = compare(tmp_path).to_json()
    with manifest(tmp_path) as entries:
        entries["result"].update(change)
    with pytest.raises(InputError, match="damaged"):
        simlib.load(tmp_path)
    compare(tmp_path)
    assert simlib.load(tmp_path).to_json() == expected


def test_the_command_line(tmp_path):
    line = f"tournament winnow random greedy --hands 50 --workers 1 --json --out '{tmp_path}'"
    first, before = command_line.run(line).json, contents(tmp_path)
    assert command_line.run(line).json == first and contents(tmp_path) == before


def test_work_under_other_rules_is_kept_apart(tmp_path):
    game = rulebook.find("winnow")
    first, second = (read_strategy(game, name) for name in ("greedy", "random"))
    jobs = [
        Job.of_one_strategy(Setup.of(game, rules), second, 1, False)
        for rules in ({}, {"runs": "consecutive"})
    ]
    request, pool = resuming.StoredRequest("compare", jobs[0], [first, second]), Pool(1)
    with resuming.open_for_writing(folder := Folder(tmp_path), request, pool) as stored:
        kept = ResumablePool(folder, stored, request.code.digest, pool)
        through, direct = (
            [one.tally(Duel(job, first), range(200), int).tolist() for job in jobs]
            for one in (kept, pool)
        )
    assert through == direct and direct[0] != direct[1]
