"""The questions that are asked of Vodkapolis 500."""

from simlib.studies.by_score import by_totals
from simlib.studies.common.balance import balance
from simlib.studies.common.seats import seats
from simlib.studies.stronger_play import with_master
from simlib.studies.vodkapolis.chain import chain_depth
from simlib.studies.vodkapolis.difficulty import difficulty
from simlib.studies.vodkapolis.length import quick_or_long
from simlib.studies.vodkapolis.tables import big_tables
from simlib.studies.vodkapolis.thumb import thumb_rules
from simlib.studies.vodkapolis.waiting import wait_for_triple
from simlib.studies.vodkapolis.wilds import wild_value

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
