"""What an effect may refer to: the named groups, and the names that are bound at one place in a card.

A group is always in table order: row 0 first, left to right.
"""

from collections.abc import Callable, Collection, Iterable
from enum import Enum
from functools import lru_cache
from typing import Any, NamedTuple

from gamebatch.documents.expressions import ExpressionError
from gamebatch.documents.report import Report
from gamebatch.documents.text import JsonPath, show, suggestion_or_list
from gamebatch.games.gwentstone.engine.pieces import HERO_ROW, Card, CardType, Unit
from gamebatch.games.gwentstone.engine.programs import Lasting
from gamebatch.games.gwentstone.engine.ruleset import Ruleset
from gamebatch.games.gwentstone.engine.state import Frame, State, opponent_of

# The `Kind` that comes with a selector says what its list holds.
Selector = Callable[[State, Frame], list[Any]]


class Kind(Enum):
    """What a selection holds."""

    UNITS = "minions or heroes in play"
    CARDS = "cards in your hand"
    ENEMY_CARDS = "cards in the opponent's hand"
    HEROES = "registered heroes"
    DECK_CARDS = "cards in a deck"
    BURIED_CARDS = "cards in a graveyard"
    POOL_CARDS = "cards from outside the game"

    @property
    def type(self) -> type:
        """The class of the selection's members."""
        if self is Kind.UNITS:
            return Unit
        return CardType if self is Kind.HEROES else Card


class NamedCard(NamedTuple):
    """A card that an effect names. It is looked up once all packs are known."""

    kind: str
    name: str
    path: JsonPath


class Usage:
    """What the effects of one card turn out to use. All its scopes share it."""

    def __init__(self, card: str, rule: str) -> None:
        self.card = card
        self.rule = rule
        self.is_rich = False
        self.lastings: list[Lasting] = []


class Scope:
    """What the compiler knows at one place in an ability or a trigger."""

    def __init__(
        self,
        report: Report,
        counters: Collection[str],
        named_cards: list[NamedCard],
        usage: Usage,
        units: Iterable[str] = (),
    ) -> None:
        self.usage = usage
        self.report = report
        self.counters = counters
        self.named_cards = named_cards
        # The names bound here, such as `self` and `target`.
        self.names = dict.fromkeys(units, Kind.UNITS)
        # Every name bound anywhere in the effect. Inner scopes share it.
        self.bound: dict[str, type] = dict.fromkeys(self.names, Unit)
        self.has_row = False
        self.has_amount = False
        # The event that this effect comes before, if it does. Such an effect cannot wait for a choice.
        self.before: str | None = None
        # An aura is worked out again and again, so it must come out the same each time.
        self.is_aura = False

    def with_name(self, name: str, kind: Kind) -> "Scope":
        """Return an inner scope, in which one more name is bound."""
        inner = Scope(self.report, self.counters, self.named_cards, self.usage)
        inner.names = {**self.names, name: kind}
        inner.bound = self.bound
        inner.has_row = self.has_row
        inner.has_amount = self.has_amount
        inner.before = self.before
        inner.is_aura = self.is_aura
        return inner

    def apart(self, units: Iterable[str]) -> "Scope":
        """Return the scope of an effect that runs later, and so knows none of these names."""
        return Scope(self.report, self.counters, self.named_cards, self.usage, units)


class Group(NamedTuple):
    select: Selector
    kind: Kind
    # How rules text speaks of it.
    text: str


def _minions_of(state: State, player: int) -> list[Unit]:
    upper, lower = state.player(player).rows
    return upper + lower


def _neighbours(state: State, frame: Frame) -> list[Unit]:
    unit = frame.unit
    if unit is None or unit.row == HERO_ROW:
        return []
    if unit.present:
        return state.neighbours(unit)
    # Its own death trigger remembers who stood beside it.
    return [other for other in frame.names.get("neighbours", []) if other.present]


def _enemies(state: State, frame: Frame) -> list[Unit]:
    opponent = opponent_of(frame.owner)
    return [*_minions_of(state, opponent), state.player(opponent).hero]


def _other_heroes(state: State, frame: Frame) -> list[CardType]:
    own = state.player(frame.owner).hero.type
    heroes = (card for card in state.ruleset.cards.values() if card.kind == "hero" and card is not own)
    return sorted(heroes, key=lambda card: card.name)


