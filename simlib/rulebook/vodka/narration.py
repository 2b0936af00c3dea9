"""Vodka in the table's words."""

from simlib.authoring import FULL_PACK, NO_CARD, OVER, STANDARD, MoveName, bits, who, written
from simlib.rulebook.vodka.scoring import penalty_cards
from simlib.rulebook.vodka.state import Move, Phase, Private, Public, State

_TAKES = {
    Move.TALON_ONE: "draw one",
    Move.TALON_TWO: "draw two",
    Move.PILE_ONE: "take one",
    Move.PILE_TWO: "take two",
    Move.WHOLE_PILE: "take the pile",
}


def move_name(public: Public, move: int) -> MoveName:
    return MoveName("discard", move) if move < 52 else MoveName(_TAKES[Move(move)])


def _pile(state: State) -> list[int]:
    shown = state.public.pile[: state.public.pile_size].tolist()
    return [
        int(state.hidden.pile[at]) if card == NO_CARD else card for at, card in enumerate(shown)
    ]


def opening(state: State) -> list[str]:
    public = state.public
    lines = []
    for seat in range(public.players):
        total = f" (on {public.standing[seat].total})" if public.in_match else ""
        lines.append(f"{who(seat)}{total} holds {written(state.private[seat].hand)}")
    pile = " ".join(
        "??" if c == NO_CARD else STANDARD.names[c] for c in public.pile[: public.pile_size]
    )
    return [*lines, f"The pile, top card last: {pile}"]


def _move(before: State, move: int, after: State) -> str:
    seat = before.public.turn
    hand = after.private[seat].hand
    if before.public.phase == Phase.DISCARD:
        kept = f", and holds {written(hand)}" if before.public.owed == 1 else ""
        return f"  discards {STANDARD.names[move]}{kept}"
    taken = written(hand ^ before.private[seat].hand)
    if move == Move.WHOLE_PILE:
        return f"{who(seat)} takes the whole pile: {taken}"
    if move in (Move.TALON_ONE, Move.TALON_TWO):
        return f"{who(seat)} draws {taken} from the talon"
    return f"{who(seat)} takes {taken} from the pile"


def _ending(state: State) -> list[str]:
    public = state.public
    if public.declarer < 0:
        if public.turns >= public.rules.max_turns:
            return [f"Nobody has a Vodka after {public.turns} turns."]
        if public.talon_size + public.pile_size == 0:
            return ["There is no card left to take."]
        return ["Every hand is too big to be a Vodka."]
    lines = [f"{who(public.declarer)} declares Vodka."]
    for seat in range(public.players):
        if seat != public.declarer:
            laid = public.laid_off[seat]
            paid = penalty_cards(state.private[seat].hand ^ laid, public.rules)
            lays = f"lays off {written(laid)}" if laid else "lays off nothing"
            cost = f"{public.counts[seat]} for {written(paid)}" if paid else "nothing"
            lines.append(f"{who(seat)} {lays}, and pays {cost}")
    total = public.score[public.declarer]
    return [
        *lines,
        f"{who(public.declarer)} scores {total}, with the bonus of {public.rules.bonus}",
    ]


def narrate(before: State, move: int, after: State) -> list[str]:
    lines = [_move(before, move, after)]
    if after.public.shuffles > before.public.shuffles:
        lines.append(
            f"The talon is empty: {after.public.talon_size} cards of the pile make a new one"
        )
    return lines + (_ending(after) if after.public.turn == OVER else [])


def places(state: State) -> list[int]:
    hands = [state.private[seat].hand for seat in range(state.public.players)]
    return _pile(state) + [
        card for mask in (*hands, state.hidden.talon) for card in bits.members(mask)
    ]


def seen(public: Public, private: Private) -> set[int]:
    return set(bits.members(FULL_PACK & ~int(public.lots.sum()) | private.hand))


def hinted(public: Public, private: Private) -> set[int]:
    """After a reshuffle, the table knows which lot each unseen card is in."""
    return set(range(52)) if public.shuffles else set()


def is_secret(public: Public, move: int) -> bool:
    return False
