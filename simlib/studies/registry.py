"""Finding a game's studies, and `study`, which runs one."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from simlib import rulebook
from simlib.commands.plan import Plan, command
from simlib.core.game import Game
from simlib.core.setup import Setup
from simlib.inputs.arguments import one_of, read_effort, read_seed
from simlib.inputs.errors import InputError, about, unknown
from simlib.inputs.numbers import whole_number
from simlib.learning.network.weights_file import MASTER
from simlib.results.result import Result
from simlib.rulebook.parts import explain_failure
from simlib.strategies.spec import read_strategies, read_strategy
from simlib.studies import common
from simlib.studies.cache import finding_of, reach_of
from simlib.studies.common.balance import balance_as
from simlib.studies.of_game import game_studies, has_users_studies
from simlib.studies.result import StudyResult
from simlib.studies.stronger_play import master_studies
from simlib.studies.study import SEED, Context, Study
from simlib.studies.user import NamedStudy, UserStudy, is_user_study, read_study
from simlib.text.markup import strip_markup
from simlib.text.words import key_of


def _can_master_play(game: Game) -> bool:
    """Whether the game's `master` can play, which an edit to a fork can prevent."""
    try:
        read_strategy(game, MASTER)
    except InputError:
        return False
    return True


def own_studies(game: Game) -> tuple[Study, ...]:
    """The studies that the game has beyond the shared ones."""
    own = game_studies(game)
    known = {one.name: one for one in (*common.STUDIES, *own.studies)}
    with explain_failure(game, f"the studies of {game.name}"):
        for name in own.front_page:
            if name not in known:
                raise unknown("study in front_page", name, known)
    front_page = [known[name] for name in own.front_page]
    checks = master_studies(front_page) if front_page and _can_master_play(game) else ()
    aliases = [balance_as(name, *options) for name, options in own.balance_names.items()]
    return *own.studies, *checks, *aliases


def studies_of(game: Game) -> dict[str, Study]:
    """A game's studies by name, headline first."""
    found: dict[str, Study] = {}
    for one in own_studies(game) + common.STUDIES:
        found.setdefault(one.name, one)
    return found


def applicable_studies(game: Game) -> list[Study]:
    """Those of a game's studies whose questions arise in it."""
    return [one for one in studies_of(game).values() if not one.arises or one.arises(game)]


def _find_study(game: Game, name: object) -> Study:
    if is_user_study(name):
        return read_study(name)
    studies = studies_of(game)
    if (key := str(name).strip().lower().replace("_", "-")) not in studies:
        choices = unknown(
            f"{game.name} study", name, (one.name for one in applicable_studies(game))
        )
        raise InputError(f"{choices}, or give your own as my_study.py:question")
    return studies[key]


def context_for(
    game: object,
    rules: Mapping[str, object] | None = None,
    players: object = None,
    strategies: Any = None,
    seed: object = None,
    workers: object = None,
    effort: object = "standard",
) -> Context:
    """What the user asked for, checked, and spelt in one way."""
    setup = Setup.of(rulebook.find(game), rules, players)
    given = {key_of(key) for key in rules or {}}
    specs = [] if strategies in (None, [], ()) else read_strategies(setup.game, strategies)
    return Context(
        rulebook.reference_to(setup.game),
        {name: value for name, value in setup.settings.items() if name in given},
        setup.players,
        tuple(one if one.outside_parts else one.label for one in specs),
        SEED if seed is None else read_seed(seed),
        None if workers is None else whole_number("workers", workers, 1),
        read_effort(effort),
    )


@command
def study(
    game: str,
    name: NamedStudy | None = None,
    *,
    rules: Mapping[str, object] | None = None,
    players: int | None = None,
    strategy: Any = None,
    strategies: Any = None,
    seed: int | None = None,
    workers: int | None = None,
    effort: str = "standard",
) -> Plan[Result]:
    """Answer one question from a game's report. With no name, list the questions.

    `name` may also be a study of your own: a function, or `my_study.py:question`.
    """
    given = one_of(strategy=strategy, strategies=strategies)
    context = context_for(game, rules, players, given, seed, workers, effort)
    setup = context.setup
    if name is None:
        rows = [(one.name, strip_markup(one.question)) for one in applicable_studies(setup.game)]
        table = pd.DataFrame(rows, columns=["study", "question"])
        title = f"Studies of {setup.game.title}"
        return Plan.at(setup, lambda: Result(table, title, game=context.game))
    with about("name"):
        chosen = _find_study(setup.game, name)
    key = chosen.label if isinstance(chosen, UserStudy) else chosen.name
    return Plan.at(
        setup,
        lambda: StudyResult(chosen, context, finding_of(chosen, context)),
        strategies=[read_strategy(setup.game, one) for one in context.strategies],
        # A study may take the rules that were spelt out, even at their defaults, as fixed.
        settled={"name": key, "effort": context.effort, "fixed": sorted(context.rules)},
        can_be_kept=not isinstance(chosen, UserStudy) and not has_users_studies(setup.game),
        code=None if isinstance(chosen, UserStudy) else reach_of(chosen, setup.game),
    )
