"""Loading a plug-in that was asked for by name, and fitting its classes to the engine's."""

import inspect
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from functools import cache
from typing import Any, ClassVar

from gamebatch.documents.document import copy_json
from gamebatch.documents.errors import ScenarioError, file_error
from gamebatch.documents.text import Json, suggestion
from gamebatch.games.gwentstone.actions import base
from gamebatch.games.gwentstone.cards.packs import CARD_RULE, Pack
from gamebatch.games.gwentstone.engine import machine
from gamebatch.games.gwentstone.engine.programs import Program
from gamebatch.games.gwentstone.engine.state import Frame, State
from gamebatch.games.gwentstone.plugins import bases
from gamebatch.games.gwentstone.plugins.cards import read_card, source_card
from gamebatch.games.gwentstone.plugins.context import Context
from gamebatch.games.gwentstone.plugins.effects import Effect
from gamebatch.games.gwentstone.plugins.inspection import refuse_near_misses, require_method
from gamebatch.kit import Argument, Refusal
from gamebatch.system.files import read_bytes
from gamebatch.system.user_code import (
    entry_point_names,
    is_file_reference,
    load_entry_point,
    located_failure,
    run_file,
)

ENTRY_POINTS = "gamebatch.plugins"


class Plugin:
    def __init__(self, reference: str, source: bytes | None) -> None:
        """`source` is a file's content, or None for an entry point."""
        self.reference = reference
        self.source = source
        self.name = os.path.splitext(os.path.basename(reference))[0] if source is not None else reference
        self.file = reference
        with self.blamed():
            module = _entry_point(reference) if source is None else run_file(reference, source)
            self.file = getattr(module, "__file__", None) or reference
            members = (value for value in vars(module).values() if inspect.isclass(value))
            marked = [cls for cls in dict.fromkeys(members) if bases.MARK in vars(cls)]
            self._read(marked)
        if not marked:
            raise file_error(reference, "this plug-in has no class with @command, @card or @check")

    def _read(self, marked: list[Any]) -> None:
        cards = [cls for cls in marked if issubclass(cls, bases.CardBase)]
        checks = [cls for cls in marked if issubclass(cls, bases.Check)]
        commands = [cls for cls in marked if cls not in cards and cls not in checks]
        given = [bases.mark_of(cls).keys.get("counters", getattr(cls, "counters", {})) for cls in cards]
        self.counters = [kind for counters in given if isinstance(counters, dict) for kind in counters]
        # Each card is read as a pack of its own.
        self.packs: list[Pack] = []
        self.effects: dict[type, dict[str, Effect]] = {}
        self.cards = [read_card(cls, self) for cls in cards]
        self.sources = [source_card(cls, self) for cls in commands if bases.mark_of(cls).effects]
        self.commands = [_command(cls, self) for cls in commands]
        self.checks = [_command(cls, self) for cls in checks]
        self.is_rich = any(bases.mark_of(cls).is_rich for cls in marked)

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


def load_plugin(reference: str) -> Plugin:
    if is_file_reference(reference):
        return _load(os.path.abspath(reference), read_bytes(reference))
    return _load(reference, None)


_load = cache(Plugin)


def _entry_point(name: str) -> Any:
    installed = entry_point_names(ENTRY_POINTS)
    if name not in installed:
        hint = suggestion(name, installed)
        raise file_error(name, f"this is neither a file nor an entry point in {ENTRY_POINTS}{hint}")
    return load_entry_point(ENTRY_POINTS, name)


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

    def __reduce__(self) -> Any:
        return rebuilt_command, (self.plugin.reference, self.command, self.argument_values())


def rebuilt_command(reference: str, command: str, values: tuple[Any, ...]) -> base.Action:
    return next(cls for cls in load_plugin(reference).commands if cls.command == command)(*values)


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
    "perform",
    "plugin",
    "refusal",
    "take_effect",
    "to_json",
)


def _command(cls: Any, plugin: Plugin) -> type[base.Action]:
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
        "written": cls,
        "__doc__": cls.__doc__,
    }
    members["program"] = Program("", name, CARD_RULE, ())
    return type(cls.__name__, (_MoveAdapter if is_move else _QueryAdapter,), members)
