"""Where a card is known to be, and since when, for telling a user why it cannot be elsewhere."""

from collections.abc import Sequence

from simlib.history.hand import History, Transition, cards_held, cards_seen
from simlib.history.narrator import move_events
from simlib.history.record_errors import Elsewhere, Occasion


def _trick_of(history: History, made: Sequence[Transition], step: int) -> int | None:
    """By the events of the kind "trick", if the hand has had one."""
    ends = [
        at
        for at, one in enumerate(made)
        if any(event.what == "trick" for event in move_events(history.setup, one))
    ]
    return 1 + sum(end < step for end in ends) if ends else None


def occasion_of(
    history: History, entries: Sequence[int], step: int, viewer: int | None
) -> Occasion:
    """The move after `step` others. `entries` has each move's entry in the record."""
    made = list(history)
    move = history.move_as_known(step, made[step], viewer)
    trick = _trick_of(history, made, step) if move.card else None
    return Occasion(int(made[step].before.public.turn), move, entries[step], trick)


def place_of(
    history: History, entries: Sequence[int], card: int, viewer: int | None
) -> Elsewhere | None:
    """None if the viewer cannot place the card. With no viewer, every hand is in sight."""
    setup = history.setup
    game = setup.game
    state = history.state
    seats = range(setup.players)
    holder = next((seat for seat in seats if card in cards_held(game, state, seat)), None)
    viewers = seats if viewer is None else [viewer]
    is_seen = any(card in cards_seen(game, state, seat) for seat in viewers)
    for step, made in reversed(list(enumerate(history))):
        if history.move_as_known(step, made, viewer).card != setup.pack.names[card]:
            continue
        # A card that was played may count as held, if it is still to be shown.
        has_stayed = holder is None or card in cards_held(game, made.after, holder)
        if has_stayed and (is_seen or game.narration.is_secret(made.before.public, made.move)):
            return Elsewhere(card, moved=occasion_of(history, entries, step, viewer))
        break
    return Elsewhere(card, holder) if is_seen else None
