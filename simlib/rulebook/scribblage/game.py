"""Scribblage, assembled."""

from pathlib import Path

from simlib.core.errors import InputError
from simlib.core.game import Advice, Game, Odds, Strategy
from simlib.core.packs import STANDARD
from simlib.rulebook.scribblage import (
    helpers,
    narration,
    odds,
    outlook,
    play,
    position,
    shows,
    valuation,
)
from simlib.rulebook.scribblage.expert import CALLING_PARAMETERS, PARAMETERS, expert
from simlib.rulebook.scribblage.greedy import greedy
from simlib.rulebook.scribblage.state import LAYOUT, Move, Phase, Rules

_HELPERS: dict[str, object] = {
    "Move": Move,
    "Phase": Phase,
    "rank_of": helpers.rank_of,
    "suit_of": helpers.suit_of,
    "card_value": helpers.card_value,
    "show": helpers.show,
    "best_keep": helpers.best_keep,
    "points_for": helpers.points_for,
}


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
        "expert": Strategy(
            expert,
            "Keeps the cards that show the most on average once the up card has come, and counts "
            "a seventh of a point a pip for its discard: for itself as dealer, and otherwise "
            "against. It does not call, except as the dealer's partner, or when an opponent is "
            "near going out (the dealer within 23, anybody else within half that) and its own "
            "show would leave it short. In the play it takes what a "
            "card pegs, less what the next player is likely to peg, plus what it would peg back "
            "and its chance of a go; it plays high when that is close, and pegs out when it can. "
            "It demands a card only if its own reply pegs more than that card does; or, when it "
            "does not play next, if the card pegs nothing.",
            PARAMETERS | CALLING_PARAMETERS,
        ),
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
    advice=Advice(position, rollouts=120_000, show=shows.analyse),
    helpers=_HELPERS,
)
