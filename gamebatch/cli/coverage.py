import os

import click

from gamebatch.cli.console import emit, say
from gamebatch.cli.options import open_rules_option, reading_options
from gamebatch.cli.running import find_files, load_and_warn
from gamebatch.documents.document import indented
from gamebatch.documents.text import plural, printable
from gamebatch.kit import Options
from gamebatch.tools.conformance.coverage import Coverage
from gamebatch.tools.golden.suite import find_suite


@click.command()
@click.argument("folder", default=".", metavar="[DIR]")
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of text.")
@open_rules_option
@reading_options
def command(folder: str, as_json: bool, open_rules: bool, options: Options) -> None:
    """Show which rules and cases a suite reaches, and name those it misses."""
    coverage = Coverage(open_rules)
    found = find_files(folder)
    # Loose files beside a suite need not be scenarios.
    cases = find_suite(folder).cases if os.path.isdir(folder) else []
    for path in [case.input for case in cases] or found:
        coverage.add(load_and_warn(path, options))
    report = coverage.report()
    if as_json:
        emit(indented(report))
        return
    for name, group in report["groups"].items():
        say(f"{name:16} {len(group['reached']):3} of {len(group['reached']) + len(group['missed'])}")
        for missed in group["missed"]:
            say(f"    missed: {printable(missed)}")
    if report["openRulesTouched"]:
        say(f"open rules touched: {', '.join(report['openRulesTouched'])}")
    files = plural(report["files"], "file")
    goals = f"{printable(report['edition'])} goals" if report["edition"] else "goals"
    say(f"{report['reached']} of {report['total']} {goals} reached by {files}")
