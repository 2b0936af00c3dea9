"""Winnow in the table's words."""

from simlib.authoring import NO_CARD, OVER, TAROT, Ending, MoveName, who, wide
from simlib.rulebook.winnow.play import gains_peg, pocket_of
from simlib.rulebook.winnow.scoring import pocket_heft
from simlib.rulebook.winnow.state import SEATS, Draw, Phase, Private, Public, State
from simlib.rulebook.winnow.valuation import TRICKS, written


def move_name(public: Public, move: int) -> MoveName:
    return MoveName("play", move)


def opening(state: State) -> list[str]:
    public = state.public
    if public.rules.draw == Draw.DEALT:
        hands = [TAROT.write(wide.members(private.hand)) for private in state.private]
        lines = [f"{who(seat)} holds {hand}" for seat, hand in enumerate(hands)]
    else:
        often = "once" if public.rules.draw == Draw.OPEN else "any number of times"
        lines = [f"The pack lies open, and each card can be played {often}"]
    if public.in_match:
        pegs = ", ".join(f"{who(seat)} has {public.standing[seat].total}" for seat in range(SEATS))
        lines.append(f"Pegs: {pegs}")
    return lines


def _ending(public: Public) -> str:
    if public.ending == Ending.CAPPED:
        return f"The hand is capped at {public.turns} turns, and nobody gains a peg."
    winners = [who(seat) for seat in range(SEATS) if gains_peg(public, seat)]
    return f"{winners[0] if winners else 'Nobody'} gains a peg."


def narrate(before: State, move: int, after: State) -> list[str]:
    public, seat = after.public, before.public.turn
    pocket = pocket_of(public, seat)
    chance = " at random" if before.public.phase == Phase.OPENING else ""
    line = f"{who(seat)} plays {TAROT.names[move]}{chance}: "
    line += f"pocket {written(pocket)}, heft {pocket_heft(pocket)}"
    gains = zip(TRICKS, public.tricks[seat] - before.public.tricks[seat], strict=True)
    if made := [f"{name} {points}" for name, points in gains if points]:
        line += f". {', '.join(made)} (now {public.score[seat]})"
    return [line, _ending(public)] if public.turn == OVER else [line]


def _cards_played(public: Public) -> list[int]:
    return [card for card in public.winnows.ravel().tolist() if card != NO_CARD]


def places(state: State) -> list[int]:
    public = state.public
    hands = [card for private in state.private for card in wide.members(private.hand)]
    pack = [card for card in wide.members(public.unspent) if card not in hands]
    # A reusable card is only named, and stays in the pack.
    return pack + hands + ([] if public.rules.draw == Draw.REUSABLE else _cards_played(public))


def seen(public: Public, private: Private) -> set[int]:
    if public.rules.draw != Draw.DEALT:
        return set(TAROT.cards)
    return {*_cards_played(public), *wide.members(private.hand), int(public.due)} - {NO_CARD}


def is_secret(public: Public, move: int) -> bool:
    return False
