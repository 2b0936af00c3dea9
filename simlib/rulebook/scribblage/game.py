"""Scribblage, assembled."""

from pathlib import Path

from simlib.authoring import STANDARD, Advice, Game, InputError, Lazy, Odds, Strategy
from simlib.rulebook.scribblage import (
    analysis,
    helpers,
    narration,
    odds,
    outlook,
    play,
    position,
    valuation,
)
from simlib.rulebook.scribblage.abstraction import ABSTRACTION
from simlib.rulebook.scribblage.board import has_game_points
from simlib.rulebook.scribblage.commentary import commentary
from simlib.rulebook.scribblage.expert import EXPERT
from simlib.rulebook.scribblage.features import FEATURES
from simlib.rulebook.scribblage.greedy import greedy
from simlib.rulebook.scribblage.keywords import KEYWORDS
from simlib.rulebook.scribblage.state import LAYOUT, Rules


def _check(rules: Rules, players: int) -> None:
    if rules.partners and players != 4:
        raise InputError(f"option partners=true needs 4 players, not {players}")


GAME = Game(
    title="Scribblage",
    summary="Cribbage with sevens for fifteens, and runs that step by two",
    page=Path(__file__).with_name("rules.md"),
    players=range(2, 5),
    default_players=2,
    layout=LAYOUT,
    pack=lambda rules: STANDARD,
    hand_sizes=lambda rules, players: [int(rules.dealt)] * players,
    play=play,
    outlook=outlook,
    narration=narration,
    strategies={
        "greedy": Strategy(
            greedy,
            "Keeps the three cards that show the most by themselves, makes every call that it "
            "can, and plays the highest of the cards that peg the most now. As dealer it demands "
            "the card that pegs an opponent least, allowing for its own reply.",
        ),
        "expert": EXPERT,
    },
    score=valuation.score,
    odds=Odds(
        odds,
        odds.outcomes(odds.BEST_SHOW),
        lambda rules: int(rules.kept),
        range(3, 4),
        odds.count,
        shows=True,
    ),
    check=_check,
    sides=lambda rules, players: 2 if rules.partners else players,
    advice=Advice(
        position, rollouts=120_000, show=analysis.analyse, has_game_points=has_game_points
    ),
    search_reads_from=300,
    helpers=helpers.HELPERS,
    commentary=commentary("scribble", "up card"),
    features=FEATURES,
    abstraction=ABSTRACTION,
    move_columns={"count": "count", "up": "latest_up"},
    score_keywords=KEYWORDS,
    scene=Lazy(__name__, "scene:scene"),
    reminders=Lazy(__name__, "reminders:REMINDERS"),
    studies=Lazy(__name__, "studies:STUDIES"),
)
