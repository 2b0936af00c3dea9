"""House rules. They are data in the state record, so changing one compiles nothing."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

from simlib.core.records import Field, Record, label
from simlib.inputs.errors import InputError, about, unknown
from simlib.inputs.numbers import whole_number
from simlib.text.words import either, key_of

Setting = int | bool | str

_SWITCHES = {"true": 1, "yes": 1, "on": 1, "1": 1, "false": 0, "no": 0, "off": 0, "0": 0}


@dataclass(frozen=True)
class Constant(Field):
    """A value in the rules that users cannot set, for games that share kernels."""

    default: int = 0


@dataclass(frozen=True)
class Option(Constant):
    """A whole number from `low` to `high`, or one of `named`, which are stored by position."""

    low: int = 0
    high: int = 0
    named: tuple[Setting, ...] = ()

    def encode(self, name: str, value: object) -> int:
        """The number that is stored for a value as a user wrote it. Refuses a bad one."""
        if not self.named:
            return whole_number(f"option {name}", value, self.low, self.high)
        text = str(value).strip().lower()
        words = {str(word): place for place, word in enumerate(self.named)}
        accepted = _SWITCHES if self.named == (False, True) else words
        if text not in accepted:
            raise InputError(f"option {name} must be {self.accepted_values}, not {value!r}")
        return accepted[text]

    def decode(self, stored: int) -> Setting:
        return self.named[stored] if self.named else int(stored)

    @property
    def accepted_values(self) -> str:
        return either(self.named).lower() if self.named else f"{self.low} to {self.high}"


def number(default: int, low: int, high: int, doc: str) -> Any:
    """Declare an option that is a whole number from `low` to `high`."""
    return Option(doc, default=default, low=low, high=high)


def switch(default: bool, doc: str) -> Any:
    """Declare an option that is true or false. It is stored as 0 or 1."""
    return Option(doc, default=int(default), named=(False, True))


def choice(values: type[IntEnum], doc: str) -> Any:
    """Declare an option that is a member of an enum numbered from 0. The first is the default."""
    return Option(doc, named=tuple(label(member) for member in values))


def constant(value: int, doc: str) -> Any:
    """Declare a value in the rules that users cannot set."""
    return Constant(doc, default=value)


def turn_limit(default: int) -> Any:
    """Declare `max_turns` with a default of the game's own."""
    return number(default, 1, 100_000, "A hand that reaches this many turns is capped")


class BaseRules(Record):
    """The base of a game's house rules, with the two limits that every game has."""

    max_turns: int = turn_limit(1000)
    max_hands: int = number(1000, 1, 10_000, "A match that reaches this many hands is capped")

    @classmethod
    def options(cls) -> dict[str, Option]:
        """What users may set: the game's own options, then the limits that all games have."""
        found = {name: spec for name, spec in cls.fields().items() if isinstance(spec, Option)}
        return dict(sorted(found.items(), key=lambda item: item[0] in BaseRules.fields()))

    @classmethod
    def fill(cls, record: Any, settings: Mapping[str, object]) -> None:
        """Write the defaults into `record`, and `settings` over them."""
        for name, spec in cls.fields().items():
            record[name] = spec.default
        options = cls.options()
        for key, value in settings.items():
            with about(name := key_of(key)):
                if name not in options:
                    raise unknown("option", key, options)
                record[name] = options[name].encode(name, value)

    @classmethod
    def settings(cls, record: Any) -> dict[str, Setting]:
        """Every option in `record`, as users write it."""
        return {name: spec.decode(record[name]) for name, spec in cls.options().items()}
