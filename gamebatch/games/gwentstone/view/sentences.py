"""Commands and events as short sentences."""

from gamebatch.documents.text import Json, printable
from gamebatch.games.gwentstone.actions.base import Action
from gamebatch.games.gwentstone.engine.machine import describe_option
from gamebatch.games.gwentstone.engine.state import ROW_OWNERS, State
from gamebatch.games.gwentstone.view.effect_labels import keywords_text

_SENTENCES = {
    "roundStart": "round {round} starts",
    "turnStart": "player {player}'s turn starts",
    "healed": "{name} is healed by {amount}, and has {health} health",
    "silenced": "{name} is silenced",
    "keywordsChanged": "{name}'s keywords are now {keywords}",
    "moved": "{name} moves to ({x},{y})",
    "sent": "{name} goes from {origin} to player {player}'s {zone}",
    "spellCast": "player {player} casts {name}",
    "secretSet": "player {player} sets a secret",
    "revealed": "player {player}'s secret is revealed: {name}",
    "attached": "{effect} is attached to {holder}",
    "expired": "{effect} on {holder} ends",
    "effectTriggered": "{effect} triggers",
    "cancelled": "that is cancelled for {name}",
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
    "shown": "player {player} shows {name}",
    "emptyDraw": "player {player} has no card to draw",
    "redirected": "{name} becomes the target",
    "asked": "player {player} must choose",
    "chosen": "player {player} chooses {option[name]}",
}
EVENT_NAMES = (*_SENTENCES, "used")
_CANCELLED = {
    "wouldAttack": "{name}'s attack is cancelled",
    "wouldBeDamaged": "the damage to {name} is prevented",
    "wouldDie": "{name} is saved from dying",
    "wouldCast": "player {player}'s spell is cancelled",
    "wouldUse": "{name}'s ability is cancelled",
    "wouldTrigger": "a trigger of {name} is cancelled",
    "wouldDraw": "player {player} draws no card",
    "wouldDiscard": "player {player} keeps the card",
    "wouldGainMana": "player {player} gains no mana",
}
_ORIGINS = {"pool": "outside the game", "hand": "a hand", "deck": "a deck", "graveyard": "a graveyard"}
# Each has the move's arguments by their keys, and the player's hero.
_MOVES = {
    "placeCard": "Place {handIdx}",
    "cardUsesAttack": "Attack {cardAttacked} with {cardAttacker}",
    "cardUsesAbility": "Use {cardAttacker}'s ability on {cardAttacked}",
    "useAttackHero": "Attack the enemy hero with {cardAttacker}",
    "useHeroAbility": "Use {hero}'s ability on {affectedRow}",
    "useEnvironmentCard": "Use {handIdx} on {affectedRow}",
    "castSpell": "Cast {handIdx}",
    "castSpellOnMinion": "Cast {handIdx} at {cardAttacked}",
    "castSpellOnRow": "Cast {handIdx} at {affectedRow}",
    "choose": "Choose {option}",
    "endPlayerTurn": "End the turn",
}
_MOVE_WIDTH = 52


def command_text(action: Action) -> str:
    def text(value: Json) -> str:
        return f"({value['x']},{value['y']})" if type(value) is dict else str(value)

    arguments = (f" {key}={text(value)}" for key, value in action.to_json().items() if key != "command")
    return printable(action.command + "".join(arguments))


def move_label(move: Action, state: State) -> str:
    """A move in plain words, and then as it is typed."""
    names = {
        argument.key: name
        for attribute, argument in move.arguments.items()
        if (name := _name_of(argument.key, getattr(move, attribute), state))
    }
    plugged_in = (cls for plugin in state.ruleset.plugins for cls in plugin.commands)
    if move.command not in _MOVES or type(move) in plugged_in or len(names) < len(move.arguments):
        return command_text(move) + (f"  ({printable(' -> '.join(names.values()))})" if names else "")
    words = _MOVES[move.command].format(hero=state.active.hero.type.name, **names)
    if move.command == "castSpell" and state.ruleset.cards[names["handIdx"]].kind == "secret":
        words = f"Set the secret {names['handIdx']}"
    return f"{printable(words):{_MOVE_WIDTH}}  {command_text(move)}"


def _name_of(key: str, value: Json, state: State) -> str | None:
    """What an argument points at, if anything."""
    if key == "handIdx":
        return state.active.hand[value].type.name if value < len(state.active.hand) else None
    if key == "affectedRow" and value in range(len(ROW_OWNERS)):
        whose = "your" if ROW_OWNERS[value] == state.turn else "the enemy"
        return f"{whose} {'front' if value in (1, 2) else 'back'} row"
    if key == "option" and state.choice and value < len(state.choice.options):
        return str(describe_option(state, state.choice.player, state.choice.options[value])["name"])
    unit = state.at(value) if type(value) is tuple else None
    return unit.type.name if unit else None


def event_text(event: dict[str, Json], names_by_id: dict[str, str]) -> str:
    words: dict[str, str] = {
        key: names_by_id.get(event[key], "a card") for key in ("source", "target") if key in event
    }
    if "effect" in event:
        words["effect"] = f"{event['effect']}'s effect" if event["effect"] else "a buff"
        words["holder"] = _holder_text(event)
    if "origin" in event:
        words["origin"] = _ORIGINS.get(event["origin"], "the table")
    if "keywords" in event:
        words["keywords"] = keywords_text(event["keywords"])
    return _sentence(event).format_map(event | words)


def _holder_text(event: dict[str, Json]) -> str:
    if "row" in event:
        return f"row {event['row']}"
    return f"player {event['on']}" if "on" in event else str(event.get("name", "a card"))


def _sentence(event: dict[str, Json]) -> str:
    if event["event"] == "cancelled" and event["what"] in _CANCELLED:
        return _CANCELLED[event["what"]]
    if event["event"] == "changed" and event["before"] == event["after"]:
        return "{name}'s {stat} stays at {after}"
    if event["event"] == "keywordsChanged" and not event["keywords"]:
        return "{name} has no keywords now"
    if event["event"] == "spellCast":
        aim = " at {target}" if "target" in event else " at row {row}" if "row" in event else ""
        return _SENTENCES["spellCast"] + aim
    if event["event"] == "used":
        return "{name} is used on row {row}" if "row" in event else "{name} uses its ability on {target}"
    if event["event"] == "gameEnded" and event["player"] is None:
        return "the game ends in a draw"
    return _SENTENCES[event["event"]]
