"""The questions that are asked of Vodkapolis 500."""

from simlib.rulebook.vodkapolis.studies.chain import chain_depth
from simlib.rulebook.vodkapolis.studies.difficulty import difficulty
from simlib.rulebook.vodkapolis.studies.length import quick_or_long
from simlib.rulebook.vodkapolis.studies.tables import big_tables
from simlib.rulebook.vodkapolis.studies.thumb import thumb_rules
from simlib.rulebook.vodkapolis.studies.waiting import wait_for_triple
from simlib.rulebook.vodkapolis.studies.wilds import wild_value
from simlib.studies.by_score import by_totals
from simlib.studies.common.balance import balance
from simlib.studies.common.seats import seats
from simlib.studies.stronger_play import with_master

FRONT_PAGE = (wild_value, chain_depth, wait_for_triple, big_tables, seats, balance)
STUDIES = (
    big_tables,
    difficulty,
    wild_value,
    chain_depth,
    wait_for_triple,
    quick_or_long,
    thumb_rules,
    by_totals,
    *with_master(FRONT_PAGE),
)
