"""A fork takes along its scene, its reminders, the keywords of its `score`, and its studies."""

import re
import shutil
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

import simlib
from simlib import rulebook
from simlib.commands.score import keywords_of
from simlib.compiler.cache import cache_folder
from simlib.core.setup import Setup
from simlib.engine.view import View
from simlib.rulebook.parts import reminder_lines
from simlib.runs.provenance import code_of
from simlib.web import catalogue
from simlib.web.plain_scene import plain_scene
from simlib.web.scenes import scene_of, table_view
from tests import command_line
from tests.recipes.kit import batch
from tests.rulebook.test_folders import edit

SHARED = ["hand-odds", "ladder", "headroom", "seats", "luck", "rulings", "balance"]
STUDY = """from pathlib import Path

from simlib.findings import Finding
from simlib.game_studies import asks


@asks("note", "What does it say?")
def note(context):
    print("it ran")
    return Finding({answer})
"""


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(rulebook, "_registered", {})
    # An empty cache of studies, inside the real one, whose files a study may read.
    cache_folder().mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=cache_folder()) as empty:
        monkeypatch.setattr("simlib.studies.cache.cache_folder", lambda: Path(empty))
        yield


@pytest.fixture
def mine():
    simlib.fork("winnow", "my_winnow")
    return "./my_winnow"


def opening_view(game, dealt_as):
    """The first decision of a hand of `dealt_as`, which spares compiling the fork."""
    table = simlib.table(dealt_as, seed=1)
    return table_view(Setup.of(game), View.of(table._stepper.state, table.turn), [])


def study_names(game):
    return list(simlib.study(game).table["study"])


def add_study(answer):
    Path("my_winnow/studies/note.py").write_text(STUDY.format(answer=answer))
    edit(
        "my_winnow/studies/__init__.py",
        "STUDIES = GameStudies(\n    [",
        "from .note import note\nSTUDIES = GameStudies([note, ",
    )


def ask(capsys):
    """The answer, and whether it had to be worked out."""
    answer = simlib.study("./my_winnow", "note").answer
    return answer, "it ran" in capsys.readouterr().err


@pytest.mark.parametrize("name", rulebook.GAMES)
def test_a_fork_has_all_that_its_original_has(name, capsys):
    simlib.fork(name, "mine")
    original, fork = rulebook.find(name), rulebook.find("./mine")
    assert keywords_of(fork) == keywords_of(original) and fork.score_keywords
    assert reminder_lines(Setup.of(fork)) == reminder_lines(Setup.of(original)) != []
    assert study_names("./mine") == study_names(name)
    table = opening_view(fork, name)
    assert scene_of(table) == scene_of(opening_view(original, name)) != plain_scene(table)
    assert Path(fork.scene.value.__code__.co_filename).is_relative_to(Path("mine").resolve())
    assert "plain table" not in capsys.readouterr().err


def test_a_fork_without_these_parts_runs_what_it_ran(mine):
    """As 0.2.0 wrote it. A file that the game does not name is not run."""
    game = Path("my_winnow/game.py")
    game.write_text(re.sub(r".*(KEYWORDS|=Lazy).*\n", "", game.read_text()))
    shutil.rmtree("my_winnow/studies")
    for file in ("scene.py", "studies.py", "reminders.py", "keywords.py"):
        Path("my_winnow", file).write_text("1 / 0")
    table = opening_view(rulebook.find(mine), "winnow")
    assert scene_of(table) == plain_scene(table) and reminder_lines(table.setup) == []
    assert study_names(mine) == SHARED
    assert keywords_of(rulebook.find(mine)) == keywords_of(rulebook.find("winnow"))


def test_a_changed_copy_of_a_built_in_game_does_not_repeat_its_words():
    vodka = rulebook.find("vodka")
    twin = simlib.register(replace(vodka, layout=replace(vodka.layout, name="twin")))
    assert study_names("twin") == SHARED and reminder_lines(Setup.of(twin)) == []


def test_a_part_comes_from_the_edition_that_the_rules_came_from(mine):
    simlib.fork("winnow", "other/my_winnow")
    edit("other/my_winnow/reminders.py", '"Heft"', '"Other"')
    before, other = rulebook.find(mine), rulebook.find("other/my_winnow")
    edit("my_winnow/reminders.py", '"Heft"', '"Weight"')
    after = rulebook.find(mine)
    terms = [reminder_lines(Setup.of(game))[0][0] for game in (before, other, after)]
    assert terms == ["Heft", "Other", "Weight"]


def test_an_edit_to_a_part_compiles_nothing_and_outdates_no_run(mine):
    before = rulebook.find(mine)
    edit("my_winnow/scene.py", '"Cups"', '"Goblets"')
    edit("my_winnow/reminders.py", '"Heft"', '"Weight"')
    add_study('"New."')
    after = rulebook.find(mine)
    assert after is not before and after.layout.state_dtype == before.layout.state_dtype
    assert code_of(after) == code_of(before)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("public.winnows", "public.hands", r"scene.py, line \d+: .*AttributeError"),
        ("def scene(", "def scene((", r"scene.py, line \d+: .*SyntaxError"),
        ("def scene(", "def table(", "has no attribute 'scene'"),
        ("    return found", "    return 3", "a Scene is needed, not"),
    ],
)
def test_a_broken_scene_gives_the_plain_table_and_one_notice(mine, capsys, old, new, cause):
    edit("my_winnow/scene.py", old, new)
    table = opening_view(rulebook.find(mine), "winnow")
    assert scene_of(table) == scene_of(table) == plain_scene(table)
    (notice,) = [one for one in capsys.readouterr().err.splitlines() if "plain table" in one]
    assert re.search(cause, notice)


