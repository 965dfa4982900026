"""What a plug-in can see and do: read-only pieces, and the verbs of the effect language."""

from collections.abc import Iterable, Mapping
from operator import index
from typing import Any

from gamebatch.documents.document import copy_json
from gamebatch.documents.expressions import saturate
from gamebatch.documents.text import suggestion
from gamebatch.games.gwentstone.cards.kinds import HELD_KINDS
from gamebatch.games.gwentstone.effects import flow, player_verbs, rich_verbs, verbs
from gamebatch.games.gwentstone.effects.event_types import EVENT_TYPES
from gamebatch.games.gwentstone.effects.scope import GROUPS, THE_DEAD_GROUPS
from gamebatch.games.gwentstone.effects.words import SIDE, STAT, Verb
from gamebatch.games.gwentstone.engine import modifiers, zones
from gamebatch.games.gwentstone.engine.pieces import HERO_ROW, Card, CardType, Unit
from gamebatch.games.gwentstone.engine.rules import ROWS, TANK
from gamebatch.games.gwentstone.engine.shuffle import pick_below
from gamebatch.games.gwentstone.engine.state import Frame, Player, State, opponent_of
from gamebatch.games.gwentstone.plugins.effects import Effect


class Piece:
    """A minion, a hero or a card in another zone, as it was when it was looked up."""

    __slots__ = (
        "_item",
        "_output",
        "attack",
        "cost",
        "counters",
        "frozen",
        "health",
        "keywords",
        "kind",
        "mana",
        "name",
        "owner",
        "position",
        "spent",
        "tags",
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
        self.cost = state.cost(unit.card)
        self.kind = unit.type.kind
        self.tags = unit.type.tags
        self.keywords = unit.keywords | {TANK} if unit.tank else unit.keywords
        self.tank = unit.tank
        self._output = item.to_output() if isinstance(item, Unit) else item.json
        self.frozen = unit.frozen
        self.spent = unit.spent
        self.counters = dict(unit.counters)
        self.position = state.position_of(unit) if unit.present and unit.row != HERO_ROW else None

    def to_json(self) -> dict[str, Any]:
        """The card as the output shows it."""
        output: dict[str, Any] = copy_json(self._output)
        return output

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

    def __init__(
        self,
        state: State,
        frame: Frame,
        may_change: bool,
        effects: Mapping[str, Effect] | None = None,
        event: str | None = None,
    ) -> None:
        self._effects = effects or {}
        self._event = EVENT_TYPES[event] if event else None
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

    @property
    def amount(self) -> int:
        """The size of the event that raised this trigger, such as the damage."""
        return self._frame.amount

    def mana_of(self, player: str = "you") -> int:
        return self._side(player).mana

    def at(self, position: tuple[int, int]) -> Piece | None:
        return self._piece(self._state.at(position)) if min(position) >= 0 else None

    def row(self, x: int) -> list[Piece]:
        return [Piece(unit, unit.owner, self._state) for unit in self._state.rows[range(ROWS).index(x)]]

    def select(self, group: str) -> list[Piece]:
        """A group of the effect language, such as "enemyMinions" or "hand"; in a trigger, also "source"."""
        known = [name for name in GROUPS if name not in ("row", "otherHeroes", *THE_DEAD_GROUPS)] + list(
            self._frame.names
        )
        _require(group, known, "group")
        if group in ("graveyard", "enemyGraveyard"):
            self._require_rich(group)
        items = (
            GROUPS[group].select(self._state, self._frame) if group in GROUPS else self._frame.names[group]
        )
        holder = (
            opponent_of(self.player) if group in ("enemyHand", "enemyDeck", "enemyGraveyard") else self.player
        )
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
        self._do(flow.Steal(), _items(target, Unit))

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
        self._do(player_verbs.Summon(), self._card_type(card, "minion"), _number(amount), self._side(player))

    def play(self, card: Pieces) -> None:
        self._do(player_verbs.Play(), _items(card, Card))

    def discard(self, card: Pieces) -> None:
        self._do(player_verbs.Discard(), _items(card, Card))

    def draw(self, amount: int = 1, player: str = "you") -> None:
        self._do(player_verbs.Draw(), _number(amount), self._side(player))

    def mana(self, amount: int, player: str = "you") -> None:
        self._do(player_verbs.Mana(), _number(amount), self._side(player))

    def become(self, hero: str, player: str = "you") -> None:
        self._do(player_verbs.Become(), [self._card_type(hero, "hero")], self._side(player))

    def heal(self, target: Pieces, amount: int) -> None:
        self._do(rich_verbs.Heal(), _items(target, Unit), _number(amount))

    def silence(self, target: Pieces) -> None:
        self._do(rich_verbs.Silence(), _items(target, Unit))

    def move(self, card: Pieces, to: str, player: str = "owner") -> None:
        receiver = None if player == "owner" else self._side(player)
        self._do(rich_verbs.Move(), _items(card, Unit, Card), _zone(to), receiver)

    def create(self, card: str | Pieces, to: str = "table", amount: int = 1, player: str = "you") -> None:
        if isinstance(card, str):
            named = self._card_type(card, *HELD_KINDS)
            models = [Card("", named, named.defaults)]
        else:
            models = _items(card, Unit, Card)
        self._do(rich_verbs.Create(), models, _zone(to), _number(amount), self._side(player))

    def cancel(self) -> None:
        if not (self._event and self._event.is_before):
            raise RuntimeError("only a trigger before the fact, such as on_would_die, can cancel")
        self._do(rich_verbs.Cancel())

    def change(self, amount: int) -> None:
        if not (self._event and self._event.is_before and self._event.has_amount):
            raise RuntimeError(
                "only a trigger before an event with a size, such as wouldBeDamaged, can change an amount"
            )
        self._do(rich_verbs.Change(), _number(amount))

    def do(
        self, effect: str, target: Pieces = None, card: Pieces = None, row: int | None = None, amount: int = 0
    ) -> None:
        """Run one of this class's `effects`, which knows the other arguments by their names."""
        self._require_change()
        if not isinstance(effect, str):
            raise TypeError('do takes a name; give the decorator effects={"name": effect}')
        program, needs_row = self._effects[_require(effect, self._effects, "effect")]
        if (needs_row or row is not None) and row not in range(ROWS):
            raise ValueError(f"the effect {effect!r} needs a row from 0 to {ROWS - 1}, not {row!r}")
        names = {"target": _items(target, Unit), "card": _items(card, Card)}
        frame = Frame(program, self.player, self._frame.unit, names, -1 if row is None else row)
        frame.amount = _number(amount)
        while frame.position < len(program.steps):
            frame.position += 1
            program.steps[frame.position - 1](self._state, frame)
            modifiers.recompute(self._state)

    def _require_rich(self, word: str) -> None:
        if not self._state.ruleset.is_rich:
            raise RuntimeError(f"to use {word}, give this class's decorator rich=True")

    def _do(self, verb: Verb, *arguments: object) -> None:
        self._require_change()
        if verb.section > 9:
            self._require_rich(verb.name)
        verb.perform(self._state, self._frame, *arguments)

    def _require_change(self) -> None:
        if not self._may_change:
            raise RuntimeError("checks and queries cannot change the game")

    def _piece(self, unit: Unit | None) -> Piece | None:
        return Piece(unit, unit.owner, self._state) if unit else None

    def _side(self, player: str) -> Player:
        yours = _require(player, SIDE.spellings.values(), "player") == "you"
        return self._state.player(self.player if yours else opponent_of(self.player))

    def _card_type(self, name: str, *kinds: str) -> CardType:
        cards = self._state.ruleset.cards
        known = [card.name for card in cards.values() if card.kind in kinds]
        return cards[_require(name, known, kinds[0] if len(kinds) == 1 else "card")]


def _require(word: str, known: Iterable[str], noun: str) -> str:
    if word not in known:
        raise ValueError(f"unknown {noun} {word!r}{suggestion(str(word), known)}")
    return word


def _zone(name: str) -> str:
    return _require(name, zones.DESTINATIONS, "zone")


def _stat(name: str) -> str:
    return _require(name, STAT.spellings.values(), "stat")


def _number(amount: int) -> int:
    return saturate(int(index(amount)))


def _items(pieces: Pieces, *wanted: type) -> list[Any]:
    items = [
        getattr(piece, "_item", None) for piece in ([pieces] if isinstance(pieces, Piece) else pieces or ())
    ]
    if not all(isinstance(item, wanted) for item in items):
        raise TypeError(f"this verb takes {'pieces in play' if Unit in wanted else 'cards in a hand'}")
    return items
