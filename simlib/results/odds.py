"""The result of `odds`, which says in the game's own words what was counted.

The words come from the module that has the game's `outcome` kernel. Each is optional:

    ODDS_HEADING: str               What is counted, with {cards} for "5 cards".
    ODDS_LABELS: dict[str, str]     Outcomes as a reader should see them.
    ODDS_NOTE: str                  Whatever else he must know to read them.
"""

import shutil
from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from simlib.charts.kinds import Bars, Chart, Columns, Series
from simlib.core.game import Game
from simlib.core.setup import house_rules_suffix, read_rules
from simlib.probability.event import quote_event
from simlib.probability.question import ROWS, Question, dealt_sizes
from simlib.results.display import as_text, paragraph
from simlib.results.result import Result
from simlib.text.words import plural

_FEW_CASES = 100


def outcome_label(game: Game, outcome: str) -> str:
    if game.odds.shows and outcome not in ROWS:
        return plural(int(outcome), "point")
    return str(getattr(game.odds.kernels, "ODDS_LABELS", {}).get(outcome, outcome))


def _subject(question: Question) -> str:
    game = question.game
    deal = question.deal
    cards = plural(question.deal.size, "card")
    own = getattr(game.odds.kernels, "ODDS_HEADING", "what a hand of {cards} holds as dealt")
    if question.kept < deal.size:
        cards = f"the best {question.kept} of {cards}"
    if question.event is None:
        return str(own.format(cards=cards))
    chance = f"the chance of {quote_event(question.event)}"
    if question.is_classed:
        return f"{chance}, going by {own.format(cards=cards)}"
    up = ", and one turned up" if question.has_up else ""
    if deal.crib:
        return f"{chance} in a crib of {cards} drawn at random{up}"
    if deal.size in dealt_sizes(game, read_rules(game, question.rules)):
        return f"{chance} in a hand of {cards} as dealt{up}"
    return f"{chance} in {cards} drawn at random{up}"


def _heading(question: Question) -> str:
    game = question.game
    deal = question.deal
    pack = question.pack
    parts = [_subject(question)]
    if question.given:
        parts.append(f"given {quote_event(question.given)}")
    if deal.holding:
        parts.append(f"given that the {deal.size} include {pack.write(deal.holding)}")
    if deal.dead:
        parts.append(f"with {pack.write(deal.dead)} out of the pack")
    if deal.crib and question.is_classed:
        parts.append("scored as a crib")
    return f"{game.title}{house_rules_suffix(game, question.rules)}: {', '.join(parts)}"


def _term_notes(question: Question) -> Iterator[str]:
    """Notes that explain the words in the question."""
    game, events = question.game, question.events
    for event in events:
        yield from event.warnings
    if not question.is_classed:
        return
    named = dict.fromkeys(name for event in events for name in event.named)
    labels = {name: outcome_label(game, name) for name in named if not game.odds.shows}
    if spelt := [f'"{name}" is {label}' for name, label in labels.items() if label != name]:
        yield f"Here {', '.join(spelt)}."
    yield getattr(game.odds.kernels, "ODDS_NOTE", "")
    if game.odds.shows and any(event.has_counts or event.function for event in events):
        yield "The card turned up scores, but is not counted as one of the hand."
    if question.kept < question.deal.size:
        yield "The best are picked with the card turned up in sight, which no player can do."


def _method_notes(
    question: Question, cases: int, tried: int, keys: Mapping[str, Any]
) -> Iterator[str]:
    if keys["exact"]:
        yield "Counted exactly."
    else:
        yield f"Sampled with seed {keys['seed']}; 95% intervals in brackets."
    if question.given:
        whole = plural(tried, "case") if keys["exact"] else f"{plural(tried, 'hand')} sampled"
        yield f"The condition holds in {cases:,} of the {whole}, and only those are counted."
        if not keys["exact"] and cases < _FEW_CASES:
            yield "That is too few to tell much: ask for more with --hands."


class OddsResult(Result):
    """The table of chances that `odds` returns.

    `.table` has the outcomes' fixed names, and print and the chart have their labels. `tried` is
    the number of cases before any condition.
    """

    def __init__(
        self, table: pd.DataFrame, question: Question, tried: int, keys: Mapping[str, Any]
    ) -> None:
        game, event, given = question.game, question.event, question.given
        self._labels = [outcome_label(game, outcome) for outcome in table["outcome"]]
        said = [
            *_term_notes(question),
            *_method_notes(question, int(table["cases"][0]), tried, keys),
        ]
        notes = list(filter(None, dict.fromkeys(said)))
        keys = {"game": game.name, "rules": question.rules, **keys}
        if question.events:
            keys |= {"event": event and event.text, "given": given and given.text}
            keys |= {"size": question.deal.size, "tried": tried}
        super().__init__(table, _heading(question), notes, self._chances_chart, **keys)

    def _chances_chart(self) -> Chart:
        table, title = self.table, self._title
        chances = Series("chance", table["probability"], table["low"], table["high"])
        if "points" in table:
            return Columns(title, table["points"], chances, "points", "chance", percent=True)
        lopsided = table["one_in"].max() > 1000
        return Bars(title, self._labels, chances, "chance", percent=True, log=bool(lopsided))

    def _display_table(self) -> pd.DataFrame:
        return (
            super()
            ._display_table()
            .assign(outcome=self._labels)
            .drop(columns="points", errors="ignore")
        )

    def __repr__(self) -> str:
        width = shutil.get_terminal_size().columns
        heading, notes = paragraph([self._title], width), paragraph(self._notes, width)
        table = as_text(self._display_table(), self._number_columns())
        return "\n\n".join([heading, table, notes])
