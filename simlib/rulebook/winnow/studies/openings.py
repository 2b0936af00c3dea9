"""Which card to name first."""

from dataclasses import replace
from typing import Any

import pandas as pd

from simlib.authoring import TAROT
from simlib.findings import Context, DataTable, Dots, Finding, Series, Tip, mean
from simlib.game_studies import Estimate, affordable_hands, asks, crib_table, negate, wording
from simlib.rulebook.winnow.analysis import first_position
from simlib.rulebook.winnow.scoring import FIRST_TRUMP, KING
from simlib.rulebook.winnow.solver import Solver
from simlib.rulebook.winnow.state import PLAYS, SEATS, Draw
from simlib.rulebook.winnow.studies.helpers import (
    FIRST_CARDS,
    any_suit,
    card_markup,
    margins,
    of_whole_hands,
)

_RANKS = ("A", *map(str, range(2, 11)), "J", "C", "Q", "K")


def _leads(context: Context, strategy: Any, cards: list[int], hands: int) -> pd.Series:
    """The first player's leads after these plays; or, with dealt hands, if he holds the cards."""
    names = TAROT.write(cards)
    dealt = context.setup.rules.draw == Draw.DEALT
    start: dict[str, Any] = {"holding": names} if dealt else {"position": {"played": names}}
    return margins(context.under(opening=0), strategy, hands, **start)["score"]


def _best_reply(context: Context, first: int, hands: int) -> tuple[int, int, Estimate]:
    """The best answer to `first`, a middling one, and the gap between them on fresh hands."""
    replies = [card + KING * (card == first) for card in FIRST_CARDS]
    leads = {card: _leads(context, context.strategy, [first, card], hands) for card in replies}
    ranked = sorted(leads, key=lambda card: leads[card].mean())
    best, middling = ranked[0], ranked[len(ranked) // 2]
    fresh = replace(context, seed=context.seed + 1)
    after = [_leads(fresh, context.strategy, [first, card], hands) for card in (middling, best)]
    return best, middling, mean(after[0] - after[1])


@asks("openings", "Which card should you open with?")
@of_whole_hands
def openings(context: Context) -> Finding:
    rules = context.setup.rules
    n = affordable_hands(context, 0.03)
    dealt, against = rules.draw == Draw.DEALT, f"`{context.strategy_name}`"
    leads = {card: _leads(context, context.strategy, [card], n) for card in FIRST_CARDS}
    rows = [(card_markup(card), *mean(lead), *mean(lead > 0)) for card, lead in leads.items()]
    table = pd.DataFrame(
        rows, columns=["card", "lead", "low", "high", "won", "won_low", "won_high"]
    )
    best, *_, worst = ranked = sorted(leads, key=lambda card: -leads[card].mean())
    middling = ranked[len(ranked) // 2]
    fresh = replace(context, seed=context.seed + 1)
    first, second = (_leads(fresh, context.strategy, [card], n) for card in (best, middling))
    over_middling = mean(first - second)
    over_worst = mean(leads[middling] - leads[worst])
    means = [mean(lead) for lead in leads.values()]
    poorest = "The worst card" if wording.stands_out(map(negate, means)) else "Among the worst"
    paragraphs = [
        f"Suits are all alike at the start, so cups stand for any. {poorest} against "
        f"{against} is {any_suit(worst)}, {card_markup(worst)}, for a lead of "
        f"{wording.estimate(mean(leads[worst]), signed=True)}."
    ]
    tips, note = [], ""
    if not dealt:
        start = first_position(rules).public
        values, reached = Solver().margins(start, FIRST_CARDS, context.size(2_000_000))
        table[f"sure lead after {reached} plays"] = list(values.values())
        note = (
            "A sure lead is one that he can force against any defence, after that many of the "
            f"hand's {SEATS * PLAYS} plays. The other figures are against {against}."
        )
        reply, other, saved = _best_reply(context, best, n // 2)
        suit = " of the same suit" if reply // KING == best // KING else " of another suit"
        if max(best, reply) >= FIRST_TRUMP:
            suit = ""
        if saved.low > 0:
            paragraphs.append(
                f"Against {against}, a good answer to {card_markup(best)} is {any_suit(reply)}, "
                f"{card_markup(reply)}, which gains "
                f"{wording.estimate(saved, 'points')} over a middling one, {card_markup(other)}."
            )
        tips = [
            Tip(advice, worth, "points each time", against)
            for advice, worth in (
                (f"Open with {any_suit(best)}.", over_middling),
                (f"Never open with {any_suit(worst)}.", over_worst),
                (f"Answer {any_suit(best)} with {any_suit(reply)}{suit}.", saved),
            )
            if worth.low > 0 and not rules.opening
        ]
    use = "to be dealt" if dealt else "to open with"
    verdict, title = "undecided", f"No card is clearly the best {use}"
    answer = f"{title} against {against}."
    if over_middling.low > 0:
        rank = "The best card" if wording.stands_out(means) else "Among the best cards"
        verdict = TAROT.names[best]
        title = f"{rank} {use} is {any_suit(best)}"
        answer = (
            f"{title}: against {against} it is worth "
            f"{wording.estimate(over_middling, 'points')} more than a middling one, "
            f"{any_suit(middling)}."
        )
    by_card = {
        "trump" if card >= FIRST_TRUMP else _RANKS[card]: one
        for card, one in zip(leads, means, strict=True)
    }
    series = Series("", table["lead"], table["low"], table["high"])
    return Finding(
        answer,
        verdict=verdict,
        paragraphs=paragraphs,
        tables=[
            DataTable(
                "The first player in a single hand, by his card",
                table,
                ["won"],
                ["lead", *table.columns[7:]],
                note,
            )
        ],
        charts=[Dots(title, table["card"], series, "the first player's final lead, in points", 0)],
        tips=tips,
        crib_tables=[
            crib_table(
                f"The first player's final lead, by the card {use}", "card", {"lead": by_card}, 1
            )
        ],
        method=f"{against} played out each card from both seats, with no random opening. The best "
        "was measured again on fresh hands.",
        sample=f"{n:,} hands a card",
        strategies=[context.strategy_name],
    )
