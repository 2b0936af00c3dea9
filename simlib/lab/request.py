"""The arguments that many functions share, checked."""

import secrets
from collections.abc import Iterable, Mapping
from typing import Any

from simlib import rulebook
from simlib.core.document import key_of
from simlib.core.errors import InputError, either
from simlib.core.numbers import count, whole_number
from simlib.engine.setup import Setup, read_rules
from simlib.runs.entrants import Entrant

Rules = Mapping[str, object] | None
Count = int | float | str | None  # such as 1000000, 1e6 or "1M"

EFFORTS = {"quick": 0.1, "standard": 1.0, "deep": 10.0}


def read_seed(seed: object) -> int:
    """The seed given, or a fresh one that is short enough to type."""
    return secrets.randbelow(10**9) if seed is None else whole_number("seed", seed, 0)


def read_effort(effort: object) -> float:
    if (name := str(effort).strip().lower()) not in EFFORTS:
        raise InputError(f"effort must be {either(EFFORTS)}, not {effort!r}")
    return EFFORTS[name]


def merged(base: Rules, changes: Rules) -> dict[str, object]:
    """`changes` over `base`, however their keys are spelt."""
    for rules in (base, changes):
        if rules is not None and not isinstance(rules, Mapping):
            raise InputError(f"rules must be a mapping like {{'max_hands': 50}}, not {rules!r}")
    return {key_of(key): value for rules in (base, changes) for key, value in (rules or {}).items()}


def contest_setup(game: str, rules: Rules, players: object) -> Setup:
    """With the rules that the game asks for when strategies are compared."""
    found = rulebook.find(game)
    return Setup.of(found, merged(found.contest_rules, rules), players)


def read_length(hands: Count, matches: Count) -> tuple[int | None, bool | None]:
    """How many units were asked for, and whether they are matches."""
    if hands is not None and matches is not None:
        raise InputError("give hands or matches, not both")
    if matches is not None:
        return count("matches", matches), True
    return (None, None) if hands is None else (count("hands", hands), False)


def usual_length(entrants: Iterable[Entrant], quick: int) -> int:
    """A default length: `quick` units, or a fiftieth of it where somebody searches."""
    return quick // 50 if any(entrant.is_slow for entrant in entrants) else quick


def house_rules(game: Any, settings: Mapping[str, object]) -> str:
    """' (night=true)' for the rules that are not the defaults, or nothing."""
    defaults = game.layout.rules.settings(read_rules(game))
    changed = [f"{k}={str(v).lower()}" for k, v in settings.items() if v != defaults.get(k)]
    return f" ({', '.join(changed)})" if changed else ""


def heading(setup: Setup) -> str:
    return f"{setup.game.title}{house_rules(setup.game, setup.settings)}, {setup.players} players"


def counted(number: int, noun: str) -> str:
    """'1 match' or '2,000 matches', from the plural."""
    singular = noun.removesuffix("es" if noun.endswith("ches") else "s")
    return f"{number:,} {singular if number == 1 else noun}"
