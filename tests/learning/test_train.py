"""`train` on Kuhn poker, where the best reply is known."""

import shlex
import sys
from functools import partial
from pathlib import Path

import pandas as pd
import pytest

import simlib
from simlib.inputs.archives import pack_archive
from simlib.learning.network.weights_file import read_weights
from simlib.learning.training.files import TrainingFiles
from simlib.learning.training.rounds import Training
from tests import command_line
from tests.disk import watch_syncs

pytestmark = [pytest.mark.slow, pytest.mark.parametrize("game", ["kuhn"], indirect=True)]
# Against random play, the best responses win this much in the two seats together (OpenSpiel's
# nash_conv). A lead is one's chips less the other's, so it is also the mean lead.
BEST_LEAD = 11 / 12


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def train(game, out="mine.npz", **changes):
    return simlib.train(game, out=out, **{"hands": 20_000, "seed": 1} | changes)


def lead(game, first, second):
    table = simlib.compare(game, first, second, hands=200_000, seed=2).table
    return table.set_index("metric").loc["score_difference"]


def test_a_reply_to_random_play_is_the_best_response(game):
    result = train(game, against="random", hands=200_000)
    assert result.verdict == "better" and set(result.table["strategy"]) == {"mine.npz", "greedy"}
    found = lead(game, "mine.npz", "random")
    assert found.low < BEST_LEAD < found.high < found.low + 0.03
    assert lead(game, "greedy", "random").high < BEST_LEAD / 2


def test_headroom_finds_the_same(game):
    result = simlib.study(game, "headroom", strategy="random", effort="standard")
    row = result.table.set_index("reply").loc["solve against random"]
    assert row.low < BEST_LEAD < row.high < row.low + 0.03
    assert " gains " in result.answer and "Over whole matches" in result.answer
    assert result.table.set_index("reply").loc["train against random"].low > BEST_LEAD / 2
    assert "lower bound" in result.paragraphs[0] and result.verdict == "beatable"


def test_search_falls_short_of_the_best_reply_only_for_want_of_rollouts(game):
    """The best reply always bets. `search` keeps `greedy`'s check unless it is sure of that."""

    def first_moves(rollouts):
        strategies = [f"search:rollouts={rollouts}:opponents=random", "random"]
        moves = simlib.simulate(game, strategies=strategies, hands=200, seed=1, moves=True).moves
        return set(moves.query("step == 0")["move"])

    assert first_moves(100) == {"bet", "check"} and first_moves(3000) == {"bet"}


def test_headroom_offers_no_bound_where_nothing_can_be_won(game):
    simlib.solve(game, out="best.npz")
    result = simlib.study(game, "headroom", strategy="best.npz", effort="quick")
    assert result.verdict == "undecided" and result.answer.startswith("No reply was found")


def test_training_goes_on_from_a_file(game):
    train(game, "first.npz", against="random", hands=200_000)
    result = train(game, "more.npz", against="random", start="first.npz", hands=320)
    assert "--start first.npz" in result.command and "first.npz" in result.table["strategy"].values
    assert lead(game, "more.npz", "random").high > BEST_LEAD  # which so few hands could not teach
    with pytest.raises(simlib.InputError, match="start must be a trained network"):
        train(game, "other.npz", start="greedy")


def test_it_can_learn_a_value_for_a_search_to_stop_at(game):
    train(game, "plain.npz", hands=320)
    with pytest.raises(simlib.InputError, match=r"plain\.npz has none: .* train --value"):
        lead(game, "search:depth=1:policy=plain.npz", "random")
    assert "--value" in train(game, value=True, hands=320, against="random").command
    tables = [read_weights(name).tables for name in ("mine.npz", "plain.npz")]
    assert tables[0].keys() - tables[1].keys() == {f"value_{name}" for name in tables[1]}
    strategies = ["search:rollouts=20:depth=1:policy=mine.npz:opponents=unread", "random"]
    simlib.simulate(game, strategies=strategies, hands=50, seed=1, out="run")
    assert len(simlib.replay("run", 7, strategies="mine.npz").table)
    with pytest.raises(simlib.InputError, match="holds a run with strategy"):
        whole = [strategies[0].replace(":depth=1", ""), "random"]
        simlib.simulate(game, strategies=whole, hands=99, seed=1, out="run")


