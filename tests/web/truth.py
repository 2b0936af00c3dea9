"""What really happened in a hand, for a test that sits at one seat of it."""

import re

from simlib.history.hand import cards_held
from simlib.history.observer import Observer
from simlib.history.showdown import cards_at_showdown


def words_in(value):
    """Every word of some JSON, apart from the lists of the whole pack."""
    if isinstance(value, dict):
        return {word for key, one in value.items() if key != "pack" for word in words_in(one)}
    if isinstance(value, list):
        return {word for one in value for word in words_in(one)}
    return set(re.findall(r"[\w?]+", value)) if isinstance(value, str) else set()


class Onlooker:
    """Answers a real table's page from a finished hand, as the player in `seat` would."""

    def __init__(self, history, seat):
        self.history, self.seat = history, seat
        setup, pack = history.setup, history.setup.pack
        self.seen = {slot: pack.names[card] for slot, card in Observer(history, seat).seen}
        self.moves = []
        for before, move, _ in history:
            seen, real = (setup.move(before.public, move, viewer) for viewer in (seat, None))
            self.moves.append((int(before.public.turn), seen, real))
        self.made = 0

    def deal(self, state):
        slots = [slot["number"] for slot in state["slots"]]
        return {number: self.seen.pop(number) for number in slots if number in self.seen}

    def answer(self, question):
        """The card that the page has asked for."""
        if question["seat"] is None:
            return self.seen.pop(next(iter(self.seen)))
        hidden = [one for one in self.moves[: self.made] if one[1].is_unseen]
        return [real.card for mover, _, real in hidden if mover == question["seat"]][-1]

    def next_move(self):
        """(seat, move), or None at the end. A secret move needs no entry but for a signal."""
        while self.made < len(self.moves):
            mover, seen, _ = self.moves[self.made]
            self.made += 1
            if seen.signal or not seen.is_unseen:
                return mover, str(seen)
        return None

    def cards_shown(self, asked):
        """The cards of a hand or a crib that the page has asked for."""
        history, seat = self.history, asked["seat"]
        cards = cards_held(history.setup.game, history.state, seat)
        if asked["pile"]:
            cards = cards_at_showdown(history.setup, history.last_transition, self.seat)[seat].loose
        return [history.setup.pack.names[card] for card in sorted(cards)]
