"""A CSV file as Moodle or a spreadsheet saves it."""

import codecs
import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from gamebatch.documents.encoding import encoding_of
from gamebatch.documents.errors import ScenarioError, file_error
from gamebatch.documents.text import plural, show
from gamebatch.system.files import read_bytes

_MAX_BYTES = 64 << 20
_NUMBER = re.compile(r"[+-]?([0-9]{1,9}([.,][0-9]*)?|[.,][0-9]+)")
# Older keyboards give a cedilla for the comma below.
_ROMANIAN = str.maketrans("\u015f\u0163", "\u0219\u021b")


class Row(NamedTuple):
    line: int
    # As many as the header has.
    cells: list[str]


class Table(NamedTuple):
    path: str
    header: list[str]
    rows: list[Row]
    delimiter: str
    line_end: str
    has_mark: bool

    def error(self, line: int, cause: str) -> ScenarioError:
        return file_error(f"{self.path}:{line}", cause)

    def column(self, name: str) -> int | None:
        names = list(map(key_of, self.header))
        if names.count(name) > 1:
            raise self.error(1, f"two columns are called {show(name)}")
        return names.index(name) if name in names else None

    def columns(self, *names: str) -> list[int]:
        """Raises ScenarioError unless it has them all."""
        for name in names:
            if self.column(name) is None:
                raise self.error(
                    1, f"there is no column {show(name)}; the first line must name {', '.join(names)}"
                )
        return [self.column(name) or 0 for name in names]

    def written_with(self, rows: Iterable[Sequence[str]]) -> bytes:
        """The same kind of file, in UTF-8."""
        text = io.StringIO()
        csv.writer(text, delimiter=self.delimiter, lineterminator=self.line_end).writerows(
            [self.header, *rows]
        )
        return codecs.BOM_UTF8 * self.has_mark + text.getvalue().encode()


def read_table(path: str) -> Table:
    """Empty rows are left out. Raises ScenarioError."""
    content = read_bytes(path, _MAX_BYTES)
    if content.startswith(b"PK\x03\x04"):
        raise file_error(path, 'this is a workbook; save it as "CSV UTF-8"')
    try:
        # Excel may state the delimiter on a line of its own.
        text = re.sub(r"\Asep=.(?=\r?\n)", "", content.decode(encoding_of(content)))
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise file_error(f"{path}:{line}", 'this is not UTF-8; save the file as "CSV UTF-8"') from None
    delimiter = max(",;\t", key=re.sub(r'"[^"]*"', "", text.lstrip().split("\n")[0]).count)
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True)
    # A cell may hold a student's whole online text.
    csv.field_size_limit(_MAX_BYTES)
    try:
        rows = [Row(reader.line_num, cells) for cells in reader if any(map(str.strip, cells))]
    except csv.Error as error:
        raise file_error(f"{path}:{reader.line_num}", f"this is not CSV: {error}") from None
    header = rows[0].cells if rows else []
    line_end = "\r\n" if "\r\n" in text else "\n"
    table = Table(path, header, [], delimiter, line_end, encoding_of(content) != "utf-8")
    for line, cells in rows[1:]:
        if any(map(str.strip, cells[len(header) :])):
            cause = f"this row has {plural(len(cells), 'cell')}, and the first line has {len(header)}"
            raise table.error(line, f"{cause}; put a cell with {show(delimiter)} in it in double quotes")
        table.rows.append(Row(line, (cells + [""] * len(header))[: len(header)]))
    return table


def key_of(text: str) -> str:
    """A name without what differs from one keyboard or system to another."""
    return " ".join(unicodedata.normalize("NFC", text).split()).casefold().translate(_ROMANIAN)


def number_in(cell: str) -> float | None:
    """With a decimal point or a decimal comma."""
    text = cell.strip().replace("\N{MINUS SIGN}", "-")
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None
