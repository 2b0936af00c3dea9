"""Reading and checking a written Avinas position, by playing its moves again."""

import re
from dataclasses import replace

from simlib.authoring import (
    NO_CARD,
    OVER,
    InputError,
    Past,
    Sheet,
    bits,
    clone,
    either,
    of_suit,
    wide,
)
from simlib.rulebook.avinas import dealing, play
from simlib.rulebook.avinas.narration import move_name
from simlib.rulebook.avinas.position_shown import read_shown
from simlib.rulebook.avinas.scoring import CARDS, LAST_PIP, PACK, SEVENS
from simlib.rulebook.avinas.state import (
    DEALERS_PARTNER,
    HAND_SIZE,
    NO_TRUMP,
    SEATS,
    Move,
    Phase,
    Public,
    Signal,
    State,
)
from simlib.rulebook.avinas.valuation import SUIT_NAMES, read_suit

UP = "shown"
UNSTATED = ("shown", "glimpsed")
KEYS = {
    "hand": "Your cards. Those that you have played may be left in",
    "shown": "The cards shown in the deal, as they came: the fourth cards from seat 0 to seat 3, "
    "and then the eighth cards. A `-` stands for one that was not shown, and is needed only where "
    "the seats would be in doubt. The dealer may add those that only he saw",
    "trump": "In place of `shown`, if you have forgotten those cards: the trump suit",
    "sevens": "With `trump`, how many sevens were shown; if left out 1, or 0 if `calls` has a bid",
    "declarer": "With `trump`, the seat that got the last seven; needed only if it is in doubt",
    "calls": 'The calls in order, like `["knock", "pass"]` or `["pass", "bid 4", "pass", "pass", '
    '"name hearts"]`. Any left off the end are passes',
    "tricks": 'Each trick\'s cards from the lead on; the last trick may be unfinished, or `""` if '
    "it is about to be led. Write `down` before a face-down lead, and `?` if you cannot see it",
    "signal": "While your partner's lead is face down: `high` for an ace or ten, or `low`",
    "rams": "For a match: your side's rams and the other's, like `[0, 3]`",
    "pips": "For a match: your side's pips and the other's",
}
_MOST_RAMS = 10_000
_NO_DECLARER = "these cards fit no seat as the declarer: give declarer, to be told why"

Tricks = list[tuple[bool, list[int]]]  # whether each was led face down, and its cards


def _read_by_side(sheet: Sheet, key: str, most: int) -> list[int]:
    """Read a number for your side and one for the other. A record may give one for each seat."""
    if len(sheet.items(key)) != SEATS:
        return sheet.numbers(key, [0, 0], 0, most)
    numbers = sheet.numbers(key, [0] * SEATS, 0, most)
    if numbers[:2] != numbers[2:]:
        raise sheet.refuse(key, f"partners share their {key}, so they cannot be {numbers}")
    return [numbers[sheet.seat], numbers[sheet.seat ^ 1]]


def read_score(public: Public, sheet: Sheet) -> None:
    public.in_match = sheet.has("rams") or sheet.has("pips")
    rams, pips = (
        _read_by_side(sheet, "rams", _MOST_RAMS),
        _read_by_side(sheet, "pips", LAST_PIP - 1),
    )
    if min(rams):
        raise sheet.refuse("rams", f"rams cancel, so one side must have none, not {rams}")
    for seat in range(SEATS):
        theirs = (seat - sheet.seat) % 2
        public.standing[seat].rams, public.standing[seat].pips = rams[theirs], pips[theirs]


def _read_trick(sheet: Sheet, written: object) -> tuple[bool, list[int]]:
    """Whether the lead was face down, and the cards."""
    text = " ".join(map(str, written)) if isinstance(written, list) else str(written)
    marks = re.match(r"\s*(down\b)?[\s,]*(\?)?", text, re.IGNORECASE)
    assert marks
    with sheet.about("tricks"):
        cards = PACK.read(text[marks.end() :])
    sheet.place("tricks", cards)
    return any(marks.groups()), [NO_CARD, *cards] if marks[2] else cards


def _call_name(written: object) -> str:
    """A call as `move_name` spells it, from "Bid 5" or 5, and from "name hearts" or "h"."""
    words = " ".join(str(written).lower().split())
    try:
        return f"name {SUIT_NAMES[read_suit(words.removeprefix('name '))]}"
    except InputError:
        return f"bid {words}" if words.isdecimal() else words


