"""How a command and its arguments are declared, and the arguments that commands share.

`simlib --help` is built from these, so nothing here may import numba or pandas.
"""

from dataclasses import KW_ONLY, dataclass
from enum import Enum, auto


class Shape(Enum):
    """How an argument is written. Its values stay text, for the Python function to check."""

    VALUE = auto()
    SWITCH = auto()  # off unless it is given
    SWITCH_ON = auto()  # on unless it is turned off
    CONDITION = auto()  # one value, whose flag must not be repeated
    DOCUMENT = auto()  # a TOML file, which a recipe may write in place as a table
    LIST = auto()  # a repeated flag, or a list in a recipe
    LIST_OR_TABLE = auto()  # the same, or in a recipe a table
    HANDS = auto()  # a list, each of whose items is a whole hand
    VARARGS = auto()  # a list that the function takes as `*args`
    RULES = auto()  # KEY=VALUE pairs, or a table in a recipe


@dataclass(frozen=True)
class Argument:
    """One argument of a command. With no `flag` it is positional.

    `name` is the function's keyword and the recipe's key.
    """

    name: str
    flag: str | None
    metavar: str
    help: str
    shape: Shape = Shape.VALUE
    is_required: bool = False

    @property
    def is_switch(self) -> bool:
        return self.shape in (Shape.SWITCH, Shape.SWITCH_ON)

    @property
    def is_list(self) -> bool:
        return self.shape in (Shape.LIST, Shape.LIST_OR_TABLE, Shape.HANDS, Shape.VARARGS)


@dataclass(frozen=True)
class Command:
    """A command's declaration. `name` is that of its function in `simlib`."""

    name: str
    summary: str
    _: KW_ONLY
    arguments: list[Argument]
    examples: list[str]
    in_recipes: bool = False
    has_result: bool = True
    has_game_keywords: bool = False  # an outside game may add keywords of its own


def flag_for(name: str) -> str:
    return f"--{name}".replace("_", "-")


def option(
    name: str, metavar: str, help: str, shape: Shape = Shape.VALUE, *, flag: str = ""
) -> Argument:
    return Argument(name, flag or flag_for(name), metavar, help, shape)


def switch(name: str, help: str) -> Argument:
    return option(name, "", help, Shape.SWITCH)


def required(name: str, metavar: str, help: str) -> Argument:
    return Argument(name, None, metavar, help, is_required=True)


def positional(name: str, metavar: str, help: str, shape: Shape = Shape.VALUE) -> Argument:
    return Argument(name, None, metavar, help, shape)


GAME = required("game", "GAME", "A game, as `simlib games` lists them, or a game's file or folder.")
OPTIONAL_GAME = positional("game", "[GAME]", "A game. A position file names its own.")
RULES = option("rules", "KEY=VALUE", "A house rule. Repeatable.", Shape.RULES, flag="--rule")
PLAYERS = option("players", "N", "How many play.")
SEED = option("seed", "N", "Makes the result repeatable.")
WORKERS = option("workers", "N", "Threads; by default one for each core.")
OUT = option("out", "DIR", "Keep the run in this folder, or resume or extend it there.")
SCHEDULER = option("scheduler", "ADDRESS", "Run on the Dask cluster with this scheduler.")
HANDS = option("hands", "COUNT", "Play single hands: 1000000, 1e6 or 1M.")
MATCHES = option("matches", "COUNT", "Play whole matches.")
STRATEGIES = option(
    "strategies",
    "NAME",
    "random, greedy, expert, master, search:rollouts=2000, mine.npz or my_bot.py:function. "
    "Repeatable, or a comma list.",
    Shape.LIST,
    flag="--strategy",
)
UP = option("up", "CARDS", "What lies face up: up cards, pile, pile tops or chain.", Shape.LIST)
SEAT = option("seat", "N", "Your seat, from 0 on the dealer's left.")
DEALER = switch("dealer", "You dealt.")
POSITION = option(
    "position", "FILE", "A moment at a table, or a hand's record, in TOML.", Shape.DOCUMENT
)
START = option("position", "FILE", "The score or the moment to begin at, in TOML.", Shape.DOCUMENT)
GIVEN = option("given", "EVENT", "Deal one seat only hands in which this holds.", Shape.CONDITION)
EFFORT = option("effort", "LEVEL", "quick, standard (the default) or deep.")
INFER = option(
    "infer",
    "",
    "Read the others' cards from how they have played.",
    Shape.SWITCH_ON,
    flag="--infer/--no-infer",
)
