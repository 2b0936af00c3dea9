"""`fork`, and a game that is named by its folder."""

import ast
import pickle
import re
import shutil
from pathlib import Path

import pandas as pd
import pytest

import simlib
from benchmarks.store import dask
from simlib import rulebook
from simlib.findings import Finding
from simlib.rulebook.folders import MOST_FILES
from simlib.runs.provenance import code_of, installed_code
from tests import command_line
from tests.recipes.kit import batch
from tests.runs.test_stale_results import write_topper

SMALL = {"hands": 200, "strategies": "greedy", "seed": 1}


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(rulebook, "_registered", {})


@pytest.fixture
def mine():
    simlib.fork("winnow", "my_winnow")
    return "./my_winnow"


def edit(file, old, new):
    text = Path(file).read_text()
    assert text.count(old) == 1
    Path(file).write_text(text.replace(old, new))


def deal_by_default():
    edit("my_winnow/state.py", "opening: int = number(0,", "opening: int = number(3,")


@pytest.mark.slow
@pytest.mark.parametrize("game", rulebook.GAMES)
def test_an_unedited_fork_gives_the_same_rows_and_imports_only_public_names(game):
    assert simlib.fork(game, f"my_{game}").game == f"my_{game}"
    ours, theirs = (
        simlib.simulate(one, matches=30, strategies="expert,greedy", cards=True, moves=True, seed=1)
        for one in (game, f"./my_{game}")
    )
    for rows in ("hands", "matches", "moves"):
        pd.testing.assert_frame_equal(getattr(ours, rows), getattr(theirs, rows))
    assert theirs.game == f"my_{game}"
    nodes = [n for file in Path().rglob("*.py") for n in ast.walk(ast.parse(file.read_bytes()))]
    modules = {node.module for node in nodes if isinstance(node, ast.ImportFrom) and not node.level}
    public = {"simlib", "simlib.authoring", "simlib.findings", "simlib.game_studies"}
    assert set() < {one for one in modules if one.startswith("simlib")} <= public
    assert not list(Path().rglob("__pycache__"))


@pytest.mark.forks
@pytest.mark.parametrize("game", ["winnow", "cribbage"])  # cribbage borrows Scribblage's folder
def test_an_unedited_fork_conforms_and_has_the_same_master(game):
    simlib.fork(game, f"my_{game}")
    assert f"My {game.title()} conforms" in command_line.run(f"conform ./my_{game}").out
    ours, theirs = (
        simlib.simulate(one, hands=50, strategies="master", seed=1).hands
        for one in (game, f"./my_{game}")
    )
    pd.testing.assert_frame_equal(ours, theirs)


def test_commands_take_the_folder(mine):
    for line in (
        f"rules {mine}",
        "score my_winnow '8cu 9cu 10cu' --against Kco",
        f"simulate {Path(mine).resolve()}/ --hands 20 --strategy greedy --out run",
        f"replay run 3 --game {mine}",
        f"tournament {mine} greedy random --hands 20",
    ):
        ran = command_line.run(line)
        assert ran.code == 0 and ran.out, ran.err
    assert simlib.table(Path(mine)).game == "my_winnow"
    assert simlib.table(position="my_winnow/position.toml").game == "my_winnow"
    assert (
        "is a run of my_winnow, and not of winnow"
        in command_line.run("replay run 3 --game winnow").err
    )


def test_a_stored_run_never_runs_a_folder_by_itself(mine):
    simlib.simulate(mine, out="run", **SMALL)
    edit("my_winnow/__init__.py", "from .game", "open('ran', 'w').close()\nfrom .game")
    rulebook._registered.clear()
    assert "give its folder as --game" in command_line.run("replay run 3").err
    assert len(simlib.load("run").hands) == 400 and not Path("ran").exists()


TRAP = "open('ran', 'w').close()\nfrom .game"


@pytest.mark.parametrize("stated", ["./my_winnow", "my_winnow", "{}/my_winnow", ".\\\\my_winnow"])
@pytest.mark.parametrize(
    "line",
    ["advise", "advise winnow", "simulate", "simulate vodka", "replay", "replay --game winnow"],
)
def test_a_position_never_runs_a_folder(mine, tmp_path, stated, line):
    edit("my_winnow/__init__.py", "from .game", TRAP)
    Path("deal.toml").write_text(f'game = "{stated.format(tmp_path.as_posix())}"\nmoves = []')
    ran = command_line.run(f"{line} --position deal.toml")
    assert ran.code == 2 and "deal.toml, line 1" in ran.err and not Path("ran").exists()
    assert "give its file or folder" in ran.err or "this is a position of" in ran.err
    with pytest.raises(simlib.InputError, match="never runs a game's folder"):
        simlib.table(position={"game": stated.format(tmp_path.as_posix())})
    assert not Path("ran").exists()


