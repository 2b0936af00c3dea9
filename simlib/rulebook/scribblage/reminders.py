"""The rules in a few fixed words. A change to the rules needs a change here too."""

from simlib.authoring import Reminders
from simlib.rulebook.scribblage.state import Rules


def _lines(rules: Rules) -> list[tuple[str, str]]:
    courts = "J, Q and K are 10" if rules.courts else "J is 11, Q 12 and K 13"
    return [
        ("Card values", f"An ace is 1, and {courts}."),
        ("A run", "Three or more ranks that climb by two, like 2 4 6. It scores 1 a card."),
        ("Sevens", "A total of 7 scores 1, 14 scores 2, 21 scores 3, and so on."),
        ("Pairs", "A pair scores 2, three alike 6, and four 12."),
        ("In the play", "Sevens, runs and pairs. Also 2 for 31, or else 1 for the last card."),
        ("In the show", "Sevens, runs and pairs. Also 1 a card for a hand all of one suit."),
        ("Jacks", "One of an up card's suit scores 1. A jack turned first gives the dealer 1."),
        ("The call", "Show a card that matches an up card in rank, to turn up another."),
        ("The match", f"The first to peg {rules.target} wins, even in the middle of a hand."),
    ]


REMINDERS = Reminders(
    _lines,
    in_brief="As at cribbage, you give a card to the dealer's extra hand, the scribble, peg points "
    "in the play, and then score, or show, your hand with the up card. If you hold that "
    "card's rank you may call, which turns up another for everybody.",
)
