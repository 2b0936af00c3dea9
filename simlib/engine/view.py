"""What one seat may see of a state, and whole states that fit it."""

from typing import Any, NamedTuple

from simlib.core.game import Game
from simlib.core.records import clone, new
from simlib.core.state import AnyState
from simlib.engine import contract
from simlib.engine.entry_points import imagine


class View(NamedTuple):
    public: Any
    private: Any

    @classmethod
    def of(cls, state: AnyState, seat: int) -> "View":
        return cls(clone(state.public), clone(state.private[seat]))

    def tobytes(self) -> bytes:
        return bytes(self.public.tobytes() + self.private.tobytes())


def imagine_state(game: Game, view: View, key: int) -> Any | None:
    """A whole state that fits `view`, if the deal that `key` names does."""
    state = new(game.layout.state_dtype)
    return state if contract.specialise(game, imagine)(*view, key, state) else None
