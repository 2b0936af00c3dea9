"""The measures of a game, against the rows of `simulate` and the result of `compare`."""

from itertools import pairwise

import numpy as np
import pytest

import simlib
from simlib import rulebook
from simlib.balancing.measures import MEASURES, measure_survey
from simlib.balancing.survey import Survey
from simlib.core.setup import Setup
from simlib.parallel.pool import Pool
from simlib.runs.job import Job
from simlib.strategies.spec import read_strategy

TABLES = [
    ("vodka", 3, {"pile": 4}),
    ("fizzbin", 4, {"match_hands": 5}),
    ("vodkapolis", 4, {"max_hands": 8, "target": 100}),
    ("winnow", 2, {"draw": "dealt"}),
]


def survey_of(game, players, rules, seed=1):
    setup = Setup.of(rulebook.find(game), rules, players)
    job = Job.of_one_strategy(setup, read_strategy(setup.game, "expert"), seed, True)
    return Survey(job, read_strategy(setup.game, "greedy"), 5)


def figures(survey, n, workers=1):
    return measure_survey(
        survey, n, Pool(workers).tally(survey, range(n), lambda done: None)
    ).figures


def edge(rows, who):
    """A tie or an unfinished game is shared by all who did not lose it."""
    sharing = rows["outcome"] != "loss"
    keys = [rows[key] for key in ("match", "hand") if key in rows]
    shares = (sharing / sharing.groupby(keys).transform("sum")).groupby(rows[who]).mean()
    return shares.max() - 1 / len(shares)


def course(game, hands):
    """The lead changes of one match, and who was behind after half of its hands."""
    gains = hands["outcome"] == "win" if game == "winnow" else hands["score"]
    totals = gains.to_numpy(int).reshape(-1, hands["player"].nunique()).cumsum(axis=0)
    leaders = [row.argmax() for row in totals if (row == row.max()).sum() == 1]
    half = totals[len(totals) // 2 - 1] if len(totals) > 1 else totals[0] * 0
    return sum(a != b for a, b in pairwise(leaders)), half < half.max()


@pytest.mark.parametrize(("game", "players", "rules"), TABLES)
def test_every_measure_is_what_the_rows_say(game, players, rules):
    n, shared = 120, {"players": players, "rules": rules, "seed": 1}
    run = simlib.simulate(game, matches=n, moves=True, **shared)
    hands, matches = run.hands.sort_values(["match", "hand", "player"]), run.matches
    chosen, forced = (run.moves["choices"] > 1).sum(), (run.moves["choices"] == 1).sum()
    changes, behind = zip(*(course(game, one) for _, one in hands.groupby("match")), strict=True)
    won = (matches["outcome"] == "win").to_numpy().reshape(n, players)
    shared["rules"] = run.rules
    duel = simlib.compare(game, "expert", "greedy", matches=n, **shared).table.set_index("metric")
    expected = {
        "seat_edge": edge(matches, "player"),
        "hand_edge": edge(hands, "seat"),
        "skill": duel["value"]["win_share"],
        "decisions": chosen / n,
        "minutes": (5 * chosen + 2 * forced + 30 * len(hands) / players) / n / 60,
        "comebacks": (won & np.array(behind)).sum() / won.sum(),
        "lead_changes": np.mean(changes),
        "choices": chosen / (chosen + forced),
        "unfinished": (matches["outcome"] == "capped").mean(),
        "tied": matches[matches["outcome"] == "tie"]["match"].nunique() / n,
    }
    found = figures(survey_of(game, players, rules), n)
    assert list(expected) == list(MEASURES) and min(changes) < max(changes)
    assert {name: one.value for name, one in found.items()} == pytest.approx(expected)
    assert all(one.low <= one.value <= one.high for one in found.values())


def test_the_number_of_workers_changes_nothing():
    survey = survey_of("avinas", 4, {})
    assert figures(survey, 300, 1) == figures(survey, 300, 2)


def test_the_intervals_cover_what_a_long_run_gives():
    table = "vodka", 3, {"pile": 4, "target": 60}
    truth = figures(survey_of(*table, seed=0), 40_000, 2)
    runs = [figures(survey_of(*table, seed=seed), 150) for seed in range(1, 151)]
    for name, (value, _, _) in truth.items():
        assert np.mean([run[name].low <= value <= run[name].high for run in runs]) > 0.88, name
