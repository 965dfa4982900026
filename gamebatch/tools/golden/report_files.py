"""Where a check's reports may be written, and keeping an old one from passing for a new one."""

import os
import re
import sys
from contextlib import suppress
from pathlib import Path

from gamebatch.documents.errors import file_error
from gamebatch.replay.settings import SETTINGS_FILE, SUITE_FOLDERS
from gamebatch.system.files import write_file
from gamebatch.tools.golden.reports import junit_report
from gamebatch.tools.golden.results import Outcome
from gamebatch.tools.golden.suite import Suite

UNFINISHED = "the check is unfinished: it is still running, or it was interrupted"
_OPENING_BYTES = 200


def refuse_shared_paths(files: dict[str, str], html: str | None, as_json: bool) -> None:
    """Raise ScenarioError if one report would replace another. `files` has each report's path by its flag."""
    taken: dict[Path, str] = {}
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        taken[_resolved(summary)] = "GitHub's job summary is written"
    for flag, path in files.items():
        target = _resolved(path)
        if html is not None:
            index, cases = (_resolved(os.path.join(html, name)) for name in ("index.html", "cases"))
            if index.is_relative_to(target) or target.is_relative_to(cases):
                taken[target] = "--html writes"
        if as_json and (path == "/dev/stdout" or _is_standard_output(path)):
            taken[target] = "--json prints"
        if target in taken:
            raise file_error(path, f"{taken[target]} here too; give {flag} another path")
        taken[target] = f"{flag} writes"


def refuse_report_in_suite(flag: str, path: str, outcome: Outcome, suite: Suite | None = None) -> None:
    """Raise ScenarioError if the next check would read the report as a file of the suite."""
    for target in (Path(os.path.abspath(path)), _resolved(path)):
        if target.name == SETTINGS_FILE:
            raise file_error(path, f"a suite's settings have this name; give {flag} another")
        if target.suffix.lower() == ".json" and _is_read(target, outcome, suite):
            cause = "a check would read this report as a scenario, a reference or an output"
            other_name = ", or end its name in .xml" if flag == "--junit" else ""
            raise file_error(path, f"{cause}; write it elsewhere{other_name}")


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
        write_file(junit, junit_report(outcome._replace(error=UNFINISHED)))


def write_stopped_junit(junit: str, outcome: Outcome) -> None:
    """A check that stops early has not met all its inputs, so it replaces no file but an XML one."""
    if _opening(junit).lstrip()[:1] in (b"", b"<"):
        write_file(junit, junit_report(outcome))


def is_free_for_gradescope(path: str) -> bool:
    """Whether it holds nothing or earlier results, and so is no input that the check has yet to meet."""
    return bool(re.match(rb'\s*(\{\s*(\}|"(score|tests|output)")|$)', _opening(path)))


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
