"""A command line that is refused must not leave an earlier report to pass for its own."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import click


class Reporting(click.Command):
    """A command that writes reports. `on_usage_error` gets its options' words, as far as they can be read."""

    def __init__(
        self, *args: Any, on_usage_error: Callable[[dict[str, Any], click.UsageError], None], **others: Any
    ) -> None:
        super().__init__(*args, **others)
        self._on_usage_error = on_usage_error

    def refused(self, words: list[str], error: click.UsageError) -> None:
        lenient = click.Context(self, ignore_unknown_options=True, resilient_parsing=True)
        with suppress(OSError):
            self._on_usage_error(self.make_parser(lenient).parse_args(list(words))[0], error)
