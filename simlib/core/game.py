"""`Game`: all that a game supplies, and the small types that its parts are made of.

`core.contract` has the functions that it must write.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, fields
from functools import cached_property
from operator import attrgetter
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any, NamedTuple, cast

from simlib.compiler.kernels import inlined
from simlib.core.commentary import Commentary
from simlib.core.contract import FUNCTIONS, Narration, OddsKernels, Outlook, Play, PositionReader
from simlib.core.lazy import Lazy
from simlib.core.packs import Pack
from simlib.core.records import Record
from simlib.core.state import Layout
from simlib.inputs.errors import InputError

_KERNELS = (
    *(f"{part}.{name}" for part in ("play", "outlook") for name in FUNCTIONS[part]),
    "odds.kernels.outcome",
)
_WORDS = (
    *(f"narration.{name}" for name in FUNCTIONS["narration"]),
    *("advice.position.KEYS", "advice.position.UP", "advice.position.UNSTATED"),
    *("advice.position.read", "advice.position.read_score", "advice.position.completed"),
)
_NOT_PLAY = ("scene", "reminders", "studies", "rules_text")
_DERIVED: Any = None


class Parameter(NamedTuple):
    """A number that tunes a strategy, with the range that `tune` searches."""

    default: float
    low: float
    high: float
    doc: str


@dataclass(frozen=True)
class Strategy:
    """A kernel `(public, private, moves, mind) -> move`, and its `mind.parameters` in order."""

    choose: Callable[..., int]
    doc: str
    parameters: Mapping[str, Parameter] = field(default_factory=dict)


class Item(NamedTuple):
    """One line of a valuation."""

    item: str
    cards: str
    points: int


@dataclass(frozen=True)
class Valuation:
    """What a game's `score` returns: the items, their total, and any class or winner."""

    items: Iterable[Item]  # a generator is run only if they are wanted
    total: int
    category: str | None = None
    winner: int | None = None
    note: str = ""


class Deal(NamedTuple):
    """The question that `odds` asks: a hand of `size` that includes `holding` but no `dead`."""

    size: int
    holding: list[int]
    dead: list[int]
    crib: bool


@dataclass(frozen=True)
class Odds:
    """How hands as dealt fall into outcomes.

    `count` gives the exact number of equally likely cases for each outcome, or None where that is
    not practical.
    """

    kernels: OddsKernels
    outcomes: Sequence[str]
    size: Callable[[Any], int]  # the default, by the rules
    sizes: range
    count: Callable[[Any, Deal], Sequence[int] | None]
    shows: bool = False  # outcomes are scores, with one up card, for a hand or a crib


@inlined
def _any_hand(rules: Any, hand: Any, up: int, crib: int) -> int:
    return 0


# For a game that does not class its hands. `odds` then answers only about events.
NO_OUTCOMES = Odds(
    cast(OddsKernels, SimpleNamespace(outcome=_any_hand)),
    ["hand"],
    lambda rules: 1,
    range(1, 129),
    lambda rules, deal: None,
)


def _no_score(rules: Any, cards: Any) -> Valuation:
    raise InputError("this game does not value cards by themselves: it has no `score`")


Line = tuple[int, ...]  # a move, and the rest of the compound choice that it begins


class Analysis(NamedTuple):
    """Every choice, valued without sampling: in points, or in a match as the chance to win it."""

    values: Mapping[Line, float]
    method: str  # a sentence for the user
    depth: int | None = None  # how many moves ahead it looked, if not to the end


class Endgame(NamedTuple):
    """Best play with the cards on the table, to use in place of roll-outs."""

    applies: Callable[[Any], bool]  # (public)
    finish: Callable[..., int]  # a kernel (state) -> 0 that plays the rest of the hand
    method: str
    rollouts: int  # as in `Advice`


@dataclass(frozen=True)
class Advice:
    """What `advise` needs. `solve` and `show` take (public, private), and may give None.

    If `solve` has a third argument, that is the effort: 1 for about a second's work.
    """

    position: PositionReader
    rollouts: int  # about a second's worth
    solve: Callable[[Any, Any], Analysis | None] | None = None
    show: Callable[[Any, Any], Analysis | None] | None = None  # the value of the show alone
    endgame: Endgame | None = None
    # How many roll-outs `master` makes in about a second, if those give the better advice.
    master_rollouts: int = 0
    guesses: int = 150_000  # about a second's worth of those at the others' cards
    # By the rules: whether a match's `score` is game points, of which a win is only a part.
    has_game_points: Callable[[Any], bool] = lambda rules: False


@dataclass(frozen=True)
class Features:
    """What a game works out for a network, beside the view that every game gives it.

    The kernel `describe(public, private, moves, notes)` fills in a zeroed `notes` record, whose
    fields declare what they hold. An array `by="move"` has 128 entries, for the legal moves.
    """

    notes: type[Record]
    describe: Callable[..., int]
    replaces_cards: bool = False  # whether the view's own fields of cards are then left out


