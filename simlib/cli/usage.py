"""Usage lines, and the parser's own complaints as one message that says what is accepted."""

from typing import Any

import typer
from typer.core import TyperCommand, TyperGroup

from simlib.inputs.errors import InputError, unknown
from simlib.text.words import either

_UsageError: Any = typer.BadParameter.__base__  # click's, or that of typer's own copy of click
_WORDS_FOR_UP = ("--starter", "--cut", "--pile", "--chain")


class SimlibGroup(TyperGroup):
    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        if args[0] not in self.commands:
            raise unknown("command", args[0], self.list_commands(ctx))
        return super().resolve_command(ctx, args)

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        flags = [*ctx.help_option_names, *(flag for one in self.params for flag in one.opts)]
        if args and args[0].startswith("-") and args[0] not in flags:
            raise InputError(f"{args[0]!r} must come after a command: {either(self.commands)}")
        return super().parse_args(ctx, args)


class SimlibCommand(TyperCommand):
    """Its arguments are shown by their metavars, exactly as those are written."""

    allow_extra_args = True  # so that `parse_args` can word the refusal

    def _of_kind(self, kind: str) -> list[Any]:
        return [one for one in self.params if one.param_type_name == kind]

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return [*(one.metavar for one in self._of_kind("argument")), "[OPTIONS]"]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        if arguments := self._of_kind("argument"):
            with formatter.section("Arguments"):
                formatter.write_dl([(one.metavar, one.help) for one in arguments])
        super().format_options(ctx, formatter)

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        flags = [one.opts[0] for one in self._of_kind("option")]
        usage = " ".join([ctx.command_path, *self.collect_usage_pieces(ctx)])
        try:
            extra = super().parse_args(ctx, args)
        except _UsageError as error:
            if (flag := getattr(error, "option_name", None)) and flag not in flags:
                if flag in _WORDS_FOR_UP and "--up" in flags:
                    raise InputError(f"there is no {flag}: every game calls that --up") from None
                raise unknown(f"{self.name} option", flag, flags) from None
            raise InputError(
                f"{error.format_message().rstrip('.')}: write {usage}, and see --help for examples"
            ) from None
        if extra:
            raise InputError(
                f"{' '.join(extra)!r} needs an option before it, or quotes if it is part of a "
                f"value: write {usage}, with {either(flags)}"
            )
        return extra
