"""What advice says about a Fizzbin position, and the reasons that it gives for a move."""

import numpy as np

from simlib.authoring import Commentary, Event, Reason, plural
from simlib.rulebook.fizzbin.state import Class, Public

_ENDINGS = {
    Class.ROYAL: "ends with a royal",
    Class.FULL: "ends with a full Fizzbin",
    Class.THREE_QUARTERS: "ends with three-quarters",
    Class.HALF: "ends with a half",
    Class.NOTHING: "ends with nothing",
    Class.SHRALK: "ends with a Shralk",
}


def _describe_table(public: Public) -> list[Event]:
    events = [Event("piles", "The piles show")]
    for pile in range(public.players):
        top = public.piles[pile, : public.pile_size[pile]][-1:]
        events.append(Event("pile", " {cards}," if len(top) else " none,", cards=top, joins=True))
    return [*events, Event("stack", f" and the stack has {public.stack_size}.", joins=True)]


def _reasons(public: Public, seat: int) -> list[Reason]:
    def ending(kind: Class) -> Reason:
        return Reason(_ENDINGS[kind], lambda facts: facts["final_class"][..., seat] == kind, True)

    return [ending(kind) for kind in Class]


def _verdict(public: Public, facts: np.ndarray) -> list[Event]:
    best = max(public.standing[seat].total for seat in range(public.players))
    hands = plural(public.rules.match_hands, "hand")
    return [Event("end", f"The highest total after {hands} wins, and that is {best}.")]


COMMENTARY = Commentary(
    table=_describe_table, reasons=_reasons, pack="stack", showdown=True, verdict=_verdict
)
