"""The flow of a hand of Avinas."""

from simlib.authoring import OVER, Ending, Wide, bits, inlined, kernel
from simlib.rulebook.avinas.dealing import deal, name_trumps
from simlib.rulebook.avinas.match_score import match_result, settle
from simlib.rulebook.avinas.scoring import (
    ACES,
    CARDS,
    ENOUGH_POINTS,
    TENS,
    beaters_of,
    biddable_cards,
    card_points,
    highest_true_bid,
    pips_for,
    rams_for,
    suit_cards_of,
)
from simlib.rulebook.avinas.state import (
    DEALER,
    HAND_SIZE,
    NO_TRUMP,
    NOBODY,
    Contract,
    Facts,
    Kind,
    Move,
    Phase,
    Private,
    Public,
    Signal,
    State,
    partner_of,
    seat_after,
    side_of,
)

__all__ = ["deal", "legal", "match_result", "play", "result", "settle"]


@kernel
def legal(public: Public, private: Private) -> Wide:
    hand = private.hand
    if public.phase <= Phase.FACE_DOWN:
        following = hand & public.follow
        may_hide = (public.phase == Phase.LEAD) & (public.follow != 0)
        return following if following else hand | may_hide << Move.FACE_DOWN, 0
    if public.phase == Phase.STOP:
        return 1 << Move.STOP | 1 << Move.PLAY_ON, 0
    if public.phase <= Phase.KNOCK_BACK:
        return 1 << Move.PASS | 1 << Move.KNOCK, 0
    if public.phase == Phase.BID:
        most = HAND_SIZE if public.rules.false_bids else highest_true_bid(hand, public.rules)
        return 1 << Move.PASS, ((2 << most) - 1) & -(2 << public.high_bid)
    suits = 0
    for suit in range(4):
        suits |= (bits.size(hand & biddable_cards(suit, public.rules)) >= public.high_bid) << suit
    return suits << Move.NAME if suits else 1 << Move.ADMIT, 0


@kernel
def play(state: State, move: int) -> None:
    public = state.public
    if public.phase <= Phase.LEAD:
        if move == Move.FACE_DOWN:  # the turn goes on, with the choice of card
            public.phase, public.hider = Phase.FACE_DOWN, public.turn
            public.lacks[public.turn] |= public.trumps
            return
        _play_card(state, move)
    elif public.phase == Phase.KNOCK or public.phase == Phase.KNOCK_BACK:
        _knock_or_pass(public, move)
    elif public.phase == Phase.BID:
        _bid_or_pass(public, move)
    elif public.phase == Phase.FACE_DOWN:
        _lead_face_down(state, move)
    elif move == Move.STOP or move == Move.ADMIT:
        _score_hand(public)
    elif move == Move.PLAY_ON:
        public.turn, public.phase = public.leader, Phase.LEAD
    else:
        name_trumps(public, move - Move.NAME)
        _start_play(public)
    public.turns += 1
    if public.turns >= public.rules.max_turns and public.turn != OVER:
        public.turn, public.ending = OVER, Ending.CAPPED


@inlined
def _knock_or_pass(public: Public, move: int) -> None:
    seat = public.turn
    first_defender = seat_after(public.declarer)
    knocked = int(move == Move.KNOCK)
    public.knocks += knocked
    public.knockers |= knocked << seat
    challenged = knocked & (public.phase == Phase.KNOCK)
    left_to_partner = (1 - knocked) & ((seat == public.declarer) | (seat == first_defender))
    if challenged | left_to_partner:
        public.turn = first_defender if challenged else partner_of(seat)
        public.phase += challenged  # to KNOCK_BACK
    else:
        _start_play(public)


@inlined
def _bid_or_pass(public: Public, move: int) -> None:
    seat = public.turn
    public.bids[seat] = bid = max(move - Move.BID, 0)
    public.declarer = seat if bid else public.declarer
    public.high_bid = max(public.high_bid, bid)
    if seat != DEALER:
        public.turn = seat_after(seat)
    elif public.high_bid:
        public.turn, public.phase = public.declarer, Phase.NAME
    else:
        public.turn, public.ending = OVER, Ending.PASSED


@inlined
def _start_play(public: Public) -> None:
    public.turn = public.leader = public.declarer
    public.phase, public.follow, public.beaters = Phase.LEAD, public.trumps, CARDS


