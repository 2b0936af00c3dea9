"""A hand or match that Python steps through, and that remembers how it went."""

import pickle
import textwrap
from collections.abc import Hashable
from copy import copy
from dataclasses import dataclass, field, replace
from typing import Any

from simlib.core.game import Game
from simlib.core.journal import MOST_MOVES
from simlib.core.moves import Move
from simlib.core.records import clone
from simlib.core.setup import Setup
from simlib.core.streams import mix
from simlib.engine.minds import journal_for
from simlib.engine.stepper import Stepper
from simlib.engine.strategy_errors import Culprit, blaming
from simlib.engine.view import View
from simlib.history.hand import History
from simlib.history.move_text import Words, match_move, names_of, words_of
from simlib.history.record_format import as_dict
from simlib.history.recording import record_of
from simlib.history.transcript import Transcript, stepper_at_deal
from simlib.inputs.arguments import read_player
from simlib.inputs.errors import InputError
from simlib.inputs.numbers import whole_number
from simlib.results.card_faces import with_faces
from simlib.runs.deal_source import DealSource
from simlib.strategies.spec import StrategyArgument, StrategySpec, read_strategy
from simlib.tables.pickling import pickle_of
from simlib.tables.plain_view import plain_view
from simlib.text.words import either, printable

_LONGEST_LINE = 1000  # characters
_LINES_SHOWN = 14


@dataclass(frozen=True)
class _Snapshot:
    """A table at one moment. Nothing in it is ever changed, so copies of a table can share it."""

    stepper: Stepper
    hands: tuple[History, ...]  # the last is under way, unless all is over
    # By move: the mind that a strategy was left with when it chose that one here.
    chosen: dict[int, Any] = field(default_factory=dict)


