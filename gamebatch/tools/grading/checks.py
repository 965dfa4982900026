"""The points that a project gets for other things than tests: a file, Checkstyle, or a teacher's program."""

import os
import re
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from gamebatch.documents.errors import file_error
from gamebatch.documents.text import plural, printable, shell_line, show, suggestion_or_list
from gamebatch.replay.course_settings import Check
from gamebatch.system import processes
from gamebatch.system.programs import machine_error, scratch_folder
from gamebatch.system.sandbox import Sandbox, named_paths
from gamebatch.tools.golden.results import Scored
from gamebatch.tools.grading.commands import Finished, from_project, run_command
from gamebatch.tools.grading.submissions import copy_folder
from gamebatch.tools.grading.tables import number_in

_SECONDS = 120
_SHOWN_LINES = 10
_PARTIAL = re.compile(rb"^[ \t]*points *:(.*)", re.IGNORECASE | re.MULTILINE)


class Checker(NamedTuple):
    check: Check
    # The program that --check gives it, if it needs one and has one.
    words: tuple[str, ...]

    @property
    def can_run(self) -> bool:
        return bool(self.check.files or self.words)

    def unrun(self, why: str) -> Scored:
        return Scored(self.check.name, 0.0, self.check.points, (why,), was_run=False)

    def score(self, project: str, sandbox: Sandbox | None, outer_folders: Sequence[str] = ()) -> Scored:
        """A file may also lie in one of `outer_folders`. Raises MachineError."""
        check = self.check
        if not self.can_run:
            return self.unrun(f"give its program as --check {shell_line(f'{check.name}=COMMAND')}")
        if check.files:
            points, details = self._of_files(_homes(project, outer_folders))
        else:
            with scratch_folder() as scratch:
                # The program may change what it checks, which must not reach the build or another check.
                copy_folder(project, copy := os.path.join(scratch, "project"))
                sandbox = sandbox and sandbox.opening(filter(os.path.isabs, named_paths(self.words))).writing(
                    scratch
                )
                points, details = (self._of_program if check.max_errors is None else self._of_style)(
                    copy, sandbox
                )
                details = [from_project(line, copy) for line in details]
        return Scored(check.name, points, check.points, tuple(details))

    def _of_files(self, folders: list[str]) -> tuple[float, list[str]]:
        wanted = {name.casefold() for name in self.check.files}
        for folder in folders:
            for name in sorted(os.listdir(folder)):
                path = os.path.join(folder, name)
                if name.casefold() in wanted and os.path.isfile(path) and not os.path.islink(path):
                    return self.check.points, [f"found {printable(name)}"]
        return 0.0, [f"there is no {' or '.join(self.check.files)} at the top of the project"]

    def _of_program(self, project: str, sandbox: Sandbox | None) -> tuple[float, list[str]]:
        finished = self._run([], project, sandbox)
        lines = processes.last_lines(finished.printed, _SHOWN_LINES)
        if finished.failure:
            return 0.0, [f"it {finished.failure}", *lines]
        if not (stated := _PARTIAL.findall(finished.printed)):
            return self.check.points, lines
        if (points := number_in(written := stated[-1].decode(errors="replace"))) is None:
            cause = f"{self.check.name} gave the points {show(written.strip())}, which is no number"
            raise machine_error("--check", cause)
        return max(0.0, min(points, self.check.points)), lines

    def _of_style(self, project: str, sandbox: Sandbox | None) -> tuple[float, list[str]]:
        if not any(Path(project).rglob("*.java")):
            return 0.0, ["there are no Java sources"]
        finished = self._run(["src" if any(Path(project, "src").rglob("*.java")) else "."], project, sandbox)
        errors = _style_errors(finished)
        if errors is None:
            return 0.0, [f"Checkstyle could not read the sources: it {finished.failure}", *_causes(finished)]
        most = self.check.max_errors or 0
        summary = f"{plural(len(errors), 'error')}, where {most} are allowed"
        return self.check.points * (len(errors) <= most), [summary, *errors[:_SHOWN_LINES]]

    def _run(self, arguments: list[str], project: str, sandbox: Sandbox | None) -> Finished:
        try:
            finished = run_command([*self.words, *arguments], project, _SECONDS, sandbox)
        except OSError as error:
            raise machine_error(
                "--check", f"cannot start {printable(self.words[0])}: {error.strerror}"
            ) from None
        if finished.is_doubtful:
            raise machine_error(
                "--check", f"{self.check.name} did not finish, and the machine may be too busy"
            )
        return finished

    def try_out(self, sandbox: Sandbox | None) -> None:
        """Raise ScenarioError if Checkstyle fails on any source, which would be no student's fault."""
        if self.words and self.check.max_errors is not None:
            with scratch_folder() as project:
                Path(project, "Main.java").write_text("class Main { }\n", "utf-8")
                summary, *details = self.score(project, sandbox).details
            if summary.startswith("Checkstyle"):
                raise file_error(
                    "--check", "\n  ".join([f"{self.check.name} fails on any source:", *details])
                )


