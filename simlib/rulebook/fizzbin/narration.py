"""Fizzbin in the table's words."""

from simlib.authoring import NO_CARD, OVER, STANDARD, Ending, MoveName, bits, who, written
from simlib.rulebook.fizzbin.outlook import public_cards
from simlib.rulebook.fizzbin.state import NOBODY, Move, Phase, Private, Public, State
from simlib.rulebook.fizzbin.valuation import describe_hand


def _pile_name(move: int) -> str:
    return f"pile {move - Move.PILE + 1}"


def move_name(public: Public, move: int) -> MoveName:
    if move < Move.STACK:
        return MoveName("discard", move)
    if move == Move.STACK:
        return MoveName("draw" if public.stack_size else "end the hand")
    return MoveName(f"{'take' if public.phase == Phase.DRAW else 'put on'} {_pile_name(move)}")


def _piles(public: Public) -> list[list[int]]:
    return [public.piles[pile, : public.pile_size[pile]].tolist() for pile in range(public.players)]


def _holding(state: State, seat: int) -> str:
    return written(state.private[seat].hand) or "no cards"


def opening(state: State) -> list[str]:
    public = state.public
    lucky, unlucky = "kings and twos", "queens and fours"
    if public.rules.night:
        lucky, unlucky = unlucky, lucky
    time = "night" if public.rules.night else "day"
    lines = [f"It is {time}: {lucky} are lucky, {unlucky} unlucky"]
    for seat in range(public.players):
        total = f" (on {public.standing[seat].total})" if public.in_match else ""
        up = f", with {written(public.known[seat])} face up" if public.known[seat] else ""
        lines.append(f"{who(seat)}{total} holds {_holding(state, seat)}{up}")
    piles = ", ".join(STANDARD.write(pile) or "empty" for pile in _piles(public))
    return [*lines, f"Piles 1 to {public.players}: {piles}. The stack has {public.stack_size}"]


def _draw(before: State, move: int, after: State) -> list[str]:
    seat = before.public.turn
    if move == Move.STACK and not before.public.stack_size:
        return [f"{who(seat)} draws from the empty stack, which ends the hand."]
    if after.public.phase == Phase.GIVE_BACK:
        card, luck = STANDARD.names[after.public.loose], ": unlucky"
    else:
        card = written(after.private[seat].hand ^ before.private[seat].hand)
        again = after.public.lucky_draws[seat] > before.public.lucky_draws[seat]
        luck = ": lucky" if again else ""
    if move != Move.STACK:
        return [f"{who(seat)} takes {card} from {_pile_name(move)}{luck}"]
    left = after.public.stack_size
    source = f" from the stack ({left} left)" if left else ", the Kronk"
    return [f"{who(seat)} draws {card}{source}{luck}"]


def _move(before: State, move: int, after: State) -> list[str]:
    public = before.public
    if public.phase == Phase.DISCARD:
        return []  # told with its pile
    holds = f"and holds {_holding(after, public.turn)}"
    if public.phase == Phase.PLACE:
        return [f"  discards {STANDARD.names[public.loose]} on {_pile_name(move)}, {holds}"]
    if public.phase == Phase.DRAW:
        lines = _draw(before, move, after)
    else:
        lines = [f"  puts {STANDARD.names[public.loose]} on {_pile_name(move)}"]
    if after.public.turns > public.turns and after.public.ender != public.turn:
        lines.append(f"  has no card that may be discarded, {holds}")
    return lines


def _showdown(state: State) -> list[str]:
    public = state.public
    lines = []
    if public.ending == Ending.CAPPED:
        lines.append(f"The hand is capped at {public.turns} turns.")
    if (bonus := public.rules.kronk_bonus) and public.kronk != NOBODY:
        lines.append(f"{who(public.kronk)} gets {bonus} from each of the others, for the Kronk")
    for seat in range(public.players):
        found = describe_hand(state.private[seat].hand, public.rules)
        points = public.score[seat]
        lines.append(f"{who(seat)} shows {_holding(state, seat)}: {found}, and scores {points}")
    return lines


def narrate(before: State, move: int, after: State) -> list[str]:
    return _move(before, move, after) + (_showdown(after) if after.public.turn == OVER else [])


def places(state: State) -> list[int]:
    public = state.public
    hands = [state.private[seat].hand for seat in range(public.players)]
    loose = [] if public.loose == NO_CARD else [int(public.loose)]
    groups = [loose, *_piles(public), *map(bits.members, (*hands, state.hidden.stack))]
    return [card for group in groups for card in group]


def seen(public: Public, private: Private) -> set[int]:
    return set(bits.members(public_cards(public) | private.hand))


def is_secret(public: Public, move: int) -> bool:
    return False
