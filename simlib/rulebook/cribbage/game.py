"""Cribbage, assembled from Scribblage's parts."""

from dataclasses import replace
from pathlib import Path

from simlib.authoring import Advice, Lazy, Strategy
from simlib.rulebook.cribbage import play, position
from simlib.rulebook.cribbage.state import LAYOUT
from simlib.rulebook.scribblage import analysis
from simlib.rulebook.scribblage.board import has_game_points
from simlib.rulebook.scribblage.commentary import commentary
from simlib.rulebook.scribblage.expert import PARAMETERS, expert
from simlib.rulebook.scribblage.game import GAME as SCRIBBLAGE
from simlib.rulebook.scribblage.greedy import greedy
from simlib.rulebook.scribblage.odds import BEST_CRIBBAGE_SHOW, outcomes

GAME = replace(
    SCRIBBLAGE,
    title="Cribbage",
    summary="Six-card cribbage for two: the classic, by which the others are measured",
    page=Path(__file__).with_name("rules.md"),
    players=range(2, 3),
    layout=LAYOUT,
    play=play,
    strategies={
        "greedy": Strategy(
            greedy,
            "Keeps the four cards that show the most by themselves, and plays the highest of "
            "the cards that peg the most now.",
        ),
        "expert": Strategy(
            expert,
            "Keeps the cards that show the most on average once the starter has come. It counts "
            "its discards for their pair or fifteen, 2 more for each five, 1 for touching ranks "
            "and a half for ranks two apart: for itself as dealer, and otherwise against. In the "
            "play it takes what a card pegs, less what the opponent is likely to peg, plus what it "
            "would peg back and its chance of a go; it plays high when that is close, and pegs "
            "out when it can.",
            PARAMETERS,
        ),
    },
    odds=replace(SCRIBBLAGE.odds, outcomes=outcomes(BEST_CRIBBAGE_SHOW), sizes=range(4, 5)),
    advice=Advice(
        position,
        rollouts=200_000,
        show=analysis.analyse,
        guesses=120_000,
        has_game_points=has_game_points,
    ),
    helpers={name: helper for name, helper in SCRIBBLAGE.helpers.items() if name != "Move"},
    commentary=commentary("crib", "starter"),
    reminders=Lazy(__name__, "reminders:REMINDERS"),
    studies=None,
)
