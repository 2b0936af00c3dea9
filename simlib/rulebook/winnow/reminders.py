"""The rules in a few fixed words. A change to the rules needs a change here too."""

from simlib.authoring import Reminders, plural
from simlib.rulebook.winnow.state import Draw, Rules

_DRAWS = {
    Draw.OPEN: "Name any card of the open pack that has not been named.",
    Draw.REUSABLE: "Name any card of the open pack, even one that has been named.",
    Draw.DEALT: "Play one of the seven hidden cards that you were dealt.",
}


def _lines(rules: Rules) -> list[tuple[str, str]]:
    order = ", with hefts in a row" if rules.runs else ""
    play = _DRAWS[Draw(rules.draw)]
    if rules.opening:
        play += f" A hand opens with {plural(rules.opening, 'play')} made at random."
    return [
        ("Heft", "Ace 1 to ten 10, Knave (J) 11, Knight (C) 12, Queen 13, King 14. Trumps 0."),
        ("A play", play),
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
