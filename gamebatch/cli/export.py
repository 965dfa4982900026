import click

from gamebatch.cli.console import emit, warn
from gamebatch.cli.options import reading_options
from gamebatch.cli.running import load_and_warn
from gamebatch.documents.document import indented
from gamebatch.documents.errors import Diagnostic
from gamebatch.documents.text import plural
from gamebatch.kit import Options
from gamebatch.replay.open_rules import open_rule_warnings
from gamebatch.system.files import check_target
from gamebatch.tools.conformance.suite_packs import replay_advice


@click.command()
@click.argument("file")
@click.option("-o", "output", metavar="PATH", help="Write the scenario to this file.")
@reading_options
def command(file: str, output: str | None, options: Options) -> None:
    """Write a scenario in the plain format that other engines read."""
    scenario = load_and_warn(file, options)
    check_target(output)
    tester = scenario.rules.tester()
    emit(indented(tester.export(scenario)), output)
    for warning in (*tester.export_changes(scenario), *open_rule_warnings(scenario)):
        warn(warning)
    if advice := replay_advice(list(tester.packs()), options.plugins):
        warn(Diagnostic(scenario.document.name, advice, severity="note"))
    if scenario.expectations:
        cause = f'the plain format has no "expect"; left out {plural(scenario.expectations, "expectation")}'
        warn(Diagnostic(scenario.document.name, cause, severity="note"))
