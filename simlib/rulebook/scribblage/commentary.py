"""What advice says about a Scribblage or cribbage position, and its reasons for a move."""

from collections.abc import Callable

import numpy as np

from simlib.authoring import Commentary, Event, Reason, bits, own
from simlib.rulebook.scribblage.remarks import REMARKS
from simlib.rulebook.scribblage.state import Phase, Public
from simlib.rulebook.scribblage.valuation import terms


def _describe_table(public: Public) -> list[Event]:
    if public.phase == Phase.DISCARD:
        return [Event("crib", f"The {terms(public.rules).crib} is the dealer's.")]
    events = [Event("up", "Turned up: {cards}.", cards=bits.members(public.face_up[0]))]
    for seat in range(public.players):
        if played := bits.members(public.played[seat]):
            events.append(Event("played", "{seat} has played {cards}.", seat=seat, cards=played))
    if public.phase != Phase.CALL:
        events.append(Event("count", f"The count is {public.count}."))
    return events


def _verdict(public: Public, facts: np.ndarray) -> list[Event]:
    winner = int(facts["points"].argmax())
    who = "{seat}'s side" if public.rules.partners else "{seat}"
    words = "The first to {target} wins, and " + who + " has {points}."
    if facts["double_skunk"][winner]:
        words += " That is a double skunk: no loser came within 60."
    elif facts["skunk"][winner]:
        words += " That is a skunk: no loser came within 30."
    points = facts["points"][winner]
    return [Event("end", words, seat=winner, points=points, target=public.rules.target)]


def commentary(crib: str, up_card: str) -> Commentary:
    """The commentary for a game whose word for the dealer's extra hand is `crib`."""

    def reasons(public: Public, seat: int) -> list[Reason]:
        dealer, discarding = public.players - 1, public.phase == Phase.DISCARD
        rivals = [other for other in range(public.players) if (other - seat) % public.sides]
        whose = "the dealer's" if dealer in rivals else "your"
        in_crib = f"{whose} {crib} scores {{}} points"

        def theirs(fact: str) -> Callable[[np.ndarray], np.ndarray]:
            return lambda facts: facts[fact][..., rivals].mean(axis=-1)

        pegs = own("play_points", seat)
        conceded = theirs("play_points")
        shows = [
            Reason("your hand scores {} points", own("show_points", seat), always=discarding),
            Reason(in_crib, own(f"{crib}_points", dealer), always=discarding),
        ]
        if discarding:
            net = "your pegging nets {} points"
            return [*shows, Reason(net, lambda facts: pegs(facts) - conceded(facts), always=True)]
        if public.phase == Phase.CALL:
            return [*shows, Reason("their hand scores {} points", theirs("show_points"))]
        return [
            Reason("you peg {} points", pegs, always=True),
            Reason("they peg {} points", conceded, always=True),
        ]

    def piles(states: np.ndarray) -> dict[str, np.ndarray]:
        hidden = states["hidden"]
        discards = np.bitwise_or.reduce(states["private"]["discards"], 1)
        return {
            crib: (discards | hidden["scribble"]) & ~hidden["thrown"],
            "thrown away": hidden["thrown"],
        }

    return Commentary(
        standing=lambda public, seat: str(public.standing[seat].total + public.score[seat]),
        table=_describe_table,
        reasons=reasons,
        piles=piles,
        remarks=REMARKS,
        up_card=up_card,
        showdown=True,
        verdict=_verdict,
    )
