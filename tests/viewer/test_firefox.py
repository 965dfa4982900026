import shutil

import pytest

from tests.support import ROOT, require

pytestmark = pytest.mark.browser

RIGHT = "\ue014"
HEADING = "document.querySelector('#detail h2').firstChild.data"
DRAWN = """[...document.querySelectorAll("#table .card")]
  .filter((card) => card.querySelector("svg").getBBox().width > 90 && card.offsetWidth > 40)
  .map((card) => card.getAttribute("aria-label").split(":")[0])"""


@pytest.fixture
def firefox(tmp_path_factory):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    require(program, "no Firefox on PATH")
    from tests.viewer.firefox import firefox_tab

    with firefox_tab(program, tmp_path_factory.mktemp("profile")) as tab:
        yield tab


def test_the_viewer_loads_draws_and_steps_in_firefox(cli, firefox, tmp_path):
    cli("view", ROOT / "input" / "expansion" / "night-piper.json", "-o", "replay.html")
    firefox.open(tmp_path / "replay.html")
    assert firefox.evaluate(HEADING) == "Start of the game"
    assert firefox.evaluate(DRAWN) == ["Berserker"]
    firefox.press(RIGHT)
    assert firefox.evaluate(HEADING) == "Step 0"
    assert firefox.evaluate(DRAWN) == ["Berserker", "Night Piper"]
    for number in range(1, 5):
        firefox.press(RIGHT)
        assert firefox.evaluate(HEADING) == f"Step {number}"
    assert firefox.evaluate(DRAWN) == ["Night Piper", "Ember Archer"]
    assert firefox.errors == []

    # A script's error would have been heard.
    firefox.evaluate("new Promise((done) => { setTimeout(() => missing()); setTimeout(done, 50, 0); })")
    assert firefox.errors == ["ReferenceError: missing is not defined"]
