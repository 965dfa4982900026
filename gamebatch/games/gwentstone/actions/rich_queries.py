"""The queries for graveyards, modifiers and attached effects. Only a game with such cards has them."""

from gamebatch.documents.text import Json
from gamebatch.games.gwentstone.actions import queries
from gamebatch.games.gwentstone.actions.arguments import PlayerIndex, X, Y
from gamebatch.games.gwentstone.actions.base import Query
from gamebatch.games.gwentstone.engine.pieces import HERO_ROW, Attachment, Unit
from gamebatch.games.gwentstone.engine.programs import Modifier
from gamebatch.games.gwentstone.engine.rules import NO_CARD_ON_TABLE, TANK
from gamebatch.games.gwentstone.engine.state import State


def keywords_of(unit: Unit) -> list[str]:
    """The keywords that a unit has now."""
    return sorted((unit.keywords | {TANK}) if unit.tank else unit.keywords)


def _describe_modifier(modifier: Modifier) -> dict[str, Json]:
    changes = {
        "attack": modifier.attack,
        "health": modifier.health,
        "cost": modifier.cost,
        "gains": sorted(modifier.gains),
        "loses": sorted(modifier.loses),
    }
    return {key: change for key, change in changes.items() if change}


def _describe(attached: Attachment) -> dict[str, Json]:
    """An attached effect as both players know it."""
    if attached.secret:
        return {"secret": True, "owner": attached.owner}
    described: dict[str, Json] = {"card": attached.lasting.card or None, "owner": attached.owner}
    if attached.modifier:
        described |= _describe_modifier(attached.modifier)
    if attached.lasting.until:
        described |= {"until": attached.lasting.written.get("until"), "times": attached.times}
    return described


def _holder(state: State, attached: Attachment) -> dict[str, Json] | None:
    """Where an effect is, or None if it is on a card that is not in play."""
    if attached.card is None:
        return {"row": attached.row} if attached.row >= 0 else {"playerIdx": attached.player}
    unit = state.unit_of(attached.card)
    if unit is None:
        return None
    if unit.row == HERO_ROW:
        return {"hero": unit.owner}
    return dict(zip("xy", state.position_of(unit), strict=True))


class GetPlayerGraveyard(queries.PublicQuery):
    """Show a player's graveyard, the oldest card first."""

    command = "getPlayerGraveyard"
    rule = "6.11"
    player: PlayerIndex

    def answer(self, state: State) -> Json:
        return [card.json for card in state.player(self.player).graveyard]


class GetMinionDetails(queries.PublicQuery):
    """Show a minion's base stats, what modifiers add to them, its keywords and its attached effects."""

    command = "getMinionDetails"
    rule = "6.12"
    x: X
    y: Y

    def answer(self, state: State) -> Json:
        minion = state.at((self.x, self.y))
        if minion is None:
            return NO_CARD_ON_TABLE.message
        return {
            "name": minion.type.name,
            "attackDamage": minion.attack,
            "health": minion.health,
            "base": {"attack": minion.base("attack"), "health": minion.base("health")},
            "modifiers": {"attack": minion.marks.attack_bonus, "health": minion.marks.health_bonus},
            "keywords": keywords_of(minion),
            "tags": sorted(minion.type.tags),
            "silenced": minion.type.is_silenced,
            "attacks": minion.marks.attacks,
            "effects": [_describe(attached) for attached in state.attached if attached.card is minion.card],
        }


class GetAttachedEffects(queries.PublicQuery):
    """Show the effects on players, rows, heroes and minions, the oldest first. Secrets are not named."""

    command = "getAttachedEffects"
    rule = "6.13"

    def answer(self, state: State) -> Json:
        held = ((attached, _holder(state, attached)) for attached in state.attached)
        return [_describe(attached) | {"on": holder} for attached, holder in held if holder]


class GetPlayerSecrets(Query):
    """Show the secrets that a player has set, the oldest first."""

    command = "getPlayerSecrets"
    rule = "6.14"
    player: PlayerIndex

    def answer(self, state: State) -> Json:
        return [each.secret.json for each in state.attached if each.secret and each.owner == self.player]

    def seen_by(self, state: State) -> list[int]:
        return [self.player]


class GetCostsInHand(Query):
    """Show what each card in a player's hand costs now."""

    command = "getCostsInHand"
    rule = "6.15"
    player: PlayerIndex

    def answer(self, state: State) -> Json:
        return [state.cost(card) for card in state.player(self.player).hand]

    def seen_by(self, state: State) -> list[int]:
        return [self.player]
