"""The rules in a few fixed words. A change to the rules needs a change here too."""

from simlib.authoring import Reminders
from simlib.rulebook.winnow.state import Rules


def _lines(rules: Rules) -> list[tuple[str, str]]:
    order = ", with hefts in a row" if rules.runs else ""
    return [
        ("Heft", "Ace 1 to ten 10, Knave (J) 11, Knight (C) 12, Queen 13, King 14. Trumps 0."),
        ("Your pocket", "The last three cards that you named. It scores after each of your plays."),
        ("Il Toro", f"2 points, for three cards that add up to 27{order}."),
        ("Il Propore", f"1 point, for three cards of one suit{order}."),
        ("L'Aria", "1 point, for a pocket heavier than your opponent's."),
        (
            "The match",
            f"A hand is seven plays each. Whoever wins most of {rules.match_hands} hands wins.",
        ),
    ]


REMINDERS = Reminders(
    _lines,
    in_brief="Two take turns to name cards from an open tarot pack, seven each. After each play "
    "your last three cards score if they add up to 27, share a suit, or outweigh your "
    "opponent's.",
)
