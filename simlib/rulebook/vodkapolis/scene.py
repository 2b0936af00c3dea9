"""Vodkapolis's table: the stock, the chain and the melds."""

from simlib.authoring import Scene, TableView, Zone

_PROMPTS = {
    "draw": "Draw from the stock, or take a card of the chain that can go down at once.",
    "use": "That card must go down now: in a new meld, or added to one.",
    "act": "Lay a meld or add to one, if you can and wish to. Then choose a card to discard.",
    "meld": "Choose the cards of your new meld.",
    "add": "Choose the card to add.",
    "place": "Choose the meld to add it to.",
}


def scene(table: TableView) -> Scene:
    public = table.public
    found = table.seat_players(public.hand_size, public.known)
    chain = Zone(
        "Chain", "fan", table.cards(public.chain[: public.chain_size]), "newest on the right"
    )
    chain.offers_cards = table.phase == "draw"
    melds = [
        Zone(
            f"Meld {at + 1}",
            "fan",
            table.cards_in(public.melds[at]),
            table.names[public.owners[at]],
            [f"to meld {at + 1}"],
        )
        for at in range(public.meld_count)
    ]
    if public.laying.any():
        melds.append(Zone("New meld", "fan", table.cards_in(public.laying)))
    found.rows = [[table.stack("Stock", public.stock_size, ["draw"]), chain], melds]
    for seat, earned in zip(found.seats, public.rewards, strict=False):
        seat.badges += [f"earned {earned}"] * bool(earned)
    found.prompt = _PROMPTS.get(table.phase, "")
    return found
