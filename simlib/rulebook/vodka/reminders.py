"""The rules in a few fixed words. A change to the rules needs a change here too."""

from simlib.authoring import Reminders
from simlib.rulebook.vodka.state import Rules


def _lines(rules: Rules) -> list[tuple[str, str]]:
    aces = "Aces are low or high." if rules.aces_high else "Aces are low."
    return [
        ("The aim", "End your turn with a Vodka: no run, no set and no flush."),
        ("A run", f"{rules.run_length} or more ranks in a row, in any suits. {aces}"),
        ("A set", "3 or more cards of one rank."),
        ("A flush", f"{rules.flush_size} or more cards of one suit."),
        ("A turn", "Take one or two cards, and discard as many. After the whole pile, one fewer."),
        ("Scoring", f"A Vodka scores {rules.bonus}, plus what the others pay. Ace 1, courts 10."),
        ("The match", f"The first to {rules.target} wins."),
    ]


REMINDERS = Reminders(
    _lines,
    in_brief="You draw and discard until your hand holds no run, no set and no flush, which is a "
    "Vodka. The first to have one scores for every card that still spoils the others' "
    "hands.",
    # What `simlib balance` finds, since a newcomer who deals might never get a turn.
    suggested_rules={"pile": "4", "pile_view": "top"},
    why_suggested="As written, the first player usually wins at once.",
)
