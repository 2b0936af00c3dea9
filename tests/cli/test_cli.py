"""The command line: its output, its errors and its signals."""

import io
import math
import os
import signal
import subprocess
import sys
import time
from errno import ENOSPC
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import simlib
from benchmarks.store import heed_ctrl_c
from simlib import rulebook
from tests import command_line

HAND = "2c 3d 4s 6h 6s 9c 9d 9h Qs"


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (f"score vodka '{HAND} 1h'", ["'1h'", "like 10h"]),
        (f"score vodka '{HAND} 6\N{CYRILLIC SMALL LETTER ES}'", ["CYRILLIC", "like 10h"]),
        (f"score vodka '{HAND} 2C'", ["'2C'", "repeated"]),
        ("score vodka '2c 3d'", ["'2c 3d'", "5 to 47"]),
        ("score avinas '6h Qc As 7h' --trump h", ["'6h'", "pack"]),
        (f"score vodka '{HAND}' --crib", ["--crib", "--against"]),
        ("score vodak 2c", ["'vodak'", "did you mean 'vodka'"]),
        ("odds vodka --holding 2c --dead 2c", ["'2c'", "repeated"]),
        ("odds vodka --size 53", ["'53'", "1 to 52"]),
        ("odds vodka --size 1 --holding '2c 3c'", ["'2c 3c'", "at most 1"]),
        ("odds vodka --size 52 --dead 2c", ["52", "at most 0"]),
        ("odds vodka --crib", ["--crib"]),
        ("odds vodka --json --csv", ["--json", "--csv"]),
        ("simulate vodka --rule piles=3", ["'piles'", "did you mean 'pile'"]),
        ("simulate vodka --rule layoff=some", ["'some'", "cumulative, separate or none"]),
        ("simulate vodka --rule pile", ["'pile'", "KEY=VALUE"]),
        ("simulate vodka --players 5", ["'5'", "2 to 4"]),
        ("simulate vodka --hands 0", ["'0'", "1e6"]),
        ("simulate vodka --hands -5", ["'-5'", "1e6"]),
        ("simulate vodka --hands 1.5", ["'1.5'", "whole number"]),
        ("simulate vodka --hands 5 --matches 5", ["hands or matches"]),
        ("simulate vodka --seed -1", ["'-1'", "from 0"]),
        ("simulate vodka --workers 0", ["'0'", "from 1"]),
        ("simulate vodka --strategy gready", ["'gready'", "my_bot.py:function"]),
        ("simulate vodka --strategy random,random,random", ["3 strategies", "2 players"]),
        ("simulate vodka --strategy search:rollouts=0", ["'0'", "rollouts"]),
        ("simulate vodka --strategy search:breadth=2", ["'breadth'", "rollouts"]),
        ("simulate vodka --strategy search:depth=2", ["expert has none", "--value"]),
        ("simulate vodka --strategy search:policy=serch", ["'serch'", "greedy"]),
        ("simulate vodka --strategy missing.py:bot", ["'missing.py'"]),
        (r"simulate vodka --strategy 'C:\bots\mine.py:bot'", ["mine.py'", "cannot read"]),
        (f"simulate vodka --holding '{HAND} Kh Kd'", ["11 cards", "dealt 10"]),
        ("simulate vodka --seat 1", ["holding"]),
        ("compare vodka greedy", ["two strategies", "--versus-rule"]),
        ("compare vodka greedy random --precision 0", ["'0'", "precision"]),
        ("tournament vodka greedy greedy", ["different"]),
        ("tune vodka random", ["no parameters"]),
        (f"advise vodka --holding '{HAND} Kh'", ["pile", "--up"]),
        ("advise --position missing.toml", ["'missing.toml'"]),
        ("advise", ["vodka", "--position"]),
        ("simulate", ["vodka", "--position"]),
        ("simulte vodka", ["'simulte'", "did you mean 'simulate'", "tournament"]),
        ("--hands 3", ["'--hands'", "simulate"]),
        ("simulate vodka --hand 3", ["'--hand'", "did you mean '--hands'", "--matches"]),
        ("simulate vodka --hands", ["--hands", "simlib simulate [GAME] [OPTIONS]"]),
        ("simulate vodka 1000", ["'1000'", "--hands"]),
        ("advise scribblage --holding 7c 7d Jh 4s", ["'7d Jh 4s'", "quotes"]),
        ("rules", ["GAME", "simlib rules GAME"]),
        ("advise table.toml", ["'table.toml'", "--position"]),
        ("simulate table.toml", ["'table.toml'", "--position"]),
        ("replay deal.toml", ["'deal.toml'", "--position"]),
        ("compare vodka expert,greedy", ["'expert,greedy'", "vodka greedy random"]),
    ],
)
def test_bad_input_exits_2_with_one_message(line, words):
    code, out, err = command_line.run(line)
    messages = [text for text in err.splitlines() if "compiling" not in text]
    assert (code, out, len(messages)) == (2, "", 1)
    assert [word for word in words if word not in messages[0]] == []