class Abstraction(NamedTuple):
    """Two kernels, with which `solve` takes situations and moves that differ little as the same.

    `key(public, private)` gives a number for the situation, or 0 to leave it to the usual strategy.
    `action(public, private, move)` gives one from 0 to 127 for the move, or -1 never to make it.
    """

    key: Callable[..., int]
    action: Callable[..., int]


@dataclass(frozen=True)
class Reminders:
    """A game's rules in a few fixed words, for the browser and for its report."""

    # From the rules: each term, and what to remember of it. Cards are in backticks.
    lines: Callable[[Any], Sequence[tuple[str, str]]] = lambda rules: ()
    in_brief: str = ""  # the game in two sentences
    suggested_rules: Mapping[str, str] = field(default_factory=dict)  # that the browser offers
    why_suggested: str = ""


@dataclass(frozen=True, eq=False)
class Game:
    """A game. The functions that take `rules` get the rules record.

    `define_game` is the short way to make one. Whatever it leaves out is derived as it is loaded.
    """

    title: str
    summary: str
    page: Path  # the rules in Markdown; see `simlib.results.game_page`
    players: range
    default_players: int
    layout: Layout
    pack: Callable[[Any], Pack]
    hand_sizes: Callable[[Any, int], Sequence[int]] = _DERIVED  # (rules, players) -> those by seat
    # A module need have only some of its protocol's functions.
    play: Play | ModuleType = _DERIVED
    outlook: Outlook | ModuleType = _DERIVED
    narration: Narration | ModuleType = _DERIVED
    strategies: Mapping[str, Strategy] = field(default_factory=dict)
    score: Callable[..., Valuation] = _no_score  # (rules, cards, *, its own keywords)
    odds: Odds = NO_OUTCOMES
    check: Callable[[Any, int], None] = lambda rules, players: None  # raises InputError
    sides: Callable[[Any, int], int] = lambda rules, players: players
    contest_rules: Mapping[str, object] = field(default_factory=dict)  # defaults when comparing
    advice: Advice | None = None
    helpers: Mapping[str, object] = field(default_factory=dict)  # enums and kernels for users
    commentary: Commentary = field(default_factory=Commentary)
    # The game's own columns of `.moves`, each a lone number in `public`; by default, all of those.
    move_columns: Mapping[str, str] | None = None
    features: Features | None = None
    # A kernel like a strategy's, which gives the best move where that is known, and otherwise -1.
    solution: Callable[..., int] | None = None
    # A kernel (public, private, moves, move) -> mask: those of `moves` that the rules cannot tell
    # from `move`, itself among them. Suits that the rules treat alike are found without it.
    alike: Callable[..., Any] | None = None
    # With so many roll-outs or more, `search` reads the others' play; with None, only if asked to.
    search_reads_from: int | None = 1
    # For keywords of `score`: what each takes ("nothing", "value", "suit", "cards" or "hands"),
    # and what it means.
    score_keywords: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    # These have no say in play, and so are no part of the game's fingerprint.
    scene: Callable[[Any], Any] | Lazy | None = None  # (TableView) -> Scene, for the browser
    reminders: Reminders | Lazy | None = None
    studies: object = None  # a `simlib.game_studies.GameStudies`, or a `Lazy` one
    rules_text: str | None = None  # in place of the text of `page`
    # Whether simlib counts its turns and face-down cards. Imagined deals, narration and positions
    # are derived only then.
    tracks_cards: bool = False
    abstraction: Abstraction | None = None  # without one, `solve` keeps all that a seat has seen

    def read_page(self) -> str:
        """The rules, in Markdown."""
        if self.rules_text is not None:
            return self.rules_text
        return self.page.read_text("utf-8", errors="replace")

    @property
    def name(self) -> str:
        return self.layout.name

    @cached_property
    def _kernels(self) -> tuple[Callable[..., Any], ...]:
        """The kernels that the engine calls."""
        return self._functions(_KERNELS)

    def _functions(self, paths: Iterable[str]) -> tuple[Callable[..., Any], ...]:
        """The functions at these attribute paths, leaving out any that the game lacks.

        A game under construction can then still serve the commands that do not need them.
        """
        found = []
        for path in paths:
            with suppress(AttributeError):
                found.append(attrgetter(path)(self))
        return tuple(found)

    def _fingerprint_parts(self) -> Iterator[object]:
        """What its fingerprint covers: the contract's functions, not the modules they are in."""
        yield from self._kernels
        yield from self._functions(_WORDS)
        parts: list[Any] = [self, self.odds]
        if self.advice:
            parts.append(self.advice)
        for part in parts:
            values = (getattr(part, one.name) for one in fields(part) if one.name not in _NOT_PLAY)
            yield [one for one in values if not isinstance(one, ModuleType | Path | Odds | Advice)]
