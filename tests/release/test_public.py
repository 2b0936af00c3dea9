"""What has been released keeps working: every line of public.txt must stay true.

`python -m tests.release.test_public` adds what is new to that file, and never takes a line away.
A result has more than it promises, so add its lines by hand when the docs first name them.
"""

import inspect
import json
import re
import typing
from dataclasses import replace
from enum import EnumMeta
from pathlib import Path

import pytest
import typer
from numba import njit

import simlib
from simlib import authoring, findings, rulebook
from simlib.cli.app import app
from simlib.core.records import new
from simlib.reporting.game_docs import view_page
from simlib.strategies.spec import policies, strategy_names
from simlib.studies.registry import context_for

PROMISED = Path(__file__).with_name("public.txt")
RANGE = re.compile(r"(.+ option \w+) \((-?\d+), (-?\d+)\)")
ARGUMENT = re.compile(r"(.+ takes \w+) \((\w+), (\w+)\)")


def callable_lines(name, value):
    yield name
    if isinstance(value, EnumMeta):
        yield from (f"{name}.{key} = {int(member)}" for key, member in value.__members__.items())
    elif inspect.ismodule(value):
        own = {
            k: v for k, v in vars(value).items() if getattr(v, "__module__", "") == value.__name__
        }
        for key in (key for key in own if not key.startswith("_")):
            yield from callable_lines(f"{name}.{key}", own[key])
    elif typing.get_origin(value) or value is typing.Any:  # a name for annotations
        return
    elif callable(value) and not (inspect.isclass(value) and issubclass(value, Exception)):
        for place, argument in enumerate(inspect.signature(value).parameters.values()):
            where = "keyword" if argument.kind == argument.KEYWORD_ONLY else place
            optional = argument.default is not argument.empty or "VAR" in argument.kind.name
            need = "optional" if optional else "required"
            yield f"{name} takes {argument.name} ({where}, {need})"


def game_lines(game):
    name, layout = game.name, game.layout
    for option, spec in layout.rules.options().items():
        values = list(enumerate(spec.named)) or [(spec.low, spec.high)]
        yield from (f"{name} option {option} {value}" for value in values)
        yield f"{name} option {option} defaults to {spec.decode(spec.default)}"
    for part in ("public", "standing", "private", "facts", "match_facts"):
        yield from (f"{name} {part}.{field}" for field in getattr(layout, part).documented_fields())
    yield from (f"{name} strategy {label}:" for label in strategy_names(game))
    for label, strategy in policies(game).items():
        yield from (f"{name} strategy {label}:{key}" for key in ["", *strategy.parameters])
    yield from (f"{name} move column {column}" for column in game.move_columns)
    yield from (f"{name} position key {key}" for key in game.advice.position.KEYS)
    for key, helper in vars(simlib.toolkit(name)).items():
        if not key.startswith("_"):
            yield from callable_lines(f"{name} toolkit.{key}", helper)


def surface():
    for module in (simlib, authoring, findings):
        for name in module.__all__:
            yield from callable_lines(f"{module.__name__}.{name}", getattr(module, name))
    for name, command in typer.main.get_command(app).commands.items():
        for place, parameter in enumerate(command.params):
            flags = [
                word for word in parameter.opts + parameter.secondary_opts if word.startswith("-")
            ]
            yield from (f"command {name} {flag}" for flag in flags or [f"argument {place}"])
    for name in rulebook.GAMES:
        yield from game_lines(rulebook.find(name))


def example_results(folder):
    """One of each kind. Their classes are not public, so each is named for how it is got."""
    small, files = {"seed": 1, "workers": 1}, rulebook.find("vodka").page.parent
    quick, duel = {**small, "effort": "quick"}, {**small, "hands": 20}
    (recipe := folder / "recipe.toml").write_text(
        '[[run]]\ncommand = "odds"\ngame = "vodka"\nsweep.size = [3]'
    )
    run = simlib.simulate("vodka", matches=2, cards=True, moves=True, **small)
    simlib.simulate("vodka", matches=2, cards=True, out=folder / "run", **small)
    simlib.compare("vodka", "greedy", "random", out=folder / "duel", **duel)
    return {
        "score": simlib.score("vodka", "3c 4d 5h 7s 7d 9c Jh Jd Ks Kc"),
        "score(fizzbin)": simlib.score("fizzbin", "Ks 2h 7c 7d"),
        "score(avinas)": simlib.score("avinas", "Qc As 10s 7h", trump="h"),
        "odds": simlib.odds("vodka"),
        "odds(show)": simlib.odds("scribblage"),
        "odds(event)": simlib.odds("vodka", event="count(7) > 1"),
        "what_if": simlib.what_if("vodka", **duel),
        "train": simlib.train("vodka", out=folder / "mine.npz", **duel),
        "balance": simlib.balance("vodka", vary="pile=4", **quick),
        "fork": simlib.fork("vodka", folder / "my_vodka"),
        "simulate": run,
        "simulate.replay": run.replay(0),
        "load": simlib.load(folder / "run"),
        "load(compare)": simlib.load(folder / "duel"),
        "compare": simlib.compare("vodka", "greedy", "random", **duel),
        "compare(rules)": simlib.compare("vodka", "greedy", versus_rule={"pile": 2}, **duel),
        "tournament": simlib.tournament("vodka", "greedy,random", **duel),
        "tune": simlib.tune("vodka", "expert", generations=1, **duel),
        "advise": simlib.advise(position=files / "position.toml", **quick),
        "advise(show)": simlib.advise("scribblage", holding="7c 7d Jh 4s", **quick),
        "advise(searched)": simlib.advise(position=files.parent / "winnow/position.toml", **quick),
        "replay": simlib.replay(folder / "run", 0),
        "replay(position)": simlib.replay(position=files / "deal.toml", **quick),
        "study": simlib.study("vodka", "hand-odds", **quick),
        "batch": simlib.batch(recipe, out=folder / "batch", **small),
    }


