"""The flags of the commands that run other people's code."""

import functools
from typing import Any

import click

from gamebatch.cli.options import Command
from gamebatch.system.sandbox import Sandbox

memory_option = click.option(
    "--memory",
    type=click.IntRange(1, 10**8),
    default=Sandbox().megabytes,
    show_default=True,
    metavar="MB",
    help="A submission's memory in the sandbox.",
)


def sandbox_options(command: Command) -> Command:
    """The command gets them as `sandbox`, which is None with --no-sandbox."""

    @click.option(
        "--allow",
        multiple=True,
        type=click.Path(exists=True),
        metavar="PATH",
        help="Let code in the sandbox read this file or folder too. Repeatable.",
    )
    @click.option("--no-sandbox", is_flag=True, help="Run other people's code with all your rights.")
    @functools.wraps(command)
    def with_sandbox(allow: tuple[str, ...], no_sandbox: bool, **others: Any) -> Any:
        return command(sandbox=None if no_sandbox else Sandbox().opening(allow), **others)

    return with_sandbox
