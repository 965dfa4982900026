"""Checking a large file: the quick way to see that it passes, and reading an output in parts."""

from gamebatch.documents.cutting import UncutError, cut_entries
from gamebatch.documents.document import Document
from gamebatch.documents.errors import ScenarioError
from gamebatch.documents.large import large_document, raise_if_malformed
from gamebatch.kit import Options
from gamebatch.kit.scenarios import AnyScenario
from gamebatch.replay.in_parts import Reference, play_in_parts
from gamebatch.replay.settings import Settings
from gamebatch.system.files import MAX_BYTES, read_or_open
from gamebatch.system.large_files import LargeFile
from gamebatch.tools.golden.suite import Case

_MOST_TRAILING_BYTES = 100


def passing_scenario(
    case: Case, file: LargeFile, options: Options, settings: Settings, jobs: int | None
) -> AnyScenario | None:
    """The outline of a scenario whose output is its reference, byte for byte. None leaves that open."""
    try:
        reference = read_or_open(case.reference, options.max_bytes, large_from=_MOST_TRAILING_BYTES)
    except ScenarioError:
        return None
    if isinstance(reference, bytes):
        return None
    line_break = b"\r\n" if reference.read(0, 3) == b"[\r\n" else b"\n"
    played = play_in_parts(file, options, settings, Reference(reference, line_break), jobs)
    if played is None:
        return None
    scenario, size = played
    is_rest_blank = reference.size - size <= _MOST_TRAILING_BYTES and not reference.read(
        size, reference.size
    ).strip(b" \t\r\n")
    return scenario if is_rest_blank else None


def decode_large_output(file: LargeFile, max_bytes: int | None) -> Document | None:
    """None if the file cannot be cut between its entries. Raises ScenarioError if it is malformed."""
    cut = cut_entries(file)
    head, start = b"", 0
    if cut is not None:
        try:
            return large_document(cut)
        except UncutError as uncut:
            head, start = cut.head, uncut.start
    raise_if_malformed(file, head, start, max_bytes or MAX_BYTES)
    return None
