"""What a player knows, as an array. It reads only what their view has, and a test holds it to that."""

from array import array
from collections.abc import Iterable, Mapping, Sequence
from operator import itemgetter
from struct import Struct

from gamebatch.documents.text import Json
from gamebatch.games.gwentstone.engine.events import is_known
from gamebatch.games.gwentstone.engine.machine import describe_choice
from gamebatch.games.gwentstone.engine.pieces import Attachment, Card, Unit
from gamebatch.games.gwentstone.engine.rules import KEYWORDS, TANK
from gamebatch.games.gwentstone.engine.ruleset import Ruleset
from gamebatch.games.gwentstone.engine.state import Player, State
from gamebatch.games.gwentstone.learning.actions import SIDE_ROWS, option_order, place_number
from gamebatch.games.gwentstone.saves.places import is_unknown, unseen_cards
from gamebatch.kit import Part

Fields = Mapping[str, Json]

_GAME = ("round", "own turn", "own move", "started", "choosing", "ordering triggers")
_PLAYER = ("mana", "hand", "deck", "unknown", "secrets")
_UNIT = ("present", "cost", "attack", "health", "tank", "frozen", "spent", "older")
_RICH_UNIT = ("attack bonus", "health bonus", "silenced", "attacks", "attacks this turn", "used")
_KEYWORDS = tuple(keyword for keyword in KEYWORDS if keyword != TANK)
_HELD = ("present", "cost", "attack", "health")
_OPTION = ("present", "yes", "enemy", "hero", "row", "place", "hand index", "trigger", "attack", "health")
_AGE = itemgetter(0)
_BYTES = array("f").itemsize
# Each writes several numbers in one call, which is what makes a step quick.
_write_four = Struct("4f").pack_into
_write_unit = Struct(f"{len(_UNIT)}f").pack_into
_write_marks = Struct(f"{len(_RICH_UNIT) + len(_KEYWORDS)}f").pack_into


class Layout:
    """Where each number stands."""

    def __init__(self, ruleset: Ruleset, max_hand: int, max_options: int) -> None:
        self.row_size = ruleset.row_size
        # Sorted, so that the order of packs does not matter.
        cards = [f"card {name}" for name in sorted(ruleset.cards)]
        counters = [f"counter {kind}" for kind in sorted(ruleset.counters)]
        unit = [*_UNIT, *_RICH_UNIT, *_KEYWORDS, "effects", "asked about", *counters, *cards]
        tables: dict[str, tuple[int, Sequence[str]]] = {
            "game": (1, [*_GAME, *cards]),
            "players": (2, _PLAYER),
            "heroes": (2, unit),
            "table": (4 * self.row_size, unit),
            "hand": (max_hand, [*_HELD, "effects", *cards]),
            "unseen": (2, cards),
            "options": (max_options, [*_OPTION, *cards]),
        }
        if ruleset.is_rich:
            tables |= {
                "graveyards": (2, cards),
                "secrets": (1, cards),
                "effects": (2, cards),
                "timers": (2, cards),
                "row effects": (4, cards),
            }
        self.parts: dict[str, Part] = {}
        self.size = 0
        for name, (rows, columns) in tables.items():
            self.parts[name] = Part(self.size, rows, {column: at for at, column in enumerate(columns)})
            self.size += rows * len(columns)


