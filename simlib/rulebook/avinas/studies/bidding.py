"""The choices of a no-sevens game that one is trying to win: when to bid, and when to stop."""

import numpy as np

from simlib.findings import Context, DataTable, Dots, Finding, Lines, Tip, mean
from simlib.game_studies import (
    SHARE_OF_MATCHES,
    Estimate,
    asks,
    duel,
    series,
    wording,
)
from simlib.rulebook.avinas.expert import EXPERT
from simlib.rulebook.avinas.scoring import ENOUGH_POINTS
from simlib.rulebook.avinas.state import HAND_SIZE, Move, Phase
from simlib.rulebook.avinas.studies.helpers import (
    FEWEST,
    best_threshold,
    does_not_arise,
    estimates_table,
    mean_by_count,
    opponents,
)
from simlib.rulebook.avinas.studies.rollouts import score_of, try_decisions

_NEVER, _MATCHES = "expert:bid=30", 1_500
_COUNTING = "counting queens and the trump seven 2 and other trumps and aces 1"
_STANDS = {"none": (0, 0), "1 to 20": (1, 20), "21 to 30": (21, 30), "31 or more": (31, 120)}


def _in_matches(context: Context, change: str) -> Estimate:
    """How `expert` fares in matches with a parameter changed."""
    return duel(context, f"expert:{change}", "expert", matches=context.size(_MATCHES))


def _win_clause(edge: Estimate) -> str:
    share = wording.estimate([0.5 + end for end in edge], "of its matches", percent=True)
    return f"wins {share}, which is {wording.comparison(edge)} even"


def _match_threshold(context: Context, for_the_hand: int) -> tuple[int, Estimate, str]:
    """The count to bid on in a match, its worth, and a paragraph that explains it.

    It is `expert`'s own count, unless the best count for one hand clearly beats that.
    """
    count = round(EXPERT.parameters["bid"].default)
    told = f"These are pips in one hand, and a match turns on more. `expert` bids on {count}."
    if for_the_hand != count:
        edge = _in_matches(context, f"bid={for_the_hand}")
        told += f" Against it, a side that bids on {for_the_hand} {_win_clause(edge)}."
        count = for_the_hand if edge.low > 0 else count
    worth = duel(context, f"expert:bid={count}", _NEVER, matches=context.size(_MATCHES))
    told += (
        f" Against a side that never bids to win, one that bids on {count} {_win_clause(worth)}."
    )
    return count, worth, told


@asks("bid", "When should one bid?")
def bidding(context: Context) -> Finding:
    rows = try_decisions(context, 60_000, Phase.BID, sevens=False)
    passed, bid = score_of(rows, Move.PASS), score_of(rows, Move.BID + rows["length"].astype(int))
    best = best_threshold(rows["tally"], bid - passed)
    if best is None:
        return does_not_arise(context, "too few no-sevens games were dealt")
    measured = {"bid": bid, "pass": passed, "gain": bid - passed}
    columns = {name: mean_by_count(rows["tally"], values) for name, values in measured.items()}
    table = estimates_table("count", columns)
    gains = series("gain", columns["gain"].values())
    pays = best.gain.low > 0
    reaching = mean(rows["tally"] >= best.least)
    gain = wording.estimate(best.gain, "pips", signed=True)
    answer = f"Bid on {best.least} or more, {_COUNTING}: it is worth {gain}."
    title = f"Bid on {best.least} or more"
    if not pays:
        title = "No count clearly makes a bid better than a pass"
        answer = f"{title}: the best is worth {gain}."
    paragraphs = [
        "Take your best suit as trumps. Count 2 for each queen and for the trump seven, and 1 for "
        "each other trump and each plain ace. Then bid your true length in that suit. Against "
        f"{opponents(context)}, the first to speak has {best.least} or more in "
        f"{wording.estimate(reaching, 'of no-sevens games', percent=True)}."
    ]
    short = rows[rows["longest"] < HAND_SIZE]
    if context.setup.rules.false_bids and len(short) >= FEWEST:
        bluff = score_of(short, Move.BID + 1 + short["longest"].astype(int))
        paragraphs.append(
            "A bluff of one more than your longest suit, in the hope of being outbid, "
            f"{wording.effect(mean(bluff - score_of(short, Move.PASS)), 'pips')} beside a pass."
        )
    count, worth, unit = best.least, best.gain, "pips each time"
    gist = ""
    if not context.strategy:  # only `expert` can be told what to bid on for a whole match
        count, worth, told = _match_threshold(context, best.least)
        unit = SHARE_OF_MATCHES
        paragraphs.append(told)
        if pays and count != best.least:
            answer = (
                f"Bid on {count} or more, {_COUNTING}. For the one hand it is best to wait for "
                f"{best.least}, which is worth {gain}, but that does not clearly win more matches."
            )
            title = f"Bid on {count} or more in a match; for the one hand, on {best.least}"
        if pays and worth.low > 0:
            gist = f"Bid on {count} or more, {_COUNTING}. That {wording.swing(worth)}."
    tip = Tip(
        f"To win, bid on {count} or more: queens and the trump 7 count 2, other trumps and aces 1.",
        worth,
        unit,
        opponents(context),
        percent=not context.strategy,
        example="With hearts in mind, `Qc Qs 7h 10h As` count 8.",
    )
    return Finding(
        answer,
        verdict="pays with a strong hand" if pays else "does not clearly pay",
        is_open=not pays,
        gist=gist,
        paragraphs=paragraphs,
        tables=[
            DataTable("Pips gained by the first to speak", table, signed=["bid", "pass", "gain"])
        ],
        charts=[Lines(title, table["count"], gains, "count", "pips gained by bidding", 0)],
        tips=[tip] if pays and worth.low > 0 else [],
        method=f"The first to speak tried each call on each deal, and {opponents(context)} played "
        "on in every seat. The count was chosen on half the deals and measured on the other half.",
        sample=wording.plural(len(rows), "no-sevens game"),
        strategies=[context.strategy_name],
    )


