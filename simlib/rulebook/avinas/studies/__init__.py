"""The questions about Avinas."""

from simlib.game_studies import GameStudies, RuleOfThumb, rules_of_thumb
from simlib.rulebook.avinas.studies.bidding import bidding, stopping
from simlib.rulebook.avinas.studies.declaring import declaring
from simlib.rulebook.avinas.studies.knocking import knocking, knocking_back
from simlib.rulebook.avinas.studies.leading import leading
from simlib.rulebook.avinas.studies.losing import losing
from simlib.rulebook.avinas.studies.matches import rams_or_pips, win_chances
from simlib.rulebook.avinas.studies.odds_headline import odds_headline

_RULES = (
    RuleOfThumb(
        "Ahead on rams, bid as high as you may and lose on purpose, if they have a pip.",
        "throw=0",
        "A ram ahead, with 7 pips to their 4, bid 8 though your longest suit is `Ah 9h 8h`.",
    ),
    RuleOfThumb(
        "With 1 to 5 pips, lose on purpose even when behind, if the other side has a pip.",
        "reach=0",
        "A ram behind, with 3 pips to their 4, bid 8 though your longest suit is `Ks 9s 8s`.",
    ),
    RuleOfThumb(
        "Lead an unbeatable trump only while an opponent may still have trumps.",
        "draw=0",
        "Once both opponents have failed to follow trumps, keep `Qc` back.",
    ),
    RuleOfThumb(
        "Lead your plain winners early, unless an opponent is known to trump the suit.",
        "cash=0",
        "With hearts as trumps, lead `As` as soon as you may.",
    ),
    RuleOfThumb(
        "Spend no top trump on a trick of under 5 points.",
        "stake=0",
        "With hearts as trumps and `9h 8h` on the table, do not play `Qc`.",
    ),
    RuleOfThumb(
        "Put points on partner's sure tricks. Otherwise throw from short suits, and keep winners.",
        "feed=0:hoard=0",
        "When partner has led `Qc` and you have no trump, play `10s`, not `8s`.",
    ),
)

STUDIES = GameStudies(
    [
        losing,
        rams_or_pips,
        rules_of_thumb(_RULES, 2_000, "matches"),
        declaring,
        bidding,
        knocking,
        knocking_back,
        stopping,
        leading,
        win_chances,
    ],
    front_page=["lose-a-hand", "rules-of-thumb", "bid", "knock", "rams-or-pips", "balance"],
    odds_headline=odds_headline,
    balance_names={"house-rules": []},
    score_unit="rams and pips",
    decisions_a_second=1e7,
    search_cost=10,
    fewest=10,
)
