"""Vodkapolis 500, assembled."""

from pathlib import Path

from simlib.authoring import Advice, Game, InputError, Lazy, Odds, Strategy
from simlib.rulebook.vodkapolis import helpers, narration, odds, outlook, play, position, valuation
from simlib.rulebook.vodkapolis.commentary import COMMENTARY
from simlib.rulebook.vodkapolis.expert import EXPERT
from simlib.rulebook.vodkapolis.features import FEATURES
from simlib.rulebook.vodkapolis.greedy import DEEPEST, greedy
from simlib.rulebook.vodkapolis.keywords import KEYWORDS
from simlib.rulebook.vodkapolis.scoring import pack
from simlib.rulebook.vodkapolis.state import LAYOUT, SEATS, Rules


def _check(rules: Rules, players: int) -> None:
    cards = len(pack(rules).cards)
    most = (cards - 2) // players  # one card starts the chain, and the stock needs one
    if rules.hand_size > most:
        raise InputError(
            f"{players} hands of hand_size={rules.hand_size} leave no stock in a pack of "
            f"{cards} cards: hand_size can be at most {most}"
        )


GAME = Game(
    title="Vodkapolis 500",
    summary="Rummy 500 with cards that have a number, a colour and a suit",
    page=Path(__file__).with_name("rules.md"),
    players=range(2, SEATS + 1),
    default_players=2,
    layout=LAYOUT,
    pack=pack,
    hand_sizes=lambda rules, players: [int(rules.hand_size)] * players,
    play=play,
    outlook=outlook,
    narration=narration,
    strategies={
        "greedy": Strategy(
            greedy,
            f"Takes the latest card that it can use among the chain's last {DEEPEST}, and "
            "otherwise draws. Lays every meld that it can, choosing each card for the points, and "
            "then adds every card that fits, where it earns the most. Discards the dearest card "
            "that matches no other in its hand, or failing that the dearest of all.",
        ),
        "expert": EXPERT,
    },
    score=valuation.score,
    odds=Odds(odds, odds.OUTCOMES, lambda rules: int(rules.hand_size), range(1, 65), odds.count),
    check=_check,
    advice=Advice(position, rollouts=80_000, guesses=25_000),
    helpers=helpers.HELPERS,
    commentary=COMMENTARY,
    search_reads_from=None,  # more roll-outs are worth more here, for the time
    features=FEATURES,
    move_columns={
        "turn": "turns",
        "chain_size": "chain_size",
        "stock_size": "stock_size",
        "melds": "meld_count",
    },
    score_keywords=KEYWORDS,
    scene=Lazy(__name__, "scene:scene"),
    reminders=Lazy(__name__, "reminders:REMINDERS"),
    studies=Lazy(__name__, "studies:STUDIES"),
)
