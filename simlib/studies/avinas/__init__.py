"""The questions about Avinas."""

from simlib.studies import measures
from simlib.studies.avinas.bidding import bidding, stopping
from simlib.studies.avinas.declaring import declaring
from simlib.studies.avinas.knocking import knocking, knocking_back
from simlib.studies.avinas.leading import leading
from simlib.studies.avinas.losing import losing
from simlib.studies.avinas.matches import rams_or_pips
from simlib.studies.common.balance import balance_as

_RULES_OF_THUMB = {
    "Ahead on rams, bid as high as you may and lose on purpose, if they have a pip.": "throw=0",
    "With 1 to 5 pips, lose on purpose even when behind, if the other side has a pip.": "reach=0",
    "To win, bid on 6: count queens and the trump seven 2, other trumps and aces 1.": "bid=30",
    "Lead an unbeatable trump only while an opponent may still have trumps.": "draw=0",
    "Lead your plain winners early, unless an opponent is known to trump the suit.": "cash=0",
    "Spend no top trump on a trick of under 5 points.": "stake=0",
    "Put points on partner's sure tricks. Otherwise throw from short suits, and keep winners.": (
        "feed=0:hoard=0"
    ),
}

STUDIES = (
    losing,
    rams_or_pips,
    measures.rules_of_thumb(_RULES_OF_THUMB, 2_000, "matches"),
    declaring,
    bidding,
    knocking,
    knocking_back,
    stopping,
    leading,
    balance_as("house-rules"),
)
