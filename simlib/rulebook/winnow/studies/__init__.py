"""The questions that Winnow's report asks."""

from simlib.rulebook.winnow.studies.first_move import first_move
from simlib.rulebook.winnow.studies.openings import openings
from simlib.rulebook.winnow.studies.solved_line import solved_line
from simlib.rulebook.winnow.studies.tricks import tricks
from simlib.studies.common.balance import balance, balance_as
from simlib.studies.rules_of_thumb import Rule, rules_of_thumb
from simlib.studies.stronger_play import with_master

_RULES = (
    Rule(
        "End on two cards that a third can bring to 27, to set up Il Toro.",
        "toro=0",
        "After `Kcu`, name `9cu`: any four then makes 27.",
    ),
    Rule(
        "Keep to the suit of your last card, to set up Il Propore.",
        "suit=0",
        "After `Kcu`, name `Qcu` rather than `Qsw`.",
    ),
    Rule(
        "Take the card that your opponent needs next.",
        "block=0",
        "If he ends on `8cu 9cu`, name `10cu` yourself.",
    ),
    Rule(
        "Make your pocket too heavy for his best reply to beat.",
        "outweigh=0",
        "If he ends on `2co 3co`, his pocket cannot pass 19. Keep yours at 19 or more.",
    ),
)

_THUMB = rules_of_thumb(_RULES, 3000)

FRONT_PAGE = (openings, _THUMB, first_move, tricks, balance)
STUDIES = (
    first_move,
    openings,
    tricks,
    solved_line,
    _THUMB,
    *with_master(FRONT_PAGE),
    balance_as("readings", "draw", "runs", "opening"),
)
