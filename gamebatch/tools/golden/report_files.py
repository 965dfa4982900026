"""Where a check's reports may be written, and keeping an old one from passing for a new one."""

import os
import sys
from contextlib import suppress
from pathlib import Path

from gamebatch.documents.errors import file_error
from gamebatch.replay.settings import SETTINGS_FILE, SUITE_FOLDERS
from gamebatch.system.files import write_file
from gamebatch.tools.golden.reports import junit_report
from gamebatch.tools.golden.results import Outcome
from gamebatch.tools.golden.suite import Suite

_OPENING_BYTES = 200


def refuse_shared_paths(junit: str | None, html: str | None, as_json: bool) -> None:
    """Raise ScenarioError if one report would replace another."""
    if junit is None:
        return
    target = _resolved(junit)
    if html is not None:
        index, cases = (_resolved(os.path.join(html, name)) for name in ("index.html", "cases"))
        if index.is_relative_to(target) or target.is_relative_to(cases):
            raise file_error(junit, "--html writes here too; give --junit another path")
    if as_json and (junit == "/dev/stdout" or _is_standard_output(junit)):
        raise file_error(junit, "--json prints here too; give --junit another path")
    if (summary := os.environ.get("GITHUB_STEP_SUMMARY")) and _resolved(summary) == target:
        raise file_error(junit, "GitHub's job summary is written here too; give --junit another path")


def refuse_junit_in_suite(junit: str | None, outcome: Outcome, suite: Suite | None = None) -> None:
    """Raise ScenarioError if the next check would read the report as a file of the suite."""
    if junit is None:
        return
    for target in (Path(os.path.abspath(junit)), _resolved(junit)):
        if target.name == SETTINGS_FILE:
            raise file_error(junit, "a suite's settings have this name; give --junit another")
        if target.suffix.lower() == ".json" and _is_read(target, outcome, suite):
            cause = "a check would read this report as a scenario, a reference or an output"
            raise file_error(junit, f"{cause}; write it elsewhere, or end its name in .xml")


def _is_read(target: Path, outcome: Outcome, suite: Suite | None) -> bool:
    for top in (Path(os.path.abspath(outcome.folder)), _resolved(outcome.folder)):
        if target.is_relative_to(top) and set(target.relative_to(top).parts).intersection(SUITE_FOLDERS):
            return True
    # Links may lead from the suite to folders anywhere.
    folders = {os.path.dirname(file) for file in suite.files()} if suite else set()
    if outcome.results_folder is not None:
        folders.add(outcome.results_folder)
    return any(target.is_relative_to(_resolved(folder)) for folder in folders)


def refuse_output_in_suite(suite: Suite) -> None:
    """The shell makes the file that it sends standard output to, so the walk has found it already."""
    for file in filter(_is_standard_output, suite.files()):
        cause = "the report is being printed into this file, which is read as part of the suite"
        raise file_error(file, f"{cause}; delete it, and send the report elsewhere")


def mark_junit_unfinished(junit: str | None, outcome: Outcome) -> None:
    """Replace an earlier check's report, so that it does not stand even if this process is killed."""
    if junit is not None and b'<testsuite name="gamebatch"' in _opening(junit):
        cause = "the check is unfinished: it is still running, or it was interrupted"
        write_file(junit, junit_report(outcome._replace(error=cause)))


def write_stopped_junit(junit: str, outcome: Outcome) -> None:
    """A check that stops early has not met all its inputs, so it replaces no file but an XML one."""
    if _opening(junit).lstrip()[:1] in (b"", b"<"):
        write_file(junit, junit_report(outcome))


def _opening(path: str) -> bytes:
    if os.path.isfile(path) and not _is_standard_output(path):
        with suppress(OSError), open(path, "rb") as file:
            return file.read(_OPENING_BYTES)
    return b""


def _is_standard_output(path: str) -> bool:
    with suppress(OSError, ValueError):
        printed = os.fstat(sys.stdout.fileno())
        # Windows numbers no pipes, and some network drives no files.
        return bool(printed.st_ino) and os.path.isfile(path) and os.path.samestat(printed, os.stat(path))
    return False


def _resolved(path: str) -> Path:
    return Path(os.path.realpath(path))
