"""What goes into a batch's report. All that came from the recipe passes through `verbatim`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from simlib import __version__
from simlib.charts.kinds import Chart, Dots, Lines, Series, from_json
from simlib.core.setup import Setup
from simlib.recipes.batch_folder import RESULTS, FinishedTask
from simlib.recipes.keys import COUNTS
from simlib.recipes.recipe import Recipe, RunTable
from simlib.recipes.results_table import FIGURE, figure_rows
from simlib.reporting import document as model
from simlib.reporting.document import Block, Document, Link, Section
from simlib.reporting.method import ON_INTERVALS
from simlib.reporting.pages import finding_blocks
from simlib.results.odds import outcome_label
from simlib.studies.study import DataTable
from simlib.text.markup import verbatim
from simlib.text.words import either, listing, plural, printable

REPORT = "report"
_MOST_ROWS, _MOST_DOTS, _MOST_SERIES, _MOST_CHARTS, _MOST_LINES = 200, 30, 6, 6, 400
_MOST_FINDINGS = 20
_RATES = ("win", "win_share", "tie", "capped")


def _escape(part: Any) -> Any:
    if isinstance(part, dict):
        return {key: _escape(item) for key, item in part.items()}
    if isinstance(part, list | tuple):
        return [_escape(item) for item in part]
    return verbatim(printable(part)) if isinstance(part, str) else part


def _chart(chart: Chart) -> Chart:
    return from_json(_escape(chart.to_json()))


def _table(title: str, frame: pd.DataFrame, percent: Sequence[str] = ()) -> DataTable:
    note = f"These are the first {_MOST_ROWS} rows, and `{RESULTS}` has all."
    shown = frame.head(_MOST_ROWS).map(_escape).rename(columns=_escape)
    return DataTable(_escape(title), shown, _escape(percent), note=note * (len(frame) > _MOST_ROWS))


def _paragraphs(text: str) -> list[Block]:
    return [verbatim(" ".join(part.split())) for part in text.split("\n\n") if part.strip()]


def _code_block(text: str) -> list[Block]:
    lines = text.strip().split("\n")
    shown = model.Command("\n".join(lines[:_MOST_LINES]))
    cut = model.Note(f"These are the first {_MOST_LINES} lines.")
    return [shown, cut] if len(lines) > _MOST_LINES else [shown]


def _is_rate(outcome: FinishedTask, metric: str) -> bool:
    return outcome.task.command == "odds" or metric in _RATES or "=" in metric


def answer(outcome: FinishedTask) -> str:
    """A run's finding in a sentence, where its command gives one."""
    result = outcome.result
    if outcome.finding:
        return str(result.answer)
    return result._notes[0] if vars(result).get("verdict") else ""


def _single_run_blocks(step: RunTable, outcome: FinishedTask) -> list[Block]:
    result, finding, command = outcome.result, outcome.finding, outcome.task.command
    if finding:
        return finding_blocks(finding)
    sentence = answer(outcome)
    table = result.table
    blocks: list[Block] = [model.Answer(_escape(sentence))] if sentence else []
    if command == "replay":
        return _code_block(result.transcript)
    if step.metrics:
        table = figure_rows(outcome)
        table = table[table["metric"].isin(step.metrics)]
        table = table if table["subject"].any() else table.drop(columns="subject")
    elif result._chart and len(result._chart().to_json().get("labels", ())) <= _MOST_DOTS:
        blocks.append(_chart(result._chart()))
    if command == "odds" and not step.metrics:
        labels = [outcome_label(outcome.task.game, name) for name in table["outcome"]]
        table = table.assign(outcome=labels)
    percent = [name for name in ("probability", "value") if command == "odds" and name in table]
    blocks.append(_table(result._title or "The score", table, percent))
    if command == "tournament":
        blocks.append(_table("Each meeting", result.pairs, ["win_share"]))
    return [*blocks, *(model.Note(_escape(note)) for note in result._notes if note != sentence)]


def _even_value(outcome: FinishedTask, metric: str) -> float | None:
    """The value that shows no difference, where there is one."""
    task = outcome.task
    if "versus_rule" in task.arguments or metric in ("score_difference", "rating"):
        return 0
    return (
        1 / Setup.of(task.game, task.rules, task.players).sides if metric == "win_share" else None
    )


def _sweep_chart(
    outcomes: Sequence[FinishedTask], metric: str, title: str, series: list[Series], what: str
) -> Chart | None:
    """Lines if the points lie along a scale, or else dots if they are few."""
    points = [outcome.task.order.point for outcome in outcomes]
    axes = list(outcomes[0].task.order.shown_point)
    percent = _is_rate(outcomes[0], metric)
    evens = {_even_value(outcome, metric) for outcome in outcomes}
    even = evens.pop() if len(evens) == 1 else None
    x = [value for point in points for value in point.values()]
    is_scale = (
        len(axes) == 1
        and axes[0] not in ("seed", *COUNTS)
        and all(type(one) in (int, float) for one in x)
    )
    if is_scale and len(x) > 3 and x == sorted(set(x)):
        return Lines(title, x, series, axes[0], what, even, percent=percent)
    labels = [outcome.task.order.label for outcome in outcomes]
    is_small = len(labels) * len(series) <= 2 * _MOST_DOTS and len(labels) <= _MOST_DOTS
    return Dots(title, labels, series, what, even, percent=percent) if is_small else None


def _sweep_table(points: pd.DataFrame, rows: pd.DataFrame) -> pd.DataFrame:
    figure = rows[FIGURE if rows["subject"].any() else FIGURE[1:]].reset_index(drop=True)
    return points.iloc[rows["place"]].reset_index(drop=True).join(figure)


