"""Whether it matters where one sits."""

from typing import Any

from simlib.charts.kinds import Dots, Series
from simlib.commands.simulate import simulate
from simlib.stats.intervals import Estimate, proportion
from simlib.studies.frames import frame_by
from simlib.studies.measures import metric, negate, stopping_limit
from simlib.studies.sizes import Sizes, rollouts_of
from simlib.studies.study import Context, DataTable, Finding, asks
from simlib.text import wording

_FAIR = 0.02  # the gap in matches won, between the best seat and the worst, that nobody would feel
_GLANCE = 200  # hands
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")


def _seat_name(context: Context, seat: int, sides: int) -> str:
    if context.setup.dealer is None:
        return f"the {_ORDINALS[seat]} {'side' if sides < context.players else 'player'}"
    if sides < context.players:
        return "the dealer's side" if seat == sides - 1 else "the non-dealing side"
    if seat == sides - 1:
        return "the dealer"
    if sides == 2:
        return "the non-dealer"
    places = {0: "on the dealer's left", sides - 2: "on the dealer's right"}
    return f"the player {places.get(seat, f'{seat + 1} seats left of the dealer')}"


def seat_names(context: Context) -> list[str]:
    """What the table calls each side, from seat 0."""
    sides = context.setup.sides
    return [_seat_name(context, seat, sides) for seat in range(sides)]


def has_only_losers(context: Context) -> bool:
    """Whether a hand costs somebody points and gives nobody any, so that few are won outright."""
    if context.setup.sides == 2:
        return False
    shared = {**context.shared, "seed": 0}
    scores = simulate(context.game, hands=_GLANCE, strategies="random", **shared).hands["score"]
    return bool(scores.min() < 0 == scores.max())


def _share_lost(run: Any, seat: int) -> Estimate:
    outcomes = run.hands.query(f"player == {seat}")["outcome"]
    return proportion(int((outcomes == "loss").sum()), len(outcomes))


def _single_hands(names: list[str], shares: list[Estimate], are_lost: bool) -> str:
    """Which seat does best in one hand, by the shares that each wins, or loses."""
    verb, doing = ("loses", "losing") if are_lost else ("wins", "winning")
    merits = [negate(share) for share in shares] if are_lost else shares
    bottom, *_, top = sorted(range(len(names)), key=merits.__getitem__)
    when = "In a single hand, with no score yet,"
    if merits[top].low <= merits[bottom].high:
        return f"{when} no seat {verb} clearly more often than another."
    how = "best" if wording.stands_out(merits) else "as well as any"
    return (
        f"{when} {names[top]} does {how}, {doing} {wording.percent(shares[top])} "
        f"against {wording.percent(shares[bottom])} for {names[bottom]}."
    )


@asks("seats", "Is it fair?", for_designers=True)
def seats(context: Context) -> Finding:
    sizes = Sizes.of(context)
    rollouts = rollouts_of(context)
    shared = {"strategies": context.strategy, **context.shared}
    hands = simulate(context.game, hands=sizes.hands(0.1, rollouts), **shared)
    matches = simulate(context.game, matches=sizes.matches(0.6, rollouts), **shared)
    sides = len(names := seat_names(context))
    points, won, taken = (
        [metric(run, name, seat) for seat in range(sides)]
        for run, name in ((hands, "score"), (hands, "win"), (matches, "win"))
    )
    level, capped = metric(matches, "tie"), metric(matches, "capped")
    are_lost = has_only_losers(context)
    decided = [_share_lost(hands, seat) for seat in range(sides)] if are_lost else won
    columns = {
        "points a hand": points,
        "hands lost" if are_lost else "hands won": decided,
        "matches won": taken,
    }
    for heading, name in {"matches tied": "tie", "matches capped": "capped"}.items():
        if metric(matches, name).value:
            columns[heading] = [metric(matches, name, seat) for seat in range(sides)]
    table = frame_by(
        "seat", {heading: dict(zip(names, one, strict=True)) for heading, one in columns.items()}
    )
    worst, *_, best = sorted(range(sides), key=taken.__getitem__)
    top = max(reversed(range(sides)), key=won.__getitem__)
    matches_won = "of matches outright" if level.low > _FAIR else "of matches"
    shares = (
        f"whoever starts as {names[best]} wins "
        f"{wording.estimate(taken[best], matches_won, percent=True)}, and {names[worst]} "
        f"{wording.estimate(taken[worst], percent=True)}"
    )
    verdict, title = "fair", "A match is close to fair"
    if taken[best].low - taken[worst].high > _FAIR:
        verdict, title = "unfair", f"A match favours whoever starts as {names[best]}"
    elif taken[best].high - taken[worst].low > 3 * _FAIR:
        verdict, title = "undecided", "This sample cannot tell whether a match is fair"
    players = f"between `{context.strategy_name}` players"
    reply = "No" if taken[best].value - taken[worst].value > 5 * _FAIR else "Not quite"
    answer = f"{reply if verdict == 'unfair' else title}: {players}, {shares}."
    paragraphs = [_single_hands(names, decided, are_lost)]
    endings = {"tie": "with a tie at the top", "capped": "with no winner, capped"}
    takes_turns = metric(matches, "hands").value >= sides
    if (limit := stopping_limit(matches)) == "max_hands":
        verdict, title = "unfinished", "Most matches never finish"
        unwon = wording.estimate(capped, percent=True)
        answer = f"{title}: {players}, {unwon} are cut short with no winner."
        del endings["capped"]
    elif limit:
        verdict, title = "unfinished", "Most hands never finish"
        answer = (
            f"{title}: {players}, `{limit}` cuts them short, and "
            f"{wording.estimate(level, 'of matches', percent=True)} end level."
        )
        del endings["tie"]
    elif takes_turns and min(won[top].low, level.low) > 0.5 and verdict != "unfair":
        verdict = "deadlocked"
        title = f"{names[top].capitalize()} wins the hand, and the match is a tie"
        answer = (
            f"Only because the seats take turns: {players}, {names[top]} wins "
            f"{wording.estimate(won[top], 'of hands', percent=True)}, and "
            f"{wording.estimate(level, 'of matches', percent=True)} end level."
        )
        paragraphs = [f"{shares.capitalize()}."]
        del endings["tie"]
    elif level.low > 0.5:
        answer += f" Most end level: {wording.estimate(level, percent=True)}."
        del endings["tie"]
    for name, how in endings.items():
        if (rate := metric(matches, name)).low > 0.001:
            whose = f" that includes {names[0]}" if name == "tie" and sides > 2 else ""
            paragraphs.append(f"{wording.percent(rate)} of matches end {how}{whose}.")
    series = [
        Series(name, *zip(*shares_won, strict=True))
        for name, shares_won in (
            ("single hands lost" if are_lost else "single hands", decided),
            (f"matches{' won' * are_lost}, by seat in the first hand", taken),
        )
    ]
    return Finding(
        answer,
        verdict=verdict,
        paragraphs=[" ".join(paragraphs)],
        tables=[
            DataTable(
                "By seat, in single hands and in whole matches",
                table,
                [*columns][1:],
                note="A match goes by the seat in its first hand. A tie is not a win.",
            )
        ],
        charts=[
            Dots(
                title,
                names,
                series,
                "share" if are_lost else "share won outright",
                1 / sides,
                percent=True,
            )
        ],
        method=f"Everybody played `{context.strategy_name}`. A match is called unfair when the "
        f"best seat's share is clearly over {100 * _FAIR:.0f} percentage points above the worst's.",
        sample=f"{hands.n:,} hands and {matches.n:,} matches",
        strategies=[context.strategy_name],
    )
