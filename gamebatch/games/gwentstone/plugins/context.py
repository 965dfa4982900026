"""What a plug-in can see and do: read-only pieces, and the verbs of the effect language."""

from collections.abc import Iterable
from operator import index
from typing import Any

from gamebatch.documents.expressions import saturate
from gamebatch.documents.text import suggestion
from gamebatch.games.gwentstone.core.effects import verbs
from gamebatch.games.gwentstone.core.effects.scope import GROUPS
from gamebatch.games.gwentstone.core.effects.words import SIDE, STAT, Verb
from gamebatch.games.gwentstone.core.pieces import HERO_ROW, Card, Unit
from gamebatch.games.gwentstone.core.rules import ROWS
from gamebatch.games.gwentstone.core.ruleset import CardType
from gamebatch.games.gwentstone.core.shuffle import pick_below
from gamebatch.games.gwentstone.core.state import Frame, Player, State, opponent_of


class Piece:
    """A minion, a hero or a card in hand, as it was when it was looked up."""

    __slots__ = (
        "_item",
        "attack",
        "counters",
        "frozen",
        "health",
        "mana",
        "name",
        "owner",
        "position",
        "spent",
        "tank",
    )

    def __init__(self, item: Unit | Card, owner: int, state: State) -> None:
        unit = item if isinstance(item, Unit) else Unit(item, owner, HERO_ROW, -1)
        self._item = item
        self.name = unit.type.name
        self.owner = unit.owner
        self.mana = unit.card.mana
        self.attack = unit.attack
        self.health = unit.health
        self.tank = unit.type.tank
        self.frozen = unit.frozen
        self.spent = unit.spent
        self.counters = dict(unit.counters)
        self.position = state.position_of(unit) if unit.present and unit.row != HERO_ROW else None

    def __setattr__(self, name: str, value: object) -> None:
        if hasattr(self, name):
            raise AttributeError("a piece is read-only; change the game through its verbs")
        object.__setattr__(self, name, value)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Piece) and self._item is other._item

    def __hash__(self) -> int:
        return id(self._item)


Pieces = Piece | Iterable[Piece] | None


class Context:
    """The game, from the side of the player whose move or card this is."""

    def __init__(self, state: State, frame: Frame, may_change: bool) -> None:
        self._state = state
        self._frame = frame
        self._may_change = may_change

    @property
    def player(self) -> int:
        return self._frame.owner

    @property
    def round(self) -> int:
        return self._state.round

    @property
    def this(self) -> Piece | None:
        """The minion or hero whose ability or trigger this is."""
        return self._piece(self._frame.unit)

    def mana_of(self, player: str = "you") -> int:
        return self._side(player).mana

    def at(self, position: tuple[int, int]) -> Piece | None:
        return self._piece(self._state.at(position)) if min(position) >= 0 else None

    def row(self, x: int) -> list[Piece]:
        return [Piece(unit, unit.owner, self._state) for unit in self._state.rows[range(ROWS).index(x)]]

    def select(self, group: str) -> list[Piece]:
        """A group of the effect language, such as "enemyMinions" or "hand"; in a trigger, also "source"."""
        known = [name for name in GROUPS if name not in ("row", "otherHeroes")] + list(self._frame.names)
        _require(group, known, "group")
        items = (
            GROUPS[group].select(self._state, self._frame) if group in GROUPS else self._frame.names[group]
        )
        holder = opponent_of(self.player) if group == "enemyHand" else self.player
        return [Piece(item, holder, self._state) for item in items]

    def random(self, below: int) -> int:
        """A number from 0 up to `below`, not included, from the game's seed."""
        self._require_change()
        if not 0 < index(below) < 2**31:
            raise ValueError("random takes a number from 1 to 2147483647")
        self._state.generator, pick = pick_below(self._state.generator, below)
        return pick

    def damage(self, target: Pieces, amount: int) -> None:
        self._do(verbs.Damage(), _items(target, Unit), _number(amount))

    def modify(self, target: Pieces, stat: str, amount: int) -> None:
        self._do(verbs.Modify(), _items(target, Unit), _stat(stat), _number(amount))

    def set(self, target: Pieces, stat: str, amount: int) -> None:
        self._do(verbs.Set(), _items(target, Unit), _stat(stat), _number(amount))

    def swap(self, target: Piece, stat: str, other: Piece, other_stat: str) -> None:
        self._do(verbs.Swap(), _items(target, Unit), _stat(stat), _items(other, Unit), _stat(other_stat))

    def destroy(self, target: Pieces) -> None:
        self._do(verbs.Destroy(), _items(target, Unit))

    def freeze(self, target: Pieces) -> None:
        self._do(verbs.Freeze(), _items(target, Unit))

    def steal(self, target: Pieces) -> None:
        self._do(verbs.Steal(), _items(target, Unit))

    def ready(self, target: Pieces) -> None:
        self._do(verbs.Ready(), _items(target, Unit))

    def counter(self, target: Pieces, type: str, amount: int) -> None:
        self._do(
            verbs.Counter(),
            _items(target, Unit),
            _require(type, self._state.ruleset.counters, "counter"),
            _number(amount),
        )

    def summon(self, card: str, amount: int = 1, player: str = "you") -> None:
        self._do(verbs.Summon(), self._card_type(card, "minion"), _number(amount), self._side(player))

    def play(self, card: Pieces) -> None:
        self._do(verbs.Play(), _items(card, Card))

    def discard(self, card: Pieces) -> None:
        self._do(verbs.Discard(), _items(card, Card))

    def draw(self, amount: int = 1, player: str = "you") -> None:
        self._do(verbs.Draw(), _number(amount), self._side(player))

    def mana(self, amount: int, player: str = "you") -> None:
        self._do(verbs.Mana(), _number(amount), self._side(player))

    def become(self, hero: str, player: str = "you") -> None:
        self._do(verbs.Become(), [self._card_type(hero, "hero")], self._side(player))

    def _do(self, verb: Verb, *arguments: object) -> None:
        self._require_change()
        verb.perform(self._state, self._frame, *arguments)

    def _require_change(self) -> None:
        if not self._may_change:
            raise RuntimeError("checks and queries cannot change the game")

    def _piece(self, unit: Unit | None) -> Piece | None:
        return Piece(unit, unit.owner, self._state) if unit else None

    def _side(self, player: str) -> Player:
        yours = _require(player, SIDE.spellings.values(), "player") == "you"
        return self._state.player(self.player if yours else opponent_of(self.player))

    def _card_type(self, name: str, kind: str) -> CardType:
        cards = self._state.ruleset.cards
        return cards[_require(name, [card.name for card in cards.values() if card.kind == kind], kind)]


def _require(word: str, known: Iterable[str], noun: str) -> str:
    if word not in known:
        raise ValueError(f"unknown {noun} {word!r}{suggestion(str(word), known)}")
    return word


def _stat(name: str) -> str:
    return _require(name, STAT.spellings.values(), "stat")


def _number(amount: int) -> int:
    return saturate(int(index(amount)))


def _items(pieces: Pieces, wanted: type) -> list[Any]:
    items = [
        getattr(piece, "_item", None) for piece in ([pieces] if isinstance(pieces, Piece) else pieces or ())
    ]
    if not all(isinstance(item, wanted) for item in items):
        raise TypeError(f"this verb takes {'pieces in play' if wanted is Unit else 'cards in a hand'}")
    return items
