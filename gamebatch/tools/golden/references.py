"""Writing references, which is done only when asked."""

import os
from itertools import islice

from gamebatch.documents.document import decode, output_chunks
from gamebatch.documents.errors import Diagnostic, ScenarioError, file_error
from gamebatch.documents.layout import one_line
from gamebatch.documents.long_lists import is_list
from gamebatch.documents.text import plural, printable
from gamebatch.kit import Options, step_path
from gamebatch.kit.scenarios import AnyScenario
from gamebatch.replay.loading import open_input, read_settled, require_game, with_settings
from gamebatch.replay.loop import replay, trace
from gamebatch.replay.open_rules import open_rule_warnings
from gamebatch.replay.settings import settings_for
from gamebatch.system.collector import paused_gc
from gamebatch.system.files import check_target, write_file
from gamebatch.system.large_files import chunks_of
from gamebatch.tools.golden.outputs import our_output, read_any_output
from gamebatch.tools.golden.results import ERROR, Result, error_result

_SHOWN_ENTRIES = 60
_NAMED_REFUSALS = 10


def reference_for(name: str, content: bytes, options: Options) -> bytes:
    """The output of a scenario that is about to be saved as `name`."""
    document = decode(name, content)
    if os.path.basename(os.path.dirname(name)) == settings_for(name).input_folder:
        # A check will play it by the settings of the suite that it joins.
        options = with_settings(options, settings_for(name), document)
    return b"".join(output_chunks(replay(read_settled(document, options))))


def can_write_reference(result: Result) -> bool:
    # With no reference, a mismatch is against our own output: the scenario asks for no reference.
    if result.cause == "mismatch":
        return os.path.lexists(result.case.reference)
    return result.cause in ("missing-reference", "bad-reference")


def write_reference(result: Result, options: Options) -> Result:
    """Make the checked output the reference of a case that failed. Returns what the case then comes to."""
    case = result.case
    passed = Result(case, warnings=result.warnings, extensions=result.extensions, seconds=result.seconds)
    passed = passed._replace(leeway=result.leeway)
    try:
        check_target(case.reference, replaces_input=True)
        if (
            result.cause == "bad-reference"
            and os.path.islink(case.reference)
            and os.path.exists(case.reference)
        ):
            raise file_error(case.reference, "this links to a file that is no output, so it is kept")
        if result.actual is not None:
            write_file(case.reference, chunks_of(result.actual), replaces_input=True)
            return passed
        with paused_gc():
            document, own_options = open_input(case.input, options)
            require_game(case.input, own_options)
            scenario = read_settled(document, own_options)
            write_file(case.reference, output_chunks(replay(scenario)), replaces_input=True)
    except ScenarioError as error:
        return error_result(case, ERROR, "bad-reference", error)._replace(has_game=result.has_game)
    return passed._replace(warnings=(*result.warnings, *open_rule_warnings(scenario), *_surprises(scenario)))


def preview(result: Result, options: Options) -> list[str]:
    """The start of what `write_reference` would write, and the refusals in it."""
    if result.actual is not None:
        output, surprises = read_any_output(result.case.name, result.actual), []
    else:
        scenario = read_settled(*open_input(result.case.input, options))
        output, surprises = our_output(scenario), _surprises(scenario)
    entries = output if is_list(output) else [output]
    lines = [f"  {printable(one_line(entry))}" for entry in islice(entries, _SHOWN_ENTRIES)]
    lines += [f"  and {len(entries) - len(lines):,} more"] * (len(entries) > len(lines))
    return [
        f"it would have {plural(len(entries), 'entry', 'entries')}:",
        *lines,
        *(f"{each.file}: {each.message}" for each in surprises),
    ]


def _surprises(scenario: AnyScenario) -> list[Diagnostic]:
    """A move that is refused with no `expect` is usually a mistake in the test."""
    document, lines, count = scenario.document, [], 0
    for step in trace(scenario):
        if step.refusal and step.action:
            is_expected = document.value["games"][step.game]["actions"][step.number].get("expect")
            count += not is_expected
            if not is_expected and count <= _NAMED_REFUSALS:
                line = document.locator.find(step_path(step.game, step.number)).line
                lines.append(f"{step.action.command} on line {line}, by rule {step.refusal.rule}")
    lines += [f"and {count - len(lines):,} more"] * (count > len(lines))
    message = printable(f'refused with no "expect": {"; ".join(lines)}')
    return [Diagnostic(document.name, message, severity="note")] * bool(count)
