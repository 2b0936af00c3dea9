"""Fizzbin's table: the stack, and a pile for each player."""

from simlib.authoring import Scene, TableView, Zone, plural
from simlib.rulebook.fizzbin.reminders import luck

_DEEPEST = 3  # cards that are shown of a pile
_PROMPTS = {
    "draw": "Draw from the stack, or take the top card of a pile.",
    "give-back": "That card is unlucky: put it on a pile.",
    "discard": "Choose a card to discard.",
    "place": "Choose a pile for your discard.",
}


def scene(table: TableView) -> Scene:
    public = table.public
    found = table.seat_players(public.hand_size, public.known)
    zones = [table.stack("Stack", public.stack_size, ["draw"])]
    for number in range(public.players):
        size, name = public.pile_size[number], f"pile {number + 1}"
        cards = table.cards(public.piles[number, :size][-_DEEPEST:])
        moves = [f"take {name}", f"put on {name}"]
        zones.append(Zone(name.capitalize(), "stack", cards, plural(size, "card"), moves))
    if public.loose >= 0:
        zones.append(Zone("To be put down", "row", table.cards([public.loose])))
    found.rows = [zones]
    found.facts = list(zip(("Lucky", "Unlucky"), luck(table.setup.rules), strict=True))
    if public.kronk >= 0:
        found.seats[public.kronk].badges.append("drew the Kronk")
    found.prompt = _PROMPTS.get(table.phase, "")
    if table.phase == "draw" and not public.stack_size:
        found.prompt = "The stack is empty. End the hand, or take the top card of a pile."
    found.remark = "".join(f"Your hand is: {one.item}." for one in table.score_items())
    return found
