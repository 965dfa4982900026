"""Collects suites as one pytest test for each scenario. It does nothing unless it is configured."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from gamebatch.golden.suite import Case

# Each file to collect, with its case; a reference that has no input has None.
_CASES = pytest.StashKey[dict[Path, "Case | None"]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    what = "folders that hold input/ and ref/, to run as one test for each scenario"
    parser.addini("gamebatch_suites", what, type="paths", default=[])
    parser.addini("gamebatch_edition", "lite or classic, for every scenario")
    parser.getgroup("gamebatch").addoption(
        "--gamebatch", action="append", default=[], metavar="DIR", help=what
    )


def pytest_configure(config: pytest.Config) -> None:
    given = [Path(os.path.abspath(folder)) for folder in config.getoption("gamebatch")]
    cases = config.stash[_CASES] = {}
    if config.getini("gamebatch_edition") not in ("", "lite", "classic"):
        raise pytest.UsageError("gamebatch_edition must be lite or classic")
    for folder in given + [Path(os.path.abspath(folder)) for folder in config.getini("gamebatch_suites")]:
        found = _find_cases(folder)
        cases |= found
        # Paths on the command line choose what runs; without any, the configured suites run too.
        if folder in given or config.args_source != pytest.Config.ArgsSource.ARGS:
            roots = [Path(os.path.abspath(argument)) for argument in config.args]
            config.args += [str(path) for path in found if not any(map(path.is_relative_to, roots))]


def _find_cases(folder: Path) -> dict[Path, "Case | None"]:
    from gamebatch.documents.errors import ScenarioError
    from gamebatch.golden.suite import find_suite

    try:
        suite = find_suite(str(folder))
    except ScenarioError as error:
        raise pytest.UsageError(str(error)) from None
    if not suite.cases:
        raise pytest.UsageError(f"{folder}: no scenario found under input/")
    return {Path(case.input): case for case in suite.cases} | dict.fromkeys(map(Path, suite.orphans))


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path not in parent.config.stash[_CASES]:
        return None
    return ScenarioFile.from_parent(parent, path=file_path)


class ScenarioFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        yield ScenarioItem.from_parent(self, name=self.path.stem)


class ScenarioItem(pytest.Item):
    def runtest(self) -> None:
        from gamebatch.documents.errors import ScenarioWarning
        from gamebatch.golden.check import check_case
        from gamebatch.golden.reports import ORPHAN
        from gamebatch.golden.results import PASSED
        from gamebatch.scenario.model import Options

        case = self.config.stash[_CASES][self.path]
        if case is None:
            pytest.fail(ORPHAN, pytrace=False)
        result = check_case(case, Options(self.config.getini("gamebatch_edition") or None))
        for warning in result.warnings:
            self.warn(ScenarioWarning(str(warning)))
        if result.status != PASSED:
            pytest.fail("\n".join(result.details), pytrace=False)

    def reportinfo(self) -> tuple[Any, int, str]:
        return self.path, 0, self.name
