"""What is dealt."""

from simlib.charts.kinds import Bars, Chart, Columns, Series
from simlib.lab.odds import odds
from simlib.stats.intervals import Estimate
from simlib.studies import wording
from simlib.studies.study import Context, Finding, Table, asks

_SAMPLE = 2_000_000
_FORMS = {"avinas": "one with {} sevens shown", "winnow": "three cards that score `{}`"}


@asks("hand-odds", "What is dealt, and how often?")
def hand_odds(context: Context) -> Finding:
    shared = {key: value for key, value in context.shared.items() if key != "players"}
    n = context.size(_SAMPLE)
    counted = odds(context.game, **shared)
    table = counted.table.query("count > 0")
    sample = odds(context.game, hands=n, **shared).table.set_index("outcome")
    sample = sample.reindex(table["outcome"])[["probability", "low", "high"]]
    chances = [Estimate(*row) for row in table[["probability", "low", "high"]].to_numpy().tolist()]
    usual, rare = chances.index(max(chances)), chances.index(min(chances))
    scores = "points" in table
    form = "a show of {}" if scores else _FORMS.get(context.game, "`{}`")
    names = [form.format(name).replace("1 sevens", "1 seven") for name in table["outcome"]]
    title = f"The commonest deal is {names[usual]}, in {wording.percent(chances[usual])} of hands"
    answer = f"{title}; the rarest is {names[rare]}, at {wording.one_in(chances[rare])}."
    series = Series("chance", *zip(*chances, strict=True))
    chart: Chart
    if scores:
        chart = Columns(
            title, table["points"], series, "points in the show", "chance", percent=True
        )
    else:
        lopsided = chances[rare].value < 0.001
        chart = Bars(title, table["outcome"], series, "chance", percent=True, log=lopsided)
    shown = table[["outcome", "count", "probability", "low", "high", "one_in"]]
    shown = shown.rename(columns={"count": "cases", "probability": "chance"})
    cases = f"{int(table['cases'].iloc[0]):,}"
    method = f"A sample of {cases} deals, as they are too many to count."
    if counted.exact:
        shown[["sampled", "sampled_low", "sampled_high"]] = sample.to_numpy()
        inside = shown["chance"].between(shown["sampled_low"], shown["sampled_high"]).sum()
        method = (
            f"All {cases} equally likely cases were counted. As a check, {n:,} were dealt at "
            f"random: the sample's 95% interval holds the exact chance for {inside} of the "
            f"{sample['probability'].notna().sum()} outcomes that it met."
        )
    return Finding(
        answer,
        verdict=str(table["outcome"].iloc[usual]),
        tables=[Table("Hands as dealt", shown, ["chance", *["sampled"] * counted.exact])],
        charts=[chart],
        method=method,
        sample="exact" if counted.exact else f"{cases} deals",
    )
