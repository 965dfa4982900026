"""Exporting a whole suite: plain inputs, their references, and the settings and packs that they need."""

import os
from collections.abc import Sequence
from typing import NamedTuple

import tomlkit

from gamebatch.documents.document import decode, indented, output_chunks
from gamebatch.documents.errors import Diagnostic, ScenarioError, file_error
from gamebatch.documents.text import printable
from gamebatch.kit import Options
from gamebatch.replay.loading import load_settled, read_settled, with_settings
from gamebatch.replay.loop import replay
from gamebatch.replay.open_rules import open_rule_warnings
from gamebatch.replay.rules import built_in_names, reporting_game_errors
from gamebatch.replay.settings import NAME, SETTINGS_FILE, Settings, settings_for, settings_in
from gamebatch.system.folders import is_inside
from gamebatch.tools.conformance.suite_packs import joined_packs, pack_copies
from gamebatch.tools.golden.check import check_case
from gamebatch.tools.golden.suite import Case, find_suite

_KEPT_SETTINGS = (
    "formatVersion",
    "rules",
    "edition",
    "decimals",
    "ignore",
    "unordered",
    "tolerance",
    "input",
    "ref",
    "result",
    "hidden",
    "maxFaultCost",
    "inputFolder",
    "timeout",
)


class PlainCase(NamedTuple):
    case: Case
    input: bytes
    reference: bytes
    edition: str | None
    # Each pack's file, by its --pack.
    packs: dict[str, str]
    remarks: list[Diagnostic]


