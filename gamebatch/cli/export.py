import os

import click

from gamebatch.cli.console import emit, progress, say, warn
from gamebatch.cli.options import reading_options
from gamebatch.cli.running import load_and_warn
from gamebatch.documents.document import indented
from gamebatch.documents.errors import Diagnostic, file_error
from gamebatch.documents.text import plural, printable
from gamebatch.kit import Options
from gamebatch.replay.open_rules import open_rule_warnings
from gamebatch.replay.rules import built_in_names
from gamebatch.replay.settings import SUITE_FOLDERS
from gamebatch.system.files import check_target, make_folder, protect, write_file
from gamebatch.system.folders import is_inside
from gamebatch.tools.conformance.suite_export import SuiteExport
from gamebatch.tools.conformance.suite_packs import code_flags, for_plain_files, replay_advice
from gamebatch.tools.golden.suite import find_suite


@click.command()
@click.argument("source", metavar="FILE_OR_SUITE")
@click.option("-o", "output", metavar="PATH", help="Write the scenario to this file.")
@click.option("--out", "folder", metavar="DIR", help="Write a suite's plain inputs and references here.")
@click.option("--force", is_flag=True, help="With --out, replace files of the same names.")
@reading_options
def command(source: str, output: str | None, folder: str | None, force: bool, options: Options) -> int:
    """Write a scenario or a suite in the plain format, for other engines."""
    if folder is None:
        if os.path.isdir(source):
            raise file_error(source, "this is a folder; give --out DIR to export it as a suite")
        if force:
            raise click.UsageError("--force needs --out")
        _export_file(source, output, options)
        return 0
    if output is not None or os.path.isfile(source):
        raise click.UsageError("--out is for a suite's folder, and -o for one file")
    return _export_suite(source, folder, force, options)


def _export_file(file: str, output: str | None, options: Options) -> None:
    scenario = load_and_warn(file, options)
    check_target(output)
    tester = scenario.rules.tester()
    exported = tester.export_with_openings(scenario)
    emit(indented(exported.plain), output)
    for warning in (*exported.remarks, *open_rule_warnings(scenario)):
        warn(warning)
    if advice := replay_advice(for_plain_files(options, tester)):
        warn(Diagnostic(scenario.document.name, advice, severity="note"))
    if scenario.expectations:
        cause = f'the plain format has no "expect"; left out {plural(scenario.expectations, "expectation")}'
        warn(Diagnostic(scenario.document.name, cause, severity="note"))


def _export_suite(source: str, folder: str, force: bool, options: Options) -> int:
    suite = find_suite(source)
    if is_inside(source, folder) or any(
        is_inside(folder, os.path.join(source, name)) for name in SUITE_FOLDERS
    ):
        raise file_error(folder, "this would mix the export with the suite; give --out a folder of its own")
    # An earlier export below the suite is not exported again.
    cases = [case for case in suite.cases if not is_inside(case.input, folder)]
    if not cases:
        raise file_error(source, "there is no scenario to export; expected a folder that holds input/")
    protect(path for case in cases for path in (case.input, case.reference))
    for note in suite.notes:
        warn(note)
    export = SuiteExport(source, folder, options)
    with progress("exporting", len(cases)) as advance:
        for case in cases:
            export.add(case)
            advance()
    exported, files = export.finish()
    _write(files, force)
    for plain in exported:
        # A note on every "setup" would hide the warnings.
        for remark in plain.remarks:
            if remark.severity != "note":
                warn(remark)
    for warning in export.warnings:
        warn(warning)
    left_out = [case for case in cases if case in export.left_out]
    for case in left_out:
        warn(export.left_out[case])
    say(f"exported {len(exported)} of {plural(len(cases), 'scenario')} to {printable(folder)}")
    if left_out:
        say(f"left out {len(left_out)}: {printable(', '.join(case.name for case in left_out))}")
    if export.others:
        say(f"the folder also has {plural(len(export.others), 'other scenario')}, so its settings were kept")
    for case in left_out:
        if os.path.lexists(stale := os.path.join(folder, os.path.relpath(case.input, source))):
            warn(Diagnostic(stale, "this is still as an earlier export wrote it", severity="warning"))
    needed = [code_flags(options)] if options.code else []
    if options.rules and options.rules not in built_in_names():
        needed.append(f"--rules {printable(options.rules)}")
    if needed and files:
        say(f"the suite loads no code by itself, so check it with {' '.join(needed)}")
    return 2 if left_out else 0


def _write(files: dict[str, bytes], force: bool) -> None:
    for path in files:
        if not force and os.path.lexists(path):
            raise file_error(path, "this file exists, so nothing was written; --force replaces it")
        check_target(path, replaces_input=True)
    for path, content in files.items():
        make_folder(os.path.dirname(path))
        write_file(path, content, replaces_input=True)
