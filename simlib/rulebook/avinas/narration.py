"""Avinas in the table's words."""

from collections.abc import Iterator

from simlib.authoring import OVER, Ending, Event, MoveName, bits, plural
from simlib.rulebook.avinas.scoring import ACES, SEVENS, TENS, suits_in_order
from simlib.rulebook.avinas.state import (
    DEALER,
    DEALERS_PARTNER,
    HAND_SIZE,
    NO_TRUMP,
    SEATS,
    Move,
    Phase,
    Private,
    Public,
    Signal,
    State,
)
from simlib.rulebook.avinas.valuation import SUIT_NAMES

_CALLS = {
    Move.PASS: ("pass", "passes"),
    Move.KNOCK: ("knock", "knocks, promising every trick"),
    Move.FACE_DOWN: ("lead face down", "has no trump to lead"),
    Move.STOP: ("stop", "stops the play"),
    Move.PLAY_ON: ("play on", "plays on"),
    Move.ADMIT: ("admit a false bid", "has no suit that long: the bid was false"),
}


def _call_words(public: Public, move: int) -> tuple[str, str]:
    """A call's name, and how it is told."""
    if move > Move.BID:
        return f"bid {move - Move.BID}", f"bids {move - Move.BID}"
    if move >= Move.NAME:
        suit = SUIT_NAMES[move - Move.NAME]
        return f"name {suit}", f"declares, and names {suit} as trumps"
    if move == Move.KNOCK and public.phase == Phase.KNOCK_BACK:
        return "knock back", "knocks back"
    return _CALLS[Move(move)]


def move_name(public: Public, move: int) -> MoveName:
    if move < Move.PASS:
        return MoveName("play", move)
    return MoveName(_call_words(public, move)[0], is_pass=move == Move.PASS)


def _by_suit(cards: int, trump: int = NO_TRUMP) -> list[int]:
    """High to low, with the trumps first; with none named, suit by suit."""
    order = [card for suit in suits_in_order(max(trump, 0)) for card in suit]
    if trump == NO_TRUMP:
        order.sort(key=lambda card: (card % 4, -((card // 4 - 1) % 13)))
    return [card for card in order if cards >> card & 1]


def _standing(public: Public, side: int) -> Event:
    return Event(
        "standing",
        "{seat} and {other} have {rams} and {pips}",
        seat=side,
        other=side + 2,
        rams=plural(public.standing[side].rams, "ram"),
        pips=plural(public.standing[side].pips, "pip"),
    )


def _hand(state: State, seat: int) -> Iterator[Event]:
    hand = _by_suit(state.private[seat].hand, state.public.trump)
    yield Event("hand", "{seat} holds {cards}", seat=seat, cards=hand)
    if shown := _by_suit(state.public.shown[seat]):
        yield Event("show", "; shows {cards}", seat=seat, cards=shown, joins=True)
    if seat == DEALERS_PARTNER and (glimpsed := _by_suit(state.private[DEALER].glimpsed)):
        words = "; only the dealer sees {cards}"
        yield Event("glimpse", words, seat=DEALER, cards=glimpsed, joins=True)


def opening(state: State) -> list[Event]:
    public = state.public
    events = [_standing(public, side) for side in range(2 if public.in_match else 0)]
    for seat in range(SEATS):
        events += _hand(state, seat)
    if not public.sevens:
        return [*events, Event("bidding", "No seven is shown, so the players bid.")]
    declaration = Event(
        "declare",
        "{sevens} shown: {seat} declares, with {suit} as trumps.",
        seat=public.declarer,
        sevens=plural(public.sevens, "seven"),
        suit=SUIT_NAMES[public.trump],
    )
    return [*events, declaration]


def _play(before: Public, card: int, after: State) -> Event:
    seat = before.turn
    words = "  {seat} plays {cards}" if before.phase == Phase.FOLLOW else "{seat} leads {cards}"
    if before.phase == Phase.FACE_DOWN:
        is_high = after.private[seat ^ 2].signal == Signal.ACE_OR_TEN
        words += " face down, and signals " + ("an ace or ten" if is_high else "a low card")
    elif before.phase == Phase.LEAD and after.public.lacks[seat] != before.lacks[seat]:
        words += ", having no trump; the others must still play trumps"
    return Event("play", words, seat=seat, cards=[card])


def _trick(before: State, after: State) -> Iterator[Event]:
    public = after.public
    side = public.leader % 2
    declarers = public.declarer % 2
    if turned := _by_suit(before.private[before.public.leader].face_down):
        yield Event("turn up", "  The face-down card is turned: {cards}", cards=turned)
    yield Event(
        "trick",
        "  {seat} wins trick {number}, worth {points} "
        "(declarers {declarers}, defenders {defenders})",
        seat=public.leader,
        points=public.points[side] - before.public.points[side],
        number=public.tricks_played,
        declarers=public.points[declarers],
        defenders=public.points[1 - declarers],
    )


def _ending(public: Public) -> Event:
    if public.ending == Ending.CAPPED:
        return Event("end", "The hand is unfinished after {turns} turns.", turns=public.turns)
    if public.ending == Ending.PASSED:
        return Event("end", "Everybody has passed, and the deal moves on.")
    side = public.declarer % 2
    losers = int(public.score[0] > 0)
    if public.trump == NO_TRUMP:
        how = "lose at once"
    elif public.knocks:
        how = "win every trick" if public.tricks[side] == HAND_SIZE else "fail in their knock"
    else:
        how = f"{'fail' if side == losers else 'succeed'} with {public.points[side]} points"
    return Event(
        "end",
        "The declarers {how}. {seat} and {other} take {penalty}.",
        seat=losers,
        other=losers + 2,
        points=public.score[losers],
        how=how,
        penalty=plural(-public.score[losers], "ram" if public.sevens else "pip"),
    )


def narrate(before: State, move: int, after: State) -> list[Event]:
    public = before.public
    if move < Move.PASS:
        events = [_play(public, move, after)]
    else:
        events = [Event("call", "{seat} " + _call_words(public, move)[1], seat=public.turn)]
    if after.public.tricks_played > public.tricks_played:
        events += _trick(before, after)
    if after.public.turn == OVER:
        events.append(_ending(after.public))
    return events


def seen(public: Public, private: Private) -> set[int]:
    cards = private.hand | private.glimpsed | private.face_down | public.face_up[0]
    for seat in range(SEATS):
        cards |= public.played[seat]
    return set(bits.members(cards))


def hinted(public: Public, private: Private) -> set[int]:
    """No seven lies where it would have been shown, and a signal tells aces and tens apart."""
    return set(bits.members(SEVENS | (ACES | TENS if private.signal else 0)))


def signal(public: Public, card: int, seat: int) -> str:
    """Whoever leads face down tells his partner whether it is an ace or ten."""
    if seat != public.turn ^ 2:
        return ""
    return "high" if (ACES | TENS) >> card & 1 else "low"


def is_secret(public: Public, move: int) -> bool:
    return bool(public.phase == Phase.FACE_DOWN)
