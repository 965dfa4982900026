import pytest

from tests.server.matches.playing import FAST, OPEN_TABS


@pytest.fixture
def server(serve):
    return serve(**FAST)


@pytest.fixture(autouse=True)
def _with_tabs_closed(serve):
    with OPEN_TABS:
        yield
