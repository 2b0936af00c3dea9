"""The rules in a few fixed words. A change to the rules needs a change here too."""

from simlib.authoring import Reminders
from simlib.rulebook.fizzbin.state import Dealing, Rules


def luck(rules: Rules) -> tuple[str, str]:
    """The lucky ranks, and the unlucky ones."""
    day, night = "kings and twos", "queens and fours"
    return (night, day) if rules.night else (day, night)


def _house_lines(rules: Rules) -> list[tuple[str, str]]:
    """What needs saying only under house rules."""
    lines = []
    if rules.tuesday or rules.deal == Dealing.KIRK:
        longer = "the dealer and the player on his left get"
        if rules.deal == Dealing.KIRK:
            longer = "the player on the dealer's right gets"
        up = "None is face up." if rules.tuesday else "Everybody's second card is face up."
        lines.append(("The deal", f"Six cards each, but {longer} seven. {up}"))
    if rules.kronk_bonus:
        words = f"Whoever draws the stack's last card gets {rules.kronk_bonus} from each player."
        lines.append(("The Kronk", words))
    return lines


def _lines(rules: Rules) -> list[tuple[str, str]]:
    lucky, unlucky = luck(rules)
    colour = "black" if rules.night else "red"
    return [
        ("Luck", f"Keep {lucky}, and draw again. Put {unlucky} straight back."),
        ("Good pairs", "Sevens, then aces, then jacks."),
        ("1. Royal", "Both lucky ranks, and two good pairs."),
        ("2. Full", "Both lucky ranks, and a good pair."),
        ("3. Three-quarters", f"3, 5, 6, 8, 9 and 10, all {colour}."),
        ("4. Half", "A good pair."),
        ("5. Nothing", "None of these."),
        ("6. Shralk", "Three of a rank, whatever else you hold."),
        ("Scoring", "A point from each hand that you beat, and one to each that beats you."),
        *_house_lines(rules),
        ("The match", f"The highest total after hand {rules.match_hands} wins."),
    ]


REMINDERS = Reminders(
    _lines,
    in_brief="You draw and discard, keeping lucky cards and collecting pairs of sevens, aces and "
    "jacks. Once the stack is gone anybody may end the hand, and you win a point from "
    "each hand that you beat.",
)