GROUPS = {
    "row": Group(lambda state, frame: state.rows[frame.row][:], Kind.UNITS, "each minion in the row"),
    "minions": Group(lambda state, frame: state.minions(), Kind.UNITS, "each minion"),
    "friendlyMinions": Group(
        lambda state, frame: _minions_of(state, frame.owner), Kind.UNITS, "each friendly minion"
    ),
    "enemyMinions": Group(
        lambda state, frame: _minions_of(state, opponent_of(frame.owner)), Kind.UNITS, "each enemy minion"
    ),
    "enemies": Group(_enemies, Kind.UNITS, "each enemy"),
    "neighbours": Group(_neighbours, Kind.UNITS, "each neighbour"),
    "heroes": Group(lambda state, frame: [player.hero for player in state.players], Kind.UNITS, "each hero"),
    "ownHero": Group(lambda state, frame: [state.player(frame.owner).hero], Kind.UNITS, "your hero"),
    "enemyHero": Group(
        lambda state, frame: [state.player(opponent_of(frame.owner)).hero], Kind.UNITS, "the enemy hero"
    ),
    "hand": Group(
        lambda state, frame: state.player(frame.owner).hand[:], Kind.CARDS, "each card in your hand"
    ),
    "enemyHand": Group(
        lambda state, frame: state.player(opponent_of(frame.owner)).hand[:],
        Kind.ENEMY_CARDS,
        "each card in the opponent's hand",
    ),
    "otherHeroes": Group(_other_heroes, Kind.HEROES, "each different registered hero"),
}


@lru_cache(maxsize=16)
def pool_of(ruleset: Ruleset) -> list[Card]:
    """One of each card that a deck may hold, by name. They are in no zone, and serve only to be copied."""
    kept = (card for card in ruleset.playable_cards() if card.kind != "hero" and not card.is_token)
    return [Card("", card, card.defaults) for card in sorted(kept, key=lambda card: card.name)]


def _zone(name: str, of_opponent: bool) -> Selector:
    if of_opponent:
        return lambda state, frame: list(getattr(state.player(opponent_of(frame.owner)), name))
    return lambda state, frame: list(getattr(state.player(frame.owner), name))


# A pack may also use these names for its own, since older packs could.
RICH_GROUPS = {
    "deck": Group(_zone("deck", of_opponent=False), Kind.DECK_CARDS, "each card in your deck"),
    "enemyDeck": Group(_zone("deck", of_opponent=True), Kind.DECK_CARDS, "each card in the opponent's deck"),
    "graveyard": Group(
        _zone("graveyard", of_opponent=False), Kind.BURIED_CARDS, "each card in your graveyard"
    ),
    "enemyGraveyard": Group(
        _zone("graveyard", of_opponent=True), Kind.BURIED_CARDS, "each card in the opponent's graveyard"
    ),
    "allCards": Group(
        lambda state, frame: pool_of(state.ruleset)[:], Kind.POOL_CARDS, "each card from outside the game"
    ),
    "otherFriendlyMinions": Group(
        lambda state, frame: [unit for unit in _minions_of(state, frame.owner) if unit is not frame.unit],
        Kind.UNITS,
        "each other friendly minion",
    ),
    "otherMinions": Group(
        lambda state, frame: [unit for unit in state.minions() if unit is not frame.unit],
        Kind.UNITS,
        "each other minion",
    ),
}
GROUPS |= RICH_GROUPS


def find_group(name: str, scope: Scope) -> tuple[Selector, Kind]:
    """Return the selector for a bound name or a group, and what it holds. Raises ExpressionError."""
    if name in scope.names:
        return _bound(name), scope.names[name]
    if name == "row" and not scope.has_row:
        raise ExpressionError(
            '"row" is known only to an ability that is aimed at a row, or an effect attached to one'
        )
    if name in GROUPS:
        scope.usage.is_rich |= name in RICH_GROUPS
        return GROUPS[name].select, GROUPS[name].kind
    raise ExpressionError(f"unknown selector {show(name)}{suggestion_or_list(name, [*scope.names, *GROUPS])}")


def _bound(name: str) -> Selector:
    if name == "self":
        return lambda state, frame: [frame.unit] if frame.unit else []
    if name == "it":
        return lambda state, frame: [frame.it]
    return lambda state, frame: frame.names.get(name, [])
