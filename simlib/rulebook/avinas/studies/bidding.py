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
_STANDS = {"none": (0, 0), "1 to 20": (1, 20), "21 to 30": (21, 30)}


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
    told = (
        "The chart and the table count pips in a **single hand**. In a **match**, pips mostly "
        "settle when it ends and rams who wins, so to lose a pip need not hurt. The count for a "
        f"match is therefore tested in whole matches, starting from `expert`'s {count}."
    )
    if for_the_hand != count:
        edge = _in_matches(context, f"bid={for_the_hand}")
        told += f" Against that, a side that bids on {for_the_hand} {_win_clause(edge)}."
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
    gain = wording.estimate(best.gain, "pips", signed=True)
    answer = f"Bid on {best.least} or more, {_COUNTING}: in a single hand it is worth {gain}."
    title = f"Bid on {best.least} or more"
    if not pays:
        title = "No count clearly makes a bid better than a pass"
        answer = f"{title}: the best is worth {gain}."
    paragraphs = ["Count with your best suit as trumps, and bid your true length in that suit."]
    short = rows[rows["longest"] < HAND_SIZE]
    if context.setup.rules.false_bids and len(short) >= FEWEST:
        bluff = score_of(short, Move.BID + 1 + short["longest"].astype(int))
        paragraphs.append(
            "A bluff of one more than your longest suit, in the hope of being outbid, "
            f"{wording.effect(mean(bluff - score_of(short, Move.PASS)), 'pips')}."
        )
    count, worth, unit = best.least, best.gain, "pips each time"
    gist, example = "", "With hearts in mind, `Qc Qs 7h 10h As` count 8."
    if not context.strategy:  # only `expert` can be told what to bid on for a whole match
        count, worth, told = _match_threshold(context, best.least)
        unit = SHARE_OF_MATCHES
        paragraphs.append(told)
        if pays and count != best.least:
            answer = (
                f"In a match, bid on {count} or more, {_COUNTING}. In a single hand, wait for "
                f"{best.least}: a bid is then worth {gain}."
            )
            title = f"In a single hand, bid on {best.least} or more; in a match, on {count}"
            example = f"That is for a match. In a single hand, wait for {best.least}. {example}"
        if pays and worth.low > 0:
            gist = f"In a match, bid on {count} or more, {_COUNTING}. That {wording.swing(worth)}."
    tip = Tip(
        f"To win, bid on {count} or more: queens and the trump 7 count 2, other trumps and aces 1.",
        worth,
        unit,
        opponents(context),
        percent=not context.strategy,
        example=example,
    )
    return Finding(
        answer,
        verdict="pays with a strong hand" if pays else "does not clearly pay",
        is_open=not pays,
        gist=gist,
        paragraphs=paragraphs,
        tables=[
            DataTable(
                "Pips gained in a single hand by the first to speak", table, signed=list(measured)
            )
        ],
        charts=[Lines(title, table["count"], gains, "count", "pips gained in a single hand", 0)],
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
    rows = rows[rows["against"] <= max(high for _, high in _STANDS.values())]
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
        "Once you have 61, more points earn nothing, but the defenders save a pip at 1 point and "
        "another at 31. If they already have 31, stopping makes no difference.",
        "In whole matches against `expert`, a side that never stops at 61 "
        f"{_win_clause(_in_matches(context, 'stop=0'))}.",
    ]
    title = wording.judge(
        gain,
        "Stop as soon as you have 61",
        "Play on past 61",
        "Stopping at 61 makes no clear difference",
    )
    tip = Tip("To win a no-sevens game, stop at 61.", gain, "pips each time", opponents(context))
    return Finding(
        "While the defenders can still save a pip, stopping as soon as you have 61 points "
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
        method="When the declarer first had 61 he tried stopping and playing one more trick, and "
        f"{opponents(context)} played on in every seat.",
        sample=wording.plural(len(rows), "choice"),
        strategies=list(dict.fromkeys([context.strategy_name, "expert"])),
    )
