"""A live game's log names rows, since its page shows no coordinates."""

import pytest

from gamebatch.games.gwentstone.view.sentences import event_text
from gamebatch.games.gwentstone.web.places import without_coordinates


@pytest.mark.parametrize(
    ("event", "fields", "sentence"),
    [
        ("placed", {"player": 1, "x": 3, "y": 1}, "player 1 places Imp in the back row"),
        ("died", {"x": 1, "y": 0}, "Imp in player 2's front row dies"),
        ("moved", {"x": 2, "y": 4}, "Imp moves to player 1's front row"),
        ("summoned", {"x": 0, "y": 0}, "Imp is summoned in player 2's back row"),
        ("stolen", {"player": 2, "x": 1, "y": 2}, "Imp goes over to player 2, in the front row"),
        ("used", {"row": 0}, "Imp is used on player 2's back row"),
        ("noRoom", {"row": 3}, "player 1's back row has no room for Imp"),
        ("frozen", {}, "Imp is frozen"),
    ],
)
def test_a_row_is_named(event, fields, sentence):
    told = {"event": event, "name": "Imp", **fields}
    assert without_coordinates(event_text(told, {}), told) == sentence
