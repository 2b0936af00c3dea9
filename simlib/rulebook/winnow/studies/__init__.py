"""The questions that Winnow's report asks."""

from simlib.game_studies import GameStudies, RuleOfThumb, rules_of_thumb
from simlib.rulebook.winnow.studies.first_move import first_move
from simlib.rulebook.winnow.studies.forced_win import forced_win
from simlib.rulebook.winnow.studies.odds_headline import odds_headline
from simlib.rulebook.winnow.studies.openings import openings
from simlib.rulebook.winnow.studies.solved_line import solved_line
from simlib.rulebook.winnow.studies.tricks import tricks

_RULES = (
    RuleOfThumb(
        "End on two cards that a third can bring to 27, to set up Il Toro.",
        "toro=0",
        "After `Kcu`, name `9cu`: any four then makes 27.",
    ),
    RuleOfThumb(
        "Keep to the suit of your last card, to set up Il Propore.",
        "suit=0",
        "After `Kcu`, name `Qcu` rather than `Qsw`.",
    ),
    RuleOfThumb(
        "Take the card that your opponent needs next.",
        "block=0",
        "If he ends on `8cu 9cu`, name `10cu` yourself.",
    ),
    RuleOfThumb(
        "Make your pocket too heavy for his best reply to beat.",
        "outweigh=0",
        "If he ends on `2co 3co`, his pocket cannot pass 19. Keep yours at 19 or more.",
    ),
)

STUDIES = GameStudies(
    [first_move, forced_win, openings, tricks, solved_line, rules_of_thumb(_RULES, 3000)],
    front_page=["openings", "rules-of-thumb", "first-move", "tricks", "balance"],
    odds_headline=odds_headline,
    balance_names={"readings": ["draw", "runs", "opening"]},
    decisions_a_second=1e6,
)
