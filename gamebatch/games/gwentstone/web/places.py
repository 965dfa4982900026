"""Places in a player's words. A game's page shows no coordinates, and may show the table upside down."""

from gamebatch.documents.text import Json
from gamebatch.games.gwentstone.engine.state import ROW_OWNERS


def row_name(x: int) -> str:
    return "front row" if x in (1, 2) else "back row"


def without_coordinates(sentence: str, event: dict[str, Json]) -> str:
    """An event's sentence, with its row named instead of numbered."""
    x = event.get("row", event.get("x"))
    if x is None or x not in range(len(ROW_OWNERS)):
        return sentence
    owned = f"player {ROW_OWNERS[x]}'s {row_name(x)}"
    row = f"the {row_name(x)}" if event["event"] in ("placed", "stolen") else owned
    place = f"({x},{event.get('y')})"
    sentence = sentence.replace(f"at {place}", f"in {row}").replace(f"to {place}", f"to {row}")
    return sentence.replace(f"row {x}", owned) if "row" in event else sentence
