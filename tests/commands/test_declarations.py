"""The declared arguments agree with the functions, and reach them from the command line."""

import inspect

import pytest

import simlib
from simlib.commands.arguments import Shape
from simlib.commands.declarations import COMMANDS
from tests import command_line

# Functions, which no flag or recipe can write, and second names for a keyword.
PYTHON_ONLY = {
    "what_if": {"where", "by"},
    "advise": {"strategies"},
    "study": {"strategy"},
    "report": {"study"},
}
SWITCH_DEFAULTS = {Shape.SWITCH: False, Shape.SWITCH_ON: True}


@pytest.mark.parametrize("name", COMMANDS)
def test_a_declaration_agrees_with_its_function(name):
    command = COMMANDS[name]
    signature = inspect.signature(getattr(simlib, name))
    named = {key: one for key, one in signature.parameters.items() if one.kind != one.VAR_KEYWORD}
    assert command.has_game_keywords == (len(named) < len(signature.parameters))
    assert command.has_result == (signature.return_annotation is not None)
    declared = {argument.name for argument in command.arguments}
    assert declared ^ set(named) == PYTHON_ONLY.get(name, set())
    for argument in command.arguments:
        parameter = named[argument.name]
        is_varargs = parameter.kind == parameter.VAR_POSITIONAL
        assert is_varargs == (argument.shape == Shape.VARARGS), argument
        assert argument.is_required == (parameter.default is parameter.empty and not is_varargs)
        switch = parameter.default if isinstance(parameter.default, bool) else None
        assert switch is SWITCH_DEFAULTS.get(argument.shape), argument


@pytest.mark.parametrize(
    ("line", "varargs", "keywords"),
    [
        ("play", (), {"browser": True}),
        ("play --no-browser --port 0", (), {"browser": False, "port": "0"}),
        ("replay kept 3 --no-infer", (), {"run": "kept", "n": "3", "infer": False}),
        ("simulate --all-metrics --cards --csv", (), {"cards": True, "infer": True}),
        ("report a b --study c --study d", ("a", "b"), {"studies": ["c", "d"]}),
        ("tournament g a b --strategy c", (), {"game": "g", "strategies": ["a", "b", "c"]}),
        ("rules g --rule a=1,b=2 --rule a=3", (), {"game": "g", "rules": {"a": "3", "b": "2"}}),
        ("score g --against Kc --against Qc", (), {"game": "g", "against": [["Kc"], ["Qc"]]}),
        ("odds g --event royal", (), {"game": "g", "event": "royal"}),
    ],
)
def test_each_shape_reaches_the_function(monkeypatch, line, varargs, keywords):
    calls = []

    def function(*varargs, **keywords):
        calls.append((varargs, keywords))
        raise simlib.InputError("called")

    monkeypatch.setitem(vars(simlib), line.split()[0], function)
    assert command_line.run(line).err == "simlib: called\n"
    assert calls == [(varargs, keywords)]
