import os
import re

import click

from gamebatch.cli.console import say, warn
from gamebatch.cli.options import (
    check_option,
    classpath_option,
    java_args_option,
    max_timeouts_option,
    reading_options,
    show_hidden_option,
)
from gamebatch.documents.text import plural, printable
from gamebatch.kit import Options
from gamebatch.system.files import check_target, write_file
from gamebatch.tools.conformance.java.calling import calling_of
from gamebatch.tools.conformance.java.libraries import read_classpath
from gamebatch.tools.golden.suite import find_suite
from gamebatch.tools.grading.assignment import read_tests
from gamebatch.tools.grading.autograder import Autograder
from gamebatch.tools.grading.checks import checkers_for, require_programs


@click.command()
@click.argument("folder", metavar="SUITE")
@click.option("-o", "output", required=True, metavar="FILE", help="Write the zip here.")
@click.option("--java", is_flag=True, help="Each submission is a Java project.")
@classpath_option
@java_args_option
@click.option("--engine", metavar="CMD", help="Run this in each: 'python3 main.py {input} {output}'.")
@check_option
@click.option("--apt", "packages", multiple=True, metavar="PACKAGE", help="Install this too. Repeatable.")
@show_hidden_option
@max_timeouts_option
@reading_options
def command(
    folder: str,
    output: str,
    java: bool,
    classpath: str | None,
    java_args: str | None,
    engine: str | None,
    check_commands: tuple[str, ...],
    packages: tuple[str, ...],
    show_hidden: str,
    max_timeouts: int | None,
    options: Options,
) -> None:
    """Write a suite's autograder zip for Gradescope."""
    if java == (engine is not None):
        raise click.UsageError("give one of --java and --engine")
    if not java and (classpath, java_args) != (None, None):
        raise click.UsageError("--classpath and --java-args go with --java")
    if wrong := [name for name in packages if not re.fullmatch(r"[a-z0-9][a-z0-9+.-]+", name)]:
        raise click.UsageError(f"--apt takes a package's name, not {printable(wrong[0])}")
    suite = find_suite(folder)
    calling_of(java_args, suite.course_settings())
    checkers = checkers_for(suite.course_settings().checks, check_commands, are_installed=False)
    require_programs(checkers)
    tasks, extensions, notes = read_tests(folder, suite, options)
    check_target(output)
    for note in notes:
        warn(note)

    autograder = Autograder()
    flags = autograder.flags
    flags += (
        ["--java", "."] if engine is None else ["--engine", autograder.carried_command(engine, "--engine")]
    )
    if libraries := [
        path for path in read_classpath(classpath) if path.is_file() or any(path.rglob("*.class"))
    ]:
        flags += ["--classpath", ":".join(autograder.carried(str(path)) for path in libraries)]
    flags += [] if java_args is None else ["--java-args", java_args]
    for given in check_commands:
        name, _, program = given.partition("=")
        flags += ["--check", f"{name}={autograder.carried_command(program, '--check')}"]
    flags += ["--show-hidden", show_hidden, *(["--max-timeouts", str(max_timeouts)] if max_timeouts else [])]
    game = [*(["--rules", options.rules] if options.rules else []), *options.variant_flags()]
    flags += [autograder.carried(word) if os.path.isfile(word) else word for word in game]
    write_file(output, autograder.zipped(folder, suite, extensions, packages, java))
    points = sum(task.points for task in tasks) + sum(checker.check.points for checker in checkers)
    say(f"wrote {printable(output)}: {plural(len(tasks), 'test')}; set the autograder's points to {points:g}")
    if suite.course_settings().late:
        warn("note: Gradescope keeps its own deadline, so [late] does not count there")
