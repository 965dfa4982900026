import re

import pytest

from gamebatch.figures import Table
from tests.packs import card, pack
from tests.support import write


@pytest.mark.parametrize("width", [320, 768, 900, 1280])
def test_plots_are_labelled_and_in_view(cli, open_page, width):
    name = "Longname" * 5
    write("pack.json", pack(card(name)))
    decks = {"decks": [[name, {"name": "Sentinel", "count": 5}, {"name": "Warden", "count": 5}]]}
    write("decks.json", {"playerOneDecks": decks, "playerTwoDecks": decks, "games": []})
    cli("balance", "decks.json", "--pack", "pack.json", "--games", 20, "--jobs", 1, "--out", "out")
    page = open_page("out/balance.html", viewport={"width": width, "height": 700})
    for summary in page.locator("summary").all():
        summary.click()
    labels = page.locator("th.plot").all()
    assert len(labels) == 8
    assert all(re.search("win rate|moves", label.inner_text().lower()) for label in labels)
    for plot in page.locator(".plot").all():
        box = plot.bounding_box()
        assert box["width"] > 200
        assert 0 <= box["x"] <= width - box["width"]
    assert page.evaluate("document.documentElement.scrollWidth") == width


@pytest.mark.parametrize(
    ("estimate", "centre", "style", "ticks"),
    [
        ({"value": 0.1, "low": -0.12, "high": 0.27}, 0, "+.0%", [-0.2, -0.1, 0, 0.1, 0.2, 0.3]),
        ({"value": 1900, "low": 1620, "high": None}, 1500, ".0f", [1500, 1600, 1700, 1800, 1900]),
        ({"value": None, "low": -1, "high": 1}, 0, "+.0%", [0, 0.01]),
    ],
)
def test_an_axis_has_round_ticks_that_span_the_estimates(estimate, centre, style, ticks):
    assert Table("", (), [], [estimate], centre, style).axis().ticks == pytest.approx(ticks)
