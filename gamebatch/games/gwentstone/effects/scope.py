"""What an effect may refer to: the named groups, and the names that are bound at one place in a card.

A group is always in table order: row 0 first, left to right.
"""

from collections.abc import Callable, Collection, Iterable
from copy import copy
from enum import Enum
from functools import lru_cache
from typing import Any, NamedTuple

from gamebatch.documents.expressions import ExpressionError
from gamebatch.documents.report import Report
from gamebatch.documents.text import JsonPath, show, suggestion, suggestion_or_list
from gamebatch.games.gwentstone.effects.event_types import RECALLED
from gamebatch.games.gwentstone.engine.history import SPANS, recalled
from gamebatch.games.gwentstone.engine.pieces import HERO_ROW, THE_DEAD, Card, CardType, Ledger, Unit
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
    ANY_CARDS = "a card that is not in play"
    PAST = "cards of the game's history"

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
        # The last section of the rules that it needs.
        self.section = 9
        self.lastings: list[Lasting] = []
        self.recalls: set[Ledger] = set()

    def needs(self, section: int) -> None:
        self.section = max(self.section, section)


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
        # Those of the names that it reads. Inner scopes share it too.
        self.read: set[str] = set()
        # And those of cards that it has moved or played so far, which may be minions by now.
        self.moved: set[str] = set()
        # The event of the trigger that it is in, and the zone that that works from, if any.
        self.event = ""
        self.zone = ""
        self.has_row = False
        self.has_amount = False
        # The event that this effect comes before, if it does. Such an effect cannot wait for a choice.
        self.before: str | None = None
        # An aura is worked out again and again, so it must come out the same each time.
        self.is_aura = False

    def with_name(self, name: str, kind: Kind) -> "Scope":
        """Return an inner scope, in which one more name is bound."""
        inner = copy(self)
        inner.names = {**self.names, name: kind}
        return inner

    def in_zone(self, zone: str) -> "Scope":
        """Return the scope of a trigger or an aura that works off the table, where `self` is a card."""
        inner = self.apart(()).with_name("self", Kind.ANY_CARDS)
        inner.zone, inner.bound["self"] = zone, Card
        self.usage.needs(11)
        return inner

    def apart(self, units: Iterable[str]) -> "Scope":
        """Return the scope of an effect that runs later, and so knows none of these names."""
        return Scope(self.report, self.counters, self.named_cards, self.usage, units)


class Group(NamedTuple):
    select: Selector
    kind: Kind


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
    "row": Group(lambda state, frame: state.rows[frame.row][:], Kind.UNITS),
    "minions": Group(lambda state, frame: state.minions(), Kind.UNITS),
    "friendlyMinions": Group(lambda state, frame: _minions_of(state, frame.owner), Kind.UNITS),
    "enemyMinions": Group(lambda state, frame: _minions_of(state, opponent_of(frame.owner)), Kind.UNITS),
    "enemies": Group(_enemies, Kind.UNITS),
    "neighbours": Group(_neighbours, Kind.UNITS),
    "heroes": Group(lambda state, frame: [player.hero for player in state.players], Kind.UNITS),
    "ownHero": Group(lambda state, frame: [state.player(frame.owner).hero], Kind.UNITS),
    "enemyHero": Group(lambda state, frame: [state.player(opponent_of(frame.owner)).hero], Kind.UNITS),
    "hand": Group(lambda state, frame: state.player(frame.owner).hand[:], Kind.CARDS),
    "enemyHand": Group(lambda state, frame: state.player(opponent_of(frame.owner)).hand[:], Kind.ENEMY_CARDS),
    "otherHeroes": Group(_other_heroes, Kind.HEROES),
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
    "deck": Group(_zone("deck", of_opponent=False), Kind.DECK_CARDS),
    "enemyDeck": Group(_zone("deck", of_opponent=True), Kind.DECK_CARDS),
    "graveyard": Group(_zone("graveyard", of_opponent=False), Kind.BURIED_CARDS),
    "enemyGraveyard": Group(_zone("graveyard", of_opponent=True), Kind.BURIED_CARDS),
    "allCards": Group(lambda state, frame: pool_of(state.ruleset)[:], Kind.POOL_CARDS),
    "otherFriendlyMinions": Group(
        lambda state, frame: [unit for unit in _minions_of(state, frame.owner) if unit is not frame.unit],
        Kind.UNITS,
    ),
    "otherMinions": Group(
        lambda state, frame: [unit for unit in state.minions() if unit is not frame.unit], Kind.UNITS
    ),
}


