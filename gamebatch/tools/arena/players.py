"""What a match asks of a bot."""

from collections.abc import Callable, Sequence

from gamebatch.documents.text import Json
from gamebatch.games.gwentstone.core.commands.base import AnyMove

# A view is built only for a bot that looks at it.
LazyView = Callable[[], dict[str, Json]]


class BotFault(Exception):
    """A bot gave no move. Only `late` and `illegal` can be forgiven."""

    def __init__(self, cause: str, detail: str, last_words: Sequence[str] = ()) -> None:
        super().__init__(cause, detail)
        self.cause = cause
        self.detail = detail
        # The end of its standard error.
        self.last_words = last_words


class Bot:
    def start(self, player: int, seed: int) -> None:
        """A new game begins."""

    def choose(self, view: LazyView, moves: list[AnyMove]) -> AnyMove:
        raise NotImplementedError

    def end(self, winner: int | None) -> None:
        """The game is over."""

    def close(self) -> None:
        """No more games follow."""
