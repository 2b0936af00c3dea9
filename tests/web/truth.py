"""What really happened in a hand, for a test that sits at one seat of it."""

import re

from simlib.history.observer import Observer


def words_in(value):
    """Every word of some JSON, apart from the lists of the whole pack."""
    if isinstance(value, dict):
        return {word for key, one in value.items() if key != "pack" for word in words_in(one)}
    if isinstance(value, list):
        return {word for one in value for word in words_in(one)}
    return set(re.findall(r"[\w?]+", value)) if isinstance(value, str) else set()


class Onlooker:
    """Answers a real table's page from a finished hand, as the player in `seat` would."""

    def __init__(self, table, seat):
        history, self.seat = table._hands[0], seat
        setup, pack = history.setup, history.setup.pack
        self.seen = {slot: pack.names[card] for slot, card in Observer(history, seat).seen}
        self.moves = []
        for before, move, _ in history:
            seen, real = (str(setup.move(before.public, move, viewer)) for viewer in (seat, None))
            self.moves.append((int(before.public.turn), seen, real))
        self.made = 0

    def deal(self, state):
        slots = [slot["number"] for slot in state["slots"]]
        return {number: self.seen.pop(number) for number in slots if number in self.seen}

    def answer(self, question):
        """The card that the page has asked for."""
        if question["seat"] is None:
            return self.seen.pop(next(iter(self.seen)))
        hidden = [one for one in self.moves[: self.made] if one[1] != one[2]]
        return [real for mover, _, real in hidden if mover == question["seat"]][-1].split()[-1]

    def next_move(self, state):
        """(seat, move), or None at the end. A move that nobody else sees needs no entry."""
        offered = {(o["seat"], move["name"]) for o in state["offers"] for move in o["moves"]}
        while self.made < len(self.moves):
            mover, name, real = self.moves[self.made]
            self.made += 1
            if (mover, name) in offered:
                return mover, name
            assert name != real, f"{name} by seat {mover} is not offered: {sorted(offered)}"
        return None
