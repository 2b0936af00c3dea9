"""A position said back to the player, so that he can see whether it was understood."""

from collections.abc import Sequence

import numpy as np

from simlib.core import bits, wide
from simlib.core.events import HAND, Event, read_events, write_events
from simlib.core.game import Game
from simlib.core.packs import Pack
from simlib.core.records import new
from simlib.core.state import MOST_SEATS
from simlib.engine.view import View
from simlib.history.hand import cards_held
from simlib.inference.information_set import InformationSet


def hand_of(game: Game, view: View) -> list[int]:
    """The cards still in the seat's hand."""
    if "hand" in view.private.dtype.names:
        hand = view.private.hand
        return wide.members(hand) if np.ndim(hand) else bits.members(hand)
    state = new(game.layout.state_dtype)
    state.public, state.private[view.private.seat] = view
    return sorted(cards_held(game, state, int(view.private.seat)))


def unit_of(game: Game, view: View) -> str:
    return (
        "chance of winning the match" if view.public.in_match else game.commentary.unit(view.public)
    )


def _describe_score(game: Game, view: View) -> str:
    public = view.public
    seat = int(view.private.seat)
    others = [side for side in range(public.sides) if (side - seat) % public.sides]
    names = [f"seat {side} has" for side in others]
    if public.sides == 2:
        names = ["opponent" if public.players == 2 else "opponents"]
    standing = game.commentary.standing
    theirs = [f"{name} {standing(public, side)}" for name, side in zip(names, others, strict=True)]
    return f"Score: you {standing(public, seat)}, {', '.join(theirs)}."


def position_events(information_set: InformationSet) -> list[Event]:
    """The seat's hand, what lies on the table, and any match score."""
    game, pack, view = information_set.setup.game, information_set.setup.pack, information_set.view
    public = view.public
    hand = hand_of(game, view)
    dealer = ", the dealer" if information_set.seat == information_set.setup.dealer else ""
    holding = ", holding {cards}" if hand else ""
    events = [Event(HAND, f"You are seat {information_set.seat}{dealer}{holding}.", cards=hand)]
    if game.commentary.table:
        table = game.commentary.table(public)
        events += read_events([table] if isinstance(table, str) else table, pack)
    elif face_up := wide.members(public.face_up):
        events.append(Event("up", "Turned up: {cards}.", cards=face_up))
    if public.in_match:
        events.append(Event("score", "{score}", score=_describe_score(game, view)))
    return events


def write_position(events: Sequence[Event], pack: Pack) -> str:
    """The events of a position as one paragraph."""
    names = [f"Seat {seat}" for seat in range(MOST_SEATS)]
    return " ".join(write_events(events, names, pack))


def unseen_cards_notes(information_set: InformationSet, infer: bool, strategy: str) -> list[str]:
    """What the unseen cards are taken to be, wherever the others' play could tell anything."""
    if information_set.is_fresh:
        return []
    if not infer:
        return ["The others' cards are taken as random, since inference is off."]
    if information_set.has_history:
        return [f"The others' cards are inferred from their play, taken to be by {strategy}."]
    if information_set.is_recorded:
        return ["The others' cards are taken as random: this hand is too long to infer them from."]
    return ["The others' cards are taken as random. To infer them, give a record with its moves."]