def result_lines(name, result):
    for key in json.loads(result.to_json()):
        yield f"result {name} JSON key {key}"
    yield from attribute_lines(name, result)


def attribute_lines(name, result):
    for key in (key for key in dir(result) if not key.startswith("_")):
        value = getattr(result, key)
        if inspect.ismethod(value):
            yield from callable_lines(f"result {name}.{key}()", value)
        else:
            yield f"result {name}.{key}"
            yield from (f"result {name}.{key} column {c}" for c in getattr(value, "columns", ()))


@pytest.fixture(scope="module")
def results_surface(tmp_path_factory):
    results = example_results(folder := tmp_path_factory.mktemp("results"))
    assert all(isinstance(result, simlib.Result) for result in results.values())
    lines = {line for name, result in results.items() for line in result_lines(name, result)}
    table = simlib.table("cribbage")
    lines |= {f"table view key {key}" for key in table.view(0)}
    lines |= set(attribute_lines("table", table))
    env = simlib.env("cribbage")
    env.reset()
    lines |= {f"env.{key}" for key in dir(env.unwrapped)}
    lines |= {f"context.{key}" for key in dir(context_for("vodka"))}
    for manifest in folder.glob("*/_manifest.json"):
        lines |= {f"manifest key {key}" for key in json.loads(manifest.read_text())}
    return lines


def keeps(offer, promise):
    """Whether a line that is true today makes a different, promised line true as well."""
    if (now := RANGE.fullmatch(offer)) and (old := RANGE.fullmatch(promise)):
        return now[1] == old[1] and int(now[2]) <= int(old[2]) and int(now[3]) >= int(old[3])
    if (now := ARGUMENT.fullmatch(offer)) and (old := ARGUMENT.fullmatch(promise)):
        return now[1] == old[1] and old[2] in (now[2], "keyword") and now[3] in (old[3], "optional")
    return False


def broken(promises, offers):
    return sorted(line for line in promises - offers if not any(keeps(o, line) for o in offers))


def promised():
    return set(PROMISED.read_text(encoding="utf-8").splitlines())


def test_no_promise_is_broken(results_surface):
    assert broken(promised(), set(surface()) | results_surface) == []


@pytest.mark.parametrize(
    ("promise", "offer", "kept"),
    [
        ("vodka option pile (1, 12)", "vodka option pile (0, 20)", True),
        ("vodka option pile (1, 12)", "vodka option pile (2, 20)", False),
        ("vodka option pile (1, 12)", "vodka option pile (1, 9)", False),
        ("vodka option pile (1, 12)", "vodka option bonus (0, 20)", False),
        ("vodka option pile defaults to 8", "vodka option pile defaults to 9", False),
        ("vodka option layoff (1, 'separate')", "vodka option layoff (2, 'separate')", False),
        ("f takes game (0, required)", "f takes game (0, optional)", True),
        ("f takes game (0, optional)", "f takes game (0, required)", False),
        ("f takes game (0, required)", "f takes game (1, optional)", False),
        ("f takes seed (keyword, optional)", "f takes seed (1, optional)", True),
        ("f takes seed (1, optional)", "f takes seed (keyword, optional)", False),
    ],
)
def test_offering_more_keeps_a_promise(promise, offer, kept):
    assert broken({promise}, {offer}) == ([] if kept else [promise])


def test_the_manuals_table_of_results_is_promised():
    page = (PROMISED.parents[2] / "docs" / "commands.md").read_text(encoding="utf-8")
    section = page.partition("\n## Results\n")[2].partition("\n## ")[0]
    rows = re.findall(r"^\| `(\w+)` \|(.*)", section, re.MULTILINE)
    assert len(rows) >= 8
    for function, cells in rows:
        lines = [line for line in promised() if re.match(rf"result {function}\b", line)]
        named = set(re.findall(r"`\.?(\w+)`", cells)) - set(simlib.__all__)
        assert named - {re.split(r"[ .]", line)[-1] for line in lines} == set(), function


def test_a_field_with_an_underscore_is_neither_promised_nor_in_the_manual():
    vodka = rulebook.find("vodka")

    class Public(vodka.layout.public):
        _notes: int = authoring.field("For the game's own use")
        remarks: int = authoring.field("For strategies")

    game = replace(vodka, layout=replace(vodka.layout, public=Public))
    assert set(game_lines(game)) - set(game_lines(vodka)) == {"vodka public.remarks"}
    assert "remarks" in view_page(game) and "_notes" not in view_page(game)

    @njit
    def note(public):
        public._notes += 3

    note(public := new(game.layout.state_dtype).public)
    assert public._notes == 3


def test_all_that_is_public_was_promised_on_purpose():
    added = sorted(set(surface()) - promised())
    assert added == [], "if these are meant to last, run python -m tests.release.test_public"


if __name__ == "__main__":
    old, now = promised(), set(surface())
    for line in now - old:
        if line.endswith("required)") and line.partition(" takes ")[0] in old:
            raise SystemExit(f"a new argument must be optional: {line}")
    PROMISED.write_text("\n".join(sorted(old | now)) + "\n", encoding="utf-8")