class _Replay:
    """Plays a position's calls and tricks, and refuses any that cannot be.

    The reader's own moves are checked last, once his hand as dealt is known.
    """

    def __init__(self, state: State, sheet: Sheet, hand: int) -> None:
        self.state = state
        self.public = state.public
        self.sheet = sheet
        self.hand = hand
        self.moves: list[tuple[int, int]] = []
        self.own: list[tuple[str, Public, int]] = []

    def make_move(self, key: str, move: int) -> None:
        if self.public.turn == self.sheet.seat:
            self.own.append((key, clone(self.public), move))
        self.moves.append((int(self.public.turn), move))
        play.play(self.state, move)
        if self.public.turn == OVER:
            raise self.sheet.refuse(key, f"the hand is over after these {key}: give fewer")

    def make_call(self, written: object) -> None:
        public = self.public
        name = _call_name(written)
        if public.phase < Phase.KNOCK:
            raise self.sheet.refuse("calls", f"{written!r} comes after the last call")
        anybody = clone(self.state.private[0])
        anybody.hand = CARDS
        moves = [m for m in wide.members(play.legal(public, anybody)) if m <= Move.BID + HAND_SIZE]
        names = {move_name(public, move).verb: move for move in moves}
        if name not in names:
            reason = f"seat {public.turn} can {either(names)}, not {written!r}"
            raise self.sheet.refuse("calls", reason)
        self.make_move("calls", names[name])

    def calls(self) -> None:
        public, sheet = self.public, self.sheet
        for written in sheet.items("calls"):
            self.make_call(written)
        playing = bool(sheet.items("tricks"))
        while Phase.KNOCK <= public.phase <= Phase.BID and (playing or public.turn != sheet.turn):
            self.make_call("pass")
        if playing and public.phase == Phase.NAME:
            reason = f'seat {public.turn} must name trumps: end the calls like "name hearts"'
            raise sheet.refuse("calls", reason)

    def card(self, card: int) -> None:
        public = self.public
        seat = int(self.public.turn)
        name = PACK.names[card]
        holders = [int(shown) for shown in public.shown]
        holders[DEALERS_PARTNER] |= int(self.state.private[self.sheet.seat].glimpsed)
        holders[self.sheet.seat] |= self.hand
        for holder, cards in enumerate(holders):
            if holder != seat and cards >> card & 1:
                reason = f"{name} is seat {holder}'s card, but it is seat {seat}'s turn to play it"
                raise self.sheet.refuse("tricks", reason)
        if seat != self.sheet.seat and public.lacks[seat] >> card & 1:
            reason = f"seat {seat} cannot play {name}, having shown that it is out of that suit"
            raise self.sheet.refuse("tricks", reason)
        self.make_move("tricks", card)

    def lead_face_down(self, cards: list[int]) -> None:
        public, sheet = self.public, self.sheet
        if public.tricks_played != 1:
            raise sheet.refuse("tricks", "only the second trick can be led face down")
        self.make_move("tricks", Move.FACE_DOWN)
        unseen = public.turn != sheet.seat and len(cards) < SEATS
        if cards and unseen != (cards[0] == NO_CARD):
            how = "is not turned yet: write ? for it" if unseen else "is known to you: name it"
            raise sheet.refuse("tricks", f"the face-down card {how}")
        if cards and unseen:
            self.make_move("tricks", PACK.cards[0])  # any card will do: the table learns nothing
            self.moves[-1] = self.moves[-1][0], NO_CARD
        elif cards:
            self.card(cards[0])

    def tricks(self, tricks: Tricks) -> None:
        public = self.public
        for number, (down, cards) in enumerate(tricks, 1):
            if len(cards) > SEATS or (len(cards) < SEATS and number < len(tricks)):
                raise self.sheet.refuse("tricks", f"trick {number} needs 4 cards, not {len(cards)}")
            if public.phase == Phase.STOP:
                self.make_move("tricks", Move.PLAY_ON)
            if down:
                self.lead_face_down(cards)
            for card in cards[down:]:
                self.card(card)
        if public.phase == Phase.STOP and public.turn != self.sheet.turn:
            self.make_move("tricks", Move.PLAY_ON)

    def check_own_moves(self) -> None:
        private = self.state.private[self.sheet.seat]
        private.hand = self.hand | bits.mask_of(move for *_, move in self.own if move < Move.PASS)
        if (dealt := int(private.hand).bit_count()) != HAND_SIZE:
            played = " with those that you have played" if self.sheet.has("tricks") else ""
            raise self.sheet.refuse("hand", f"your hand must be 8 cards{played}, not {dealt}")
        if missing := self.public.shown[self.sheet.seat] & ~private.hand:
            name = PACK.names[bits.members(missing)[0]]
            raise self.sheet.refuse("shown", f"you showed {name}, so it must be in your hand")
        for key, public, move in self.own:
            moves = wide.members(play.legal(public, private))
            if move not in moves:
                choices = either(move_name(public, other).write(PACK) for other in moves)
                made = move_name(public, move).write(PACK)
                reason = f"you could not {made}: you had to {choices}"
                raise self.sheet.refuse(key, reason)
            private.hand &= ~(1 << move) if move < Move.PASS else CARDS


