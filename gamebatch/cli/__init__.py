"""The command line. Each command parses, calls the library and prints; each is imported when it is used."""

import signal
import sys
from importlib import import_module
from typing import Any

import click

from gamebatch._version import __version__
from gamebatch.cli.console import warn
from gamebatch.documents.collector import paused_gc
from gamebatch.documents.errors import ScenarioError

SECTIONS = {
    "Run and check": ("run", "check", "diff", "view"),
    "Write scenarios": ("init", "validate", "explain", "export", "schema"),
    "Test another engine": ("generate", "coverage", "shrink"),
    "Design cards": ("cards", "balance"),
    "Play, and write bots": ("play", "tournament"),
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for names in SECTIONS.values() for name in names]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            if not ctx.resilient_parsing:
                from gamebatch.documents.text import show, suggestion

                ctx.fail(f"No such command {show(cmd_name)}{suggestion(cmd_name, self.list_commands(ctx))}")
            return None
        with paused_gc():
            command: click.Command = import_module(f"gamebatch.cli.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, names in SECTIONS.items():
            commands = ((name, self.get_command(ctx, name)) for name in names)
            with formatter.section(title):
                formatter.write_dl(
                    [(f"{name:10}", cmd.get_short_help_str(70)) for name, cmd in commands if cmd]
                )

    def invoke(self, ctx: click.Context) -> Any:
        try:
            ctx.exit(super().invoke(ctx) or 0)
        except ScenarioError as error:
            warn(str(error))
            ctx.exit(2)
        except BrokenPipeError:
            ctx.exit(0)
        except KeyboardInterrupt:
            warn("interrupted")
            ctx.exit(130)


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(__version__, message="gamebatch %(version)s")
def cli() -> None:
    """Replay, check and explore GwentStone scenarios.

    Exit codes: 0 all well; 1 a mismatch or a failed expectation; 2 bad input or usage.
    """


def main() -> None:
    # Leaving by an exception lets temporary files and child processes be cleaned up.
    for name in ("SIGTERM", "SIGHUP"):
        # One that is ignored, as under nohup, stays so.
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:
            signal.signal(getattr(signal, name), lambda number, frame: sys.exit(128 + number))
    cli(prog_name="gamebatch")
