"""The rules in a few fixed words. A change to the rules needs a change here too."""

from simlib.authoring import Reminders, plural
from simlib.rulebook.scribblage.state import Call, Demand, Rules, ScribbleUp

_MOST_CALLS = 9


def match_lines(rules: Rules) -> list[tuple[str, str]]:
    """How a match is won, and any game points that are not the usual ones."""
    who = "partnership" if rules.partners else "player"
    lines = [("The match", f"The first {who} to peg {rules.target} wins, even in mid-hand.")]
    if rules.skunk_points != 1 or rules.corner_points:
        points = f"A win is 1, a skunk adds {rules.skunk_points}, and a double skunk twice that."
        if rules.corner_points:
            points += f" Being first to 30, 60 or 90 adds {rules.corner_points}."
        lines.append(("Game points", points))
    return lines


def _show(rules: Rules) -> str:
    words = "Sevens, runs and pairs. Also 1 a card for a hand all of one suit."
    if not rules.lone_seven:
        words += " A 7 does not score alone."
    if rules.highest_sum:
        words += f" A total above {rules.highest_sum} scores nothing."
    if rules.scribble_up == ScribbleUp.FIRST:
        words += " Only the first up card counts in the scribble."
    return words


def _call(rules: Rules) -> str:
    if rules.call == Call.NONE:
        return "There are no calls."
    which = "the latest" if rules.call == Call.LATEST else "an"
    words = f"Show a card that matches {which} up card in rank, to turn up another."
    if rules.max_calls < _MOST_CALLS:
        words += f" A hand has at most {plural(rules.max_calls, 'call')}."
    demand = {
        Demand.ALWAYS: "The dealer may demand that it be played.",
        Demand.ONCE: "Once a hand, the dealer may demand that it be played.",
        Demand.NEVER: "The dealer may not demand it.",
    }
    return f"{words} {demand[Demand(rules.demand)]}"


def _lines(rules: Rules) -> list[tuple[str, str]]:
    courts = "J, Q and K are 10" if rules.courts else "J is 11, Q 12 and K 13"
    return [
        ("Card values", f"An ace is 1, and {courts}."),
        ("A run", "Three or more ranks that climb by two, like 2 4 6. It scores 1 a card."),
        ("Sevens", "A total of 7 scores 1, 14 scores 2, 21 scores 3, and so on."),
        ("Pairs", "A pair scores 2, three alike 6, and four 12."),
        ("In the play", "Sevens, runs and pairs. Also 2 for 31, or else 1 for the last card."),
        ("In the show", _show(rules)),
        ("Jacks", "One of an up card's suit scores 1. A jack turned first gives the dealer 1."),
        ("The call", _call(rules)),
        *match_lines(rules),
    ]


REMINDERS = Reminders(
    _lines,
    in_brief="As at cribbage, you give a card to the dealer's extra hand, the scribble, peg points "
    "in the play, and then score, or show, your hand with the up card. If you hold that "
    "card's rank you may call, which turns up another for everybody.",
)
