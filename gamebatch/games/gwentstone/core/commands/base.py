"""What GwentStone's commands share."""

from collections.abc import Callable, Iterable
from functools import cache
from itertools import product
from typing import ClassVar

from gamebatch import kit
from gamebatch.documents.text import Json
from gamebatch.games.gwentstone.core.rules import ENDINGS
from gamebatch.games.gwentstone.core.state import State
from gamebatch.kit import Refusal

Action = kit.Action[State]
AnyMove = kit.Move[State]
EDITIONS = ("lite", "classic")


class Query(kit.Query[State]):
    """Its answer may share only what never changes, since it is not copied."""

    editions: ClassVar[tuple[str, ...]] = EDITIONS
    # Whether the course's format has it, so that other engines know it.
    is_plain: ClassVar[bool] = False

    def perform(self, state: State) -> dict[str, Json]:
        entry = self.echo.copy()
        entry["output"] = self.answer(state)
        return entry


class Move(kit.Move[State]):
    """Its checks are a list of all that fail, since suites also test the order of two."""

    editions: ClassVar[tuple[str, ...]] = EDITIONS
    is_plain: ClassVar[bool] = False

    def checks(self, state: State) -> list[Refusal]:
        return []

    @classmethod
    def candidates(cls, state: State) -> Iterable["Move"]:
        return shared_for_every_argument(cls, state)

    def refusal(self, state: State) -> Refusal | None:
        if state.halt:
            return state.halt
        failed = self.checks(state)
        return failed[0] if failed else None

    def perform(self, state: State) -> dict[str, Json] | None:
        refusal = self.refusal(state)
        if refusal is not None:
            entry = self.echo.copy()
            entry["error"] = refusal.message
            return entry
        self.take_effect(state)
        return {"gameEnded": ENDINGS[state.winner]} if state.is_over else None


# One instance for each set of arguments, since making a move costs more than checking it.
shared: Callable[..., Move] = cache(lambda cls, *values: cls(*values))


def shared_for_every_argument(cls: type[Action], state: State) -> list[Move]:
    ranges = [argument.possible_values(state) or () for argument in cls.arguments.values()]
    return [shared(cls, *values) for values in product(*ranges)]


def legal_moves(state: State) -> list[AnyMove]:
    """The moves that fail no check, in the registry's order and then by their arguments."""
    if state.halt:
        return list(state.ruleset.moves["choose"].candidates(state))
    legal = []
    for candidates, checks in state.ruleset.move_finders:
        for move in candidates(state):
            if not checks(move, state):
                legal.append(move)
    return legal
