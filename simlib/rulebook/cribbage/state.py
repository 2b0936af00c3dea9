"""Cribbage's rules and recorded facts. Its state is Scribblage's."""

from dataclasses import replace

from simlib.authoring import amount, constant
from simlib.rulebook.scribblage import state as scribblage


class Rules(scribblage.Rules):
    dealt: int = constant(6, "Cards dealt to each player")
    kept: int = constant(4, "Cards in a hand after the discards, and in the crib")
    fifteens: int = constant(1, "Sums of 15 score")
    step: int = constant(1, "The ranks of a run are consecutive")
    jack_cut: int = constant(2, "His heels: what the dealer scores when the starter is a jack")
    courts: int = constant(scribblage.Courts.TEN, "Court cards are worth 10")
    lone_seven: int = constant(0, "Sevens do not score")
    highest_sum: int = constant(0, "No sum but 15 scores, so there is no limit to set")
    call: int = constant(scribblage.Call.NONE, "There are no calls")
    max_calls: int = constant(0, "The starter is the only up card")
    demand: int = constant(scribblage.Demand.NEVER, "There are no demands")
    partners: int = constant(0, "There are no partners")
    scribble_up: int = constant(scribblage.ScribbleUp.ALL, "The starter is the only up card")


class Facts(scribblage.PeggingFacts):
    crib_points: int = amount("Points from the crib, which is the dealer's")
    his_heels: int = amount("The dealer's points for turning a jack")


LAYOUT = replace(scribblage.LAYOUT, name="cribbage", seats=2, rules=Rules, facts=Facts)