def test_in_python_it_is_a_value_error():
    with pytest.raises(ValueError, match="'poker'") as caught:
        simlib.odds("poker")
    assert isinstance(caught.value, simlib.InputError)


@pytest.mark.parametrize("count", ["1000", "1_000", "1,000", "1e3", "1k", "0.001M"])
def test_ways_to_write_a_count(count):
    assert command_line.run(f"simulate vodka --hands {count} --json").json["n"] == 1000


@pytest.mark.parametrize("card", ["10h", "Th", "TH", "10♥", "T♡", "10♥\ufe0f"])
def test_ways_to_write_a_card(card):
    rows = command_line.run(f"score fizzbin '{card},2c3d' --json").json["rows"]
    assert rows[0]["cards"] == "2c 3d 10h"


def test_a_repeated_flag_adds_its_cards():
    together = command_line.run("score scribblage '7c 7d Jh' --up '7h 4s' --json").json
    assert command_line.run("score scribblage '7c 7d Jh' --up 7h --up 4s --json").json == together
    rows = command_line.run(
        "odds fizzbin --holding Ks --holding 2h --dead 7c --dead 7d --json"
    ).json["rows"]
    assert rows[0]["cases"] == math.comb(48, 4)


def test_rules_may_be_a_comma_list():
    rules = command_line.run("rules vodka --rule target=1,000,pile=3 --json").json["rules"]
    assert (rules["target"], rules["pile"]) == (1000, 3)


@pytest.mark.parametrize(
    ("against", "hands"),
    [
        ("Jc Js 4d", 1),
        (["Jc", "Js", "4d"], 1),
        ([["Jc", "Js", "4d"]], 1),
        (np.array(["Jc Js 4d", "9c 9d"]), 2),
        ([["Jc"], ["Js"]], 2),
    ],
)
def test_against_is_one_hand_or_several(against, hands):
    assert len(simlib.score("fizzbin", "Ks 2h", against=against).table) == 1 + hands


def test_each_against_flag_is_a_hand():
    assert (
        len(command_line.run("score fizzbin Ks --against Jc --against Js --json").json["rows"]) == 3
    )


def test_help_and_the_list_of_games_are_tidy():
    usage = command_line.run("compare --help").out
    assert usage.startswith("Usage: simlib compare GAME FIRST [SECOND] [OPTIONS]\n")
    assert usage.count("The one that takes all the others") == 1 and "<str>" not in usage
    games = command_line.run("games").out
    assert max(map(len, games.splitlines())) <= 80
    assert all(word in games for word in [*rulebook.GAMES, "search"])


def test_a_count_that_was_always_zero_has_no_negative_end():
    table = simlib.simulate("vodka", hands=50, rules={"whole_pile": "never"}, seed=1).table
    rows = table[table["metric"] == "piles_taken"]
    assert rows["low"].tolist() == [0, 0] and (rows["high"] > 0).all()


@pytest.mark.parametrize("asked", ["shed=0:0.1", ["shed=0:0.1"], {"shed": np.array([0, 0.1])}])
def test_ways_to_give_a_range(asked):
    tuned = simlib.tune("vodka", parameters=asked, generations=1, hands=5, seed=1)
    assert list(tuned.parameters) == ["shed"] and 0 <= tuned.parameters["shed"] <= 0.1


