"""Vodka's table: the talon, and the pile spread out."""

from simlib.authoring import Scene, TableView, Zone, plural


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
    spoilers = [
        f"a {one.item}, {one.cards}"
        for one in table.score_items()
        if one.item in ("run", "set", "flush")
    ]
    found.remark = (
        f"You hold {'; '.join(spoilers)}." if spoilers else "You hold no run, set or flush."
    )
    return found
