"""`advise`: every move at a real table, ranked."""

from collections.abc import Iterable
from functools import partial

from simlib.advice.adviser import Adviser, read_policy
from simlib.advice.order import AIMS
from simlib.advice.ranking import rank
from simlib.advice.result import Ranking
from simlib.commands.plan import Plan, command
from simlib.core.packs import Written
from simlib.core.setup import Rules
from simlib.inference.situation import Position, read_situation, refuse_position_file
from simlib.inputs.arguments import EFFORTS, one_of, read_effort, read_seed
from simlib.inputs.errors import InputError, about, unknown
from simlib.parallel.pool import Pool
from simlib.strategies.spec import StrategyArgument
from simlib.text.words import key_of


@command
def advise(
    game: str | None = None,
    *,
    holding: Written | None = None,
    up: Written | None = None,
    seat: int | str | None = None,
    dealer: bool = False,
    position: Position | None = None,
    show: bool = False,
    aim: str = "win",
    infer: bool = True,
    strategy: StrategyArgument | None = None,
    strategies: StrategyArgument | Iterable[StrategyArgument] | None = None,
    effort: str = "standard",
    players: int | str | None = None,
    rules: Rules = None,
    seed: int | str | None = None,
    workers: int | str | None = None,
) -> Plan[Ranking]:
    """Rank every first step, each with the best completion found before the next unseen card.

    The moment is a `position` or a record (a file, or its entries), or an opening: `holding`, and
    what is face `up`. The others' moves so far tell of their cards, unless `infer` is false. They
    are read as anybody's, and `expert` plays on, or `master` where that advises better. A
    `strategy`, which may be given as `strategies`, is assumed both before and after. `show` ranks
    by the exact value of the show alone. In a match, the `aim` is to "win", or the best
    "match-score".

    `win`, printed as "wins the hand", is about this hand alone, even in a match. Moves whose
    `value` cannot be told apart, and seems within half a point in a hundred, go by `match_score`,
    and then by the hand's points. `why` is what a move changes against the next best. Over 16
    lines, equal moves share a printed row and the best 16 rows are printed, but `.table` has them
    all.

    Values come from a sample of deals, except as `exact` says:

    - The `show` column of a cribbage or Scribblage discard or call counts every unseen card.
    - Winnow is solved outright with `draw=reusable`. With `draw=open` it is searched as deep as is
      practical, which `depth` gives, and is exact once that reaches the end.
    - An Avinas ending, unless `master` plays on, is solved by alpha-beta as if all hands were face
      up. That is not exact, since the deals are still a sample.

    "Anybody" mixes habits: moving at random, as `greedy` or `expert` does, or by `master`'s scores
    with more care or less. They make the hidden choices too, such as discards to the crib. No habit
    has a favourite suit, and at Avinas neighbours such as a plain 7 and 8 are equally likely. A
    game with no `master` uses its first and last strategies alone, so nothing needs training. A
    named `strategy` is taken to slip at 1 choice in 100, and `search` to have played as its
    `policy`.
    """
    refuse_position_file(game)
    opening = {"holding": holding, "up": up, "seat": seat, "dealer": dealer}
    setup, document, information_set, notes = read_situation(
        game, position, rules, players, **opening
    )
    if (turn := information_set.view.public.turn) != information_set.seat:
        with about("position"):
            raise document.error("turn", f"seat {turn} is to move, and advice is for your own turn")
    policy = read_policy(setup, one_of(strategy=strategy, strategies=strategies))
    level = read_effort(effort)
    adviser = Adviser(
        information_set, policy, EFFORTS[level], read_seed(seed), Pool(workers), bool(infer)
    )
    with about("show"):
        if show and adviser.show_analysis is None:
            raise InputError("--show applies only to a discard or a call that is scored in a show")
    with about("aim"):
        if (goal := key_of(aim).replace("_", "-")) not in AIMS:
            raise unknown("aim", aim, AIMS)
        if goal != "win" and (show or not information_set.view.public.in_match):
            raise InputError(
                "the aim match-score needs a position with the match score, and no --show"
            )
    return Plan.at(
        setup,
        partial(rank, adviser, bool(show), notes, goal),
        strategies=[adviser.policy],
        settled={"position": document.entries, "effort": level, "assumed": adviser.assumed_name},
        metrics=["value", "loss", "win"],
        headline=["value"],
    )