def _replay_tricks(
    state: State, sheet: Sheet, hand: int, tricks: Tricks, shown: dict[int, int]
) -> Past:
    """Replay the calls and the tricks from the deal, which `state` holds."""
    replay = _Replay(state, sheet, hand)
    replay.calls()
    replay.tricks(tricks)
    replay.check_own_moves()
    own = bits.members(hand | bits.mask_of(move for *_, move in replay.own if move < Move.PASS))
    return Past(own, shown, moves=replay.moves)


def _replay_from_shown(state: State, sheet: Sheet, hand: int, tricks: Tricks) -> Past:
    for key in ("trump", "sevens", "declarer"):
        if sheet.has(key):
            raise sheet.refuse(key, f"give shown or {key}, not both: the shown cards settle it")
    showing, shown = read_shown(sheet, hand, bits.mask_of(sheet.placed))
    state.public.shown[:], state.public.turn = showing.shown, 0
    state.private[sheet.seat].glimpsed = showing.glimpsed
    dealing.begin_hand(state.public, showing.holder, showing.suit)
    return _replay_tricks(state, sheet, hand, tricks, shown)


def _replay_from_declarer(
    state: State, sheet: Sheet, hand: int, tricks: Tricks, declarer: int, trump: int
) -> Past:
    """Replay a sevens game of which only the last seven, which names trumps, is remembered."""
    public = state.public
    seven = bits.members(SEVENS & of_suit(trump))[0]
    if hand >> seven & 1 and declarer != sheet.seat:
        raise sheet.refuse("declarer", f"you hold {PACK.names[seven]}, so you are the declarer")
    public.shown[declarer], public.turn = 1 << seven, 0
    dealing.begin_hand(public, declarer, trump)
    public.sevens = sheet.number("sevens", 1, 1, SEATS)
    return _replay_tricks(state, sheet, hand, tricks, {declarer * HAND_SIZE + HAND_SIZE - 1: seven})


def _replay_from_trump(state: State, sheet: Sheet, hand: int, tricks: Tricks) -> Past:
    """Replay a hand whose shown cards are forgotten, working out the declarer if need be."""
    with sheet.about("trump"):
        trump = read_suit(sheet.document.entries["trump"])
    bids = [call for call in map(_call_name, sheet.items("calls")) if call.startswith("bid")]
    if not sheet.number("sevens", 0 if bids else 1, 0, SEATS):
        state.public.turn = 0
        dealing.begin_hand(state.public, 0, 0)
        if not bids:
            raise sheet.refuse("calls", "with no seven shown, give the bids in calls")
        past = _replay_tricks(state, _with_suit_named(sheet, trump), hand, tricks, {})
        if state.public.trump not in (trump, NO_TRUMP):
            raise sheet.refuse("trump", f"the calls name {SUIT_NAMES[state.public.trump]}")
        return past
    said = [sheet.number("declarer", 0, 0, SEATS - 1)] if sheet.has("declarer") else range(SEATS)
    fits, faults = {}, []
    for declarer in said:
        trial = clone(state)
        try:
            _replay_from_declarer(trial, sheet, hand, tricks, declarer, trump)
        except InputError as error:
            faults.append(error)
        else:
            fits[declarer] = trial.public.turn == sheet.turn
    declarers = [seat for seat in fits if fits[seat]] or list(fits)
    if not declarers:
        raise faults[0] if len(faults) == 1 else sheet.refuse("declarer", _NO_DECLARER)
    if len(declarers) > 1:
        raise sheet.refuse("trump", f"seat {either(declarers)} could have declared: give declarer")
    return _replay_from_declarer(state, sheet, hand, tricks, declarers[0], trump)


def _with_suit_named(sheet: Sheet, trump: int) -> Sheet:
    """The sheet with its bidding finished by passes and the naming of trumps, if it is not."""
    calls = sheet.items("calls")
    document = sheet.document
    if len(calls) <= SEATS:
        calls = [*calls, *["pass"] * (SEATS - len(calls)), f"name {SUIT_NAMES[trump]}"]
    return replace(sheet, document=replace(document, entries={**document.entries, "calls": calls}))


def read(state: State, sheet: Sheet) -> None:
    public, private = state.public, state.private[sheet.seat]
    sheet.need("hand", "trump" if sheet.has("trump") else "shown")
    read_score(public, sheet)
    with sheet.about("hand"):
        hand = bits.mask_of(PACK.read(sheet.document.entries["hand"]))
    tricks = [_read_trick(sheet, written) for written in sheet.items("tricks")]
    past = (_replay_from_shown if sheet.has("shown") else _replay_from_trump)(
        state, sheet, hand, tricks
    )
    if private.signal:
        sheet.need("signal")
        private.signal = Signal.LOW + sheet.choice("signal", ["low", "high"])
    elif sheet.has("signal"):
        raise sheet.refuse("signal", "there is a signal only while your partner's lead is hidden")
    if sheet.has("turn") and public.turn != sheet.turn:
        raise sheet.refuse("turn", f"seat {public.turn} is to move, not seat {sheet.turn}")
    sheet.past = past
