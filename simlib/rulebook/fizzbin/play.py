"""The flow of a hand and a match of Fizzbin."""

from simlib.authoring import (
    FULL_PACK,
    NO_CARD,
    OVER,
    Ending,
    Wide,
    bits,
    draw,
    inlined,
    kernel,
    right_of,
)
from simlib.rulebook.fizzbin.scoring import (
    PLAIN,
    class_of,
    lucky_cards,
    showdown_point,
    strength,
    unlucky_cards,
)
from simlib.rulebook.fizzbin.state import (
    NOBODY,
    SEATS,
    Dealing,
    Facts,
    Move,
    Phase,
    Private,
    Public,
    Rules,
    State,
)


@inlined
def cards_dealt(rules: Rules, players: int, seat: int) -> int:
    if rules.deal == Dealing.KIRK:
        return 7 if seat == players - 2 else 6
    return 7 if seat == 0 or seat == players - 1 else 6


@inlined
def initial_stack_size(rules: Rules, players: int) -> int:
    """How many cards the deal leaves in the stack."""
    cards = 52 - players
    for seat in range(players):
        cards -= cards_dealt(rules, players, seat)
    return cards


@inlined
def turns_had(public: Public, seat: int) -> int:
    """How many of the finished turns were a seat's. Play runs counter-clockwise from seat 0."""
    waited = public.players - seat if seat else 0
    return (public.turns - waited + public.players - 1) // public.players


@inlined
def shows_second_card(rules: Rules, players: int, seat: int) -> bool:
    if rules.tuesday:
        return False
    return rules.deal == Dealing.KIRK or cards_dealt(rules, players, seat) == 7


@kernel
def deal(state: State) -> None:
    public, hidden, rules = state.public, state.hidden, state.public.rules
    pack = FULL_PACK
    for seat in range(public.players):
        private = state.private[seat]
        public.hand_size[seat] = cards_dealt(rules, public.players, seat)
        for place in range(public.hand_size[seat]):
            card = draw(hidden.chance, pack)
            pack ^= 1 << card
            private.hand |= 1 << card
            if place == 1 and shows_second_card(rules, public.players, seat):
                public.known[seat] = 1 << card
        public.face_up[0] |= public.known[seat]
        private.dealt_class = class_of(private.hand, rules)
    for pile in range(SEATS):
        for place in range(52):
            public.piles[pile, place] = NO_CARD
    for pile in range(public.players):
        card = draw(hidden.chance, pack)
        pack ^= 1 << card
        public.piles[pile, 0], public.pile_size[pile] = card, 1
        public.face_up[0] |= 1 << card
    hidden.stack, public.stack_size = pack, bits.size(pack)
    public.loose, public.kronk, public.ender = NO_CARD, NOBODY, NOBODY


@inlined
def top_card(public: Public, pile: int) -> int:
    """The top card of a pile, or -1 if it is empty."""
    return public.piles[pile, max(public.pile_size[pile] - 1, 0)]


@kernel
def legal(public: Public, private: Private) -> Wide:
    if public.phase == Phase.DISCARD:
        return private.hand & ~public.taken, 0
    if public.phase != Phase.DRAW:
        return (1 << public.players) - 1 << Move.PILE, 0
    moves = 1 << Move.STACK
    for pile in range(SEATS):
        moves |= (public.pile_size[pile] > 0) << Move.PILE + pile
    return moves, 0


@kernel
def play(state: State, move: int) -> None:
    public = state.public
    if public.phase == Phase.DISCARD:
        _discard(state, move)
    elif public.phase != Phase.DRAW:
        _put_on_pile(state, move - Move.PILE)
    elif move != Move.STACK:
        _receive(state, _lift_from_pile(public, move - Move.PILE), True)
    elif public.stack_size:
        _receive(state, _lift_from_stack(state), False)
    else:
        public.ender = public.turn
        public.turns += 1
        _show_down(state)


@inlined
def _lift_from_pile(public: Public, pile: int) -> int:
    public.pile_size[pile] -= 1
    card = public.piles[pile, public.pile_size[pile]]
    public.piles[pile, public.pile_size[pile]] = NO_CARD
    return card


