"""The command that runs a recipe."""

from typing import Annotated

from simlib.cli import flags
from simlib.cli.app import command, run
from simlib.cli.flags import Text, argument, switch, text


@command(
    "batch analyses/royal-fizzbin.toml --out runs/royal",
    "batch analyses/ladder-vodka.toml --dry-run",
)
def batch(
    recipe: Annotated[str, argument("FILE", "A recipe, in TOML.")],
    out: Annotated[Text, text("DIR", "Keep the runs and the report here, or resume them.")] = None,
    dry_run: Annotated[bool, switch("--dry-run", "List the runs, with time and disk.")] = False,
    scale: Annotated[Text, text("X", "Multiply every count, as by 0.001 for a trial.")] = None,
    seed: flags.Seed = None,
    workers: flags.Workers = None,
    scheduler: flags.Scheduler = None,
    json: flags.Json = False,
    csv: flags.Csv = False,
) -> None:
    """Do the runs of a recipe, and write their table and report."""
    run("batch", locals())
