"""The base classes of GwentStone's commands. They are the kit's, with editions and house rules added."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from importlib import import_module
from itertools import product
from typing import Any, ClassVar, Final

from gamebatch import kit
from gamebatch.documents.text import Json
from gamebatch.games.gwentstone.engine import rules
from gamebatch.games.gwentstone.engine.pieces import Unit
from gamebatch.games.gwentstone.engine.state import State
from gamebatch.kit import Refusal
from gamebatch.system.compiled import mypyc_attr

Action = kit.Action[State]
AnyMove = kit.Move[State]
EDITIONS = ("lite", "classic")


@mypyc_attr(allow_interpreted_subclasses=True)
class Query(kit.Query[State]):
    """Its answer may share only what never changes, since it is not copied."""

    editions: ClassVar[tuple[str, ...]] = EDITIONS
    # Whether the course's format has it, so that other engines know it.
    is_plain: ClassVar[bool] = False
    # The plug-ins that gave it, or added checks to it.
    made_by: ClassVar[tuple[str, ...]] = ()

    def perform(self, state: State) -> dict[str, Json]:
        entry = self.echo.copy()
        entry["output"] = self.answer(state)
        return entry

    def __reduce__(self) -> tuple[Any, ...]:
        return _pickled(self, self.made_by)


@mypyc_attr(allow_interpreted_subclasses=True)
class Move(kit.Move[State]):
    """A move is legal if no check fails. Otherwise the first that fails is reported."""

    suspected_of_ending = False
    editions: ClassVar[tuple[str, ...]] = EDITIONS
    is_plain: ClassVar[bool] = False
    made_by: ClassVar[tuple[str, ...]] = ()
    # The refusals that it gives beside those under its own rule. House rules and suites need to know them.
    shared_refusals: ClassVar[tuple[Refusal, ...]] = ()

    def checks(self, state: State) -> list[Refusal]:
        """All the checks that fail, in order, since house rules may put a later one first."""
        return []

    @classmethod
    def check_numbers(cls) -> list[str]:
        """The number of each of its checks, from the lowest."""
        own = [number for number in rules.REFUSALS if number.startswith(f"{cls.rule}.")]
        others = [refusal.rule for refusal in (rules.GAME_OVER, *cls.shared_refusals)]
        return [number for number in rules.REFUSALS if number in own or number in others]

    @classmethod
    def candidates(cls, state: State) -> Sequence["Move"]:
        """The move with every value that its arguments can have now, legal or not."""
        values = []
        for argument in cls.arguments.values():
            values.append(argument.possible_values(state) or ())
        return _every_move(cls, *values)  # type: ignore[arg-type]

    def refusal(self, state: State) -> Refusal | None:
        if state.halt:
            return state.ruleset.refusals[state.halt.rule]
        failed = self.checks(state)
        return state.ruleset.reported(self.command, failed) if failed else None

    def perform(self, state: State) -> dict[str, Json] | None:
        # The kit's `perform` does the same with three more calls, which a large file would feel.
        if state.halt:
            if refusal := self.refusal(state):
                return self.echo | {"error": refusal.message}
        elif failed := self.checks(state):
            return self.echo | {"error": state.ruleset.reported(self.command, failed).message}
        self.take_effect(state)
        return {"gameEnded": state.ending(kit.Outcome(state.winner))} if state.is_over else None

    def __reduce__(self) -> tuple[Any, ...]:
        return _pickled(self, self.made_by)


def _pickled(action: Action, plugins: tuple[str, ...]) -> tuple[Any, ...]:
    """A pickle names only a public module, so that the classes are free to move."""
    rebuild = import_module("gamebatch.plugin")._unpickle_command
    return rebuild, (action.command, action.argument_values(), plugins)


def keyword_checks(state: State, attacker: Unit | None, target: Unit) -> list[Refusal]:
    """The checks that keywords add to an attack, or with no `attacker`, to aiming at a minion."""
    failed = []
    if rules.UNTARGETABLE in target.keywords and target.owner != state.turn:
        failed.append(rules.CANNOT_BE_AIMED_AT)
    if attacker and rules.CANNOT_ATTACK in attacker.keywords:
        failed.append(rules.ATTACKER_CANNOT_ATTACK)
    return failed


# One instance for each set of arguments, since making a move costs more than checking it.
shared: Final[Callable[..., Move]] = cache(lambda cls, *values: cls(*values))


@lru_cache(maxsize=4096)
def _every_move(cls: type[Move], *values: Sequence[Any]) -> tuple[Move, ...]:
    return tuple([shared(cls, *chosen) for chosen in product(*values)])