class Table:
    """Made by `simlib.table`. Player k has seat k in the first hand, and the deal passes.

    `copy.deepcopy` and `pickle` work on it. A notebook shows only what the player to move has seen,
    and a hand that is over in one seat's record is known only as that seat saw it.
    """

    def __init__(self, stepper: Stepper, history: History, has_past: bool, seed: int) -> None:
        """Without `has_past`, `history` begins in the middle of its hand."""
        self._now = self._settle(stepper, (history,))
        self._has_past = has_past
        self._before: tuple[_Snapshot, ...] = ()
        self._specs: dict[object, StrategySpec] = {}
        setup = stepper.setup
        self.game, self.rules, self.players = setup.game.name, setup.settings, setup.players
        self.seed = seed

    @classmethod
    def _deal_new(cls, setup: Setup, seed: int, unit: int, in_match: bool) -> "Table":
        """The hand or match of `simulate` with this seed and number."""
        return cls._deal_from(DealSource(setup, in_match), seed, unit)

    @classmethod
    def _deal_from(cls, source: DealSource, seed: int, unit: int) -> "Table":
        stepper = source.stepper(seed, unit)
        stepper.deal()
        stepper.control.opener, stepper.worlds = 0, None  # which would not survive a pickle
        opening = stepper.state.public if source.is_mid_hand else stepper.opening
        history = History(source.setup, clone(opening), clone(stepper.state))
        return cls(stepper, history, not source.is_mid_hand, seed)

    @staticmethod
    def _settle(stepper: Stepper, hands: tuple[History, ...]) -> _Snapshot:
        while stepper.over and stepper.settle():
            stepper.deal()
            hands += (History(stepper.setup, clone(stepper.opening), clone(stepper.state)),)
        return _Snapshot(stepper, hands)

    @property
    def _stepper(self) -> Stepper:
        return self._now.stepper

    @property
    def _game(self) -> Game:
        return self._stepper.game

    @property
    def _hands(self) -> tuple[History, ...]:
        return self._now.hands

    @property
    def over(self) -> bool:
        return self._stepper.over

    @property
    def turn(self) -> int | None:
        """The player who is to move; None once it is over."""
        return None if self.over else self._stepper.player_at(self._stepper.turn)

    @property
    def moves(self) -> list[str]:
        """The legal moves."""
        return [str(move) for move in self._legal_moves()]

    def _legal_moves(self) -> list[Move]:
        stepper = self._stepper
        return [] if self.over else stepper.setup.moves(stepper.state.public, stepper.legal())

    @property
    def scores(self) -> list[int]:
        """By player: the hand's points so far, or in a match its `score` as `simulate` has it."""
        stepper = self._stepper
        if stepper.state.public.in_match:
            return list(stepper.match_facts()["score"].tolist())
        return list(stepper.state.public.score[: self.players].tolist())

    def play(self, move: str) -> None:
        """Make one of `.moves`, or a line as `advise` writes it. An illegal one changes nothing."""
        now, pack, mover = self._now, self._stepper.setup.pack, self.turn
        if not isinstance(move, str) or len(move) > _LONGEST_LINE:
            raise InputError(
                f"a move is a short text, like those in .moves, not {str(move)[:40]!r}"
            )
        if mover is None:
            raise InputError(f"{move!r} cannot be made: it is all over")
        stepper = now.stepper.copy()
        history = now.hands[-1]
        words = words_of(move, pack)
        verb: Words = ()
        while words or history is now.hands[-1]:
            if stepper.over or stepper.player_at(stepper.turn) != mover:
                raise InputError(f"{move!r} goes on after the turn of player {mover} is over")
            names = names_of(stepper.setup, stepper.state.public, legal := stepper.legal())
            if not (match := words and match_move(names, words, verb, pack)):
                choices = either(map(stepper.name, legal))
                raise InputError(f"{move!r} cannot be made: player {mover} can {choices}")
            if history is now.hands[-1] and match.move in now.chosen:
                stepper.minds[mover] = now.chosen[match.move]
            elif len(legal) > 1:  # a strategy that is asked later has no plan, and new dice
                stepper.minds["plan"][mover] = 0
                stepper.minds["stream"][mover] = mix(stepper.minds["stream"][mover])
            stepper.play(match.move)
            history = history.then(match.move)
            verb = match.verb
            words = words[match.length :]
        self._now, self._before = (
            self._settle(stepper, (*now.hands[:-1], history)),
            (*self._before, now),
        )

    def _play(self, move: int) -> None:
        """Make a legal move by its number. It cannot be undone."""
        self.play(self._stepper.name(move))
        self._before = ()

    def _spec(self, strategy: StrategyArgument | None) -> StrategySpec:
        key = strategy if isinstance(strategy, Hashable) else id(strategy)
        if key not in self._specs:
            self._specs[key] = read_strategy(self._game, strategy)
            self._specs[key].note_other_rules(self._stepper.setup)
        return self._specs[key]

    def choose(self, strategy: StrategyArgument | None = None) -> str:
        """The move that a strategy would make now, without making it. By default, `expert`'s."""
        spec = self._spec(strategy)
        player = self.turn
        history = self._now.hands[-1]
        if player is None:
            raise InputError("there is no move to choose: it is all over")
        stepper = self._stepper.copy()
        own = clone(stepper.minds[player])
        stepper.minds[player] = spec.mind(self._game)
        stepper.minds["stream"][player], stepper.minds["plan"][player] = own.stream, own.plan
        if (journal := journal_for(self._game, stepper.minds, stepper.control)) is not None:
            moves = history.moves[:MOST_MOVES]
            journal["opening"], journal["dealt"] = history.opening, history.dealt
            journal["moves"][0, : len(moves)], journal["length"] = moves, len(history.moves)
            journal["is_whole"] = self._has_past or len(self._now.hands) > 1
        with blaming(lambda: Culprit(spec.label, bool(spec.users)), stepper.control):
            move = stepper.choose()
        mind = stepper.minds[player]
        own.stream, own.plan = mind["stream"], mind["plan"]
        self._now.chosen[move] = own
        return stepper.name(move)

    def undo(self) -> None:
        """Take back the last `play`."""
        if not self._before:
            raise InputError("there is no move to undo")
        self._now, self._before = self._before[-1], self._before[:-1]

    def copy(self) -> "Table":
        """A table that goes its own way from here, with the same cards to come."""
        return copy(self)

    def __copy__(self) -> "Table":
        other = object.__new__(type(self))
        vars(other).update(vars(self))
        return other

    def __deepcopy__(self, memo: object) -> "Table":
        """A copy that, unlike `copy`, keeps to itself what strategies go on to choose."""
        other = self.copy()
        *before, other._now = (
            replace(moment, chosen=dict(moment.chosen)) for moment in (*self._before, self._now)
        )
        other._before = tuple(before)
        other.rules = dict(self.rules)
        return other

    def __getstate__(self) -> bytes:
        """The state without the strategies, which are read again when they are next asked."""
        return pickle_of({**vars(self), "_specs": {}})

    def __setstate__(self, state: bytes) -> None:
        vars(self).update(pickle.loads(state))

    def view(self, player: int) -> dict[str, Any]:
        """What a player may see, ready for JSON. Lists in `public` go by seat."""
        stepper = self._stepper
        who = whole_number("player", player, 0, self.players - 1)
        if reason := self._why_unknown(-1, who):
            raise InputError(reason)
        view = View.of(stepper.state, stepper.seat_of(who))
        moves = stepper.legal() if who == self.turn else []
        in_a_match = {"player": who, "turn": self.turn, "scores": self.scores}
        return plain_view(stepper.setup, view, moves) | in_a_match

    def _why_unknown(self, hand: int, player: int | None) -> str:
        """A hand that was over in one seat's record is known only as that seat saw it."""
        known = self._hands[hand].known
        if not known or player in (None, known.seat):
            return ""
        return f"this hand is from player {known.seat}'s record, so player {player}'s is not known"

    def _check_past(self, hand: int) -> None:
        if hand == 0 and not self._has_past:
            raise InputError(
                "this hand began at a position that does not tell its earlier moves, so it has no "
                "record: begin from a record instead"
            )

    def record(self, player: int | None = None, hand: int | None = None) -> dict[str, Any]:
        """All that a player has seen happen in this hand; with no player, the whole deal.

        In a match, `hand` picks an earlier one, counting from 0. A record goes by seat.
        """
        hands = self._now.hands
        who = read_player(player, self.players)
        number = len(hands) - 1 if hand is None else whole_number("hand", hand, 0, len(hands) - 1)
        self._check_past(number)
        if reason := self._why_unknown(number, who):
            raise InputError(reason)
        seat = None if who is None else (who - number) % self.players
        known = hands[number].known
        return as_dict(record_of(hands[number], known.seat if known else seat))

    def _lines(self, teller: int | None, first: int = 0) -> list[str]:
        transcript = Transcript(teller)
        first_hand = int(self._stepper.control.first_hand)
        for number, history in list(enumerate(self._now.hands))[first:]:
            if reason := self._why_unknown(number, teller):
                transcript.lines.append(f"{reason.capitalize()}.")
                continue
            stepper = stepper_at_deal(history, first_hand)
            for _ in transcript.retell(history, stepper, is_dealt=number > 0 or self._has_past):
                pass
        if self.over and self._stepper.state.public.in_match:
            transcript.close_match(self._stepper)
        return transcript.lines

    def transcript(self, player: int | None = None) -> str:
        """The play so far in words: as a player saw it, or with every card."""
        return "\n".join(map(printable, self._lines(read_player(player, self.players))))

    def __repr__(self) -> str:
        """This hand as the player to move has seen it, so that looking spoils nothing."""
        lines = self._lines(self.turn, len(self._now.hands) - 1)
        if len(lines) > _LINES_SHOWN:
            lines = ["  ...", *lines[-_LINES_SHOWN:]]
        if self.turn is not None:
            hand = " ".join(self.view(self.turn)["hand"])
            lines += ["", f"Player {self.turn} is to move" + (f", holding {hand}" if hand else "")]
            lines += textwrap.wrap(f"Moves: {', '.join(self.moves)}", 100, subsequent_indent="  ")
        return "\n".join([self._stepper.setup.heading, "", *map(printable, lines)])

    def _repr_html_(self) -> str:
        return f"<pre style='line-height:1.7'>{with_faces(repr(self))}</pre>"
