"""A solution: the chance of each action, by the key of each information set."""

import sys
from dataclasses import dataclass, field, replace
from functools import cached_property
from hashlib import sha256
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel

from simlib.core.game import Game
from simlib.core.options import BaseRules
from simlib.core.records import at, new
from simlib.core.setup import Setup
from simlib.core.state import MIND
from simlib.engine.entry_points import shared, shared_mind
from simlib.engine.minds import RANDOM, mind_for
from simlib.inputs.errors import InputError
from simlib.learning.network.weights import Weights
from simlib.solving.lookup.keys import Keys, cells_of
from simlib.solving.lookup.playing import BOOK, play_solution, probe
from simlib.solving.lookup.table import Table, row_dtype
from simlib.text.words import printable

CERTAIN = 65535  # a chance of 1, as it is stored
_OF_THE_MATCH = (*BaseRules.fields(), "target", "match_hands")  # rules with no say in a hand


class SolutionMetadata(BaseModel):
    """The description that is stored in a solution's file beside its arrays."""

    kind: Literal["solution"] = "solution"
    format: int = 1
    version: str  # of simlib
    game: str
    rules: dict[str, bool | int | str]
    players: int
    command: str  # that solves it again
    fallback: str  # the strategy that plays where it has no row
    fields: list[str]  # that its keys cover; none if they are the game's own
    probe: int  # see `probe_of`
    result: dict[str, Any] = {}  # what `solve` gave


def probe_of(setup: Setup, keys: Keys) -> int:
    """A number that stays the same for as long as the game and its keys do."""
    opening = setup.blank_state()
    return int(shared(setup.game, probe)(keys.record, at(opening), new(MIND))) % 2**48


def as_stored(chances: np.ndarray) -> np.ndarray:
    """Weights for each row's actions, as whole numbers that add up to CERTAIN."""
    shares = np.cumsum(chances, axis=1, dtype=np.float64)
    return np.diff(np.rint(CERTAIN * shares / shares[:, -1:]), prepend=0).astype("<u2")


class _Player:
    """Owns a `mind` that plays a solution. It must outlive any use of that mind."""

    def __init__(self, solution: "Solution", setup: Setup, fallback: Any) -> None:
        rows = np.zeros(len(solution.keys), row_dtype(solution.chances.shape[1]))
        rows["key"], rows["values"] = solution.keys, solution.chances / CERTAIN
        rows["count"] = solution.chances.shape[1]
        self._table, self._keys = Table(rows), Keys(setup, solution.about.fields)
        names = [name for name in setup.settings if name not in _OF_THE_MATCH]
        self._cells = cells_of(
            setup.game, ["public.players", *(f"public.rules.{n}" for n in names)]
        )
        self._wanted = np.array([setup.players, *(setup.rules[name] for name in names)], np.int64)
        self._book = book = np.zeros(1, BOOK)[0]
        book.keying, book.index, book.fallback = self._keys.record, self._table.index, fallback
        book.settings, book.wanted = self._cells.ctypes.data, self._wanted.ctypes.data
        book.setting_count = len(self._wanted)
        self.mind = shared_mind(setup.game, play_solution)
        self.mind.book, self.mind.remembers = at(book), bool(solution.about.fields)


@dataclass(eq=False)
class Solution:
    """Like `Weights`, it is a strategy that is data. `keys` are sorted, each with its `chances`."""

    name: str  # its file's, or `master`
    about: SolutionMetadata
    keys: np.ndarray
    chances: np.ndarray
    network: Weights | None = None  # which plays in place of the fallback
    _playing: dict[Game, _Player] = field(default_factory=dict)
    _noted: set[str] = field(default_factory=set)

    is_its_teacher = False

    def __reduce__(self) -> tuple[Any, ...]:
        return Solution, (self.name, self.about, self.keys, self.chances, self.network)

    def over(self, network: Weights) -> "Solution":
        """Under the network's name, and with the network to play wherever this has no row."""
        return replace(self, name=network.name, network=network, _playing={})

    @cached_property
    def source(self) -> str:
        """Its identity in a stored run: a hash of all that decides its moves."""
        deciding = self.about.model_dump(exclude={"version", "command", "result"})
        hashed = sha256(
            repr((sorted(deciding.items()), self.network and self.network.source)).encode()
        )
        hashed.update(self.keys.astype("<i8").tobytes() + self.chances.astype("<u2").tobytes())
        return hashed.hexdigest()[:16]

    def _fingerprint_parts(self) -> tuple[str]:
        return (self.source,)

    def _setup(self, game: Game) -> Setup:
        return Setup.of(game, self.about.rules, self.about.players)

    def check(self, game: Game) -> None:
        """Refuse a game that is not the one that was solved."""
        about = self.about
        if about.game != game.name:
            raise InputError(f"{self.name} was solved for {about.game}, and not for {game.name}")
        try:
            setup = self._setup(game)
            is_same = probe_of(setup, Keys(setup, about.fields)) == about.probe
        except InputError:
            is_same = False
        if not is_same or about.fallback not in ("random", *game.strategies):
            raise InputError(
                f"{self.name} was solved for another version of {game.name}: solve it again"
            )

    def mind(self, game: Game) -> Any:
        if game not in self._playing:
            usual = game.strategies.get(self.about.fallback, RANDOM)
            fallback = self.network.mind(game) if self.network else mind_for(game, usual)
            self._playing.setdefault(game, _Player(self, self._setup(game), fallback))
        return self._playing[game].mind

    def other_rules(self, setup: Setup) -> str:
        """As for `Weights`. Where it has a network, that plays under any rules but its own."""
        return self.network.other_rules(setup) if self.network else self.rules_unlike(setup)

    def rules_unlike(self, setup: Setup) -> str:
        """The rules and the number of players that were solved, where they are not this table's."""
        here = {**setup.settings, "players": setup.players}
        there = {**self.about.rules, "players": self.about.players}
        changed = [key for key in there if key not in _OF_THE_MATCH and here.get(key) != there[key]]
        return ", ".join(f"{key}={str(there[key]).lower()}" for key in changed)

    def note_other_rules(self, setup: Setup) -> None:
        """Warn, once, if it was solved under other rules."""
        if self.network:
            self.network.note_other_rules(setup)
        elif (changed := self.other_rules(setup)) and changed not in self._noted:
            self._noted.add(changed)
            news = (
                f"{self.name} was solved with {changed}, so here it plays as {self.about.fallback}"
            )
            print(f"simlib: {printable(news)}", file=sys.stderr)
