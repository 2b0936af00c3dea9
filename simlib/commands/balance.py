"""`balance`: the combination of a game's options that best meets a designer's goals."""

from collections.abc import Callable
from functools import partial

from simlib import rulebook
from simlib.balancing.contest import Contest
from simlib.balancing.goals import Goals, Pairs
from simlib.balancing.measures import MEASURES
from simlib.balancing.result import RuleRanking
from simlib.balancing.search import search
from simlib.balancing.space import Space
from simlib.commands.plan import Plan, command
from simlib.core.setup import Rules, Setup, merge_rules
from simlib.inputs.arguments import EFFORTS, read_effort
from simlib.inputs.errors import InputError, about
from simlib.inputs.numbers import whole_number
from simlib.parallel.pool import Pool
from simlib.results.storing import run_stored
from simlib.runs.cluster.pool import Scheduler
from simlib.runs.job import Job
from simlib.runs.store.folder import Place, seed_for
from simlib.runs.store.resuming import StoredRequest
from simlib.strategies.spec import StrategyArgument, StrategySpec, policies, read_strategy

MAX_CHANGES, PACE = 2, 4


def _weaker_strategy(setup: Setup, strong: StrategySpec) -> str:
    """The game's strategy just below `strong`, or below its strongest for an outside one."""
    names = list(policies(setup.game))
    place = names.index(strong.name) if strong.name in names else len(names) - 1
    return names[max(place - 1, 0)]


def _read_strong_and_weak(
    setup: Setup, strategy: StrategyArgument | None, against: StrategyArgument | None
) -> list[StrategySpec]:
    """The strategy that fills the table, and the weaker one by which its skill is measured."""
    if strategy is None and not setup.game.strategies:
        raise InputError(
            f"{setup.game.name} has no strategy but random, so skill cannot be measured: "
            "give one with --strategy, such as a network from `simlib train`"
        )
    strong = read_strategy(setup.game, strategy)
    weaker = _weaker_strategy(setup, strong) if against is None else against
    found = {"strategy": strong, "against": read_strategy(setup.game, weaker, "against")}
    for name, spec in found.items():
        if spec.is_slow:
            with about(name):
                raise InputError(
                    f"{spec.label} is too slow to play every rule set: balance checks the "
                    "finalists with search by itself, so give master or a trained network"
                )
    return list(found.values())


def _run(space: Space, contest: Callable[[Pool], Contest], pool: Pool) -> RuleRanking:
    return search(contest(pool), space)


def search_with_usual_goals(
    setup: Setup, space: Space, strategy: StrategySpec, size: float, seed: int, workers: object
) -> RuleRanking:
    """Search the rules with the usual goals, and `size` times the work of standard effort."""
    weaker = read_strategy(setup.game, _weaker_strategy(setup, strategy))
    goals = Goals.read(None, None, None)
    return search(Contest(setup, strategy, weaker, goals, PACE, seed, size, Pool(workers)), space)


@command
def balance(
    game: str,
    *,
    vary: Pairs = None,
    max_changes: int | str = MAX_CHANGES,
    minutes: str | tuple[float | None, float | None] | None = None,
    bounds: Pairs = None,
    weights: Pairs = None,
    pace: int | str = PACE,
    strategy: StrategyArgument | None = None,
    against: StrategyArgument | None = None,
    effort: str = "standard",
    players: int | str | None = None,
    rules: Rules = None,
    seed: int | str | None = None,
    workers: int | str | None = None,
    out: Place | None = None,
    scheduler: Scheduler = None,
) -> Plan[RuleRanking]:
    """Search the game's options for rules that are fair, reward skill and do not drag.

    `vary` names options, or maps each to its values; by default all vary that `rules` does not
    set. `bounds` maps a measure to its (low, high), as `minutes` does for that one, and `weights`
    says how much each counts. `pace` is the seconds that a decision takes. Skill is the share of
    matches that `strategy` wins `against` a weaker one. `.changes` is the winner, as `rules`
    takes it. `out` is a folder that keeps the work, to resume. `scheduler` is Dask's.

    An option takes up to 50 values. With none given, a short range is tried whole, and a long one
    at half and twice its value. `.table` has every rule set, `.answer` is the verdict in words,
    `.dropped` says why some were left out, and `.plot()` draws fairness against skill.

    The search goes in these steps:

    - Each rule set plays a few matches. Above 800 of them, CMA-ES chooses which to try.
    - One is dropped if over 5% of its matches or most of its hands do not finish, if most matches
      are tied, or if under 5% of moves are choices. So is one that plays just like a simpler one,
      or under which the weaker strategy loses to random play.
    - Each round keeps the best third, and gives them the same work again. Half of the places are
      for single changes, and each of those has at least one round.
    - For four finalists the strategy is tuned again, and they are measured on fresh deals. Then
      `search` plays them. One in which it finds a fault, or a clearly larger edge, goes to the
      back.
    - More changes come before fewer only if they are clearly better.

    An interval's observation is the match, and that of an edge holds for all the seats at once.
    Skill counts as if between two sides. A longer match is fairer and more skilful for free. So
    where one is k times as long as under the present rules, or as the top of `minutes`, merit
    multiplies its seat edge by the root of k, and divides the log-odds of its skill by the same.
    """
    setup = Setup.of(rulebook.find(game), rules, players)
    space = Space.read(setup, vary, merge_rules(rules), max_changes)
    with about("vary"):
        if vary and not space.values:
            raise InputError("vary gives only the values that the rules have already: add another")
    goals = Goals.read(weights, bounds, minutes)
    level = read_effort(effort)
    with about("pace"):
        seconds = whole_number("pace, in seconds a decision,", pace, 1, 600)
    strong, weak = _read_strong_and_weak(setup, strategy, against)
    job = Job.of_one_strategy(setup, strong, seed_for(out, seed), True)
    contest = partial(Contest, setup, strong, weak, goals, seconds, job.seed, EFFORTS[level])
    settings = {
        "vary": space.values,
        "max_changes": space.most_changes,
        "weights": goals.weights,
        "bounds": {name: f"{low:g}:{high:g}" for name, (low, high) in goals.bounds.items()},
        "pace": seconds,
    }
    request = StoredRequest("balance", job, [strong, weak], settings)
    return Plan.at(
        setup,
        partial(run_stored, request, partial(_run, space, contest), out, workers, scheduler),
        strategies=[strong, weak],
        settled={**settings, "effort": level},
        metrics=[*MEASURES, "merit"],
        headline=["seat_edge", "skill", "minutes"],
    )
