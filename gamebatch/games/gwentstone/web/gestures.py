"""What a person can do on the board, and the move that each gesture stands for.

A spot is "hand:PLAYER:INDEX", "card:X:Y", "hero:PLAYER", "row:X" or "option:INDEX".
"""

from collections.abc import Iterator
from typing import NamedTuple

from gamebatch.documents.text import Json
from gamebatch.games.gwentstone.core.commands.base import AnyMove, occupied, shared
from gamebatch.games.gwentstone.core.commands.spells import CastSpell, CastSpellOnMinion, CastSpellOnRow
from gamebatch.games.gwentstone.core.effects.machine import describe_option
from gamebatch.games.gwentstone.core.pieces import Card
from gamebatch.games.gwentstone.core.rules import ROWS
from gamebatch.games.gwentstone.core.state import State, opponent_of
from gamebatch.games.gwentstone.presenting.sentences import command_text

_WITH_GESTURES = {
    *("placeCard", "useEnvironmentCard", "castSpell", "castSpellOnMinion", "castSpellOnRow"),
    *("cardUsesAttack", "useAttackHero", "cardUsesAbility", "useHeroAbility", "choose", "endPlayerTurn"),
}


class Action(NamedTuple):
    """One thing to do with the card at `source`, or with no source, a button."""

    name: str
    label: str
    source: str
    # The move for each spot that it can be aimed at, legal or not. One that is aimed at nothing has only "".
    moves: dict[str, AnyMove]
    # The row that a card with no aim is dropped on, or "" for anywhere on the table.
    lands_on: str = ""
    # Whether it is the wrong thing to do with this card, which only a test would try.
    is_mistake: bool = False


def offers(state: State, legal: list[AnyMove], with_mistakes: bool) -> list[Json]:
    """What the page needs to offer every action, and to light its legal targets."""
    offered = []
    for action in actions(state, legal):
        if with_mistakes or not action.is_mistake:
            targets = [spot for spot, move in action.moves.items() if move.refusal(state) is None]
            about = {"action": action.name, "label": action.label, "from": action.source}
            aims = {"aims": list(action.moves), "legal": targets, "landsOn": action.lands_on}
            offered.append(about | aims | {"isMistake": action.is_mistake})
    return offered


def move_for(state: State, legal: list[AnyMove], name: str, source: str, target: str) -> AnyMove | None:
    for action in actions(state, legal):
        if (action.name, action.source) == (name, source):
            return action.moves.get(target)
    return None


def actions(state: State, legal: list[AnyMove]) -> Iterator[Action]:
    """Those of the player to move. A command that the game has turned off is left out."""
    every = (*_options(state), *_from_hand(state), *_on_table(state), *_buttons(state, legal))
    return (action for action in every if action.moves)


def _moves(state: State, command: str, arguments: dict[str, tuple[Json, ...]]) -> dict[str, AnyMove]:
    cls = state.ruleset.moves.get(command)
    return {spot: shared(cls, *values) for spot, values in arguments.items()} if cls else {}


def _at_cards(state: State, *first: Json) -> dict[str, tuple[Json, ...]]:
    return {f"card:{x}:{y}": (*first, (x, y)) for x, y in occupied(state)}


def _at_rows(*first: Json) -> dict[str, tuple[Json, ...]]:
    return {f"row:{x}": (*first, x) for x in range(ROWS)}


def _options(state: State) -> Iterator[Action]:
    if state.choice:
        for index, option in enumerate(state.choice.options):
            about = describe_option(state, state.choice.player, option)
            moves = _moves(state, "choose", {_spot_of(about, state.choice.player): (index,)})
            yield Action("choose", str(about["name"]), f"option:{index}", moves)


def _spot_of(option: dict[str, Json], player: int) -> str:
    if "handIdx" in option:
        return f"hand:{player}:{option['handIdx']}"
    if "x" in option:
        return f"card:{option['x']}:{option['y']}"
    return f"hero:{option['playerIdx']}" if "playerIdx" in option else ""


def _from_hand(state: State) -> Iterator[Action]:
    # During the other player's choice, this hand is not the chooser's to see.
    if state.current_player != state.turn:
        return
    for index, card in enumerate(state.active.hand):
        source, usual = f"hand:{state.turn}:{index}", _command_for(card)
        home = f"row:{card.type.home_rows[state.turn]}" if card.type.is_minion else ""
        ways: dict[str, tuple[str, dict[str, tuple[Json, ...]]]] = {
            "placeCard": ("Place", {"": (index,)}),
            "useEnvironmentCard": ("Use on a row", _at_rows(index)),
            "castSpell": ("Set" if card.type.kind == "secret" else "Cast", {"": (index,)}),
            "castSpellOnMinion": ("Cast at a minion", _at_cards(state, index)),
            "castSpellOnRow": ("Cast at a row", _at_rows(index)),
        }
        for command, (label, arguments) in ways.items():
            if command == usual or state.ruleset.is_rich or not command.startswith("cast"):
                yield Action(
                    command, label, source, _moves(state, command, arguments), home, command != usual
                )


def _command_for(card: Card) -> str:
    if card.type.is_minion:
        return "placeCard"
    if card.type.kind == "environment":
        return "useEnvironmentCard"
    return next(
        cls.command for cls in (CastSpellOnMinion, CastSpellOnRow, CastSpell) if card.type.aim in cls.aims
    )


def _on_table(state: State) -> Iterator[Action]:
    for x, y in occupied(state):
        minion, source = state.rows[x][y], f"card:{x}:{y}"
        is_enemy = minion.owner != state.turn
        attacks = _moves(state, "cardUsesAttack", _at_cards(state, (x, y)))
        attacks |= _moves(state, "useAttackHero", {f"hero:{opponent_of(state.turn)}": ((x, y),)})
        yield Action("attack", "Attack", source, attacks, is_mistake=is_enemy)
        abilities = _moves(state, "cardUsesAbility", _at_cards(state, (x, y)))
        yield Action(
            "ability", "Use ability", source, abilities, is_mistake=is_enemy or not minion.type.has_ability
        )
    yield Action("ability", "Use ability", f"hero:{state.turn}", _moves(state, "useHeroAbility", _at_rows()))


def _buttons(state: State, legal: list[AnyMove]) -> Iterator[Action]:
    yield Action("endPlayerTurn", "End turn", "", _moves(state, "endPlayerTurn", {"": ()}))
    # A plug-in's moves.
    for move in legal:
        if move.command not in _WITH_GESTURES:
            yield Action(command_text(move), command_text(move), "", {"": move})
