"""The fingerprints of play: of the engine, a game, and users' strategies."""

from collections.abc import Iterable

from simlib.compiler.fingerprint import (
    Fingerprint,
    OwnModule,
    fingerprint,
    optimiser_settings,
    visible_digest,
)
from simlib.core.game import Game
from simlib.strategies.spec import StrategySpec

_WORK = [
    OwnModule(f"simlib.{name}")
    for name in (
        "runs.duel",
        "runs.simulation",
        "balancing.survey",
        "runs.frames",
        "probability.event_work",
        "probability.sampling_work",
    )
]


def code_of(game: Game, strategies: Iterable[StrategySpec] = ()) -> Fingerprint:
    """Of all that decides how a job's hands go, beside the rules and numbers in the job itself."""
    strategies = list(strategies)
    users = [user.function for spec in strategies for user in spec.users]
    networks = [weights for spec in strategies for weights in spec.networks]
    return fingerprint(_WORK, game, [*users, *networks], optimiser_settings())


def installed_code(game: Game) -> str:
    """What a cluster's workers must share with this machine, since only strategies are sent."""
    return visible_digest(_WORK, game._kernels, game.strategies)
