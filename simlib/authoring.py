"""The names that a game may rely on: simlib's own use no others. See docs/adding-a-game.md.

What follows are the further arguments of `define_game`. `simlib.core.contract` has the signatures
of those that are functions.

Defaults
    settle, match_result: scores add up. `standing=` declares another match score.
    worth: a seat's score less the others' mean, or just its score if all add up to 0.
    prospects: guessed from the totals, and the pace of random play.
    imagine: unseen cards are dealt at random, around `hand_known`.
    move_name, opening, narrate: words from the names of the moves and fields. A hand is shown at
        the end if the result depends on it.
    is_secret: a card is played face down if none in that phase is ever seen.
    held, places, seen, hand_sizes: read from the fields.
    score: `simlib score` is refused.
    odds: `simlib odds` takes only events.

Cards
    `pack` is a short pack's mask, or a `Pack`. Call `short_pack` outside any kernel. Dealing more
    cards than the stock has is an error. A pack of over 63 cards, such as `TAROT`, needs masks of
    two words: `array(2, meaning, holds=holds.cards(2))`, with `wide` and `draw_wide`.

Scoring cards
    `score(rules, cards)` gives a `Valuation`. Each keyword argument of it becomes a keyword of
    `simlib.score`, a flag and a recipe key, and one whose default is False is a switch.
    `score_keywords={"rivals": ("hands", "Other players' hands.")}` says that one takes something
    else: "nothing", a "value", a "suit", "cards" or "hands".

Learning, and rows of moves
    features=Features(Notes, describe): `Notes` is a subclass of `Record`, and `describe` returns 0.
        With `replaces_cards=True`, the view's own cards are left out.
    solution: a kernel, called like a strategy, that gives the best move where that is known and
        otherwise -1. A network plays what it gives.
    alike: a kernel `(public, private, moves, move)` that gives, as a mask with `move` in it, the
        moves that the rules cannot tell from it. Inference takes them as equally likely. Suits
        that are alike are found without it. See rulebook/avinas/equal_cards.py.
    abstraction=Abstraction(key, action): fewer situations for `solve` to learn.
    search_reads_from: the fewest roll-outs with which `search` reads the others' play. It is 1 by
        default, and None for never.
    move_columns={"column": "field"}: up to 16. By default they are `turns` and the lone numbers of
        `Public`. `move_name` may read only those, the phase, the turn and the rules.

Moves and events
    `MoveName("no call", is_pass=True)` is a pass, which ends a line of advice as the end of a turn
    does. By name alone, a pass is "pass" or begins with "no". See `Event` for `points`, `other`,
    `joins`, `seen_by` and the kind "hand". `depends_on=cards` gives the hidden cards that an event
    of the scoring depends on but does not name: a record that lacks one is told only up to there.

The table, reminders and studies
    `scene` is a function from a `TableView` to a `Scene`, `reminders` is a `Reminders`, and
    `studies` is a `GameStudies`. Give each as it is, or as a `Lazy`. Without them the browser shows
    every field that the seat may see, there are no reminders, and a report has the shared studies.

The fields of `commentary=Commentary(...)`; see rulebook/avinas/commentary.py
    unit, standing: the word for points, and a seat's match score as it is shown.
    reasons: the ways in which two moves differ, each a `Reason`.
    key_cards: the cards that a hint places first, each by the name that a player has for it.
    penalties: True if the losers take the `unit`, so that a score of -2 is shown as 2 taken.
    settlement, verdict: events that tell what a hand did to the match, and why the match ended.
    claim: at a real table, the button for a player who may have ended the hand with cards that
        only he knows. Vodka has one.
"""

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
