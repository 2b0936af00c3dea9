"""Each command's checks, made with the command's own readers and without doing its work."""

from collections.abc import Callable

from simlib.advice.adviser import Adviser, read_policy
from simlib.advice.position import setup_of, situation
from simlib.advice.recorded_deal import RecordedDeal
from simlib.compiler.cache import fingerprint
from simlib.core.setup import Setup, merged, read_rules
from simlib.engine.positions import View, read_position
from simlib.inputs.errors import InputError, unknown
from simlib.inputs.numbers import real_number, whole_number
from simlib.inputs.toml import TomlDocument
from simlib.lab import compare, odds, simulate, tournament, tune
from simlib.recipes import keys
from simlib.recipes.recipe import Recipe, RunTable
from simlib.recipes.task import Memo, Task
from simlib.results import summary
from simlib.runs.job import Job, fixed_cards
from simlib.runs.jobs.duel import MEASURES
from simlib.runs.jobs.simulate import tally_shape
from simlib.runs.pool import Pool
from simlib.runs.store.folder import find_run
from simlib.strategies.spec import seated, strategy_names
from simlib.studies.registry import studies_of


def _cards(task: Task, *names: str) -> None:
    """Each key's cards alone, so that a bad one is blamed on its own line."""
    pack = task.game.pack(read_rules(task.game, task.rules))
    for key in names:
        if key in task.arguments:
            with task.about(key):
                task.essence[key] = pack.read(task.arguments[key], repeats=True)


def _facts(task: Task, setup: Setup, in_match: bool) -> None:
    job = Job(setup.game.name, setup.settings, seated(task.specs, setup.players), 0, in_match)
    task.metrics = list(
        dict.fromkeys(line.name for line in summary.named_metrics(tally_shape(job)))
    )
    task.headline = ["win", "score"]


def _measures(task: Task, in_match: bool) -> None:
    task.metrics, task.headline = list(MEASURES), ["win_share" if in_match else "score_difference"]


def _table_of(task: Task, document: TomlDocument) -> Setup:
    game, rules, players = task.get("game", "rules", "players")
    with task.about("position"):
        named = setup_of(document, game, None, None).game.name if game is None else game
    task.read_game(named)
    with task.about("position"):
        return task.seat(setup_of(document, game, rules, players))


def _moment(task: Task) -> tuple[Setup, View]:
    document = task.read_position() if "position" in task.arguments else None
    setup = task.seat(_table_of(task, document) if document else task.read_setup())
    _cards(task, "holding", "up")
    with task.about("position" if document else "holding"):
        _, opening = situation(
            *task.get("game", "position", "holding", "up", "seat", "dealer", "rules", "players")
        )
        return setup, read_position(setup, document or opening)


def _done_now(task: Task) -> None:
    """What takes no time is checked by doing it, and known by its result."""
    result = task.call()
    task.read_game(result.game)
    task.rules = task.house(read_rules(task.game, result.rules))
    task.essence = {"result": result.to_json()}


def _score(task: Task) -> None:
    task.read_game()
    _cards(task, "cards", "up")
    _done_now(task)
    task.metrics, task.headline = ["points", "total"], ["total"]


def _odds(task: Task) -> None:
    game = task.read_game()
    _cards(task, "holding", "dead")
    record, (size, *cards) = read_rules(game, task.rules), task.get("size", "holding", "dead")
    with task.about("size"):
        odds.read_deal(game, record, size, None, None, False)
    with task.about(next((key for key in ("holding", "dead") if key in task.arguments), "crib")):
        odds.read_deal(game, record, size, cards[0], cards[1], "crib" in task.arguments)
    if task.unit:
        task.read_length(odds.SAMPLE, False)
    task.metrics = task.headline = list(game.odds.outcomes)


def _simulate(task: Task) -> None:
    if task.arguments.keys() & {"position", "up"}:
        setup, _ = _moment(task)
    else:
        setup = task.read_setup()
        _cards(task, "holding")
        with task.about("holding" if "holding" in task.arguments else "seat"):
            holding, seat, dealer = task.get("holding", "seat", "dealer")
            fixed_cards(setup, holding, seat, bool(dealer))
    specs = task.read_strategies([""])
    with task.about("strategies"):
        seated(specs, setup.players)
    _facts(task, setup, task.read_length(simulate.HANDS, False))


