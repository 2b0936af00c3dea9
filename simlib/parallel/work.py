"""Work that can be cut anywhere, done in any order, and added up."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

from simlib.core.records import new
from simlib.engine.control import CONTROL


class Halt:
    """Lets one thread stop the engine in others, between two moves."""

    def __init__(self) -> None:
        self._controls: dict[int, Any] = {}
        self.raised = False

    def control(self, thread: int) -> Any:
        """A new control record for a thread's engine, which replaces that thread's last."""
        self._controls[thread] = control = new(CONTROL)
        control.stop = self.raised
        return control

    def stop(self) -> None:
        self.raised = True
        for control in list(self._controls.values()):
            control.stop = True


@dataclass(frozen=True)
class Piece:
    """The result of running the units in `span`."""

    span: range
    tally: Any  # a flat array of integers, so that the order of adding cannot matter
    rows: Any = None


class Work(ABC):
    """A task made of numbered units, each depending on its number alone. It must pickle small."""

    grain = 1  # spans start at multiples of this

    @property
    def noun(self) -> str:
        """What the units are, in the plural."""
        return "deals"

    @property
    def key(self) -> str:
        """What tells this work from the others of a stored run, if its tally can be stored."""
        raise TypeError(f"the tally of a {type(self).__name__} cannot be stored")

    def prepare(self) -> None:
        """Compile or load what `run` needs, so that it is not timed."""
        self.run(range(0), Halt())

    def end_of_piece(self, first: int, units: int) -> int:
        """Where to end a piece that starts at `first` and should have about so many `units`."""
        return first + max(units // self.grain, 1) * self.grain

    @abstractmethod
    def run(self, span: range, halt: Halt) -> Piece: ...
