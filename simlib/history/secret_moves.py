"""When the card of a move that was made face down comes into a seat's sight."""

from simlib.history.hand import History, cards_held, cards_seen
from simlib.history.showdown import cards_named, effects


def is_turned_up(history: History, step: int, seat: int) -> bool:
    """Whether the seat has since seen which card the move after `step` others was."""
    setup, card, state = history.setup, history.moves[step], history.state
    if card not in cards_seen(setup.game, state, seat) - cards_held(setup.game, state, seat):
        return False
    if card in history.moves[step + 1 :]:  # which does not tell who passed it on
        return False
    since = list(history)[step:]
    if card not in cards_seen(setup.game, since[0].before, seat):
        return True
    # It was seen in the mover's hand, and for all that the seat knows may still be there.
    return any(card in cards_named(line, seat) for made in since for line in effects(setup, made))