def _the_dead(of_opponent: bool) -> Selector:
    def select(state: State, frame: Frame) -> list[Card]:
        fallen = set(state.fallen)
        return [card for card in _zone("graveyard", of_opponent)(state, frame) if card in fallen]

    return select


THE_DEAD_GROUPS = {
    "deadMinions": Group(_the_dead(of_opponent=False), Kind.BURIED_CARDS),
    "enemyDeadMinions": Group(_the_dead(of_opponent=True), Kind.BURIED_CARDS),
}
RICH_GROUPS |= THE_DEAD_GROUPS
GROUPS |= RICH_GROUPS
_WHOSE = ("you", "opponent", "either")


def history_parts(name: str) -> tuple[str, str, str] | None:
    """Whose history a name such as "you.played.thisTurn" is, of which event and over which span."""
    match name.split("."):
        case [whose, event, span] if whose in _WHOSE and event in RECALLED and span in SPANS:
            return whose, event, span
    return None


def is_group(name: str) -> bool:
    """Whether it is meant as a group, and not as the name of a card."""
    return name in GROUPS or name.startswith(tuple(f"{whose}." for whose in _WHOSE))


def find_group(name: str, scope: Scope) -> tuple[Selector, Kind]:
    """Return the selector for a bound name or a group, and what it holds. Raises ExpressionError."""
    if name in scope.names:
        scope.read.add(name)
        return _bound(name, scope.names[name]), scope.names[name]
    if name == "row" and not scope.has_row:
        raise ExpressionError(
            '"row" is known only to an ability that is aimed at a row, or an effect attached to one'
        )
    if name in THE_DEAD_GROUPS:
        scope.usage.recalls.add(THE_DEAD)
    if name in GROUPS:
        scope.usage.needs(11 if name in THE_DEAD_GROUPS else 10 if name in RICH_GROUPS else 9)
        return GROUPS[name].select, GROUPS[name].kind
    if is_group(name):
        return _history(name, scope), Kind.PAST
    raise ExpressionError(f"unknown selector {show(name)}{suggestion_or_list(name, [*scope.names, *GROUPS])}")


def _history(name: str, scope: Scope) -> Selector:
    """It gives one `Past` for all the times that a thing has happened."""
    if not (parts := history_parts(name)):
        whose = name.partition(".")[0]
        hint = suggestion(name, [f"{whose}.{event}.{span}" for event in RECALLED for span in SPANS])
        form = f"; write {whose}.EVENT.thisTurn or {whose}.EVENT.thisGame, with one of {', '.join(RECALLED)}"
        raise ExpressionError(f"unknown history {show(name)}{hint or form}")
    whose, event, span = parts
    scope.usage.needs(11)
    scope.usage.recalls |= {(event, player, span) for player in ((0,) if whose == "either" else (1, 2))}
    players = {owner: {"you": owner, "opponent": opponent_of(owner)}.get(whose, 0) for owner in (1, 2)}
    return lambda state, frame: recalled(state, (event, players[frame.owner], span))


def _bound(name: str, kind: Kind) -> Selector:
    if name == "self" and kind is Kind.UNITS:
        return lambda state, frame: [frame.unit] if frame.unit else []
    if name == "it":
        return lambda state, frame: [frame.it]
    return lambda state, frame: frame.names.get(name, [])
