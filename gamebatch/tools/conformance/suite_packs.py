"""What a generated suite carries so that it can be moved: copies of its packs, and a gamebatch.toml."""

import json
import os
import re
import tomllib
from collections.abc import Mapping, Sequence
from contextlib import suppress

from gamebatch.documents.text import printable
from gamebatch.replay.settings import SETTINGS_FILE, Settings
from gamebatch.system.files import load, read_bytes
from gamebatch.tools.conformance.suite_points import POINTS_HEADER

_PLUGINS_NOTE = "# This suite needs code, which only a flag can load:"


def joined_packs(settings: Settings, added: Sequence[str]) -> tuple[str, ...]:
    """A suite's packs, and then those added. One that is added takes the place of one of its name."""
    return tuple({_name_of(pack): pack for pack in (*settings.packs, *added)}.values())


def _name_of(reference: str) -> str:
    """A pack's name. It is not assembled for this, since it may need the cards of another."""
    pack = load(reference).value if os.path.isfile(reference) else None
    return str(pack.get("name")) if type(pack) is dict else reference


def pack_copies(packs: Mapping[str, str], folder: str) -> dict[str, bytes]:
    """Each pack's content, by its path from the suite's folder. One that is in the suite stays there."""
    copies: dict[str, bytes] = {}
    home = os.path.join(os.path.realpath(folder), "")
    for reference, source in packs.items():
        file = os.path.realpath(source)
        if file.startswith(home) and reference == source:
            path = file.removeprefix(home).replace(os.sep, "/")
        else:
            stem = re.sub(r"[^a-z0-9]+", "-", _name_of(source).lower()).strip("-") or "pack"
            while (path := f"packs/{stem}.pack.json") in copies:
                stem += "-"
        copies[path] = read_bytes(source)
    return copies


def settings_text(settings: Settings, packs: Sequence[str], plugins: Sequence[str]) -> str:
    """The suite's settings, naming these packs and plug-ins. Every other line is kept."""
    old = (settings.document.content or b"").decode("utf-8-sig") if settings.document else ""
    ending = "\r\n" if "\r\n" in old else "\n"
    lines = old.replace("\r\n", "\n").removesuffix("\n").split("\n") if old else []
    if packs and tomllib.loads(old).get("packs") != list(packs):
        lines[_packs_statement(lines)] = [f"packs = {json.dumps(list(packs), ensure_ascii=False)}"]
    if plugins:
        lines = [line for line in lines if not line.startswith(_PLUGINS_NOTE)]
        lines.append(f"{_PLUGINS_NOTE} {flags((), [os.path.basename(name) for name in plugins])}")
    return "".join(line + ending for line in lines)


def _packs_statement(lines: list[str]) -> slice:
    """The lines that set `packs`, or else the place for them: before [points], or at the end."""
    for start, line in enumerate(lines):
        if POINTS_HEADER.match(line):
            return slice(start, start)
        if re.match(r"""\s*["']?packs["']?\s*=""", line):
            for end in range(start + 1, len(lines) + 1):
                with suppress(tomllib.TOMLDecodeError):
                    tomllib.loads("\n".join(lines[start:end]))
                    return slice(start, end)
    return slice(len(lines), None)


def flags(packs: Sequence[str], plugins: Sequence[str]) -> str:
    given = [*(("--pack", pack) for pack in packs), *(("--plugin", plugin) for plugin in plugins)]
    return printable(
        " ".join(f'{flag} "{name}"' if " " in name else f"{flag} {name}" for flag, name in given)
    )


def replay_advice(packs: Sequence[str], plugins: Sequence[str]) -> str | None:
    """How to replay a plain file that was made with these, if it needs anything."""
    if not packs and not plugins:
        return None
    advice = f"a plain file names no pack or plug-in; replay it with {flags(packs, plugins)}"
    return advice if plugins else f"{advice}, or in a suite whose {SETTINGS_FILE} lists its packs"
