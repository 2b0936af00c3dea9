"""`search`, `advise`, and recorded deals."""

import pandas as pd
import pytest

import simlib
from simlib import rulebook
from simlib.advice.result import Ranking
from simlib.core.moves import Move
from simlib.studies.measures import metric
from tests import command_line

HAND, PILE = "2c 3d 4s 6h 6s 9c 9d 9h Qs Kh", "5d Jc 8s Ah 10d 7c 4h Kd"
OPENING = {"game": "vodka", "hand": HAND, "pile": PILE}
DEAL = {
    "game": "vodka",
    "hands": [HAND, "Ac Ad As 2d 2h 5c 5h 10c 10h Kc"],
    "cards": f"{PILE} 3c",
    "moves": ["Draw one", "3♣", "take two; discard Ac, AD"],
}


def example(game, name):
    return rulebook.find(game).page.with_name(name)


@pytest.mark.slow
@pytest.mark.parametrize("game", rulebook.GAMES)
def test_search_improves_on_its_policy(game):
    result = simlib.compare(game, "search:rollouts=60:policy=random", "random", hands=150, seed=1)
    assert result.verdict == "first"


@pytest.mark.parametrize("game", rulebook.GAMES)
def test_each_example_position_gets_advice(game):
    path = example(game, "position.toml")
    advice = command_line.run(f"advise --position '{path}' --effort quick --seed 1 --json").json
    table = pd.DataFrame(advice["rows"])
    trifle = 0.005 * ("match_score" in table)  # within which other things decide the order
    assert (table["value"] <= table["value"].cummin() + trifle).all() and table["move"].is_unique
    lost = (table["value"][0] - table["value"]).clip(lower=0)
    assert table["loss"].tolist() == pytest.approx(lost.tolist())
    if not advice["exact"] and not advice.get("depth"):
        assert (table["low"] < table["high"]).all()
    assert command_line.run(f"simulate --position '{path}' --matches 20 --json").json["n"] == 20


# In each example deal: a move that clearly loses, a better one, and about how much it loses.
MISTAKES = {
    "vodka": ("draw two", "take the pile", 46),
    "scribblage": ("call 4c", "no call", 5.2),
    "fizzbin": ("take pile 3", "draw", 0.4),
    "avinas": ("play Kd", "play 7c", 0.47),
    "vodkapolis": ("take 2rb", "draw", 191),
    "winnow": ("play T2", "play Csw", 4),
    "cribbage": ("play 3h", "play 2c", 0.56),
}


@pytest.mark.parametrize("game", rulebook.GAMES)
def test_each_example_deal_is_reviewed(game):
    deal = example(game, "deal.toml")
    review = simlib.replay(position=deal, strategies="expert", effort="quick", seed=1)
    move, better, loss = MISTAKES[game]
    row = review.table[review.table["move"].str.startswith(move)].iloc[0]
    assert row["best"].startswith(better) and row["mistake"]
    assert row["loss"] == pytest.approx(loss, abs=row["high"] - row["low"])
    assert f"? {row['move']} loses" in review.transcript and "Hand: " in review.transcript


def test_a_reviewed_loss_agrees_with_advice():
    row = simlib.replay(position={**DEAL, "moves": ["draw one"]}, seed=1).table.iloc[0]
    advice = simlib.advise(position=OPENING, effort="quick", seed=2).table
    values = advice.set_index(advice["move"].str.partition(";")[0])["value"]
    assert row["loss"] == pytest.approx(values.max() - values["draw one"], rel=0.15)


def test_every_first_step_has_one_line_with_its_completion():
    advice = simlib.advise("vodka", holding=HAND, up=PILE, effort="quick", seed=1)
    lines = dict(move.partition("; discard ")[::2] for move in advice.table["move"])
    discards = {step: len(cards.split()) for step, cards in lines.items()}
    assert discards == {
        "draw one": 0,
        "draw two": 0,
        "take one": 1,
        "take two": 2,
        "take the pile": 7,
    }
    assert (advice.unit, advice.exact) == ("points", False)


