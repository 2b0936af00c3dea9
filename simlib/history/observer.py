"""A hand as one seat saw it: which cards came into its sight, and which moves."""

from collections.abc import Callable
from typing import Any, NamedTuple

from simlib.compiler.kernels import kernel
from simlib.core import wide
from simlib.core.chance import LOG
from simlib.core.game import Game
from simlib.core.records import clone
from simlib.core.state import AnyState
from simlib.core.wide import Wide
from simlib.engine import contract
from simlib.engine.view import View
from simlib.history.hand import History, Transition, after_move, cards_seen, draws


@kernel
def _draws_and_gains(before: AnyState, after: AnyState, seat: int) -> tuple[int, int, Wide]:
    """The draws before a move and after it, and the cards that a seat gained by it."""
    gained = wide.minus(contract.held(after, seat), contract.held(before, seat))
    return before.hidden.chance.drawn, after.hidden.chance.drawn, gained


class Visibility:
    """Works out which slots' cards a seat comes to see, for any game."""

    def __init__(self, game: Game, seat: int) -> None:
        self.game, self.seat = game, seat
        self._named: dict[int, int] = {}  # by card: the draws made when a move last named it

    def is_secret(self, public: Any, move: int) -> bool:
        return public.turn != self.seat and self.game.narration.is_secret(public, move)

    def cards_seen_in_deal(self, dealt: AnyState) -> dict[int, int]:
        """The cards that the seat sees in the deal, by slot."""
        seen = cards_seen(self.game, dealt, self.seat)
        return {slot: card for slot, card in draws(None, dealt).items() if card in seen}

    def at_move(self, made: Transition, is_known: Callable[[int], bool]) -> dict[int, int]:
        """The cards that this move shows to the seat, by slot, but for slots already known."""
        before, move, after = made
        first, end, gained = contract.specialise(self.game, _draws_and_gains)(
            before, after, self.seat
        )
        if not self.is_secret(before.public, move):
            self._named[move] = first
        shown = {}
        # A card that lay face down can be picked up long after it was drawn.
        if gained != wide.EMPTY:
            cards = wide.members(gained)
            latest = {card: slot for slot, card in draws(None, after).items() if card in cards}
            shown = {slot: c for c, slot in latest.items() if self._named.get(c, 0) <= slot}
        if end > first:
            now = cards_seen(self.game, after, self.seat)
            for slot, card in draws(before, after).items():
                if card in now and slot not in shown and self._is_noticed(made, slot, card):
                    shown[slot] = card
        return {slot: shown[slot] for slot in sorted(shown) if not is_known(slot % LOG)}

    def _is_noticed(self, made: Transition, slot: int, came: int) -> bool:
        """Whether the seat can tell that the card `came` was drawn in this slot.

        If it had seen that card before, it can tell only if another card would change its view.
        """
        before, move, after = made
        if came not in cards_seen(self.game, before, self.seat):
            return True
        drawn = draws(before, after)
        for card in self.game.pack(before.public.rules).cards:
            other = clone(before)
            other.hidden.chance.stacked = after.hidden.chance.drawn
            for place, same in (drawn | {slot: card}).items():
                other.hidden.chance.log[place % LOG] = same
            self.game.play.play(other, move)
            if draws(before, other)[slot] != came:
                return View.of(other, self.seat).tobytes() != View.of(after, self.seat).tobytes()
        return True


class SeenStep(NamedTuple):
    """One move, as the observer saw it."""

    seat: int
    phase: int
    move: int | None  # None for a card that was not seen


class Observer:
    """Follows a hand from one seat. `seen`, `steps` and the views hold only what the seat saw."""

    def __init__(self, history: History, seat: int) -> None:
        self.setup = history.setup
        self.game = history.setup.game
        self.seat = seat
        self.opening = history.opening
        self.state = history.dealt
        self.untold_fields = history.known.untold_fields if history.known else ()
        self.view_at_deal = View.of(self.state, seat)
        self.steps: list[SeenStep] = []
        self.seen: list[tuple[int, int]] = []  # slots and their cards, in the order seen
        self._known_slots: set[int] = set()
        self._visibility = Visibility(self.game, seat)
        self._see(self._visibility.cards_seen_in_deal(self.state))
        for move in history.moves:
            self.follow(move)

    def _see(self, shown: dict[int, int]) -> None:
        self.seen += shown.items()
        self._known_slots.update(shown)

    def follow(self, move: int) -> None:
        """Make a move, and note what the seat sees of it."""
        made = Transition(self.state, move, after_move(self.game, self.state, move))
        public = made.before.public
        self.state = made.after
        is_secret = self._visibility.is_secret(public, move)
        self.steps.append(
            SeenStep(int(public.turn), int(public.phase), None if is_secret else move)
        )
        self._see(self._visibility.at_move(made, self._known_slots.__contains__))

    @property
    def view(self) -> View:
        view = View.of(self.state, self.seat)
        for name in self.untold_fields:
            view.private[name] = 0
        return view
