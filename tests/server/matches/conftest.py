import pytest

from tests.server.matches.playing import FAST, OPEN_TABS


@pytest.fixture
def server(serve):
    return serve(**FAST)


@pytest.fixture(autouse=True)
def _in_own_folder_with_tabs_closed(serve, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with OPEN_TABS:
        yield
