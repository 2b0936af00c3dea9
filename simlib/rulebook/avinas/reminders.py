"""The rules in a few fixed words. A change to the rules needs a change here too."""

from simlib.authoring import Reminders
from simlib.rulebook.avinas.state import Bid, Rules, Shutout


def _lines(rules: Rules) -> list[tuple[str, str]]:
    length = (
        "the trumps that a suit would give you"
        if rules.bid == Bid.TRUMPS
        else "the length of a suit"
    )
    false_bid = "A false bid costs 6." if rules.false_bids else "No bid may be false."
    stop = "may stop after any trick" if rules.stopping else "must play every trick"
    shut_out = "12" if rules.shutout == Shutout.TWELVE_LOSES else "none"
    return [
        ("The aim", "Avoid penalties. The declarers need 61 of the 120 card points."),
        ("Trumps, from the top", "`Qc`, the trump 7, `Qs Qh Qd Jc Js Jh Jd`, then A, 10, K, 9, 8."),
        ("Other suits", "A, 10, K, 9, 8, 7. They have no queen or jack."),
        ("Card points", "Ace 11, ten 10, king 4, queen 3, jack 2."),
        ("With a seven shown", "Losing defenders take 1 ram for each seven, and declarers 2."),
        ("A knock", "It promises every trick, and doubles the rams. A knock back redoubles."),
        (
            "With no seven",
            f"Bid {length}. The declarer {stop}. The losers take 1 to 6 pips. {false_bid}",
        ),
        (
            "The match",
            "It ends at 12 pips. The side with rams loses, or else the one with more pips. "
            f"But at 12 to none, the side with {shut_out} loses.",
        ),
    ]


REMINDERS = Reminders(
    _lines,
    in_brief="Two partnerships play for tricks, and the declarers need 61 of the 120 card points, "
    "or every trick if they knock. The losers take rams if the deal showed a seven, and "
    "otherwise pips: pips end the match, and then the side with rams loses.",
)
