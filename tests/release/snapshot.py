"""The interface that the manual shows, as text for a person to review.

`make snapshot` writes it to public.txt and public_results.txt. Read the diff before committing it:
whatever a line loses, some program that followed the manual may need.
"""

import inspect
import json
import pkgutil
import re
import sys
import tempfile
import typing
from enum import EnumMeta
from importlib import import_module
from pathlib import Path

import typer

import simlib
from simlib import rulebook
from simlib.cli.main import app
from simlib.strategies.spec import policies, strategy_names
from simlib.studies.registry import context_for

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
NOT_FOR_USERS = ("architecture.md", "performance.md")
NEVER_CALLED = ("Context", "Result", "Sheet")  # classes of which a user is only given an instance
PLAIN_TYPES = (bool, int, float, str, tuple, type(None))


def code_in_the_manual():
    pages = [ROOT / "README.md", *(ROOT / "docs").rglob("*.md")]
    texts = (page.read_text("utf-8") for page in pages if page.name not in NOT_FOR_USERS)
    return " ".join(re.findall(r"```.*?```|`[^`\n]+`", "\n".join(texts), re.DOTALL))


MANUAL = code_in_the_manual()
WORDS = set(re.findall(r"\w+", MANUAL))


def shown(names):
    """Those that the manual has as code, in their order."""
    return [name for name in names if name in WORDS and not name.startswith("_")]


def arguments_of(function):
    """Those that a caller gives. Numba gives an intrinsic its first."""
    declared = inspect.signature(function).parameters.values()
    return [one for one in declared if one.name != "typing_context"]


def signature(function):
    """Without annotations, and with only such defaults as are plain values."""

    def simplify(argument):
        is_plain = type(argument.default) in PLAIN_TYPES
        default = argument.default if is_plain or argument.default is argument.empty else ...
        return argument.replace(annotation=argument.empty, default=default)

    arguments = [simplify(one) for one in arguments_of(function)]
    return str(inspect.Signature(arguments)).replace("=Ellipsis", "=...")


def describe(name, value):
    if isinstance(value, EnumMeta):
        members = (f"{key}={int(member)}" for key, member in value.__members__.items())
        return f"{name}[{' '.join(members)}]"
    is_error = inspect.isclass(value) and issubclass(value, Exception)
    is_annotation = typing.get_origin(value) or value is typing.Any
    if callable(value) and not (is_error or is_annotation or name.endswith(NEVER_CALLED)):
        return name + signature(value)
    return name


def defined_in(module):
    members = vars(module).items()
    return [name for name, one in members if getattr(one, "__module__", "") == module.__name__]


def module_lines(prefix, module, names):
    for name in sorted(names):
        value = getattr(module, name)
        if inspect.ismodule(value):
            yield from module_lines(f"{prefix}.{name}", value, shown(defined_in(value)))
        else:
            yield describe(f"{prefix}.{name}", value)


def function_lines():
    yield from module_lines("simlib", simlib, simlib.__all__)
    for found in pkgutil.iter_modules(simlib.__path__, "simlib."):
        if not found.ispkg and re.search(rf"{re.escape(found.name)}\b", MANUAL):
            module = import_module(found.name)
            yield from module_lines(found.name, module, shown(module.__all__))


def command_lines():
    for name, command in sorted(typer.main.get_command(app).commands.items()):
        spellings = [word for one in command.params for word in one.opts + one.secondary_opts]
        flags = sorted(word for word in spellings if word.startswith("-"))
        arguments = ["ARGUMENT"] * (len(spellings) - len(flags))
        yield " ".join(["simlib", name, *arguments, *flags])


def describe_option(name, spec):
    values = "|".join(map(str, spec.named)) or f"{spec.low}..{spec.high}"
    return f"{name}={spec.decode(spec.default)} ({values})"


def describe_strategy(game, name):
    policy = policies(game).get(name)
    return ":".join([name, *(policy.parameters if policy else ())])


def toolkit_of(name):
    helpers = vars(simlib.toolkit(name))
    return {describe(key, helpers[key]) for key in shown(helpers)}


def shared_toolkit():
    return set.intersection(*map(toolkit_of, rulebook.GAMES))


def game_lines(game):
    layout = game.layout
    parts = {
        "options": [describe_option(*item) for item in layout.rules.options().items()],
        "strategies": [describe_strategy(game, name) for name in strategy_names(game)],
        **{
            part: sorted(getattr(layout, part).documented_fields())
            for part in ("public", "standing", "private", "facts", "match_facts")
        },
        "move columns": game.move_columns,
        "position keys": sorted(game.advice.position.KEYS),
        "toolkit": sorted(toolkit_of(game.name) - shared_toolkit()),
    }
    return [f"{game.name} {part}: {', '.join(items)}" for part, items in parts.items()]


def interface():
    """All that can be found without playing."""
    sections = [
        function_lines(),
        command_lines(),
        [f"every toolkit: {', '.join(sorted(shared_toolkit()))}"],
        *(game_lines(rulebook.find(name)) for name in sorted(rulebook.GAMES)),
    ]
    return "\n\n".join("\n".join(lines) for lines in sections) + "\n"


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
        "solve": simlib.solve("scribblage", out=folder / "solved.npz", hands=2048, seed=1),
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


def describe_attributes(value, without=()):
    """Each method with its signature, and each DataFrame with its columns."""
    described = []
    for name in shown(sorted(set(dir(value)) - set(without))):
        attribute = getattr(value, name)
        if inspect.ismethod(attribute):
            if inspect.isclass(attribute.__self__):  # a constructor, which only simlib calls
                continue
            name += signature(attribute)
        elif hasattr(attribute, "columns"):
            name += f"[{' '.join(shown(map(str, attribute.columns)))}]"
        described.append(name)
    return ", ".join(described)


def results():
    """What the functions return."""
    with tempfile.TemporaryDirectory() as folder:
        examples = example_results(Path(folder))
        methods = [name for name, _ in inspect.getmembers(simlib.Result, inspect.isfunction)]
        others = set(dir(examples["score"])) - set(methods)
        lines = [f"every result: {describe_attributes(examples['score'], others)}"]
        for name, result in examples.items():
            assert isinstance(result, simlib.Result)
            lines.append(f"{name}: {describe_attributes(result, methods)}")
            lines.append(f"{name} JSON: {', '.join(shown(sorted(json.loads(result.to_json()))))}")
        manifest = json.loads(Path(folder, "run", "_manifest.json").read_text())
    table = simlib.table("cribbage")
    env = simlib.env("cribbage")
    env.reset()
    lines += [
        f"table: {describe_attributes(table)}",
        f"table.view: {', '.join(sorted(table.view(0)))}",
        f"env.unwrapped: {', '.join(shown(dir(env.unwrapped)))}",
        f"a study's context: {', '.join(shown(dir(context_for('vodka'))))}",
        f"_manifest.json: {', '.join(sorted(manifest))}",
    ]
    return "\n".join(lines) + "\n"


SNAPSHOTS = {"public.txt": interface, "public_results.txt": results}

if __name__ == "__main__":
    for file in sys.argv[1:] or SNAPSHOTS:
        (HERE / file).write_text(SNAPSHOTS[file](), encoding="utf-8", newline="\n")