def _metric_blocks(
    outcomes: Sequence[FinishedTask], points: pd.DataFrame, metric: str, rows: pd.DataFrame
) -> list[Block]:
    """One metric over the points, with a series and a column for each of a few subjects."""
    task = outcomes[0].task
    subjects = list(dict.fromkeys(rows["subject"]))
    what = metric.replace("_", " ")
    if task.command == "odds":
        what = f"chance of {outcome_label(task.game, metric)}"
    what = f"change in {what}" if "versus_rule" in task.arguments else what
    title = f"{what[:1].upper()}{what[1:]}, by {listing(points).replace('_', ' ')}"
    percent = _is_rate(outcomes[0], metric)
    if len(subjects) > _MOST_SERIES or rows.duplicated(["place", "subject"]).any():
        return [_table(title, _sweep_table(points, rows), ["value"] if percent else [])]
    series = []
    frame = points.copy()
    for subject in subjects:
        own = rows[rows["subject"] == subject].set_index("place").reindex(points.index)[FIGURE[2:]]
        series.append(Series(name := subject or metric, *(own[column] for column in own)))
        frame[[name, f"{name}_low", f"{name}_high"]] = own
    chart = _sweep_chart(outcomes, metric, title, series, what)
    shares = [one.name for one in series]
    if metric == "win_share":
        frame["even"], shares = [_even_value(one, metric) for one in outcomes], [*shares, "even"]
    table = _table(title, frame, shares if percent else [])
    return [_chart(chart), table] if chart else [table]


def _users_findings(outcomes: Sequence[FinishedTask]) -> list[Block]:
    """The findings of users' studies in full, since no other report has them."""
    found = [(one, one.finding) for one in outcomes if one.task.is_users_study and one.finding]
    blocks: list[Block] = []
    for one, finding in found[:_MOST_FINDINGS]:
        heading = _escape(f"{one.result.question} ({one.task.order.label})")
        blocks += [model.Heading(heading), *finding_blocks(finding)]
    cut = model.Note(f"These are the first {_MOST_FINDINGS} of {len(found):,} findings.")
    return [*blocks, cut] if len(found) > _MOST_FINDINGS else blocks


def _sweep_blocks(outcomes: Sequence[FinishedTask]) -> list[Block]:
    points = pd.DataFrame(one.task.order.shown_point for one in outcomes)
    if outcomes[0].finding:
        answers = points.assign(answer=[answer(one) for one in outcomes])
        return [_table("The answers", answers), *_users_findings(outcomes)]
    # Where the points name the strategies, the subjects need not.
    is_named = outcomes[0].task.command == "simulate" and "strategies" in points
    rows = pd.concat(
        figure_rows(one, without=["strategy"] if is_named else []).assign(place=place)
        for place, one in enumerate(outcomes)
    )
    present = set(rows["metric"])
    metrics = [
        m for m in dict.fromkeys(m for o in outcomes for m in o.task.headline) if m in present
    ]
    blocks: list[Block] = []
    if not 0 < len(metrics) <= _MOST_CHARTS:
        shown = rows[rows["metric"].isin(metrics or present)]
        blocks.append(_table("Figures", _sweep_table(points, shown)))
        metrics = []
    for metric in metrics:
        own = rows[rows["metric"] == metric].reset_index(drop=True)
        blocks += _metric_blocks(outcomes, points, metric, own)
    sizes = dict.fromkeys(filter(None, (one.task.size for one in outcomes)))
    asked = f"Each run asked for {either(sizes)}. " if sizes else ""
    return [*blocks, model.Note(f"{asked}`{RESULTS}` has every figure of every run.")]


def _section(number: int, step: RunTable, outcomes: Sequence[FinishedTask]) -> Section:
    first = outcomes[0]
    games = dict.fromkeys(one.task.game.title for one in outcomes)
    blocks = _sweep_blocks(outcomes) if first.task.order.point else _single_run_blocks(step, first)
    usual = first.result.question if first.finding and len(outcomes) == 1 else ""
    title = step.title or usual or f"{first.task.command.capitalize()}: {listing(games)}"
    kicker = f"{first.task.command} · {listing(games)}"
    return Section(
        f"run-{number}", verbatim(title), _paragraphs(step.description) + blocks, kicker=kicker
    )


def batch_report(
    recipe: Recipe, outcomes: Sequence[Sequence[FinishedTask]], seed: int, scale: float
) -> Document:
    pairs = list(zip(recipe.steps, outcomes, strict=True))
    sections = [_section(number, *pair) for number, pair in enumerate(pairs, 1)]
    findings = [
        (Link(section.title, f"#{section.name}"), _escape(answer(own[0])))
        for section, own in zip(sections, outcomes, strict=True)
        if len(own) == 1 and answer(own[0])
    ]
    opening = _paragraphs(recipe.description)
    if scale < 1:
        opening.insert(0, f"**A trial.** Every count is {scale:g} times what the recipe asks for.")
    if len(findings) > 1:
        opening.append(model.Digest({"": findings}))
    if opening:
        sections.insert(0, Section("summary", "Summary", opening))
    method: list[Block] = [
        f"simlib {__version__} made this report from the recipe below. {ON_INTERVALS}",
        *_code_block(recipe.document.text),
    ]
    runs = plural(sum(map(len, outcomes)), "run")
    return Document(
        verbatim(recipe.title),
        [*sections, Section("method", "Method", method)],
        kicker="A batch",
        byline=f"{_escape(Path(recipe.document.name).name)} · {runs} · seed {seed}",
        links=[Link("PDF", f"{REPORT}.pdf"), Link("CSV", RESULTS)],
    )
