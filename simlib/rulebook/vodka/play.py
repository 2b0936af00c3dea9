"""The flow of a hand and a match of Vodka."""

from simlib.authoring import (
    FULL_PACK,
    NO_CARD,
    OVER,
    Ending,
    Wide,
    bits,
    draw,
    draw_many,
    draw_reshuffled,
    inlined,
    kernel,
    left_of,
)
from simlib.rulebook.vodka.scoring import best_layoff, count, is_vodka, largest_vodka
from simlib.rulebook.vodka.state import (
    LOTS,
    Facts,
    Layoff,
    Move,
    Phase,
    PileView,
    Private,
    Public,
    State,
    WholePile,
)


@kernel
def deal(state: State) -> None:
    public, hidden, rules = state.public, state.hidden, state.public.rules
    pack = FULL_PACK
    for seat in range(public.players):
        state.private[seat].hand = draw_many(hidden.chance, pack, rules.hand_size)
        pack ^= state.private[seat].hand
        public.hand_size[seat] = public.blind[seat, 0] = rules.hand_size
    for place in range(rules.pile):
        card = draw(hidden.chance, pack)
        pack ^= 1 << card
        if rules.pile_view == PileView.SPREAD or place == rules.pile - 1:
            public.pile[place] = card
            public.face_up[0] |= 1 << card
        else:
            public.pile[place], hidden.pile[place] = NO_CARD, card
    public.pile_size = rules.pile
    hidden.talon, public.talon_size = pack, bits.size(pack)
    public.lots[0] = FULL_PACK ^ public.face_up[0]
    public.declarer = -1
    _start_turn(state, 0)


@inlined
def may_take_whole_pile(public: Public) -> bool:
    if public.rules.whole_pile == WholePile.AFTER_FIRST_ROUND:
        return public.turns >= public.players
    return public.rules.whole_pile == WholePile.ALWAYS


@kernel
def legal(public: Public, private: Private) -> Wide:
    if public.phase == Phase.DISCARD:
        return private.hand, 0
    moves = (public.talon_size >= 1) << Move.TALON_ONE | (public.talon_size >= 2) << Move.TALON_TWO
    moves |= (public.pile_size >= 1) << Move.PILE_ONE | (public.pile_size >= 2) << Move.PILE_TWO
    return moves | (public.pile_size >= 1 and may_take_whole_pile(public)) << Move.WHOLE_PILE, 0


@kernel
def play(state: State, move: int) -> None:
    public = state.public
    if public.phase == Phase.DISCARD:
        _discard(state, move)
    elif move <= Move.TALON_TWO:
        _take_from_talon(state, 1 if move == Move.TALON_ONE else 2)
    elif move <= Move.PILE_TWO:
        _take_from_pile(state, 1 if move == Move.PILE_ONE else 2)
    else:
        _take_from_pile(state, public.pile_size)
        public.piles_taken[public.turn] += 1
        public.owed -= 1
    if public.owed:
        public.phase = Phase.DISCARD
    else:
        _end_turn(state)


@inlined
def _take_from_talon(state: State, cards: int) -> None:
    public, hidden, seat = state.public, state.hidden, state.public.turn
    for _ in range(cards):
        if public.shuffles:
            card = draw_reshuffled(hidden.chance, hidden.talon, public.shuffles)
        else:
            card = draw(hidden.chance, hidden.talon)
        hidden.talon ^= 1 << card
        state.private[seat].hand |= 1 << card
    public.talon_size -= cards
    public.blind[seat, 0] += cards
    public.hand_size[seat] += cards
    public.owed = cards


@kernel
def _take_from_pile(state: State, cards: int) -> None:
    public, seat = state.public, state.public.turn
    for place in range(public.pile_size - cards, public.pile_size):
        if public.pile[place] == NO_CARD:
            state.private[seat].hand |= 1 << state.hidden.pile[place]
            public.blind[seat, 0] += 1
        else:
            public.known[seat] |= 1 << public.pile[place]
        public.pile[place] = 0
    state.private[seat].hand |= public.known[seat]
    public.pile_size -= cards
    public.hand_size[seat] += cards
    public.owed = cards


