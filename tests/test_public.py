"""What has been released keeps working: every line of public.txt must stay true.

`python -m tests.test_public` adds what is new to that file, and never takes a line away.
"""

import inspect
from enum import EnumMeta
from pathlib import Path

import typer

import simlib
from simlib import authoring, rulebook
from simlib.cli.app import app
from simlib.strategies.spec import policies
from tests import cli  # noqa: F401  (registers the commands)

PROMISED = Path(__file__).with_name("public.txt")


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
        yield from (f"{name} {part}.{field}" for field in getattr(layout, part).fields())
    for label, strategy in policies(game).items():
        yield from (f"{name} strategy {label}:{key}" for key in ["", *strategy.parameters])
    yield from (f"{name} position key {key}" for key in game.advice.position.KEYS)
    for key, helper in vars(simlib.toolkit(name)).items():
        if not key.startswith("_"):
            yield from callable_lines(f"{name} toolkit.{key}", helper)


def surface():
    for module in (simlib, authoring):
        for name in module.__all__:
            yield from callable_lines(f"{module.__name__}.{name}", getattr(module, name))
    for name, command in typer.main.get_command(app).commands.items():
        for place, parameter in enumerate(command.params):
            flags = [word for word in parameter.opts if word.startswith("-")]
            yield from (f"command {name} {flag}" for flag in flags or [f"argument {place}"])
    for name in rulebook.GAMES:
        yield from game_lines(rulebook.find(name))


def promised():
    return set(PROMISED.read_text(encoding="utf-8").splitlines())


def test_no_promise_is_broken():
    assert sorted(promised() - set(surface())) == []


def test_all_that_is_public_was_promised_on_purpose():
    new = sorted(set(surface()) - promised())
    assert new == [], "if these are meant to last, run python -m tests.test_public"


if __name__ == "__main__":
    old, now = promised(), set(surface())
    for line in now - old:
        if line.endswith("required)") and line.partition(" takes ")[0] in old:
            raise SystemExit(f"a new argument must be optional: {line}")
    PROMISED.write_text("\n".join(sorted(old | now)) + "\n", encoding="utf-8")
