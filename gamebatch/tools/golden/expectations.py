"""Rewriting the expectations that fail, which is done only when asked."""

import os
from collections.abc import Sequence
from typing import Any, NamedTuple

from gamebatch.documents.editing import with_values
from gamebatch.documents.encoding import encoded_like, to_utf8
from gamebatch.documents.errors import file_error
from gamebatch.documents.layout import one_line
from gamebatch.documents.records import Fields
from gamebatch.documents.text import Json, JsonPath, printable
from gamebatch.kit import Options, Step, step_path
from gamebatch.kit.scenarios import AnyScenario
from gamebatch.replay.examiner import Examiner
from gamebatch.replay.loading import open_input, read_or_explain
from gamebatch.replay.loop import Playthrough
from gamebatch.replay.verdicts import failures, mended
from gamebatch.system.files import digest, read_bytes, write_file
from gamebatch.tools.golden.compare import same_values
from gamebatch.tools.golden.suite import Case


class Mend(NamedTuple):
    path: JsonPath
    new: Json
    # Where it is, why it fails, and how it would change.
    lines: list[str]


class _Mender(Examiner):
    def __init__(self, scenario: AnyScenario) -> None:
        super().__init__(scenario)
        self.mends: list[Mend] = []

    def judge(self, expect: Fields, step: Step[Any], open_rule: str | None) -> None:
        document, rules = self.scenario.document, self.scenario.rules
        if not (causes := [cause for _, cause in failures(expect, step, rules, open_rule)]):
            return
        old = document.value["games"][step.game]["actions"][step.number]["expect"]
        if not same_values(old, new := mended(old, expect, step, rules, open_rule)):
            path = (*step_path(step.game, step.number), "expect")
            place = f"{document.name}:{document.locator.find(path).line}"
            lines = [
                f"{place}: {causes[0]}{self.earlier_refusal()}",
                f"- {one_line(old)}",
                f"+ {one_line(new)}",
            ]
            self.mends.append(Mend(path, new, list(map(printable, lines))))


class Mending:
    """What can be mended in a case's input. Raises ScenarioError."""

    def __init__(self, case: Case, options: Options) -> None:
        self._path, self._stamp = case.input, digest(case.input)
        playthrough = Playthrough(read_or_explain(*open_input(case.input, options)))
        playthrough.examiner = mender = _Mender(playthrough.scenario)
        for _ in playthrough.games():
            pass
        self.mends = mender.mends

    def write(self, mends: Sequence[Mend]) -> None:
        if digest(self._path) != self._stamp:
            raise file_error(self._path, "this file has changed since it was checked, so it is left as it is")
        content = read_bytes(self._path, os.path.getsize(self._path))
        text = with_values(to_utf8(self._path, content), {mend.path: mend.new for mend in mends})
        write_file(self._path, encoded_like(content, text), replaces_input=True)
