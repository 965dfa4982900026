"""Noticing which cases of a suite have changed."""

import os
from collections.abc import Iterable

from gamebatch.kit import Options
from gamebatch.replay.settings import settings_places
from gamebatch.tools.golden.check import check_case
from gamebatch.tools.golden.results import Result
from gamebatch.tools.golden.suite import Case

_RETRIED_BELOW_BYTES = 1 << 18
Stamp = tuple[int, int] | None


class Watcher:
    def __init__(self, options: Options) -> None:
        self.options = options
        self.results: dict[Case, Result] = {}
        self._stamps: dict[Case, dict[str, Stamp]] = {}

    def stale(self, cases: list[Case]) -> list[Case]:
        """The cases that are new or have changed since they were last given here."""
        changed = [case for case in cases if self._has_changed(case)]
        # Stamped before they are read, so that a save during the check is noticed next time.
        self._stamps = {case: self._stamps.get(case, {}) for case in cases}
        for case in changed:
            self._stamps[case] = _stamps([case.input, case.reference, *settings_places(case.input)])
        return changed

    def record(self, result: Result) -> None:
        self.results[result.case] = result
        files = filter(None, (*result.extensions, result.file))
        self._stamps[result.case] = _stamps(files) | self._stamps[result.case]

    def _has_changed(self, case: Case) -> bool:
        known = self._stamps.get(case)
        if known is None or known != _stamps(known):
            return True
        # What made it unreadable may be a file that does not exist yet, so a small one is simply tried again.
        last, stamp = self.results[case], known[case.input]
        retry = last.cause == "bad-input" and stamp is not None and stamp[1] < _RETRIED_BELOW_BYTES
        return retry and check_case(case, self.options).details != last.details


def _stamps(paths: Iterable[str]) -> dict[str, Stamp]:
    def stamp(path: str) -> Stamp:
        try:
            status = os.stat(path)
        except OSError:
            return None
        return status.st_mtime_ns, status.st_size

    return {path: stamp(path) for path in paths}
