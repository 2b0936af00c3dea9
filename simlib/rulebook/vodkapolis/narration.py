"""Vodkapolis in the table's words."""

from simlib.authoring import OVER, TRIPLE_TOPPER, Ending, MoveName, Wide, who, wide
from simlib.rulebook.vodkapolis.outlook import unseen
from simlib.rulebook.vodkapolis.scoring import pack
from simlib.rulebook.vodkapolis.state import Move, Phase, Private, Public, State
from simlib.rulebook.vodkapolis.valuation import category

_CALLS = {Move.STOCK: "draw", Move.MELD: "meld", Move.ADD: "add"}
_VERBS = {Phase.DRAW: "take", Phase.ACT: "discard", Phase.MELD: "lay", Phase.ADD: "add"}


def move_name(public: Public, move: int) -> MoveName:
    if move >= Move.STOCK:
        return MoveName(_CALLS[Move(move)])
    if public.phase == Phase.PLACE:
        return MoveName(f"to meld {move + 1}")
    return MoveName(_VERBS[Phase(public.phase)], move)


def _write_cards(mask: Wide) -> str:
    return TRIPLE_TOPPER.write(wide.members(mask))


def _chain(public: Public) -> list[int]:
    return list(public.chain[: public.chain_size].tolist())


def opening(state: State) -> list[str]:
    public = state.public
    lines = []
    for seat in range(public.players):
        total = f" (on {public.standing[seat].total})" if public.in_match else ""
        lines.append(f"{who(seat)}{total} holds {_write_cards(state.private[seat].hand)}")
    return [*lines, f"The chain starts with {TRIPLE_TOPPER.write(_chain(public))}"]


def _drawing(before: State, move: int, after: State) -> str:
    seat = before.public.turn
    if move == Move.STOCK:
        drawn = after.private[seat].hand ^ before.private[seat].hand
        return f"{who(seat)} draws {_write_cards(drawn)}"
    later = _chain(before.public)[after.public.chain_size + 1 :]
    rest = f", and with it {TRIPLE_TOPPER.write(later)}" if later else ""
    return f"{who(seat)} takes {TRIPLE_TOPPER.names[move]} from the chain{rest}"


def _laying(before: Public, move: int, after: Public) -> str:
    place = move if before.phase == Phase.PLACE else before.meld_count
    earned = after.rewards[before.turn] - before.rewards[before.turn]
    was, now = (category(wide.members(p.melds[place]), p.rules) for p in (before, after))
    note = ", a triple" if now == "triple" else ", breaking the triple" if was == "triple" else ""
    if before.phase == Phase.MELD:
        return f"  lays {_write_cards(after.melds[place])} as meld {place + 1}{note}, for {earned}"
    meld = f"meld {place + 1} ({_write_cards(before.melds[place])})"
    return f"  adds {TRIPLE_TOPPER.names[before.card]} to {meld}{note}, for {earned}"


def _ending(state: State, last: int) -> list[str]:
    public = state.public
    if public.ending == Ending.CAPPED:
        lines = [f"Nobody is out after {public.turns} turns."]
    else:
        lines = ["The stock has run out." if public.hand_size[last] else f"{who(last)} is out."]
    for seat in range(public.players):
        earned, cost = public.rewards[seat], public.penalties[seat]
        paid = f"{cost} for {_write_cards(state.private[seat].hand)}" if cost else "nothing"
        lost = ", but may not bank the rest" if public.score[seat] < earned - cost else ""
        lines.append(f"{who(seat)} earned {earned} and pays {paid}{lost}")
    return lines


def narrate(before: State, move: int, after: State) -> list[str]:
    public, seat = before.public, before.public.turn
    if public.phase == Phase.DRAW:
        return [_drawing(before, move, after)]
    if after.public.phase == Phase.ACT and public.phase != Phase.ACT:
        return [_laying(public, move, after.public)]
    if after.public.turns == public.turns:
        return []  # a step towards laying cards, which are told once they are down
    hand = _write_cards(after.private[seat].hand)
    discard = f"  discards {TRIPLE_TOPPER.names[move]}" + (f", and holds {hand}" if hand else "")
    return [discard, *(_ending(after, seat) if after.public.turn == OVER else [])]


def places(state: State) -> list[int]:
    public = state.public
    hands = [state.private[seat].hand for seat in range(public.players)]
    masks = (*hands, *public.melds[: public.meld_count], public.laying, state.hidden.stock)
    return _chain(public) + [card for mask in masks for card in wide.members(mask)]


def seen(public: Public, private: Private) -> set[int]:
    return set(pack(public.rules).cards) - set(wide.members(unseen(public, private)))


def is_secret(public: Public, move: int) -> bool:
    return False
