"""`train` on Kuhn poker, where the best reply is known."""

import shlex
from pathlib import Path

import pandas as pd
import pytest

import simlib
from simlib.strategies.weights_file import read_weights
from simlib.training.files import TrainingFiles
from tests import cli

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
    (row,) = result.table.itertuples()
    assert abs(row.lead - BEST_LEAD) < row.high - row.low < 0.12  # four standard errors
    assert "lower bound" in result.paragraphs[0] and result.verdict == "beatable"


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
    again = cli.run(shlex.join(shlex.split(first.command)[1:]) + " --workers 1 --json").json
    assert same_weights("first.npz", "mine.npz")
    assert again["rows"] == first.table.to_dict("records")


def test_it_resumes_to_the_same_weights(game, monkeypatch):
    unbroken, save, rounds = train(game, "unbroken.npz"), TrainingFiles.save, []

    def interrupted(files, course, saved):
        save(files, course, saved)
        rounds.append(len(saved.curve) - 1)
        if len(rounds) == 4:
            raise KeyboardInterrupt

    monkeypatch.setattr(TrainingFiles, "save", interrupted)
    with pytest.raises(KeyboardInterrupt):
        train(game)
    with pytest.raises(simlib.InputError, match=r"partial' holds training with seed 1, not 2"):
        train(game, seed=2)
    resumed = train(game, hands=None, seed=None)
    assert rounds == list(range(1, 11)) and same_weights("unbroken.npz", "mine.npz")
    pd.testing.assert_frame_equal(resumed.curve, unbroken.curve)
    assert repr(train(game)) == repr(resumed) and len(rounds) == 10


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"out": "mine"}, "like mine.npz"),
        ({"out": "notes.npz"}, "not written by simlib train"),
        ({"out": "notes.npz/mine.npz"}, "cannot write"),
        ({"hands": 640}, "with hands 320, not 640, which would be lost"),
        ({"against": "random"}, "with against None"),
        ({"minutes": 1}, "not both"),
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
