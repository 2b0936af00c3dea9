"""Reading the text of an event into a formula, for one game."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from simlib.core.game import Game
from simlib.core.packs import Pack
from simlib.inputs.errors import InputError, about, unknown
from simlib.inputs.hand_function import HandFunction
from simlib.probability import event_syntax
from simlib.probability.card_group_names import kinds_of_group, plural_warning, read_group
from simlib.probability.formula import ALWAYS, Formula, Sum, at_least, join, negate
from simlib.text.words import key_of

LARGEST = 10**6  # of a number or a product, so that no sum can overflow a word
_LONGEST_SHOWN = 120  # characters of an event, in a heading or an error

WrittenEvent = str | Callable[[list[str]], bool] | None

_SIGNS = {"=": "==", "≠": "!=", "<>": "!=", "≤": "<=", "≥": ">="}


@dataclass(frozen=True, eq=False)
class Event:
    """A condition on a hand, which is met if both `formula` and `function` hold."""

    text: str = ""
    formula: Formula = ALWAYS
    function: HandFunction | None = None
    has_counts: bool = False  # of the hand, or of the up card
    has_up: bool = False
    has_outcome: bool = False
    named: Sequence[str] = ()  # the outcomes in it
    warnings: Sequence[str] = ()


def quote_event(event: Event | None) -> str:
    """An event's text, in quotes."""
    text = event.text if event else ""
    return f'"{text[:_LONGEST_SHOWN]}{"..." * (len(text) > _LONGEST_SHOWN)}"'


def _comparison(left: Sum, sign: str, right: Sum) -> Formula:
    if sign in ("==", "!="):
        equal = join(True, [_comparison(left, ">=", right), _comparison(left, "<=", right)])
        return equal if sign == "==" else negate(equal)
    more, less = (left, right) if sign[0] == ">" else (right, left)
    return at_least(more + less * -1, 0 if sign.endswith("=") else 1)


