"""The copy of a scenario that another engine is handed: in the plain format, and in UTF-8."""

from collections.abc import Iterator

from gamebatch.documents.document import indented
from gamebatch.documents.encoding import encoding_of
from gamebatch.documents.errors import ScenarioError
from gamebatch.documents.text import Json
from gamebatch.kit.scenarios import AnyScenario
from gamebatch.system.large_files import Content
from gamebatch.tools.conformance.engine import read_part
from gamebatch.tools.golden.compare import same_values
from gamebatch.tools.golden.scenario_parts import UnevenPartsError, held_whole, is_large, joined, parts_of


def plain_copy(scenario: AnyScenario, path: str | None = None) -> Content | None:
    """None if the scenario's file at `path` will do. Raises ScenarioError if no copy would play the same."""
    if is_large(scenario):
        try:
            return _copy_in_parts(scenario, path)
        except UnevenPartsError:
            scenario = held_whole(scenario)
    plain = scenario.rules.tester().export(scenario)
    if same_values(plain, scenario.document.value) and _is_bare_utf8(path):
        return None
    _refuse_changes(scenario)
    return indented(plain)


def _copy_in_parts(scenario: AnyScenario, path: str | None) -> Content | None:
    tester = scenario.rules.tester()
    will_do = _is_bare_utf8(path)

    def exported() -> Iterator[Json]:
        nonlocal will_do
        for part in parts_of(scenario):
            plain = tester.export(part)
            will_do = will_do and same_values(plain, part.document.value)
            yield plain

    # To write a copy that is not needed costs less than to export twice.
    copy = joined(scenario.document.name, exported())
    if will_do:
        return None
    _refuse_changes(scenario)
    return copy


def _refuse_changes(scenario: AnyScenario) -> None:
    tester = scenario.rules.tester()
    for part in parts_of(scenario):
        if changes := tester.export_changes(part):
            raise ScenarioError(changes)


def _is_bare_utf8(path: str | None) -> bool:
    """Whether there is a file, in UTF-8 with no byte order mark."""
    return path is not None and encoding_of(read_part(path, 0, 4)) == "utf-8"