def _style_errors(finished: Finished) -> list[str] | None:
    """None unless Checkstyle came to the end. Its exit code is the number of errors, and so says little."""
    lines = processes.last_lines(finished.printed, len(finished.printed))
    errors = [line for line in lines if line.startswith("[ERROR]")]
    is_done = finished.code is not None and finished.code >= 0 and not any(map(_is_cause, lines))
    # The line that ends its audit is in the user's language, so the exit code must agree instead.
    return (
        errors if is_done and finished.code in (len(errors), len(errors) % 256, min(len(errors), 1)) else None
    )


def _is_cause(line: str) -> bool:
    return bool(re.match(r"(Caused by: )?[\w.]+(Exception|Error)\b", line))


def _causes(finished: Finished) -> list[str]:
    lines = processes.last_lines(finished.printed, len(finished.printed))
    return (list(filter(_is_cause, lines)) or lines)[:_SHOWN_LINES]


def _homes(project: str, outer_folders: Sequence[str]) -> list[str]:
    """The folders that count as a project's top: it may be wrapped, and some keep their papers in src/."""
    sources = [path for depth in ("src", "*/src") for path in Path(project).glob(depth) if path.is_dir()]
    inner = [str(each) for path in sources for each in (path.parent, path) if not each.is_symlink()]
    return [project, *outer_folders, *inner]


def checkers_for(checks: Sequence[Check], given: Sequence[str], are_installed: bool = True) -> list[Checker]:
    """`given` has the values of --check. Their programs need be here only if they `are_installed`."""
    with_programs = {check.name.casefold(): check for check in checks if not check.files}
    programs: dict[str, tuple[str, ...]] = {}
    for value in given:
        name, equals, command = value.partition("=")
        if not equals:
            raise file_error("--check", f"expected NAME=COMMAND, found {show(value)}")
        if (check := with_programs.get(name.strip().casefold())) is None:
            hint = suggestion_or_list(name, (check.name for check in with_programs.values()))
            raise file_error("--check", f"the suite has no check {show(name)} that takes a program{hint}")
        if check.name in programs:
            raise file_error("--check", f"{show(check.name)} is given twice")
        program, *arguments = processes.split_command(command, "--check")
        if os.path.dirname(program) and not os.path.isabs(program):
            raise file_error(
                "--check", f"give {printable(program)} its full path, or it would be the student's"
            )
        if are_installed and not shutil.which(program):
            raise file_error("--check", f"cannot find the program {printable(program)}")
        # Checkstyle has paths of its own, and is tried out instead.
        for path in filter(os.path.isabs, arguments if check.max_errors is None else ()):
            if not os.path.exists(path):
                raise file_error("--check", f"there is no file {printable(path)}")
        programs[check.name] = (program, *arguments)
    return [Checker(check, programs.get(check.name, ())) for check in checks]


def require_programs(checkers: Sequence[Checker]) -> None:
    for checker in checkers:
        if not checker.can_run:
            flag = shell_line("--check", f"{checker.check.name}=COMMAND")
            raise file_error("--check", f"the suite's check {checker.check.name} needs its program: {flag}")
