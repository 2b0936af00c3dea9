"""Reading and checking a Winnow position that a player has written down."""

from simlib.authoring import NO_CARD, TAROT, Past, Sheet, wide
from simlib.rulebook.winnow import play
from simlib.rulebook.winnow.solver import last_turn
from simlib.rulebook.winnow.state import PLAYS, SEATS, Draw, Phase, Public, State

UP = "played"
KEYS = {
    "played": "Both players' cards in the order played, seat 0's first. With no `seat`, yours is "
    "the one that is to move",
    "hand": "With `draw=dealt`, the cards that you have not yet played",
    "due": "During a random opening, the card that chance has picked for this play",
    "scores": "The pegs won in the match, by seat",
    "hands_played": "Hands finished in the match; as many as there are pegs if left out",
}


def read_score(public: Public, sheet: Sheet) -> None:
    most = min(public.rules.match_hands, public.rules.max_hands) - 1
    sheet.totals(public, 0, most)
    if sheet.has("hands_played"):
        sheet.need("scores")
    pegs = sum(int(standing.total) for standing in public.standing)
    if pegs > most:
        raise sheet.refuse("scores", f"{pegs} pegs take {pegs} hands, so the match is over")
    public.hand_number = sheet.number("hands_played", pegs, pegs, most)


def _read_played(state: State, sheet: Sheet) -> list[int]:
    public = state.public
    played = sheet.cards("played", place=public.rules.draw != Draw.REUSABLE)
    if len(played) >= (end := last_turn(public.rules)):
        raise sheet.refuse("played", f"the hand ends after {end} plays, and this has {len(played)}")
    turn = len(played) % SEATS
    if not any(map(sheet.has, ("seat", "dealer", "turn"))):
        sheet.seat = turn
    elif sheet.turn != turn and not played:
        sheet.need("played")
    if sheet.has("turn") and sheet.turn != turn:
        reason = f"after {len(played)} plays seat {turn} is to move, not seat {sheet.turn}"
        raise sheet.refuse("turn", reason)
    public.turn, public.due, public.winnows[:], public.unspent[:] = 0, NO_CARD, NO_CARD, play.PACK
    opening, public.rules.opening = public.rules.opening, 0  # chance has had its say
    for card in played:
        play.play(state, card)
    public.rules.opening = opening
    return played


def _read_hand(public: Public, sheet: Sheet) -> list[int]:
    if public.rules.draw != Draw.DEALT:
        if sheet.cards("hand", place=False):
            raise sheet.refuse(
                "hand",
                "nobody holds cards unless draw=dealt: give the cards played so far, both "
                "players' in order, as --up or as 'played' in a position file",
            )
        return []
    sheet.need("hand")
    hand = sheet.cards("hand")
    made = play.plays_made(public, sheet.seat)
    if len(hand) != PLAYS - made:
        reason = f"after {made} plays of your own you hold {PLAYS - made} cards, not {len(hand)}"
        raise sheet.refuse("hand", reason)
    return hand


def _read_due(public: Public, sheet: Sheet, hand: list[int]) -> list[int]:
    rules = public.rules
    if public.turns >= rules.opening:
        if sheet.has("due"):
            reason = f"with opening={rules.opening}, play {public.turns + 1} is not left to chance"
            raise sheet.refuse("due", reason)
        return []
    sheet.need("due")
    own = rules.draw == Draw.DEALT and public.turn == sheet.seat
    due = sheet.cards("due", place=not own and rules.draw != Draw.REUSABLE)
    if len(due) != 1:
        raise sheet.refuse("due", f"due is one card, not {len(due)}")
    if own and due[0] not in hand:
        raise sheet.refuse("due", f"{TAROT.write(due)} is yours to play, so it must be in hand")
    public.phase, public.due = Phase.OPENING, due[0]
    return due


def read(state: State, sheet: Sheet) -> None:
    public = state.public
    read_score(public, sheet)
    played = _read_played(state, sheet)
    hand = _read_hand(public, sheet)
    state.private[sheet.seat].hand[:] = wide.mask_of(hand)
    due = _read_due(public, sheet, hand)
    public.face_up[:] = wide.mask_of(played[: public.rules.opening] + due)
    if public.rules.draw == Draw.DEALT:
        picked, own = played[: public.rules.opening] + due, hand + played[sheet.seat :: SEATS]
        moves = [(number % SEATS, card) for number, card in enumerate(played)]
        sheet.past = Past(own, later=picked, moves=moves, recycled=bool(picked))
