"""What the parts of the app share."""

import sqlite3
from collections.abc import Callable, Sequence
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import dataclass, field
from typing import NamedTuple

from starlette.routing import BaseRoute

from gamebatch.kit import Options
from gamebatch.kit.game import AnyGame
from gamebatch.tools.server.limits import Limits
from gamebatch.tools.viewer.skin import Skin


@dataclass(frozen=True)
class Site:
    # The variant that `options` ask for.
    game: AnyGame
    options: Options
    skin: Skin
    database: sqlite3.Connection
    # The scenario or the suite that the command names, if any.
    given: str | None = None
    limits: Limits = field(default_factory=Limits)


class Section(NamedTuple):
    """One part of the app."""

    routes: Sequence[BaseRoute]
    # Entered before the first request, and left after the last.
    lifespan: Callable[[], AbstractAsyncContextManager[None]] = nullcontext
