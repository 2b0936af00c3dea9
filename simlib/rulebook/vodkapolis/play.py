"""The flow of a hand and a match of Vodkapolis."""

from simlib.authoring import (
    MOST_SEATS,
    NO_CARD,
    OVER,
    Ending,
    Wide,
    add_to_totals,
    draw_many_wide,
    draw_wide,
    highest_total,
    inlined,
    kernel,
    left_of,
    wide,
)
from simlib.rulebook.vodkapolis.melds import (
    add_to_hand,
    fitting_cards,
    lines_through,
    makes_triple,
    remove_from_hand,
    set_hand,
    shared_lines,
)
from simlib.rulebook.vodkapolis.moves import legal
from simlib.rulebook.vodkapolis.scoring import earnings, pack_mask, penalty, wilds
from simlib.rulebook.vodkapolis.state import (
    FULL_MELD,
    NEW_MELD,
    Facts,
    Length,
    Move,
    Phase,
    Public,
    State,
)

__all__ = ["deal", "legal", "play", "result", "settle"]


@kernel
def deal(state: State) -> None:
    public, hidden, rules = state.public, state.hidden, state.public.rules
    pack = pack_mask(rules)
    for seat in range(public.players):
        hand = draw_many_wide(hidden.chance, pack, rules.hand_size)
        pack = wide.minus(pack, hand)
        set_hand(state.private[seat], hand, rules)
        state.private[seat].wilds_dealt = wide.size(wilds(hand, rules))
        public.hand_size[seat] = rules.hand_size
    card = draw_wide(hidden.chance, pack)
    public.chain[0], public.chain_size = card, 1
    wide.store(public.face_up, wide.single(card))
    wide.store(hidden.stock, wide.remove(pack, card))
    public.stock_size = wide.size(pack) - 1
    public.card = NO_CARD


@kernel
def play(state: State, move: int) -> None:
    public = state.public
    if public.phase == Phase.DRAW:
        if move == Move.STOCK:
            _draw(state)
        else:
            _take_chain_to(state, move)
    elif move == Move.MELD:
        public.phase = Phase.MELD
        if public.card != NO_CARD:
            _play_meld_card(state, public.card)
    elif move == Move.ADD:
        public.phase = Phase.ADD if public.card == NO_CARD else Phase.PLACE
    elif public.phase == Phase.ACT:
        _discard(state, move)
    elif public.phase == Phase.MELD:
        _play_meld_card(state, move)
    elif public.phase == Phase.ADD:
        public.known[public.turn, move >> 6] |= 1 << (move & 63)
        public.card, public.phase = move, Phase.PLACE
    else:
        _add_to_meld(state, move)


@inlined
def _mover(public: Public) -> int:
    """The seat to move, masked so that numba need not test it for a minus sign."""
    return public.turn & (MOST_SEATS - 1)


@inlined
def _draw(state: State) -> None:
    public = state.public
    hidden = state.hidden
    seat = _mover(state.public)
    card = draw_wide(hidden.chance, wide.load(hidden.stock))
    wide.store(hidden.stock, wide.remove(wide.load(hidden.stock), card))
    add_to_hand(state.private[seat], card, public.rules)
    public.stock_size -= 1
    public.hand_size[seat] += 1
    public.phase = Phase.ACT


@inlined
def _take_chain_to(state: State, card: int) -> None:
    public = state.public
    seat = _mover(state.public)
    taken = wide.EMPTY
    place, last = public.chain_size, NO_CARD
    while last != card:
        place = (place - 1) & 127
        last, public.chain[place] = public.chain[place], 0
        taken = wide.add(taken, last)
        add_to_hand(state.private[seat], last, public.rules)
    public.chain_size = place
    wide.store(public.known[seat], wide.union(wide.load(public.known[seat]), taken))
    depth = wide.size(taken)
    public.hand_size[seat] += depth
    public.chain_takes[seat] += 1
    public.chain_cards[seat] += depth
    public.deepest_take[seat] = max(public.deepest_take[seat], depth)
    public.card, public.phase = card, Phase.USE


@inlined
def _release_card(state: State, card: int) -> None:
    """Take a card from the mover's hand, to be laid or discarded."""
    public = state.public
    seat = _mover(state.public)
    remove_from_hand(state.private[seat], card, public.rules)
    wide.store(public.known[seat], wide.remove(wide.load(public.known[seat]), card))
    public.hand_size[seat] -= 1
    public.card = NO_CARD


@inlined
def _store_meld(public: Public, place: int, meld: Wide, shared: Wide) -> Wide:
    """Store a meld at `place`, and return the cards that would now fit it."""
    fits = fitting_cards(meld, shared, public.rules)
    wide.store(public.melds[place], meld)
    wide.store(public.fits[place], fits)
    return fits