@asks("stop", "When should the declarer stop?")
def stopping(context: Context) -> Finding:
    if not context.setup.rules.stopping:
        return does_not_arise(context, "the declarer may not stop")
    rows = try_decisions(
        context, 60_000, Phase.STOP, sevens=False, tricks=(1, 7), least=ENOUGH_POINTS
    )
    if len(rows) < FEWEST:
        return does_not_arise(context, "too few declarers reached 61 with a trick to spare")
    gains = score_of(rows, Move.STOP) - score_of(rows, Move.PLAY_ON)
    bands = {
        name: (low <= rows["against"]) & (rows["against"] <= high)
        for name, (low, high) in _STANDS.items()
    }
    often = {name: mean(band) for name, band in bands.items() if np.sum(band) >= FEWEST}
    found = {name: mean(gains[bands[name]]) for name in often}
    table = estimates_table("defenders' points", {"how often": often, "gain": found})
    gain = mean(gains)
    paragraphs = [
        "Once you have 61, more points earn nothing, while the defenders can still save a pip by "
        "reaching 1 point or 31."
    ]
    midway = try_decisions(context, 15_000, Phase.STOP, sevens=False, tricks=(4, 4))
    midway = midway[midway["tally"] < ENOUGH_POINTS]
    if len(midway) >= FEWEST:
        early = mean(score_of(midway, Move.STOP) - score_of(midway, Move.PLAY_ON))
        effect = wording.effect(early, "pips")
        paragraphs[0] += f" Giving up after four tricks, when short of 61, {effect}."
    never = _win_clause(_in_matches(context, "stop=0"))
    paragraphs.append(f"Against `expert`, a side that never stops at 61 {never}.")
    title = wording.judge(
        gain,
        "Stop as soon as you have 61",
        "Play on past 61",
        "Stopping at 61 makes no clear difference",
    )
    tip = Tip("To win a no-sevens game, stop at 61.", gain, "pips each time", opponents(context))
    return Finding(
        "Stopping as soon as you have 61 points, rather than a trick later, "
        f"{wording.effect(gain, 'pips')}.",
        verdict=wording.judge(gain, "stop at 61", "play on", "undecided"),
        paragraphs=paragraphs,
        tables=[DataTable("Pips gained by stopping at once", table, ["how often"], ["gain"])],
        charts=[
            Dots(
                title,
                [f"defenders have {name}" for name in found],
                series("gain", found.values()),
                "pips gained by stopping",
                0,
            )
        ],
        tips=[tip] if gain.low > 0 else [],
        method="When the declarer first had 61 he tried both choices, and "
        f"{opponents(context)} played on in every seat.",
        sample=wording.plural(len(rows), "choice"),
        strategies=list(dict.fromkeys([context.strategy_name, "expert"])),
    )
