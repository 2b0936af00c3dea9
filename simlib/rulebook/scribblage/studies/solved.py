"""Two-player Scribblage under best play, and what simpler play gives away."""

from collections.abc import Sequence

from simlib import simulate
from simlib.findings import Context, DataTable, Dots, Finding, mean
from simlib.game_studies import (
    BestPlay,
    RuleOfThumb,
    Study,
    asks,
    best_play,
    duel,
    frame_by,
    series,
    wording,
)
from simlib.rulebook.scribblage.studies.helpers import pays
from simlib.rulebook.scribblage.studies.rollouts import Part, roll_out_calls

_UNSOLVED = Finding(
    "Only the two-player game under the usual rules comes solved. For another table with two "
    "sides, use `simlib solve`.",
    verdict="not solved",
    method="Nothing was played.",
)


def describe_reply(best: BestPlay) -> str:
    """A clause on how nearly unbeatable the solution is."""
    gain = wording.estimate(best.reply_gain, "points a hand", signed=True)
    return f"the best reply that was found to it makes {gain}"


def describe_call(context: Context, best: BestPlay) -> str:
    """A sentence on what a call is worth when both play the solution."""
    gains = roll_out_calls(context.played_by(best.strategy), 2000, fresh=True).call_gains
    return (
        f"Under best play a call {pays(mean(gains[:, 0, Part.NET]))}. That play is the game's "
        f"solution, and {describe_reply(best)}."
    )


def solved_play(rules: Sequence[RuleOfThumb]) -> Study:
    """The study, given those of `expert`'s rules of thumb that bear on a single hand."""

    @asks("best-play", "How far from best play are the rules of thumb?")
    def study(context: Context) -> Finding:
        if not (best := best_play(context)):
            return _UNSOLVED
        hands = context.size(30_000)
        players = {"Follow all the rules of thumb": "expert"}
        players |= {f"Drop only “{rule.advice}”": f"expert:{rule.without}" for rule in rules}
        players |= {"Take what scores the most at once": "greedy"}
        costs = {
            words: duel(context, best.strategy, name, hands=hands)
            for words, name in players.items()
        }
        usual = next(iter(costs.values()))
        run = simulate(context.game, hands=hands, strategies=best.strategy, **context.shared)
        calls = wording.estimate(mean(run.hands.query("seat == 0")["calls"] > 0), percent=True)
        title = f"The rules of thumb give away {wording.number(usual)} points a hand to best play"
        return Finding(
            f"Following all of them gives away {wording.estimate(usual, 'points a hand')} to a "
            "player who has solved the game.",
            verdict=wording.judge(usual, "short of best", "beats the solution", "undecided"),
            paragraphs=[
                f"`{best.strategy}` plays that solution, and {describe_reply(best)}. When both "
                f"play it, the dealer gains {wording.estimate(best.values[1], 'points')} on the "
                f"other player in a single hand, and that player calls in {calls} of hands. It "
                "plays for points, so it says nothing of calls at the end of a match.",
                f"For the best discard of any hand, ask `simlib advise {context.setup.game.name} "
                f'--holding "3c 5d 9h Qs" --strategy {best.strategy}`. A dealer adds `--dealer`.',
            ],
            tables=[
                DataTable(
                    "What each way of playing gives away to the solution, in points a hand",
                    frame_by("way of playing", {"cost": costs}),
                )
            ],
            charts=[Dots(title, list(costs), series("cost", costs.values()), "points a hand", 0)],
            method="Each took both seats in turn against the solution, on the same single hands. "
            f"The solution was made by `{best.command}`. In "
            "the play it forgets the up card and its own discard, and so did the reply to it.",
            sample=f"{hands:,} deals each",
            strategies=["expert", "greedy", best.strategy],
        )

    return study