@pytest.mark.parametrize("stated", ["my_winnow", "./my_winnow", "../elsewhere/my_winnow/"])
def test_a_position_is_played_by_the_folder_that_the_caller_names(mine, stated):
    record = simlib.table("winnow").record() | {"game": stated}
    assert simlib.table(mine, position=record).game == "my_winnow"
    with pytest.raises(simlib.InputError, match="of winnow, not of my_winnow"):
        simlib.table(mine, position=record | {"game": "winnow"})


def test_a_name_in_data_does_not_lead_to_another_folder_of_that_name(mine):
    simlib.fork("winnow", "trusted/my_winnow")
    edit("my_winnow/__init__.py", "from .game", TRAP)
    record = simlib.table("trusted/my_winnow").record()
    assert simlib.table(position=record).game == "my_winnow"
    assert "my_winnow" in set(simlib.games().table["game"]) and not Path("ran").exists()


@pytest.mark.parametrize("game", rulebook.GAMES)
def test_a_fork_is_known_by_its_code(game):
    simlib.fork(game, "one/mine")
    shutil.copytree("one/mine", "same/mine")
    shutil.copytree("one/mine", "edited/mine")
    play = next(file for file in Path("edited").rglob("play.py") if "def play(" in file.read_text())
    play.write_text(re.sub(r"(def play\(.*\n)", r"\1    move += 0\n", play.read_text()))
    one, same, edited = (rulebook.find(f"{name}/mine") for name in ("one", "same", "edited"))
    assert code_of(one).doubt == ""
    assert code_of(one) == code_of(same) != code_of(edited)
    assert installed_code(one) == installed_code(same) != installed_code(edited)


@pytest.mark.slow
def test_a_fork_compiles_once_and_its_batch_is_kept(mine):
    Path("r.toml").write_text(f"[[run]]\ncommand='simulate'\ngame='{mine}'\nhands=20\nseed=1")
    runs = [command_line.process("batch r.toml --out out") for _ in range(2)]
    assert [ran.code for ran in runs] == [0, 0] and "afresh" not in runs[0].err
    assert len(list(Path("out/runs").iterdir())) == 1
    assert "compiling" not in command_line.process(f"simulate {mine} --hands 20").err


@pytest.mark.parametrize("folder", [".git/objects", ".venv/lib", "env/lib", "__pycache__"])
def test_what_is_no_part_of_the_game_does_not_count_towards_its_files(mine, folder):
    before = rulebook.find(mine)
    Path(mine, folder).mkdir(parents=True)
    if folder.startswith("env"):
        Path(mine, "env/pyvenv.cfg").touch()
    for number in range(MOST_FILES):
        Path(mine, folder, str(number)).touch()
    assert rulebook.find(mine) is before
    Path(mine, folder).rename(Path(mine, "data"))
    with pytest.raises(simlib.InputError, match="has over 2,000 files"):
        rulebook.find(mine)


def test_an_edit_is_noticed_and_cannot_reach_an_earlier_result(mine):
    before = simlib.simulate(mine, out="run", **SMALL)
    unstored, text = simlib.simulate(mine, **SMALL), str(before.replay(0))
    deal_by_default()
    for name in (mine, "my_winnow"):
        assert simlib.simulate(name, **SMALL).rules["opening"] == 3
    assert str(unstored.replay(0)) == text and unstored.rules["opening"] == 0
    with pytest.raises(simlib.InputError, match="holds a run with rule opening 0, not 3"):
        simlib.simulate(mine, out="run", **SMALL)
    assert type(unstored.game) is str


def test_a_reference_means_one_edition_in_any_process(mine, monkeypatch):
    game = rulebook.find(mine)
    reference = pickle.loads(pickle.dumps(rulebook.reference_to(game)))
    with monkeypatch.context() as elsewhere:
        elsewhere.setattr("simlib.rulebook.folders._games", {})
        assert rulebook.find(reference).title == "My Winnow"
    deal_by_default()
    assert rulebook.find(reference) is game is not rulebook.find(mine)
    monkeypatch.setattr("simlib.rulebook.folders._games", {})
    with pytest.raises(simlib.InputError, match="edited since"):
        rulebook.find(reference)


def test_a_study_keeps_to_the_edition_and_the_folder_that_it_was_asked_about(mine):
    simlib.fork("winnow", "other/my_winnow")
    edit("other/my_winnow/state.py", "opening: int = number(0,", "opening: int = number(2,")

    def opening(context):
        edit("other/my_winnow/state.py", "opening: int = number(2,", "opening: int = number(3,")
        rulebook.find(mine)
        return Finding(f"It is {simlib.rules(context.game).rules['opening']}.")

    assert simlib.study("other/my_winnow", opening).answer == "It is 2."


