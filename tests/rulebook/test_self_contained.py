"""A game's folder holds all of that game, and the rest of simlib names it in one list."""

import ast
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import simlib
from simlib import game_studies, rulebook

SOURCE = Path(simlib.__file__).parent
FOLDERS = [SOURCE / "rulebook" / name for name in rulebook.GAMES]
A_GAME = re.compile("|".join(rulebook.GAMES), re.IGNORECASE)
EXAMPLE_PATH = re.compile(r"runs/\w+")  # in an error message


def is_example(node):
    """A docstring, a command's examples, or the one list."""
    match node:
        case ast.Expr(value=ast.Constant()) | ast.keyword(arg="examples"):
            return True
        case ast.Assign(targets=[ast.Name(id="GAMES")]):
            return True
    return False


def words_in(node):
    """Every name and string in the code."""
    if not is_example(node):
        for _, value in ast.iter_fields(node):
            for item in value if isinstance(value, list) else [value]:
                if isinstance(item, ast.AST):
                    yield from words_in(item)
                elif isinstance(item, str):
                    yield EXAMPLE_PATH.sub("", item)


def test_no_shared_file_names_a_game():
    shared = [
        file
        for file in [*SOURCE.rglob("*.*"), SOURCE.with_name("pyproject.toml")]
        if file.suffix in (".py", ".js", ".ts", ".css", ".html", ".typ", ".toml")
        and not any(map(file.is_relative_to, FOLDERS))
    ]
    named = {}
    for file in shared:
        text = file.read_text("utf-8")
        words = words_in(ast.parse(text)) if file.suffix == ".py" else text.splitlines()
        if found := [word for word in words if A_GAME.search(word)]:
            named[file.name] = found
    assert len(shared) > 200 and named == {}


@pytest.mark.parametrize("folder", FOLDERS, ids=rulebook.GAMES)
def test_a_games_studies_would_ask_about_its_fork(folder):
    """They take the game from their context, and word things with promised names only."""
    for file in folder.glob("studies/*.py"):
        code = file.read_text("utf-8")
        assert not re.search(rf'(\w\(\s*|game\w*(=| == ))"{folder.name}"[,:]', code), file
        assert set(re.findall(r"\bwording\.(\w+)", code)) <= {*game_studies.wording.__all__}


def test_every_name_for_a_games_studies_is_explained():
    for module in (game_studies, game_studies.wording):
        for name in module.__all__:
            value = getattr(module, name)
            doc = value.run.__doc__ if hasattr(value, "question") else value.__doc__
            is_written = doc and not doc.startswith(f"{name}(")  # as Python makes one up
            assert is_written or f"`{name}`" in game_studies.__doc__, name


def modules_after(code, folder=SOURCE.parent):
    program = f"import sys\n{code}\nprint(*sys.modules)"
    ran = subprocess.run(
        [sys.executable, "-c", program], cwd=folder, capture_output=True, text=True
    )
    assert ran.returncode == 0, ran.stderr
    return ran.stdout.split()


def test_play_imports_no_scene_reminders_or_studies():
    modules = modules_after(
        "import simlib.rulebook, simlib.commands.simulate\n"
        "from simlib.runs.provenance import code_of\n"
        "[code_of(simlib.rulebook.find(name)) for name in simlib.rulebook.GAMES]"
    )
    assert "simlib.rulebook.cribbage.game" in modules
    assert not [one for one in modules if re.match(r"simlib.*(scene|reminders|studies)", one)]


def test_a_folder_and_one_line_add_a_built_in_game(tmp_path):
    copy = shutil.copytree(SOURCE, tmp_path / "simlib", ignore=shutil.ignore_patterns("*.pyc"))
    folder = shutil.copytree(copy / "rulebook/winnow", copy / "rulebook/sift")
    for file in folder.rglob("*.py"):
        code = file.read_text("utf-8").replace("rulebook.winnow", "rulebook.sift")
        file.write_text(code.replace('"winnow"', '"sift"'), "utf-8")
    listing = copy / "rulebook/__init__.py"
    listing.write_text(listing.read_text().replace('"winnow",', '"winnow", "sift",'))
    modules = modules_after(
        "import simlib\n"
        "from simlib import rulebook\n"
        "from simlib.reporting.report import _games_to_report\n"
        "from simlib.web.catalogue import describe_game\n"
        "assert 'Sift: the opponent' in rulebook.score_keywords()['against'].doc\n"
        "assert 'sift' in set(simlib.games().table['game'])\n"
        "assert 'solved-line' in set(simlib.study('sift').table['study'])\n"
        "assert rulebook.find('sift') in _games_to_report([])\n"
        "assert describe_game(rulebook.find('sift'))['name'] == 'sift'\n"
        "assert simlib.fork('sift', 'my_sift').game == 'my_sift'",
        tmp_path,
    )
    assert {"simlib.rulebook.sift.studies", "simlib.rulebook.sift.reminders"} <= {*modules}
