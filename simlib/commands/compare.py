"""`compare`: two strategies, or two sets of rules, on the same deals."""

from dataclasses import replace
from functools import partial
from typing import Any

from simlib import rulebook
from simlib.charts.kinds import Chart, Dots, Series
from simlib.commands.plan import Plan, command
from simlib.commands.start import Start, read_start
from simlib.core.options import Setting
from simlib.core.setup import Rules, Setup, merge_rules, read_rules
from simlib.history.match_score import read_score_alone
from simlib.inference.situation import Position
from simlib.inputs.arguments import Count
from simlib.inputs.errors import InputError, about
from simlib.inputs.numbers import real_number
from simlib.inputs.toml import TomlDocument
from simlib.parallel.pool import Pool
from simlib.results.changes import Changes, clear_changes
from simlib.results.duel_estimates import DuelEstimates, decisive_measure
from simlib.results.result import Result
from simlib.results.storing import run_stored
from simlib.results.summary import differences, metric_names
from simlib.runs.cluster.pool import Scheduler
from simlib.runs.deal_source import fixed_cards
from simlib.runs.duel import MEASURES, Duel
from simlib.runs.job import Job
from simlib.runs.provenance import code_of
from simlib.runs.simulation import RuleTrial
from simlib.runs.stopping import StoppingPoint, StoppingRule, run_until
from simlib.runs.store.folder import Place, seed_for
from simlib.runs.store.resuming import StoredRequest
from simlib.runs.tally import PairedTally
from simlib.stats.intervals import Estimate
from simlib.strategies.spec import StrategyArgument, StrategySpec, default_run_length, read_strategy
from simlib.text.numbers import format_estimate
from simlib.text.words import plural, singular_of

MATCHES = 5_000
CEILING = 500_000  # of matches, for a run that may stop early


@command
def compare(
    game: str | None = None,
    first: StrategyArgument | None = None,
    second: StrategyArgument | None = None,
    *,
    hands: Count = None,
    matches: Count = None,
    position: Position | None = None,
    given: str | None = None,
    seat: int | str | None = None,
    versus_rule: Rules = None,
    versus_game: str | None = None,
    until_decided: bool = False,
    precision: float | str | None = None,
    players: int | str | None = None,
    rules: Rules = None,
    seed: int | str | None = None,
    workers: int | str | None = None,
    out: Place | None = None,
    scheduler: Scheduler = None,
) -> Plan[Result]:
    """`first` on each side in turn, with `second` on all the others; by default over matches.

    With `versus_rule`, `first` fills the table, under `rules` and then with those changes.
    With `versus_game`, it then plays that game, such as a fork of this one, on the same deals.
    `position`, `given` and `seat` say where play begins, as for `simulate`, whoever sits there.
    `until_decided` and `precision` (a half-width) stop early; the count is then the ceiling.
    `out` is a folder that keeps the work, to resume or extend. `scheduler` is Dask's.

    >>> compare("vodka", "greedy", "random", hands=200, seed=1).verdict
    'first'
    """
    start = read_start(game, position, rules, players, given=given, seat=seat, for_contest=True)
    setup = start.setup
    if bool(versus_rule or versus_game) == (second is not None):
        named = " and ".join(repr(one) for one in (first, second) if one is not None) or "none"
        with about("second"):
            raise InputError(
                f"compare takes two strategies, as in `compare {setup.game.name} greedy random`, "
                f"or one and --versus-rule or --versus-game, but got {named}"
                + (" and --versus-rule" if versus_rule else "")
                + (" and --versus-game" if versus_game else "")
            )
    specs = [read_strategy(setup.game, first, "first")]
    if second is not None:
        specs.append(read_strategy(setup.game, second, "second"))
    n, in_match = start.length(hands, matches, usually_matches=True)
    with about("precision"):
        width = None if precision is None else real_number("precision", precision, 1e-9, 1e9)
    usual = CEILING if until_decided or width else MATCHES
    goal = StoppingRule(n or default_run_length(specs, usual), bool(until_decided), width)
    job = Job.of_one_strategy(setup, specs[-1], seed_for(out, seed), in_match)
    job = replace(job, **start.fields, reads_anybody=True)
    task = partial(_compare_strategies, job, specs[0], goal)
    metrics = list(MEASURES)
    headline = [decisive_measure(in_match)]
    request = StoredRequest("compare", job, specs, {"versus_rule": {}, **start.fields})
    versus = {}
    if second is None:
        changed = _versus_job(job, start, first, rules, versus_rule, versus_game)
        task = partial(_compare_rules, job, changed, goal)
        metrics = metric_names(job)
        headline = ["win", "score"]
        request = replace(
            request, settings={"versus_rule": _rule_changes(job, changed), **start.fields}
        )
        if versus_game:
            settings = {**request.settings, "versus_game": changed.game_name}
            request = replace(request, settings=settings, versus=changed)
            versus = {"versus_game": code_of(changed.game, changed.specs).digest}
    return Plan.at(
        setup,
        partial(
            run_stored,
            request,
            lambda pool: task(pool)._prepend_notes(start.notes()),
            out,
            workers,
            scheduler,
        ),
        strategies=specs,
        settled={**request.settings, **versus, job.noun: goal.ceiling},
        metrics=metrics,
        headline=headline,
    )


