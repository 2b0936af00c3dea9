"""A policy's answers, kept so that it is asked only once about a view.

Until its turn ends, the searching seat has often seen nothing new, so the rest of that turn goes
the same way on every imagined deal. It is also where the dear choices are, such as what to meld.
"""

from typing import Any

from simlib.compiler.kernels import inlined, kernel
from simlib.core.records import Array, Record, array, field
from simlib.core.state import MIND, Mind
from simlib.core.wide import Wide
from simlib.engine.hashing import hash_record
from simlib.engine.step import ask

STEPS = 12  # of a turn, that are kept
_WORDS = MIND["plan"].shape[0]


class _Answer(Record):
    seen: int = field("A hash of what the policy saw")
    before: Array = array(_WORDS, "Its plan then")
    move: int = field("Its move")
    misses: int = field("How often the question has been another")
    after: Array = array(_WORDS, "And its plan afterwards")


ANSWERS = Record.dtype(by_step=(_Answer.dtype(), (STEPS,)))  # after one first move


@inlined
def is_worth_caching(last: _Answer) -> bool:
    """Not if the question changes from deal to deal, as it does after a draw."""
    return last.misses < 2


@kernel
def ask_cached(last: _Answer, mind: Mind, public: Any, private: Any, moves: Wide) -> int:
    """`ask`, unless `last` answers the same question. An answer that took luck is not kept."""
    view = hash_record(private, hash_record(public, 1))
    stream = mind.stream
    differences = last.seen ^ view
    for word in range(_WORDS):
        differences |= last.before[word] ^ mind.plan[word]
        last.before[word] = mind.plan[word]
    if differences:
        last.misses += 1
        last.move = ask(mind, public, private, moves)
        last.seen = view if mind.stream == stream else 0
        for word in range(_WORDS):
            last.after[word] = mind.plan[word]
    for word in range(_WORDS):
        mind.plan[word] = last.after[word]
    return last.move
