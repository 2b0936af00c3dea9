"""The questions of Fizzbin's report."""

from simlib.game_studies import GameStudies, RuleOfThumb, rules_of_thumb
from simlib.rulebook.fizzbin.studies.aim import aim
from simlib.rulebook.fizzbin.studies.classes import class_order
from simlib.rulebook.fizzbin.studies.ending import ending
from simlib.rulebook.fizzbin.studies.royal import royal_odds
from simlib.rulebook.fizzbin.studies.seventh_card import seventh_card
from simlib.rulebook.fizzbin.studies.shralk import shralk
from simlib.rulebook.fizzbin.studies.tuesday import tuesday

_RULES = (
    RuleOfThumb(
        "Take a card that makes a pair of sevens, aces or jacks.",
        "pair=0",
        "Holding `7c`, take `7h` from a pile.",
    ),
    RuleOfThumb(
        "Take a lucky card from a pile, unless you hold two of its rank.",
        "grab=0",
        "Take `Ks` if you hold `Kd`, but not if you hold `Kd Kh`.",
    ),
    RuleOfThumb(
        "Until the last round, take a lone seven, ace or jack rather than draw.",
        "lone=20",
        "With no ace in your hand, still take `As`.",
    ),
    RuleOfThumb(
        "Keep a spare lucky card, and discard a useless one.",
        "hoard=0",
        "With `Kc Kd 9s`, discard `9s`.",
    ),
    RuleOfThumb(
        "Put your discard on top of a lucky card, or else on a seven, ace or jack.",
        "cover=0",
        "With `Ks` and `9d` on the piles, put your `5c` on `Ks`.",
    ),
    RuleOfThumb(
        "With a Shralk in the last round, take a safe card so as to discard.",
        "mend=0",
        "Holding `2c 2d 2h`, take `9s` from a pile, and discard a two.",
    ),
    RuleOfThumb(
        "Do not give up lucky cards, sevens, aces or jacks for three-quarters.",
        "chase=2",
        "With `3d 5h 6d 8h 7c 7s`, keep the sevens.",
    ),
    RuleOfThumb(
        "With four rounds left, break a pair of jacks to keep a seven.",
        "sevens=20",
        "With `Jc Jd 7s` and no other card to spare, discard a jack.",
    ),
)

STUDIES = GameStudies(
    [
        royal_odds,
        rules_of_thumb(_RULES, 5_000),
        aim,
        ending,
        shralk,
        seventh_card,
        class_order,
        tuesday,
    ],
    front_page=["royal-odds", "rules-of-thumb", "aim", "shralk", "seats", "balance"],
    decisions_a_second=2e7,
    search_cost=60,
    fewest=30,
)