def _versus_job(
    job: Job,
    start: Start,
    strategy: StrategyArgument | None,
    rules: Rules,
    versus_rule: Rules,
    versus_game: str | None,
) -> Job:
    """The job to compare with. Another game keeps its own defaults, which may be the edit."""
    with about("versus_game"):
        game = rulebook.find(versus_game) if versus_game else job.game
        spec = read_strategy(game, strategy) if versus_game else job.specs[0]
    read_rules(game, versus_rule, "versus_rule")
    with about("versus_rule" if versus_rule else "versus_game"):
        if start.information_set:
            raise InputError(
                "a position that has cards was played under one set of rules: to compare two, "
                "give the score alone, or given"
            )
        settings = merge_rules((job.position or {}).get("rules"), rules, versus_rule)
        setup = Setup.for_contest(game, settings, job.players)
        if job.position:
            read_score_alone(setup, TomlDocument(job.position, "the position"))
        fixed_cards(setup, None, job.given or None, job.seat)
    return replace(Job.of_one_strategy(setup, spec, job.seed, job.in_match), **start.fields)


def _rule_changes(base: Job, changed: Job) -> dict[str, Setting]:
    usual = {**changed.game.layout.rules.settings(read_rules(changed.game)), **base.rules}
    return {key: value for key, value in changed.rules.items() if value != usual[key]}


def _result_keys(job: Job, reached: StoppingPoint, pool: Pool) -> dict[str, Any]:
    return {
        "game": job.game_name,
        "rules": dict(job.rules),
        "players": job.players,
        "seed": job.seed,
        "unit": job.noun,
        "n": reached.n,
        "seconds": pool.seconds,
    }


def _method_notes(
    job: Job, goal: StoppingRule, reached: StoppingPoint, saving: float | None
) -> list[str]:
    notes = [] if reached.met else ["It reached the ceiling before its goal."]
    if saving:
        notes.append(f"Unpaired deals would need {saving:.2f} times as many {job.noun}.")
    widened = ", widened to allow for repeated looks" if goal.until_decided else ""
    return [*notes, f"95% intervals in brackets{widened}. Seed {job.seed}."]


def _compare_strategies(job: Job, first: StrategySpec, goal: StoppingRule, pool: Pool) -> Result:
    duel = Duel(job, first)
    second = job.specs[0]

    def watch(n: int, tally: Any, alpha: float) -> Estimate:
        return DuelEstimates(duel, n, tally).estimate(alpha=alpha)

    reached = run_until(duel, pool, goal, DuelEstimates(duel, 0, None).even, watch)
    paired = DuelEstimates(duel, reached.n, reached.tally)
    decisive = paired.estimate(alpha=reached.alpha)
    side = decisive.side_of(paired.even)
    better = {1: f"{first.label} is better", -1: f"{second.label} is better"}.get(side, "Undecided")
    figure = format_estimate(*decisive)
    sentence = f"{better}: {paired.decisive} is {figure}, and {paired.even:.3g} is even."
    title = (
        f"{job.setup.heading}: {first.label} against {second.label}, "
        f"{plural(reached.n, singular_of(job.noun))} from each of {duel.sides} sides"
    )

    def chart() -> Chart:
        series = Series(first.label, *([end] for end in decisive))
        label = paired.decisive.replace("_", " ")
        return Dots(title, [first.label], series, label, paired.even, percent=job.in_match)

    return Result(
        paired.table(reached.alpha),
        title,
        [sentence, *_method_notes(job, goal, reached, paired.saving)],
        chart,
        **_result_keys(job, reached, pool),
        sides=duel.sides,
        first=first.label,
        second=second.label,
        verdict={1: "first", -1: "second", 0: "undecided"}[side],
        pairing=paired.saving,
    )


def _compare_rules(base: Job, changed: Job, goal: StoppingRule, pool: Pool) -> Result:
    decisive = "win" if base.in_match else "score"
    trial = RuleTrial(base, changed)

    def watch(n: int, tally: Any, alpha: float) -> Estimate:
        rows = differences(PairedTally(trial.shape, tally), alpha).set_index(["player", "metric"])
        return Estimate(*rows.loc[(0, decisive), ["value", "low", "high"]])

    reached = run_until(trial, pool, goal, 0.0, watch)
    paired = PairedTally(trial.shape, reached.tally)
    table = differences(paired, reached.alpha)
    lead = table[table["metric"] == decisive]
    saving = lead["pairing"].fillna(0).tolist()[0] or None
    table = table.drop(columns="pairing")
    changes = [f"{k}={str(v).lower()}" for k, v in _rule_changes(base, changed).items()]
    changes[:0] = [] if changed.game is base.game else [changed.game.title]
    title = (
        f"{base.setup.heading}: what {', '.join(changes) or 'the same rules'} changes for "
        f"{base.specs[0].label}, over {plural(reached.n, singular_of(base.noun))}"
    )

    def chart() -> Chart:
        series = Series("change", lead["value"], lead["low"], lead["high"])
        names = [f"player {player}" for player in lead["player"]]
        return Dots(title, names, series, f"change in {decisive}", 0, percent=base.in_match)

    return Changes(
        table,
        title,
        ["The value is changed minus base.", *_method_notes(base, goal, reached, saving)],
        chart,
        **_result_keys(base, reached, pool),
        changed_game=changed.game_name,
        changed_rules=dict(changed.rules),
        strategy=base.specs[0].label,
        verdict=None,
        pairing=saving,
        clear=clear_changes(table, paired, reached.alpha),
        losses=differences(paired, reached.alpha, ["loss"]).query("metric.str.endswith('loss')"),
    )