def _compare(task: Task) -> None:
    setup, (changes, precision) = task.read_setup(True), task.get("versus_rule", "precision")
    if bool(changes) == ("second" in task.arguments):
        with task.about("second"):
            raise InputError("compare takes first and second, or first and versus_rule")
    for key in ("first",) if changes else ("first", "second"):
        task.read_strategy(key)
    if precision is not None:
        with task.about("precision"):
            real_number("precision", precision, 1e-9, 1e9)
    may_stop = precision is not None or "until_decided" in task.arguments
    in_match = task.read_length(compare.CEILING if may_stop else compare.MATCHES, True)
    if not changes:
        return _measures(task, in_match)
    with task.about("versus_rule"):
        changed = Setup.of(setup.game, merged(setup.settings, changes), setup.players)
    task.essence["versus_rule"] = task.house(changed.rules)
    return _facts(task, setup, in_match)


def _tournament(task: Task) -> None:
    setup = task.read_setup(True)
    labels = [spec.label for spec in task.read_strategies(strategy_names(setup.game))]
    if not 2 <= len(labels) == len(set(labels)):
        with task.about("strategies"):
            raise InputError(f"a tournament needs two or more different strategies, not {labels}")
    task.read_length(tournament.MATCHES, True)
    task.metrics = task.headline = ["rating"]


def _tune(task: Task) -> None:
    setup, spec = task.read_setup(True), task.read_strategy("strategy")
    if "against" in task.arguments:
        task.read_strategy("against")
    with task.about("parameters"):
        asked = task.arguments.get("parameters")
        task.essence["parameters"] = tune.read_ranges(spec, spec.parameters(setup.game), asked)
    with task.about("generations"):
        rounds = task.arguments.get("generations", keys.options("tune")["generations"])
        rounds = whole_number("generations", rounds, 1, 100_000)
    task.arguments["generations"] = min(task.scaled(rounds, 1), rounds)
    _measures(task, task.read_length(tune.MATCHES, True))


def _advise(task: Task) -> None:
    (setup, view), policy = _moment(task), task.read_strategy("strategy")
    task.read_effort()
    with task.about("strategy"):
        read_policy(setup, policy)  # type: ignore[arg-type]
    with task.about("position"):
        if view.public.turn != view.private.seat:
            raise InputError(f"seat {view.public.turn} is to move, and advice is for your own turn")
    with task.about("show"):
        if "show" in task.arguments and Adviser(setup, view, policy, 1, 0, Pool(1)).show() is None:
            raise InputError("show applies only to a discard or a call that is scored in a show")
    task.metrics, task.headline = ["value", "loss"], ["value"]


def _replay(task: Task) -> None:
    if "position" not in task.arguments:
        task.arguments["run"], task.is_seeded = task.order.source.path(task.need("run")), False
        task.need("n")
        if "strategies" in task.arguments:
            with task.about("run"):
                task.read_game(find_run(task.arguments["run"])[1].game)
            task.read_strategies([])
        return _done_now(task)
    if task.arguments.keys() & {"run", "n"}:
        with task.about("position"):
            raise InputError("replay takes run and n, or position, and not both")
    document = task.read_position()
    setup = _table_of(task, document)
    with task.about("position"):
        deal = RecordedDeal(setup, document)
        for move in deal.moves():
            deal.stepper.play(move)
    policy, *others = task.read_strategies([""])
    with task.about("strategies"):
        if others:
            raise InputError(f"all play on as one strategy, and {1 + len(others)} are given")
        task.arguments["strategies"] = read_policy(setup, policy)  # type: ignore[arg-type]
    task.metrics = task.headline = ["loss"]
    return task.read_effort()


def _study(task: Task) -> None:
    studies, name = studies_of(task.read_setup().game.name), task.need("name")
    if (key := name.lower().replace("_", "-")) not in studies:
        with task.about("name"):
            raise unknown(f"{task.game.name} study", name, studies)
    task.read_strategies([])
    task.read_effort()
    # A study may take the rules that were spelt out, even at their defaults, as fixed.
    fixed = sorted(task.arguments.get("rules", ()))
    task.essence["name"] = key, fixed, fingerprint(studies[key].run.__module__)


_CHECKS: dict[str, Callable[[Task], None]] = {
    check.__name__[1:]: check
    for check in (_score, _odds, _simulate, _compare, _tournament, _tune, _advise, _replay, _study)
}


def _checked(step: RunTable, scale: float, memo: Memo) -> list[Task]:
    tasks = [Task(order, scale, memo) for order in step.orders]
    for task in tasks:
        _CHECKS[task.command](task)
        task.headline = step.metrics or task.headline
    known = dict.fromkeys(metric for task in tasks for metric in task.metrics)
    for metric in step.metrics:
        if metric not in known:
            error = unknown(f"{tasks[0].command} metric", metric, known)
            raise step.orders[0].source.error(error, "metrics")
    return tasks


def checked(recipe: Recipe, scale: float) -> list[list[Task]]:
    """The runs of each [[run]] table."""
    memo = Memo()
    return [_checked(step, scale, memo) for step in recipe.steps]
