"""Looking over a command's words before click parses them."""

import os
from collections import Counter
from glob import glob

import click


def refuse_repeats(ctx: click.Context, words: list[str]) -> None:
    """Of an option that takes one value, click keeps the last and drops the others in silence."""
    try:
        _, _, given = ctx.command.make_parser(ctx).parse_args(list(words))
    except click.UsageError:
        return  # The real parse reports it.
    for option, times in Counter(given).items():
        if times > 1 and isinstance(option, click.Option) and not option.multiple and not option.is_flag:
            raise click.UsageError(f"{option.opts[0]} takes one value, but was given {times} times", ctx)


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
