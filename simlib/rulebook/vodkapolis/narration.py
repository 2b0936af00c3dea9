"""Vodkapolis in the table's words."""

from collections.abc import Iterator
from itertools import chain

from simlib.authoring import OVER, Ending, Event, MoveName, wide
from simlib.rulebook.vodkapolis.outlook import unseen_cards
from simlib.rulebook.vodkapolis.scoring import pack
from simlib.rulebook.vodkapolis.state import Length, Move, Phase, Private, Public, State
from simlib.rulebook.vodkapolis.valuation import category

_CALLS = {Move.STOCK: "draw", Move.MELD: "meld", Move.ADD: "add"}
_VERBS = {Phase.DRAW: "take", Phase.ACT: "discard", Phase.MELD: "lay", Phase.ADD: "add"}


def move_name(public: Public, move: int) -> MoveName:
    if move >= Move.STOCK:
        return MoveName(_CALLS[Move(move)])
    phase = Phase(int(public.phase))  # a NumPy number is slow to compare with an enum
    if phase is Phase.PLACE:
        return MoveName(f"to meld {move + 1}")
    return MoveName(_VERBS[phase], move)


def _chain(public: Public) -> list[int]:
    return list(public.chain[: public.chain_size].tolist())


def _hand(state: State, seat: int) -> Event:
    public = state.public
    words = "{seat} (on {total}) holds {cards}" if public.in_match else "{seat} holds {cards}"
    cards = wide.members(state.private[seat].hand)
    return Event("hand", words, seat=seat, cards=cards, total=public.standing[seat].total)


def opening(state: State) -> list[Event]:
    hands = [_hand(state, seat) for seat in range(state.public.players)]
    return [*hands, Event("chain", "The chain starts with {cards}", cards=_chain(state.public))]


def _draw(before: State, move: int, after: State) -> Iterator[Event]:
    seat = before.public.turn
    if move == Move.STOCK:
        drawn = wide.members(after.private[seat].hand ^ before.private[seat].hand)
        yield Event("draw", "{seat} draws {cards}", seat=seat, cards=drawn)
        return
    yield Event("take", "{seat} takes {cards} from the chain", seat=seat, cards=[move])
    if later := _chain(before.public)[after.public.chain_size + 1 :]:
        yield Event("take", ", and with it {cards}", seat=seat, cards=later, joins=True)


def _lay(before: Public, move: int, after: Public) -> Iterator[Event]:
    seat = before.turn
    place = move if before.phase == Phase.PLACE else before.meld_count
    old_meld = wide.members(before.melds[place])
    new_meld = wide.members(after.melds[place])
    if before.phase == Phase.MELD:
        words = "  lays {cards} as meld {number}"
        yield Event("meld", words, seat=seat, cards=new_meld, number=place + 1)
    else:
        words = "  adds {cards} to meld {number} ({meld})"
        yield Event("add", words, seat=seat, cards=[before.card], number=place + 1, meld=old_meld)
    words = ", for {points}"
    if category(new_meld, after.rules) == "triple":
        words = ", a triple" + words
    elif category(old_meld, before.rules) == "triple":
        words = ", breaking the triple" + words
    earned = after.rewards[seat] - before.rewards[seat]
    yield Event("score", words, seat=seat, points=earned, joins=True)


def _discard(seat: int, card: int, after: State) -> Iterator[Event]:
    yield Event("discard", "  discards {cards}", seat=seat, cards=[card])
    if hand := wide.members(after.private[seat].hand):
        yield Event("hand", ", and holds {cards}", seat=seat, cards=hand, joins=True)


def _ending(state: State, last: int) -> Iterator[Event]:
    public = state.public
    if public.ending == Ending.CAPPED:
        yield Event("end", "Nobody is out after {turns} turns.", turns=public.turns)
    elif public.hand_size[last]:
        yield Event("end", "The stock has run out.")
    else:
        yield Event("end", "{seat} is out.", seat=last)
    hands = [wide.members(state.private[seat].hand) for seat in range(public.players)]
    # In the long game, who may bank depends on every hand.
    rivals = [] if public.rules.length == Length.QUICK else list(chain(*hands))
    for seat, hand in enumerate(hands):
        earned = public.rewards[seat]
        cost = public.penalties[seat]
        words = "{seat} earned {earned} and pays " + ("{points} for {cards}" if cost else "nothing")
        if public.score[seat] < earned - cost:
            words += ", but may not bank the rest"
        yield Event(
            "pay", words, seat=seat, cards=hand, points=cost, earned=earned, depends_on=rivals
        )


def narrate(before: State, move: int, after: State) -> list[Event]:
    public = before.public
    if public.phase == Phase.DRAW:
        return list(_draw(before, move, after))
    if after.public.phase == Phase.ACT and public.phase != Phase.ACT:
        return list(_lay(public, move, after.public))
    if after.public.turns == public.turns:
        return []  # a step towards laying cards, which are told once they are down
    events = list(_discard(public.turn, move, after))
    if after.public.turn == OVER:
        events += _ending(after, public.turn)
    return events


def seen(public: Public, private: Private) -> set[int]:
    return set(pack(public.rules).cards) - set(wide.members(unseen_cards(public, private)))


def is_secret(public: Public, move: int) -> bool:
    return False
