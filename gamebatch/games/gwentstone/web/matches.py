"""Dealing a game between two visitors, and reading it back under the rules that it began with."""

from collections.abc import Sequence
from zlib import crc32

import orjson

from gamebatch.documents.document import Document, from_value
from gamebatch.documents.text import Json
from gamebatch.games.gwentstone.engine.state import State, opponent_of
from gamebatch.games.gwentstone.rules import GwentStone, GwentStoneScenario
from gamebatch.games.gwentstone.saves.reading import read_ruleset
from gamebatch.games.gwentstone.saves.writing import ruleset_json
from gamebatch.games.gwentstone.scenarios.layout import DECK_KEYS, HERO_KEYS
from gamebatch.games.gwentstone.web import gwentstone
from gamebatch.games.gwentstone.web.decks import scenario_for
from gamebatch.games.gwentstone.web.live import LiveTable
from gamebatch.kit import Options
from gamebatch.replay.deserializer import read_scenario


class MatchRules:
    def __init__(self, options: Options) -> None:
        self._options = options

    def description(self) -> Json:
        return ruleset_json(gwentstone().with_options(self._options).ruleset)

    def deal(self, decks: Sequence[Json], seed: int, starting_player: int) -> Json:
        return scenario_for(decks, seed, starting_player)

    def deal_again(self, scenario: Json, seed: int) -> Json:
        start = scenario["games"][0]["startGame"]
        decks = [
            {"hero": start[hero], "cards": scenario[deck]["decks"][0], "header": scenario}
            for hero, deck in zip(HERO_KEYS, DECK_KEYS, strict=True)
        ]
        return scenario_for(decks, seed, opponent_of(start["startingPlayer"]))

    def read(self, description: Json, scenario: Document) -> GwentStoneScenario:
        ruleset = read_ruleset(from_value(scenario.name, description), self._options.plugins)
        return read_scenario(scenario, Options(), game=gwentstone().with_ruleset(ruleset))

    def table(self, game: GwentStone) -> LiveTable:
        return LiveTable(game)

    def checksum(self, state: State) -> int:
        table = [
            [(unit.type.name, unit.attack, unit.health, unit.frozen) for unit in row] for row in state.rows
        ]
        sides = [
            (side.hero.health, side.mana, len(side.deck), [card.type.name for card in side.hand])
            for side in state.players
        ]
        return crc32(orjson.dumps([state.round, state.current_player, table, sides]))
