"""The events of a hand: with every card, or as one seat saw them."""

from simlib.core.events import SECRET, Event, by_line, read_events
from simlib.core.setup import Setup
from simlib.core.state import OVER, AnyState, Ending
from simlib.history.hand import History, Transition, cards_seen, draws
from simlib.history.observer import Observer


def deal_events(setup: Setup, dealt: AnyState) -> list[Event]:
    return read_events(setup.game.narration.opening(dealt), setup.pack, is_deal=True)


def move_events(setup: Setup, made: Transition) -> list[Event]:
    return read_events(setup.game.narration.narrate(*made), setup.pack)


def dealer_event(dealt: AnyState) -> Event:
    """The heading of a hand."""
    public = dealt.public
    words = "Hand {number}. {seat} deals." if public.in_match else "{seat} deals."
    return Event("deal", words, seat=public.players - 1, number=public.hand_number + 1)


class SeatNarrator:
    """Follows a hand from its deal, and gives events that hold only the cards that a seat saw.

    With `made_up`, the cards that it did not see are not the real ones, so no ending is told.
    """

    def __init__(self, history: History, seat: int, made_up: bool = False) -> None:
        self.seat = seat
        self._setup = history.setup
        self._dealt = history.dealt
        self._made_up = made_up
        self._observer = Observer(History(history.setup, history.opening, history.dealt), seat)

    def deal_events(self) -> list[Event]:
        known = cards_seen(self._setup.game, self._dealt, self.seat)
        return self._hide_all_but(known, deal_events(self._setup, self._dealt))

    def follow(self, made: Transition) -> list[Event]:
        """The next move's events. Their first line tells the move, and the rest its effects."""
        game = self._setup.game
        before, number, after = made
        self._observer.follow(number)
        seen = cards_seen(game, before, self.seat) | cards_seen(game, after, self.seat)
        # Chance may pick a card that the seat knows, such as its own discard, without its seeing.
        noticed = self._observer.seen
        picked = {
            card for slot, card in draws(before, after).items() if (slot, card) not in noticed
        }
        known = seen - picked

        first_line, *later_lines = by_line(move_events(self._setup, made)) or [[]]
        mover = int(before.public.turn)
        move = self._setup.move(before.public, number, self.seat)
        if move.is_unseen:
            deed = [Event(SECRET, "{seat}: {move}", seat=mover, move=move)]
        else:
            deed = self._hide_all_but(seen if mover == self.seat else known, first_line)

        if after.public.turn == OVER:
            if self._made_up:
                return deed
            if game.commentary.showdown and after.public.ending == Ending.PLAYED:
                known = set(range(len(self._setup.pack.names)))
        return deed + self._hide_all_but(known, [event for line in later_lines for event in line])

    def _hide_all_but(self, known: set[int], events: list[Event]) -> list[Event]:
        return [event.for_viewer(self.seat, known) for event in events]