def test_broken_reminders_leave_the_page_working_and_stop_a_report_at_once(mine, capsys):
    edit("my_winnow/reminders.py", "rules.runs", "rules.rows")
    assert catalogue.rules_page(Setup.of(rulebook.find(mine)))["reference"] == []
    assert re.search(r"reminders.py, line \d+: .*AttributeError", capsys.readouterr().err)
    with pytest.raises(simlib.InputError, match=r"reminders.py, line \d+"):
        simlib.report(mine)


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ("context.setup.settings['gone']", r"note.py, line 10: study 'note' of my_winnow .*gone"),
        ("'It is' + + ", r"note.py, line 10: the studies of my_winnow failed: SyntaxError"),
        ("'A.') and (None", "study 'note' of my_winnow failed: .*returns a Finding, not NoneType"),
    ],
)
def test_a_broken_study_is_explained(mine, answer, message):
    add_study(answer)
    with pytest.raises(simlib.InputError, match=message):
        simlib.study(mine, "note")


def test_a_front_page_must_name_studies_that_there_are(mine):
    edit("my_winnow/studies/__init__.py", '"tricks"', '"trick"')
    with pytest.raises(simlib.InputError, match=r"front_page 'trick' \(did you mean 'tricks'"):
        simlib.study(mine)


def test_a_master_that_can_no_longer_play_is_not_asked(mine):
    assert "better-play" in study_names(mine)
    edit("my_winnow/game.py", '"expert": EXPERT', '"clever": EXPERT')
    assert "better-play" not in study_names(mine)
    with pytest.raises(simlib.InputError, match="trained for another version of my_winnow"):
        simlib.simulate(mine, strategies="master", hands=1)


def test_a_forks_study_is_kept_until_any_file_of_its_folder_changes(mine, capsys):
    add_study('Path(__file__).with_name("note.txt").read_text()')
    Path("my_winnow/studies/note.txt").write_text("One.")
    assert [ask(capsys), ask(capsys)] == [("One.", True), ("One.", False)]
    Path("my_winnow/studies/note.txt").write_text("Two.")
    assert [ask(capsys), ask(capsys)] == [("Two.", True), ("Two.", False)]


@pytest.mark.parametrize("file", ["outside.txt", "my_winnow/.hidden"])
def test_a_study_that_reads_any_other_file_is_not_kept(mine, capsys, tmp_path, file):
    add_study(f"Path({str(tmp_path / file)!r}).read_text()")
    recipe = "[[run]]\ncommand = 'study'\ngame = './my_winnow'\nname = 'note'\nseed = 1"
    for text in ("One.", "Two."):
        Path(file).write_text(text)
        assert ask(capsys) == (text, True)
        batch(tmp_path, recipe)
        assert "it ran" in capsys.readouterr().err


def test_a_study_that_imports_any_other_code_is_not_kept(mine, capsys, tmp_path, monkeypatch):
    Path("far_away.py").write_text("WORDS = 'Far.'")
    monkeypatch.syspath_prepend(tmp_path)
    __import__("far_away")
    add_study("__import__('far_away').WORDS")
    assert ask(capsys) == ask(capsys) == ("Far.", True)


def test_a_study_during_which_the_folder_changes_is_not_kept(mine, capsys):
    add_study('str(Path(__file__).with_name("new.txt").write_text("x"))')
    ask(capsys)
    Path("my_winnow/studies/new.txt").unlink()
    assert ask(capsys) == ("1", True)


def test_a_renamed_outcome_is_not_reported_as_one_that_never_comes(mine):
    edit("my_winnow/studies/odds_headline.py", "share('toro', ", "share('bull', ")
    with pytest.raises(simlib.InputError, match=r"odds_headline.py, line \d+: .*'bull'"):
        simlib.study(mine, "hand-odds", effort="quick")


def test_two_folders_of_one_name_cannot_share_a_report(mine):
    simlib.fork("winnow", "other/my_winnow")
    with pytest.raises(simlib.InputError, match="two of these games are named 'my_winnow'"):
        simlib.report(mine, "other/my_winnow")


@pytest.mark.forks
@pytest.mark.long
def test_a_forks_report_has_its_originals_findings_and_is_kept(mine):
    first, second = (command_line.run(f"report {mine} --effort quick") for _ in range(2))
    assert first.code == 0 and "my_winnow 1/" in first.err, first.err
    assert second.code == 0 and not re.search(r"my_winnow \d+/", second.err)
    page = Path("reports/my_winnow.html").read_text("utf-8")
    assert "Crib sheet" in page and "Your pocket" in page and "do not follow edits" in page
    for name in ("first-move", "solved-line", "rules-of-thumb", "hand-odds", "better-play"):
        ours, theirs = (simlib.study(one, name, effort="quick") for one in ("winnow", mine))
        assert ours.answer == theirs.answer
