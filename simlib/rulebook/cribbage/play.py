"""The flow of cribbage is Scribblage's. Only the facts have other names."""

from simlib.authoring import kernel
from simlib.rulebook.cribbage.state import Facts
from simlib.rulebook.scribblage.board import match_result, settle
from simlib.rulebook.scribblage.play import deal, held, legal, pegging_result, play
from simlib.rulebook.scribblage.state import Source, State

__all__ = ["deal", "held", "legal", "match_result", "play", "result", "settle"]


@kernel
def result(state: State, seat: int, facts: Facts) -> None:
    pegging_result(state.public, seat, facts)
    facts.crib_points = state.public.points[seat, Source.SCRIBBLE.value]
    facts.his_heels = state.public.points[seat, Source.CUT.value]