def test_the_headline_odds():
    vodka, royal = (command_line.run(f"odds {game} --json").json for game in ("vodka", "fizzbin"))
    assert vodka["exact"] and "seed" not in vodka
    assert [vodka["rows"][0][key] for key in ("count", "cases")] == [377_967_240, 15_820_024_220]
    assert [royal["rows"][0][key] for key in ("count", "cases")] == [1_728, 20_358_520]
    assert royal["rows"][0]["low"] == royal["rows"][0]["high"]


def test_an_outcome_never_sampled_has_an_interval_and_no_odds():
    rows = command_line.run("odds fizzbin --hands 10 --seed 1 --json").json["rows"]
    assert (rows[0]["count"], rows[0]["low"], rows[0]["one_in"]) == (0, 0, None)
    assert rows[0]["high"] > 0.2


@pytest.mark.parametrize("game", rulebook.GAMES)
def test_json_and_csv_hold_the_table(game):
    line = f"simulate {game} --matches 3 --seed 0"
    result = simlib.simulate(game, matches=3, seed=0)
    printed = command_line.run(f"{line} --json").json
    assert (printed["seed"], printed["rules"]) == (0, result.rules)
    pd.testing.assert_frame_equal(pd.DataFrame(printed["rows"]), result.table)
    pd.testing.assert_frame_equal(
        pd.read_csv(io.StringIO(command_line.run(f"{line} --csv").out)), result.table
    )
    assert not result.table.duplicated(["player", "metric"]).any()


def test_one_hand_still_gives_strict_json():
    assert command_line.run("simulate vodka --hands 1 --json").json["rows"][0]["high"] is None


def test_a_fresh_seed_is_printed_and_repeats_the_run():
    first = command_line.run("simulate vodka --hands 50 --json").json
    assert (
        command_line.run(f"simulate vodka --hands 50 --json --seed {first['seed']}").json["rows"]
        == first["rows"]
    )
    assert "Seed " in command_line.run("simulate vodka --hands 50").out


def test_help_loads_nothing_heavy():
    code = "import sys, simlib.cli.main; print({'numba', 'numpy', 'pandas'} & set(sys.modules))"
    assert command_line.python("-c", code).out.strip() == "set()"


def test_a_game_imports_no_other():
    code = "import sys, simlib; simlib.odds('vodka'); print(*sys.modules)"
    loaded = command_line.python("-c", code).out
    assert "rulebook.vodka" in loaded
    assert "rulebook.avinas" not in loaded and "matplotlib" not in loaded


def _printing_to(sink):
    line = [sys.executable, "-m", "simlib", "score", "fizzbin", "Ks"]
    buffered = {**os.environ, "PYTHONUNBUFFERED": ""}
    done = subprocess.run(line, stdout=sink, stderr=subprocess.PIPE, text=True, env=buffered)
    return done.returncode, [text for text in done.stderr.splitlines() if "compiling" not in text]


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_closed_pipe_is_quiet_and_a_full_disk_is_one_message():
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "w") as closed, Path("/dev/full").open("w") as full:
        assert _printing_to(closed) == (1, [])
        assert _printing_to(full) == (
            2,
            [f"simlib: cannot write the result: {os.strerror(ENOSPC)}"],
        )


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_a_long_run_shows_progress_and_stops_at_ctrl_c():
    line = [
        sys.executable,
        "-m",
        "simlib",
        "simulate",
        "vodka",
        "--hands",
        "1e12",
        "--workers",
        "1",
    ]
    pipes = {"stderr": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(line, preexec_fn=heed_ctrl_c, **pipes) as child:
        try:
            shown, deadline = b"", time.monotonic() + 600
            while b"left" not in shown and child.poll() is None and time.monotonic() < deadline:
                shown += child.stderr.read1()
            child.send_signal(signal.SIGINT)
            out, err = child.communicate(timeout=60)
        finally:
            child.kill()
    assert b"hands/s" in shown
    assert (child.returncode, out) == (130, b"")
    assert b"Traceback" not in err