class Observer:
    """Writes the arrays of one layout. Cards and options beyond the last row are left out."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._zeros = array("f", [0]) * layout.size
        # Where each row of each part starts.
        self._rows = {
            name: range(start, start + rows * len(columns), len(columns))
            for name, (start, rows, columns) in layout.parts.items()
        }
        # Each card's column in each part.
        self._cards = {
            name: {
                column[len("card ") :]: at
                for column, at in part.columns.items()
                if column.startswith("card ")
            }
            for name, part in layout.parts.items()
        }
        # By the viewer, where each row of the table starts.
        self._table_rows = {
            viewer: [self._rows["table"][row * layout.row_size] for row in side_rows]
            for viewer, side_rows in SIDE_ROWS.items()
        }
        self._unit_columns = layout.parts["table"].columns

    def observe(self, state: State, viewer: int) -> "array[float]":
        numbers = self._zeros[:]
        own, other = state.players[viewer - 1], state.players[2 - viewer]
        to_move = state.current_player == viewer and not state.is_over
        _write_four(numbers, 0, state.round, state.turn == viewer, to_move, state.starting_player == viewer)
        self._side(numbers, state, viewer, 0, own)
        self._side(numbers, state, viewer, 1, other)
        self._units(numbers, state, viewer)
        columns, costs = self._cards["hand"], state.costs
        for start, card in zip(self._rows["hand"], own.hand, strict=False):
            cost = costs.get(card, card.mana) if costs else card.mana
            _write_four(numbers, start * _BYTES, 1.0, cost, card.attack, card.health)
            numbers[start + columns[card.type.name]] = 1.0
        for attached in state.attached:
            if attached.entered or is_known(state, attached, viewer):
                self._attached(numbers, state, viewer, attached)
        if state.choice:
            self._choice(numbers, state, viewer)
        return numbers

    def _add(self, numbers: "array[float]", part: str, row: int, column: str, *values: float) -> None:
        """Add these values to a row, from this column on."""
        if row < len(self._rows[part]):
            for at, value in enumerate(
                values, self._rows[part][row] + self._layout.parts[part].columns[column]
            ):
                numbers[at] += value

    def _count(self, numbers: "array[float]", part: str, row: int, cards: Iterable[Card]) -> None:
        start, columns = self._rows[part][row], self._cards[part]
        for card in cards:
            numbers[start + columns[card.type.name]] += 1.0

    def _side(self, numbers: "array[float]", state: State, viewer: int, side: int, player: Player) -> None:
        listed = unseen = unseen_cards(state, player, viewer)
        mana = player.mana
        if state.ruleset.is_rich:
            listed = [card for card in unseen if not is_unknown(card, viewer)]
            mana = state.mana_seen_by(viewer, player)
            self._count(numbers, "graveyards", side, player.graveyard)
        start = self._rows["players"][side] * _BYTES
        _write_four(numbers, start, mana, len(player.hand), len(player.deck), len(unseen) - len(listed))
        self._count(numbers, "unseen", side, listed)

    def _units(self, numbers: "array[float]", state: State, viewer: int) -> None:
        """In one loop, from the oldest on, since a call for each unit would take a fifth of a step."""
        one, two = state.players
        homes = [
            (0, self._rows["heroes"][viewer - 1], one.hero),
            (1, self._rows["heroes"][2 - viewer], two.hero),
        ]
        width = len(self._unit_columns)
        for start, row in zip(self._table_rows[viewer], state.rows, strict=True):
            for unit in row:
                homes.append((unit.entered, start, unit))
                start += width
        homes.sort(key=_AGE)
        cards, is_rich = self._cards["table"], state.ruleset.is_rich
        for age, (_, start, unit) in enumerate(homes, -2):
            card = unit.card
            cost, attack, older = (state.cost(card), 0, 0) if age < 0 else (card.mana, unit.attack, age)
            _write_unit(
                numbers,
                start * _BYTES,
                1.0,
                cost,
                attack,
                unit.health,
                unit.tank,
                unit.frozen,
                unit.spent,
                older,
            )
            numbers[start + cards[card.type.name]] = 1.0
            if is_rich or unit.counters:
                self._marks(numbers, start, unit)

    def _marks(self, numbers: "array[float]", start: int, unit: Unit) -> None:
        for kind, count in unit.counters.items():
            numbers[start + self._unit_columns["counter " + kind]] = count
        if "graveyards" in self._rows:
            marks = unit.marks
            uses = unit.type.is_silenced, marks.attacks, marks.attacks_this_turn, len(marks.used)
            keywords = map(unit.keywords.__contains__, _KEYWORDS)
            _write_marks(
                numbers,
                (start + len(_UNIT)) * _BYTES,
                marks.attack_bonus,
                marks.health_bonus,
                *uses,
                *keywords,
            )

    def _home(self, state: State, viewer: int, unit: Unit) -> tuple[str, int]:
        """A unit's part and row."""
        if not unit.type.is_minion:
            return "heroes", int(unit.owner != viewer)
        x, y = state.position_of(unit)
        return "table", SIDE_ROWS[viewer][x] * self._layout.row_size + y

    def _attached(self, numbers: "array[float]", state: State, viewer: int, attached: Attachment) -> None:
        side, hand = int(attached.owner != viewer), state.player(viewer).hand
        if attached.secret:
            self._add(numbers, "players", side, "secrets", 1)
            if attached.owner == viewer:
                self._count(numbers, "secrets", 0, [attached.secret])
            return
        if unit := state.unit_of(attached.card):
            self._add(numbers, *self._home(state, viewer, unit), "effects", 1)
        elif attached.card and attached.card in hand:
            self._add(numbers, "hand", hand.index(attached.card), "effects", 1)
        # A buff that a scenario's "setup" wrote has no card.
        if attached.lasting.card:
            card = "card " + attached.lasting.card
            self._add(numbers, "effects", side, card, 1)
            self._add(numbers, "timers", side, card, attached.times if attached.lasting.until else 0)
            if attached.row >= 0 and not attached.card and not attached.player:
                self._add(numbers, "row effects", SIDE_ROWS[viewer][attached.row], card, 1)

    def _choice(self, numbers: "array[float]", state: State, viewer: int) -> None:
        choice = describe_choice(state, viewer)
        assert choice
        self._add(numbers, "game", 0, "choosing", 1, choice["card"] is None)
        if choice["card"]:
            self._add(numbers, "game", 0, "card " + choice["card"], 1)
        for named in choice["about"].values():
            if unit := _unit_at(state, named):
                self._add(numbers, *self._home(state, viewer, unit), "asked about", 1)
        if choice["player"] == viewer:
            for row, index in enumerate(option_order(choice["options"], viewer)):
                for column, *values in self._option(state, viewer, choice["options"][index]):
                    self._add(numbers, "options", row, column, *values)

    def _option(self, state: State, viewer: int, option: Fields) -> Iterable[tuple[Json, ...]]:
        """Each column, with the values from there on."""
        yield "present", 1
        is_card = option["name"] in self._cards["options"]
        yield ("card " + option["name"], 1) if is_card else ("yes", option["name"] == "yes")
        # These four count from 1, so that 0 can mean none.
        if "x" in option:
            side_row, y = divmod(place_number(option, viewer, self._layout.row_size), self._layout.row_size)
            yield "enemy", side_row >= 2, 0, side_row + 1, y + 1
        yield "hand index", option.get("handIdx", -1) + 1, option.get("trigger", -1) + 1
        if "playerIdx" in option:
            yield "enemy", option["playerIdx"] != viewer, 1
        if "handIdx" in option:
            shown = state.player(viewer).hand[option["handIdx"]].json
        else:
            shown = unit.to_output() if (unit := _unit_at(state, option)) else {}
        yield "attack", shown.get("attackDamage", 0), shown.get("health", 0)


def _unit_at(state: State, option: Fields) -> Unit | None:
    if "x" in option:
        return state.minion((option["x"], option["y"]))
    return state.player(option["playerIdx"]).hero if "playerIdx" in option else None
