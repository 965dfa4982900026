"""The table before a move, with the cards that it concerns marked."""

from collections.abc import Sequence

from gamebatch.games.gwentstone.actions.base import Action
from gamebatch.games.gwentstone.engine.pieces import Card, Unit
from gamebatch.games.gwentstone.engine.state import ROW_OWNERS, Player, State
from gamebatch.kit import Event, Piece


def picture(state: State, action: Action | None, events: Sequence[Event]) -> dict[str, list[Piece]]:
    roles = _roles(state, action, events)

    def unit(unit: Unit) -> Piece:
        traits = {"tank": unit.tank, "frozen": unit.frozen, "has acted": unit.spent}
        stats = [f"{unit.attack} attack"] * unit.type.is_minion + [f"{unit.health} health"]
        details = ", ".join(stats + [trait for trait, holds in traits.items() if holds])
        return Piece(unit.type.name, details, roles.get(unit.card.id, ""))

    def held(card: Card) -> Piece:
        return Piece(card.type.name, f"costs {state.cost(card)}", roles.get(card.id, ""))

    def side(player: Player) -> dict[str, list[Piece]]:
        turn = ", to move" if player is state.active else ""
        return {
            f"player {player.number}'s hand; {len(player.deck)} more in the deck": list(
                map(held, player.hand)
            ),
            f"player {player.number}, {player.mana} mana{turn}": [unit(player.hero)],
        }

    rows = {f"row {x}, player {ROW_OWNERS[x]}'s": list(map(unit, row)) for x, row in enumerate(state.rows)}
    return side(state.player(2)) | rows | dict(reversed(side(state.player(1)).items()))


def _roles(state: State, action: Action | None, events: Sequence[Event]) -> dict[str, str]:
    """By a card's id."""
    roles = {event["card"]: "affected" for event in events if "card" in event}
    given = action.echo if action else {}
    if "affectedRow" in given:
        roles |= {minion.card.id: "aimed at" for minion in state.rows[given["affectedRow"]]}
    for key, role in (("cardAttacked", "target"), ("cardAttacker", "acts")):
        if key in given and (minion := state.at((given[key]["x"], given[key]["y"]))):
            roles[minion.card.id] = role
    if given.get("handIdx") in range(len(state.active.hand)):
        roles[state.active.hand[given["handIdx"]].id] = "played"
    heroes = {"useHeroAbility": (state.active, "acts"), "useAttackHero": (state.opponent, "target")}
    if given.get("command") in heroes:
        player, role = heroes[given["command"]]
        roles[player.hero.card.id] = role
    return roles
