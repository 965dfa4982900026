import pytest

from tests.stored.observing import INPUTS


@pytest.fixture(autouse=True)
def _house_rules_are_installed(monkeypatch):
    monkeypatch.syspath_prepend(INPUTS)


@pytest.fixture
def run(cli):
    def run(*words):
        result = cli(*words)
        return result.exit_code, result.stdout_bytes.decode()

    return run
