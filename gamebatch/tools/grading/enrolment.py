"""Who is who: one row for each student, from the submissions, the roster and the earlier runs."""

import os
import re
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
        if (time := roster.time_of(student)) and rows.get(student.id) not in graded:
            found.warnings.append(f"{printable(row_name(terms))} has a time on the roster, but no submission")
        elif (kept := found.absent.get(rows.get(student.id, ""))) and kept.listed_time not in ("", time):
            cause = f"handed in at {show(kept.listed_time)}, but the roster now says {show(time)}"
            found.warnings.append(f"{printable(rows[student.id])} keeps the marks of what was {cause}")
    for name, terms in graded.items():
        if not finder.is_listed(terms):
            found.warnings.append(
                f"{printable(name)} fits {finder.misfit(name)} on the roster, so it is in no upload"
            )


class _Finder:
    """Finds a submission's student by the id, or else by the whole name. Nothing is guessed."""

    def __init__(self, roster: Roster | None, names: Sequence[str]) -> None:
        self._by_id = {student.id: student for student in (roster.students if roster else ())}
        # A worksheet has Moodle's ids, and a plain list may have others.
        self._has_moodles_ids = bool(roster and roster.worksheet)
        self._by_key: dict[str, set[str]] = defaultdict(set)
        for student in self._by_id.values():
            for key in filter(None, (student.id, student.name)):
                self._by_key[key_of(key)].add(student.id)
        # GitHub Classroom names each repository ASSIGNMENT-LOGIN.
        starts = [{name[: at + 1] for at, letter in enumerate(name) if letter == "-"} for name in names]
        self._prefixes = set.intersection(*starts) if len(names) > 1 else set()

    def terms(self, name: str, known: Terms) -> Terms:
        student = self._by_id.get(known.id)
        if student and _are_strangers(student.name, known.name):
            # The same id on another list is another person.
            student, known = None, known._replace(id="")
        if not student and not (known.name and self._has_moodles_ids):
            fitting = self._fitting(known.name or name)
            student = self._by_id[fitting[0]] if len(fitting) == 1 else None
        return known._replace(id=student.id, name=student.name or known.name) if student else known

    def is_listed(self, terms: Terms) -> bool:
        return terms.id in self._by_id

    def misfit(self, name: str) -> str:
        return "several students" if len(self._fitting(name)) > 1 else "nobody"

    def _fitting(self, name: str) -> list[str]:
        keys = (key_of(name.removeprefix(prefix)) for prefix in ("", *self._prefixes))
        return sorted({each for key in keys for each in self._by_key.get(key, ())})


def _are_strangers(name: str, other: str) -> bool:
    """Two spellings of one person's name have a word in common."""
    one, two = (set(re.findall(r"\w+", key_of(each))) for each in (name, other))
    return bool(one and two) and one.isdisjoint(two)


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
        listed = roster.time_of(students[old.id]) if roster and old.id in students else ""
        terms = terms._replace(listed_time=old.listed_time if name in found.absent else listed)
        if deadline is None or roster is None or name in found.missing:
            return terms
        # The roster's time may be that of a newer submission than the one that was graded.
        times = [datetime.fromisoformat(old.submitted)] if name in found.absent and old.submitted else []
        if old.id in students and (listed or not times):
            times.append(deadline.time_of(students[old.id], roster))
        if not times:
            return terms._replace(is_time_unknown=True)
        submitted = min(times)
        days = deadline.days_late(submitted, extensions.get(name, 0))
        return terms._replace(submitted=submitted.isoformat(), days_late=days, penalty=deadline.penalty(days))

    present, absent, missing = ({name: settled(name, rows[name]) for name in rows} for rows in found[:3])
    return found._replace(present=present, absent=absent, missing=missing)
