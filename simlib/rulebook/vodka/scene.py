"""Vodka's table: the talon, and the pile spread out."""

from simlib.authoring import Scene, TableView, Zone, bits, plural, written
from simlib.rulebook.vodka.valuation import combinations


def scene(table: TableView) -> Scene:
    public = table.public
    found = table.seat_players(public.hand_size, public.known)
    pile = public.pile[: public.pile_size]
    spread = Zone("Pile", "fan", table.cards(pile), "top card on the right")
    found.rows = [[table.stack("Talon", public.talon_size), spread]]
    for seat, laid in zip(found.seats, public.laid_off, strict=False):
        seat.zones += [Zone("Laid off", "fan", table.cards_in(laid))] if laid else []
    found.prompt = "Draw from the talon, or take from the top of the pile."
    if table.phase == "discard":
        found.prompt = f"Choose {plural(public.owed, 'card')} to discard."
    kept = bits.mask_of(table.hand) & ~public.laid_off[table.seat]
    spoilers = [
        f"a {kind}, {written(cards)}" for kind, cards in combinations(kept, table.setup.rules)
    ]
    held = "; ".join(spoilers) or "no run, set or flush"
    found.remark = (
        f"{'After laying off, you' if public.laid_off[table.seat] else 'You'} hold {held}."
    )
    return found
