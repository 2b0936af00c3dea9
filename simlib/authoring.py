"""The names that a game may rely on: simlib's own use no others. See docs/adding-a-game.md."""

from typing import TYPE_CHECKING, Any

from simlib.compiler.kernels import inlined, kernel
from simlib.compiler.memory import blank, copy
from simlib.core import bits, helpers, holds, wide
from simlib.core.cards import (
    BLACK,
    CLUBS,
    FULL_PACK,
    NO_CARD,
    RED,
    Rank,
    of_rank,
    of_ranks,
    of_suit,
    rank_counts,
    rank_of,
    ranks_held,
    ranks_with,
    suit_of,
    written,
)
from simlib.core.chance import (
    Chance,
    draw,
    draw_many,
    draw_many_wide,
    draw_reshuffled,
    draw_wide,
    logged,
)
from simlib.core.commentary import Commentary, Reason, Remarks, own
from simlib.core.dealing import (
    deal_card,
    deal_cards,
    deal_hands,
    move_card,
    pile_size,
    put_on_pile,
    short_pack,
    take_from_pile,
    top_card,
)
from simlib.core.definition import define_game
from simlib.core.events import Event, who
from simlib.core.facts import BaseFacts, BaseMatchFacts, amount, category, flag
from simlib.core.game import (
    Abstraction,
    Advice,
    Analysis,
    Deal,
    Endgame,
    Features,
    Game,
    Item,
    Line,
    Odds,
    Parameter,
    Reminders,
    Strategy,
    Valuation,
)
from simlib.core.lazy import Lazy
from simlib.core.moves import MoveName
from simlib.core.options import BaseRules, choice, constant, number, switch, turn_limit
from simlib.core.packs import (
    RANKS,
    STANDARD,
    SUIT_SIGNS,
    SUITS,
    TAROT,
    TRIPLE_TOPPER,
    Pack,
    Written,
    ranks_alone,
)
from simlib.core.records import Array, Record, array, clone, field, new
from simlib.core.sheet import Past, Sheet
from simlib.core.state import (
    MOST_SEATS,
    OVER,
    BaseHidden,
    BasePrivate,
    BasePublic,
    BaseStanding,
    BaseState,
    Ending,
    Layout,
    Mind,
    lead,
    left_of,
    right_of,
)
from simlib.core.streams import below, derive, fraction, next_word, pick
from simlib.core.totals import add_to_totals, chance_from_totals, highest_total, match_result
from simlib.core.tricks import NO_TRUMP, beats, clear_trick, follow_suit, high_rank_of, trick_winner
from simlib.core.wide import Wide
from simlib.inputs.errors import InputError
from simlib.inputs.numbers import whole_number
from simlib.text.words import either, plural

if TYPE_CHECKING:
    from simlib.core.scene import PegLane, Scene, SeenMove, ShownCard, TableView, Zone
else:

    def __getattr__(name: str) -> Any:
        """The types of a scene are imported on first use, since only the browser needs them."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from simlib.core import scene

        return getattr(scene, name)


__all__ = [
    "BLACK",
    "CLUBS",
    "FULL_PACK",
    "MOST_SEATS",
    "NO_CARD",
    "NO_TRUMP",
    "OVER",
    "RANKS",
    "RED",
    "STANDARD",
    "SUITS",
    "SUIT_SIGNS",
    "TAROT",
    "TRIPLE_TOPPER",
    "Abstraction",
    "Advice",
    "Analysis",
    "Array",
    "BaseFacts",
    "BaseHidden",
    "BaseMatchFacts",
    "BasePrivate",
    "BasePublic",
    "BaseRules",
    "BaseStanding",
    "BaseState",
    "Chance",
    "Commentary",
    "Deal",
    "Endgame",
    "Ending",
    "Event",
    "Features",
    "Game",
    "InputError",
    "Item",
    "Layout",
    "Lazy",
    "Line",
    "Mind",
    "MoveName",
    "Odds",
    "Pack",
    "Parameter",
    "Past",
    "PegLane",
    "Rank",
    "Reason",
    "Record",
    "Remarks",
    "Reminders",
    "Scene",
    "SeenMove",
    "Sheet",
    "ShownCard",
    "Strategy",
    "TableView",
    "Valuation",
    "Wide",
    "Written",
    "Zone",
    "add_to_totals",
    "amount",
    "array",
    "beats",
    "below",
    "bits",
    "blank",
    "category",
    "chance_from_totals",
    "choice",
    "clear_trick",
    "clone",
    "constant",
    "copy",
    "deal_card",
    "deal_cards",
    "deal_hands",
    "define_game",
    "derive",
    "draw",
    "draw_many",
    "draw_many_wide",
    "draw_reshuffled",
    "draw_wide",
    "either",
    "field",
    "flag",
    "follow_suit",
    "fraction",
    "helpers",
    "high_rank_of",
    "highest_total",
    "holds",
    "inlined",
    "kernel",
    "lead",
    "left_of",
    "logged",
    "match_result",
    "move_card",
    "new",
    "next_word",
    "number",
    "of_rank",
    "of_ranks",
    "of_suit",
    "own",
    "pick",
    "pile_size",
    "plural",
    "put_on_pile",
    "rank_counts",
    "rank_of",
    "ranks_alone",
    "ranks_held",
    "ranks_with",
    "right_of",
    "short_pack",
    "suit_of",
    "switch",
    "take_from_pile",
    "top_card",
    "trick_winner",
    "turn_limit",
    "who",
    "whole_number",
    "wide",
    "written",
]
