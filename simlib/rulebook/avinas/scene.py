"""Avinas's table: the trick, the trumps and the contract."""

from simlib.authoring import Scene, SeenMove, ShownCard, TableView, Zone, bits, plural
from simlib.rulebook.avinas.scoring import suits_in_order
from simlib.rulebook.avinas.state import HAND_SIZE, SEATS, Bid, Signal
from simlib.rulebook.avinas.valuation import SUIT_NAMES

_PROMPTS = {
    "follow": "Play a card. Follow suit if you can.",
    "lead": "Lead a card.",
    "face-down": "Choose the card to lead face down.",
    "stop": "Stop the play now, or play on?",
    "knock": "Knock, promising every trick, or pass.",
    "knock-back": "Knock back, doubling the stake again, or pass.",
    "bid": "Bid how many cards you hold of one suit, or pass.",
    "name": "Name your trumps.",
}


def _cards_played(table: TableView) -> list[SeenMove]:
    return [one for one in table.past if one.move.card]


def _trick(table: TableView) -> Zone:
    """A finished trick lies there until the next card is led."""
    public = table.public
    plays = _cards_played(table)
    latest = plays[max(len(plays) - 1, 0) // SEATS * SEATS :]
    cards = []
    for one in latest:
        name = one.move.card
        if one.move.is_unseen:  # it is turned when the trick is complete
            turned = table.cards_in(
                public.played[one.before.turn] & ~one.before.played[one.before.turn]
            )
            name = turned[0].name if turned else None
        cards.append(ShownCard(name, table.names[one.before.turn]))
    note = f"{table.names[public.leader]} wins it" if len(latest) == SEATS else ""
    return Zone("Trick", "trick", cards, note)


def _in_order(table: TableView) -> list[ShownCard]:
    """Trumps first, from the top. With none named, suit by suit."""
    public = table.public
    order = [card for suit in suits_in_order(max(public.trump, 0)) for card in suit]
    if public.trump < 0:
        order.sort(key=lambda card: (card % 4, -((card // 4 - 1) % 13)))
    held = [card for card in order if card in table.hand]
    cards = table.cards(held)
    for card, number in zip(cards, held, strict=True):
        card.tag = "trump" * (number in bits.members(public.trumps))
    return cards


def scene(table: TableView) -> Scene:
    public, private = table.public, table.private
    own = table.seat % 2
    movers = [one.before.turn for one in _cards_played(table)]
    known = public.shown.copy()
    known[table.seat ^ 2] |= private.glimpsed
    found = table.seat_players(
        [HAND_SIZE - movers.count(seat) for seat in range(SEATS)], known & ~public.played
    )
    found.seats[table.seat].hand = _in_order(table)
    for number, seat in enumerate(found.seats):
        bid = public.bids[number]
        seat.badges += ["declarer"] * bool(number == public.declarer and public.trump >= 0)
        seat.badges += ["knocked"] * int(public.knockers >> number & 1)
        seat.badges += [f"bid {bid}" if bid else "passed"] * bool(bid >= 0)
    found.rows = [[_trick(table)]]
    found.facts = [
        ("Trumps", SUIT_NAMES[public.trump] if public.trump >= 0 else "not named"),
        ("Played for", f"rams ({plural(public.sevens, 'seven')})" if public.sevens else "pips"),
        ("Your side", f"{public.points[own]} in {plural(public.tricks[own], 'trick')}"),
        ("Theirs", f"{public.points[1 - own]} in {plural(public.tricks[1 - own], 'trick')}"),
    ]
    if public.trump >= 0:
        need = "every trick" if public.knocks else "61 points"
        found.facts.insert(2, ("You need" if public.declarer % 2 == own else "They need", need))
    if public.in_match:
        found.facts += [
            ("You have", found.seats[own].score),
            ("They have", found.seats[1 - own].score),
        ]
    for seat in found.seats:
        seat.score = ""
    found.prompt = _PROMPTS.get(table.phase, "")
    if table.phase == "bid" and table.setup.rules.bid == Bid.TRUMPS:
        found.prompt = "Bid how many trumps you would hold, with every queen and jack, or pass."
    if public.tricks_played < 2 and table.phase in ("lead", "follow"):
        found.prompt = "The first two tricks are trump tricks: play a trump if you can."
    if private.signal:
        high = private.signal == Signal.ACE_OR_TEN
        found.remark = f"Your partner signals {'an ace or ten' if high else 'a low card'}."
    return found
