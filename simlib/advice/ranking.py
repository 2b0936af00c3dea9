"""Every move of a position, valued, with its reason."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from simlib.advice.adviser import Adviser, Sample, Trials
from simlib.advice.card_locations import card_locations, card_news, describe_cards, locations_table
from simlib.advice.lines import candidate_lines, moves_of_line, played_by_solution
from simlib.advice.order import Criterion, Favourites, order_lines
from simlib.advice.reasons import compare, compare_chances, compare_leads, explain_difference
from simlib.advice.result import MATCH_SCORES, Ranking
from simlib.charts.kinds import Chart, Dots, Series
from simlib.core.game import Analysis, Line
from simlib.core.moves import write_line
from simlib.stats.intervals import Estimate
from simlib.tables.position_summary import (
    position_events,
    unit_of,
    unseen_cards_notes,
    write_position,
)

_VALUES = ["value", "low", "high", "loss", "loss_low", "loss_high"]
_WINS = ["win", "win_low", "win_high"]
_COMPLETING, _CHOOSING, _MEASURING = 0.25, 0.15, 0.6  # shares of the effort
_TRIFLE = 0.005  # in the chance of winning a match
_PLAYING_OUT = 0.4  # a further share, for whole matches
_ONLY_MOVE = "the only move"


def _rivals(order: Sequence[int]) -> list[int]:
    """For each line, the best of the others."""
    best, *rest = order
    return [best if line != best or not rest else rest[0] for line in range(len(order))]


def _win_columns(trials: Trials) -> pd.DataFrame:
    return pd.DataFrame([trials.mean(wins) for wins in trials.wins.T], columns=_WINS)


def _best_for_each_step(adviser: Adviser, lines: Sequence[Line]) -> list[Line]:
    steps = [line[0] for line in lines]
    rivals = [line for line in lines if steps.count(line[0]) > 1]
    best = {line[0]: line for line in lines}
    if rivals:
        means = adviser.trials(rivals, _CHOOSING).values.mean(axis=0)
        best |= {line[0]: line for _, line in sorted(zip(means, rivals, strict=True))}
    return list(best.values())


def _table_from_trials(adviser: Adviser, trials: Trials, order: Sequence[int]) -> pd.DataFrame:
    values, best = trials.values, order[0]
    rows, reasons = [], []
    for line, rival in enumerate(_rivals(order)):
        loss = (0.0, 0.0, 0.0)
        if line != best:  # which may have come first for another reason than its value
            lost, low, high = trials.mean(values[:, best] - values[:, line])
            loss = max(lost, 0.0), min(low, max(lost, 0.0)), max(high, 0.0)
        pair = trials.measures[:, :, line], trials.measures[:, :, rival]
        why = (
            _ONLY_MOVE if line == rival else explain_difference(adviser.reasons, *pair, trials.mean)
        )
        rows.append((*adviser.estimate(trials, line), *loss))
        reasons.append(why)
    return pd.DataFrame(rows, columns=_VALUES).join(_win_columns(trials)).assign(why=reasons)


def _with_match_scores(
    table: pd.DataFrame, scores: Sequence[Estimate], order: Sequence[int]
) -> list[str]:
    """The reasons, led by the match score wherever that is what sets a line apart."""
    reasons = table["why"].tolist()
    for line, rival in enumerate(_rivals(order)):
        own, other = scores[line], scores[rival]
        is_close = max(table["loss_low"][line], table["loss_low"][rival]) <= 0
        if is_close and (own.low > other.high or own.high < other.low):
            told = compare("nets {} game points", own.value, other.value)
            reasons[line] = f"{told}; {reasons[line]}"
    return reasons


def _table_from_analysis(
    analysis: Analysis,
    order: Sequence[int],
    wins: pd.DataFrame,
    explain: Callable[[float, float], str],
) -> pd.DataFrame:
    """`explain` is given a line's value and its rival's."""
    values = np.array(list(analysis.values.values()), float)
    columns = [values] * 3 + [values.max() - values] * 3
    reasons = [
        _ONLY_MOVE if line == rival else explain(values[line], values[rival])
        for line, rival in enumerate(_rivals(order))
    ]
    return pd.DataFrame(dict(zip(_VALUES, columns, strict=True))).join(wins).assign(why=reasons)


class _Ranker:
    """Gathers the table, the notes and the further keys, by whichever method suits the position."""

    def __init__(self, adviser: Adviser, aim: str) -> None:
        self.adviser, self._aim = adviser, aim
        self.order: list[int] = []  # of the lines, from the best
        self.match_scores: list[Estimate] = []  # by line, in a match
        self.notes: list[str] = []
        self.keys: dict[str, Any] = {"exact": False}
        self.worlds: np.ndarray | None = None

    def _trials(self, lines: Sequence[Line], share: float) -> Trials:
        adviser = self.adviser
        trials = adviser.trials(lines, share)
        self.worlds, self.keys["seed"] = trials.worlds, adviser.seed
        self.notes += unseen_cards_notes(
            adviser.information_set, adviser.infer, adviser.assumed_name
        )
        return trials

    def _solution_first(self, lines: Sequence[Line]) -> list[Favourites]:
        """Nothing beats a solution's move for long, so a small lead over it is mostly luck."""
        if not self.adviser.is_solved:
            return []
        self.notes.append("Of moves that are too close to call, the solution's own comes first.")
        return [Favourites(played_by_solution(self.adviser, lines))]

    def _put_in_order(
        self,
        lines: Sequence[Line],
        values: Sample,
        trials: Trials | None,
        favourites: Sequence[Favourites] = (),
    ) -> None:
        """By value. In a match, the match score and then the hand's points settle close calls."""
        adviser = self.adviser
        if trials is None:
            if favourites:
                self.order = order_lines(len(lines), [Criterion([values]), *favourites])
            else:
                self.order = np.argsort(-values.figures.mean(axis=0), kind="stable").tolist()
            return
        wins = values._replace(figures=adviser.lead_in_wins(values.figures))
        beyond = adviser.game_points(lines, _PLAYING_OUT, trials)
        match_score = Criterion([wins, beyond] if beyond else [wins], 4 * _TRIFLE)
        self.match_scores = [match_score.estimate(line) for line in range(len(lines))]
        criteria: list[Criterion | Favourites] = [
            Criterion([values], _TRIFLE),
            match_score,
            *favourites,
            Criterion([Sample(trials.points, trials.chains)]),
        ]
        if self._aim == "match-score":
            criteria = [match_score, *favourites]
        self.order = order_lines(len(lines), criteria)
        self.keys["has_game_points"] = beyond is not None
        if beyond:
            self.notes.append(
                "The match score is your game points less the others', in matches played out."
            )
        if self._aim == "win":
            what = "the match score, and then by " if beyond else ""
            self.notes.append(f"Moves that are too close to call go by {what}the hand's points.")

    def rank(self, show: bool) -> tuple[list[Line], pd.DataFrame]:
        """The lines and a row for each, which `order` then sorts."""
        analysis = self.adviser.show_analysis if show else self.adviser.exact_analysis()
        return self._rank_by_analysis(analysis, show) if analysis else self._rank_by_sampling()

    def _rank_by_analysis(
        self, analysis: Analysis, is_show: bool
    ) -> tuple[list[Line], pd.DataFrame]:
        lines = list(analysis.values)
        in_match = self.adviser.view.public.in_match
        self.notes.append(analysis.method)
        self.keys.update(exact=analysis.depth is None, depth=analysis.depth)
        self.keys.update(opponents="none" if is_show else "best play")
        trials = None
        if is_show or in_match or analysis.depth is not None:
            wins = _win_columns(trials := self._trials(lines, _CHOOSING))
            label, seed = self.adviser.policy.label, self.adviser.seed
            self.notes.append(
                f"The chance to win the hand has all play on as {label}. Seed {seed}."
            )
        else:
            won = [float(value > 0) for value in analysis.values.values()]
            wins = pd.DataFrame(np.transpose([won] * len(_WINS)), columns=_WINS)
        exact = Sample(np.tile([*map(float, analysis.values.values())], (2, 1)), 2)
        self._put_in_order(lines, exact, trials if in_match and not is_show else None)
        explain: Callable[[float, float], str] = partial(compare_leads, depth=analysis.depth)
        if is_show:
            explain = partial(compare, "the show is worth {} points")
        elif in_match:
            explain = compare_chances
        return lines, _table_from_analysis(analysis, self.order, wins, explain)

    def _rank_by_sampling(self) -> tuple[list[Line], pd.DataFrame]:
        adviser, shown = self.adviser, self.adviser.show_analysis
        if shown:
            lines = list(shown.values)
        else:
            found = candidate_lines(adviser, _COMPLETING)
            lines = _best_for_each_step(adviser, found)
        trials = self._trials(lines, _MEASURING)
        in_match = adviser.view.public.in_match
        values = Sample(trials.values, trials.chains)
        self._put_in_order(lines, values, trials if in_match else None, self._solution_first(lines))
        table = _table_from_trials(adviser, trials, self.order)
        if self.keys.get("has_game_points"):
            table["why"] = _with_match_scores(table, self.match_scores, self.order)
        endgame = adviser.endgame
        label = adviser.policy.label
        how = endgame.method if endgame else f"All play on as {label}."
        self.notes.append(
            f"Each move was tried on the same {len(trials.values):,} imagined deals. {how}"
        )
        if shown:
            table.insert(len(_VALUES), "show", [float(value) for value in shown.values.values()])
            self.notes.append(f"The show column. {shown.method}")
        self.notes.append(
            f"95% intervals in brackets; a loss is paired with the best. Seed {adviser.seed}."
        )
        self.keys.update(opponents="best play" if endgame else label)
        return lines, table


