"""A batch gives what its commands give, keeps what it has done, and mixes nothing."""

import io
import json
from pathlib import Path

import pandas as pd
import pytest

import simlib
from simlib.charts.kinds import Dots, Lines
from simlib.recipes.batch_folder import BatchFolder
from simlib.reporting.tree import tree
from tests import command_line
from tests.recipes.kit import BOT, batch, files, recipe

EVERY = Path(__file__).with_name("every-command.toml").read_text()
FIGURES = ["value", "low", "high"]
HEAD = '[defaults]\ngame = "vodka"\ncommand = "simulate"\nstrategy = "greedy"\nhands = 100\n'
ONE = "[[run]]\n"
PILES = "[[run]]\nsweep.rules.pile = [2, 4]\n"
DUEL = '[[run]]\ncommand = "compare"\nfirst = "greedy"\nsecond = "random"\n'
ODDS = '[[run]]\ncommand = "odds"\n'


def figures(table):
    return table[FIGURES].to_numpy().tolist()


def test_each_command_gives_what_it_gives_alone(tmp_path):
    stored = simlib.simulate("vodka", hands=5, seed=1, workers=1, out=tmp_path / "stored")
    result = batch(tmp_path, EVERY)
    runs, same = dict(list(result.table.groupby("run"))), {"seed": 7, "workers": 1}
    quick = {"effort": "quick", **same}
    alone = {
        3: simlib.simulate(
            "vodka", strategies="greedy,random", hands=300, rules={"pile": 4}, **same
        ),
        4: simlib.compare("vodka", "greedy", "random", matches=40, **same),
        7: simlib.tune("vodka", generations=2, hands=10, **same),
    }
    for number, one in alone.items():
        assert figures(runs[number]) == figures(one.table)
        assert list(runs[number]["metric"]) == list(one.table["metric"])
    changed = simlib.compare("vodka", "greedy", versus_rule={"pile": 2}, hands=200, **same)
    rated = simlib.tournament("vodka", "random,greedy,expert", hands=100, **same)
    advice = simlib.advise(position=tmp_path / "position.toml", strategy="greedy", **quick)
    review = simlib.replay(position=tmp_path / "deal.toml", strategies="greedy", **quick)
    for number, metric, expected in [
        (1, "total", [12]),
        (2, "vodka", simlib.odds("vodka", holding="Ks 2h").table["probability"][:1]),
        (5, "win", changed.table.query("metric == 'win'")["value"]),
        (5, "win base", changed.table.query("metric == 'win'")["base"]),
        (6, "rating", rated.table["rating"]),
        (8, "value", advice.table["value"]),
        (9, "loss", review.table["loss"]),
        (10, "choices", stored.replay(3).table["choices"]),
    ]:
        rows = runs[number]
        assert list(rows[rows["metric"] == metric]["value"]) == list(expected) != []
    assert set(runs[4]["verdict"]) == {"first"}
    assert simlib.study("vodka", "hand-odds", **quick).answer in str(result)
    out = tmp_path / "out"
    assert len(simlib.load(out / runs[3]["folder"].iloc[0]).hands) == 600
    assert (out / "results.csv").read_text("utf-8") == result.to_csv()
    assert ",300,hands,,7,runs/vodka-simulate-" in result.to_csv()
    assert (out / "report.pdf").read_bytes().startswith(b"%PDF")
    page = (out / "report.html").read_bytes()
    again = batch(tmp_path, EVERY)
    assert (again.kept, again.to_csv()) == (11, result.to_csv())
    assert (out / "report.html").read_bytes() == page


def test_a_sweep_is_every_combination_over_the_defaults(tmp_path, documents):
    text = (
        f"{HEAD}seed = 3\nrules = {{ bonus = 5, pile = 3 }}\n[[run]]\nmatches = 10\n[run.sweep]\n"
        'rules.pile = [2, 4]\nstrategy = ["random", ["greedy", "random"]]\n'
        '[[run]]\nsweep.rules.bonus = [0, 10, 20, 30]\nmetrics = "turns"\n'
    )
    table = batch(tmp_path, text).table
    runs = table.drop_duplicates("run")
    assert list(runs["sweep.rules.pile"][:4]) == [2, 2, 4, 4]
    assert list(runs["unit"]) == ["matches"] * 4 + ["hands"] * 4
    rules = {"bonus": 5, "pile": 4}
    alone = simlib.simulate("vodka", matches=10, strategies="greedy,random", rules=rules, seed=3)
    assert figures(table[table["run"] == 4]) == figures(alone.table)
    crossed, scaled = (
        [block for block in section.blocks if isinstance(block, Dots | Lines)]
        for section in documents[0].sections[:2]
    )
    assert [type(chart) for chart in crossed + scaled] == [Dots, Dots, Lines]
    turns = table.query("run > 4 and metric == 'turns' and subject == 'player 1, greedy'")
    assert (scaled[0].x, scaled[0].series[1].values) == ((0, 10, 20, 30), tuple(turns["value"]))


