from pathlib import Path

from simlib.authoring import STANDARD, Advice, Game, Odds, Strategy
from topper import play, words

GAME = Game(
    title="Topper",
    summary="The higher card takes the trick",
    page=Path(__file__).with_name("rules.md"),
    players=range(2, 3),
    default_players=2,
    layout=play.LAYOUT,
    pack=lambda rules: STANDARD,
    hand_sizes=lambda rules, players: [int(rules.hand_size)] * players,
    play=play,
    outlook=play,
    narration=words,
    strategies={"greedy": Strategy(play.greedy, "Wins each trick as cheaply as it can.")},
    score=words.score,
    # With no exact count, the odds are sampled.
    odds=Odds(play, ["king", "no-king"], lambda r: int(r.hand_size), range(1, 21), lambda *_: None),
    advice=Advice(words, rollouts=1_000_000),
)
