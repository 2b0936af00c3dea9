"""The flags that an outside game adds to `score`, known only once that game has been named."""

import argparse
from typing import Any

from simlib import rulebook
from simlib.cli.usage import SimlibCommand
from simlib.commands.arguments import flag_for
from simlib.inputs.errors import InputError
from simlib.rulebook.keywords import Takes

_HOW: dict[Takes, dict[str, Any]] = {
    Takes.NOTHING: {"action": "store_true"},
    Takes.CARDS: {"action": "append"},
    Takes.HANDS: {"action": "append", "nargs": 1},
}


class GameKeywordsCommand(SimlibCommand):
    """Leaves the game's own keywords that were given in `ctx.obj`."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        outside = set(rulebook.names()) - set(rulebook.GAMES)
        if args and (args[0].lower() in outside or rulebook.is_path(args[0])):
            from simlib.commands.score import keywords_of

            parser = argparse.ArgumentParser(
                add_help=False,
                allow_abbrev=False,
                exit_on_error=False,
                argument_default=argparse.SUPPRESS,
            )
            for name, takes in keywords_of(rulebook.find(args[0])).items():
                usual = rulebook.score_keywords().get(name)
                if not usual or usual.takes != takes:
                    parser.add_argument(flag_for(name), **_HOW.get(takes, {}))
            try:
                given, args = parser.parse_known_args(args)
            except argparse.ArgumentError as error:
                raise InputError(str(error)) from None
            ctx.obj = vars(given)
        return super().parse_args(ctx, args)
