"""`expert`'s rules of thumb, which differ between a race and a harvest."""

from simlib.studies import measures
from simlib.studies.study import Context, Finding, asks
from simlib.studies.vodkapolis import helpers

_ALWAYS = {
    "Of your possible melds, lay the one that leaves the fewest cards that you cannot lay.": (
        "planning=0"
    ),
    "Do not discard a card that matches one in the chain.": "caution=0",
}
_WILDS = {
    "Meld your plain cards first, and save your wilds.": "thrift=0",
    "When melds are otherwise equal, prefer a triple.": "triples=0",
    "Draw, rather than take a card or two that you can only add.": "bargain=0",
}
_RACE = {
    "Keep pairs, and discard the card that matches least in your hand.": "pairs=0",
    "Between equal discards, throw the card with the higher penalty.": "dear=0",
}
_HARVEST = {
    "Hold your melds back until you can go out or an opponent is down to six cards.": "hoarding=0",
    "Between equal discards, keep the card that earns more.": "prized=0",
}
_SECONDS = 0.1  # for each rule


@asks("rules-of-thumb", "Which rules of thumb matter most?")
def rules_of_thumb(context: Context) -> Finding:
    rules = _ALWAYS | (_RACE if helpers.is_race(context) else _HARVEST)
    if helpers.setting(context, "variant") == "wild":
        rules |= _WILDS
    deals = max(helpers.deals_in(context, _SECONDS) // context.size(1), 1)
    return measures.rules_of_thumb(rules, deals).run(context)
