"""The events of a hand: with every card, or as one seat saw them."""

from simlib.core.events import SECRET, Event, by_line, read_events
from simlib.core.setup import Setup
from simlib.core.state import OVER, AnyState
from simlib.history.hand import History, Transition, cards_seen, draws
from simlib.history.observer import Observer
from simlib.history.showdown import cards_named, cards_shown


def deal_events(setup: Setup, dealt: AnyState) -> list[Event]:
    return read_events(setup.game.narration.opening(dealt), setup.pack, is_deal=True)


def move_events(setup: Setup, made: Transition) -> list[Event]:
    return read_events(setup.game.narration.narrate(*made), setup.pack)


def heading_event(setup: Setup, dealt: AnyState) -> Event:
    """Who deals the hand, or in a game with no dealer, who starts it."""
    public = dealt.public
    seat, words = setup.dealer, "{seat} deals."
    if seat is None:
        seat, words = public.turn, "{seat} starts."
    if public.in_match:
        words = "Hand {number}. " + words
    return Event("deal", words, seat=seat, number=public.hand_number + 1)


class SeatNarrator:
    """Follows a hand from its deal, and gives events that hold only the cards that a seat saw.

    Where the other cards are made up, the ending is told only as far as it is known.
    """

    def __init__(self, history: History, seat: int) -> None:
        self.seat = seat
        self._setup = history.setup
        self._history = history
        self._observer = Observer(history.at_deal, seat)

    def deal_events(self) -> list[Event]:
        dealt = self._history.dealt
        known = cards_seen(self._setup.game, dealt, self.seat)
        return self._hide_all_but(known, deal_events(self._setup, dealt))

    def follow(self, made: Transition) -> list[Event]:
        """The next move's events. Their first line tells the move, and the rest its effects."""
        game = self._setup.game
        before, number, after = made
        move = self._history.move_as_seen(len(self._observer.steps), made, self.seat)
        self._observer.follow(number)
        seen = cards_seen(game, before, self.seat) | cards_seen(game, after, self.seat)
        # Chance may pick a card that the seat knows, such as its own discard, without its seeing.
        noticed = self._observer.seen
        picked = {
            card for slot, card in draws(before, after).items() if (slot, card) not in noticed
        }
        known = seen - picked

        first_line, *later_lines = by_line(move_events(self._setup, made)) or [[]]
        if after.public.turn == OVER:
            known |= self._cards_at_end(made)
            later_lines = self._known_lines(later_lines)
        mover = int(before.public.turn)
        if mover != self.seat and game.narration.is_secret(before.public, number):
            deed = [Event(SECRET, "{seat}: {move}", seat=mover, move=move)]
        else:
            deed = self._hide_all_but(seen if mover == self.seat else known, first_line)
        return deed + self._hide_all_but(known, [event for line in later_lines for event in line])

    def _cards_at_end(self, last: Transition) -> set[int]:
        if known := self._history.known:
            return set(known.ending.cards if known.ending else ())
        return set().union(*cards_shown(self._setup, last, self.seat))

    def _known_lines(self, lines: list[list[Event]]) -> list[list[Event]]:
        known = self._history.known
        if not known or (known.ending and known.ending.is_complete):
            return lines
        told = lines[: known.ending.lines if known.ending else 0]
        named = set().union(*(cards_named(line, self.seat) for line in told))
        shows = [
            [Event("show", "{seat} shows {cards}", seat=seat, cards=cards)]
            for seat, cards in enumerate(known.shown)
            if set(cards) - named
        ]
        return [*told, *shows, [Event("unknown", "The rest depends on cards that were not shown.")]]

    def _hide_all_but(self, known: set[int], events: list[Event]) -> list[Event]:
        return [event.for_viewer(self.seat, known) for event in events]
