"""Fitting a plug-in's moves, queries and checks to the classes of GwentStone's own commands."""

import inspect
from collections.abc import Callable
from functools import cache
from typing import Any, ClassVar

from gamebatch.documents.document import copy_json
from gamebatch.documents.text import Json, show, suggestion
from gamebatch.games.gwentstone.actions import COMMANDS, SPELL_COMMANDS, base
from gamebatch.games.gwentstone.cards.packs import CARD_RULE
from gamebatch.games.gwentstone.engine import machine
from gamebatch.games.gwentstone.engine.programs import Program
from gamebatch.games.gwentstone.engine.state import Frame, State
from gamebatch.games.gwentstone.plugins import bases
from gamebatch.games.gwentstone.plugins.bases import refuse_near_misses, require_method
from gamebatch.games.gwentstone.plugins.context import Context
from gamebatch.games.gwentstone.plugins.plugin import Plugin
from gamebatch.kit import Argument, Refusal


class _Adapter(base.Action):
    plugin: ClassVar[Plugin]
    written: ClassVar[type]
    program: ClassVar[Program]

    def call(self, method: str, state: State, finish: Callable[[Any], Any]) -> Any:
        with self.plugin.blamed():
            instance = self.written()
            vars(instance).update({name: getattr(self, name) for name in self.arguments})
            frame = Frame(self.program, state.turn, None, {})
            game = Context(state, frame, method == "effect", self.plugin.effects.get(self.written, {}))
            return finish(getattr(instance, method)(game))


class _MoveAdapter(_Adapter, base.Move):
    def checks(self, state: State) -> list[Refusal]:
        return list(self.call("checks", state, _refusals))

    def take_effect(self, state: State) -> None:
        self.call("effect", state, bool)
        machine.settle(state)


def _refusals(found: Any) -> list[Refusal]:
    # Only the first is taken, so later checks may rely on the earlier ones having passed.
    first = found if isinstance(found, Refusal) else next(iter(found or ()), None)
    if first is not None and not (
        isinstance(first, Refusal) and all(isinstance(part, str) for part in first)
    ):
        raise TypeError("checks must yield Refusal(rule, message), with text for both")
    return [] if first is None else [first]


class _QueryAdapter(_Adapter, base.Query):
    rule = CARD_RULE

    def seen_by(self, state: State) -> None:
        return None

    def answer(self, state: State) -> Json:
        return self.call("answer", state, copy_json)


# What an adapter itself needs. An argument may hide any other attribute.
_TAKEN_NAMES = (
    "arguments",
    "call",
    "candidates",
    "checks",
    "command",
    "editions",
    "made_by",
    "perform",
    "plugin",
    "refusal",
    "take_effect",
    "to_json",
)


def read_command(cls: Any, plugin: Plugin) -> type[base.Action]:
    name = bases.mark_of(cls).name
    is_move = not issubclass(cls, bases.Query)
    if not issubclass(cls, bases.Check):
        require_method(cls, "effect" if is_move else "answer")
    elif cls.checks is bases.Check.checks:
        raise TypeError(f"{cls.__name__} needs a method named checks")
    refuse_near_misses(cls, ["checks"] if is_move else [])
    arguments: dict[str, Argument] = {}
    for ancestor in reversed(cls.__mro__):
        arguments |= Argument.declared_by(ancestor)
    if plain := [
        key for key in inspect.get_annotations(cls) if key not in arguments and not hasattr(cls, key)
    ]:
        raise TypeError(
            f"annotate {cls.__name__}.{plain[0]} as an argument, such as plugin.HandIndex or with Number"
        )
    if clashes := [key for key in arguments if key in _TAKEN_NAMES]:
        raise TypeError(f"{cls.__name__} cannot call an argument {clashes[0]!r}")
    keys = [
        "command",
        "card",
        "expect",
        "comment",
        "output",
        "error",
        *(given.key for given in arguments.values()),
    ]
    if len(set(keys)) < len(keys):
        raise TypeError(f"each argument of {cls.__name__} needs a JSON key of its own")
    members = {
        "command": name,
        "arguments": arguments,
        "plugin": plugin,
        "made_by": (plugin.reference,),
        "written": cls,
        "__doc__": cls.__doc__,
    }
    members["program"] = Program("", name, CARD_RULE, ())
    return type(cls.__name__, (_MoveAdapter if is_move else _QueryAdapter,), members)


def add_check(check: Any, commands: dict[str, Any]) -> str | None:
    """Put a checked command in the place of the plain one. Returns what is wrong, if anything."""
    known = {**COMMANDS, **SPELL_COMMANDS, **commands}
    name = check.command
    if name not in known:
        return f"{check.__name__} checks an unknown command {show(name)}{suggestion(name, known)}"
    if not issubclass(known[name], base.Move) or name == "choose":
        return f"{check.__name__} cannot check {show(name)}: a query or a choice is never refused"
    keys = [argument.key for argument in known[name].arguments.values()]
    for attribute, argument in check.arguments.items():
        if argument.key not in keys:
            return f"{check.__name__}.{attribute}: {show(name)} has no argument {show(argument.key)}"
    # One plug-in serves games that lack the command too, as in another edition.
    if name in commands:
        commands[name] = _checked(commands[name], check)
    return None


@cache
def _checked(plain: Any, check: Any) -> Any:
    def checks(move: Any, state: State) -> list[Refusal]:
        # It runs only once the others have passed, so that it can rely on them.
        failed: list[Refusal] = plain.checks(move, state)
        if failed:
            return failed
        values = {argument.key: getattr(move, name) for name, argument in plain.arguments.items()}
        return list(check(*(values[argument.key] for argument in check.arguments.values())).checks(state))

    made_by = (*plain.made_by, check.plugin.reference)
    members = {"checks": checks, "made_by": made_by, "__doc__": plain.__doc__}
    return type(plain.__name__, (plain,), members)
