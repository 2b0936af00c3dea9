"""The questions that Vodka's report asks."""

from simlib.game_studies import (
    GameStudies,
    RuleOfThumb,
    rules_of_thumb,
    win_chances_in_race,
)
from simlib.rulebook.vodka.studies.dealt import keep, vodka_odds
from simlib.rulebook.vodka.studies.lay_offs import lay_offs
from simlib.rulebook.vodka.studies.odds_headline import odds_headline
from simlib.rulebook.vodka.studies.take import take
from simlib.rulebook.vodka.studies.whole_pile import whole_pile

_RULES = (
    RuleOfThumb(
        "Look for a Vodka in your hand and the whole pile together, and take it if so.",
        "sweep=0",
        "If `4c 5d 6h` is your one fault, and `9s Qd` in the pile fit, keep those and throw `5d`.",
    ),
    RuleOfThumb(
        "With no Vodka there, still take the pile if that brings you nearer to one.",
        "grab=0",
        "With `4c 5d 6h` and `Jc Jd Jh`, a pile that mends the run leaves you only the set.",
    ),
    RuleOfThumb(
        "Draw two unless the top of the pile makes up most of what you lack.",
        "draw=0",
        "With `4c 5d 6h` and `Jc Jd Jh` to mend, leave `7s` on the pile and draw two.",
    ),
    RuleOfThumb(
        "Find the largest Vodka in your hand, and never discard from it.",
        "core=0",
        "In `2c 2d 4h 5s 6d 9c`, all but `5s` are clean together, so throw `5s`.",
    ),
    RuleOfThumb(
        "Of the cards outside your largest Vodka, throw those that would cost you most.",
        "shed=0",
        "With `Kc Kd Kh` and `Ac 2d 3h`, throw a king first: the set would cost 30, and the run 6.",
    ),
    RuleOfThumb("Throw from your long suits.", "suits=0", "With `2s 5s 9s Qs`, throw a spade."),
    RuleOfThumb(
        "Throw ranks and suits that the pile and the next player have plenty of.",
        "poison=0",
        "If the pile shows `8c 8d`, throw `8h`: nobody can keep all three.",
    ),
    RuleOfThumb(
        "With a choice of Vodkas, declare the one that leaves least to lay off.",
        "shut=0",
        "Keep `8h 8d` rather than `8h Jd`, since no eight can be laid off on a pair.",
    ),
)

STUDIES = GameStudies(
    [
        vodka_odds,
        whole_pile,
        take,
        keep,
        lay_offs,
        rules_of_thumb(_RULES, 20_000),
        win_chances_in_race,
    ],
    front_page=["vodka-odds", "take", "keep", "whole-pile", "seats", "balance"],
    odds_headline=odds_headline,
    balance_names={"fair-game": []},
    decisions_a_second=3e6,
)
