"""The verbs that act on units. Only a verb changes the game, and each class is found by its name."""

from typing import TYPE_CHECKING

from gamebatch.games.gwentstone.effects.words import (
    COUNTER_NAME,
    NUMBER,
    STAT_NAME,
    UNITS,
    Parameter,
    Verb,
)
from gamebatch.games.gwentstone.engine import table
from gamebatch.games.gwentstone.engine.pieces import HERO_ROW, Unit
from gamebatch.games.gwentstone.engine.state import Frame, State

if TYPE_CHECKING:
    from gamebatch.games.gwentstone.wording.effects import Wording

_TARGET = Parameter("target", UNITS)
_AMOUNT = Parameter("amount", NUMBER)
_STAT = Parameter("stat", STAT_NAME)


class Damage(Verb):
    name = "damage"
    description = "Deal damage."
    parameters = (_TARGET, _AMOUNT)

    def perform(self, state: State, frame: Frame, targets: list[Unit], amount: int) -> None:
        for unit in targets:
            table.damage(state, unit, amount, frame.program.rule, frame.unit)

    def text(self, words: "Wording") -> str:
        return f"deal {words.quantity('amount', 'damage', amid=' to ' + words.selector('target'))}"


class Modify(Verb):
    name = "modify"
    description = "Add to attack or health. A negative amount is a loss, not damage."
    parameters = (_TARGET, _STAT, _AMOUNT)

    def perform(self, state: State, frame: Frame, targets: list[Unit], stat: str, amount: int) -> None:
        rule = frame.program.rule
        for unit in targets:
            table.set_stat(state, unit, stat, unit.base(stat) + amount, rule, frame.unit)
            if unit.health <= 0:
                table.destroy(state, unit, rule, frame.unit)

    def text(self, words: "Wording") -> str:
        target, stat = words.selector("target"), words.keyword("stat")
        if words.written["target"] in ("self", "ownHero", "enemyHero"):
            return words.does(
                target, "lose" if words.is_negative("amount") else "gain", words.quantity("amount", stat)
            )
        return f"give {target} {words.signed('amount', stat)}"


class Set(Verb):
    name = "set"
    description = "Set attack or health. A loss of health is not damage."
    parameters = (_TARGET, _STAT, _AMOUNT)

    def perform(self, state: State, frame: Frame, targets: list[Unit], stat: str, amount: int) -> None:
        rule = frame.program.rule
        for unit in targets:
            table.set_stat(state, unit, stat, amount, rule, frame.unit)
            table.bury(state, unit, rule, frame.unit)

    def text(self, words: "Wording") -> str:
        return f"set {words.stat_of('target', words.keyword('stat'))} to {words.expression('amount')}"


class Swap(Verb):
    name = "swap"
    description = "Exchange a stat of one unit with a stat of another, or of itself."
    parameters = (_TARGET, _STAT, Parameter("with", UNITS), Parameter("withStat", STAT_NAME))

    def perform(
        self, state: State, frame: Frame, targets: list[Unit], stat: str, others: list[Unit], other_stat: str
    ) -> None:
        if not targets or not others:
            return
        one, other, rule = targets[0], others[0], frame.program.rule
        if not _has_stat(one, stat) or not _has_stat(other, other_stat):
            return
        first, second = getattr(one, stat), getattr(other, other_stat)
        table.set_stat(state, one, stat, second, rule, frame.unit)
        table.set_stat(state, other, other_stat, first, rule, frame.unit)
        table.bury(state, one, rule, frame.unit)
        table.bury(state, other, rule, frame.unit)

    def text(self, words: "Wording") -> str:
        stat, other_stat = words.keyword("stat"), words.keyword("withStat")
        if words.written["target"] == words.written["with"]:
            return f"swap {words.stat_of('target', f'{stat} and {other_stat}')}"
        one, other = words.stat_of("target", stat), words.stat_of("with", other_stat)
        other = other.removesuffix(f" {stat}") if other.endswith(f"'s {stat}") else other
        return f"swap {one} with {other}"


def _has_stat(unit: Unit, stat: str) -> bool:
    return unit.present and not (unit.row == HERO_ROW and stat == "attack")


class Destroy(Verb):
    name = "destroy"
    description = "Take minions off the table, whatever their health."
    parameters = (_TARGET,)

    def perform(self, state: State, frame: Frame, targets: list[Unit]) -> None:
        for minion in targets:
            table.destroy(state, minion, frame.program.rule, frame.unit)

    def text(self, words: "Wording") -> str:
        return f"destroy {words.selector('target')}"


class Freeze(Verb):
    name = "freeze"
    description = "Freeze minions until the end of their owner's turn."
    parameters = (_TARGET,)

    def perform(self, state: State, frame: Frame, targets: list[Unit]) -> None:
        for minion in targets:
            table.freeze(state, minion, frame.program.rule, frame.unit)

    def text(self, words: "Wording") -> str:
        return f"freeze {words.selector('target')}"


class Ready(Verb):
    name = "ready"
    description = "Thaw minions, and let minions or heroes act again."
    parameters = (_TARGET,)

    def perform(self, state: State, frame: Frame, targets: list[Unit]) -> None:
        for unit in targets:
            table.ready(state, unit, frame.program.rule, frame.unit)

    def text(self, words: "Wording") -> str:
        return f"ready {words.selector('target')}"


class Counter(Verb):
    name = "counter"
    description = "Add counters of one type, or remove them."
    parameters = (_TARGET, Parameter("type", COUNTER_NAME), _AMOUNT)

    def perform(self, state: State, frame: Frame, targets: list[Unit], kind: str, amount: int) -> None:
        for unit in targets:
            table.add_counters(state, unit, kind, amount, frame.program.rule, frame.unit)

    def text(self, words: "Wording") -> str:
        kind, target = words.written["type"], words.selector("target")
        if "".join(str(words.written["amount"]).split()) == f"-{words.written['target']}.counters.{kind}":
            return f"remove all {kind} counters from {target}"
        verb, preposition = ("remove", "from") if words.is_negative("amount") else ("put", "on")
        return f"{verb} {words.quantity('amount', f'{kind} counter', True, f' {preposition} {target}')}"
