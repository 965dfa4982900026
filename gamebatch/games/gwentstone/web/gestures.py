"""What a person can do on the board, and the move that each gesture stands for.

A spot is "hand:PLAYER:INDEX", "card:X:Y", "hero:PLAYER", "row:X" or "option:INDEX".
"""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from gamebatch.documents.text import Json, legible
from gamebatch.games.gwentstone.actions.arguments import occupied
from gamebatch.games.gwentstone.actions.base import AnyMove, Move, shared
from gamebatch.games.gwentstone.actions.choices import Choose
from gamebatch.games.gwentstone.actions.moves import (
    CardUsesAbility,
    CardUsesAttack,
    EndPlayerTurn,
    PlaceCard,
    UseAttackHero,
    UseEnvironmentCard,
    UseHeroAbility,
)
from gamebatch.games.gwentstone.actions.spells import CastSpell, CastSpellOnMinion, CastSpellOnRow
from gamebatch.games.gwentstone.engine.pieces import Card
from gamebatch.games.gwentstone.engine.rules import ROWS
from gamebatch.games.gwentstone.engine.state import State, opponent_of
from gamebatch.games.gwentstone.view.refusals import refusal_text
from gamebatch.games.gwentstone.web.options import options_of

_FROM_HAND: dict[type[Move], str] = {
    PlaceCard: "Place",
    UseEnvironmentCard: "Use on a row",
    CastSpell: "Cast",
    CastSpellOnMinion: "Cast at a minion",
    CastSpellOnRow: "Cast at a row",
}
_WITH_GESTURES = (
    *_FROM_HAND,
    *(CardUsesAttack, UseAttackHero, CardUsesAbility, UseHeroAbility, Choose, EndPlayerTurn),
)
# Spots, each with the arguments that aiming at it adds to a move.
_Aims = dict[str, tuple[Json, ...]]
_NO_AIM: _Aims = {"": ()}
_ROWS: _Aims = {f"row:{x}": (x,) for x in range(ROWS)}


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
    # For an option that is a card out of sight: its `name`, and its `facts` in words.
    card: dict[str, str] | None = None
    # Whether its button must be pressed first, since nobody would expect a plain click or drag to do it.
    needs_button: bool = False


def offers(state: State, with_mistakes: bool) -> list[Json]:
    """What the page needs to offer every action, and to light its legal targets."""
    is_choosing = state.choice and not with_mistakes
    actions = _options(state) if is_choosing else _actions(state, with_mistakes)
    return [_offer(state, action) for action in actions]


def move_for(state: State, name: str, source: str, target: str) -> AnyMove | None:
    # Most gestures are no mistakes, and those are far fewer to go through.
    for action in chain(_actions(state, with_mistakes=False), _actions(state, with_mistakes=True)):
        if (action.name, action.source) == (name, source):
            return action.moves.get(target)
    return None


def _offer(state: State, action: Action) -> Json:
    refusals = {spot: move.refusal(state) for spot, move in action.moves.items()}
    legal = [spot for spot, refusal in refusals.items() if refusal is None]
    offer: dict[str, Json] = {
        "action": action.name,
        "label": action.label,
        "from": action.source,
        "aims": list(action.moves),
        "legal": legal,
        "landsOn": action.lands_on,
        "isMistake": action.is_mistake,
    }
    if not legal:
        # An attack on the hero is refused for what the attacker lacks, whatever else is on the table.
        at_hero = refusals.get(f"hero:{opponent_of(state.turn)}")
        found = [at_hero] if at_hero else list(filter(None, refusals.values()))
        reasons = {refusal_text(refusal): refusal.rule for refusal in found}
        why = reasons.popitem() if len(reasons) == 1 else ("It has no legal target.", None)
        offer["why"], offer["rule"] = why
    if action.needs_button:
        offer["needsButton"] = True
    if action.card:
        offer["card"] = action.card
    return offer


def _actions(state: State, with_mistakes: bool) -> Iterator[Action]:
    """Those of the player to move. A command that the game has turned off is left out."""
    every = chain(
        _options(state),
        [Action("endPlayerTurn", "End turn", "", _moves(state, EndPlayerTurn, _NO_AIM))],
        _from_hand(state, with_mistakes),
        _on_table(state, with_mistakes),
        _plugged_in(state),
    )
    return (action for action in every if action.moves and (with_mistakes or not action.is_mistake))


def _moves(state: State, command: type[Move], aims: _Aims, *first: Json) -> dict[str, AnyMove]:
    cls = state.ruleset.moves.get(command.command)
    # A plug-in may take the name of a command that this game lacks.
    if cls is None or not issubclass(cls, command):
        return {}
    return {spot: shared(cls, *first, *values) for spot, values in aims.items()}


