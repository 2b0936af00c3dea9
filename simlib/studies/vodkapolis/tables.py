"""How many can play before the scores stop rising, and which house rule mends that."""

from dataclasses import replace

from simlib.charts.kinds import Lines
from simlib.core.options import Setting
from simlib.results.run import Run
from simlib.rulebook.vodkapolis.game import GAME
from simlib.stats.intervals import Estimate
from simlib.stats.samples import mean
from simlib.studies import wording
from simlib.studies.frames import frame_by, series
from simlib.studies.measures import metric
from simlib.studies.study import Context, DataTable, Finding, asks
from simlib.studies.vodkapolis import helpers
from simlib.studies.vodkapolis.helpers import POINTS, SEARCH, by_seat

_MENDS: tuple[tuple[str, Setting], ...] = (
    ("hand_size", 5),
    ("hand_size", 7),
    ("hand_size", 11),
    ("wilds_score", "represented"),
    ("length", "quick"),
    *(("variant", variant) for variant in helpers.VARIANTS),
)


def _drift(run: Run) -> Estimate:
    """What the average player scores in a hand."""
    return mean(by_seat(run, "score").mean(axis=1))


def _unfinished(context: Context, seconds: float) -> Estimate:
    return metric(helpers.play_matches(context, seconds, context.strategy), "capped")


def _trend(drift: Estimate) -> str:
    return wording.judge(drift, "rise", "fall", "show no clear trend")


def _mends(broken: Context, check: bool) -> tuple[str, DataTable, str]:
    """A paragraph, a table, and the best house rule if any works."""
    tried = {
        f"`{key}={value}`": mended
        for key, value in _MENDS
        if helpers.setting(broken, key) != value
        and helpers.can_deal(mended := broken.under(**{key: value}))
    }
    drifts = {name: _drift(helpers.play(at, 0.03, broken.strategy)) for name, at in tried.items()}
    rows = sorted(drifts.items(), key=lambda row: row[1], reverse=True)
    title = f"House rules at a table of {broken.players}"
    table = DataTable(title, frame_by("house rule", {POINTS: dict(rows)}), signed=[POINTS])
    working = [name for name, drift in rows if drift.low > 0]
    if not working:
        return f"No single house rule that was tried mends a table of {broken.players}.", table, ""
    fresh = replace(tried[working[0]], seed=broken.seed + 1)
    again = _drift(helpers.play(fresh, 0.03, broken.strategy))
    others = f" Scores also rise under {wording.listing(working[1:])}." if working[1:] else ""
    unfinished = _unfinished(fresh, 0.05)
    is_mended = again.low > 0 and unfinished.high < 0.5
    lead = f"To mend a table of {broken.players}, play {working[0]}"
    if not is_mended:
        lead = f"Even {working[0]} does not clearly mend a table of {broken.players}"
    text = (
        f"**{lead}.** On fresh deals a player then "
        f"averages {wording.estimate(again, POINTS, signed=True)}, and "
        f"{wording.estimate(unfinished, percent=True)} of matches go unfinished."
    )
    if check:
        searched = _drift(helpers.play(fresh, 0.4, SEARCH))
        text += (
            f" With `search` in every seat, scores {_trend(searched)}, at "
            f"{wording.estimate(searched, signed=True)}."
        )
    return text + others, table, working[0] if is_mended else ""


@asks("big-tables", "Does a big table ever finish a match?")
def big_tables(context: Context) -> Finding:
    tables = {count: replace(context, players=count) for count in GAME.players}
    tables = {count: at for count, at in tables.items() if helpers.can_deal(at)}
    runs = {count: helpers.play(at, 0.05, context.strategy) for count, at in tables.items()}
    drift = {count: _drift(run) for count, run in runs.items()}
    novice = {count: _drift(helpers.play(at, 0.04, "greedy")) for count, at in tables.items()}
    unfinished = {count: _unfinished(at, 0.1) for count, at in tables.items()}
    turns = {count: by_seat(run, "turns") for count, run in runs.items()}
    shut_out = {count: mean(taken[:, -1] == 0) for count, taken in turns.items()}
    at_once = mean(
        by_seat(runs[context.players], "went_out")[:, 0] & (turns[context.players][:, 0] == 1)
    )

    falling = [count for count in tables if drift[count].high < 0]
    largest, name = max(tables), context.strategy_name
    shown = falling[0] if falling else largest
    limit = wording.plural(int(helpers.setting(context, "max_hands")), "hand")
    if falling:
        title = (
            f"With {wording.listing(falling, 'or')} playing `{name}`, scores fall instead of rising"
        )
    elif min(one.low for one in drift.values()) > 0:
        title = "Scores rise at a table of any size"
    else:
        title = "Scores do not clearly fall at any table"
    answer = (
        f"{title}: with {shown}, each averages "
        f"{wording.estimate(drift[shown], POINTS, signed=True)}, and "
        f"{wording.estimate(unfinished[shown], percent=True)} of matches have no winner "
        f"after {limit}."
    )
    searched = _drift(helpers.play(tables[shown], 0.4, SEARCH))
    caught = " He then pays for every card that he was dealt." if shut_out[largest].value else ""
    paragraphs = [
        f"With {context.players} players, the first goes out on his very first turn in "
        f"{wording.estimate(at_once, percent=True)} of hands. With {largest} players, "
        f"{wording.estimate(shut_out[largest], percent=True)} of hands end before the dealer has "
        f"had a turn.{caught}",
        f"At a table of {shown}, beginners (`greedy`) average "
        f"{wording.estimate(novice[shown], POINTS, signed=True)}. With `search` in every seat, "
        f"scores {_trend(searched)}, at {wording.estimate(searched, signed=True)}.",
    ]
    rates = {"matches unfinished": unfinished, "dealer gets no turn": shut_out}
    by_size = frame_by("players", {POINTS: drift, **rates})
    found = [DataTable("By size of table", by_size, list(rates), [POINTS])]
    if falling:
        mended = [
            _mends(tables[count], count == shown) for count in dict.fromkeys([shown, falling[-1]])
        ]
        paragraphs += [text for text, _, _ in mended]
        found += [table for _, table, _ in mended]
        if cure := mended[0][2]:
            answer += f" The house rule {cure} mends that table."
    drawn = [series(who, one.values()) for who, one in {"greedy": novice, name: drift}.items()]
    return Finding(
        answer,
        verdict=f"falls from {shown}" if falling else "never falls",
        paragraphs=paragraphs,
        tables=found,
        charts=[Lines(title, list(tables), drawn, "players", f"average score, {POINTS}", 0)],
        method=f"Everybody played `{name}`. A match is unfinished if it reaches `max_hands`. Where "
        "scores fall, a match ends only by an early run of luck.",
        sample=f"{runs[largest].n:,} or more hands at each table",
        strategies=list(dict.fromkeys([name, "greedy", SEARCH])),
    )
