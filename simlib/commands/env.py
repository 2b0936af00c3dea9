"""`env`: a game as an environment for reinforcement learning."""

from importlib.util import find_spec
from typing import Any

from simlib import rulebook
from simlib.commands.defaults import with_defaults
from simlib.core.setup import Rules, Setup
from simlib.inputs.errors import InputError, unknown


@with_defaults
def env(
    game: str,
    rules: Rules = None,
    players: int | str | None = None,
    match: bool = False,
    *,
    render_mode: str | None = None,
) -> Any:
    """A PettingZoo AEC environment, in which an episode is a hand, or with `match` a match.

    >>> environment = env("cribbage")
    >>> environment.reset(seed=1)
    >>> int(environment.last()[0]["action_mask"].sum())
    6
    """
    setup = Setup.of(rulebook.find(game), rules, players)
    if not find_spec("pettingzoo"):
        raise InputError("env needs PettingZoo: install simlib with its extra, as '.[learn]'")
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper

    from simlib.learning.environment import RENDER_MODES, Environment

    if render_mode is not None and render_mode not in RENDER_MODES:
        raise unknown("render_mode", render_mode, RENDER_MODES)
    return OrderEnforcingWrapper(Environment(setup, bool(match), render_mode))
