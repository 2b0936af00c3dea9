"""A question about an event, and the answers to it that need no hands to be dealt."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import comb
from typing import Any

from simlib.core.game import Deal, Game
from simlib.core.options import Setting
from simlib.core.packs import Pack
from simlib.core.setup import read_rules
from simlib.inputs.errors import InputError
from simlib.probability.counting import draw_graph
from simlib.probability.event import Event
from simlib.probability.formula import ALWAYS, Formula, join, with_outcome

ROWS = ("event", "not-event")


class NoCasesError(InputError):
    """No sampled hand fitted the condition, though a larger sample might hold one."""


def dealt_sizes(game: Game, rules: Any) -> list[int]:
    """How many cards each player is dealt, at a table of the usual size."""
    return [int(size) for size in game.hand_sizes(rules, game.default_players) if size]


def classed_sizes(game: Game, rules: Any) -> range:
    """The sizes of hand that have an outcome. A show may be the best of a whole dealt hand."""
    sizes = game.odds.sizes
    most = max(dealt_sizes(game, rules), default=0) if game.odds.shows else 0
    return range(sizes[0], max(sizes[-1], most) + 1)


def kept_size(game: Game, rules: Any, size: int) -> int:
    """How many of a hand's cards its outcome goes by."""
    return size if size in game.odds.sizes else int(game.odds.size(rules))


def needs_up_card(game: Game, event: Event | None, given: Event | None) -> bool:
    is_scored = game.odds.shows and needs_outcome(event, given)
    return is_scored or any(one.has_up for one in (event, given) if one)


def needs_outcome(event: Event | None, given: Event | None) -> bool:
    """Whether the game must class each hand. With no event, its outcomes are the rows."""
    return event is None or event.has_outcome or bool(given and given.has_outcome)


@dataclass(frozen=True)
class Question:
    """What `odds` was asked: the chance of `event`, or of each outcome, `given` a condition."""

    game: Game
    rules: Mapping[str, Setting]
    deal: Deal
    event: Event | None
    given: Event | None

    @property
    def events(self) -> list[Event]:
        return [one for one in (self.event, self.given) if one]

    @property
    def rows(self) -> Sequence[str]:
        return ROWS if self.event else self.game.odds.outcomes

    @property
    def is_classed(self) -> bool:
        """Whether the game must work out each hand's outcome."""
        return needs_outcome(self.event, self.given)

    @property
    def has_up(self) -> bool:
        """Whether each case has an up card."""
        return needs_up_card(self.game, self.event, self.given)

    @property
    def kept(self) -> int:
        """The cards that count. If there are more in the hand, it has the best that they give."""
        size = self.deal.size
        rules = read_rules(self.game, self.rules)
        return kept_size(self.game, rules, size) if self.is_classed else size

    @property
    def has_function(self) -> bool:
        return any(one.function for one in self.events)

    @property
    def pack(self) -> Pack:
        return self.game.pack(read_rules(self.game, self.rules))

    @property
    def _rest(self) -> list[int]:
        return [c for c in self.pack.cards if c not in (*self.deal.holding, *self.deal.dead)]

    @property
    def cases(self) -> int:
        """The number of hands before any condition, each with every up card if that counts."""
        cards = len(self._rest)
        drawn = self.deal.size - len(self.deal.holding)
        ups = cards - drawn if self.has_up else 1
        return comb(cards, drawn) * ups

    def _count_hands(self, formula: Formula) -> int | None:
        holding = self.deal.holding
        graph = draw_graph(formula, holding, self._rest, self.deal.size - len(holding), self.has_up)
        return graph.count if graph else None

    def _count_outcomes(self) -> Sequence[int] | None:
        odds = self.game.odds
        count = (
            odds.count if self.kept == self.deal.size else getattr(odds.kernels, "count_best", None)
        )
        return count(read_rules(self.game, self.rules), self.deal) if count else None

    def is_plainly_impossible(self) -> bool:
        """Whether no hand could fit `given`, whichever outcome it had."""
        if self.given is None:
            return False
        outcomes = range(len(self.game.odds.outcomes))
        asked = dict.fromkeys(with_outcome(self.given.formula, one) for one in outcomes)
        return all(self._count_hands(formula) == 0 for formula in asked)

    def count_exactly(self) -> Sequence[int] | None:
        """Count the cases in each row without dealing, or give None if that cannot be done.

        The question must be only about counts of cards, or only about outcomes.
        """
        event, given = ((one or Event()).formula for one in (self.event, self.given))
        if self.has_function:
            return None
        if not self.is_classed:
            cases = self._count_hands(given)
            hits = None if cases is None else self._count_hands(join(True, [given, event]))
            return None if cases is None or hits is None else [hits, cases - hits]
        if any(one.has_counts for one in self.events):
            return None
        counts = self._count_outcomes()
        if counts is None:
            return None
        fit = [int(n) * (with_outcome(given, at) == ALWAYS) for at, n in enumerate(counts)]
        hits = sum(n for at, n in enumerate(fit) if with_outcome(event, at) == ALWAYS)
        return [hits, sum(fit) - hits] if self.event else fit
