"""Who is who: one row for each student, from the submissions, the roster and the earlier runs."""

import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from gamebatch.documents.errors import file_error
from gamebatch.documents.text import printable, show
from gamebatch.replay.settings import Settings
from gamebatch.tools.grading.lateness import Deadline
from gamebatch.tools.grading.marks import MISSING, Grade
from gamebatch.tools.grading.roster import Roster, Student
from gamebatch.tools.grading.submissions import Submission, moodle_terms, row_name
from gamebatch.tools.grading.tables import key_of
from gamebatch.tools.grading.teachers_files import EXTENSIONS, read_adjustments, read_extensions
from gamebatch.tools.grading.terms import Terms


class Enrolment(NamedTuple):
    """Each row's terms, by its name."""

    present: dict[str, Terms]
    # Those of earlier runs that are not among the submissions now.
    absent: dict[str, Terms]
    # The students on the roster who have never handed anything in.
    missing: dict[str, Terms]
    # Earlier rows that go, each with the row that takes its place, if one does.
    replaced: dict[str, str | None]
    warnings: list[str]

    def rows(self) -> dict[str, Terms]:
        return self.present | self.absent | self.missing


def enrol(
    submissions: Sequence[Submission], earlier: Mapping[str, Grade], roster: Roster | None
) -> Enrolment:
    """Raises ScenarioError."""
    found = Enrolment({}, {}, {}, {}, [])
    finder = _Finder(roster, [submission.name for submission in submissions])
    # By a student's id.
    rows: dict[str, str] = {}
    for submission in submissions:
        stored = earlier[submission.name].terms if submission.name in earlier and not roster else Terms()
        terms = finder.terms(submission.name, submission.terms if submission.terms.id else stored)
        if terms.id and (other := rows.setdefault(terms.id, submission.name)) != submission.name:
            raise file_error(
                submission.name, f"this and {printable(other)} are both by {show(terms.name)}; leave one"
            )
        found.present[submission.name] = terms
    # Earlier releases made a row of each kind of Moodle's submissions, of which that of the files counts.
    others = sorted(earlier.keys() - found.present.keys())
    for name in sorted(others, key=lambda name: (earlier[name].status == MISSING, "_file" not in name)):
        terms = finder.terms(
            name, earlier[name].terms if earlier[name].terms.id else moodle_terms(name) or Terms()
        )
        if terms.id in rows:
            found.replaced[name] = rows[terms.id]
        elif earlier[name].status == MISSING and roster and not finder.is_listed(terms):
            found.replaced[name] = None
        else:
            (found.missing if earlier[name].status == MISSING else found.absent)[name] = terms
            rows |= {terms.id: name} if terms.id else {}
    if roster:
        _add_roster(found, roster, finder, rows)
    return found


def _add_roster(found: Enrolment, roster: Roster, finder: "_Finder", rows: Mapping[str, str]) -> None:
    taken, graded = set(map(str.casefold, found.rows())), found.present | found.absent
    for student in roster.students:
        terms = Terms(student.id, student.name)
        if student.id not in rows:
            name = row_name(terms)
            while name.casefold() in taken:
                name += "_"
            taken.add(name.casefold())
            found.missing[name] = terms
        if roster.time_of(student) and rows.get(student.id) not in graded:
            found.warnings.append(f"{show(student.name)} has a time on the roster, but no submission here")
    for name, terms in graded.items():
        if not finder.is_listed(terms):
            found.warnings.append(
                f"{printable(name)} fits {finder.misfit(name)} on the roster, so it is in no upload"
            )


class _Finder:
    """Finds a submission's student by the id, or else by the whole name. Nothing is guessed."""

    def __init__(self, roster: Roster | None, names: Sequence[str]) -> None:
        self._by_id = {student.id: student for student in (roster.students if roster else ())}
        self._by_key: dict[str, set[str]] = defaultdict(set)
        for student in self._by_id.values():
            for key in filter(None, (student.id, student.name)):
                self._by_key[key_of(key)].add(student.id)
        # GitHub Classroom names each repository ASSIGNMENT-LOGIN.
        starts = [{name[: at + 1] for at, letter in enumerate(name) if letter == "-"} for name in names]
        self._prefixes = set.intersection(*starts) if len(names) > 1 else set()

    def terms(self, name: str, known: Terms) -> Terms:
        fitting = [known.id] if known.id else self._fitting(name)
        if len(fitting) == 1 and (student := self._by_id.get(fitting[0])):
            return known._replace(id=student.id, name=student.name)
        return known

    def is_listed(self, terms: Terms) -> bool:
        return terms.id in self._by_id

    def misfit(self, name: str) -> str:
        return "several students" if len(self._fitting(name)) > 1 else "nobody"

    def _fitting(self, name: str) -> list[str]:
        keys = (key_of(name.removeprefix(prefix)) for prefix in ("", *self._prefixes))
        return sorted({each for key in keys for each in self._by_key.get(key, ())})


def with_marks_of_the_teacher(
    found: Enrolment, roster: Roster | None, settings: Settings, out: str
) -> Enrolment:
    """The same rows, with lateness and adjustments as they stand today. Raises ScenarioError."""
    adjustments, extensions = read_adjustments(out, found.rows()), read_extensions(out, found.rows())
    if extensions and not settings.late:
        raise file_error(
            os.path.join(out, EXTENSIONS), "the suite has no deadline to extend; give it a [late] table"
        )
    deadline = Deadline(settings) if settings.late else None
    if deadline and roster is None:
        raise file_error("--roster", "the suite has a deadline, so the times of a roster are needed")
    students: dict[str, Student] = {each.id: each for each in (roster.students if roster else ())}

    def settled(name: str, old: Terms) -> Terms:
        terms = Terms(old.id, old.name, old.folder, adjustments=adjustments.get(name, ()))
        if deadline is None or roster is None or name in found.missing:
            return terms
        # The roster's time may be that of a newer submission than the one that was graded.
        if name in found.absent and old.submitted:
            submitted = datetime.fromisoformat(old.submitted)
        elif old.id in students:
            submitted = deadline.time_of(students[old.id], roster)
        else:
            return terms._replace(is_time_unknown=True)
        days = deadline.days_late(submitted, extensions.get(name, 0))
        return terms._replace(submitted=submitted.isoformat(), days_late=days, penalty=deadline.penalty(days))

    present, absent, missing = ({name: settled(name, rows[name]) for name in rows} for rows in found[:3])
    return found._replace(present=present, absent=absent, missing=missing)
