"""What every submission is graded by: a sound suite, and the way to build and run."""

import hashlib
import os
import shutil
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from gamebatch._version import __version__
from gamebatch.documents.errors import Diagnostic, ScenarioError, file_error
from gamebatch.documents.text import plural, printable, shell_line
from gamebatch.kit import Options
from gamebatch.kit.rules import KNOWN_FAILURE
from gamebatch.migrations.grade_records import FORMAT_VERSION
from gamebatch.replay.loading import open_input, with_settings
from gamebatch.replay.settings import settings_for
from gamebatch.system.files import digest
from gamebatch.system.large_files import Content
from gamebatch.system.processes import split_command
from gamebatch.system.sandbox import Sandbox, named_paths
from gamebatch.tools.conformance.engine import Answer, Engine
from gamebatch.tools.conformance.java.calling import Calling
from gamebatch.tools.conformance.java.libraries import read_classpath
from gamebatch.tools.conformance.java.toolchain import find_jdk
from gamebatch.tools.conformance.judging import check_engine
from gamebatch.tools.golden.results import Result, idle_paths
from gamebatch.tools.golden.scores import pattern_notes, require_hidden_tests, worth_of
from gamebatch.tools.golden.suite import Case, Suite
from gamebatch.tools.grading.checks import Checker, require_programs
from gamebatch.tools.grading.projects import ProjectFinder, top_entries

_MOST_SHOWN = 5


class Method(NamedTuple):
    """How a submission is built and run, as the flags give it."""

    # None for a Java project.
    engine: str | None
    build: str | None
    classpath: str | None
    calling: Calling
    timeout: float
    build_timeout: float
    # After how many time-outs in a row the remaining tests are skipped.
    max_timeouts: int | None
    max_unpacked: int
    shrink: bool

    def commands(self) -> dict[str, list[str]]:
        """The words of each command, by its flag."""
        given = {"--build": self.build, "--engine": self.engine}
        return {flag: split_command(text, flag) for flag, text in given.items() if text is not None}

    def engine_flags(self) -> list[str]:
        """With which a student checks their project, from its folder."""
        if self.engine is not None:
            return ["--engine", self.engine]
        if self.calling.arguments is None:
            return ["--java", "."]
        quoted = (shell_line(word) if " " in word else word for word in self.calling.arguments)
        return ["--java", ".", "--java-args", " ".join(quoted)]

    def finder(self, scratch: str) -> ProjectFinder:
        return ProjectFinder(
            scratch, self.max_unpacked, None if self.engine is None else top_entries(self.words())
        )

    def words(self) -> list[str]:
        return [word for words in self.commands().values() for word in words]


class Task(NamedTuple):
    """One test of the suite, and what it is worth."""

    case: Case
    points: float
    hidden: bool
    # A hash of all in this test that can change its verdict. Points cannot.
    key: str


class Assignment(NamedTuple):
    suite: Suite
    tasks: list[Task]
    options: Options
    method: Method
    sandbox: Sandbox | None
    # A hash of all that can change the verdict of every test.
    key: str
    checkers: Sequence[Checker] = ()
    # The same for all of those, with their points.
    checks_key: str = ""
    # When this run began, in ISO 8601.
    started: str = ""

    def keys(self) -> list[str]:
        """Those of its tests, and then that of its checks if it has any."""
        return [*(task.key for task in self.tasks), *filter(None, [self.checks_key])]


class _NoEngine(Engine):
    """Answers nothing, so that any other failure is the suite's own."""

    def run(
        self, name: str, content: Content | None = None, expected_bytes: int = 0, any_json: bool = False
    ) -> Answer:
        return Answer(None, "missing-output")


