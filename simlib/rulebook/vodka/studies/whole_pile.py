"""How often the starting pile hands the first player a Vodka."""

import numpy as np
import pandas as pd

from simlib import simulate
from simlib.authoring import FULL_PACK, Mind, blank, derive, kernel, pick
from simlib.findings import Context, DataTable, Finding, Lines, Series
from simlib.game_studies import asks, metric, proportion, wording
from simlib.rulebook.vodka.largest_subset import holds_vodka
from simlib.rulebook.vodka.scoring import largest_vodka
from simlib.rulebook.vodka.state import Rules, WholePile

_MIND = Mind.dtype()
_LARGEST_PILE = 12
_NEARLY_NINE_IN_TEN = 0.85


@kernel
def _count_vodkas(rules: Rules, seed: int, deals: int, hits: np.ndarray) -> None:
    """Count, by the pile's size less one, the deals in which it holds a Vodka with the hand."""
    dice = blank(_MIND)
    for deal in range(deals):
        dice.stream = derive(seed, deal)
        cards = 0
        for dealt in range(rules.hand_size + len(hits)):
            cards |= 1 << pick(dice, (FULL_PACK ^ cards, 0))
            if dealt >= rules.hand_size and holds_vodka(cards, rules.hand_size + 1, rules):
                for pile in range(dealt - rules.hand_size, len(hits)):
                    hits[pile] += 1
                break


@asks("whole-pile", "Does the whole pile make a Vodka on the first turn?", for_designers=True)
def whole_pile(context: Context) -> Finding:
    rules = context.setup.rules
    deals = context.size(50_000)
    hits = np.zeros(_LARGEST_PILE, np.int64)
    _count_vodkas(rules, context.seed % 2**63, deals, hits)
    chances = [proportion(int(count), deals) for count in hits]
    by_pile = pd.DataFrame(chances, columns=["holds a Vodka", "low", "high"])
    by_pile.insert(0, "cards in the pile", range(1, _LARGEST_PILE + 1))
    here, rows = chances[rules.pile - 1], []
    hands = {"greedy": 20_000, "expert": 20_000}
    if context.strategy is not None and context.strategy not in list(hands):
        hands[context.strategy] = 100
    for strategy, quick in hands.items():
        run = simulate(
            context.game, hands=context.size(quick), strategies=strategy, **context.shared
        )
        name = f"`{wording.verbatim(run.table['strategy'][0])}`"
        rows.append((name, *metric(run, "first_turn_vodka"), *metric(run, "win")))
    columns = ["everybody plays", "out at once", "low", "high", "hands won", "won_low", "won_high"]
    greedy, expert = (row[1:4] for row in rows[:2])

    share = wording.estimate(here, percent=True)
    verdict, lead = "seldom", "Seldom"
    if here.value > _NEARLY_NINE_IN_TEN:
        verdict, lead = "nearly always", "Yes, nearly always"
    elif here.value > 0.5:
        verdict, lead = "usually", "Usually"
    elif here.value > 0.25:
        verdict, lead = "often", "Often"
    answer = f"{lead}: in {share} of deals the first player can take the pile and declare at once."
    if rules.hand_size == largest_vodka(rules):
        verdict, answer = "never", f"Never: no hand of {rules.hand_size + 1} cards is a Vodka."
    elif rules.whole_pile != WholePile.ALWAYS:
        verdict = "not allowed"
        answer = (
            f"Not at this table, where it may not be taken then; if it could be, it would hold a "
            f"Vodka for the first player in {share} of deals."
        )
    even = next((pile for pile, chance in enumerate(chances, 1) if chance.value > 0.5), None)
    title = (
        f"A pile of {even} or more usually holds a Vodka" if even else "No pile usually holds one"
    )
    return Finding(
        answer,
        verdict=verdict,
        paragraphs=[
            f"Taking the pile means ending with {rules.hand_size + 1} cards, which is harder, but "
            f"choosing them from {rules.hand_size + rules.pile}. To look for a Vodka, strike out "
            "whole ranks until no run is left, first those of which you have only one card. Then "
            f"keep at most two a rank and {rules.flush_size - 1} a suit.",
            "Counting the Vodkas made with one or two cards as well, an `expert` who plays first "
            f"goes out at once in {wording.percent(expert)} of hands. A `greedy` player, who just "
            f"throws his worst card each time, does so in {wording.percent(greedy)}.",
        ],
        tables=[
            DataTable("The first player's hand and the pile together", by_pile, ["holds a Vodka"]),
            DataTable(
                "The first player in played hands",
                pd.DataFrame(rows, columns=columns),
                ["out at once", "hands won"],
            ),
        ],
        charts=[
            Lines(
                title,
                by_pile["cards in the pile"],
                Series("holds a Vodka", *zip(*chances, strict=True)),
                "cards in the starting pile",
                "deals with a Vodka in hand and pile",
                0.5,
                percent=True,
            )
        ],
        method="Each deal was searched in full for a Vodka one card larger than the hand, "
        "face-down cards included. The played hands are other deals.",
        sample=f"{deals:,} deals, and up to {context.size(20_000):,} hands a strategy",
        strategies=[row[0].strip("`") for row in rows],
    )
