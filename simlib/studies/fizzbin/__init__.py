"""The questions of Fizzbin's report."""

from simlib.studies.fizzbin.aim import aim
from simlib.studies.fizzbin.classes import class_order
from simlib.studies.fizzbin.ending import ending
from simlib.studies.fizzbin.royal import royal_odds
from simlib.studies.fizzbin.seventh import seventh_card
from simlib.studies.fizzbin.shralk import shralk
from simlib.studies.fizzbin.tuesday import tuesday
from simlib.studies.measures import rules_of_thumb

_WITHOUT = {
    "Take a card that makes a pair of sevens, aces or jacks.": "pair=0",
    "Take a lucky card from a pile, unless you hold two of its rank.": "grab=0",
    "Until the last round, take a lone seven, ace or jack rather than draw.": "lone=20",
    "Keep a spare lucky card, and discard a useless one.": "hoard=0",
    "Put your discard on top of a lucky card, or else on a seven, ace or jack.": "cover=0",
    "With a Shralk in the last round, take a safe card so as to discard.": "mend=0",
    "Do not give up lucky cards, sevens, aces or jacks for three-quarters.": "chase=2",
    "With four rounds left, break a pair of jacks to keep a seven.": "sevens=20",
}

STUDIES = (
    royal_odds,
    rules_of_thumb(_WITHOUT, 5_000),
    aim,
    ending,
    shralk,
    seventh_card,
    class_order,
    tuesday,
)