def test_self_play_beats_what_it_started_from_and_says_so(game):
    result = train(game)
    assert result.verdict == "better" and lead(game, "mine.npz", "greedy").low > 0
    assert result.curve["round"].tolist() == list(range(11)) and result.plot()
    assert [path.name for path in Path().iterdir()] == ["mine.npz"]


def test_where_no_match_can_be_won_it_keeps_its_teacher(game):
    result = train(game, "capped.npz", rules={"max_hands": 1}, hands=320)
    assert (result.verdict, result.round) == ("undecided", 0) and "plays as greedy" in repr(result)
    assert lead(game, "capped.npz", "greedy").value == 0


def same_weights(one, other):
    specs = [read_weights(name) for name in (one, other)]
    return specs[0].source == specs[1].source


def test_its_command_makes_it_again_with_any_workers(game):
    first = train(game, workers=2, rules={"match_hands": 3}, hands=None, minutes=0.02)
    Path("mine.npz").rename("first.npz")
    again = command_line.run(
        shlex.join(shlex.split(first.command)[1:]) + " --workers 1 --json"
    ).json
    assert same_weights("first.npz", "mine.npz")
    assert again["rows"] == first.table.to_dict("records")


def test_it_resumes_to_the_same_weights(game, monkeypatch):
    learn = partial(train, game, value=True)  # so that there is a value to resume too
    unbroken, save, rounds = learn("unbroken.npz"), TrainingFiles.save, []

    def interrupted(files, config, saved):
        save(files, config, saved)
        rounds.append(len(saved.curve) - 1)
        if len(rounds) == 4:
            raise KeyboardInterrupt

    monkeypatch.setattr(TrainingFiles, "save", interrupted)
    with pytest.raises(KeyboardInterrupt):
        learn()
    with pytest.raises(simlib.InputError, match=r"partial' holds training with seed 1, not 2"):
        learn(seed=2)
    resumed = learn(seed=None)
    assert rounds == list(range(1, 11)) and same_weights("unbroken.npz", "mine.npz")
    pd.testing.assert_frame_equal(resumed.curve, unbroken.curve)
    assert repr(learn()) == repr(resumed) and len(rounds) == 10


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"out": "mine"}, "like mine.npz"),
        ({"out": "notes.npz"}, "not written by simlib train"),
        ({"out": "notes.npz/mine.npz"}, "cannot write"),
        ({"hands": 640}, "with hands 320, not 640, which would be lost"),
        ({"against": "random"}, "with against None"),
        ({"minutes": 1}, "not both"),
        ({"value": True}, "with value False, not True"),
        (
            {"out": "new.npz", "against": lambda public, private, moves, mind: 3},
            "move 3 is illegal|illegal move 3",
        ),
    ],
)
def test_a_refusal_loses_nothing(game, changes, reason):
    train(game, hands=320)
    Path("notes.npz").write_text("mine")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    with pytest.raises(simlib.InputError, match=reason):
        train(game, **{"hands": 320} | changes)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_recipe_trains(game):
    Path("recipe.toml").write_text(
        '[[run]]\ncommand = "train"\ngame = "kuhn"\nhands = 20_000\nseed = 1'
    )
    assert simlib.batch("recipe.toml", dry_run=True).seconds > 0
    table = simlib.batch("recipe.toml", out="out").table
    assert table["value"].tolist() == train(game).table["value"].tolist()
    assert same_weights("mine.npz", Path("out", table["folder"][0], "kuhn-20000.npz"))


def contents():
    return {path: path.read_bytes() for path in Path().iterdir()}


@pytest.fixture
def quick(monkeypatch):
    """Any number of minutes is 320 hands."""
    monkeypatch.setattr("simlib.commands.train.hands_for_minutes", lambda *arguments: 320)


