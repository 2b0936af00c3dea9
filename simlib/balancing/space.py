"""The rule sets that may be tried: which options vary, over which values, and how many at once."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from typing import Any

from simlib.balancing.goals import Pairs, named_values
from simlib.core.options import BaseRules, Option, Setting
from simlib.core.setup import Setup
from simlib.inputs.errors import InputError, about, unknown
from simlib.inputs.numbers import whole_number
from simlib.text.words import rule_texts

Change = tuple[str, Setting]
Changes = tuple[Change, ...]  # in the order of the game's options

MOST_VALUES = 50  # of one option
_SHORT_RANGE = 15


def changes_text(changes: Iterable[Change]) -> str:
    """Write changes as `--rule` takes them."""
    return ",".join(rule_texts(changes))


def _default_values(option: Option, now: Any) -> Sequence[Setting]:
    if option.named or option.high - option.low <= _SHORT_RANGE:
        return option.named or range(option.low, option.high + 1)
    values = [(now + 1) // 2, 2 * now] if now else [1, option.high // 4, option.high // 2]
    values += [now - 1, now + 1] if 0 < now < 10 else []
    return sorted({min(max(value, option.low), option.high) for value in values})


def _given_values(name: str, option: Option, given: Any) -> list[Setting]:
    listed = given.split(",") if isinstance(given, str) else given
    values: list[Any] = []
    for one in listed if isinstance(listed, Iterable) else [listed]:
        low, colon, high = str(one).partition(":")
        if colon and not option.named:
            first, last = (option.encode(name, end) for end in (low, high))
            values += range(first, last + 1)[: MOST_VALUES + 1]
        else:
            values.append(option.decode(option.encode(name, one)))
        if len(values) > MOST_VALUES:
            raise InputError(f"vary takes at most {MOST_VALUES} values of {name}: list fewer")
    if not values:
        raise InputError(f"vary gives {name} no value: write {name}=A,B or {name}=LOW:HIGH")
    return values


@dataclass(frozen=True)
class Space:
    """All the rule sets that change at most `most_changes` options to any of their `values`."""

    values: Mapping[str, Sequence[Setting]]  # for each option, those other than the table's own
    most_changes: int

    @classmethod
    def read(cls, setup: Setup, vary: Pairs, fixed: Iterable[str], most_changes: object) -> "Space":
        """Read `vary`. By default all of the game's own options vary, but those `fixed`."""
        options = setup.game.layout.rules.options()
        now = setup.settings
        values = {}
        with about("vary"):
            asked = named_values(vary, "vary", "target=101,200")
            for name in asked.keys() - options.keys():
                raise unknown("option", name, options)
            asked = asked or dict.fromkeys(options.keys() - {*BaseRules.fields(), *fixed})
            for name, option in options.items():
                if name in asked:
                    usual = _default_values(option, now[name])
                    tried = (
                        usual if asked[name] is None else _given_values(name, option, asked[name])
                    )
                    if others := [one for one in dict.fromkeys(tried) if one != now[name]]:
                        values[name] = others
        with about("max_changes"):
            return cls(values, min(whole_number("max_changes", most_changes, 0, 100), len(values)))

    @property
    def size(self) -> int:
        """The number of rule sets, counting the unchanged rules and any that the game refuses."""
        ways = [1] + [0] * self.most_changes  # by the number of changes
        for values in self.values.values():
            ways[1:] = [ways[k + 1] + ways[k] * len(values) for k in range(self.most_changes)]
        return sum(ways)

    @property
    def singles(self) -> list[Change]:
        """Every change of one option."""
        return [(name, value) for name, values in self.values.items() for value in values]

    def __iter__(self) -> Iterator[Changes]:
        """Yield every rule set, those with the fewest changes first."""
        for count in range(self.most_changes + 1):
            for names in combinations(self.values, count):
                for values in product(*(self.values[name] for name in names)):
                    yield tuple(zip(names, values, strict=True))

    def at(self, point: Sequence[float]) -> Changes:
        """The rule set for a point of the optimiser, which has a number for each single change.

        It takes the highest numbers above a half, and at most one for each option.
        """
        chosen: dict[str, Setting] = {}
        for height, (name, value) in sorted(
            zip(point, self.singles, strict=True), key=lambda pair: -pair[0]
        ):
            if height > 0.5 and len(chosen) < self.most_changes:
                chosen.setdefault(name, value)
        return tuple((name, chosen[name]) for name in self.values if name in chosen)
