"""What is dealt."""

from simlib import rulebook
from simlib.charts.kinds import Bars, Chart, Columns, Series
from simlib.commands.odds import odds
from simlib.core.game import NO_OUTCOMES, Game
from simlib.results.odds import outcome_label
from simlib.stats.intervals import Estimate
from simlib.studies.measures import negate
from simlib.studies.of_game import game_studies
from simlib.studies.study import Context, DataTable, Finding, asks
from simlib.text import wording

_SAMPLE = 2_000_000


def _headline(game: Game, chances: dict[str, Estimate]) -> tuple[str, str]:
    """A title, and the rest of its sentence. `chances` has only the outcomes that occur."""
    if own := game_studies(game).odds_headline:
        return own(dict.fromkeys(game.odds.outcomes, Estimate(0, 0, 0)) | chances)
    usual = max(chances, key=chances.__getitem__)
    rare = min(chances, key=chances.__getitem__)
    noun, form = ("show", "{} points") if game.odds.shows else ("class", "`{}`")
    named = usual, rare
    if game.name not in rulebook.GAMES and not game.odds.shows:
        noun, form = "outcome", "“{}”"
        named = outcome_label(game, usual), outcome_label(game, rare)
    commonest, rarest = f"The commonest {noun} as dealt is", "the rarest is"
    if not wording.stands_out(chances.values()):
        commonest = f"No {noun} is clearly commoner as dealt than"
    if not wording.stands_out(map(negate, chances.values())):
        rarest = "none is clearly rarer than"
    share = wording.percent(chances[usual])
    rarity = wording.one_in(chances[rare])
    return (
        f"{commonest} {form.format(named[0])}, in {share} of hands",
        f"; {rarest} {form.format(named[1])}, at {rarity}" if rare != usual else "",
    )


@asks(
    "hand-odds", "What is dealt, and how often?", arises=lambda game: game.odds is not NO_OUTCOMES
)
def hand_odds(context: Context) -> Finding:
    shared = {key: value for key, value in context.shared.items() if key != "players"}
    n = context.size(_SAMPLE)
    counted = odds(context.game, **shared)
    table = counted.table.query("count > 0")
    chances = [Estimate(*row) for row in table[["probability", "low", "high"]].to_numpy().tolist()]
    usual, rare = chances.index(max(chances)), chances.index(min(chances))
    title, rest = _headline(
        context.setup.game, dict(zip(map(str, table["outcome"]), chances, strict=True))
    )
    series = Series("chance", *zip(*chances, strict=True))
    chart: Chart
    if "points" in table:
        chart = Columns(
            title, table["points"], series, "points in the show", "chance", percent=True
        )
    else:
        labels = [outcome_label(context.setup.game, name) for name in table["outcome"]]
        lopsided = chances[rare].value < 0.001
        chart = Bars(title, labels, series, "chance", percent=True, log=lopsided)
    shown = table[["outcome", "count", "probability", "low", "high", "one_in"]]
    shown = shown.rename(columns={"count": "cases", "probability": "chance"})
    cases = f"{int(table['cases'].iloc[0]):,}"
    why = "they are too many to count"
    if context.game not in rulebook.GAMES:
        why = "the game gives no exact count of them"
    method = f"A sample of {cases} deals, as {why}."
    percent = ["chance"]
    if counted.exact:
        sample = odds(context.game, hands=n, **shared).table.set_index("outcome")
        sample = sample.reindex(table["outcome"])[["probability", "low", "high"]]
        percent.append("sampled")
        shown[["sampled", "sampled_low", "sampled_high"]] = sample.to_numpy()
        inside = shown["chance"].between(shown["sampled_low"], shown["sampled_high"]).sum()
        method = (
            f"All {cases} equally likely cases were counted. As a check, {n:,} were dealt at "
            f"random: the sample's 95% interval holds the exact chance for {inside} of the "
            f"{sample['probability'].notna().sum()} outcomes that it met."
        )
    return Finding(
        f"{title}{rest}.",
        verdict=str(table["outcome"].iloc[usual]),
        tables=[DataTable(wording.verbatim(counted._title), shown, percent)],
        charts=[chart],
        method=method,
        sample="exact" if counted.exact else f"{cases} deals",
    )
