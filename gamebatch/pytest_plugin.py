"""Collects suites as one pytest test for each scenario. It does nothing unless it is configured."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from gamebatch.kit import Options
    from gamebatch.tools.golden.results import Result
    from gamebatch.tools.golden.suite import Case

# Each file to collect, with its case; a reference that has no input has None.
_CASES = pytest.StashKey[dict[Path, "Case | None"]]()
# The files that must run, even where pytest's own walk does not go.
_REQUIRED = pytest.StashKey[list[Path]]()
_NOTES = pytest.StashKey[list[str]]()
# The properties of a test that go into the summary. Unlike the stash, they reach it from a worker of xdist.
_TOLD, _MATCHED = "gamebatch", "gamebatch_paths_matched"


def pytest_addoption(parser: pytest.Parser) -> None:
    suites = "folders that hold input/ and ref/, to run as one test for each scenario"
    packs = "card packs to add to every scenario, by name or path"
    plugins = "gamebatch plug-ins to load, by entry point or path"
    rules = "the game: a built-in or installed one, or a Python file"
    decimals = "round fractions half up to this many places before comparing"
    parser.addini("gamebatch_suites", suites, type="paths", default=[])
    parser.addini("gamebatch_rules", rules)
    parser.addini("gamebatch_decimals", decimals)
    parser.addini("gamebatch_edition", "lite or classic, for every scenario")
    parser.addini("gamebatch_packs", packs, type="args", default=[])
    parser.addini("gamebatch_plugins", plugins, type="args", default=[])
    group = parser.getgroup("gamebatch")
    group.addoption("--gamebatch", action="append", default=[], metavar="DIR", help=suites)
    group.addoption("--gamebatch-rules", metavar="NAME_OR_FILE", help=rules)
    group.addoption("--gamebatch-decimals", metavar="N", help=decimals)
    group.addoption("--gamebatch-pack", action="append", default=[], metavar="PACK", help=packs)
    group.addoption("--gamebatch-plugin", action="append", default=[], metavar="PLUGIN", help=plugins)
    group.addoption(
        "--gamebatch-update", action="store_true", help="write the references that are new or changed"
    )
    group.addoption(
        "--gamebatch-update-expect", action="store_true", help="rewrite the expectations that fail"
    )


def pytest_configure(config: pytest.Config) -> None:
    if config.getini("gamebatch_edition") not in ("", "lite", "classic"):
        raise pytest.UsageError("gamebatch_edition must be lite or classic")
    _decimals(config)
    cases = config.stash[_CASES] = {}
    required = config.stash[_REQUIRED] = []
    config.stash[_NOTES] = []
    named = [_absolute(folder) for folder in config.getoption("gamebatch")]
    has_paths = config.args_source == pytest.Config.ArgsSource.ARGS
    paths = [_absolute(argument) for argument in config.args]
    for folder in named + [_absolute(folder) for folder in config.getini("gamebatch_suites")]:
        found = _find_cases(folder, config)
        cases |= found
        # Paths on the command line choose among the configured suites; without any, they all run.
        runs_whole = folder in named or not has_paths
        for file, case in found.items():
            # pytest collects a file that it is given under that very name.
            aliases = [path for path in paths if path not in found and _is_alias(path, file)]
            cases |= dict.fromkeys(aliases, case)
            if not aliases and (runs_whole or any(_lies_in(file, path) for path in paths)):
                required.append(file)


def _is_alias(path: Path, file: Path) -> bool:
    return path.name == file.name and os.path.realpath(path) == os.path.realpath(file)


def _lies_in(file: Path, chosen: Path) -> bool:
    """Either may be named through a link, and the way to the file may leave the folder by one."""
    real = os.path.realpath(chosen)
    return any(Path(os.path.realpath(step)).is_relative_to(real) for step in (file, *file.parents))


def _decimals(config: pytest.Config) -> int | None:
    given = config.getoption("gamebatch_decimals") or config.getini("gamebatch_decimals")
    if not given:
        return None
    from gamebatch.replay.settings import MAX_DECIMALS

    if given not in map(str, range(MAX_DECIMALS + 1)):
        raise pytest.UsageError(f"gamebatch's decimals must be a whole number from 0 to {MAX_DECIMALS}")
    return int(given)


def _absolute(path: str | Path) -> Path:
    return Path(os.path.abspath(path))


def _find_cases(folder: Path, config: pytest.Config) -> dict[Path, "Case | None"]:
    from gamebatch.documents.errors import ScenarioError
    from gamebatch.documents.text import inert
    from gamebatch.tools.golden.suite import find_suite

    try:
        suite = find_suite(str(folder))
    except ScenarioError as error:
        raise pytest.UsageError(inert(str(error))) from None
    if not suite.cases:
        raise pytest.UsageError(inert(f"{folder}: no scenario found under input/"))
    config.stash[_NOTES] += [inert(str(note)) for note in suite.notes]
    return {Path(case.input): case for case in suite.cases} | dict.fromkeys(map(Path, suite.orphans))


def pytest_report_collectionfinish(config: pytest.Config) -> list[str]:
    return config.stash[_NOTES]


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path not in parent.config.stash[_CASES]:
        return None
    return ScenarioFile.from_parent(parent, path=file_path)


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_collection_modifyitems(session: pytest.Session, items: list[pytest.Item]) -> Iterator[None]:
    """Add the scenarios that pytest's walk passed by, before -k and the like choose among the tests."""
    collected = {item.path for item in items if isinstance(item, ScenarioItem)}
    root = session.config.rootpath
    for path in dict.fromkeys(session.config.stash[_REQUIRED]):
        if path not in collected:
            name = (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()
            items += session.genitems(ScenarioFile.from_parent(session, path=path, nodeid=name))
    yield


def pytest_terminal_summary(terminalreporter: Any, config: pytest.Config) -> None:
    reports = [each for group in terminalreporter.stats.values() for each in group]
    calls = [each for each in reports if getattr(each, "when", "") == "call"]
    told = [pair for report in calls for pair in report.user_properties]
    lines = list(dict.fromkeys(value for name, value in told if name == _TOLD))
    if {os.path.basename(path) for path in config.stash[_CASES]} <= {
        os.path.basename(each.fspath) for each in calls
    }:
        matched = [value for name, value in told if name == _MATCHED]
        for path in dict.fromkeys(path for each in matched for path in each):
            lines += (
                [] if any(each.get(path) for each in matched) else [f"{path} matches nothing in any output"]
            )
    for line in lines:
        from gamebatch.documents.text import inert

        terminalreporter.line(f"gamebatch: {inert(line)}", yellow=True)


def _options(config: pytest.Config) -> "Options":
    from gamebatch.kit import Options

    # A path in a configuration file is relative to that file.
    home = config.inipath.parent if config.inipath else config.rootpath
    here = config.invocation_params.dir

    def reference(folder: Path, name: str) -> str:
        return str(folder / name) if (folder / name).is_file() else name

    def references(setting: str, flag: str) -> tuple[str, ...]:
        configured = [reference(home, name) for name in config.getini(setting)]
        return (*configured, *(reference(here, name) for name in config.getoption(flag)))

    flagged = config.getoption("gamebatch_rules")
    rules = reference(here, flagged) if flagged else reference(home, config.getini("gamebatch_rules"))
    return Options(
        config.getini("gamebatch_edition") or None,
        packs=references("gamebatch_packs", "gamebatch_pack"),
        plugins=references("gamebatch_plugins", "gamebatch_plugin"),
        rules=rules or None,
        decimals=_decimals(config),
    )


class ScenarioFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        yield ScenarioItem.from_parent(self, name=self.path.stem)


class ScenarioItem(pytest.Item):
    def runtest(self) -> None:
        from gamebatch.documents.errors import issue_warning
        from gamebatch.documents.text import inert
        from gamebatch.tools.golden.check import check_case
        from gamebatch.tools.golden.reports import ORPHAN
        from gamebatch.tools.golden.results import KNOWN, PASSED

        case = self.config.stash[_CASES][self.path]
        if case is None:
            pytest.fail(ORPHAN, pytrace=False)
        result = self._updated(check_case(case, _options(self.config)))
        leeway = result.leeway._replace(decimals=None)
        if leeway.lines():
            idle = [*result.unmatched.ignore, *result.unmatched.unordered]
            self.user_properties += [(_TOLD, line) for line in leeway.lines()]
            self.user_properties += [
                (_MATCHED, {path: path not in idle for path in (*leeway.ignore, *leeway.unordered)})
            ]
        for warning in result.warnings:
            issue_warning(warning)
        if result.status == KNOWN:
            pytest.xfail(inert(result.details[0]))
        if result.status != PASSED:
            pytest.fail(inert("\n".join(result.details)), pytrace=False)

    def _updated(self, result: "Result") -> "Result":
        from gamebatch.tools.golden.check import check_case
        from gamebatch.tools.golden.expectations import Mending
        from gamebatch.tools.golden.references import can_write_reference, write_reference

        case, options = result.case, _options(self.config)
        if self.config.getoption("gamebatch_update_expect") and result.cause == "expectation":
            mending = Mending(case, options)
            if mending.mends:
                mending.write(mending.mends)
                self.user_properties.append((_TOLD, f"rewrote expectations in {case.input}"))
                result = check_case(case, options)
        if self.config.getoption("gamebatch_update") and can_write_reference(result):
            result = write_reference(result, options)
            self.user_properties += [(_TOLD, f"wrote {case.reference}")] * (not result.has_failed)
        return result

    def reportinfo(self) -> tuple[Any, int, str]:
        return self.path, 0, self.name
