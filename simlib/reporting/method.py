"""A report's last section: what was run, and how to run it again."""

import json
import shlex
from collections.abc import Sequence
from importlib.metadata import entry_points

import pandas as pd

from simlib import __version__, rulebook
from simlib.core.game import Game
from simlib.reporting.document import Block, Command, Section
from simlib.studies.stored_replies import STORED
from simlib.studies.study import Context, DataTable, Finding, Study
from simlib.studies.user import UserStudy
from simlib.text.markup import verbatim
from simlib.text.words import listing, rule_texts

Findings = Sequence[tuple[Study, Finding]]

ON_INTERVALS = (
    "A range beside a figure is its 95% interval, and figures are rounded to what their intervals "
    "support. An interval allows for the luck of the sample, but not for opponents who play "
    "differently from those named."
)


def _unusual_players(context: Context) -> list[int]:
    usual = context.setup.game.default_players
    return [] if context.players == usual else [context.players]


def house_rules(context: Context) -> list[str]:
    """How this table differs from the usual one, as 'key=value'."""
    players = [f"players={count}" for count in _unusual_players(context)]
    return [*rule_texts(context.rules.items()), *players]


def command_line_name(game: Game) -> str:
    """How a command names the game. It cannot name one that was only registered."""
    if folder := rulebook.folder_of(game):
        return shlex.quote(f"./{folder.name}")
    installed = {*rulebook.GAMES, *entry_points(group=rulebook.ENTRY_POINTS).names}
    return game.name if game.name in installed else ""


def _shell_commands(context: Context, users: Sequence[UserStudy], alone: Study) -> list[str]:
    options = [f"--rule {rule}" for rule in rule_texts(context.rules.items())]
    options += [f"--players {count}" for count in _unusual_players(context)]
    options.append(f"--effort {context.effort} --seed {context.seed}")
    added = [f"--study {shlex.quote(one.label)}" for one in users]
    name = shlex.quote(alone.label) if isinstance(alone, UserStudy) else alone.name
    return [
        " ".join(["simlib report", command_line_name(context.setup.game), *added, *options]),
        " ".join(["simlib study", command_line_name(context.setup.game), name, *options]),
    ]


def _python_calls(context: Context, users: Sequence[UserStudy], alone: Study) -> list[str]:
    """The Python calls that make the report again, and that run one study alone."""

    def python_name(study: Study) -> str:
        if not isinstance(study, UserStudy):
            return f'"{study.name}"'
        return json.dumps(study.label, ensure_ascii=False) if study.is_in_file else study.label

    options = [f"rules={dict(context.rules)!r}"] if context.rules else []
    options += [f'players={context.players}, effort="{context.effort}", seed={context.seed}']
    added = [f"studies=[{', '.join(map(python_name, users))}]"] if users else []
    game = f'"{context.game}"'
    return [
        f"simlib.report({', '.join([game, *added, *options])})",
        f"simlib.study({', '.join([game, python_name(alone), *options])})",
    ]


def _rerun_blocks(context: Context, users: Sequence[UserStudy], alone: Study) -> list[Block]:
    needs = [] if command_line_name(context.setup.game) else ["the game has been registered"]
    needs += [f"`{one.label}` has been defined" for one in users if not one.is_in_file]
    lead = f"In Python, once {listing(needs)}, the first line" if needs else "The first command"
    sentence = f"{lead} makes this report again, and the second runs one study alone."
    if not needs and rulebook.folder_of(context.setup.game):
        sentence += " Run them beside the game's code."
    elif any(one.is_in_file for one in users):
        sentence += " Run them in the folder from which this report was asked for."
    return [
        sentence,
        Command("\n".join((_python_calls if needs else _shell_commands)(context, users, alone))),
    ]


def _what_ran(study: Study, finding: Finding) -> tuple[str, str, str]:
    sample = finding.sample
    players = listing(f"`{name}`" for name in finding.strategies)
    if isinstance(study, UserStudy):
        sample = sample or "not stated"
        players = players if finding.strategies else "not stated"
    return f"`{study.name}`", sample, players


def method(context: Context, findings: Findings) -> Section:
    users = [study for study, _ in findings if isinstance(study, UserStudy)]
    whose = "every figure and every finding in this report"
    theirs = ""
    if any(finding.sample == STORED for _, finding in findings):
        whose += ", but for those that it quotes from a stored run"
    if users:
        whose = "its own studies"
        labels = listing(f"`{verbatim(one.label)}`" for one in users)
        theirs = f" The rest is the work of {labels}, which it gave the same seed and effort."
    table = pd.DataFrame(
        [_what_ran(*pair) for pair in findings], columns=["study", "sample", "strategies"]
    )
    blocks: list[Block] = [
        f"simlib {__version__} computed {whose}, from seed {context.seed} at {context.effort} "
        f"effort.{theirs} {ON_INTERVALS}",
        *_rerun_blocks(context, users, users[0] if users else findings[0][0]),
        DataTable("What each study ran", table),
    ]
    return Section("method", "Method", blocks)
