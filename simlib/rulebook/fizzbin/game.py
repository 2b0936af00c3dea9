"""Fizzbin, assembled."""

from pathlib import Path

from simlib.authoring import STANDARD, Advice, Game, Lazy, Odds, Strategy
from simlib.rulebook.fizzbin import helpers, narration, odds, outlook, play, position, valuation
from simlib.rulebook.fizzbin.commentary import COMMENTARY
from simlib.rulebook.fizzbin.expert import EXPERT
from simlib.rulebook.fizzbin.greedy import greedy
from simlib.rulebook.fizzbin.keywords import KEYWORDS
from simlib.rulebook.fizzbin.state import LAYOUT, SEATS, Rules


def _hand_sizes(rules: Rules, players: int) -> list[int]:
    return [play.cards_dealt(rules, players, seat) for seat in range(players)]


GAME = Game(
    title="Fizzbin",
    summary="Captain Kirk's bluff made playable: collect good pairs, and never three of a kind",
    page=Path(__file__).with_name("rules.md"),
    players=range(2, SEATS + 1),
    default_players=4,
    layout=LAYOUT,
    pack=lambda rules: STANDARD,
    hand_sizes=_hand_sizes,
    play=play,
    outlook=outlook,
    narration=narration,
    strategies={
        "greedy": Strategy(
            greedy,
            "Takes a pile's top card if that makes the hand better or brings it nearer a royal, "
            "a missing lucky rank first. Otherwise draws from the stack, even when that ends the "
            "hand. Discards from a Shralk, then from a useless pair, then any useless card, and "
            "covers a lucky card, seven, ace or jack if one is showing.",
        ),
        "expert": EXPERT,
    },
    score=valuation.score,
    odds=Odds(odds, odds.OUTCOMES, lambda rules: 6, range(1, 53), odds.count),
    advice=Advice(position, rollouts=180_000),
    helpers=helpers.HELPERS,
    commentary=COMMENTARY,
    search_reads_from=None,  # more roll-outs are worth more here, for the time
    move_columns={"turn": "turns", "stack_size": "stack_size"},
    score_keywords=KEYWORDS,
    scene=Lazy(__name__, "scene:scene"),
    reminders=Lazy(__name__, "reminders:REMINDERS"),
    studies=Lazy(__name__, "studies:STUDIES"),
)
