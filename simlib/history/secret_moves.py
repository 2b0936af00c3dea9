"""When the card of a move that was made face down comes into a seat's sight."""

from collections.abc import Collection

from simlib.history.hand import History, cards_held, cards_seen
from simlib.history.showdown import cards_named, effects


def turned_up(history: History, steps: Collection[int], seat: int) -> list[int]:
    """Those of the moves, by their number in the hand, whose card the seat has since seen."""
    if not steps:
        return []
    setup, moves, state = history.setup, history.moves, history.state
    in_sight = cards_seen(setup.game, state, seat) - cards_held(setup.game, state, seat)
    # A card that was played again does not tell who passed it on.
    steps = [step for step in steps if moves[step] in in_sight.difference(moves[step + 1 :])]
    transitions = list(history) if steps else []

    def is_turned(step: int) -> bool:
        if moves[step] not in cards_seen(setup.game, transitions[step].before, seat):
            return True
        # It was seen in the mover's hand, and for all that the seat knows may still be there.
        lines = (line for made in transitions[step:] for line in effects(setup, made))
        return any(moves[step] in cards_named(line, seat) for line in lines)

    return list(filter(is_turned, steps))
