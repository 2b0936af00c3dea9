"""The contract: what a game supplies in order to get every command.

Kernels see seats only; the engine maps them to players as the deal passes. Moves are 0 to 127,
with a meaning that depends on the phase, and a move that is a card has the card's number. A
compound choice is a series of small moves, each of which can always be completed. A forced move
is played without asking.

`play` is a module of these kernels:

    deal(state)                     Deal a hand, through `core.chance`: each seat's cards in seat
                                    order, and then those turned up.
    legal(public, private) -> Wide  The moves of the seat whose turn it is; never none.
    play(state, move)               Make a legal move. At the end of the hand, fill in
                                    `public.score` and `public.ending`, and set the turn to OVER.
    held(state, seat) -> Wide       The seat's cards, just after the deal and at the end.
    result(state, seat, facts)      Fill in the game's own facts, which start at zero.
    settle(state) -> bool           Add the hand to `public.standing`. Is the match over?
    match_result(state, seat, facts) -> int
                                    After `settle`: fill in `score` and the game's own match facts,
                                    and return a merit. The side with the highest wins.

`outlook` is a module of the kernels that `search` needs:

    imagine(state, seat) -> bool    Given only `public`, `private[seat]` and a stream, fill in the
                                    rest to fit them. False if no deal does.
    worth(state, seat) -> float     What the finished hand was worth, in points.
    prospects(state, seat) -> float After `settle`, in a match that goes on: the estimated chance
                                    of winning it. `seat` is the seat in the hand just finished.

`narration` is a module of Python functions:

    move_name(public, move) -> str  The move in the table's words, such as "discard 3h".
    opening(state) -> list[str]     The lines of a transcript that show the deal.
    narrate(before, move, after) -> list[str]
                                    The lines for one move, and the scoring if it ends the hand.
                                    `who(seat)` stands for a player.
    places(state) -> list[int]      Every card, once for each place that it is in.
    seen(public, private) -> set[int]   The cards that the seat has seen, and can place now.
    hinted(public, private) -> set[int] Optional: unseen cards that it can tell from the others.
    is_secret(public, move) -> bool Whether this move is a card that the others do not see.

`advice.position` is a module that reads a moment at a real table:

    KEYS: dict[str, str]            The keys of a position file, with their meanings. One is "hand".
    UP: str                         The key that `--up` fills.
    read(state, sheet)              Fill in `public` and `private[sheet.seat]` from a `Sheet`, and
                                    set `in_match` if it has the match score. Refuse what cannot be.
                                    If the position tells how it came about, set `sheet.past`.
    read_score(public, sheet)       Optional: read and check the match score alone, for a record.
    UNSTATED: Sequence[str]         Optional: fields of the view that a position leaves open.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, fields
from functools import cached_property
from operator import attrgetter
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from simlib.core.commentary import Commentary
from simlib.core.packs import Pack
from simlib.core.records import Record
from simlib.core.state import Layout

_KERNELS = (
    *("play.deal", "play.legal", "play.play", "play.held", "play.result", "play.settle"),
    *("play.match_result", "outlook.imagine", "outlook.worth", "outlook.prospects"),
    "odds.kernels.outcome",
)
_WORDS = (
    *("narration.move_name", "narration.opening", "narration.narrate", "narration.places"),
    *("narration.seen", "narration.hinted", "narration.is_secret"),
    *("advice.position.KEYS", "advice.position.UP", "advice.position.UNSTATED"),
    *("advice.position.read", "advice.position.read_score", "advice.position.completed"),
)


def who(seat: int) -> str:
    """Stands for a seat's player in narration; the transcript fills in the name."""
    return f"{{seat {seat}}}"


class Parameter(NamedTuple):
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
    items: Sequence[Item]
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

    `kernels.outcome(rules, hand: Wide, up: int, crib: int) -> int` gives a sampled hand's place
    in `outcomes`; if it is inlined and has no branches, LLVM vectorises it. `count` gives the
    exact number of equally likely cases for each outcome, or None where that is not practical.
    """

    kernels: ModuleType
    outcomes: Sequence[str]
    size: Callable[[Any], int]  # the default, by the rules
    sizes: range
    count: Callable[[Any, Deal], Sequence[int] | None]
    shows: bool = False  # outcomes are scores, with one up card, for a hand or a crib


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

    position: ModuleType
    rollouts: int  # about a second's worth
    solve: Callable[[Any, Any], Analysis | None] | None = None
    show: Callable[[Any, Any], Analysis | None] | None = None  # the value of the show alone
    endgame: Endgame | None = None


@dataclass(frozen=True)
class Features:
    """What a game works out for a network, beside the view that every game gives it.

    The kernel `describe(public, private, moves, notes)` fills in a zeroed `notes` record, whose
    fields declare what they hold. An array `by="move"` has 128 entries, for the legal moves.
    """

    notes: type[Record]
    describe: Callable[..., int]
    replaces_cards: bool = False  # whether the view's own fields of cards are then left out


@dataclass(frozen=True, eq=False)
class Game:
    """A game. The functions that take `rules` get the rules record."""

    title: str
    summary: str
    page: Path  # the rules in Markdown; see `simlib.results.game_page`
    players: range
    default_players: int
    layout: Layout
    pack: Callable[[Any], Pack]
    hand_sizes: Callable[[Any, int], Sequence[int]]  # (rules, players) -> cards dealt, by seat
    play: ModuleType
    outlook: ModuleType
    narration: ModuleType
    strategies: Mapping[str, Strategy]
    score: Callable[..., Valuation]  # (rules, cards, *, its own keywords)
    odds: Odds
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

    @property
    def name(self) -> str:
        return self.layout.name

    @cached_property
    def _kernels(self) -> tuple[Callable[..., Any], ...]:
        """Those that the engine calls."""
        return self._functions(_KERNELS)

    def _functions(self, paths: Iterable[str]) -> tuple[Callable[..., Any], ...]:
        """A game under construction may lack some, and still serve the commands that need none."""
        found = []
        for path in paths:
            with suppress(AttributeError):
                found.append(attrgetter(path)(self))
        return tuple(found)

    def _fingerprint_parts(self) -> Iterator[object]:
        """For its fingerprint: the contract's functions, in place of the modules that hold them."""
        yield from self._kernels
        yield from self._functions(_WORDS)
        parts: list[Any] = [self, self.odds]
        if self.advice:
            parts.append(self.advice)
        for part in parts:
            values = (getattr(part, one.name) for one in fields(part))
            yield [one for one in values if not isinstance(one, ModuleType | Path | Odds | Advice)]
