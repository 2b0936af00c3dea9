"""The flow of a hand of Scribblage: the discards, the cut, the calls, the play and the show."""

from simlib.authoring import (
    FULL_PACK,
    NO_CARD,
    OVER,
    Ending,
    Rank,
    Wide,
    bits,
    draw,
    draw_many,
    inlined,
    kernel,
    left_of,
    of_rank,
    of_ranks,
    ranks_held,
)
from simlib.rulebook.scribblage.board import match_result, peg, set_next_line, settle
from simlib.rulebook.scribblage.scoring import (
    card_value,
    extend_trail,
    fitting_cards,
    pegging_points,
    show,
)
from simlib.rulebook.scribblage.state import (
    LIMIT,
    PASS,
    Call,
    Demand,
    Facts,
    PeggingFacts,
    Phase,
    Private,
    Public,
    ScribbleUp,
    Source,
    State,
)

__all__ = ["deal", "held", "legal", "match_result", "play", "result", "settle"]


@inlined
def dealer(public: Public) -> int:
    return public.players - 1


@inlined
def dealers_right(public: Public) -> int:
    return public.players - 2


@kernel
def deal(state: State) -> None:
    public, pack = state.public, FULL_PACK
    for seat in range(public.players):
        hand = draw_many(state.hidden.chance, pack, public.rules.dealt)
        state.private[seat].hand, public.hand_size[seat] = hand, public.rules.dealt
        pack ^= hand
    state.hidden.pack = pack
    public.first_up = public.latest_up = NO_CARD
    set_next_line(public)


@inlined
def _callable_cards(public: Public, private: Private) -> int:
    up = public.face_up[0] if public.rules.call == Call.ANY else 1 << public.latest_up
    return private.hand & ~public.revealed[private.seat] & of_ranks(ranks_held(up))


@inlined
def _demandable_cards(public: Public, seat: int) -> int:
    """A seat's revealed cards that he could play now."""
    return public.revealed[seat] & ~public.played[seat] & fitting_cards(public.count, public.rules)


@inlined
def _demands_made(public: Public) -> int:
    made = 0
    for seat in range(public.players):
        made += public.demands[seat]
    return made


@kernel
def legal(public: Public, private: Private) -> Wide:
    if public.phase == Phase.CALL:
        return _callable_cards(public, private) | 1 << PASS, 0
    if public.phase == Phase.DEMAND:
        return _demandable_cards(public, public.caller) | 1 << PASS, 0
    if public.demanded:
        return public.demanded, 0
    return private.hand & fitting_cards(
        public.count, public.rules
    ), 0  # at a discard, every card fits


@kernel
def play(state: State, move: int) -> None:
    phase = state.public.phase
    if phase >= Phase.LEAD:
        _play_card(state, move)
    elif phase == Phase.DISCARD:
        _discard(state, move)
    elif phase == Phase.CALL:
        _call(state, move)
    else:
        _demand(state.public, move)


@inlined
def _discard(state: State, card: int) -> None:
    public, seat = state.public, state.public.turn
    state.private[seat].hand ^= 1 << card
    state.private[seat].discards |= 1 << card
    public.hand_size[seat] -= 1
    if public.hand_size[seat] > public.rules.kept:
        return
    if seat < dealer(public):
        public.turn = seat + 1
    else:
        make_scribble(state)
        cut(state)


@inlined
def make_scribble(state: State) -> None:
    """Gather the discards, and add a card from the pack or throw one away to make up the size.

    This comes before any card is turned up, so no call alters it.
    """
    hidden, scribble = state.hidden, 0
    for seat in range(state.public.players):
        scribble |= state.private[seat].discards
    if bits.size(scribble) < state.public.rules.kept:
        scribble |= 1 << draw(hidden.chance, hidden.pack)
        hidden.pack &= ~scribble
    elif bits.size(scribble) > state.public.rules.kept:
        hidden.thrown = 1 << draw(hidden.chance, scribble)
    hidden.scribble = scribble ^ hidden.thrown


@inlined
def _turn_up(state: State) -> None:
    card = draw(state.hidden.chance, state.hidden.pack)
    state.hidden.pack ^= 1 << card
    state.public.face_up[0] |= 1 << card
    state.public.latest_up = card


@inlined
def cut(state: State) -> None:
    """Turn the first up card, score it if it is a jack, and start the calls or the play."""
    public = state.public
    _turn_up(state)
    public.first_up = public.latest_up
    is_jack = bits.has(of_rank(Rank.JACK), public.latest_up)
    if peg(public, dealer(public), Source.CUT, public.rules.jack_cut * is_jack):
        return
    public.turn = dealers_right(public)
    public.phase = Phase.LEAD.value if public.rules.call == Call.NONE else Phase.CALL.value


