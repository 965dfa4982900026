"""The viewer with spells, secrets, modifiers and house rules."""

from pathlib import Path

import pytest

from tests.rich_positions import BUSY, command, scenario
from tests.support import write


def test_a_secret_is_face_down_for_the_opponent_only(view):
    for player, label in ((1, "a hidden card"), (2, "Tripwire: 1 mana")):
        page = view(scenario(BUSY), fragment=f"#view={player}")
        assert page.locator("#info2 .secrets .card").get_attribute("aria-label") == label
    assert "Hailstorm" in page.locator('.weather[data-row="1"]').inner_text()
    page.locator("#info1 .graveyard").hover()
    assert "Sentinel, Berserker" in page.locator("#tip").inner_text()


def test_a_page_for_one_player_does_not_hold_the_others_cards(view):
    asked = [command(name, playerIdx=2) for name in ("getPlayerSecrets", "getCardsInHand")]
    page = view(scenario(BUSY, *asked), "--player", "1", fragment="#view=2")
    assert page.locator("#hand2 .card").get_attribute("aria-label") == "a hidden card"
    content = Path("replay.html").read_text("utf-8")
    assert [name in content for name in ("Ember Bolt", "Tripwire", "Curio Dealer")] == [True, False, False]


@pytest.mark.parametrize("size", [3, 8])
def test_the_table_has_the_row_size_of_the_house_and_fits_a_phone(view, size):
    write("house.json", {"formatVersion": 1, "name": "house", "cards": [], "settings": {"rowSize": size}})
    page = view(scenario(BUSY, packs=("arcana", "house.json")), viewport={"width": 390, "height": 800})
    assert page.locator(".slot").count() == 4 * size
    assert page.locator("#table").bounding_box()["width"] <= 390
