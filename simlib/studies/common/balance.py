"""The best house rules: `balance` itself, with a part of its work."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import pandas as pd

from simlib.balancing.finals import ROLLOUTS
from simlib.balancing.measures import MEASURES
from simlib.balancing.result import AS_THEY_ARE, RuleRanking, changes_in
from simlib.balancing.space import Space, changes_text
from simlib.commands.balance import MAX_CHANGES, search_with_usual_goals
from simlib.core.game import Game
from simlib.inputs.arguments import EFFORTS
from simlib.studies.common.rulings import has_options
from simlib.studies.study import Context, DataTable, Finding, Study, asks
from simlib.text import wording

_SHARES = {"quick": 0.1, "standard": 0.2, "deep": 0.2}  # of `balance`'s work at the same effort
_MAIN = ("seat_edge", "hand_edge", "skill", "minutes")
_FURTHER = ("decisions", "comebacks", "lead_changes", "choices", "unfinished", "tied")
_NOT_SHARES = ("minutes", "decisions", "lead_changes")
_NO_SPREAD = 0.005
_ON_EDGES = "A seat's edge is its share of wins above an even share."
_ON_BOTH_EDGES = (
    f"{_ON_EDGES} Ties are shared. The seat edge is in whole matches. The hand edge is in the "
    "hands of those matches, where the score can sway the play, so it may differ from the edge in "
    "a single hand with no score yet."
)
_GLOSSES = {
    "comebacks": "A comeback is a win from behind at halfway.",
    "choices": "Choices are the moves that were not forced.",
}


def _search_rules(context: Context, options: Sequence[str] = ()) -> RuleRanking:
    """Search for the best rules among `options`, or all. The table's own house rules stay."""
    setup = context.setup
    fixed = {*context.rules, *(setup.settings.keys() - options if options else ())}
    space = Space.read(setup, None, fixed, MAX_CHANGES)
    size = context.size(1e6 * _SHARES[context.effort] * EFFORTS["quick"]) / 1e6
    return search_with_usual_goals(
        setup, space, context.spec.base_policy, size, context.seed, context.workers
    )


def simplest_cures(context: Context) -> list[str]:
    """The best changes to this table's rules, like 'pile=4,target=50'; none if it needs none."""
    found = _search_rules(context)
    if found.verdict != "change":
        return []
    simplest = [one for one in (found.changes, *found.as_good) if len(one) <= len(found.changes)]
    return [changes_text(one.items()) for one in simplest]


def _table(title: str, rows: pd.DataFrame, measures: Sequence[str], note: str) -> DataTable:
    columns = [f"{name}{end}" for name in measures for end in ("", "_low", "_high")]
    rules = [
        ", ".join(f"`{one}`" for one in changes_in(cell)) or AS_THEY_ARE for cell in rows["changes"]
    ]
    frame = pd.concat([pd.Series(rules, name="changes"), rows[columns]], axis=1)
    for name in set(measures) & set(_NOT_SHARES):
        # A length that never varies would show six places.
        is_fixed = frame[f"{name}_high"] - frame[f"{name}_low"] < _NO_SPREAD
        ends = [name, f"{name}_low", f"{name}_high"]
        frame.loc[is_fixed, ends] = frame.loc[is_fixed, ends].round(2)
    return DataTable(title, frame, [one for one in measures if one not in _NOT_SHARES], note=note)


def _finding(context: Context, options: Sequence[str] = ()) -> Finding:
    found = _search_rules(context, options)
    rows = found.table[found.table["finalist"]].reset_index(drop=True)
    checker = [f"search:rollouts={ROLLOUTS}"] if found.finalists["search_matches"].any() else []
    times = round(1 / _SHARES[context.effort])
    command = f"`simlib balance` does {times} times the work, and takes goals of your own."
    tables = [_table("The finalists, best first", rows, _MAIN, _ON_BOTH_EDGES)]
    if further := [name for name in _FURTHER if MEASURES[name].words in found.answer]:
        note = " ".join(_GLOSSES[name] for name in further if name in _GLOSSES)
        tables.append(_table("How their matches go", rows, further, note))
    return Finding(
        found.answer,
        verdict=found.verdict,
        gist=found.gist,
        footnote=_ON_EDGES if found.names_an_edge else "",
        paragraphs=[
            "The best rules are the fairest that reward skill, with the fewest changes. Rules that "
            f"make a match longer get no credit for what length alone would give. {command}",
            *filter(None, [found.check]),
        ],
        tables=tables,
        charts=[found.chart],
        method=found.method,
        sample=f"{wording.plural(found.tried, 'rule set')}; {found.n:,} fresh matches of the best",
        strategies=[wording.verbatim(context.spec.base_policy.label), found.against, *checker],
    )


def _can_be_balanced(game: Game) -> bool:
    """The reward for skill is measured against `random` at the least."""
    return has_options(game) and bool(game.strategies)


@asks(
    "balance", "Which house rules make the best game?", arises=_can_be_balanced, for_designers=True
)
def balance(context: Context) -> Finding:
    return _finding(context)


def balance_as(name: str, *options: str) -> Study:
    """`balance` under an earlier study's name, and among its options. No report has it."""
    return replace(balance, name=name, run=partial(_finding, options=options), arises=_never)


def _never(game: Game) -> bool:
    return False