@kernel
def _call(state: State, move: int) -> None:
    """Make a call or pass. Even a seat that cannot call is asked, so a pass gives nothing away."""
    public = state.public
    if move == PASS:
        public.turn = public.turn + 1 if public.turn < dealers_right(public) else 0
        finished = public.turn == dealers_right(public)
    else:
        public.revealed[public.turn] |= 1 << move
        _turn_up(state)
        finished = bits.size(public.face_up[0]) > public.rules.max_calls
    if finished:
        _give_turn(public, dealers_right(public), Phase.LEAD)


@inlined
def _give_turn(public: Public, seat: int, phase: int) -> None:
    """Give `seat` the turn, after the dealer has had any chance to demand a card."""
    public.turn, public.phase = seat, phase
    if public.revealed[seat] and _demandable_cards(public, seat) and _may_demand(public):
        public.caller, public.turn, public.phase = seat, dealer(public), Phase.DEMAND


@inlined
def _may_demand(public: Public) -> bool:
    if public.rules.demand == Demand.ONCE:
        return _demands_made(public) == 0
    return public.rules.demand == Demand.ALWAYS


@inlined
def _demand(public: Public, move: int) -> None:
    if move != PASS:
        public.demanded = 1 << move
        public.demands[public.caller] += 1
    public.turn, public.caller = public.caller, 0
    public.phase = Phase.FOLLOW.value if public.count else Phase.LEAD.value


@inlined
def _play_card(state: State, card: int) -> None:
    public, rules, seat = state.public, state.public.rules, state.public.turn
    count = public.count + card_value(card, rules)
    trail = extend_trail(public.trail, card)
    state.private[seat].hand ^= 1 << card
    public.played[seat] |= 1 << card
    public.hand_size[seat] -= 1
    public.count, public.trail, public.demanded = count, trail, 0
    public.turns += 1
    if peg(public, seat, Source.PLAY, pegging_points(trail, count, rules)):
        return
    follower = _next_to_play(state, seat, fitting_cards(count, rules))
    phase = Phase.FOLLOW.value
    if follower < 0:
        if peg(public, seat, Source.PLAY, int(count < LIMIT)):
            return
        if public.turns == public.players * rules.kept:
            _score_shows(state)
            return
        public.count = public.trail = 0
        follower = _next_with_cards(public, seat)
        phase = Phase.LEAD.value
    if public.turns < rules.max_turns:
        _give_turn(public, follower, phase)
    else:
        public.turn, public.ending = OVER, Ending.CAPPED


@inlined
def _next_to_play(state: State, seat: int, fits: int) -> int:
    """The first after `seat` who holds a card that fits, or -1. Those passed over say go."""
    for _ in range(state.public.players):
        seat = left_of(state.public, seat)
        if state.private[seat].hand & fits:
            return seat
        state.public.lacks[seat] |= fits
    return -1


@inlined
def _next_with_cards(public: Public, seat: int) -> int:
    seat = left_of(public, seat)
    while not public.hand_size[seat]:
        seat = left_of(public, seat)
    return seat


@inlined
def scribble_up(public: Public) -> int:
    """The up cards that count in the scribble."""
    is_first = public.rules.scribble_up == ScribbleUp.FIRST
    return 1 << public.first_up if is_first else public.face_up[0]


@kernel
def _score_shows(state: State) -> None:
    public, up = state.public, state.public.face_up[0]
    public.turn = OVER
    for seat in range(public.players):
        public.shows += 1
        if peg(public, seat, Source.SHOW, show(public.played[seat], up, 0, public.rules)):
            return
    public.shows += 1
    scribble = show(state.hidden.scribble, scribble_up(public), 1, public.rules)
    peg(public, dealer(public), Source.SCRIBBLE, scribble)


@kernel
def held(state: State, seat: int) -> Wide:
    """Played cards come back for the show, so they count as held."""
    return state.private[seat].hand | state.public.played[seat], 0


@inlined
def pegging_result(public: Public, seat: int, facts: PeggingFacts) -> None:
    """Fill in the facts that Scribblage and cribbage share."""
    facts.dealer = seat == dealer(public)
    facts.play_points = public.points[seat, Source.PLAY.value]
    facts.show_points = public.points[seat, Source.SHOW.value]


@kernel
def result(state: State, seat: int, facts: Facts) -> None:
    public = state.public
    pegging_result(public, seat, facts)
    facts.scribble_points = public.points[seat, Source.SCRIBBLE.value]
    facts.his_scribs = public.points[seat, Source.CUT.value]
    facts.calls = bits.size(public.revealed[seat])
    facts.demands = _demands_made(public) * facts.dealer
    facts.demanded = public.demands[seat]
    facts.up_cards = bits.size(public.face_up[0])
