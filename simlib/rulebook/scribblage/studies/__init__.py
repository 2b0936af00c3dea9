"""Studies of Scribblage."""

from simlib.game_studies import GameStudies, RuleOfThumb, rules_of_thumb
from simlib.rulebook.scribblage.studies.call_choice import when_to_call
from simlib.rulebook.scribblage.studies.call_value import call_value
from simlib.rulebook.scribblage.studies.card_play import best_discard, best_lead
from simlib.rulebook.scribblage.studies.race import versus_cribbage, win_chances
from simlib.rulebook.scribblage.studies.scores import best_scores
from simlib.rulebook.scribblage.studies.solved import solved_play

_RULES = (
    RuleOfThumb(
        "Save your calls for the end of the match, unless your partner dealt.",
        "restraint=0",
        "In the first hand, with `7c` in your hand and `7h` up, say nothing.",
    ),
    RuleOfThumb(
        "Call if your show leaves you short of going out and the dealer needs 23 or less.",
        "danger=0",
        "Holding `7c` with `7h` up, 5 short after your show and the dealer 10 from home, call.",
    ),
    RuleOfThumb(
        "Judge the cards that you keep by what the up card may add to them.",
        "up_card=0",
        "`3c 5d 9h` show only 2, but any seven as the up card makes a run of four.",
    ),
    RuleOfThumb(
        "Lean to low cards for another's scribble, and to high ones for your own.",
        "gift=0",
        "If `2c` and `Qd` are equally spare, give him the two, or yourself the queen.",
    ),
    RuleOfThumb(
        "Before you play a card, count the replies that would peg.",
        "caution=0:answer=0",
        "After `3c`, your `5d` would let an ace or a seven make a run.",
    ),
    RuleOfThumb(
        "Invite a reply when you can peg straight back.",
        "answer=0",
        "From `7c 7d`, lead one. If he pairs it for 4, the other pegs you 9.",
    ),
)

STUDIES = GameStudies(
    [
        call_value,
        when_to_call,
        best_discard,
        best_lead,
        rules_of_thumb(_RULES, 800, "matches"),
        solved_play([rule for rule in _RULES if rule.without != "danger=0"]),
        win_chances,
        best_scores,
        versus_cribbage,
    ],
    front_page=["call-value", "when-to-call", "best-discard", "best-lead", "seats", "balance"],
    balance_names={"call-rules": ["call", "max_calls", "demand", "scribble_up"]},
    decisions_a_second=1e6,
    search_cost=0.49,
    fewest=30,
)