class _Reader:
    """Turns a parse tree into an `Event`.

    Each rule of the grammar has a method of its name, which gives a Sum for a number, and otherwise
    a Formula.
    """

    def __init__(self, text: str, game: Game, pack: Pack) -> None:
        self.text = text
        self.pack = pack
        self.outcomes = list(game.odds.outcomes)
        # Outcomes that are all numbers can be compared, under these names.
        numbered = all(re.fullmatch(r"-?[0-9]{1,6}", one) for one in self.outcomes)
        self.scores = ["points", "outcome"] if game.odds.shows else ["outcome"] * numbered
        self.game = game
        self.has_counts = self.has_up = self.has_outcome = False
        self.named: list[str] = []
        self.warnings: list[str] = []

    def event(self) -> Event:
        bare = self.text.strip()
        # A bare number is an outcome only alone, or "count(7) == 1 or 2" would be misread.
        if bare in self.outcomes:
            formula = self._outcome(bare)
        else:
            formula = self._condition(event_syntax.parse(self.text, kinds_of_group(self.pack)))
        found = self.has_counts, self.has_up, self.has_outcome, self.named, self.warnings
        return Event(" ".join(self.text.split()), formula, None, *found)

    @contextmanager
    def _at(self, place: int) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise event_syntax.error_at(self.text, place, error) from None

    def _error(self, node: Any, reason: str) -> InputError:
        return event_syntax.error_at(self.text, node.meta.start_pos, reason)

    def _condition(self, node: Any) -> Formula:
        found: Sum | Formula = getattr(self, f"_{node.data}")(node)
        if isinstance(found, Sum):
            like = f"{self.scores[0]} == 2" if self.scores else "count(...) >= 2"
            raise self._error(node, f"this is a number: expected a comparison, such as {like}")
        return found

    def _amount(self, node: Any) -> Sum:
        found = getattr(self, f"_{node.data}")(node)
        if not isinstance(found, Sum):
            raise self._error(node, "this is true or false: expected a number or count(...)")
        return found

    def _sum(self, cards: Sequence[int] = (), ups: Sequence[int] = (), by_outcome: Any = 0) -> Sum:
        every = np.arange(len(self.pack.names))
        by_card, by_up = (np.isin(every, some).astype(np.int64) for some in (cards, ups))
        return Sum(by_card, by_up, np.zeros(len(self.outcomes), np.int64) + by_outcome)

    def _either(self, node: Any) -> Formula:
        return join(False, list(map(self._condition, node.children)))

    def _both(self, node: Any) -> Formula:
        return join(True, list(map(self._condition, node.children)))

    def _denial(self, node: Any) -> Formula:
        *nots, last = node.children
        found = self._condition(last)
        return negate(found) if len(nots) % 2 else found

    def _comparison(self, node: Any) -> Formula:
        sides = list(map(self._amount, node.children[::2]))
        tests = []
        for (left, right), token in zip(pairwise(sides), node.children[1::2], strict=True):
            sign = _SIGNS.get(token, str(token))
            if sign == "!=" and len(sides) > 2:
                reason = "a chain with != can be read in two ways: join its parts with 'and'"
                raise event_syntax.error_at(self.text, token.start_pos, reason)
            tests.append(_comparison(left, sign, right))
        return join(True, tests)

    def _total(self, node: Any) -> Sum:
        total, *rest = map(self._amount, node.children[::2])
        for sign, term in zip(node.children[1::2], rest, strict=True):
            total += term if sign == "+" else term * -1
        return total

    def _product(self, node: Any) -> Sum:
        product = self._amount(node.children[0])
        for child in node.children[1:]:
            factor = self._amount(child)
            if factor.constant is not None:
                product *= factor.constant
            elif product.constant is not None:
                product = factor * product.constant
            else:
                raise self._error(child, "expected a plain number to multiply by")
            if abs(np.r_[product.by_card, product.by_up, product.by_outcome]).max() > LARGEST:
                raise self._error(child, f"a product can be at most {LARGEST:,}")
        return product

    def _signed(self, node: Any) -> Sum:
        return self._amount(node.children[1]) * -1

    def _number(self, node: Any) -> Sum:
        (digits,) = node.children
        if "." in digits or len(digits) > 20 or int(digits) > LARGEST:
            raise self._error(node, f"expected a whole number, of at most {LARGEST}")
        return self._sum(by_outcome=int(digits))

    def _count(self, node: Any) -> Sum:
        return self._sum(self._listed_cards(node))

    def _up(self, node: Any) -> Sum:
        if not self.game.odds.shows:
            raise self._error(node, f"{self.game.name} has no up card that counts with the hand")
        self.has_up = True
        return self._sum(ups=self._listed_cards(node))

    def _listed_cards(self, node: Any) -> list[int]:
        (listed,) = node.children
        place = listed.start_pos
        items = re.split("[,，、]", listed)
        cards = set[int]()
        for item in items:
            with self._at(place + len(item) - len(item.lstrip())):
                cards |= read_group(self.pack, item.strip())
            place += len(item) + 1
        if warning := plural_warning(self.pack, [item.strip() for item in items]):
            self.warnings.append(warning)
        self.has_counts = True
        return list(cards)

    def _outcome(self, outcome: str) -> Formula:
        self.has_outcome = True
        self.named.append(outcome)
        return at_least(self._sum(by_outcome=[one == outcome for one in self.outcomes]), 1)

    def _outcomes_like(self, word: str) -> list[str]:
        def key(name: str) -> str:
            return key_of(name).replace(" ", "_")

        alike = [one for one in self.outcomes if key(one) == key(word)]
        return [word] if word in self.outcomes else alike

    def _quoted(self, node: Any) -> Formula:
        word = node.children[0][1:-1]
        if len(found := self._outcomes_like(word)) != 1:
            raise self._error(node, str(unknown("outcome", word[:40], self.outcomes)))
        return self._outcome(found[0])

    def _name(self, node: Any) -> Sum | Formula:
        word = str(node.children[0])
        if len(found := self._outcomes_like(word)) == 1:
            return self._outcome(found[0])
        if key_of(word).startswith("not_") and len(found := self._outcomes_like(word[4:])) == 1:
            return negate(self._outcome(found[0]))  # as the row "not-vodka" leads one to write
        if word.lower() in self.scores:
            self.has_outcome = True
            return self._sum(by_outcome=list(map(int, self.outcomes)))
        error = unknown("word", word[:40], [*(self.scores[:1] or self.outcomes), "count(...)"])
        raise self._error(node, str(error))


def parse_event(argument: str, text: str, game: Game, pack: Pack) -> Event:
    try:
        return _Reader(text, game, pack).event()
    except InputError as error:
        raise InputError(f"{argument}, {error}") from None


def read_event(argument: str, written: object, game: Game, pack: Pack) -> Event | None:
    """Read an event from a text or a function. `argument` is "event" or "given", for errors."""
    if written is None:
        return None
    with about(argument):
        if callable(written):
            function = HandFunction(argument, written)
            return Event(function.name, function=function)
        if not isinstance(written, str):
            raise InputError(
                f"{argument} must be a text like {event_syntax.EXAMPLE!r}, or a function of the "
                f"hand, not {repr(written)[:60]}"
            )
        return parse_event(argument, written, game, pack)