def cut_short(monkeypatch, game, **changes):
    save = TrainingFiles.save

    def interrupted(*arguments):
        save(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(TrainingFiles, "save", interrupted)
        train(game, **changes)


@pytest.mark.parametrize("is_finished", [True, False])
@pytest.mark.parametrize("trial", [{"hands": 320}, {"hands": None, "minutes": 0.1}])
def test_a_trial_is_never_taken_for_a_longer_training(game, quick, monkeypatch, trial, is_finished):
    if is_finished:
        train(game, **trial)
    else:
        cut_short(monkeypatch, game, **trial)
    before = contents()
    for minutes, asked in ((60, 60), (None, 10)):
        with pytest.raises(simlib.InputError, match=f"(320|0.1), not minutes {asked}.*be lost"):
            train(game, hands=None, minutes=minutes, seed=None)
    assert contents() == before
    again = train(game, **trial, seed=None)
    assert (again.n, again.seed) == (320, 1)
    assert repr(train(game, **trial)) == repr(train(game, hands=320)) == repr(again)


def test_a_file_that_does_not_say_its_minutes_is_not_taken_for_any(game, quick):
    """As those of 0.2.0 do not."""
    train(game, hands=None, minutes=0.1)
    weights = read_weights("mine.npz")
    about = weights.about.model_dump()
    del about["result"]["request"]["minutes"]
    Path("mine.npz").write_bytes(pack_archive(about, weights.tables))
    with pytest.raises(simlib.InputError, match="with hands 320, not minutes 60"):
        train(game, hands=None, minutes=60)


@pytest.mark.parametrize("length", ["", "minutes = 1"])
def test_a_recipe_resumes_its_timed_training(game, quick, monkeypatch, length):
    Path("recipe.toml").write_text(f'[[run]]\ncommand = "train"\ngame = "kuhn"\n{length}')
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(TrainingFiles, "finish", lambda *arguments: 1 / 0)
        simlib.batch("recipe.toml", out="out")
    monkeypatch.setattr(TrainingFiles, "save", lambda *arguments: pytest.fail("it began again"))
    assert set(simlib.batch("recipe.toml", out="out").table["n"]) == {320}


@pytest.mark.parametrize("against", [None, "random"])
def test_a_network_that_proves_worse_gives_way_to_its_teacher(game, monkeypatch, against):
    choose = Training._choose_best

    def unlucky(training, saved):
        """One that prefers the moves which it has learnt to be worst."""
        tables = dict(choose(training, saved)[0].tables)
        tables |= {name: -tables[name] for name in ("output", "direct")}
        return training._weights(tables, 0.0), 7

    monkeypatch.setattr(Training, "_choose_best", unlucky)
    result = train(game, against=against)
    assert (result.verdict, result.round) == ("undecided", 0)
    assert "Round 7 looked best, but did worse than greedy" in repr(result)
    assert read_weights("mine.npz").is_its_teacher and lead(game, "mine.npz", "greedy").value == 0
    leads = result.table.query("metric == 'score_difference'")["value"].tolist()
    assert leads[0] == (leads[1] if against else 0)


@pytest.mark.skipif(sys.platform == "win32", reason="it cannot sync a folder")
def test_the_weights_are_on_the_disk_before_the_checkpoint_goes(game, monkeypatch):
    is_synced, unlink, found = watch_syncs(monkeypatch), Path.unlink, []
    out = Path("new", "mine.npz")

    def watched(path, **options):
        if path.suffix == ".partial":
            found.append(is_synced(out) and is_synced(out.parent))
        unlink(path, **options)

    monkeypatch.setattr(Path, "unlink", watched)
    train(game, out, hands=320)
    assert found == [True]


@pytest.mark.parametrize("name", [".mine.npz.lock", "mine.npz.partial"])
def test_a_users_file_beside_the_weights_is_kept(game, name):
    Path(name).write_text("mine")
    with pytest.raises(simlib.InputError, match=name):
        train(game, hands=320)
    assert contents() == {Path(name): b"mine"}


@pytest.mark.parametrize("name", ["mine.npz", "mine.npz.partial"])
def test_a_file_that_comes_during_training_is_kept(game, monkeypatch, name):
    rounds = Training._train_rounds

    def meanwhile(*arguments):
        Path(name).write_text("mine")
        return rounds(*arguments)

    with monkeypatch.context() as patch, pytest.raises(simlib.InputError, match="would be lost"):
        patch.setattr(Training, "_train_rounds", meanwhile)
        train(game, hands=320)
    assert Path(name).rename("moved").read_text() == "mine"
    assert train(game, hands=320).n == 320
