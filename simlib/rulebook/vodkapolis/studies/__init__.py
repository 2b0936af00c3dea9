"""The questions that are asked of Vodkapolis 500."""

from simlib.game_studies import GameStudies, win_chances_in_race
from simlib.rulebook.vodkapolis.studies.big_tables import big_tables
from simlib.rulebook.vodkapolis.studies.chain import chain_depth
from simlib.rulebook.vodkapolis.studies.difficulty import difficulty
from simlib.rulebook.vodkapolis.studies.length import quick_or_long
from simlib.rulebook.vodkapolis.studies.odds_headline import odds_headline
from simlib.rulebook.vodkapolis.studies.rules_of_thumb import thumb_rules
from simlib.rulebook.vodkapolis.studies.wait_for_triple import wait_for_triple
from simlib.rulebook.vodkapolis.studies.wilds import wild_value

STUDIES = GameStudies(
    [
        big_tables,
        difficulty,
        wild_value,
        chain_depth,
        wait_for_triple,
        quick_or_long,
        thumb_rules,
        win_chances_in_race,
    ],
    front_page=["wild-value", "chain-depth", "wait-for-triple", "big-tables", "seats", "balance"],
    odds_headline=odds_headline,
    decisions_a_second=4e6,
)
