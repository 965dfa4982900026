"""Loading a plug-in that was asked for by name."""

import inspect
import os
from collections.abc import Iterable
from functools import cache
from typing import Any

from gamebatch.documents.errors import file_error
from gamebatch.documents.text import suggestion
from gamebatch.games.gwentstone.actions import COMMANDS, RICH_QUERIES, SPELL_COMMANDS, base
from gamebatch.games.gwentstone.plugins import bases
from gamebatch.games.gwentstone.plugins.cards import read_card, source_card
from gamebatch.games.gwentstone.plugins.commands import add_check, read_command
from gamebatch.games.gwentstone.plugins.plugin import Plugin
from gamebatch.system.files import read_bytes
from gamebatch.system.user_code import (
    entry_point_names,
    is_file_reference,
    load_entry_point,
    run_file,
)

ENTRY_POINTS = "gamebatch.plugins"


def load_plugin(reference: str) -> Plugin:
    if is_file_reference(reference):
        return _load(os.path.abspath(reference), read_bytes(reference))
    return _load(reference, None)


@cache
def _load(reference: str, source: bytes | None) -> Plugin:
    plugin = Plugin(reference, source)
    with plugin.blamed():
        module = _entry_point(reference) if source is None else run_file(reference, source)
        plugin.file = getattr(module, "__file__", None) or reference
        members = (value for value in vars(module).values() if inspect.isclass(value))
        marked = [cls for cls in dict.fromkeys(members) if bases.MARK in vars(cls)]
        _read_classes(marked, plugin)
    if not marked:
        raise file_error(reference, "this plug-in has no class with @command, @card or @check")
    return plugin


def _read_classes(marked: list[Any], plugin: Plugin) -> None:
    cards = [cls for cls in marked if issubclass(cls, bases.CardBase)]
    checks = [cls for cls in marked if issubclass(cls, bases.Check)]
    commands = [cls for cls in marked if cls not in cards and cls not in checks]
    given = [bases.mark_of(cls).keys.get("counters", getattr(cls, "counters", {})) for cls in cards]
    plugin.counters = [kind for counters in given if isinstance(counters, dict) for kind in counters]
    plugin.cards = [read_card(cls, plugin) for cls in cards]
    plugin.sources = [source_card(cls, plugin) for cls in commands if bases.mark_of(cls).effects]
    plugin.commands = [read_command(cls, plugin) for cls in commands]
    plugin.checks = [read_command(cls, plugin) for cls in checks]
    plugin.is_rich = any(bases.mark_of(cls).is_rich for cls in marked)


def _entry_point(name: str) -> Any:
    installed = entry_point_names(ENTRY_POINTS)
    if name not in installed:
        hint = suggestion(name, installed)
        raise file_error(name, f"this is neither a file nor an entry point in {ENTRY_POINTS}{hint}")
    return load_entry_point(ENTRY_POINTS, name)


def find_command(name: str, references: Iterable[str]) -> type[base.Action]:
    """The class of a command, as these plug-ins leave it."""
    plugins = [load_plugin(reference) for reference in dict.fromkeys(references)]
    commands: dict[str, type[base.Action]] = {**COMMANDS, **SPELL_COMMANDS, **RICH_QUERIES}
    commands |= {cls.command: cls for plugin in plugins for cls in plugin.commands}
    for plugin in plugins:
        for check in plugin.checks:
            add_check(check, commands)
    return commands[name]
