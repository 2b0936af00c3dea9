"""Winnow, assembled."""

from pathlib import Path

from simlib.authoring import TAROT, Advice, Game, Lazy, Odds, Strategy
from simlib.rulebook.winnow import helpers, narration, odds, outlook, play, position, valuation
from simlib.rulebook.winnow.analysis import solve
from simlib.rulebook.winnow.commentary import COMMENTARY
from simlib.rulebook.winnow.expert import EXPERT
from simlib.rulebook.winnow.features import FEATURES
from simlib.rulebook.winnow.greedy import greedy
from simlib.rulebook.winnow.keywords import KEYWORDS
from simlib.rulebook.winnow.solver import solution
from simlib.rulebook.winnow.state import LAYOUT, PLAYS, POCKET, SEATS, Draw

GAME = Game(
    title="Winnow",
    summary="Name tarot cards in turn, and score on your last three",
    page=Path(__file__).with_name("rules.md"),
    players=range(SEATS, SEATS + 1),
    default_players=SEATS,
    layout=LAYOUT,
    pack=lambda rules: TAROT,
    hand_sizes=lambda rules, players: [PLAYS if rules.draw == Draw.DEALT else 0] * players,
    play=play,
    outlook=outlook,
    narration=narration,
    strategies={
        "greedy": Strategy(
            greedy, "Plays the card that scores the most at once, and breaks ties at random."
        ),
        "expert": EXPERT,
    },
    score=valuation.score,
    odds=Odds(odds, odds.OUTCOMES, lambda rules: POCKET, range(POCKET, POCKET + 1), odds.count),
    contest_rules={"opening": 2},
    advice=Advice(position, rollouts=50_000, solve=solve, guesses=70_000),
    helpers=helpers.HELPERS,
    commentary=COMMENTARY,
    search_reads_from=None,  # more roll-outs are worth more here, for the time
    features=FEATURES,
    solution=solution,
    move_columns={"turn": "turns"},
    score_keywords=KEYWORDS,
    scene=Lazy(__name__, "scene:scene"),
    reminders=Lazy(__name__, "reminders:REMINDERS"),
    studies=Lazy(__name__, "studies:STUDIES"),
)
