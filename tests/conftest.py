import pytest
from hypothesis import HealthCheck, settings

from tests.support import COURSE, invoke, require

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _outside_github_actions(monkeypatch):
    for name in ("GITHUB_ACTIONS", "GITHUB_STEP_SUMMARY", "GITHUB_WORKSPACE"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def course():
    require(COURSE.is_dir(), "the course's test files are not at ../shared/course")
    return COURSE


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Runs the command line in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    return invoke
