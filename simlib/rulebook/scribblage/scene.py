"""The table of Scribblage and of cribbage: the count, the crib and the peg board."""

from simlib.authoring import PegLane, Scene, ShownCard, TableView, Zone, plural, wide
from simlib.rulebook.scribblage.state import Call

_PROMPTS = {
    "call": "Call Scribblage with a card that matches an up card, or pass.",
    "demand": "Demand one of the cards that were shown, or pass.",
    "lead": "Lead a card.",
}


def _count(table: TableView) -> Zone:
    """This count's cards, or the last one's until a card is led."""
    plays = [one for one in table.past if one.move.verb == "play"]
    first = max((at for at, one in enumerate(plays) if not one.before.count), default=0)
    is_spent = not table.public.count
    cards = [
        ShownCard(one.move.card, table.names[one.before.turn], is_spent) for one in plays[first:]
    ]
    return Zone(f"Count: {table.public.count}", "row", cards)


def scene(table: TableView) -> Scene:
    public, rules, names = table.public, table.setup.rules, table.names
    found = table.seat_players(public.hand_size, public.revealed & ~public.played)
    crib, up = ("crib", "Starter") if rules.fifteens else ("scribble", "Up cards")
    dealer = "your" if table.seat == public.players - 1 else f"{names[-1]}'s"
    given = sum(one.move.verb == "discard" for one in table.past)
    own = table.cards_in(table.private.discards)
    size = rules.kept if public.latest_up >= 0 else given
    cards = [ShownCard(None)] * int(size - len(own)) + own
    turned = sorted(wide.members(public.face_up), key=lambda card: card != public.first_up)
    found.rows = [
        [Zone(up, "row", table.cards(turned)), Zone(f"{dealer} {crib}".capitalize(), "fan", cards)]
    ]
    on_table = set()
    if public.shows:  # the cards have gone back to their players
        del found.rows[0][1]
    elif table.phase != "discard":
        found.rows[0].insert(1, count := _count(table))
        on_table = {card.name for card in count.cards}
    for seat, played in zip(found.seats, public.played, strict=False):
        if earlier := [card for card in table.cards_in(played) if card.name not in on_table]:
            seat.zones.append(
                Zone("Shows", "row", earlier) if public.shows else Zone("Played", "fan", earlier)
            )
    found.target = int(rules.target)
    for side in sorted(range(public.sides), key=lambda one: (one - table.seat) % public.sides):
        before = int(public.standing[side].total)
        found.lanes.append(
            PegLane(
                " and ".join(names[side :: public.sides]), before, before + int(public.score[side])
            )
        )
    found.prompt = _PROMPTS.get(table.phase, f"Play a card. The count is {public.count}.")
    if table.phase == "discard":
        owed = public.hand_size[table.seat] - rules.kept
        found.prompt = f"Give {plural(owed, 'card')} to {dealer} {crib}."
    elif table.phase == "call" and rules.call == Call.LATEST:
        found.prompt = "Call Scribblage with a card that matches the latest up card, or pass."
    elif public.demanded:
        found.prompt = "The dealer has demanded this card: play it."
    return found
