"""The peak memory of a comparison that fails, beside a fixed limit or the same comparison when it passes."""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import orjson

from benchmarks.measure import GAMEBATCH, Command, Figure, peak_megabytes, scaled
from benchmarks.replay import within_flat_memory, write_workload
from gamebatch.documents.document import indented
from gamebatch.documents.text import Json

_LIMIT = 1.5
_COPYING_ENGINE = "import shutil, sys; shutil.copy(*sys.argv[1:])"


def _wrong_outputs(entries: list[Json]) -> Iterator[tuple[str, bytes]]:
    late = max(index for index, entry in enumerate(entries) if type(entry.get("output")) is int)
    before, after = entries[:late], entries[late + 1 :]
    changed = [*before, entries[late] | {"output": entries[late]["output"] + 1}, *after]
    yield "one number changed", indented(changed)
    yield "the same, compact with sorted keys", orjson.dumps(changed, option=orjson.OPT_SORT_KEYS)
    yield "one entry missing", indented(before + after)
    yield "every entry changed", indented([entry | {"x": 0} for entry in entries])


def _against_passing(what: str, command: Command, file: Path, entries: list[Json]) -> Iterator[Figure]:
    """`command` passes when `file` holds these entries."""
    file.write_bytes(indented(entries))
    passing = peak_megabytes(command)
    for kind, content in _wrong_outputs(entries):
        file.write_bytes(content)
        yield Figure(f"{what}, {kind}", peak_megabytes(command, exit_code=1), passing, "MB", _LIMIT)


def diff(folder: Path) -> Iterator[Figure]:
    expected, actual = folder / "expected.json", folder / "actual.json"
    command: Command = [*GAMEBATCH, "diff", expected, actual]
    entries = [{"command": "getPlayerMana", "output": number} for number in range(scaled(500_000))]
    expected.write_bytes(indented(entries))
    yield from _against_passing(f"{len(entries):,} short entries", command, actual, entries)

    expected.write_bytes(indented([{"output": entries}]))
    actual.write_bytes(indented([{"output": entries[:-9] + entries[-8:]}]))
    failing = peak_megabytes(command, exit_code=1)
    passing = peak_megabytes([*GAMEBATCH, "diff", expected, expected])
    yield Figure("one huge entry, one item missing", failing, passing, "MB", _LIMIT)


def _suite(folder: Path) -> tuple[Path, list[Json]]:
    """A suite with the large file, and that file's output."""
    suite = folder / "failing"
    write_workload(suite / "input" / "large.json")
    subprocess.run([*GAMEBATCH, "check", suite, "--update"], check=True, capture_output=True)
    return suite, orjson.loads((suite / "ref" / "ref_large.json").read_bytes())


def check(folder: Path) -> Iterator[Figure]:
    suite, entries = _suite(folder)
    for kind, content in _wrong_outputs(entries):
        (suite / "ref" / "ref_large.json").write_bytes(content)
        yield within_flat_memory(f"check, {kind}", peak_megabytes([*GAMEBATCH, "check", suite], exit_code=1))

    (suite / "gamebatch.toml").write_text('ignore = ["$[*].x"]\ntolerance = 0.5\n')
    yield within_flat_memory(
        "check, every entry changed where it may", peak_megabytes([*GAMEBATCH, "check", suite])
    )
    (suite / "gamebatch.toml").unlink()


def engine(folder: Path) -> Iterator[Figure]:
    suite, entries = _suite(folder)
    output = folder / "results" / "out_large.json"
    output.parent.mkdir(exist_ok=True)
    copying = f'"{sys.executable}" -c "{_COPYING_ENGINE}" "{output}" {{output}}'
    for flag, value in (("--results", str(output.parent)), ("--engine", copying)):
        command: Command = [*GAMEBATCH, "check", suite, flag, value]
        output.write_bytes(indented(entries))
        yield within_flat_memory(f"check {flag}, passing", peak_megabytes(command))
        for kind, content in _wrong_outputs(entries):
            output.write_bytes(content)
            yield within_flat_memory(f"check {flag}, {kind}", peak_megabytes(command, exit_code=1))