def test_every_command_can_be_swept(tmp_path, documents):
    simlib.simulate("vodka", hands=5, seed=1, workers=1, out=tmp_path / "stored")
    text = EVERY.replace("n = 3", "").replace("[[run]]", "[[run]]\nsweep.seed = [1, 2]")
    for command, sweep in (('"score"', "rules.bonus"), ('"replay"\nrun', "n")):
        text = text.replace(
            f"seed = [1, 2]\ncommand = {command}", f"{sweep} = [1, 2]\ncommand = {command}"
        )
    assert batch(tmp_path, text).runs == 22
    sections = tree(documents[0])["sections"][:-1]
    assert [any(node["kind"] == "table" for node in s["nodes"]) for s in sections] == [True] * 11


def test_an_edited_recipe_redoes_only_what_changed(tmp_path, documents):
    first = batch(tmp_path, HEAD + PILES + DUEL + ODDS)
    before = files(tmp_path / "out" / "runs")
    moved = batch(tmp_path, HEAD + ODDS + 'title = "New"\n' + DUEL + PILES.replace("2, 4", "4, 2"))
    assert (first.kept, moved.kept, moved.seed) == (0, 4, first.seed)
    assert files(tmp_path / "out" / "runs") == before
    edited = batch(tmp_path, HEAD + PILES.replace("4", "5") + DUEL + "rules.pile = 8\n" + ODDS)
    assert edited.kept == 3  # 8 is the usual pile
    assert batch(tmp_path, HEAD + PILES, seed=first.seed + 1).kept == 0
    assert before.items() < files(tmp_path / "out" / "runs").items()
    assert batch(tmp_path, HEAD + PILES + DUEL + ODDS).to_csv() == first.to_csv()


def test_a_trial_is_extended_to_what_a_fresh_batch_gives(tmp_path, documents):
    text = HEAD + PILES + DUEL + ODDS
    trial, whole = batch(tmp_path, text, scale=0.1, seed=5), batch(tmp_path, text)
    assert (set(trial.table["n"]), set(whole.table["n"])) == ({10}, {100})
    assert set(trial.table["folder"]) == set(whole.table["folder"])
    assert whole.to_csv() == batch(tmp_path / "fresh", text, seed=5).to_csv()
    assert "A trial" in documents[0].sections[0].blocks[0]


def test_an_interrupted_batch_resumes(tmp_path, documents, monkeypatch):
    text, put = HEAD + PILES + DUEL, BatchFolder.put

    def cut_short(home, name, content):
        if "compare" in name:
            raise KeyboardInterrupt
        put(home, name, content)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(BatchFolder, "put", cut_short)
        batch(tmp_path, text)
    resumed = batch(tmp_path, text)
    assert resumed.kept == 2
    assert resumed.to_csv() == batch(tmp_path / "fresh", text, seed=resumed.seed).to_csv()


@pytest.mark.parametrize("pattern", ["*.parquet", "_result-*"])
def test_what_is_damaged_is_made_again(tmp_path, documents, pattern):
    first = batch(tmp_path, HEAD + PILES)
    victim = next((tmp_path / "out").rglob(pattern))
    victim.write_bytes(victim.read_bytes().replace(b"greedy", b"greedz", 1))
    again = batch(tmp_path, HEAD + PILES)
    assert (again.kept, again.to_csv()) == (1, first.to_csv())
    assert [simlib.load(run).n for run in (tmp_path / "out" / "runs").iterdir()] == [100, 100]


def test_files_lie_beside_the_recipe_and_their_edits_count(tmp_path, documents):
    folder = tmp_path / "a, b"
    text = (
        f"{HEAD}[[run]]\nstrategy = 'bots\\mé.py:lowest,greedy'\nhands = 4\nrules.max_turns = 4\n"
    )
    text += '[[run]]\nposition = "position.toml"\n'
    path = recipe(folder, text)
    (folder / "bots").mkdir()
    (bot := folder / "bots" / "me\u0301.py").write_text(BOT)
    first = simlib.batch(path, out=tmp_path / "out", workers=1)
    assert first.table["strategies"][0] == "bots\\mé.py:lowest, greedy"
    folder = folder.rename(tmp_path / "moved")
    assert simlib.batch(folder / path.name, out=tmp_path / "out").kept == 2
    (folder / "bots" / bot.name).write_text(BOT + "# edited\n")
    (position := folder / "position.toml").write_text(position.read_text().replace("Kh", "Ks"))
    plan = simlib.batch(folder / path.name, out=tmp_path / "out", dry_run=True)
    assert list(plan.table["state"]) == ["to do", "to do"]


