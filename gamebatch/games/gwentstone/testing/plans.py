"""Games written in terms of cards and players, not indices and turns, so that they survive being cut."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from gamebatch.documents.text import Json
from gamebatch.games.gwentstone.actions.base import Action, Move
from gamebatch.games.gwentstone.actions.moves import (
    EndPlayerTurn,
)
from gamebatch.games.gwentstone.actions.open_rules import open_rule
from gamebatch.games.gwentstone.actions.queries import (
    GetCardAtPosition,
)
from gamebatch.games.gwentstone.engine.opening import GameScript, Opening, deal
from gamebatch.games.gwentstone.engine.pieces import Card, Unit
from gamebatch.games.gwentstone.engine.ruleset import Ruleset
from gamebatch.games.gwentstone.engine.shuffle import unshuffled
from gamebatch.games.gwentstone.engine.state import State
from gamebatch.games.gwentstone.scenarios.export import plain_scenario
from gamebatch.games.gwentstone.testing.checks import failing_checks
from gamebatch.kit import Script

_LONGEST_WAIT = 60


class Intent(NamedTuple):
    """A command as it was meant: by whom, on which cards, and failing which checks."""

    action: Action
    player: int
    # The id of the card that each argument points at, by attribute. A position query has it under "at".
    cards: dict[str, str]
    failing: list[str]
    # The fault is thought to need it.
    pinned: bool = False


class Plan(NamedTuple):
    # In the order they are drawn.
    decks: tuple[list[Card], ...]
    heroes: tuple[Card, Card]
    seed: int
    starting_player: int
    intents: list[Intent]

    def opening(self, ruleset: Ruleset) -> State:
        one, two = self.decks
        return deal(ruleset, Opening((one, two), self.heroes, self.seed, self.starting_player, shuffle=False))


def plans_of(ruleset: Ruleset, games: Sequence[GameScript]) -> list[Plan]:
    """A deck that several games use gives its cards the same ids in each."""
    numbers: dict[int, int] = {}
    plans = []
    for game, actions in games:
        decks = tuple(
            [card.with_id(f"{numbers.setdefault(id(written), len(numbers))}.{card.id}") for card in dealt]
            for written, dealt in zip(game.decks, game.dealt_decks(), strict=True)
        )
        plan = Plan(decks, game.heroes, game.seed, game.starting_player, [])
        state = plan.opening(ruleset)
        for action in actions:
            plan.intents.append(_intent(action, state))
            action.perform(state)
        plans.append(plan)
    return plans


def _intent(action: Action, state: State) -> Intent:
    cards = {}
    for name, argument in action.arguments.items():
        value = getattr(action, name)
        if argument.key == "handIdx" and value < len(state.active.hand):
            cards[name] = state.active.hand[value].id
        elif argument.key == "option" and value < len(options := _option_ids(state)):
            cards[name] = options[value]
        elif type(value) is tuple and (minion := state.at(value)):
            cards[name] = minion.card.id
    if isinstance(action, GetCardAtPosition) and (minion := state.at((action.x, action.y))):
        cards["at"] = minion.card.id
    return Intent(action, state.turn, cards, failing_checks(action, state))


def _option_ids(state: State) -> list[str]:
    """The cards that the pending choice offers, or nothing if its options are not distinct cards."""
    offered = (
        [item.card if isinstance(item, Unit) else item for item in state.choice.options]
        if state.choice
        else []
    )
    ids = [card.id for card in offered if isinstance(card, Card) and card.id]
    return ids if len(set(ids)) == len(offered) else []


def repaired(plans: list[Plan], ruleset: Ruleset, open_rules: bool) -> list[Plan] | None:
    """Replay the intents with new indices, ending turns where one must wait and dropping what cannot be.

    The result is None if that drops a pinned one.
    """
    wins, results = (0, 0), []
    for index, plan in enumerate(plans):
        state = plan.opening(ruleset)
        state.earlier_wins = wins
        kept = []
        for intent in plan.intents:
            actions = _way_to(intent, state, None if open_rules else index)
            if not actions and intent.pinned:
                return None
            for action in actions:
                kept.append(_intent(action, state)._replace(pinned=intent.pinned and action is actions[-1]))
                action.perform(state)
        wins = state.wins()
        results.append(plan._replace(intents=kept))
    return results


def _way_to(intent: Intent, state: State, earlier_games: int | None) -> list[Action]:
    """The command, reindexed, after the fewest ends of turn. With `earlier_games`, open rules are out."""
    end: Action = EndPlayerTurn()
    can_wait = isinstance(intent.action, Move) and intent.action != end and not state.is_over
    waits = _LONGEST_WAIT if can_wait else 0
    for waited in range(waits + 1):
        action = _reindexed(intent, state) if state.turn == intent.player or not can_wait else None
        if action and failing_checks(action, state) == intent.failing:
            is_open = earlier_games is not None and open_rule(action, state, earlier_games)
            return [] if is_open else [end] * waited + [action]
        if waited == 0:
            state = state.copy()
        end.perform(state)
    return []


def _reindexed(intent: Intent, state: State) -> Action | None:
    places: dict[str, Any] = {minion.card.id: state.position_of(minion) for minion in state.minions()}
    in_hand = {card.id: index for index, card in enumerate(state.active.hand)}
    indices = {"handIdx": in_hand, "option": {id: index for index, id in enumerate(_option_ids(state))}}
    action = intent.action
    if "at" in intent.cards:
        return type(action)(*places[intent.cards["at"]]) if intent.cards["at"] in places else None
    values = [
        indices.get(argument.key, places).get(intent.cards[name])
        if name in intent.cards
        else getattr(action, name)
        for name, argument in action.arguments.items()
    ]
    return None if None in values else type(action)(*values)


def scenario_of(plans: list[Plan], ruleset: Ruleset) -> dict[str, Json]:
    """Each deck is written in the order that its seed deals as planned, and a player's decks are one size."""
    sizes = [max(len(plan.decks[side]) for plan in plans) for side in (0, 1)]

    def games() -> Iterator[GameScript]:
        for plan in plans:
            one, two = (
                unshuffled(deck + deck[-1:] * (size - len(deck)), plan.seed)
                for deck, size in zip(plan.decks, sizes, strict=True)
            )
            opening = Opening((one, two), plan.heroes, plan.seed, plan.starting_player)
            yield Script(opening, [intent.action for intent in plan.intents])

    return plain_scenario(ruleset, list(games()))
