"""Loading a plug-in that was asked for by name, and fitting its classes to the engine's."""

import inspect
import os
import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, redirect_stdout
from difflib import get_close_matches
from functools import cache
from typing import Any, ClassVar

from gamebatch.documents.document import copy_json, from_value
from gamebatch.documents.errors import ScenarioError, file_error
from gamebatch.documents.report import Report
from gamebatch.documents.text import Json, suggestion
from gamebatch.games.gwentstone.core.commands import base
from gamebatch.games.gwentstone.core.effects import machine
from gamebatch.games.gwentstone.core.effects.triggers import EVENTS, default_filter
from gamebatch.games.gwentstone.core.pieces import Unit
from gamebatch.games.gwentstone.core.ruleset import Program, RuleStep, Trigger
from gamebatch.games.gwentstone.core.state import Frame, State
from gamebatch.games.gwentstone.format.kinds import CARD_CLASSES, PackCard
from gamebatch.games.gwentstone.format.packs import CARD_RULE, card_record
from gamebatch.games.gwentstone.plugins import bases
from gamebatch.games.gwentstone.plugins.context import Context, Piece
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
_HOOKS = {"on_" + "".join(f"_{c.lower()}" if c.isupper() else c for c in event): event for event in EVENTS}
_KINDS = {
    bases.SpecialMinion: "specialMinion",
    bases.Minion: "minion",
    bases.Hero: "hero",
    bases.Environment: "environment",
}
_UNIT_NAMES = dict.fromkeys(("target", "subject", "source", "neighbours"), Unit)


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
            self.cards = [_card(cls, self) for cls in marked if issubclass(cls, bases.CardBase)]
            self.commands = [_command(cls, self) for cls in marked if not issubclass(cls, bases.CardBase)]
        if not marked:
            raise file_error(reference, "this plug-in has no class with @command or @card")
        self.counters = [kind for card in self.cards for kind in card.record.get("counters", ())]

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
            game = Context(state, Frame(self.program, state.turn, None, {}), may_change=method == "effect")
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
    name = getattr(cls, bases.MARK)
    is_move = issubclass(cls, bases.Move)
    _require_method(cls, "effect" if is_move else "answer")
    _refuse_near_misses(cls, ["checks"] if is_move else [])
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


def _require_method(cls: type, name: str) -> None:
    if getattr(cls, name).__module__ == bases.__name__:
        raise TypeError(f"{cls.__name__} needs a method named {name}")
    if inspect.isgeneratorfunction(getattr(cls, name)) or inspect.iscoroutinefunction(getattr(cls, name)):
        raise TypeError(f"{cls.__name__}.{name} must be a plain method, with no yield or async")


def _refuse_near_misses(cls: type, optional: Collection[str]) -> None:
    """An optional method that is misspelt would never be called."""
    absent = [name for name in optional if getattr(cls, name, None) in (None, bases.Move.checks)]
    for name in (name for name in dir(cls) if name[0] != "_" and name not in optional):
        if callable(getattr(cls, name)) and (meant := get_close_matches(name.lower(), absent, 1, 0.8)):
            raise TypeError(
                f'{cls.__name__}.{name} is never called; did you mean "{meant[0]}"? Start a helper with _'
            )


def _refuse_strays(cls: type, parent: type) -> None:
    """A stat that is misspelt, or is not for this kind of card, would be ignored in silence."""
    known = [name for name in dir(parent) if name[0] != "_"]
    for name in (name for name in dir(cls) if name[0].islower() and name not in known):
        if name == "ability" or not callable(getattr(cls, name)):
            hint = suggestion(name, known) or "; start a name of your own with _ or a capital"
            raise TypeError(f"a {parent.__name__} has no {name}{hint}")


def _card(cls: Any, plugin: Plugin) -> PackCard:
    parent = next(parent for parent in _KINDS if issubclass(cls, parent))
    kind = _KINDS[parent]
    _refuse_strays(cls, parent)
    keys = ("mana", "health", "description", "colors", "row", "tank", "counters")
    source = {"name": getattr(cls, bases.MARK), "kind": kind}
    source |= {key: getattr(cls, key) for key in keys if hasattr(cls, key)}
    if hasattr(cls, "attack"):
        source["attackDamage"] = cls.attack
    if kind != "minion":
        source["ability"] = {"aim": cls.aim, "effect": []}
    report = Report(from_value(f"{plugin.reference}: {cls.__name__}", source), strict=True)
    record = card_record(kind).read_or_raise(report.document.value, (), report)
    card = CARD_CLASSES[kind](record | {"text": " ".join((cls.__doc__ or "").split())})
    if kind != "minion":
        card.ability = _program(cls, plugin, "ability")
    hooks = [name for name in dir(cls) if name.startswith("on_")]
    if unknown := [name for name in hooks if name not in _HOOKS or kind == "environment"]:
        raise TypeError(f"{cls.__name__} cannot have {unknown[0]}{suggestion(unknown[0], _HOOKS)}")
    _refuse_near_misses(cls, _HOOKS)
    card.triggers = tuple(
        Trigger(event, EVENTS[event][default_filter(event)], False, _program(cls, plugin, hook))
        for hook, event in ((hook, _HOOKS[hook]) for hook in hooks)
    )
    return card


def _program(cls: type, plugin: Plugin, method: str) -> Program:
    _require_method(cls, method)

    def step(state: State, frame: Frame) -> None:
        targets: list[object] = [Piece(unit, unit.owner, state) for unit in frame.names.get("target", [])]
        aim = (targets or [frame.row]) if method == "ability" else []
        with plugin.blamed():
            getattr(cls(), method)(Context(state, frame, may_change=True), *aim)

    return Program(getattr(cls, bases.MARK), method, CARD_RULE, [RuleStep(step, "call")], _UNIT_NAMES)
