"""What can happen in a game from decks, given its cards and its house rules."""

from collections.abc import Iterator, Mapping
from functools import lru_cache

from gamebatch.documents.text import Json
from gamebatch.games.gwentstone.actions.base import Move
from gamebatch.games.gwentstone.actions.choices import Choose
from gamebatch.games.gwentstone.cards.pack_finding import shipped_pack
from gamebatch.games.gwentstone.engine.pieces import CardType
from gamebatch.games.gwentstone.engine.rules import CANNOT_ATTACK, TANK, UNTARGETABLE
from gamebatch.games.gwentstone.engine.ruleset import Ruleset
from gamebatch.games.gwentstone.scenarios.export import is_for_other_engines

_CASTS = {"Minion": "castSpellOnMinion", "Row": "castSpellOnRow"}
# The trait that each of these checks needs of some card. "{move}" stands for the move that makes the check.
_NEEDS = {
    **dict.fromkeys(("5.2.3", "5.3.1", "5.4.1"), "freeze"),
    **dict.fromkeys(("5.2.4", "5.3.5", "5.4.3"), TANK),
    "5.1.1": "environment",
    "5.3.3": "{move} friendly",
    "5.3.4": "{move} enemy",
    "5.5.3": "{move} enemy",
    "5.5.4": "{move} friendly",
    "5.6.4": "needsMirrorRoom",
    "5.8.2": "{move} misaimed",
    "5.8.3": "{move}",
    "5.8.4": "{move} enemy",
    "5.8.5": "{move} friendly",
    "5.9.1": "cast",
    "5.9.2": UNTARGETABLE,
    "5.9.3": CANNOT_ATTACK,
}


def move_for(card: CardType) -> str | None:
    """The command that uses a card's ability, or casts it."""
    if card.kind in ("spell", "secret"):
        return next((command for aim, command in _CASTS.items() if card.aim.endswith(aim)), "castSpell")
    uses = {"minion": "cardUsesAbility", "hero": "useHeroAbility", "environment": "useEnvironmentCard"}
    return uses[card.kind] if card.has_ability else None


class Reachable:
    def __init__(self, ruleset: Ruleset) -> None:
        self.commands = {
            name: cls for name, cls in ruleset.commands.items() if is_for_other_engines(name, ruleset)
        }
        self.asks = Choose.command in self.commands
        self.moves = {name: cls for name, cls in self.commands.items() if issubclass(cls, Move)}
        playable = ruleset.playable_cards()
        self.dealt = [card for card in playable if not card.is_token]
        named = {word for card in self.dealt for word in _words(card.record)}
        # A token comes into play only through a card that names it.
        self.cards = [
            card for card in playable if not card.is_token or card.name in named or card.kind == "rule"
        ]
        self.traits = {trait for card in self.cards for trait in self._traits(card)}
        self.added = [card for card in playable if not _is_built_in(card, ruleset.edition)]
        # The rules of section 4 whose cards are neither replaced nor left without their command.
        self.card_rules = {
            card.record.get("rule")
            for card in playable
            if card not in self.added and move_for(card) in self.moves
        }

    def _traits(self, card: CardType) -> Iterator[str]:
        move = move_for(card)
        yield card.kind
        yield from _words(card.record.get("keywords", []))
        for part in ("auras", "triggers", "ability") if move in self.moves else ("auras", "triggers"):
            yield from _effects(card.record.get(part))
        if card.tank:
            yield TANK
        if card.needs_mirror_room:
            yield "needsMirrorRoom"
        if move:
            yield move
            yield from (f"{move} {side}" for side in ("enemy", "friendly") if card.aim.startswith(side))
        if card.kind in ("spell", "secret"):
            yield "cast"
            yield from (f"{other} misaimed" for other in ("castSpell", *_CASTS.values()) if other != move)

    def can_fail(self, move: str, rule: str) -> bool:
        if (move, rule) == ("useAttackHero", "5.9.2"):
            # No hero has a keyword.
            return False
        return rule not in _NEEDS or _NEEDS[rule].format(move=move) in self.traits


def _is_built_in(card: CardType, edition: str) -> bool:
    """By its record, since house rules may give a built-in hero other health."""
    return any(
        card.record == usual.record for name in ("core", edition) for usual in shipped_pack(name).cards
    )


def _effects(written: Json) -> Iterator[str]:
    """The verbs that a part of a card uses, and the keywords that it gives."""
    if isinstance(written, Mapping):
        yield from _words([written.get("do"), written.get("gains")])
        written = list(written.values())
    if isinstance(written, list):
        for part in written:
            yield from _effects(part)


def _words(written: Json) -> Iterator[str]:
    if isinstance(written, str):
        yield written
    elif isinstance(written, Mapping | list):
        for part in written.values() if isinstance(written, Mapping) else written:
            yield from _words(part)


@lru_cache(maxsize=64)
def reachable(ruleset: Ruleset) -> Reachable:
    return Reachable(ruleset)
