"""A position said back to the player, so that he can see whether it was understood."""

import numpy as np

from simlib.core import bits, wide
from simlib.core.game import Game
from simlib.core.records import new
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


def describe_position(information_set: InformationSet) -> list[str]:
    game, pack, view = information_set.setup.game, information_set.setup.pack, information_set.view
    public = view.public
    hand = pack.write(hand_of(game, view))
    dealt = ", the dealer" if information_set.seat == public.players - 1 else ""
    lines = [
        f"You are seat {information_set.seat}{dealt}" + (f", holding {hand}." if hand else ".")
    ]
    if game.commentary.table:
        lines.append(game.commentary.table(public))
    elif face_up := wide.members(public.face_up):
        lines.append(f"Turned up: {pack.write(face_up)}.")
    return [*lines, _describe_score(game, view)] if public.in_match else lines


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
