"""The base classes of GwentStone's commands, and listing the legal moves."""

from collections.abc import Callable
from functools import cache
from itertools import product
from typing import ClassVar, Final

from gamebatch import kit
from gamebatch.documents.text import Json
from gamebatch.games.gwentstone.engine.pieces import Unit
from gamebatch.games.gwentstone.engine.rules import (
    ATTACKER_CANNOT_ATTACK,
    CANNOT_ATTACK,
    CANNOT_BE_AIMED_AT,
    UNTARGETABLE,
)
from gamebatch.games.gwentstone.engine.state import State
from gamebatch.kit import Refusal
from gamebatch.system.compiled import IS_COMPILED, mypyc_attr

Action = kit.Action[State]
AnyMove = kit.Move[State]
EDITIONS = ("lite", "classic")


@mypyc_attr(allow_interpreted_subclasses=True)
class Query(kit.Query[State]):
    """Its answer may share only what never changes, since it is not copied."""

    editions: ClassVar[tuple[str, ...]] = EDITIONS
    # Whether the course's format has it, so that other engines know it.
    is_plain: ClassVar[bool] = False

    def perform(self, state: State) -> dict[str, Json]:
        entry = self.echo.copy()
        entry["output"] = self.answer(state)
        return entry


@mypyc_attr(allow_interpreted_subclasses=True)
class Move(kit.Move[State]):
    """Its checks are a list of all that fail, since suites also test the order of two."""

    suspected_of_ending = False
    editions: ClassVar[tuple[str, ...]] = EDITIONS
    is_plain: ClassVar[bool] = False
    # Whether its candidates pass every check, as long as no rich card or plug-in adds one.
    lists_only_legal: ClassVar[bool] = False

    def checks(self, state: State) -> list[Refusal]:
        return []

    @classmethod
    def candidates(cls, state: State) -> list["Move"]:
        return shared_for_every_argument(cls, state)

    def refusal(self, state: State) -> Refusal | None:
        if state.halt:
            return state.ruleset.refusals[state.halt.rule]
        failed = self.checks(state)
        return state.ruleset.reported(self.command, failed) if failed else None

    def perform(self, state: State) -> dict[str, Json] | None:
        # Most moves come while nothing halts the game, and this spares them a call.
        if state.halt:
            if refusal := self.refusal(state):
                return self.echo | {"error": refusal.message}
        elif failed := self.checks(state):
            return self.echo | {"error": state.ruleset.reported(self.command, failed).message}
        self.take_effect(state)
        return {"gameEnded": state.ruleset.endings[state.winner]} if state.is_over else None


def keyword_checks(state: State, attacker: Unit | None, target: Unit) -> list[Refusal]:
    """The checks that keywords add to an attack, or with no `attacker`, to aiming at a minion."""
    failed = []
    if UNTARGETABLE in target.keywords and target.owner != state.turn:
        failed.append(CANNOT_BE_AIMED_AT)
    if attacker and CANNOT_ATTACK in attacker.keywords:
        failed.append(ATTACKER_CANNOT_ATTACK)
    return failed


# One instance for each set of arguments, since making a move costs more than checking it.
shared: Final[Callable[..., Move]] = cache(lambda cls, *values: cls(*values))


def shared_for_every_argument(cls: type[Action], state: State) -> list[Move]:
    ranges = [argument.possible_values(state) or () for argument in cls.arguments.values()]
    return [shared(cls, *values) for values in product(*ranges)]


def legal_moves(state: State) -> list[AnyMove]:
    """The moves that fail no check, in the registry's order and then by their arguments."""
    if state.halt:
        return list(state.ruleset.moves["choose"].candidates(state))
    legal: list[AnyMove] = []
    for find, checks in state.ruleset.move_finders:
        candidates: list[Move] = find(state)
        if checks is None:
            legal += candidates
            continue
        for move in candidates:
            # Compiled code calls a method more quickly, and the interpreter a function.
            if not (move.checks(state) if IS_COMPILED else checks(move, state)):
                legal.append(move)
    return legal
