"""Which one house rule does most to take away the first player's edge."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pandas as pd

from simlib.charts.kinds import Dots, Series
from simlib.core.options import Setting
from simlib.inputs.errors import InputError
from simlib.lab.simulate import simulate
from simlib.results.result import Result
from simlib.rulebook.vodka.scoring import largest_vodka
from simlib.studies import wording
from simlib.studies.measures import less, metric, nearness, of_matches
from simlib.studies.sizes import Sizes, rollouts_of
from simlib.studies.study import ChosenStrategy, Context, DataTable, Finding, asks

_CHANGES: dict[str, tuple[Setting, ...]] = {
    "whole_pile": ("after_first_round", "never"),
    "pile_view": ("top",),
    "pile": (5, 3, 1),
    "hand_size": (11, 12),
}
_IN_WORDS = {
    "hand_size": "dealing {} cards each",
    "pile": "starting the pile with {}",
    "pile_view": "showing only the top of the pile",
    "whole_pile": "curbing the taking of the whole pile",
}
_NOW = "as it is"
_NEARLY_FAIR = 0.04  # from an even share of matches
_MOSTLY_FINISHED = 0.9  # of hands; a rule that leaves more capped mends nothing
_SEARCH = "search:rollouts=100"


def _tables(context: Context) -> Iterator[tuple[str, Context]]:
    yield _NOW, context
    now = context.setup.settings
    for option, values in _CHANGES.items():
        for value in values:
            changed = context.under(**{option: value})
            try:
                _ = changed.setup
            except InputError:  # the pack is too small
                continue
            if value != now[option]:
                yield f"`{option}={value}`", changed


def _in_words(change: str) -> str:
    option, _, value = change.strip("`").partition("=")
    return f"{_IN_WORDS[option].format(value)} ({change})" if value else change


def _play(context: Context, strategy: ChosenStrategy, **length: Any) -> Result:
    return simulate("vodka", strategies=strategy, **length, **context.shared)


@asks("fair-game", "What is the smallest change that makes a fair game?")
@of_matches
def fair_game(context: Context) -> Finding:
    sizes, rollouts, even = Sizes.of(context), rollouts_of(context), 1 / context.players
    n, tables = sizes.matches(0.07, rollouts), dict(_tables(context))
    rows, fairness = [], {}
    for name, table in tables.items():
        hands = _play(table, context.strategy, hands=n)
        matches = metric(_play(table, context.strategy, matches=n), "win")
        rows.append((name, *matches, *metric(hands, "win"), *metric(hands, "turns")))
        if name == _NOW or 1 - metric(hands, "capped").value >= _MOSTLY_FINISHED:
            fairness[name] = nearness(metric(hands, "win"), even)
    measures = ["matches won", "hands won", "turns he gets"]
    columns = [f"{measure}{end}" for measure in measures for end in ("", "_low", "_high")]
    frame = pd.DataFrame(rows, columns=["change", *columns])
    frame = frame.sort_values("hands won", ascending=False, ignore_index=True)
    before = rows[0][1:4]
    best, is_fair = max(fairness, key=fairness.__getitem__), abs(before[0] - even) <= _NEARLY_FAIR
    if is_fair or less(fairness[best], fairness[_NOW]).low <= 0:
        best = _NOW

    fresh = replace(tables[best], seed=context.seed + 1)
    after = metric(_play(fresh, context.strategy, matches=2 * n), "win")
    hand = metric(_play(fresh, context.strategy, hands=2 * n), "win")
    searched, unchanged = (
        metric(_play(table, _SEARCH, hands=context.size(40)), "win") for table in (fresh, context)
    )
    shares = f"{wording.estimate(after, percent=True)}, where {wording.percent(even)} is even"
    title, most = f"{best} comes nearest to a fair game", "most"
    if not wording.stands_out(fairness.values()):
        title, most = f"No change comes clearly nearer to a fair game than {best}", "as well as any"
    answer = (
        f"Of the single changes, {_in_words(best)} evens a hand {most}: the first player's "
        "share of hands goes from "
        f"{wording.percent(rows[0][4:7])} to {wording.estimate(hand, percent=True)}, and "
        f"of matches from {wording.percent(before)} to {shares}."
    )
    check = f", against {wording.estimate(unchanged, percent=True)} without the change"
    if best == _NOW:
        helps = "is called for" if is_fair else "clearly evens hands and still lets them finish"
        title, check = f"No one change {helps}", ""
        answer = f"None of these changes {helps}: the first player's share of matches is {shares}."
    near = "at most" if abs(after.value - even) <= _NEARLY_FAIR else "still more than"
    paragraphs = [
        f"That leaves his share of matches {near} {100 * _NEARLY_FAIR:.0f} percentage points from "
        "even. Between `search` players the "
        f"first wins {wording.estimate(searched, percent=True)} of "
        f"hands{check}."
    ]
    others = [name for name in fairness if name.startswith("`whole_pile")]
    if others and best not in (_NOW, others[-1]):
        ban = frame.set_index("change").loc[others[-1]]
        paragraphs.append(
            f"The obvious cure, {others[-1]}, leaves him {wording.percent(ban.iloc[:3].tolist())} "
            f"of matches and {wording.percent(ban.iloc[3:6].tolist())} of hands, in which he "
            f"gets {ban.iloc[6]:.1f} turns on average."
        )
    rules = fresh.setup.rules
    if best != _NOW and rules.hand_size == largest_vodka(rules):
        paragraphs.append(
            f"Under {best} a hand is dealt as large as a Vodka can be. So whoever takes the whole "
            "pile cannot win, and the rest of the rules can stay as they are."
        )
    series = [
        Series(name, frame[name], frame[f"{name}_low"], frame[f"{name}_high"])
        for name in measures[:2]
    ]
    label = "share won by the player who starts"
    return Finding(
        answer,
        verdict=best.strip("`"),
        paragraphs=paragraphs,
        tables=[DataTable("The first player, with one rule changed", frame, measures[:2])],
        charts=[Dots(title, frame["change"], series, label, even, percent=True)],
        method=f"Everybody played `{context.strategy_name}`. A change is called for when the first "
        f"player's share of matches is over {_NEARLY_FAIR:.0%} from even. The best is the one "
        "that makes single hands most even, and leaves under a tenth of them capped. It was "
        "measured again on fresh deals.",
        sample=f"{n:,} matches and as many hands a change",
        strategies=[context.strategy_name, _SEARCH],
    )
