"""What a generated suite carries so that it can be moved: copies of its packs, and a gamebatch.toml."""

import os
import re
from collections.abc import Mapping, Sequence
from typing import Any

import tomlkit

from gamebatch.documents.text import printable
from gamebatch.kit import Options, Tester
from gamebatch.replay.settings import SETTINGS_FILE, Settings
from gamebatch.system.files import load, read_bytes
from gamebatch.system.folders import is_inside

_MAX_FAULT_COST = 10
_PLUGINS_NOTE = "# This suite needs code, which only a flag can load:"


def with_suite_packs(options: Options, settings: Settings) -> Options:
    """The settings hold for every file of a suite, so its packs stay in play beside those that are added."""
    theirs = settings.variant.get("packs")
    if not theirs or not options.packs:
        return options
    return options._replace(packs=joined_packs([*theirs, *options.packs]))


def joined_packs(packs: Sequence[str]) -> tuple[str, ...]:
    """A later pack takes the place of an earlier one of its name."""
    return tuple({_name_of(pack): pack for pack in packs}.values())


def _name_of(reference: str) -> str:
    """A pack's name. It is not assembled for this, since it may need the cards of another."""
    pack = load(reference).value if os.path.isfile(reference) else None
    return str(pack.get("name")) if type(pack) is dict else reference


def pack_copies(packs: Mapping[str, str], folder: str) -> dict[str, bytes]:
    """Each pack's content, by its path from the suite's folder. One that is in the suite stays there."""
    copies: dict[str, bytes] = {}
    for reference, source in packs.items():
        if reference == source and is_inside(source, folder):
            path = os.path.relpath(os.path.realpath(source), os.path.realpath(folder)).replace(os.sep, "/")
        else:
            stem = re.sub(r"[^a-z0-9]+", "-", _name_of(source).lower()).strip("-") or "pack"
            while (path := f"packs/{stem}.pack.json") in copies:
                stem += "-"
        copies[path] = read_bytes(source)
    return copies


def carried_files(
    folder: str, settings: Settings, tester: Tester[Any, Any], options: Options, points: Mapping[str, int]
) -> dict[str, bytes]:
    """What a suite needs beside generated files, by its path from the suite's folder."""
    copies = pack_copies(tester.packs(), folder)
    if not copies and not options.plugins and not points:
        return {}
    return copies | {SETTINGS_FILE: _edited(settings, list(copies), options.plugins, points).encode()}


def _edited(settings: Settings, packs: list[str], plugins: Sequence[str], points: Mapping[str, int]) -> str:
    """The suite's settings with these added. Every other line is kept, and old points count first."""
    old = (settings.document.content or b"").decode() if settings.document else ""
    lines = old.replace("\r\n", "\n").removesuffix("\n").split("\n") if old else []
    if plugins:
        lines = [line for line in lines if not line.startswith(_PLUGINS_NOTE)]
        lines.append(f"{_PLUGINS_NOTE} {_flags(Options(plugins=tuple(map(os.path.basename, plugins))))}")
    toml = tomlkit.parse("".join(f"{line}\n" for line in lines))
    if packs and toml.get("packs") != packs:
        toml["packs"] = packs
    # A suite that has points already goes on scoring as it did.
    if points and "points" not in toml:
        toml.setdefault("maxFaultCost", _MAX_FAULT_COST)
    for pattern, worth in points.items():
        if pattern not in toml.setdefault("points", {}):
            toml.setdefault("points", {})[pattern] = worth
    return toml.as_string().replace("\n", "\r\n" if "\r\n" in old else "\n")


def code_flags(options: Options) -> str:
    """The flags that load the code of a variant, which no suite can name."""
    return _flags(options.with_variant({}))


def _flags(options: Options) -> str:
    return printable(" ".join(f'"{word}"' if " " in word else word for word in options.variant_flags()))


def for_plain_files(options: Options, tester: Tester[Any, Any]) -> Options:
    """A plain file names no packs, so the options must."""
    return options._replace(packs=tuple(tester.packs()))


def replay_advice(options: Options) -> str | None:
    """How to replay a plain file that needs these options, if they matter."""
    if not options.packs and not options.plugins:
        return None
    advice = f"a plain file names no pack or plug-in; replay it with {_flags(options._replace(edition=None))}"
    return advice if options.plugins else f"{advice}, or in a suite whose {SETTINGS_FILE} lists its packs"
