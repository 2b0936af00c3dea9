"""The questions that Winnow's report asks."""

from simlib.studies.common.balance import balance_as
from simlib.studies.measures import rules_of_thumb
from simlib.studies.winnow.first_move import first_move
from simlib.studies.winnow.openings import openings
from simlib.studies.winnow.solved_line import solved_line
from simlib.studies.winnow.tricks import tricks

_WITHOUT = {
    "End on two cards that a third can bring to 27, to set up Il Toro.": "toro=0",
    "Keep to the suit of your last card, to set up Il Propore.": "suit=0",
    "Take the card that your opponent needs next.": "block=0",
    "Make your pocket too heavy for his best reply to beat.": "outweigh=0",
}

STUDIES = (
    first_move,
    openings,
    tricks,
    solved_line,
    rules_of_thumb(_WITHOUT, 3000),
    balance_as("readings", "draw", "runs", "opening"),
)
