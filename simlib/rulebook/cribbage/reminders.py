"""The rules in a few fixed words. A change to the rules needs a change here too."""

from simlib.authoring import Reminders
from simlib.rulebook.cribbage.state import Rules
from simlib.rulebook.scribblage.reminders import match_lines


def _lines(rules: Rules) -> list[tuple[str, str]]:
    return [
        ("Card values", "An ace is 1, and J, Q and K are 10."),
        (
            "In the play",
            "15, 31 or a pair pegs 2, three alike 6, four 12, a run 1 a card, the last card 1.",
        ),
        (
            "In the show",
            "Each 15: 2. Each pair: 2. Runs: 1 a card. Flush: 4, or 5 with the starter.",
        ),
        ("Jacks", "One of the starter's suit scores 1. A jack as starter gives the dealer 2."),
        *match_lines(rules),
    ]


REMINDERS = Reminders(_lines)
