"""Studies of Scribblage."""

from simlib.studies.common.balance import balance_as
from simlib.studies.measures import rules_of_thumb
from simlib.studies.scribblage.call_choice import when_to_call
from simlib.studies.scribblage.call_value import call_value
from simlib.studies.scribblage.card_play import best_discard, best_lead
from simlib.studies.scribblage.race import versus_cribbage, win_chances
from simlib.studies.scribblage.scores import best_scores

_WITHOUT = {
    "Save your calls for the end of the match, unless your partner dealt.": "restraint=0",
    "Call if your show leaves you short of going out and the dealer needs 23 or less.": "danger=0",
    "Judge the cards that you keep by what the up card may add to them.": "up_card=0",
    "Lean to low cards for another's scribble, and to high ones for your own.": "gift=0",
    "Before you play a card, count the replies that would peg.": "caution=0:answer=0",
    "Invite a reply when you can peg straight back.": "answer=0",
}

STUDIES = (
    call_value,
    when_to_call,
    best_discard,
    best_lead,
    rules_of_thumb(_WITHOUT, 800, "matches"),
    win_chances,
    best_scores,
    versus_cribbage,
    balance_as("call-rules", "call", "max_calls", "demand", "scribble_up"),
)
