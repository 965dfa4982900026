"""GwentStone as another engine plays it: the true game with a few changes, which are data."""

import json
from collections.abc import Sequence
from copy import deepcopy
from functools import cache, lru_cache, reduce
from operator import getitem
from typing import Any, NamedTuple

from gamebatch.documents.document import Document
from gamebatch.documents.text import JsonPath
from gamebatch.games.gwentstone.actions.base import Action, shared
from gamebatch.games.gwentstone.cards.house_rules import usual_order
from gamebatch.games.gwentstone.cards.packs import Pack
from gamebatch.games.gwentstone.engine.opening import Opening
from gamebatch.games.gwentstone.engine.pieces import Card, CardType
from gamebatch.games.gwentstone.engine.ruleset import Ruleset
from gamebatch.games.gwentstone.engine.shuffle import pick_below, seeded
from gamebatch.games.gwentstone.engine.state import State
from gamebatch.games.gwentstone.rules import GwentStoneScenario, game_of
from gamebatch.kit import Refusal, Script


class Number(NamedTuple):
    """One of the numbers that house rules set, by its name in `Settings`."""

    name: str
    value: int


class CheckMoved(NamedTuple):
    command: str
    rule: str
    # It comes straight before this one, or with `is_later` straight after it.
    beside: str
    is_later: bool


class CheckDropped(NamedTuple):
    command: str
    rule: str


class CardEdit(NamedTuple):
    """A new value, as JSON, at one place in a card's record."""

    name: str
    path: JsonPath
    value: str


class Dealing(NamedTuple):
    """One of the ways that `_dealt` knows."""

    way: str


UNSHUFFLED, ONE_GENERATOR, ONE_STARTS = map(Dealing, ("unshuffled", "one generator", "player one starts"))


def granting(scenario: GwentStoneScenario, changes: Sequence[Any]) -> GwentStoneScenario:
    """Raises ScenarioError if the changes make no sound card."""
    game = game_of(scenario)
    true, ruleset = game.ruleset, _changed(game.ruleset, tuple(changes))
    games = []
    for setup, actions in scenario.games:
        for change in changes:
            setup = _dealt(setup, change) if isinstance(change, Dealing) else setup
        if ruleset.cards != true.cards or ruleset.settings.hero_health != true.settings.hero_health:
            setup = _with_cards(setup, ruleset, ruleset.settings.hero_health - true.settings.hero_health)
        if ruleset.commands != true.commands:
            actions = [_remade(action, ruleset) for action in actions]
        games.append(Script(setup, actions))
    return scenario._replace(rules=type(game)(ruleset, game.decks, True), games=games)


@lru_cache(maxsize=64)
def _changed(true: Ruleset, changes: tuple[Any, ...]) -> Ruleset:
    cards, settings = dict(true.cards), true.settings
    commands: dict[str, Any] = dict(true.commands)
    for change in changes:
        if isinstance(change, Number):
            settings = settings._replace(**{change.name: change.value})  # type: ignore[arg-type]
        elif isinstance(change, CheckMoved):
            order = list(settings.check_order.get(change.command) or usual_order(change.command))
            order.remove(change.rule)
            order.insert(order.index(change.beside) + change.is_later, change.rule)
            settings = settings._replace(check_order={**settings.check_order, change.command: tuple(order)})
        elif isinstance(change, CheckDropped) and change.command in commands:
            commands[change.command] = _without_check(commands[change.command], change.rule)
        elif isinstance(change, CardEdit) and change.name in cards:
            cards[change.name] = _edited(cards[change.name], change, tuple(true.counters.items()))
    return Ruleset(true.edition, cards, commands, true.counters, true.packs, true.plugins, settings)


@cache
def _without_check(move: Any, rule: str) -> Any:
    def checks(self: Any, state: State) -> list[Refusal]:
        return [failed for failed in move.checks(self, state) if failed.rule != rule]

    return type(move.__name__, (move,), {"checks": checks})


def _remade(action: Action, ruleset: Ruleset) -> Action:
    cls = ruleset.commands.get(action.command, type(action))
    return action if cls is type(action) else shared(cls, *action.argument_values())


@lru_cache(maxsize=1024)
def _edited(card: CardType, edit: CardEdit, counters: tuple[tuple[str, bool], ...]) -> CardType:
    record = deepcopy(dict(card.record))
    try:
        reduce(getitem, edit.path[:-1], record)[edit.path[-1]] = json.loads(edit.value)  # type: ignore[arg-type, index]
    except (LookupError, TypeError):
        # The edit was made for another edition's card of this name.
        return card
    declared = {kind: {"preventsDamage": prevents} for kind, prevents in counters}
    pack = {"formatVersion": 1, "name": "hypothesis", "counters": declared, "cards": [record]}
    [edited] = Pack(Document("hypothesis", pack)).cards
    edited.defaults = card.defaults
    return edited


def _with_cards(setup: Opening, ruleset: Ruleset, more_health: int) -> Opening:
    def card(old: Card) -> Card:
        kind = ruleset.cards[old.type.name]
        return old if kind is old.type else Card(old.id, kind, old.stats, old.json)

    def hero(old: Card) -> Card:
        return Card(old.id, ruleset.cards[old.type.name], old.stats._replace(health=old.health + more_health))

    one, two = (list(map(card, deck)) for deck in setup.decks)
    return setup._replace(decks=(one, two), heroes=(hero(setup.heroes[0]), hero(setup.heroes[1])))


def _dealt(setup: Opening, way: Dealing) -> Opening:
    if way == ONE_STARTS:
        return setup._replace(starting_player=1)
    one, two = list(setup.decks[0]), list(setup.decks[1])
    generator = seeded(setup.seed)
    for deck in (one, two) if way == ONE_GENERATOR else ():
        for last in range(len(deck) - 1, 0, -1):
            generator, pick = pick_below(generator, last + 1)
            deck[last], deck[pick] = deck[pick], deck[last]
    return setup._replace(decks=(one, two), shuffle=False)
