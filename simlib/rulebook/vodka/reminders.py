"""The rules in a few fixed words. A change to the rules needs a change here too."""

from simlib.authoring import Reminders
from simlib.rulebook.vodka.state import Counting, Layoff, PileView, Rules, WholePile

_WHOLE_PILE = {
    WholePile.ALWAYS: "Or take the whole pile, and discard one fewer.",
    WholePile.AFTER_FIRST_ROUND: "After the first round, you may take the whole pile, and "
    "discard one fewer.",
    WholePile.NEVER: "Nobody may take the whole pile.",
}
_LAYING_OFF = {
    Layoff.CUMULATIVE: "They lay off cards that together keep the Vodka whole, and pay for",
    Layoff.SEPARATE: "They lay off each card that alone keeps the Vodka whole, and pay for",
    Layoff.NONE: "They lay off nothing, and pay for",
}
_PAID_FOR = {
    Counting.OFFENDING: "every card in a run, set or flush",
    Counting.EXCESS: "the cheapest cards whose removal leaves a Vodka",
    Counting.ALL: "every card",
}


def _lines(rules: Rules) -> list[tuple[str, str]]:
    aces = "Aces are low or high." if rules.aces_high else "Aces are low."
    shown = "all face up" if rules.pile_view == PileView.SPREAD else "with only its top face up"
    whole_pile = _WHOLE_PILE[WholePile(rules.whole_pile)]
    paying = f"{_LAYING_OFF[Layoff(rules.layoff)]} {_PAID_FOR[Counting(rules.counting)]}."
    return [
        ("The aim", "End your turn with a Vodka: no run, no set and no flush."),
        ("A run", f"{rules.run_length} or more ranks in a row, in any suits. {aces}"),
        ("A set", "3 or more cards of one rank."),
        ("A flush", f"{rules.flush_size} or more cards of one suit."),
        ("The deal", f"{rules.hand_size} cards each, and a pile of {rules.pile}, {shown}."),
        ("A turn", f"Take one or two cards, and discard as many. {whole_pile}"),
        ("Scoring", f"A Vodka scores {rules.bonus}, plus what the others pay. Ace 1, courts 10."),
        ("The others", paying),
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
