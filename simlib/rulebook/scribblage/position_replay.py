"""Replaying a position's calls and play through the game's own kernels.

Each other seat holds just the cards that it is known to have. That gives the count, the pegs and
who has said go, with no second set of rules.
"""

from collections.abc import Iterator

from simlib.authoring import FULL_PACK, OVER, Sheet, bits, clone, written
from simlib.rulebook.scribblage import play
from simlib.rulebook.scribblage.outlook import seen_cards
from simlib.rulebook.scribblage.state import LIMIT, PASS, Demand, Phase, State

Moves = list[tuple[int, int]]  # each with the seat that made it


def _make_move(state: State, move: int, moves: Moves) -> None:
    moves.append((int(state.public.turn), move))
    play.play(state, move)


def _legal(state: State) -> int:
    return play.legal(state.public, state.private[state.public.turn])[0]


def _set_known_hands(
    state: State, sheet: Sheet, calls: list[list[int]], plays: list[list[int]]
) -> None:
    """Give each seat the cards that it is known to have kept."""
    kept, own = state.public.rules.kept, state.private[sheet.seat]
    for seat in range(sheet.players):
        state.private[seat].hand |= bits.mask_of(plays[seat])
        if seat == sheet.seat and (size := int(own.hand).bit_count()) != kept:
            raise sheet.refuse(
                "hand",
                f"once a card is up you have {kept} cards, held or played, not {size}: "
                "leave out what you discarded",
            )
        unplayed = bits.mask_of(calls[seat]) & ~int(state.private[seat].hand)
        if unplayed and seat == sheet.seat:
            raise sheet.refuse("calls", f"you called with {written(unplayed)}, which is not yours")
        sheet.place("calls", bits.members(unplayed))
        state.private[seat].hand |= unplayed
        if (size := int(state.private[seat].hand).bit_count()) > kept:
            key = "calls" if unplayed else "played"
            raise sheet.refuse(key, f"seat {seat} keeps {kept} cards, not {size}")
        state.public.hand_size[seat] = kept


def _replay_calls(
    state: State, sheet: Sheet, up: list[int], calls: list[list[int]], moves: Moves
) -> None:
    public = state.public
    chance = state.hidden.chance
    made = sum(map(len, calls))
    if len(up) != 1 + made:
        more = " and one for each card in calls" if "calls" in sheet.meanings else ""
        reason = f"up must have the first card turned{more}: {1 + made} in all, not {len(up)}"
        raise sheet.refuse("up", reason)
    chance.log[: len(up)], chance.stacked, state.hidden.pack = up, len(up), bits.mask_of(up)
    play.cut(state)
    while any(calls):
        if public.phase != Phase.CALL:
            reason = (
                "the rules allow no call" if not public.revealed.any() else "there are too many"
            )
            if calls[-1]:
                reason = "the dealer cannot call"
            raise sheet.refuse("calls", f"these calls cannot all be made: {reason}")
        move = calls[public.turn].pop(0) if calls[public.turn] else PASS
        if not _legal(state) >> move & 1:
            reason = "matches no up card that could be called on, or was shown before"
            raise sheet.refuse("calls", f"{written(1 << move)} {reason}")
        _make_move(state, move, moves)


def _pass_until_turn(state: State, sheet: Sheet, begun: bool, moves: Moves) -> bool:
    """Pass for each seat up to the one that is to move, and say whether it can still call.

    If the calls are over, every seat passes.
    """
    public, leader = state.public, sheet.players - 2
    calling = sheet.switch("calling", not begun)
    asked = sheet.has("calling")
    if calling and begun:
        raise sheet.refuse("calling", "the calls are over once a card is demanded or played")
    if calling and not sheet.has("turn") and sheet.seat > leader and not public.revealed.any():
        sheet.turn = leader
    while public.phase == Phase.CALL:
        if calling and public.turn == sheet.turn:
            only_to_lead = sheet.turn == sheet.seat == leader and _legal(state) == 1 << PASS
            if asked or not only_to_lead:
                return True
        _make_move(state, PASS, moves)
    if calling and asked:
        raise sheet.refuse("calling", f"seat {sheet.turn} cannot call now")
    return False


def _answer_demand(state: State, card: int, moves: Moves) -> None:
    """If the dealer may demand now, demand `card` if that is legal, and otherwise pass."""
    if state.public.phase == Phase.DEMAND:
        _make_move(state, card if _legal(state) >> card & 1 else PASS, moves)


