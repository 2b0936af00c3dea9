"""The names that a game outside simlib may rely on. See docs/adding-a-game.md."""

from simlib.compiler.kernels import inlined, kernel
from simlib.core import bits, holds, wide
from simlib.core.cards import FULL_PACK, NO_CARD, of_rank, of_suit, rank_of, suit_of
from simlib.core.chance import draw, draw_many, draw_many_wide, draw_wide
from simlib.core.facts import BaseFacts, BaseMatchFacts, amount, category, flag
from simlib.core.game import Advice, Features, Game, Item, Odds, Parameter, Strategy, Valuation, who
from simlib.core.options import BaseRules, choice, number, switch
from simlib.core.packs import STANDARD, TAROT, TRIPLE_TOPPER
from simlib.core.records import Record, array, field
from simlib.core.state import (
    OVER,
    BaseHidden,
    BasePrivate,
    BasePublic,
    BaseStanding,
    Ending,
    Layout,
    lead,
    left_of,
    right_of,
)
from simlib.core.streams import pick
from simlib.engine.race import chance_from_totals

__all__ = [
    "FULL_PACK",
    "NO_CARD",
    "OVER",
    "STANDARD",
    "TAROT",
    "TRIPLE_TOPPER",
    "Advice",
    "BaseFacts",
    "BaseHidden",
    "BaseMatchFacts",
    "BasePrivate",
    "BasePublic",
    "BaseRules",
    "BaseStanding",
    "Ending",
    "Features",
    "Game",
    "Item",
    "Layout",
    "Odds",
    "Parameter",
    "Record",
    "Strategy",
    "Valuation",
    "amount",
    "array",
    "bits",
    "category",
    "chance_from_totals",
    "choice",
    "draw",
    "draw_many",
    "draw_many_wide",
    "draw_wide",
    "field",
    "flag",
    "holds",
    "inlined",
    "kernel",
    "lead",
    "left_of",
    "number",
    "of_rank",
    "of_suit",
    "pick",
    "rank_of",
    "right_of",
    "suit_of",
    "switch",
    "who",
    "wide",
]
