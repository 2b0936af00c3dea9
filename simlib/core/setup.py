"""A game with its house rules and its number of players settled."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from simlib.core import wide
from simlib.core.game import Game
from simlib.core.moves import Move, read_move
from simlib.core.options import Setting
from simlib.core.packs import Pack
from simlib.core.records import new
from simlib.core.state import MOST_PHASES
from simlib.core.wide import Wide
from simlib.inputs.errors import InputError, about
from simlib.inputs.numbers import whole_number
from simlib.text.words import key_of

Rules = Mapping[str, object] | None  # house rules, as users give them


def merge_rules(*layers: Rules) -> dict[str, object]:
    """Merge sets of rules, the later over the earlier, however their keys are spelt."""
    for rules in layers:
        if rules is not None and not isinstance(rules, Mapping):
            raise InputError(f"rules must be a mapping like {{'max_hands': 50}}, not {rules!r}")
    return {key_of(key): value for rules in layers for key, value in (rules or {}).items()}


def read_rules(game: Game, settings: Rules = None, argument: str = "rules") -> Any:
    """The rules record, with `settings` over the defaults."""
    rules = new(game.layout.rules_dtype)
    with about(argument):
        game.layout.rules.fill(rules, merge_rules(settings))
    return rules


def changed_rules(game: Game, settings: Mapping[str, Setting]) -> dict[str, Setting]:
    """Those of `settings` that are not the defaults."""
    defaults = game.layout.rules.settings(read_rules(game))
    return {key: value for key, value in settings.items() if value != defaults.get(key)}


def house_rules_suffix(game: Game, settings: Mapping[str, Setting]) -> str:
    """Text like ' (night=true)' for the rules that are not the defaults; empty if all are."""
    changed = [f"{k}={str(v).lower()}" for k, v in changed_rules(game, settings).items()]
    return f" ({', '.join(changed)})" if changed else ""


@dataclass(frozen=True, eq=False)
class Setup:
    """A game, its rules record and its number of players."""

    game: Game
    rules: Any
    players: int

    @classmethod
    def of(cls, game: Game, settings: Rules = None, players: object = None) -> "Setup":
        """Read and check the house rules and the number of players, as a user gives them."""
        rules = read_rules(game, settings)
        wanted = game.default_players if players is None else players
        counts = game.players
        with about("rules" if players is None else "players"):
            seats = whole_number(f"players in {game.name}", wanted, counts[0], counts[-1])
            game.check(rules, seats)
        return cls(game, rules, seats)

    @classmethod
    def for_contest(cls, game: Game, settings: Rules = None, players: object = None) -> "Setup":
        """Like `of`, with the game's `contest_rules` as defaults, for comparing strategies."""
        return cls.of(game, merge_rules(game.contest_rules, settings), players)

    @property
    def heading(self) -> str:
        rules = house_rules_suffix(self.game, self.settings)
        return f"{self.game.title}{rules}, {self.players} players"

    @property
    def settings(self) -> dict[str, Setting]:
        return self.game.layout.rules.settings(self.rules)

    @cached_property
    def pack(self) -> Pack:
        return self.game.pack(self.rules)

    def __getstate__(self) -> dict[str, Any]:
        """Without the pack, which holds functions."""
        return {name: value for name, value in vars(self).items() if name != "pack"}

    @property
    def sides(self) -> int:
        return self.game.sides(self.rules, self.players)

    @property
    def dealer(self) -> int | None:
        """The dealer's seat, if the game has one."""
        return self.players - 1 if self.game.commentary.has_dealer else None

    def moves(self, public: Any, numbers: Iterable[int]) -> list[Move]:
        """The moves that these numbers stand for in a position."""
        name = self.game.narration.move_name
        phase = int(public.phase)
        pack = self.pack
        return [read_move(name(public, number), number, phase, pack) for number in numbers]

    def move(self, public: Any, number: int, viewer: int | None = None) -> Move:
        """One move. If it is a secret from the seat `viewer`, its card is left out."""
        narration = self.game.narration
        is_unseen = (
            viewer is not None and viewer != public.turn and narration.is_secret(public, number)
        )
        name = narration.move_name(public, number)
        move = read_move(name, None if is_unseen else number, int(public.phase), self.pack)
        if is_unseen and hasattr(narration, "signal"):
            return move._replace(signal=narration.signal(public, number, viewer))
        return move

    def moves_by_phase(self, is_wanted: Callable[[Move], bool]) -> list[Wide]:
        """For each phase, the moves of some kind, as a mask."""
        public = self.blank_state().public
        masks = []
        for phase in range(MOST_PHASES):
            public.phase = phase
            wanted = []
            for number in range(128):
                with suppress(Exception):  # a game need not name a move that its phase never has
                    if is_wanted(self.move(public, number)):
                        wanted.append(number)
            masks.append(wide.mask_of(wanted))
        return masks

    def blank_state(self, in_match: bool = False) -> Any:
        """A state with only the rules and the seats filled in."""
        state = new(self.game.layout.state_dtype)
        public = state.public
        public.rules = self.rules
        public.players, public.sides, public.in_match = self.players, self.sides, in_match
        state.private["seat"] = range(len(state.private))
        return state