def _replay_play(
    state: State, sheet: Sheet, plays: list[list[int]], demanded: list[int], moves: Moves
) -> int | None:
    """Play every card but the last, which is returned: who follows that depends on unseen cards."""
    public = state.public
    while any(plays):
        if public.turn == OVER:
            raise sheet.refuse("played", f"the hand is capped after {public.turns} cards")
        seat = public.caller if public.phase == Phase.DEMAND else public.turn
        if not plays[seat]:
            reason = f"seat {seat} had to play on a count of {public.count}, before any later card"
            raise sheet.refuse("played", reason)
        card = plays[seat].pop(0)
        _answer_demand(state, card if card in demanded else PASS, moves)
        if not _legal(state) >> card & 1:
            raise sheet.refuse(
                "played",
                f"{written(1 << card)} takes a count of {public.count} past {LIMIT}, and seat "
                f"{seat} had {written(_legal(state))} to play",
            )
        moves.append((int(seat), card))
        if not any(plays):
            return card
        play.play(state, card)
    return None


def _unknown_cards(state: State, sheet: Sheet, seat: int) -> tuple[int, int]:
    """How many unknown cards a seat holds, and the cards that they could be."""
    public = state.public
    unseen = FULL_PACK & ~seen_cards(public, state.private[sheet.seat]) & ~int(public.lacks[seat])
    known = int(public.revealed[seat] & ~public.played[seat]).bit_count()
    return (0 if seat == sheet.seat else int(public.hand_size[seat]) - known), unseen


def _states_after(state: State, sheet: Sheet, last: int) -> Iterator[State]:
    """The states that the last card can lead to.

    Each seat in turn is given the lowest card that it could hold, and then none is.
    """
    for place in range(1, sheet.players + 1):
        ending = clone(state)
        follower = (state.public.turn + place) % sheet.players
        if state.public.hand_size[follower] > int(state.private[follower].hand).bit_count():
            choices = _unknown_cards(state, sheet, follower)[1] & ~(1 << last)
            ending.private[follower].hand |= choices & -choices
        play.play(ending, last)
        yield ending
    play.play(state, last)
    yield state


def _possible_states(state: State, sheet: Sheet, last: int) -> list[State]:
    """The states after the last card that some deal fits, those with fewer gos first."""
    moments, reason = [], "the play is over, and nobody has a move to make"
    for ending in _states_after(state, sheet, last):
        room = [_unknown_cards(ending, sheet, seat) for seat in range(sheet.players)]
        if short := [seat for seat, (n, cards) in enumerate(room) if n > cards.bit_count()]:
            reason = f"seat {short[0]} is passed over, but must have held a card that fitted"
        elif ending.public.turn != OVER:
            moments.append(ending)
    if not moments:
        raise sheet.refuse("played", reason)
    return sorted(moments, key=lambda moment: moment.public.count == 0)


def _choose_state(state: State, sheet: Sheet, last: int | None) -> State:
    """The state after the last card that agrees with the position's count and seat to move."""
    moments = [state] if last is None else _possible_states(state, sheet, last)
    if sheet.has("count"):
        count = sheet.number("count", 0, 0, LIMIT)
        counts = {int(m.public.count) for m in moments}
        if not (moments := [moment for moment in moments if moment.public.count == count]):
            possible = " or ".join(map(str, sorted(counts)))
            raise sheet.refuse("count", f"after these cards the count is {possible}, not {count}")
    for moment in moments:
        public = moment.public
        if sheet.turn == public.turn or (
            public.phase == Phase.DEMAND and sheet.turn == public.caller
        ):
            return moment
    if sheet.has("turn"):
        raise sheet.refuse(
            "turn", f"seat {moments[0].public.turn} is to move, not seat {sheet.turn}"
        )
    return moments[0]


def _read_demands(state: State, sheet: Sheet, demanded: list[int], moves: Moves) -> None:
    public = state.public
    waiting = bits.mask_of(demanded) & ~sum(public.played.tolist())
    if public.phase == Phase.DEMAND and (sheet.turn == public.caller or waiting):
        _answer_demand(state, bits.members(waiting)[0] if waiting else PASS, moves)
    if public.demands.sum() != len(demanded) or (sheet.has("turn") and public.turn != sheet.turn):
        how = f"demand={Demand(public.rules.demand).name.lower()}"
        raise sheet.refuse(
            "demanded",
            f"the dealer cannot have demanded {written(bits.mask_of(demanded))} with seat "
            f"{sheet.turn} to move: he names one card that the next player called with, if it "
            f"fits and {how} allows",
        )


def replay_from_cut(state: State, sheet: Sheet, moves: Moves) -> State:
    """Replay the cut, the calls and the play, and append each move to `moves`."""
    up = sheet.cards("up")
    plays = sheet.groups("played", sheet.players)
    calls = sheet.groups("calls", sheet.players, place=False)
    demanded = sheet.cards("demanded", place=False)
    _set_known_hands(state, sheet, calls, plays)
    _replay_calls(state, sheet, up, calls, moves)
    if not _pass_until_turn(state, sheet, any(plays) or bool(demanded), moves):
        state = _choose_state(state, sheet, _replay_play(state, sheet, plays, demanded, moves))
        _read_demands(state, sheet, demanded, moves)
    return state
