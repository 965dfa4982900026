"""The queries that check what a person clicked on.

A subject is "card:X:Y" or "hero:PLAYER", either perhaps with ":KEY" for one of its numbers, or else a query's
name, with ":PLAYER" if it takes one.
"""

import re

from gamebatch.documents.errors import file_error
from gamebatch.documents.text import Json, show
from gamebatch.games.gwentstone.engine.ruleset import Ruleset
from gamebatch.games.gwentstone.engine.state import State

_CARD = re.compile(r"card:([0-3]):([0-9]{1,3})(?::(mana|attackDamage|health))?")
_HERO = re.compile(r"hero:([12])(?::(mana|health))?")
_OF_GAME = {
    "getCardsOnTable": "Table",
    "getFrozenCardsOnTable": "Frozen cards",
    "getPlayerTurn": "Turn",
    "getAttachedEffects": "Effects",
    "getChoice": "Choice",
    "getTotalGamesPlayed": "Games played",
}
_OF_PLAYER = {
    "getPlayerMana": "Mana",
    "getCardsInHand": "Hand",
    "getPlayerDeck": "Deck",
    "getEnvironmentCardsInHand": "Environment cards",
    "getPlayerGraveyard": "Graveyard",
    "getPlayerSecrets": "Secrets",
    "getCostsInHand": "Costs",
}
_WINS = ("getPlayerOneWins", "getPlayerTwoWins")


def subjects(ruleset: Ruleset) -> list[dict[str, str]]:
    """Those that get a button, with their labels: the game's, then each player's."""
    groups = [{name: label for name, label in _OF_GAME.items() if name in ruleset.commands}]
    for player, wins in enumerate(_WINS, 1):
        own = {f"{name}:{player}": label for name, label in _OF_PLAYER.items() if name in ruleset.commands}
        groups.append(own | ({wins: "Wins"} if wins in ruleset.commands else {}))
    return groups


def queries_for(subject: str, state: State) -> list[Json]:
    if found := _CARD.fullmatch(subject):
        x, y, key = int(found[1]), int(found[2]), found[3]
        keys = (key,) if key else ("attackDamage", "health", "counters")
        queries = [_expecting(state, "getCardAtPosition", (x, y), ("name", *keys))]
        minion = state.at((x, y))
        # No other query tells that a minion is frozen.
        if minion and minion.frozen and not key and "getFrozenCardsOnTable" in state.ruleset.commands:
            queries.append(_expecting(state, "getFrozenCardsOnTable"))
        return queries
    if found := _HERO.fullmatch(subject):
        shown = (found[2],) if found[2] else ("health", "counters")
        return [_expecting(state, "getPlayerHero", (int(found[1]),), shown)]
    if not any(subject in group for group in subjects(state.ruleset)):
        raise file_error("expect", f"this game has no query for {show(subject)}")
    command, *player = subject.split(":")
    return [_expecting(state, command, tuple(map(int, player)))]


def _expecting(state: State, command: str, values: tuple[int, ...] = (), keys: tuple[str, ...] = ()) -> Json:
    """The query, expecting those keys of its card, or else its cards by name."""
    if command not in state.ruleset.commands:
        raise file_error("expect", f"{command} is turned off")
    query = state.ruleset.commands[command](*values)
    output = (query.perform(state) or {}).get("output")
    if keys and type(output) is dict:
        output = {key: output[key] for key in keys if key in output}
    else:
        output = _by_name(output)
    return query.to_json() | {"expect": {"output": output}}


def _by_name(output: Json) -> Json:
    if isinstance(output, list | tuple):
        return list(map(_by_name, output))
    return output["name"] if type(output) is dict and {"name", "colors"} <= output.keys() else output
