"""Avinas, assembled."""

from pathlib import Path

from simlib.authoring import Advice, Game, Lazy, Odds, Strategy
from simlib.rulebook.avinas import helpers, narration, odds, outlook, play, position, valuation
from simlib.rulebook.avinas.commentary import COMMENTARY
from simlib.rulebook.avinas.endgame import ENDGAME
from simlib.rulebook.avinas.equal_cards import alike_cards
from simlib.rulebook.avinas.expert import EXPERT
from simlib.rulebook.avinas.features import FEATURES
from simlib.rulebook.avinas.greedy import greedy
from simlib.rulebook.avinas.keywords import KEYWORDS
from simlib.rulebook.avinas.scoring import PACK
from simlib.rulebook.avinas.state import HAND_SIZE, LAYOUT, SEATS, SIDES

GAME = Game(
    title="Avinas",
    summary="Lithuanian tricks for two partnerships: take 61 points, and avoid the rams",
    page=Path(__file__).with_name("rules.md"),
    players=range(SEATS, SEATS + 1),
    default_players=SEATS,
    layout=LAYOUT,
    pack=lambda rules: PACK,
    hand_sizes=lambda rules, players: [HAND_SIZE] * players,
    play=play,
    outlook=outlook,
    narration=narration,
    strategies={
        "greedy": Strategy(
            greedy,
            "Bids its true length when it would hold five trumps. Knocks with six trumps, the top "
            "three among them, and only aces beside; knocks back with the queen of clubs. Leads "
            "its best cards, gives points to a partner who is sure of the trick, wins a trick if "
            "it can and otherwise plays its cheapest card. Stops at 61, whatever the match score.",
        ),
        "expert": EXPERT,
    },
    score=valuation.score,
    odds=Odds(odds, odds.OUTCOMES, lambda rules: odds.LOOKED_AT, range(1, 33), odds.count),
    sides=lambda rules, players: SIDES,
    advice=Advice(
        position, rollouts=450_000, endgame=ENDGAME, master_rollouts=25_000, guesses=170_000
    ),
    helpers=helpers.HELPERS,
    commentary=COMMENTARY,
    search_reads_from=None,  # more roll-outs are worth more here, for the time
    features=FEATURES,
    alike=alike_cards,
    move_columns={
        "trick": "tricks_played",
        "trump": "trump",
        "declarer": "declarer",
        "leader": "leader",
    },
    score_keywords=KEYWORDS,
    scene=Lazy(__name__, "scene:scene"),
    reminders=Lazy(__name__, "reminders:REMINDERS"),
    studies=Lazy(__name__, "studies:STUDIES"),
)
