"""What goes back to Moodle: the teacher's worksheet with the grades in it, and a zip of the feedback."""

import html
import os
import re
import tempfile
import zipfile
from collections.abc import Iterable, Iterator
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path

from gamebatch.documents.text import legible, printable
from gamebatch.tools.golden.scores import points_text
from gamebatch.tools.grading.feedback import FEEDBACK
from gamebatch.tools.grading.marks import TESTS, Grade, Grades
from gamebatch.tools.grading.own_files import OwnFiles
from gamebatch.tools.grading.records import Record
from gamebatch.tools.grading.roster import Roster, Worksheet
from gamebatch.tools.grading.tables import number_in
from gamebatch.tools.grading.teachers_files import ADJUSTMENTS

WORKSHEET, FEEDBACK_ZIP = "upload/worksheet.csv", "upload/feedback.zip"
_OUR_COMMENT = re.compile(r"Score [0-9.]+ of [0-9.]+: ")
_APART = " | "


def write_uploads(files: OwnFiles, roster: Roster | None, grades: Grades) -> list[str]:
    """Gives the names of those that there is anything to write for."""
    listed = {student.id for student in roster.students} if roster else None

    def graded() -> Iterator[Grade]:
        return (
            grade for grade in grades() if grade.has_score and (listed is None or grade.terms.id in listed)
        )

    written = []
    if roster and roster.worksheet:
        files.write(WORKSHEET, _worksheet(roster, roster.worksheet, graded()))
        written.append(WORKSHEET)
    if folders := {grade.terms.folder: grade.submission for grade in graded() if grade.terms.folder}:
        files.write(FEEDBACK_ZIP, _feedback(os.path.join(files.out, FEEDBACK), folders))
        written.append(FEEDBACK_ZIP)
    return written


def _worksheet(roster: Roster, columns: Worksheet, grades: Iterator[Grade]) -> bytes:
    """A student with no score keeps their row as it is."""
    rows = {student.id: list(student.row.cells) for student in roster.students}
    for grade in grades:
        cells = rows[grade.terms.id]
        cells[columns.grade] = _scaled(grade.score, grade.max, cells[columns.maximum])
        if columns.comments is not None:
            # Moodle takes a comment as HTML.
            ours = html.escape(legible(_comment(grade)), quote=False).replace(_APART, " / ")
            cells[columns.comments] = _APART.join([ours, *filter(None, [_by_hand(cells[columns.comments])])])
    return roster.table.written_with(rows.values())


def _by_hand(comment: str) -> str:
    """What a teacher has written in Moodle, without what an earlier upload put before it."""
    return comment.partition(_APART)[2] if _OUR_COMMENT.match(comment) else comment.strip()


def overruled_grades(roster: Roster | None, records: Iterable[Record]) -> Iterator[str]:
    """A warning for each grade in the worksheet that no run gave, or that has been taken back since."""
    if not (roster and (columns := roster.worksheet)):
        return
    rows = {student.id: student.row.cells for student in roster.students}
    for _, _, grade, history in records:
        if (cells := rows.get(grade.terms.id)) and (old := number_in(cells[columns.grade])) is not None:
            scores = [
                each for change in history for each in (change.before, change.after) if each is not None
            ]
            scores += [grade.score] * grade.has_score
            is_ours = old in (number_in(_scaled(each, grade.max, cells[columns.maximum])) for each in scores)
            start = f"{printable(grade.submission)} has the grade {old:g} in Moodle"
            if grade.has_score and not is_ours:
                yield f"{start}, which the upload replaces; to keep it, put it in {ADJUSTMENTS}"
            elif is_ours and not grade.has_score:
                yield f"{start}, but no score now; an upload cannot clear it"


def _scaled(score: float, most: float, maximum: str) -> str:
    """With the worksheet's own decimal sign. Moodle refuses more than the maximum, so a bonus stops there."""
    share = Decimal(repr(min(score, most))) / Decimal(repr(most or 1))
    scaled = (share * Decimal(repr(number_in(maximum)))).quantize(Decimal("0.01"), ROUND_HALF_UP)
    return str(scaled).replace(".", "," if "," in maximum else ".")


def _comment(grade: Grade) -> str:
    parts = [
        f"{name} {points_text(points)}" for name, points in grade.parts().items() if points or name == TESTS
    ]
    reasons = [each.reason for each in grade.terms.adjustments if each.reason]
    score = f"Score {points_text(grade.score)} of {points_text(grade.max)}: {', '.join(parts)}"
    return ". ".join([score, *reasons])


def _feedback(home: str, folders: dict[str, str]) -> Iterator[bytes]:
    """`folders` has each submission's name by its folder in the download."""
    with tempfile.TemporaryFile(dir=home) as file:
        with zipfile.ZipFile(file, "w") as archive:
            for folder, name in folders.items():
                top = Path(home, name)
                for path in sorted(path for path in top.rglob("*") if path.is_file()):
                    # With no time in it, the same feedback gives the same bytes.
                    entry = zipfile.ZipInfo(f"{folder}/{path.relative_to(top).as_posix()}")
                    entry.external_attr = 0o644 << 16
                    archive.writestr(entry, path.read_bytes(), zipfile.ZIP_DEFLATED)
        file.seek(0)
        yield from iter(lambda: file.read(1 << 20), b"")
