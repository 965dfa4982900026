"""Commands and events as short sentences."""

from gamebatch.actions.base import Action
from gamebatch.documents.text import Json, printable
from gamebatch.engine.state import State

_SENTENCES = {
    "roundStart": "round {round} starts",
    "turnStart": "player {player}'s turn starts",
    "turnEnd": "player {player}'s turn ends",
    "manaChanged": "player {player} has {mana} mana ({amount:+})",
    "drawn": "player {player} draws {name}",
    "placed": "player {player} places {name} at ({x},{y})",
    "attacked": "{name} is attacked by {source}",
    "damaged": "{name} takes {amount} damage, and has {health} health",
    "changed": "{name}'s {stat} goes from {before} to {after}",
    "died": "{name} at ({x},{y}) dies",
    "frozen": "{name} is frozen",
    "thawed": "{name} thaws",
    "stolen": "{name} goes over to player {player}, at ({x},{y})",
    "tied": "{count} candidates tie, and the leftmost is taken",
    "gameEnded": "player {player} wins",
}


def command_text(action: Action) -> str:
    def text(value: Json) -> str:
        return f"({value['x']},{value['y']})" if type(value) is dict else str(value)

    arguments = (f" {key}={text(value)}" for key, value in action.to_json().items() if key != "command")
    return printable(action.command + "".join(arguments))


class Narrator:
    """Tells one game's events. It remembers names, since events refer to other cards by id."""

    def __init__(self) -> None:
        self.names: dict[str, str] = {}

    def learn(self, state: State) -> None:
        units = [*state.minions(), *(player.hero for player in state.players)]
        self.names |= {unit.card.id: unit.type.name for unit in units}

    def tell(self, event: dict[str, Json]) -> str:
        if "card" in event:
            self.names[event["card"]] = event["name"]
        named = {key: self.names.get(event[key], "a card") for key in ("source", "target") if key in event}
        return printable(_sentence(event).format_map(event | named))


def _sentence(event: dict[str, Json]) -> str:
    if event["event"] == "used":
        return "{name} is used on row {row}" if "row" in event else "{name} uses its ability on {target}"
    return _SENTENCES[event["event"]]
