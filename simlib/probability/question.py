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
from simlib.probability.counting import count_hands
from simlib.probability.event import Event
from simlib.probability.formula import ALWAYS, Formula, join, with_outcome

ROWS = ("event", "not-event")


class NoCasesError(InputError):
    """No sampled hand fitted the condition, though a larger sample might hold one."""


def dealt_sizes(game: Game, rules: Any) -> list[int]:
    """How many cards each player is dealt, at a table of the usual size."""
    return [int(size) for size in game.hand_sizes(rules, game.default_players) if size]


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
        """The number of hands before any condition, each with every up card in a show."""
        cards = len(self._rest)
        drawn = self.deal.size - len(self.deal.holding)
        ups = cards - drawn if self.game.odds.shows and self.is_classed else 1
        return comb(cards, drawn) * ups

    def _count_hands(self, formula: Formula) -> int | None:
        holding = self.deal.holding
        return count_hands(formula, holding, self._rest, self.deal.size - len(holding))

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
        counts = self.game.odds.count(read_rules(self.game, self.rules), self.deal)
        if counts is None:
            return None
        fit = [int(n) * (with_outcome(given, at) == ALWAYS) for at, n in enumerate(counts)]
        hits = sum(n for at, n in enumerate(fit) if with_outcome(event, at) == ALWAYS)
        return [hits, sum(fit) - hits] if self.event else fit
