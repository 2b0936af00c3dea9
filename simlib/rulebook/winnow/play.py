"""The flow of a hand and a match of Winnow."""

from simlib.authoring import (
    NO_CARD,
    OVER,
    TAROT,
    Ending,
    Wide,
    draw_many_wide,
    draw_wide,
    inlined,
    kernel,
    wide,
)
from simlib.rulebook.winnow.scoring import Pocket, trick_points
from simlib.rulebook.winnow.state import (
    PLAYS,
    SEATS,
    Draw,
    Facts,
    Phase,
    Private,
    Public,
    State,
    Trick,
)

PACK = wide.mask_of(TAROT.cards)


@kernel
def deal(state: State) -> None:
    public, pack = state.public, PACK
    wide.store(public.unspent, pack)
    for seat in range(SEATS):
        for place in range(PLAYS):
            public.winnows[seat, place] = NO_CARD
        if public.rules.draw == Draw.DEALT:
            hand = draw_many_wide(state.hidden.chance, pack, PLAYS)
            wide.store(state.private[seat].hand, hand)
            pack = wide.minus(pack, hand)
    _start_turn(state, 0)


@inlined
def plays_made(public: Public, seat: int) -> int:
    return (public.turns + 1 - seat) >> 1


@inlined
def _card_at(public: Public, seat: int, place: int) -> int:
    return int(public.winnows[seat, place]) if place >= 0 else NO_CARD


@inlined
def pocket_of(public: Public, seat: int) -> Pocket:
    end = plays_made(public, seat)
    return (
        _card_at(public, seat, end - 3),
        _card_at(public, seat, end - 2),
        _card_at(public, seat, end - 1),
    )


@inlined
def _playable(public: Public, private: Private) -> Wide:
    if public.rules.draw == Draw.DEALT:
        return wide.load(private.hand)
    return wide.load(public.unspent)


@kernel
def legal(public: Public, private: Private) -> Wide:
    return wide.single(public.due) if public.phase == Phase.OPENING else _playable(public, private)


@kernel
def play(state: State, move: int) -> None:
    public, seat = state.public, state.public.turn
    hand = state.private[seat].hand
    wide.store(hand, wide.remove(wide.load(hand), move))
    if public.rules.draw != Draw.REUSABLE:
        wide.store(public.unspent, wide.remove(wide.load(public.unspent), move))
    public.winnows[seat, plays_made(public, seat)] = move
    public.turns += 1
    made = trick_points(pocket_of(public, seat), pocket_of(public, 1 - seat), public.rules)
    for trick, points in enumerate(made):
        public.tricks[seat, trick] += points
        public.score[seat] += points
    if public.turns == SEATS * PLAYS:
        public.turn = OVER
    elif public.turns >= public.rules.max_turns:
        public.turn, public.ending = OVER, Ending.CAPPED
    else:
        _start_turn(state, 1 - seat)


@inlined
def _start_turn(state: State, seat: int) -> None:
    public = state.public
    public.turn, public.phase, public.due = seat, Phase.CHOICE, NO_CARD
    if public.turns < public.rules.opening:
        public.phase = Phase.OPENING
        public.due = draw_wide(state.hidden.chance, _playable(public, state.private[seat]))
        wide.store(public.face_up, wide.add(wide.load(public.face_up), public.due))


@kernel
def held(state: State, seat: int) -> Wide:
    """The seat's hand and winnow together."""
    cards = wide.load(state.private[seat].hand)
    for place in range(plays_made(state.public, seat)):
        cards = wide.add(cards, state.public.winnows[seat, place])
    return cards


@kernel
def result(state: State, seat: int, facts: Facts) -> None:
    tricks = state.public.tricks
    facts.toro_points = tricks[seat, Trick.TORO.value]
    facts.propore_points = tricks[seat, Trick.PROPORE.value]
    facts.aria_points = tricks[seat, Trick.ARIA.value]


@inlined
def gains_peg(public: Public, seat: int) -> bool:
    return public.ending == Ending.PLAYED and public.score[seat] > public.score[1 - seat]


@kernel
def settle(state: State) -> bool:
    public = state.public
    for seat in range(SEATS):
        public.standing[seat].total += gains_peg(public, seat)
    return public.hand_number + 1 >= public.rules.match_hands
