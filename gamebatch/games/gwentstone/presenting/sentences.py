"""Commands and events as short sentences."""

from gamebatch.documents.text import Json, printable
from gamebatch.games.gwentstone.core.commands.base import Action
from gamebatch.games.gwentstone.core.effects.machine import describe_option
from gamebatch.games.gwentstone.core.state import State

_SENTENCES = {
    "roundStart": "round {round} starts",
    "turnStart": "player {player}'s turn starts",
    "healed": "{name} is healed by {amount}, and has {health} health",
    "silenced": "{name} is silenced",
    "keywordsChanged": "{name}'s keywords are now {keywords}",
    "moved": "{name} moves to ({x},{y})",
    "sent": "{name} goes from the {origin} to player {player}'s {zone}",
    "spellCast": "player {player} casts {name}",
    "secretSet": "player {player} sets a secret",
    "revealed": "player {player}'s secret is {name}",
    "attached": "the effect of {effect} is attached",
    "expired": "the effect of {effect} ends",
    "effectTriggered": "the effect of {effect} triggers",
    "cancelled": "{what} is cancelled for {name}",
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
    "tied": "{count} candidates tie, and the first is taken",
    "gameEnded": "player {player} wins",
    "summoned": "{name} is summoned at ({x},{y})",
    "noRoom": "row {row} has no room for {name}",
    "discarded": "player {player} discards {name}",
    "readied": "{name} is ready",
    "prevented": "{name} is shielded from {amount} damage",
    "countersChanged": "{name}'s {type} counters go from {before} to {after}",
    "became": "{before} becomes {name}",
    "triggered": "{name} triggers",
    "asked": "player {player} must choose",
    "chosen": "player {player} chooses {option[name]}",
}
EVENT_NAMES = (*_SENTENCES, "used")


def command_text(action: Action) -> str:
    def text(value: Json) -> str:
        return f"({value['x']},{value['y']})" if type(value) is dict else str(value)

    arguments = (f" {key}={text(value)}" for key, value in action.to_json().items() if key != "command")
    return printable(action.command + "".join(arguments))


def move_label(move: Action, state: State) -> str:
    """A legal move, with the names of what it points at."""
    names = []
    for attribute, argument in move.arguments.items():
        value = getattr(move, attribute)
        if argument.key == "handIdx":
            names.append(state.active.hand[value].type.name)
        elif type(value) is tuple and (unit := state.at(value)):
            names.append(unit.type.name)
        elif argument.key == "option" and state.choice:
            names.append(describe_option(state, state.choice.player, state.choice.options[value])["name"])
    return command_text(move) + (f"  ({printable(' -> '.join(names))})" if names else "")


def event_text(event: dict[str, Json], names_by_id: dict[str, str]) -> str:
    named = {key: names_by_id.get(event[key], "a card") for key in ("source", "target") if key in event}
    return _sentence(event).format_map(event | named)


def _sentence(event: dict[str, Json]) -> str:
    if event["event"] == "used":
        return "{name} is used on row {row}" if "row" in event else "{name} uses its ability on {target}"
    if event["event"] == "gameEnded" and event["player"] is None:
        return "the game ends in a draw"
    return _SENTENCES[event["event"]]
