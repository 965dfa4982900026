"""A plug-in that has been loaded: its cards, its commands and its checks."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout

from gamebatch.documents.errors import ScenarioError
from gamebatch.games.gwentstone.actions import base
from gamebatch.games.gwentstone.cards.kinds import PackCard
from gamebatch.games.gwentstone.cards.packs import Pack
from gamebatch.games.gwentstone.plugins.effects import Effect
from gamebatch.system.user_code import (
    located_failure,
)


class Plugin:
    def __init__(self, reference: str, source: bytes | None) -> None:
        """`source` is a file's content, or None for an entry point. The loader fills in the rest."""
        self.reference = reference
        self.source = source
        self.name = os.path.splitext(os.path.basename(reference))[0] if source is not None else reference
        self.file = reference
        self.counters: list[str] = []
        self.cards: list[PackCard] = []
        # A card for each move that has effects, since every attached effect comes from a card.
        self.sources: list[PackCard] = []
        # Each card is read as a pack of its own.
        self.packs: list[Pack] = []
        self.effects: dict[type, dict[str, Effect]] = {}
        self.commands: list[type[base.Action]] = []
        self.checks: list[type[base.Action]] = []
        self.is_rich = False

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """A failure becomes an error at the plug-in's line, and what it prints stays out of the output."""
        try:
            with redirect_stdout(sys.stderr):
                yield
        except ScenarioError:
            raise
        except (Exception, SystemExit) as error:
            raise located_failure(error, [self.file], "the plug-in", self.file) from error
