"""The verbs: the only ways in which an effect changes the game."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from gamebatch.engine import table
from gamebatch.engine.pieces import HERO_ROW, Unit
from gamebatch.engine.state import Frame, State

F = TypeVar("F", bound=Callable[..., None])


class Parameter(NamedTuple):
    key: str
    # A key of `parameters.READERS`.
    type: str
    # Given as a card would write it. None makes the parameter required.
    default: Any = None


class Verb(NamedTuple):
    perform: Callable[..., None]
    parameters: tuple[Parameter, ...]
    description: str


VERBS: dict[str, Verb] = {}
_TARGET = Parameter("target", "units")
_AMOUNT = Parameter("amount", "amount")
_STAT = Parameter("stat", "stat")


def _verb(name: str, description: str, *parameters: Parameter) -> Callable[[F], F]:
    def register(perform: F) -> F:
        VERBS[name] = Verb(perform, parameters, description)
        return perform

    return register


@_verb("damage", "Deal damage.", _TARGET, _AMOUNT)
def damage(state: State, frame: Frame, targets: list[Unit], amount: int) -> None:
    for unit in targets:
        table.damage(state, unit, amount, frame.program.rule, frame.unit)


@_verb("modify", "Add to attack or health. A negative amount is a loss, not damage.", _TARGET, _STAT, _AMOUNT)
def modify(state: State, frame: Frame, targets: list[Unit], stat: str, amount: int) -> None:
    rule = frame.program.rule
    for unit in targets:
        table.set_stat(state, unit, stat, getattr(unit, stat) + amount, rule, frame.unit)
        table.bury(state, unit, rule, frame.unit)


@_verb(
    "swap",
    "Exchange a stat of one unit with a stat of another, or of itself.",
    _TARGET,
    _STAT,
    Parameter("with", "units"),
    Parameter("withStat", "stat"),
)
def swap(
    state: State, frame: Frame, targets: list[Unit], stat: str, others: list[Unit], other_stat: str
) -> None:
    if not targets or not others:
        return
    sides = ((targets[0], stat), (others[0], other_stat))
    if any(not unit.present or (unit.row == HERO_ROW and name == "attack") for unit, name in sides):
        return
    values = [getattr(unit, name) for unit, name in sides]
    for unit, name in sides:
        table.set_stat(state, unit, name, values.pop(), frame.program.rule, frame.unit)
    for unit, _ in sides:
        table.bury(state, unit, frame.program.rule, frame.unit)


@_verb("destroy", "Take minions off the table, whatever their health.", _TARGET)
def destroy(state: State, frame: Frame, targets: list[Unit]) -> None:
    for minion in targets:
        table.destroy(state, minion, frame.program.rule, frame.unit)


@_verb("freeze", "Freeze minions until the end of their owner's turn.", _TARGET)
def freeze(state: State, frame: Frame, targets: list[Unit]) -> None:
    for minion in targets:
        table.freeze(state, minion, frame.program.rule, frame.unit)


@_verb("steal", "Move minions to the mirror row, on the other side, while it has room.", _TARGET)
def steal(state: State, frame: Frame, targets: list[Unit]) -> None:
    for minion in targets:
        table.move_to_mirror_row(state, minion, frame.program.rule, frame.unit)
