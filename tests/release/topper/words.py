from simlib.authoring import NO_CARD, STANDARD, Item, Valuation, bits, who


def move_name(public, card):
    return f"play {STANDARD.names[card]}"


def opening(state):
    hands = [STANDARD.write(bits.members(private.hand)) for private in state.private]
    return [f"{who(seat)} holds {hand}" for seat, hand in enumerate(hands)]


def narrate(before, card, after):
    return [f"{who(before.public.turn)} plays {STANDARD.names[card]}"]


def places(state):
    masks = [*state.private["hand"], state.public.played, state.hidden.stock]
    return [card for mask in masks for card in bits.members(mask)]


def seen(public, private):
    return set(bits.members(public.played | private.hand))


def is_secret(public, move):
    return False


def score(rules, cards):
    kings = [card for card in STANDARD.read(cards) if card >= 48]
    return Valuation([Item("kings", STANDARD.write(kings), len(kings))], len(kings))


UP = "led"
KEYS = {
    "hand": "Your cards",
    "led": "The card led to this trick",
    "played": "The cards of earlier tricks",
    "scores": "The match score, by seat",
}


def read(state, sheet):
    public = state.public
    sheet.need("hand")
    sheet.totals(public, 0, public.rules.target - 1)
    hand, led, played = (sheet.cards(key) for key in ("hand", "led", "played"))
    due = public.rules.hand_size - len(played) / 2
    if sheet.turn != sheet.seat or len(led) > 1 or not 0 < len(hand) == due:
        raise sheet.refuse("hand", f"it must be your turn, with {due:g} cards in hand")
    state.private[sheet.seat].hand = bits.mask_of(hand)
    public.led = led[0] if led else NO_CARD
    public.played, public.turns = bits.mask_of(played + led), len(played + led)
