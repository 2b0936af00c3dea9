"""Users' own strategies."""

import random
from functools import partial

import pandas as pd
import pytest

import simlib
from simlib import rulebook
from tests import command_line

vodka = simlib.toolkit("vodka")
KING = vodka.card("Kh")


def last(moves):
    return moves[-1]


def mixed(public, private, moves, mind, daring=0.5, turns=2):
    mind.plan[0] += 1
    if vodka.has(private.hand, KING) or mind.plan[0] > turns:
        return vodka.greedy(public, private, mind)
    if vodka.chance(mind) < daring and vodka.size(private.hand) == len(vodka.cards(private.hand)):
        return vodka.pick(mind, moves)
    return last(moves)


def mixed_in_python(public, private, moves, mind, daring=0.5, turns=2):
    assert vodka.write(private.hand) and vodka.move_name(public, moves[0])
    return mixed(public, private, moves, mind, daring, turns)


def scores(strategy, **settings):
    run = simlib.simulate("vodka", hands=60, strategies=[strategy, "greedy"], seed=1, **settings)
    return run.hands.drop(columns="strategy")


def test_plain_python_plays_as_compiled_code_does_with_one_notice(capsys):
    compiled = scores(mixed)
    assert "plain Python" not in capsys.readouterr().err
    pd.testing.assert_frame_equal(scores(mixed_in_python, workers=2), compiled)
    notices = [line for line in capsys.readouterr().err.splitlines() if "plain Python" in line]
    assert len(notices) == 1 and "slower" in notices[0] and "because" in notices[0]


def vandal(public, private, moves, mind):
    move = vodka.greedy(public, private, mind)
    private.hand, public.pile_size, mind.address = 0, 1000, 0
    return move


@pytest.mark.parametrize("strategy", [vandal, lambda *view: vandal(*view[:4]) + len({})])
def test_a_strategy_cannot_spoil_the_table(strategy):
    pd.testing.assert_frame_equal(scores(strategy), scores("greedy"))


def illegal(public, private, moves, mind):
    return 99 if public.turns else moves[0]


def out_of_bounds(public, private, moves, mind):
    return public.pile[500 + public.turns]


def raises(public, private, moves, mind):
    return {}["key"]


def silent(public, private, moves, mind):
    if public.turns > 1000:
        return moves[0]


@pytest.mark.parametrize(
    ("strategy", "cause"),
    [
        (illegal, "illegal move 99"),
        (out_of_bounds, "IndexError"),
        (raises, "KeyError"),
        (silent, "illegal"),
    ],
)
def test_a_fault_names_the_seat_seed_hand_and_legal_moves(strategy, cause):
    with pytest.raises(simlib.StrategyError, match=cause) as caught:
        simlib.simulate("vodka", hands=50, strategies=["random", strategy], seed=17)
    for words in (strategy.__name__, "seat 1", "seed 17", "hand 0", "52 (draw one)"):
        assert words in str(caught.value)


def test_a_file_with_parameters(tmp_path):
    path = tmp_path / "my bot.py"
    path.write_text("def nth(public, private, moves, mind, n=0):\n    return moves[n]\n")
    line = f"simulate cribbage --hands 50 --seed 1 --json --strategy '{path}:nth:n=-1'"
    highest = simlib.simulate(
        "cribbage", hands=50, seed=1, strategies=lambda p, q, moves, m: moves[-1]
    )
    assert [row["value"] for row in command_line.run(line).json["rows"]] == highest.table[
        "value"
    ].tolist()


@pytest.mark.parametrize(
    ("text", "name", "words"),
    [
        ("def bot(:\n", ":bot", "SyntaxError"),
        ("x = 1\ny = 1 / 0\n", ":bot", "line 2"),
        ("def bot(view): pass\n", ":bot", "public, private, moves, mind"),
        ("def bot(a, b, c, d): pass\n", ":bit", "did you mean 'bot'"),
        ("def bot(a, b, c, d): pass\n", "", "it has bot"),
        ("def bot(a, b, c, d, n=1): pass\n", ":bot:m=2", "'m'"),
    ],
)
def test_a_bad_file_is_explained(tmp_path, text, name, words):
    (path := tmp_path / "bot.py").write_text(text)
    with pytest.raises(simlib.InputError, match=words):
        simlib.simulate("vodka", strategies=f"{path}{name}")


def test_partial_sets_parameters_and_still_compiles(capsys):
    def bold(public, private, moves, mind):
        return mixed(public, private, moves, mind, 1.0, 5)

    pd.testing.assert_frame_equal(scores(partial(mixed, daring=1, turns=5)), scores(bold))
    assert "partial runs as plain Python" not in capsys.readouterr().err


def test_a_strategy_with_its_own_dice_cannot_be_replayed():
    dice = random.Random(1)
    run = simlib.simulate(
        "cribbage", matches=1, strategies=lambda p, q, moves, m: dice.choice(list(moves))
    )
    with pytest.raises(simlib.InputError, match="played differently"):
        run.replay(0)


@pytest.mark.slow
@pytest.mark.parametrize("game", rulebook.GAMES)
def test_the_toolkit_lends_the_built_in_strategies(game, capsys):
    kit = simlib.toolkit(game)

    def borrowed(public, private, moves, mind):
        return kit.greedy(public, private, mind)

    assert simlib.compare(game, borrowed, "random", hands=300, seed=1).verdict == "first"
    assert "plain Python" not in capsys.readouterr().err
