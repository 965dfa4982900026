"""The commands, by purpose. Each is imported when it is used."""

import sys
from functools import partial
from importlib import import_module
from typing import Any

import click

from gamebatch._version import __version__
from gamebatch.cli.console import exit_code
from gamebatch.cli.stale_reports import Reporting
from gamebatch.cli.words import expand_as_a_shell, refuse_repeats
from gamebatch.documents.text import show, suggestion
from gamebatch.system.collector import paused_gc
from gamebatch.system.compiled import IS_COMPILED

SECTIONS = {
    "Run and check": ("run", "check", "diff", "view"),
    "Write scenarios": ("init", "validate", "explain", "export", "schema"),
    "Test another engine": ("generate", "coverage", "shrink"),
    "Run a course": ("grade", "autograder"),
    "Design cards": ("cards", "rules", "balance"),
    "Play, and write bots": ("serve", "play", "solve", "tournament"),
    "Make a game of your own": ("invariants",),
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for names in SECTIONS.values() for name in names]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            if not ctx.resilient_parsing:
                ctx.fail(f"No such command {show(cmd_name)}{suggestion(cmd_name, self.list_commands(ctx))}")
            return None
        with paused_gc():
            command: click.Command = import_module(f"gamebatch.cli.{cmd_name}").command
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, words = super().resolve_command(ctx, args)
        if command is not None:
            if sys.platform == "win32":
                words = expand_as_a_shell(command, words)
            if isinstance(command, Reporting):
                ctx.meta["refused"] = partial(command.refused, list(words))
            refuse_repeats(click.Context(command, ctx, name), words)
        return name, command, words

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, names in SECTIONS.items():
            commands = ((name, self.get_command(ctx, name)) for name in names)
            with formatter.section(title):
                formatter.write_dl(
                    [(f"{name:10}", cmd.get_short_help_str(70)) for name, cmd in commands if cmd]
                )

    def invoke(self, ctx: click.Context) -> Any:
        invoke = super().invoke
        try:
            code = exit_code(lambda: invoke(ctx))
        except click.UsageError as error:
            if refused := ctx.meta.get("refused"):
                refused(error)
            raise
        ctx.exit(code)


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(__version__, message="gamebatch %(version)s" + (" (compiled)" if IS_COMPILED else ""))
def cli() -> None:
    """Replay, check and explore scenarios of GwentStone, or of another game with --rules.

    Exit codes: 0 all well; 1 a mismatch or a failed expectation; 2 bad input or usage.
    """
