"""What advice says about a Winnow position, and the reasons that it gives for a move."""

import numpy as np

from simlib.authoring import NO_CARD, Commentary, Event, Reason, own, plural
from simlib.rulebook.winnow.play import pocket_of
from simlib.rulebook.winnow.state import SEATS, Public


def _describe_table(public: Public) -> list[Event]:
    events = [Event("play", f"At play {public.turns + 1},")]
    for seat in range(SEATS):
        cards = [card for card in pocket_of(public, seat) if card != NO_CARD]
        pocket = "pocket {cards}" if cards else "an empty pocket"
        end = "." if seat == SEATS - 1 else ";"
        words = f" seat {seat} has {public.score[seat]}, with {pocket}{end}"
        events.append(Event("pocket", words, cards=cards, joins=True))
    return events


def _reasons(public: Public, seat: int) -> list[Reason]:
    return [
        Reason("Il Toro gives you {} points", own("toro_points", seat)),
        Reason("Il Propore gives you {} points", own("propore_points", seat)),
        Reason("L'Aria gives you {} points", own("aria_points", seat)),
        Reason("your opponent scores {} points", own("score", 1 - seat)),
    ]


def _verdict(public: Public, facts: np.ndarray) -> list[Event]:
    fewest, most = sorted(public.standing[seat].total for seat in range(SEATS))
    hands = plural(public.rules.match_hands, "hand")
    return [Event("end", f"Most pegs after {hands} wins, and they stand at {most} to {fewest}.")]


COMMENTARY = Commentary(
    standing=lambda public, seat: plural(public.standing[seat].total, "peg"),
    table=_describe_table,
    reasons=_reasons,
    verdict=_verdict,
    has_dealer=False,
)
