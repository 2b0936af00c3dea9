"""`expert`'s rules of thumb, which differ between a race and a harvest."""

from simlib.findings import Context, Finding
from simlib.game_studies import RuleOfThumb, asks, rules_of_thumb
from simlib.rulebook.vodkapolis.studies import helpers

_ALWAYS = (
    RuleOfThumb(
        "Of your possible melds, lay the one that leaves the fewest cards that you cannot lay.",
        "planning=0",
        "With `1rc 1rh 1rt 1rs 2rc 3rc`, lay `1rh 1rt 1rs`, which leaves the meld `1rc 2rc 3rc`.",
    ),
    RuleOfThumb(
        "Do not discard a card that matches one in the chain.",
        "caution=0",
        "With `2gh` in the chain, do not discard `2gt`.",
    ),
)
_WILDS = (
    RuleOfThumb(
        "Meld your plain cards first, and save your wilds.",
        "thrift=0",
        "With `1rc 1rh 1rt ?rs`, lay the first three.",
    ),
    RuleOfThumb(
        "When melds are otherwise equal, prefer a triple.",
        "triples=0",
        "Lay `3bh ?bh 3kh` rather than `3bh ?bh 3bs`.",
    ),
    RuleOfThumb(
        "Draw, rather than take a card or two that you can only add.",
        "bargain=0",
        "Leave `1rs` in the chain if all that it does is join `1rc 1rh 1rt`.",
    ),
)
_RACE = (
    RuleOfThumb(
        "Keep pairs, and discard the card that matches least in your hand.",
        "pairs=0",
        "With `2gh 2gt 4yc`, discard `4yc`.",
    ),
    RuleOfThumb(
        "Between equal discards, throw the card with the higher penalty.",
        "dear=0",
        "Of `4bs` and `1rc`, throw `4bs`, which would cost 20.",
    ),
)
_HARVEST = (
    RuleOfThumb(
        "Hold your melds back until you can go out or an opponent is down to six cards.",
        "hoarding=0",
        "Keep `1rc 1rh 1rt` in your hand while everybody has seven cards or more.",
    ),
    RuleOfThumb(
        "Between equal discards, keep the card that earns more.",
        "prized=0",
        "Where fours are prized, throw `1rc` before `4rc`.",
    ),
)
_SECONDS = 0.1  # for each rule


@asks("rules-of-thumb", "Which rules of thumb matter most?")
def thumb_rules(context: Context) -> Finding:
    rules: tuple[RuleOfThumb, ...] = _ALWAYS + (_RACE if helpers.is_race(context) else _HARVEST)
    if helpers.setting(context, "variant") == "wild":
        rules += _WILDS
    deals = max(helpers.deals_in(context, _SECONDS) // context.size(1), 1)
    return rules_of_thumb(rules, deals).run(context)