def test_a_dry_run_estimates_and_writes_nothing(tmp_path, documents, monkeypatch):
    monkeypatch.setattr(
        "simlib.recipes.cost_estimate.SECONDS", 1e9
    )  # so that the clock cuts no pilot short
    text = HEAD.replace("100", '"100k"') + "[[run]]\n"
    plan = batch(tmp_path, text, dry_run=True)
    assert not (tmp_path / "out").exists()
    assert list(plan.table["size"]) == ["100,000 hands"] and plan.seconds > 0
    batch(tmp_path, text)
    before = files(tmp_path / "out")
    stored = sum(len(data) for data, _ in files(tmp_path / "out" / "runs").values())
    assert stored / 3 < plan.bytes < stored * 3
    after = batch(tmp_path, text + ODDS, dry_run=True)
    assert list(after.table["state"]) == ["done", "to do"] and after.table["seconds"][0] == 0
    assert files(tmp_path / "out") == before


def test_a_folder_that_is_not_free_is_left_alone(tmp_path, documents):
    (out := tmp_path / "out").mkdir()
    (out / "results.csv").write_text("mine")
    with pytest.raises(simlib.InputError, match=r"not a batch's folder: it holds 'results\.csv'"):
        batch(tmp_path, HEAD + PILES)
    assert [(path.name, path.read_text()) for path in out.iterdir()] == [("results.csv", "mine")]
    with pytest.raises(simlib.InputError, match="as a folder"):
        batch(tmp_path, HEAD + PILES, out=out / "results.csv")
    (out / "results.csv").unlink()
    with (
        BatchFolder(out).lock(),
        pytest.raises(simlib.InputError, match="in use by another process"),
    ):
        batch(tmp_path, HEAD + PILES)
    for note, reason in (("[", "damaged _batch.json"), ('{"format": 2, "seed": 1}', "upgrade")):
        (out / "_batch.json").write_text(note)
        with pytest.raises(simlib.InputError, match=reason):
            batch(tmp_path, HEAD + PILES)


def test_the_command_line(tmp_path, documents, monkeypatch):
    monkeypatch.chdir(recipe(tmp_path, HEAD + "seed = 1\n" + PILES + ODDS + "seed = 9").parent)
    ran = command_line.run("batch recipe.toml --out out --seed 4 --workers 1 --json")
    assert "2/3: simulate vodka, pile=4 (100 hands)" in ran.err
    assert (ran.json["seed"], {row["seed"] for row in ran.json["rows"]}) == (4, {4, 9})
    table = pd.read_csv(
        io.StringIO(command_line.run("batch recipe.toml --out out --seed 4 --csv").out)
    )
    assert list(table) == list(ran.json["rows"][0])
    assert json.loads(Path("out/_batch.json").read_text())["seed"] == 4
    for options, reason in (("", "give --out"), ("--out out --scale 0", "scale must be")):
        refused = command_line.run(f"batch recipe.toml {options}")
        assert (refused.code, refused.out) == (2, "") and reason in refused.err


@pytest.mark.parametrize("name", ["results.csv", "report.pdf", "report.html"])
def test_a_file_of_the_users_in_a_batchs_folder_is_kept(tmp_path, name):
    batch(tmp_path, HEAD + ONE)
    with (tmp_path / "out" / name).open("a") as file:
        file.write("my notes\n")
    before = files(tmp_path / "out")
    with pytest.raises(simlib.InputError, match=name):
        batch(tmp_path, HEAD + ONE + PILES)
    assert files(tmp_path / "out") == before
    (tmp_path / "out" / name).unlink()
    assert batch(tmp_path, HEAD + ONE).kept == 1


def test_a_table_that_comes_during_the_runs_is_kept(tmp_path, documents, monkeypatch):
    carry_out, table = BatchFolder.carry_out, tmp_path / "out" / "results.csv"

    def meanwhile(folder, task, **how):
        table.write_text("mine")
        return carry_out(folder, task, **how)

    monkeypatch.setattr(BatchFolder, "carry_out", meanwhile)
    with pytest.raises(simlib.InputError, match=r"results\.csv"):
        batch(tmp_path, HEAD + ONE)
    assert table.read_text() == "mine"


def test_a_table_of_0_2_0_is_known_by_its_columns(tmp_path, documents):
    batch(tmp_path, HEAD + PILES, seed=1)
    note, table = tmp_path / "out" / "_batch.json", tmp_path / "out" / "results.csv"
    note.write_text('{"format": 1, "seed": 1}')
    assert batch(tmp_path, HEAD + ONE).to_csv() == table.read_text()
    note.write_text('{"format": 1, "seed": 1}')
    table.write_text(table.read_text().replace("folder\n", "folder,my notes\n"))
    with pytest.raises(simlib.InputError, match=r"results\.csv"):
        batch(tmp_path, HEAD + PILES)


@pytest.mark.parametrize("writes", [0, 1, 2])
def test_a_crash_as_the_table_is_replaced_leaves_it_ours(tmp_path, documents, monkeypatch, writes):
    batch(tmp_path, HEAD + PILES + ONE)
    put, done = BatchFolder.put, []

    def cut_short(folder, name, text):
        if len(done) == writes:
            raise KeyboardInterrupt
        done.append(put(folder, name, text))

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(BatchFolder, "put", cut_short)
        batch(tmp_path, HEAD + ONE)
    assert batch(tmp_path, HEAD + PILES).to_csv() == (tmp_path / "out" / "results.csv").read_text()
