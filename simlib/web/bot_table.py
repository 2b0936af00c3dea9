"""A hand or a match against the bots."""

from simlib.core.setup import Setup
from simlib.history.draft import Draft
from simlib.inputs.errors import InputError
from simlib.tables.table import Table
from simlib.web.draft import draft_json
from simlib.web.ending import ending_of
from simlib.web.saved_tables import SavedTable
from simlib.web.seat_replay import Json, SeatReplay
from simlib.web.session import Session

_MOST_AT_ONCE = 40  # of the bots' moves


class BotTable(Session):
    """A table against bots. It deals the next hand at once, but play waits for the player."""

    def __init__(self, setup: Setup, saved: SavedTable) -> None:
        super().__init__(setup, saved)
        self._table = Table._deal_new(setup, saved.seed, 0, saved.is_match)
        self._hands: dict[int, SeatReplay] = {}
        try:
            for move in saved.moves:
                self._table.play(move)
        except InputError:
            raise InputError(
                "the game's code has changed, and no longer allows this table's moves"
            ) from None

    def hand(self, number: int | None = None) -> SeatReplay:
        number = self.saved.hand if number is None else number
        if number > self.saved.hand:
            raise InputError("that hand has not been dealt")
        history = self._table._hands[number]
        known = self._hands.get(number)
        if known and known.leads_to(history):
            known.catch_up(history)
            return known
        self._hands[number] = SeatReplay(history, (self.saved.seat - number) % self.setup.players)
        return self._hands[number]

    @property
    def _is_last_hand(self) -> bool:
        return self._table.over and self.saved.hand == len(self._table._hands) - 1

    def _play(self, move: str) -> None:
        self._table.play(move)
        self.saved.moves.append(move)

    def _automatic_move(self) -> str | None:
        """The next move that needs no click: a bot's, or a pass where there is no other."""
        if self.hand().is_over:
            return None
        if self._table.turn != self.saved.seat:
            return self._table.choose(self.saved.opponent)
        first, *others = self._table._legal_moves()
        return str(first) if first.is_pass and not others else None

    def advance(self) -> list[Json]:
        """Make the moves that need no click, and give a frame for each."""
        frames: list[Json] = []
        while len(frames) < _MOST_AT_ONCE and (move := self._automatic_move()):
            self._play(move)
            frames.append(self.hand().frame(self.hand().now))
        return frames

    def play(self, draft: Draft) -> None:
        self.saved.own_turns.append(len(self.saved.moves))
        for move in draft.names:
            self._play(move)

    @property
    def _can_undo(self) -> bool:
        """Whether a move can be taken back: not once the hand is over and its cards are shown."""
        hand = self.hand()
        turns = self.saved.own_turns
        return bool(turns) and not hand.is_over and turns[-1] >= len(self.saved.moves) - hand.now

    def undo(self) -> None:
        if not self._can_undo:
            raise InputError("there is no move of yours to take back in this hand")
        kept = self.saved.own_turns.pop()
        while len(self.saved.moves) > kept:
            self._table.undo()
            self.saved.moves.pop()

    def deal(self) -> None:
        if not self.hand().is_over or self._is_last_hand:
            raise InputError("there is no hand to deal now")
        self.saved.hand += 1

    def state(self) -> Json:
        hand = self.hand()
        moves = self._table._legal_moves()
        is_own = hand.turn(hand.now) == hand.seat and not (len(moves) == 1 and moves[0].is_pass)
        ending = ending_of(hand) if hand.is_over else None
        self.saved.summary = f"Hand {self.saved.hand + 1}" if self.saved.is_match else "Under way"
        if ending and ending["is_last"]:
            self.saved.summary = ending["headline"]
        return {
            "chosen_seat": None if self.saved.is_any_seat else self.saved.seat,
            "hand": self.saved.hand,
            "step": hand.now,
            "frame": hand.frame(hand.now),
            "log": [line for lines in hand.lines for line in lines],
            "draft": draft_json(hand.draft(hand.now), hand.past) if is_own else None,
            "ending": ending,
            "can_undo": self._can_undo,
        }