def read_assignment(
    folder: str,
    suite: Suite,
    options: Options,
    method: Method,
    checkers: Sequence[Checker],
    sandbox: Sandbox | None,
) -> tuple[Assignment, list[Diagnostic]]:
    """Also gives notes and warnings. Raises ScenarioError if no submission could be graded fairly."""
    jdk = find_jdk() if method.engine is None else None
    _check_commands(method)
    teachers_files = _teachers_files(method)
    require_programs(checkers)
    tasks, _, notes = read_tests(folder, suite, options)
    named = [*options.code, options.rules or "", *teachers_files]
    allowance = sandbox and (sandbox.readable, sandbox.megabytes)
    key = _hash(__version__, FORMAT_VERSION, jdk, method, allowance, *map(_content, named))
    if sandbox:
        # A relative path is the student's.
        sandbox = sandbox.opening(filter(os.path.isabs, named_paths(method.words())))
        sandbox = sandbox.closing([folder, *suite.folders()])
    for checker in checkers:
        checker.try_out(sandbox)
    programs = [word for checker in checkers for word in checker.words if os.path.isabs(word)]
    checks_key = _hash(checkers, *map(_content, programs)) if checkers else ""
    started = datetime.now().astimezone().isoformat()
    return Assignment(suite, tasks, options, method, sandbox, key, checkers, checks_key, started), notes


def read_tests(folder: str, suite: Suite, options: Options) -> tuple[list[Task], list[str], list[Diagnostic]]:
    """Also gives the files that their games are made of, and notes. Raises ScenarioError for a bad one."""
    if not suite.cases:
        raise file_error(folder, "no scenario found under input/")
    require_hidden_tests(suite)
    results = list(check_engine(suite.cases, options, _NoEngine("none", 1), jobs=1))
    notes = [*suite.notes, *pattern_notes(suite), *idle_paths(results)]
    problems: list[tuple[str, ...]] = [(f"{printable(path)} has no input",) for path in suite.orphans]
    tasks = []
    extensions: set[str] = set()
    for result in results:
        notes += result.warnings
        extensions.update(result.extensions)
        tasks.append(Task(result.case, *worth_of(result.case), _test_key(result, options)))
        is_known = result.has_game and _is_known_failure(result.case, options)
        if is_known or result.cause != "missing-output":
            problems.append(
                (f"{printable(result.case.input)} is a known failure",) if is_known else result.details
            )
    if problems:
        raise _broken_suite(folder, problems)
    return tasks, sorted(extensions), notes


def _is_known_failure(case: Case, options: Options) -> bool:
    with suppress(ScenarioError):
        written = open_input(case.input, options)[0].value
        return type(written) is dict and bool(written.get(KNOWN_FAILURE))
    return False


def _broken_suite(folder: str, problems: list[tuple[str, ...]]) -> ScenarioError:
    lines = [f"nobody was graded, since the suite has {plural(len(problems), 'problem')}:"]
    lines += [line for details in problems[:_MOST_SHOWN] for line in details]
    if len(problems) > _MOST_SHOWN:
        lines.append("gamebatch check lists them all")
    return file_error(folder, "\n  ".join(lines))


def _check_commands(method: Method) -> None:
    """A program that this machine lacks is no student's fault."""
    if method.engine is not None:
        Engine(method.engine, method.timeout)
    for flag, (program, *_) in method.commands().items():
        is_in_submission = os.path.dirname(program) and not os.path.isabs(program)
        if not is_in_submission and not shutil.which(program):
            advice = "a program of the submission's own is written ./NAME"
            raise file_error(flag, f"cannot find the program {printable(program)}; {advice}")


def _teachers_files(method: Method) -> list[str]:
    """The scripts and jars outside the submissions that the flags name."""
    files = [word for word in method.words() if os.path.isabs(word)]
    for entry in read_classpath(method.classpath):
        files += map(str, sorted(entry.rglob("*")) if entry.is_dir() else [entry])
    return files


def _test_key(result: Result, options: Options) -> str:
    case = result.case
    read_with = with_settings(options, settings_for(case.input))
    # A file counts by its content, since its path changes with the working folder.
    variant = [_content(word) or word for word in read_with.variant_flags()]
    how = (read_with.scenario_version, read_with.leeway, os.path.basename(read_with.rules or ""))
    files = map(_content, (case.input, case.reference, *sorted(result.extensions)))
    return _hash(case.name, worth_of(case).hidden, how, variant, *files)


def _hash(*facts: object) -> str:
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:32]


def _content(path: str) -> str | None:
    return digest(path) if os.path.isfile(path) else None
