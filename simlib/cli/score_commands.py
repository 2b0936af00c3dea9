"""`score`, whose flags are the keywords that the games declare."""

import argparse
import inspect
from typing import Annotated, Any

import typer

from simlib import rulebook
from simlib.cli import flags
from simlib.cli.app import command, run
from simlib.cli.flags import Text, Texts, argument, switch, text
from simlib.cli.usage import SimlibCommand
from simlib.inputs.errors import InputError
from simlib.rulebook.keywords import Keyword, Takes


def _flag(name: str) -> str:
    return f"--{name}".replace("_", "-")


def _parameter(keyword: Keyword) -> inspect.Parameter:
    name, takes, doc = keyword
    kind: Any = Texts if takes in (Takes.CARDS, Takes.HANDS) else Text
    annotation: Any = Annotated[kind, text(takes.value, doc)]
    default = None
    if takes == Takes.NOTHING:
        annotation = Annotated[bool, switch(_flag(name), doc)]
        default = False
    return inspect.Parameter(
        name, inspect.Parameter.POSITIONAL_OR_KEYWORD, default=default, annotation=annotation
    )


class _ScoreCommand(SimlibCommand):
    """An outside game's own keywords are known only once that game has been named."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        ctx.obj = argparse.Namespace()
        outside = set(rulebook.names()) - set(rulebook.GAMES)
        if args and (args[0].lower() in outside or rulebook.is_folder(args[0])):
            from simlib.commands.score import keywords_of

            parser = argparse.ArgumentParser(
                add_help=False, allow_abbrev=False, exit_on_error=False
            )
            for name, takes in keywords_of(rulebook.find(args[0])).items():
                if name not in rulebook.score_keywords():
                    action = "store_true" if takes == Takes.NOTHING else "store"
                    parser.add_argument(_flag(name), action=action)
            try:
                ctx.obj, args = parser.parse_known_args(args)
            except argparse.ArgumentError as error:
                raise InputError(str(error)) from None
        return super().parse_args(ctx, args)


def score(
    ctx: typer.Context,
    game: flags.Game,
    cards: Annotated[Texts, argument("[CARDS]", "The cards to value.")] = None,
    rules: flags.Rule = None,
    json: flags.Json = False,
    csv: flags.Csv = False,
    **keywords: Any,
) -> None:
    """Value a hand, meld, trick or finished deal, item by item."""
    for name, takes, _ in rulebook.score_keywords().values():
        if takes == Takes.HANDS:
            keywords[name] = [[hand] for hand in keywords[name] or []]
    given = {"game": game, "cards": cards, "rules": rules, "json": json, "csv": csv}
    run("score", given | keywords | vars(ctx.obj))


_own = list(inspect.signature(score).parameters.values())[:-1]
_own[3:3] = map(_parameter, rulebook.score_keywords().values())
vars(score)["__signature__"] = inspect.Signature(_own)
command(
    'score scribblage "7c 7d Jh" --up "7h 4s"',
    'score fizzbin "Ks 2h 7c 7d" --against "Jc Js 4d"',
    "score avinas --points 58 --sevens 2",
    kind=_ScoreCommand,
)(score)
