"""The questions of Fizzbin's report."""

from simlib.rulebook.fizzbin.studies.aim import aim
from simlib.rulebook.fizzbin.studies.classes import class_order
from simlib.rulebook.fizzbin.studies.ending import ending
from simlib.rulebook.fizzbin.studies.royal import royal_odds
from simlib.rulebook.fizzbin.studies.seventh import seventh_card
from simlib.rulebook.fizzbin.studies.shralk import shralk
from simlib.rulebook.fizzbin.studies.tuesday import tuesday
from simlib.studies.common.balance import balance
from simlib.studies.common.seats import seats
from simlib.studies.rules_of_thumb import Rule, rules_of_thumb
from simlib.studies.stronger_play import with_master

_RULES = (
    Rule(
        "Take a card that makes a pair of sevens, aces or jacks.",
        "pair=0",
        "Holding `7c`, take `7h` from a pile.",
    ),
    Rule(
        "Take a lucky card from a pile, unless you hold two of its rank.",
        "grab=0",
        "Take `Ks` if you hold `Kd`, but not if you hold `Kd Kh`.",
    ),
    Rule(
        "Until the last round, take a lone seven, ace or jack rather than draw.",
        "lone=20",
        "With no ace in your hand, still take `As`.",
    ),
    Rule(
        "Keep a spare lucky card, and discard a useless one.",
        "hoard=0",
        "With `Kc Kd 9s`, discard `9s`.",
    ),
    Rule(
        "Put your discard on top of a lucky card, or else on a seven, ace or jack.",
        "cover=0",
        "With `Ks` and `9d` on the piles, put your `5c` on `Ks`.",
    ),
    Rule(
        "With a Shralk in the last round, take a safe card so as to discard.",
        "mend=0",
        "Holding `2c 2d 2h`, take `9s` from a pile, and discard a two.",
    ),
    Rule(
        "Do not give up lucky cards, sevens, aces or jacks for three-quarters.",
        "chase=2",
        "With `3d 5h 6d 8h 7c 7s`, keep the sevens.",
    ),
    Rule(
        "With four rounds left, break a pair of jacks to keep a seven.",
        "sevens=20",
        "With `Jc Jd 7s` and no other card to spare, discard a jack.",
    ),
)

_THUMB = rules_of_thumb(_RULES, 5_000)

FRONT_PAGE = (royal_odds, _THUMB, aim, shralk, seats, balance)
STUDIES = (
    royal_odds,
    _THUMB,
    aim,
    ending,
    shralk,
    seventh_card,
    class_order,
    tuesday,
    *with_master(FRONT_PAGE),
)
