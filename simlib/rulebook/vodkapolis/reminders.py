"""The rules in a few fixed words. A change to the rules needs a change here too."""

from simlib.authoring import Reminders
from simlib.rulebook.vodkapolis.state import Rules


def _lines(rules: Rules) -> list[tuple[str, str]]:
    wilds = ("?, black and blob stand for anything.", "There are none.")[bool(rules.variant)]
    prized = "?, black and blob" if rules.variant == 2 else "4, blue and square"
    return [
        ("A card", "It has a number, a colour and a suit. Its letter is the colour: k is black."),
        (
            "A meld",
            "Three to five cards that match in two of those. A triple matches in all three.",
        ),
        ("Wilds", wilds),
        ("A turn", "Draw, or take from the chain. Lay or add cards if you wish. Discard."),
        ("Prized values", f"{prized}."),
        ("Each card laid", "Earns 5, and 5 more for each prized value. In a triple, 10 more."),
        ("Each card left", "Costs 5, and 5 more for each prized or wild value."),
        ("The match", f"It ends when somebody leads alone with {rules.target} or more."),
    ]


REMINDERS = Reminders(
    _lines,
    in_brief="You draw or take from a chain of discards, and lay melds of cards that match in two "
    "of number, colour and suit. Cards laid earn points, and those still in your hand "
    "when somebody goes out cost them.",
)
