"""The questions that are asked of every game."""

from simlib.studies.common.balance import balance
from simlib.studies.common.hand_odds import hand_odds
from simlib.studies.common.headroom import headroom
from simlib.studies.common.ladder import ladder
from simlib.studies.common.luck import luck
from simlib.studies.common.rulings import rulings
from simlib.studies.common.seats import seats

STUDIES = (hand_odds, ladder, headroom, seats, luck, rulings, balance)
