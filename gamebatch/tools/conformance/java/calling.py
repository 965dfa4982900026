"""How a project is called."""

import re
from typing import NamedTuple

from gamebatch.documents.errors import file_error
from gamebatch.replay.settings import Settings
from gamebatch.system.processes import split_command


class Calling(NamedTuple):
    # Those of `main`, with {input}, {name} and {output} in them. With None, `Main.action` is called.
    arguments: tuple[str, ...] | None = None
    # Where the project finds its input, below its working folder.
    input_folder: str = "input"


BY_ACTION = Calling()


def calling_of(java_args: str | None, settings: Settings) -> Calling:
    """From --java-args, which may be empty, and a suite's settings."""
    if java_args is None:
        return Calling(None, settings.input_folder)
    words = split_command(java_args, "--java-args") if java_args.strip() else ()
    for word in words:
        if unknown := re.search(r"\{(?!(input|name|output)\})\w*\}", word):
            raise file_error(
                "--java-args",
                f"unknown placeholder {unknown[0]}; there are {{input}}, {{name}} and {{output}}",
            )
    return Calling(tuple(words), settings.input_folder)