def best_line(adviser: Adviser) -> Line:
    """The line that `rank` would put first."""
    ranker = _Ranker(adviser, "win")
    return ranker.rank(False)[0][ranker.order[0]]


def rank(adviser: Adviser, show: bool, notes: Sequence[str] = (), aim: str = "win") -> Ranking:
    """Rank every move of the adviser's position; with `show`, by the show alone."""
    information_set, view, game = adviser.information_set, adviser.view, adviser.game
    ranker = _Ranker(adviser, aim)
    for warm in (adviser.policy, adviser.policy.with_search(1)):  # so that compiling is not timed
        warm.mind(game)
    began = time.perf_counter()
    lines, table = ranker.rank(show)
    moves = [moves_of_line(information_set.setup, view, line) for line in lines]
    table.insert(0, "move", [write_line(line) for line in moves])
    if ranker.match_scores:
        table = table.join(pd.DataFrame(ranker.match_scores, columns=MATCH_SCORES))
        table = table[[*table.columns.drop("why"), "why"]]
    table = table.iloc[ranker.order].reset_index(drop=True)
    locations = card_locations(information_set, ranker.worlds, adviser.seed)
    news = card_news(information_set, locations, adviser.seed)
    ranker.notes[:0] = describe_cards(news, locations)
    unit = "points in the show alone" if show else unit_of(game, view)
    title = f"{information_set.setup.heading}: seat {information_set.seat} to move. Values: {unit}"
    if not show and not view.public.in_match:
        title += ", the others' less yours" if game.commentary.penalties else ", net of the others'"

    def chart() -> Chart:
        series = Series("value", table["value"], table["low"], table["high"])
        return Dots(f"Best: {table['move'][0]}", table["move"], series, unit)

    events = position_events(information_set)
    return Ranking(
        table,
        title,
        [*notes, *ranker.notes],
        chart,
        lines=moves,
        locations=locations,
        news=news,
        events=events,
        game=game.name,
        rules=information_set.setup.settings,
        **ranker.keys,
        unit=unit,
        position=write_position(events, information_set.setup.pack),
        inferred=ranker.worlds is not None,
        whereabouts=locations_table(locations),
        seconds=time.perf_counter() - began,
    )