def _at_cards(state: State) -> _Aims:
    return {f"card:{x}:{y}": ((x, y),) for x, y in occupied(state)}


def _options(state: State) -> Iterator[Action]:
    for index, option in enumerate(options_of(state)):
        moves = _moves(state, Choose, {option.spot: (index,)})
        yield Action("choose", option.label, f"option:{index}", moves, card=option.card)


def _from_hand(state: State, with_mistakes: bool) -> Iterator[Action]:
    aims: dict[type[Move], _Aims] = {
        UseEnvironmentCard: _ROWS,
        CastSpellOnMinion: _at_cards(state),
        CastSpellOnRow: _ROWS,
    }
    for index, card in enumerate(state.active.hand):
        source, usual = f"hand:{state.turn}:{index}", _command_for(card)
        home = f"row:{card.type.home_rows[state.turn]}" if card.type.is_minion else ""
        for command in _FROM_HAND if with_mistakes else [usual]:
            label = "Set" if command is usual and card.type.kind == "secret" else _FROM_HAND[command]
            moves = _moves(state, command, aims.get(command, _NO_AIM), index)
            yield Action(command.command, label, source, moves, home, is_mistake=command is not usual)


def _command_for(card: Card) -> type[Move]:
    if card.type.is_minion:
        return PlaceCard
    if card.type.kind == "environment":
        return UseEnvironmentCard
    return next(cls for cls in (CastSpellOnMinion, CastSpellOnRow, CastSpell) if card.type.aim in cls.aims)


def _on_table(state: State, with_mistakes: bool) -> Iterator[Action]:
    cards, hero = _at_cards(state), f"hero:{opponent_of(state.turn)}"
    empty_places: _Aims = {
        f"row:{x}": ((x, len(row)),) for x, row in enumerate(state.rows) if len(row) < state.ruleset.row_size
    }
    for source, (place,) in cards.items():
        minion = state.minion(place)
        is_enemy = minion.owner != state.turn
        if is_enemy and not with_mistakes:
            continue
        attacks = _moves(state, CardUsesAttack, cards, place) | _moves(
            state, UseAttackHero, {hero: ()}, place
        )
        # An attack of 0 only spends the minion. A test's author may mean just that.
        is_futile = minion.attack == 0 and (minion.type.has_ability or not with_mistakes)
        label = "Attack for 0" if is_futile else "Attack"
        yield Action("attack", label, source, attacks, is_mistake=is_enemy, needs_button=is_futile)
        if minion.type.has_ability or with_mistakes:
            abilities = _moves(state, CardUsesAbility, cards, place)
            is_mistake = is_enemy or not minion.type.has_ability
            yield Action("ability", "Use ability", source, abilities, is_mistake=is_mistake)
        if with_mistakes:
            misses = _moves(state, CardUsesAttack, empty_places, place)
            yield Action("miss", "Aim at an empty place", source, misses, is_mistake=True)
    yield Action("ability", "Use ability", f"hero:{state.turn}", _moves(state, UseHeroAbility, _ROWS))


def _plugged_in(state: State) -> Iterator[Action]:
    """A plug-in's moves. One that is legal nowhere now counts as a mistake."""
    grouped: dict[tuple[str, str], dict[str, AnyMove]] = {}
    for cls in state.ruleset.moves.values():
        if not issubclass(cls, _WITH_GESTURES):
            for move in cls.candidates(state):
                label, source, aim = _as_gesture(state, move)
                grouped.setdefault((label, source), {})[aim] = move
    for (label, source), moves in grouped.items():
        is_mistake = all(move.refusal(state) for move in moves.values())
        yield Action(f"plugin {label}", label, source, moves, is_mistake=is_mistake, needs_button=True)


def _as_gesture(state: State, move: AnyMove) -> tuple[str, str, str]:
    """The card that a move names first is its source, and the next card or row its aim. The rest is said."""
    values = {argument.key: getattr(move, name) for name, argument in move.arguments.items()}
    spots = {}
    if values.get("handIdx") in range(len(state.active.hand)):
        spots["handIdx"] = f"hand:{state.turn}:{values['handIdx']}"
    for key in ("cardAttacker", "cardAttacked"):
        if type(values.get(key)) is tuple:
            spots[key] = "card:{}:{}".format(*values[key])
    if spots and values.get("affectedRow") in range(ROWS):
        spots["affectedRow"] = f"row:{values['affectedRow']}"
    pointed = list(spots)[:2]
    source, aim, *_ = *(spots[key] for key in pointed), "", ""
    said = (f"{key}={value}" for key, value in values.items() if key not in pointed)
    return legible(" ".join([move.command, *said])), source, aim
