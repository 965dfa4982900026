"""The ways in which two outputs may differ, and still count as the same."""

import re
from typing import NamedTuple

from gamebatch.documents.report import Report
from gamebatch.documents.shapes import TEXT, Shape
from gamebatch.documents.text import Json, JsonPath, plural, printable, show


class Leeway(NamedTuple):
    # To how many places fractions are rounded.
    decimals: int | None = None
    # JSONPaths into the output.
    ignore: tuple[str, ...] = ()
    unordered: tuple[str, ...] = ()
    # By how much two numbers may differ.
    tolerance: float | None = None

    @property
    def only_rounds(self) -> bool:
        """Or does nothing at all."""
        return not (self.ignore or self.unordered) and self.tolerance is None

    def to_json(self) -> dict[str, Json]:
        """As a suite's settings give it."""
        return {key: value for key, value in self._asdict().items() if value not in (None, ())}

    def lines(self) -> list[str]:
        lines = [f"{path} is ignored" for path in self.ignore]
        lines += [f"{path} may be in any order" for path in self.unordered]
        if self.tolerance is not None:
            lines.append(f"numbers may differ by {self.tolerance:g}")
        if self.decimals is not None:
            lines.append(f"fractions are rounded to {plural(self.decimals, 'decimal')}")
        return list(map(printable, lines))


EXACT = Leeway()


def fault_in_path(path: str, is_ignored: bool) -> str | None:
    import jsonpath_rfc9535 as jsonpath

    try:
        query = jsonpath.compile(path)
    except (jsonpath.JSONPathError, RecursionError) as error:
        return f'{show(path)} is no JSONPath, such as "$..description": {printable(str(error))}'
    if is_ignored and query.empty():
        return "with the whole output ignored, nothing would be checked"
    if re.sub(r"""'(\\.|[^'\\])*'|"(\\.|[^"\\])*\"""", "", path).count("$") > 1:
        # A large output is never in memory as a whole.
        return "a filter may look at its own value, @, but not at the whole output, $"
    return None


class OutputPath(Shape[str]):
    def __init__(self, is_ignored: bool) -> None:
        self._is_ignored = is_ignored

    def read(self, value: Json, path: JsonPath, report: Report) -> str | None:
        text = TEXT.read(value, path, report)
        if text is not None and (fault := fault_in_path(text, self._is_ignored)):
            report.error(path, fault)
            return None
        return text
