"""Deciding a file's edition while it is read."""

from gamebatch.documents.report import Report
from gamebatch.documents.text import JsonPath, show


class EditionEvidence:
    def __init__(self, declared: str | None = None) -> None:
        self.declared = declared
        self.saw_classic = False

    def note_classic(self, name: str, path: JsonPath, report: Report) -> None:
        self.saw_classic = True
        if self.declared == "lite":
            report.error(path, f"{show(name)} exists only in the classic edition, but lite was asked for")

    @property
    def edition(self) -> str:
        return self.declared or ("classic" if self.saw_classic else "lite")

    @property
    def is_certain(self) -> bool:
        return self.declared is not None or self.saw_classic