@inlined
def _lift_from_stack(state: State) -> int:
    public, hidden = state.public, state.hidden
    card = draw(hidden.chance, hidden.stack)
    hidden.stack ^= 1 << card
    public.stack_size -= 1
    if public.stack_size == 0:
        public.kronk = public.turn
    return card


@inlined
def _receive(state: State, card: int, from_pile: bool) -> None:
    """Give the mover the card that he drew, and go on as it is unlucky, lucky or plain."""
    public, seat = state.public, state.public.turn
    if bits.has(unlucky_cards(public.rules), card):
        public.unlucky_draws[seat] += 1
        public.loose, public.phase = card, Phase.GIVE_BACK
        return
    lucky = bits.has(lucky_cards(public.rules), card)
    state.private[seat].hand |= 1 << card
    public.hand_size[seat] += 1
    public.lucky_draws[seat] += lucky
    if from_pile:
        public.known[seat] |= 1 << card
        public.taken |= 1 << card
    else:  # the table sees only whether he draws again
        public.blind_lucky[seat] += lucky
        public.blind_plain[seat] += not lucky
    if not lucky:
        _end_drawing(state)


@inlined
def _end_drawing(state: State) -> None:
    public = state.public
    if state.private[public.turn].hand & ~public.taken:
        public.phase = Phase.DISCARD
    else:
        _end_turn(state)


@inlined
def _discard(state: State, card: int) -> None:
    public, seat = state.public, state.public.turn
    unseen = 1 << card & ~public.known[seat]
    # It may be a card that he was known to have drawn, so one fewer of its kind is certain.
    was_lucky, was_plain = unseen & lucky_cards(public.rules) != 0, unseen & PLAIN != 0
    public.blind_lucky[seat] = max(public.blind_lucky[seat] - was_lucky, 0)
    public.blind_plain[seat] = max(public.blind_plain[seat] - was_plain, 0)
    public.known[seat] &= ~(1 << card)
    state.private[seat].hand ^= 1 << card
    public.hand_size[seat] -= 1
    public.loose, public.phase = card, Phase.PLACE


@inlined
def _put_on_pile(state: State, pile: int) -> None:
    public = state.public
    public.piles[pile, public.pile_size[pile]] = public.loose
    public.pile_size[pile] += 1
    public.loose = NO_CARD
    if public.phase == Phase.GIVE_BACK:
        _end_drawing(state)
    else:
        _end_turn(state)


@inlined
def _end_turn(state: State) -> None:
    public = state.public
    public.turns += 1
    public.turn = right_of(public, public.turn)
    public.phase = Phase.DRAW
    public.taken = 0
    if public.turns >= public.rules.max_turns:
        public.ending = Ending.CAPPED
        _show_down(state)


@kernel
def _show_down(state: State) -> None:
    public = state.public
    strengths = 0  # a byte a seat
    for seat in range(public.players):
        own = strength(state.private[seat].hand, public.rules)
        strengths |= own << 8 * seat
        for other in range(seat):
            point = showdown_point(own, strengths >> 8 * other & 255)
            public.score[seat] += point
            public.score[other] -= point
    if public.rules.kronk_bonus and public.kronk != NOBODY:
        for seat in range(public.players):
            public.score[seat] -= public.rules.kronk_bonus
        public.score[public.kronk] += public.players * public.rules.kronk_bonus
    public.turn = OVER


@kernel
def result(state: State, seat: int, facts: Facts) -> None:
    public, private = state.public, state.private[seat]
    facts.dealt_class = private.dealt_class
    facts.final_class = class_of(private.hand, public.rules)
    facts.turns = turns_had(public, seat)
    facts.final_size = public.hand_size[seat]
    facts.lucky_draws = public.lucky_draws[seat]
    facts.unlucky_draws = public.unlucky_draws[seat]
    facts.drew_kronk = public.kronk == seat
    facts.ended_hand = public.ender == seat