@inlined
def _update_wanted(public: Public) -> None:
    wanted = wide.EMPTY
    for place in range(public.meld_count):
        wanted = wide.union(wanted, wide.load(public.fits[place]))
    wide.store(public.wanted, wanted)


@kernel
def set_meld(public: Public, place: int, meld: Wide) -> None:
    """Put a meld on the table, new or grown, and bring `fits` and `wanted` up to date."""
    _store_meld(public, place, meld, shared_lines(meld, FULL_MELD, public.rules))
    public.meld_count = max(public.meld_count, place + 1)
    _update_wanted(public)


@inlined
def _play_meld_card(state: State, card: int) -> None:
    """Lay the next card of a new meld, and score the meld once it has three."""
    public = state.public
    rules = state.public.rules
    seat = _mover(state.public)
    _release_card(state, card)
    meld = wide.add(wide.load(public.laying), card)
    if wide.size(meld) < NEW_MELD:
        wide.store(public.laying, meld)
        return
    shared = shared_lines(meld, NEW_MELD, rules)
    fits = _store_meld(public, public.meld_count, meld, shared)
    wide.store(public.wanted, wide.union(wide.load(public.wanted), fits))
    wide.store(public.laying, wide.EMPTY)
    public.owners[public.meld_count] = seat
    public.meld_count += 1
    public.rewards[seat] += earnings(meld, meld, makes_triple(shared), rules)
    public.triples[seat] += makes_triple(shared)
    public.phase = Phase.ACT


@inlined
def _add_to_meld(state: State, place: int) -> None:
    public = state.public
    rules = state.public.rules
    seat = _mover(state.public)
    card = public.card
    meld = wide.load(public.melds[place])
    before = shared_lines(meld, FULL_MELD - 1, rules)
    meld = wide.add(meld, card)
    shared = wide.common(before, lines_through(card, rules))
    _release_card(state, card)
    _store_meld(public, place, meld, shared)
    _update_wanted(public)
    public.rewards[seat] += earnings(wide.single(card), meld, makes_triple(shared), rules)
    public.added[seat] += 1
    public.added_to_others[seat] += public.owners[place] != seat
    public.triples_broken[seat] += makes_triple(before) != makes_triple(shared)
    public.phase = Phase.ACT


@inlined
def _discard(state: State, card: int) -> None:
    public = state.public
    _release_card(state, card)
    public.chain[public.chain_size] = card
    public.chain_size += 1
    public.turns += 1
    if public.hand_size[public.turn] == 0 or public.stock_size == 0:
        _score_hand(state)
    elif public.turns >= public.rules.max_turns:
        public.ending = Ending.CAPPED
        _score_hand(state)
    else:
        public.turn = left_of(public, public.turn)
        public.phase = Phase.DRAW


@kernel
def _score_hand(state: State) -> None:
    public = state.public
    for seat in range(public.players):
        public.penalties[seat] = penalty(wide.load(state.private[seat].hand), public.rules)
    least = public.penalties[0]  # whoever went out has the only penalty of 0
    for seat in range(1, public.players):
        least = min(least, public.penalties[seat])
    for seat in range(public.players):
        net = public.rewards[seat] - public.penalties[seat]
        banks = public.rules.length == Length.QUICK or public.penalties[seat] == least
        public.score[seat] = net if banks else min(0, net)
    public.turn = OVER


@kernel
def result(state: State, seat: int, facts: Facts) -> None:
    public = state.public
    last = (public.turns - 1) % public.players
    facts.turns = (public.turns - seat + public.players - 1) // public.players
    facts.went_out = public.hand_size[seat] == 0
    facts.stock_ran_out = public.stock_size == 0 and public.hand_size[last] > 0
    facts.reward, facts.penalty = public.rewards[seat], public.penalties[seat]
    for meld in range(public.meld_count):
        facts.melds += public.owners[meld] == seat
    facts.triples = public.triples[seat]
    facts.added = public.added[seat]
    facts.added_to_others = public.added_to_others[seat]
    facts.triples_broken = public.triples_broken[seat]
    facts.wilds_dealt = state.private[seat].wilds_dealt
    facts.chain_takes = public.chain_takes[seat]
    facts.chain_cards = public.chain_cards[seat]
    facts.deepest_take = public.deepest_take[seat]
    facts.final_size = public.hand_size[seat]


@kernel
def settle(state: State) -> bool:
    public = state.public
    add_to_totals(public)
    best = highest_total(public)
    leaders = 0
    for seat in range(public.players):
        leaders += public.standing[seat].total == best
    return best >= public.rules.target and leaders == 1