@inlined
def _discard(state: State, card: int) -> None:
    public, seat = state.public, state.public.turn
    state.private[seat].hand ^= 1 << card
    public.known[seat] &= ~(1 << card)
    for lot in range(LOTS):
        public.blind[seat, lot] -= public.lots[lot] >> card & 1
        public.lots[lot] &= ~(1 << card)
    public.pile[public.pile_size] = card
    public.pile_size += 1
    public.hand_size[seat] -= 1
    public.owed -= 1


@kernel
def _end_turn(state: State) -> None:
    public = state.public
    public.turns += 1
    if is_vodka(state.private[public.turn].hand, public.rules):
        _declare(state)
    else:
        _start_turn(state, left_of(public, public.turn))


@kernel
def _start_turn(state: State, seat: int) -> None:
    public = state.public
    public.turn, public.phase = seat, Phase.TAKE
    smallest = public.hand_size[0]
    for other in range(1, public.players):
        smallest = min(smallest, public.hand_size[other])
    if (
        public.turns >= public.rules.max_turns
        or public.talon_size + public.pile_size == 0
        or smallest > largest_vodka(public.rules)
    ):
        public.turn, public.ending = OVER, Ending.CAPPED
    elif public.talon_size == 0 and public.pile_size > public.rules.pile:
        _reshuffle(state)


@kernel
def _reshuffle(state: State) -> None:
    public, hidden = state.public, state.hidden
    gathered = public.pile_size - public.rules.pile
    face_up = 0
    for place in range(public.pile_size):
        card, face_down = public.pile[place], hidden.pile[min(place, len(hidden.pile) - 1)]
        public.pile[place] = 0
        if place >= gathered:
            public.pile[place - gathered] = card
            if card == NO_CARD:
                hidden.pile[place - gathered] = face_down
        elif card == NO_CARD:
            hidden.talon |= 1 << face_down
        else:
            face_up |= 1 << card
    # With face-down cards in it, the new talon cannot be told from the cards never seen.
    if not hidden.talon:
        _age_lots(public)
    hidden.talon |= face_up
    public.lots[0] |= face_up
    public.pile_size, public.talon_size = public.rules.pile, gathered
    public.shuffles += 1


@inlined
def _age_lots(public: Public) -> None:
    """Make room in `lots` for a new reshuffle, by merging the two oldest."""
    for lot in range(LOTS - 1, 0, -1):
        public.lots[lot] |= public.lots[lot - 1]
        public.lots[lot - 1] = 0
        for seat in range(public.players):
            public.blind[seat, lot] += public.blind[seat, lot - 1]
            public.blind[seat, lot - 1] = 0


@kernel
def _declare(state: State) -> None:
    public, declarer = state.public, state.public.turn
    vodka = state.private[declarer].hand
    public.score[declarer] = public.rules.bonus
    for seat in range(public.players):
        if seat != declarer:
            hand = state.private[seat].hand
            public.laid_off[seat] = best_layoff(hand, vodka, public.rules)
            public.counts[seat] = count(hand ^ public.laid_off[seat], public.rules)
            public.score[declarer] += public.counts[seat]
            if public.rules.layoff == Layoff.CUMULATIVE:
                vodka |= public.laid_off[seat]
    public.declarer, public.turn = declarer, OVER


@kernel
def result(state: State, seat: int, facts: Facts) -> None:
    public = state.public
    facts.turns = (public.turns - seat + public.players - 1) // public.players
    facts.declared = public.declarer == seat
    facts.first_turn_vodka = public.declarer == seat and public.turns <= public.players
    facts.piles_taken = public.piles_taken[seat]
    facts.laid_off = bits.size(public.laid_off[seat])
    facts.paid = public.counts[seat]
    facts.final_size = public.hand_size[seat]
    facts.reshuffles = public.shuffles
