from simlib.authoring import (
    FULL_PACK, NO_CARD, OVER, BaseFacts, BaseHidden, BaseMatchFacts, BasePrivate, BasePublic,
    BaseRules, BaseStanding, Ending, Layout, amount, bits, chance_from_totals, draw_many, field,
    kernel, lead, number, rank_of,
)  # fmt: skip


class Rules(BaseRules):
    hand_size: int = number(5, 1, 20, "Cards dealt to each player")
    target: int = number(11, 1, 500, "The total that wins the match")


class Standing(BaseStanding):
    total: int = field("Tricks taken in earlier hands")


class Public(BasePublic):
    led: int = field("The card led to this trick, or -1")
    played: int = field("Every card played so far")


class Private(BasePrivate):
    hand: int = field("Your cards")


class Hidden(BaseHidden):
    stock: int = field("The cards not dealt")


class Facts(BaseFacts):
    margin: int = amount("The player's tricks less the opponent's")


LAYOUT = Layout("topper", 2, Rules, Standing, Public, Private, Hidden, Facts, BaseMatchFacts)


@kernel
def deal(state):
    state.hidden.stock, state.public.led = FULL_PACK, NO_CARD
    for seat in range(2):
        hand = draw_many(state.hidden.chance, state.hidden.stock, state.public.rules.hand_size)
        state.private[seat].hand = hand
        state.hidden.stock ^= hand


@kernel
def legal(public, private):
    return private.hand, 0


@kernel
def play(state, card):
    public, seat = state.public, state.public.turn
    state.private[seat].hand ^= 1 << card
    public.played |= 1 << card
    public.turns += 1
    if public.led == NO_CARD:
        public.led, public.turn = card, 1 - seat
    else:
        public.turn = seat if rank_of(card) > rank_of(public.led) else 1 - seat
        public.score[public.turn] += 1
        public.led = NO_CARD
    if public.turns == 2 * public.rules.hand_size:
        public.turn = OVER
    elif public.turns == public.rules.max_turns:
        public.turn, public.ending = OVER, Ending.CAPPED


@kernel
def held(state, seat):
    return state.private[seat].hand, 0


@kernel
def result(state, seat, facts):
    facts.margin = state.public.score[seat] - state.public.score[1 - seat]


@kernel
def settle(state):
    public = state.public
    for seat in range(2):
        public.standing[seat].total += public.score[seat]
    return max(public.standing[0].total, public.standing[1].total) >= public.rules.target


@kernel
def match_result(state, seat, facts):
    facts.score = state.public.standing[seat].total
    return facts.score


# What `search` needs: a deal that fits one seat's view, and what a finished hand was worth.
@kernel
def imagine(state, seat):
    public, own = state.public, state.private[seat].hand
    unseen = FULL_PACK & ~public.played & ~own
    theirs = 2 * public.rules.hand_size - public.turns - bits.size(own)
    state.private[1 - seat].hand = draw_many(state.hidden.chance, unseen, theirs)
    state.hidden.stock = unseen ^ state.private[1 - seat].hand
    return True


@kernel
def worth(state, seat):
    return lead(state.public, seat)


@kernel
def prospects(state, seat):
    return chance_from_totals(state.public, seat, 2.0, 2.5)  # hands to go, and a hand's spread


@kernel
def greedy(public, private, moves, mind):
    """Win as cheaply as possible, or else throw the lowest card."""
    winners = private.hand & -1 << 4 * (rank_of(public.led) + 1)
    return bits.lowest(winners or private.hand)


# For `odds`: what is counted, in words, and which outcome a hand as dealt has.
ODDS_HEADING = "whether a hand of {cards} holds a king"
ODDS_LABELS = {"king": "at least one king", "no-king": "no king"}


@kernel
def outcome(rules, hand, up, crib):
    return int(hand[0] >> 48 == 0)