def test_a_fork_is_compared_with_its_original_on_the_same_deals(mine):
    def change(**options):
        options |= {"hands": 300, "seed": 1, "versus_game": mine}
        return simlib.compare("winnow", "greedy", **options).table.set_index(["player", "metric"])

    assert (change(out="same")["value"] == 0).all()
    by_rule = simlib.compare("winnow", "greedy", versus_rule={"draw": "dealt"}, hands=300, seed=1)
    assert list(change(versus_rule={"draw": "dealt"})["value"]) == list(by_rule.table["value"])
    edit(
        "my_winnow/state.py",
        "    aria_points: int",
        '    extra: int = amount("New")\n    aria_points: int',
    )
    edit(
        "my_winnow/play.py",
        "    facts.aria_points =",
        "    facts.extra = 7\n    facts.aria_points = 1 +",
    )
    edited = change()["value"]
    assert edited[0, "aria_points"] == pytest.approx(1) and edited[0, "score"] == 0
    assert (0, "extra") not in edited
    with pytest.raises(simlib.InputError, match=r"needs the code of my_winnow as it was\. It"):
        change(out="same")


def test_a_comparison_of_rules_leads_with_what_changed():
    same = simlib.compare("vodka", versus_rule={"target": 50}, hands=500, seed=1)
    assert "None of the" in str(same) and len(str(same).splitlines()) < 14 < len(same.table)
    bonus = simlib.compare("vodka", versus_rule={"bonus": 50}, hands=500, seed=1)
    assert "1 of" in str(bonus) and " score " in str(bonus) and " win " not in str(bonus)


def test_a_recipe_finds_the_folder_beside_it_and_notices_an_edit(mine, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path.parent)
    recipe = "[[run]]\ncommand = 'simulate'\ngame = './my_winnow'\nhands = 200\nstrategy = 'greedy'"
    before = batch(tmp_path, recipe + "\nseed = 1").table["value"].tolist()
    edit(tmp_path / "my_winnow/state.py", "opening: int = number(0,", "opening: int = number(3,")
    assert batch(tmp_path, recipe + "\nseed = 1").table["value"].tolist() != before


@pytest.mark.slow
def test_workers_that_can_read_the_folder_play_it(mine, tmp_path):
    with dask(tmp_path) as cluster:
        cluster.worker()
        for _ in range(2):
            there = simlib.simulate(mine, scheduler=cluster.address, **SMALL).table
            pd.testing.assert_frame_equal(there, simlib.simulate(mine, **SMALL).table)
            Path("my_winnow/rules.md").write_text("Edited.")


def test_the_manuals_game_needs_no_installing(tmp_path):
    write_topper(tmp_path)
    assert command_line.process("score ./topper 'Kh Ks 3d' --json").json["total"] == 2


def test_a_folder_named_like_a_module_of_pythons_leaves_that_alone():
    import random

    simlib.fork("winnow", "random")
    assert simlib.score("./random", "8cu 9cu 10cu").total == 4
    assert __import__("random") is random


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("state.py", "SEATS = 2", "SEATS = = 2", r"my_winnow.state.py, line \d+ .*SyntaxError"),
        ("state.py", "SEATS = 2", "SEATS = two", r"my_winnow.state.py, line \d+ .*NameError"),
        ("state.py", '"my_winnow"', '"winnow"', "cannot be named 'winnow'"),
        ("__init__.py", "import GAME", "import GAME as GAMES", "must define GAME"),
    ],
)
def test_a_broken_folder_is_explained_and_works_once_mended(mine, file, old, new, message):
    edit(f"my_winnow/{file}", old, new)
    with pytest.raises(simlib.InputError, match=message):
        simlib.rules(mine)
    edit(f"my_winnow/{file}", new, old)
    assert "# My Winnow" in str(simlib.rules(mine))


def test_a_game_that_does_not_conform_is_told_so(monkeypatch):
    monkeypatch.setattr("simlib.commands.conform.check_play", lambda *_: exec("assert 0, 'lost'"))
    ran = command_line.run("conform winnow")
    assert ran.code == 1 and "does not conform" in ran.err and "lost" in ran.err


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("fork vodka my_winnow", "is there already, and is kept"),
        ("fork vodka my_winnow/state.py", "is there already, and is kept"),
        ("fork vodka my_winnow/state.py/deeper", "cannot write to"),
        ("fork vodka vodka", "cannot be named 'vodka'"),
        ("fork vodka 7up", "cannot be named '7up'"),
        ("fork vodak new", "did you mean 'vodka'"),
        ("fork ./my_winnow new", "copy its folder"),
        ("simulate ./missing", "there is no folder './missing'"),
        ("simulate .", "is not a game's folder"),
    ],
)
def test_bad_input_loses_nothing(mine, line, message):
    files = {file: file.read_bytes() for file in Path().rglob("*.*")}
    ran = command_line.run(line)
    assert ran.code == 2 and message in ran.err, ran.err
    assert {file: file.read_bytes() for file in Path().rglob("*.*")} == files


def test_a_fork_works_after_it_is_moved_or_saved_on_windows(mine):
    shutil.move(mine, "Other Place")
    for file in Path("Other Place").rglob("*.py"):
        file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
    rows = simlib.simulate("Other Place", **SMALL).hands
    pd.testing.assert_frame_equal(rows, simlib.simulate("winnow", **SMALL).hands)