@inlined
def _play_card(state: State, card: int) -> None:
    # `& 3` changes nothing, but spares each index its test for a negative number.
    public, seat, trump = state.public, state.public.turn & 3, state.public.trump & 3
    state.private[seat].hand ^= 1 << card
    public.played[seat] |= 1 << card
    public.trick |= 1 << card
    # Masks, not branches: nothing predicts who follows suit or who is winning.
    public.lacks[seat] |= public.follow & (public.follow >> card & 1) - 1
    public.follow |= suit_cards_of(card, trump) & -int(public.follow == 0)
    wins = -(public.beaters >> card & 1)
    public.winning ^= (public.winning ^ seat) & wins
    public.beaters ^= (public.beaters ^ beaters_of(card, trump)) & wins
    public.turn = seat_after(seat)
    public.phase = Phase.FOLLOW
    if public.turn == public.leader:
        _end_trick(state)


@inlined
def signal_for(face_down: int) -> int:
    """The `Signal` that tells a partner about the card led face down."""
    return Signal.ACE_OR_TEN.value if face_down & (ACES | TENS) else Signal.LOW.value


@inlined
def _lead_face_down(state: State, card: int) -> None:
    public, seat = state.public, state.public.turn
    state.private[seat].hand ^= 1 << card
    state.private[seat].face_down = 1 << card
    state.private[partner_of(seat)].signal = signal_for(1 << card)
    # The others hold at least ten trumps and must play them, so the hidden card never matters.
    public.winning, public.beaters = seat, public.trumps
    public.turn = seat_after(seat)
    public.phase = Phase.FOLLOW


@inlined
def _end_trick(state: State) -> None:
    public, leader, winner = state.public, state.public.leader & 3, state.public.winning
    turned = state.private[leader].face_down
    if turned:
        public.played[leader] |= turned
        state.private[leader].face_down = state.private[partner_of(leader)].signal = 0
    public.points[side_of(winner)] += card_points(public.trick | turned)
    public.tricks[side_of(winner)] += 1
    public.tricks_played += 1
    public.leader, public.trick, public.beaters = winner, 0, CARDS
    public.follow = public.trumps if public.tricks_played == 1 else 0
    knock_failed = (public.knocks != 0) & (side_of(winner) != side_of(public.declarer))
    if knock_failed | (public.tricks_played == HAND_SIZE):
        _score_hand(public)
    elif public.sevens == 0 and public.rules.stopping:
        public.turn, public.phase = public.declarer, Phase.STOP
    else:
        public.turn, public.phase = winner, Phase.LEAD


@inlined
def is_made(public: Public) -> bool:
    """Whether the declarers have made their contract."""
    side = side_of(public.declarer)
    if public.knocks:
        return public.tricks[side] == HAND_SIZE
    return public.points[side] >= ENOUGH_POINTS


@inlined
def _score_hand(public: Public) -> None:
    made = is_made(public)
    losers = side_of(public.declarer) ^ made
    rams = rams_for(made, public.sevens, public.knocks)
    penalty = rams if public.sevens else pips_for(made, public.points[losers])
    public.score[losers] = public.score[partner_of(losers)] = -penalty
    public.score[losers ^ 1] = public.score[partner_of(losers ^ 1)] = penalty
    public.turn = OVER


@kernel
def result(state: State, seat: int, facts: Facts) -> None:
    seat &= 3  # as in `_play_card`
    public = state.public
    private = state.private[seat]
    side = side_of(seat)
    declared, finished = public.declarer != NOBODY, public.ending == Ending.PLAYED
    declarer = public.declarer == seat
    declaring = declared & (side_of(public.declarer) == side)
    knocked = bits.has(public.knockers, seat)
    penalty = max(-public.score[seat], 0)
    made = finished & (declaring == (penalty == 0))
    facts.kind = Kind.SEVENS.value if public.sevens else Kind.NO_SEVENS.value
    facts.sevens = public.sevens
    facts.contract = (Contract.POINTS + public.knocks) * declared
    facts.bid = max(public.bids[seat], 0)
    facts.declarer, facts.declaring, facts.made = declarer, declaring, made
    facts.trumps_held = bits.size((private.hand | public.played[seat]) & public.trumps)
    facts.knocked, facts.knocked_back = knocked & declaring, knocked & (not declaring)
    facts.knock_made = knocked & declaring & made
    facts.false_bid = finished & declarer & (public.trump == NO_TRUMP)
    facts.stopped = finished & declarer & (public.phase == Phase.STOP)
    facts.led_face_down = public.hider == seat
    facts.card_points, facts.tricks = public.points[side], public.tricks[side]
    facts.rams, facts.pips = penalty * (public.sevens != 0), penalty * (public.sevens == 0)
