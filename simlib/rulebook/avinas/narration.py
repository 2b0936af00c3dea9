"""Avinas in the table's words."""

from simlib.authoring import OVER, Ending, MoveName, bits, plural, who
from simlib.rulebook.avinas.scoring import ACES, PACK, SEVENS, TENS, suits_in_order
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


def _words(public: Public, move: int) -> tuple[str, str]:
    """A move's name, and how it is told."""
    if move < Move.PASS:
        card = PACK.names[move]
        return f"play {card}", f"{'plays' if public.phase == Phase.FOLLOW else 'leads'} {card}"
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
    return MoveName(_words(public, move)[0], is_pass=move == Move.PASS)


def _write_by_suit(cards: int, trump: int = NO_TRUMP) -> str:
    """High to low, with the trumps first; with none named, suit by suit."""
    order = [card for suit in suits_in_order(max(trump, 0)) for card in suit]
    if trump == NO_TRUMP:
        order.sort(key=lambda card: (card % 4, -((card // 4 - 1) % 13)))
    return PACK.write(card for card in order if cards >> card & 1)


def _side(seat: int) -> str:
    return f"{who(seat % 2)} and {who(seat % 2 + 2)}"


def opening(state: State) -> list[str]:
    public = state.public
    lines = []
    for side in range(2 if public.in_match else 0):
        rams, pips = public.standing[side].rams, public.standing[side].pips
        lines.append(f"{_side(side)} have {plural(rams, 'ram')} and {plural(pips, 'pip')}")
    for seat in range(SEATS):
        line = f"{who(seat)} holds {_write_by_suit(state.private[seat].hand, public.trump)}"
        if public.shown[seat]:
            line += f"; shows {_write_by_suit(public.shown[seat])}"
        if seat == DEALERS_PARTNER and state.private[DEALER].glimpsed:
            line += f"; only the dealer sees {_write_by_suit(state.private[DEALER].glimpsed)}"
        lines.append(line)
    if not public.sevens:
        return [*lines, "No seven is shown, so the players bid."]
    declares = f"{who(public.declarer)} declares, with {SUIT_NAMES[public.trump]} as trumps"
    return [*lines, f"{plural(public.sevens, 'seven')} shown: {declares}."]


def _trick(before: State, after: State) -> list[str]:
    public, side = after.public, after.public.leader % 2
    turned = before.private[before.public.leader].face_down
    points = public.points[side] - before.public.points[side]
    declarers = public.declarer % 2
    return [
        *([f"  The face-down card is turned: {_write_by_suit(turned)}"] if turned else []),
        f"  {who(public.leader)} wins trick {public.tricks_played}, worth {points} "
        f"(declarers {public.points[declarers]}, defenders {public.points[1 - declarers]})",
    ]


def _ending(public: Public) -> list[str]:
    if public.ending == Ending.CAPPED:
        return [f"The hand is unfinished after {public.turns} turns."]
    if public.ending == Ending.PASSED:
        return ["Everybody has passed, and the deal moves on."]
    side = public.declarer % 2
    losers = int(public.score[0] > 0)
    if public.trump == NO_TRUMP:
        how = "lose at once"
    elif public.knocks:
        how = "win every trick" if public.tricks[side] == HAND_SIZE else "fail in their knock"
    else:
        how = f"{'fail' if side == losers else 'succeed'} with {public.points[side]} points"
    penalty = plural(-public.score[losers], "ram" if public.sevens else "pip")
    return [f"The declarers {how}. {_side(losers)} take {penalty}."]


def narrate(before: State, move: int, after: State) -> list[str]:
    seat, phase = before.public.turn, before.public.phase
    lacked = before.public.lacks[seat]
    line = f"{'  ' if phase == Phase.FOLLOW else ''}{who(seat)} {_words(before.public, move)[1]}"
    if phase == Phase.FACE_DOWN:
        high = after.private[seat ^ 2].signal == Signal.ACE_OR_TEN
        line += f" face down, and signals {'an ace or ten' if high else 'a low card'}"
    elif phase == Phase.LEAD and move < Move.PASS and after.public.lacks[seat] != lacked:
        line += ", having no trump; the others must still play trumps"
    lines = [line]
    if after.public.tricks_played > before.public.tricks_played:
        lines += _trick(before, after)
    return lines + (_ending(after.public) if after.public.turn == OVER else [])


def places(state: State) -> list[int]:
    masks = [*state.public.played]
    for seat in range(SEATS):
        masks += [state.private[seat].hand, state.private[seat].face_down]
    return [card for mask in masks for card in bits.members(mask)]


def seen(public: Public, private: Private) -> set[int]:
    cards = private.hand | private.glimpsed | private.face_down | public.face_up[0]
    for seat in range(SEATS):
        cards |= public.played[seat]
    return set(bits.members(cards))


def hinted(public: Public, private: Private) -> set[int]:
    """No seven lies where it would have been shown, and a signal tells aces and tens apart."""
    return set(bits.members(SEVENS | (ACES | TENS if private.signal else 0)))


def is_secret(public: Public, move: int) -> bool:
    return bool(public.phase == Phase.FACE_DOWN)
