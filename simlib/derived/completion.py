"""A game with every part of the contract: what it supplies, and the default for the rest."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import replace
from types import ModuleType
from typing import Any

from simlib.compiler.kernels import as_kernel
from simlib.core import contract
from simlib.core.commentary import Commentary
from simlib.core.game import Advice, Game
from simlib.core.setup import read_rules
from simlib.derived import results, tracking
from simlib.derived.imagining import imagine_for
from simlib.derived.narration import Narrator
from simlib.derived.places import Whereabouts
from simlib.derived.positions import PositionReader
from simlib.derived.prospects import paced_outlook
from simlib.derived.samples import Observed
from simlib.inputs.errors import InputError

_ROLLOUTS = 200_000  # about a second's worth, at a game of short hands

Functions = Mapping[str, Callable[..., Any]]


class Part(ModuleType):
    """The functions of one of the contract's protocols."""

    def __init__(self, name: str, supplied: Any, defaults: Functions) -> None:
        super().__init__(name)
        self.supplied = supplied = supplied_of(supplied)
        vars(self).update(defaults)
        for function in contract.FUNCTIONS[name]:
            if hasattr(supplied, function):
                setattr(self, function, getattr(supplied, function))


def supplied_of(part: Any) -> Any:
    """What the game itself gave, so that a changed copy of a game is completed afresh."""
    return part.supplied if isinstance(part, Part) else part


def _check_arguments(function: Any, name: str, protocol: type) -> None:
    wanted = list(inspect.signature(getattr(protocol, name)).parameters)[1:]
    try:
        inspect.signature(function).bind(*wanted)
    except TypeError:
        raise InputError(f"{name} must be a function of ({', '.join(wanted)})") from None


def _kernels(name: str, supplied: Any, defaults: Functions) -> Any:
    """A part whose functions are all compiled, whether or not they are marked `@kernel`."""
    part = Part(name, supplied, defaults)
    for key in vars(part).keys() & contract.FUNCTIONS[name]:
        function = getattr(part, key)
        _check_arguments(function, key, getattr(contract, name.title()))
        setattr(part, key, as_kernel(function))
    return part


def _check_enums(game: Game) -> None:
    cards = len(game.pack(read_rules(game)).names)
    moves: Any = game.helpers.get("Move", ())
    phases: Any = game.helpers.get("Phase", ())
    if not all(cards <= move < 128 for move in moves):
        raise InputError(
            f"the numbers of moves must be from {cards} to 127, since those below are the cards'"
        )
    if [*phases] != [*range(len(phases))]:
        raise InputError("the phases must be numbered 0, 1, 2 and so on")


def with_tracking(game: Game) -> Game:
    """The game with the fields in which simlib keeps track of its cards, if it is to."""
    if not game.tracks_cards:
        return game
    _check_enums(game)
    words = 1 + (len(game.pack(read_rules(game)).names) > 63)
    return replace(game, layout=tracking.with_tracking_fields(game.layout, words))


def _with_play(game: Game) -> Game:
    play = _kernels("play", game.play, results.usual_results(game.layout))
    if game.tracks_cards:
        vars(play).update(tracking.tracked_rules(game.layout, play))
        for name in {"settle", "match_result"} - vars(play).keys():
            raise InputError(f"{game.name} has no `total` in its standing, so it needs {name}")
    return replace(game, play=play)


def _with_outlook(game: Game) -> Game:
    defaults: dict[str, Any] = {"worth": results.worth}
    if game.tracks_cards:
        if "total" in game.layout.standing.fields():
            defaults |= paced_outlook(game)
        elif not hasattr(supplied_of(game.outlook), "prospects"):
            raise InputError(f"{game.name} has no `total` in its standing, so it needs prospects")
        if not hasattr(supplied_of(game.outlook), "imagine"):
            defaults["imagine"] = imagine_for(game.layout)
    return replace(game, outlook=_kernels("outlook", game.outlook, defaults))


def _with_narration(game: Game) -> Game:
    where = Whereabouts(game.layout)
    narration: Any = Part("narration", game.narration, {"places": where.places, "seen": where.seen})
    game = replace(game, narration=narration)
    narrator, observed = Narrator(game), Observed(game)
    defaults: dict[str, Any] = {"move_name": narrator.move_name, "is_secret": observed.is_secret}
    commentary = game.commentary
    if game.tracks_cards:
        defaults |= {"opening": narrator.opening, "narrate": narrator.narrate}
        defaults |= {"hinted": tracking.hinted}
        own = {"table": narrator.table, "piles": narrator.piles, "pack": narrator.stock}
        derived: dict[str, Any] = own | {"showdown": not hasattr(narration, "narrate")}
        unset = [key for key in derived if getattr(commentary, key) == getattr(Commentary(), key)]
        commentary = replace(commentary, **{key: derived[key] for key in unset})
    vars(narration).update(defaults | vars(narration))
    sizes = game.hand_sizes
    if sizes is None or isinstance(getattr(sizes, "__self__", None), Observed):
        sizes = observed.hand_sizes
    return replace(game, hand_sizes=sizes, commentary=commentary)


def complete(game: Game) -> Game:
    """Its layout must be final, since what is derived runs the game's kernels."""
    game = _with_narration(_with_outlook(_with_play(game)))
    if game.tracks_cards and (not game.advice or isinstance(game.advice.position, PositionReader)):
        advice = game.advice or Advice(PositionReader(game), _ROLLOUTS)
        game = replace(game, advice=replace(advice, position=PositionReader(game)))
    return game
