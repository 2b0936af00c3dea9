"""The long runs that `headroom` quotes are those of today's strategies."""

from pathlib import Path

import pandas as pd
import pytest

import simlib
from simlib import rulebook
from simlib.learning.network.weights_file import has_learnt
from simlib.studies.stored_replies import command_for, stored_replies

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("name", rulebook.GAMES)
def test_the_study_quotes_a_reply_of_each_kind_and_the_command(name):
    game = rulebook.find(name)
    found, command = simlib.study(name, "headroom"), command_for(game)
    assert command in found.method and (ROOT / command.split()[2]).is_file()
    kinds = {one.name.partition(":")[0] for one in stored_replies(game)}
    assert {"search", "tune"} <= kinds
    assert not has_learnt(game) or kinds & {"train", "solve"}
    for row in found.table.itertuples():
        reply, target = row.reply.split(" against ")
        assert row.low > 0 or f"Against {target}, {reply} gains" not in found.answer


@pytest.mark.slow
@pytest.mark.parametrize("name", [one for one in rulebook.GAMES if has_learnt(rulebook.find(one))])
def test_the_stored_runs_are_of_the_master_that_is_shipped(name):
    stored = pd.read_csv(rulebook.find(name).page.with_name("headroom.csv"))
    row = stored.query("title == 'master' and metric == 'score_difference'").iloc[0]
    again = simlib.compare(name, "master", "expert", hands=int(row.n), seed=int(row.seed)).table
    assert again.set_index("metric")["value"]["score_difference"] == pytest.approx(row.value)
