"""A game with its house rules and its number of players settled."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from simlib.core.errors import InputError
from simlib.core.game import Game
from simlib.core.numbers import whole_number
from simlib.core.options import Setting
from simlib.core.packs import Pack
from simlib.core.records import new


def read_rules(game: Game, settings: Mapping[str, object] | None = None) -> Any:
    """The rules record, with `settings` over the defaults."""
    if settings is not None and not isinstance(settings, Mapping):
        raise InputError(f"rules must be a mapping like {{'max_hands': 50}}, not {settings!r}")
    rules = new(game.layout.rules_dtype)
    game.layout.rules.fill(rules, settings or {})
    return rules


@dataclass(frozen=True, eq=False)
class Setup:
    game: Game
    rules: Any
    players: int

    @classmethod
    def of(
        cls, game: Game, settings: Mapping[str, object] | None = None, players: object = None
    ) -> "Setup":
        rules = read_rules(game, settings)
        wanted = game.default_players if players is None else players
        seats = whole_number(f"players in {game.name}", wanted, game.players[0], game.players[-1])
        game.check(rules, seats)
        return cls(game, rules, seats)

    @property
    def settings(self) -> dict[str, Setting]:
        return self.game.layout.rules.settings(self.rules)

    @property
    def pack(self) -> Pack:
        return self.game.pack(self.rules)

    @property
    def sides(self) -> int:
        return self.game.sides(self.rules, self.players)

    def blank_state(self, in_match: bool = False) -> Any:
        """A state with only the rules and the seats filled in."""
        state = new(self.game.layout.state_dtype)
        public = state.public
        public.rules = self.rules
        public.players, public.sides, public.in_match = self.players, self.sides, in_match
        state.private["seat"] = range(len(state.private))
        return state
