"""Looking over a command's words before click parses them."""

import os
from collections import Counter
from glob import glob

import click

from gamebatch.cli.console import warn


def refuse_repeats(ctx: click.Context, words: list[str]) -> None:
    """Of an option that takes one value, click keeps the last and drops the others in silence."""
    try:
        _, _, given = ctx.command.make_parser(ctx).parse_args(list(words))
    except click.UsageError:
        return  # The real parse reports it.
    for option, times in Counter(given).items():
        if times == 1 or not isinstance(option, click.Option) or option.multiple or option.is_flag:
            continue
        cause = f"{option.opts[0]} takes one value, but was given {times} times"
        # A script may override its own default for a setting, but a dropped name is something left unchecked.
        if option.type is click.STRING and option.metavar != "SIZE":
            raise click.UsageError(cause, ctx)
        warn(f"note: {cause}; the last one counts")


def expand_as_a_shell(command: click.Command, words: list[str]) -> list[str]:
    """Windows' shells leave wildcards, ~ and variables to the program. A PATTERN is kept as it is."""
    take_patterns = [name for option in command.params if option.metavar == "PATTERN" for name in option.opts]
    expanded = []
    for previous, word in zip(["", *words], words, strict=False):
        if previous in take_patterns or word.startswith(tuple(take_patterns)):
            expanded.append(word)
        else:
            path = os.path.expandvars(os.path.expanduser(word))
            expanded += sorted(glob(path, recursive=True)) or [path]
    return expanded
