"""Vodka, assembled."""

from pathlib import Path

from simlib.authoring import STANDARD, Advice, Game, InputError, Lazy, Odds, Strategy
from simlib.rulebook.vodka import helpers, narration, odds, outlook, play, position, valuation
from simlib.rulebook.vodka.commentary import COMMENTARY
from simlib.rulebook.vodka.expert import EXPERT
from simlib.rulebook.vodka.greedy import greedy
from simlib.rulebook.vodka.keywords import KEYWORDS
from simlib.rulebook.vodka.state import LAYOUT, Rules


def _check(rules: Rules, players: int) -> None:
    if players * rules.hand_size + rules.pile > 52:
        raise InputError(
            f"{players} hands of hand_size={rules.hand_size} and pile={rules.pile} need more "
            f"than 52 cards: pile can be at most {52 - players * rules.hand_size}"
        )


GAME = Game(
    title="Vodka",
    summary="Gin turned inside out: hold no run, set or flush",
    page=Path(__file__).with_name("rules.md"),
    players=range(2, 5),
    default_players=2,
    layout=LAYOUT,
    pack=lambda rules: STANDARD,
    hand_sizes=lambda rules, players: [int(rules.hand_size)] * players,
    play=play,
    outlook=outlook,
    narration=narration,
    strategies={
        "greedy": Strategy(
            greedy,
            "Discards the highest of the cards that spoil the most. Takes one or two from the "
            "pile if that leaves fewer offending cards, takes the whole pile if those discards "
            "would then make a Vodka, and otherwise draws two.",
        ),
        "expert": EXPERT,
    },
    score=valuation.score,
    odds=Odds(odds, odds.OUTCOMES, lambda rules: int(rules.hand_size), range(1, 53), odds.count),
    check=_check,
    advice=Advice(position, rollouts=150_000),
    helpers=helpers.HELPERS,
    commentary=COMMENTARY,
    search_reads_from=None,  # more roll-outs are worth more here, for the time
    move_columns={"turn": "turns", "pile_size": "pile_size", "talon_size": "talon_size"},
    score_keywords=KEYWORDS,
    scene=Lazy(__name__, "scene:scene"),
    reminders=Lazy(__name__, "reminders:REMINDERS"),
    studies=Lazy(__name__, "studies:STUDIES"),
)
