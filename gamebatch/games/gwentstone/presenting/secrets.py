"""What to keep from a player when a game is shown from their side."""

from gamebatch.documents.text import Json
from gamebatch.games.gwentstone.core.effects.machine import describe_choice
from gamebatch.games.gwentstone.core.state import State


def who_sees(event: dict[str, Json]) -> list[int] | None:
    """The players who may know of an event, or None for both."""
    from_hand = event["event"] == "chosen" and "handIdx" in event["option"]
    return [event["player"]] if from_hand or event["event"] in ("drawn", "noRoom") else None


def who_may_ask(command: dict[str, Json], state: State) -> list[int] | None:
    """The players who may know a query's answer, or None for both."""
    match command.get("command"):
        case "getPlayerDeck":
            return []
        case "getCardsInHand" | "getEnvironmentCardsInHand":
            return [command["playerIdx"]]
        case "getChoice" if state.choice:
            chooser = state.choice.player
            return [chooser] if (describe_choice(state, 3 - chooser) or {})["options"] is None else None
    return None
