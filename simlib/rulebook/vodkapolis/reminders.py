"""The rules in a few fixed words. A change to the rules needs a change here too."""

from simlib.authoring import Reminders
from simlib.rulebook.vodkapolis.state import Length, Rules, Variant, WildsScore


def _lines(rules: Rules) -> list[tuple[str, str]]:
    wilds = ("?, black and blob stand for anything.", "There are none.")[bool(rules.variant)]
    prized = "?, black and blob" if rules.variant == Variant.HARD else "4, blue and square"
    has_wilds = rules.variant == Variant.WILD
    if has_wilds and rules.wilds_score == WildsScore.REPRESENTED:
        prized += ", and a wild that stands for one of them in its meld"
    costly = "prized or wild value" if has_wilds else "prized value"
    if rules.variant == Variant.SQUARES:
        wilds = "There are none: the pack has no ?, black or blob."
    banking = "Only whoever goes out, or else has least to pay, keeps a profit. Losses all count."
    return [
        ("A card", "It has a number, a colour and a suit. Its letter is the colour: k is black."),
        (
            "A meld",
            "Three to five cards that match in two of those. A triple matches in all three.",
        ),
        ("Wilds", wilds),
        ("The deal", f"{rules.hand_size} cards each."),
        ("A turn", "Draw, or take from the chain. Lay or add cards if you wish. Discard."),
        ("Prized values", f"{prized}."),
        ("Each card laid", "Earns 5, and 5 more for each prized value. In a triple, 10 more."),
        ("Each card left", f"Costs 5, and 5 more for each {costly}."),
        *[("The long game", banking)] * bool(rules.length == Length.LONG),
        ("The match", f"It ends when somebody leads alone with {rules.target} or more."),
    ]


REMINDERS = Reminders(
    _lines,
    in_brief="You draw or take from a chain of discards, and lay melds of cards that match in two "
    "of number, colour and suit. Cards laid earn points, and those still in your hand "
    "when somebody goes out cost them.",
)
