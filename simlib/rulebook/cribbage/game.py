"""Cribbage, assembled from Scribblage's parts."""

from dataclasses import replace
from pathlib import Path

from simlib.core.game import Strategy
from simlib.rulebook.cribbage import play
from simlib.rulebook.cribbage.state import LAYOUT
from simlib.rulebook.scribblage.game import GAME as SCRIBBLAGE
from simlib.rulebook.scribblage.greedy import greedy
from simlib.rulebook.scribblage.odds import BEST_CRIBBAGE_SHOW, outcomes

GAME = replace(
    SCRIBBLAGE,
    title="Cribbage",
    summary="Six-card cribbage for two: the yardstick for Scribblage's code",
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
    },
    odds=replace(SCRIBBLAGE.odds, outcomes=outcomes(BEST_CRIBBAGE_SHOW), sizes=range(4, 5)),
    helpers={name: helper for name, helper in SCRIBBLAGE.helpers.items() if name != "Move"},
)
