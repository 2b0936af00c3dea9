"""Every game, followed move by move by a referee that shares no code with it."""

from collections import Counter

import pytest

from simlib import rulebook
from simlib.core.setup import Setup
from tests.rulebook.referees.avinas import Avinas
from tests.rulebook.referees.cribbage import Cribbage
from tests.rulebook.referees.fizzbin import Fizzbin
from tests.rulebook.referees.referee import Disagreement
from tests.rulebook.referees.samples import AIMED, Sample, sweep
from tests.rulebook.referees.scribblage import Scribblage
from tests.rulebook.referees.vodka import Vodka
from tests.rulebook.referees.vodkapolis import Vodkapolis
from tests.rulebook.referees.winnow import Winnow

REFEREES = {
    referee.__name__.lower(): referee
    for referee in (Vodka, Scribblage, Cribbage, Fizzbin, Avinas, Vodkapolis, Winnow)
}


@pytest.mark.parametrize("name", rulebook.GAMES)
def test_the_options_and_their_defaults_are_the_referees(name):
    assert Setup.of(rulebook.find(name)).settings == REFEREES[name].DEFAULTS


@pytest.mark.parametrize("name", rulebook.GAMES)
def test_the_referee_agrees_under_the_usual_rules(name):
    met = Sample(hands=20, matches=2).follow(rulebook.find(name), REFEREES[name])
    assert met.total() > 20


@pytest.mark.slow
@pytest.mark.parametrize("name", rulebook.GAMES)
@pytest.mark.long
def test_the_referee_agrees_and_meets_every_branch(name):
    game, referee, met = rulebook.find(name), REFEREES[name], Counter()
    for sample in [*sweep(game, hands=3, max_hands=6), *AIMED[name]]:
        met += sample.follow(game, referee)
    assert [branch for branch in referee.BRANCHES if not met[branch]] == []


@pytest.mark.parametrize(
    ("name", "misread", "complaint"),
    [
        ("vodka", {"whole_pile": "never"}, "the legal moves"),
        ("vodka", {"layoff": "none"}, "score|laid_off|paid"),
        ("vodka", {"hand_size": 9}, "cards drawn for no reason"),
        ("vodka", {"aces_high": True}, "score|laid_off|paid|the turn|the hand is over"),
        ("fizzbin", {"kronk_bonus": 1}, "score of seat"),
        ("scribblage", {"scribble_up": "first"}, "score of seat"),
        ("scribblage", {"lone_seven": False}, "score of seat"),
        ("scribblage", {"demand": "never"}, "the turn"),
        ("cribbage", {"target": 61}, "the hand is over|score of seat|play goes on"),
        ("cribbage", {"corner_points": 1}, "score of player"),
        ("fizzbin", {"night": True}, "the legal moves|the turn"),
        ("fizzbin", {"match_hands": 4}, "play goes on"),
        ("avinas", {"bid": "trumps"}, "the legal moves"),
        ("avinas", {"shutout": "none_loses"}, "score of player"),
        ("vodkapolis", {"variant": "squares"}, r"\S+ could come"),
        ("vodkapolis", {"wilds_score": "represented"}, "score of seat"),
        ("winnow", {"runs": "consecutive"}, "score of seat"),
        ("winnow", {"draw": "reusable"}, "the legal moves"),
    ],
)
def test_a_referee_with_other_rules_objects(name, misread, complaint):
    with pytest.raises(Disagreement, match=f"^({complaint})"):
        Sample(hands=4, matches=40).follow(rulebook.find(name), REFEREES[name], misread)
