import contextlib
import os
import shutil
import signal

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.configuration import set_hypothesis_home_dir

from tests.support import COURSE, ROOT, invoke, require

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
set_hypothesis_home_dir(ROOT / ".cache" / "hypothesis")
# A shell's background job ignores Ctrl-C, and the programs that tests interrupt would inherit that.
if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True, scope="session")
def _outside_the_checkout(tmp_path_factory):
    """For fixtures that serve many tests, which are set up before a test's own folder."""
    with contextlib.chdir(tmp_path_factory.mktemp("session")):
        yield


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def _outside_github_actions(monkeypatch):
    for name in ("GITHUB_ACTIONS", "GITHUB_STEP_SUMMARY", "GITHUB_WORKSPACE"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def course():
    require(COURSE.is_dir(), "the course's test files are not at ../shared/course")
    return COURSE


@pytest.fixture
def cli():
    """Runs the command line in this process."""
    return invoke


@pytest.fixture(scope="session")
def browser():
    names = (
        os.environ.get("GAMEBATCH_BROWSER", ""),
        # It opens a page for much less than the whole browser, which builds a window around each one.
        "chromium-headless-shell",
        "chromium",
        "chromium-browser",
        "google-chrome",
        "chrome",
    )
    program = next(filter(None, map(shutil.which, filter(None, names))), None)
    require(program, "no Chromium on PATH; install it, or name a browser in GAMEBATCH_BROWSER")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
        yield playwright.chromium.launch(executable_path=program, args=quiet)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in getattr(item, "fixturenames", ()):
            item.add_marker("browser")