class SuiteExport:
    """What is to be written for the suites in a folder. Nothing is written here."""

    def __init__(self, folder: str, target: str, options: Options) -> None:
        self.folder, self.target, self.options = folder, target, options
        self.warnings: list[Diagnostic] = []
        # The scenarios that the target holds besides these.
        self.others: list[str] = []
        self._names: set[str] = set()
        self.left_out: dict[Case, ScenarioError] = {}
        # By the folder of their suite.
        self._plain: dict[str, list[PlainCase]] = {}

    def add(self, case: Case) -> None:
        self._names.add(case.name)
        parts = os.path.relpath(case.input, self.folder).split(os.sep)
        home = os.path.join(self.folder, *parts[: parts.index(settings_for(case.input).input_folder)])
        try:
            with reporting_game_errors():
                plain = self._export(case)
        except ScenarioError as error:
            self.left_out[case] = error
        else:
            self._plain.setdefault(home, []).append(plain)

    def finish(self) -> tuple[list[PlainCase], dict[str, bytes]]:
        """The cases that are exported, and every file by its path."""
        present = find_suite(self.target).cases if os.path.isdir(self.target) else []
        others = [case for case in present if case.name not in self._names]
        self.others = [case.name for case in others]
        exported: list[PlainCase] = []
        files: dict[str, bytes] = {}
        for home, cases in self._plain.items():
            inputs = os.path.join(self._moved(home), settings_in(self._moved(home)).input_folder, "")
            if any(is_inside(os.path.dirname(case.input), inputs) for case in others):
                exported += self._join_suite(home, cases, files)
            else:
                exported += self._make_suite(home, cases, files)
        return exported, files

    def _moved(self, path: str) -> str:
        return os.path.normpath(os.path.join(self.target, os.path.relpath(path, self.folder)))

    def _make_suite(self, home: str, cases: list[PlainCase], files: dict[str, bytes]) -> list[PlainCase]:
        settings, target = settings_in(home)._replace(scenario_version=None), self._moved(home)
        if any(plain.edition != settings.variant.get("edition") for plain in cases):
            # A plain file implies its edition, and has no key with which to overrule the suite's.
            settings = settings._replace(variant={})
        packs, kept = self._shared_packs(cases, settings)
        copies = pack_copies(packs, home)
        text = _settings_text(settings, list(copies), self.options)
        if text or os.path.lexists(os.path.join(target, SETTINGS_FILE)):
            copies[SETTINGS_FILE] = text.encode()
        files |= {os.path.join(target, *name.split("/")): content for name, content in copies.items()}
        for plain in kept:
            files[self._moved(plain.case.reference)] = plain.reference
            files[self._moved(plain.case.input)] = plain.input
        return kept

    def _join_suite(self, home: str, cases: list[PlainCase], files: dict[str, bytes]) -> list[PlainCase]:
        """Add to a suite that has other scenarios. Its settings are theirs too, so they stay as they are."""
        target = self._moved(home)
        ours, theirs = settings_in(home), settings_in(target)
        kept = []
        for plain in cases:
            source = plain.case.input
            if not self._suits(plain, theirs, dict.fromkeys(theirs.variant.get("packs", ()), "")):
                cause = f"the suite in {printable(target)} would play it another way"
                self.left_out[plain.case] = file_error(
                    source, f"{cause}; give both the same packs and edition"
                )
                continue
            folder, file_name = os.path.split(os.path.relpath(source, os.path.join(home, ours.input_folder)))
            stem = ours.case_name(file_name) or file_name
            files[os.path.join(target, "ref", folder, theirs.references[0].replace(NAME, stem))] = (
                plain.reference
            )
            files[os.path.join(target, theirs.input_folder, folder, theirs.input.replace(NAME, stem))] = (
                plain.input
            )
            kept.append(plain)
            name = os.path.join(folder, stem).replace(os.sep, "/")
            lost = ["is not hidden"] if ours.is_hidden(name) and not theirs.is_hidden(name) else []
            if ours.points is not None and ours.points_of(name) != theirs.points_of(name):
                lost.append(f"is worth {theirs.points_of(name):g}, not {ours.points_of(name):g}")
            if lost:
                cause = f"this suite keeps its own settings, by which {printable(name)} {' and '.join(lost)}"
                self.warnings.append(
                    Diagnostic(os.path.join(target, SETTINGS_FILE), cause, severity="warning")
                )
        return kept

    def _export(self, case: Case) -> PlainCase:
        scenario = load_settled(case.input, self.options)
        if scenario.failures:
            raise ScenarioError(list(scenario.failures))
        if os.path.lexists(case.reference) and check_case(case, self.options).cause:
            raise file_error(case.input, "it does not give its own reference; `gamebatch check` shows why")
        tester = scenario.rules.tester()
        exported = tester.export_with_openings(scenario)
        if exported.faults:
            causes = (scenario.document.diagnostic(each.path or (), each.message) for each in exported.faults)
            raise ScenarioError([*causes, *exported.remarks])
        content, packs = indented(exported.plain), tester.packs()
        settings = settings_for(case.input)._replace(
            variant={"edition": tester.edition()}, scenario_version=None
        )
        reference = self._output(case, content, settings, packs)
        remarks = [*scenario.warnings, *exported.remarks, *open_rule_warnings(scenario)]
        return PlainCase(case, content, reference, tester.edition(), packs, remarks)

    def _output(self, case: Case, content: bytes, settings: Settings, packs: dict[str, str]) -> bytes:
        """What a plain file gives in a suite with these settings and packs."""
        document = decode(f"the export of {case.input}", content)
        # Settings count only if they have a document, and the exported suite will have one.
        settings = settings._replace(document=document, variant={**settings.variant, "packs": list(packs)})
        options = with_settings(self.options.with_variant({})._replace(strict=False), settings, document)
        return b"".join(output_chunks(replay(read_settled(document, options))))

    def _shared_packs(
        self, cases: list[PlainCase], settings: Settings
    ) -> tuple[dict[str, str], list[PlainCase]]:
        """A suite's packs hold for all of its plain files. These are those that suit the most files."""
        every = {reference: file for plain in cases for reference, file in plain.packs.items()}
        joined = {reference: every[reference] for reference in joined_packs(list(every))}
        choices = {tuple(packs): packs for packs in (joined, *(plain.packs for plain in cases))}
        best: tuple[dict[str, str], list[PlainCase]] = ({}, [])
        for packs in choices.values():
            kept = [plain for plain in cases if self._suits(plain, settings, packs)]
            if len(kept) > len(best[1]):
                best = packs, kept
            if len(kept) == len(cases):
                break
        for case in {plain.case for plain in cases} - {plain.case for plain in best[1]}:
            cause = "its packs do not go with those of the other files, and a plain file cannot name its own"
            self.left_out[case] = file_error(case.input, f"{cause}; give it a suite of its own")
        return best

    def _suits(self, plain: PlainCase, settings: Settings, packs: dict[str, str]) -> bool:
        try:
            with reporting_game_errors():
                return self._output(plain.case, plain.input, settings, packs) == plain.reference
        except ScenarioError:
            return False


def _settings_text(settings: Settings, packs: Sequence[str], options: Options) -> str:
    written = settings.document.value if settings.document else {}
    values = {key: written[key] for key in _KEPT_SETTINGS if key in written}
    if "edition" not in settings.variant:
        values.pop("edition", None)
    if options.rules in built_in_names():
        values["rules"] = options.rules
    if packs:
        values["packs"] = list(packs)
    values |= {table: written[table] for table in ("points", "checks", "late") if table in written}
    return tomlkit.dumps(values)