def test_advice_agrees_with_playing_on_and_does_not_depend_on_workers():
    rules = {"whole_pile": "never", "target": 91}
    position = {**OPENING, "pile": "5d Jc 8s Ah 10d 7c 9s Qd", "scores": [90, 90], "rules": rules}
    one, two = (simlib.advise(position=position, effort="quick", seed=1, workers=n) for n in (1, 2))
    pd.testing.assert_frame_equal(one.table, two.table)
    assert one.unit == "chance of winning the match"
    run = simlib.simulate(position=position, matches=4000, seed=2)
    won, played = metric(run, "win"), run.replay(0).table["move"][0]
    assert 0.1 < won.value < 0.9
    close = one.table[abs(one.table["value"] - won.value) < 0.04]
    assert [move.partition(";")[0] for move in close["move"]] == [played]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"pile": f"{PILE[:-2]}Kh"}, "Kh is in both hand and pile"),
        ({"scores": [101, 0]}, "0 to 100"),
        ({"scores": [1]}, "list of 2"),
        ({"seat": 0, "dealer": True}, "the dealer has seat 1"),
        ({"turn": 1}, "your own turn"),
        ({"rules": {"piles": 3}}, "did you mean 'pile'"),
        ({"rules": "pile=3"}, "mapping"),
        ({"game": "poker"}, "'poker'"),
    ],
)
def test_an_impossible_position_is_refused(change, words):
    with pytest.raises(simlib.InputError, match=words):
        simlib.advise(position={**OPENING, **change})


def test_a_misspelt_key_is_named_with_its_line(tmp_path):
    (path := tmp_path / "table.toml").write_text(f'game = "vodka"\n\nHnad = "{HAND}"\n')
    with pytest.raises(simlib.InputError, match=r"line 3: .*'hnad' \(did you mean 'hand'"):
        simlib.advise(position=path)


def test_a_bad_argument_is_not_blamed_on_the_file():
    for arguments in ({"rules": {"piles": 3}}, {"players": 9}):
        with pytest.raises(simlib.InputError) as caught:
            simlib.advise(position=OPENING, **arguments)
        assert "position" not in str(caught.value)


def test_the_strategy_that_plays_on_may_be_a_list_of_one():
    quick = {"strategies": ["greedy"], "effort": "quick"}
    assert simlib.advise(position=OPENING, **quick).opponents == "greedy"
    assert simlib.replay(position=DEAL, **quick).opponents == "greedy"
    with pytest.raises(simlib.InputError, match="'greedy' or 'random'"):
        simlib.replay(position=DEAL, strategies="greedy,random")


def test_equal_moves_share_a_printed_row():
    advice = simlib.advise(position=example("winnow", "position.toml"))
    lines = str(advice).splitlines()
    assert len(lines) < 30 < len(advice.table)
    words = str(advice).replace(",", " ").split()
    assert all(move.removeprefix("play ") in words for move in advice.table["move"])


def test_a_long_ranking_is_cut_short_in_print():
    table = pd.DataFrame({"move": [f"bid {n}" for n in range(40)], "value": range(40, 0, -1)})
    bids = [[Move(n, 0, f"bid {n}", None, False)] for n in range(40)]
    lines = str(Ranking(table, lines=bids)).splitlines()
    assert lines[-2].split() == ["bid", "15", "25"] and lines[-1].startswith("and 24 more")


def test_a_review_finds_the_blunder():
    table = simlib.replay(position=DEAL, effort="quick", seed=1).table
    assert table["move"].tolist() == ["draw one", "discard 3c", "take two; discard Ac Ad"]
    assert table["best"][0].startswith("take ") and table["low"][0] > 20 and table["mistake"][0]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"moves": ["draw one", "discard Ac"]}, "move 2, 'discard Ac', .* Ac is in the hand of"),
        ({"moves": ["draw one", "take one"]}, "move 2, 'take one', cannot be made: seat 0 can"),
        ({"moves": ["draw two"]}, "needs 1 more"),
        ({"cards": f"{PILE} Kh"}, "Kh is not there"),
        ({"hands": [HAND, "Ac"]}, "dealt 10 cards, not 1"),
    ],
)
def test_a_bad_record_is_refused(change, words):
    with pytest.raises(simlib.InputError, match=words):
        simlib.replay(position={**DEAL, **change})
