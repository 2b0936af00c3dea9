"""The questions that Vodka's report asks."""

from simlib.studies.common.balance import balance_as
from simlib.studies.measures import rules_of_thumb
from simlib.studies.vodka.dealt import keep, vodka_odds
from simlib.studies.vodka.lay_offs import lay_offs
from simlib.studies.vodka.take import take
from simlib.studies.vodka.whole_pile import whole_pile

_WITHOUT = {
    "Look for a Vodka in your hand and the whole pile together, and take it if so.": "sweep=0",
    "With no Vodka there, still take the pile if that brings you nearer to one.": "grab=0",
    "Draw two unless the top of the pile makes up most of what you lack.": "draw=0",
    "Find the largest Vodka in your hand, and never discard from it.": "core=0",
    "Of the cards outside your largest Vodka, throw those that would cost you most.": "shed=0",
    "Throw from your long suits.": "suits=0",
    "Throw ranks and suits that the pile and the next player have plenty of.": "poison=0",
    "With a choice of Vodkas, declare the one that leaves least to lay off.": "shut=0",
}

STUDIES = (
    vodka_odds,
    whole_pile,
    take,
    keep,
    lay_offs,
    rules_of_thumb(_WITHOUT, 20_000),
    balance_as("fair-game"),
)
