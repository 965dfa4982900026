"""A view as an array. It reads nothing but the view, so it cannot hold what is hidden."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gamebatch.documents.text import Json
from gamebatch.games.gwentstone.engine.rules import KEYWORDS, TANK
from gamebatch.games.gwentstone.engine.ruleset import Ruleset
from gamebatch.games.gwentstone.learning.actions import SIDE_ROWS, option_order, place_number

Array = NDArray[np.float32]
Fields = Mapping[str, Json]

_GAME = ("round", "own turn", "own move", "started", "choosing", "ordering triggers")
_PLAYER = ("mana", "hand", "deck", "unknown", "secrets")
_UNIT = ("present", "cost", "attack", "health", "tank", "frozen", "spent", "older")
_RICH_UNIT = ("attack bonus", "health bonus", "silenced", "attacks", "attacks this turn", "used")
_KEYWORDS = tuple(keyword for keyword in KEYWORDS if keyword != TANK)
_HELD = ("present", "cost", "attack", "health")
_OPTION = ("present", "yes", "enemy", "hero", "row", "place", "hand index", "trigger", "attack", "health")


class Part(NamedTuple):
    start: int
    rows: int
    # Each column's index, by its name.
    columns: dict[str, int]


class Layout:
    """Where each number stands. Each part is a table, and they lie end to end, row by row."""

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

    def observation(self, view: Fields) -> Array:
        """Cards and options beyond the last row are left out: the caller must report that."""
        return _Writer(self, view).array()


class _Writer:
    def __init__(self, layout: Layout, view: Fields) -> None:
        self.layout = layout
        self.view = view
        self.player: int = view["player"]
        # Gathered first, since numpy takes long to set one number.
        self.indices: list[int] = []
        self.values: list[float] = []
        # The part and row of each unit, by when it came into play.
        self.homes: dict[int, tuple[str, int]] = {}

    def array(self) -> Array:
        self._game()
        for side, number in enumerate((self.player, 3 - self.player)):
            self._side(side, self.view["players"][number - 1])
        self._table()
        self._hand()
        for attached in self.view.get("attached", ()):
            self._attached(attached)
        if self.view["choice"]:
            self._choice(self.view["choice"])
        return np.bincount(self.indices, self.values, self.layout.size).astype(np.float32)

    def _add(self, part: str, row: int, column: str, *values: float) -> None:
        """Add these values to a row, from this column on."""
        start, rows, columns = self.layout.parts[part]
        if row < rows:
            first = start + row * len(columns) + columns[column]
            self.indices += range(first, first + len(values))
            self.values += values

    def _count(self, part: str, row: int, cards: Sequence[Fields]) -> None:
        start, _, columns = self.layout.parts[part]
        start += row * len(columns)
        self.indices += [start + columns["card " + card["name"]] for card in cards]
        self.values += [1] * len(cards)

    def _game(self) -> None:
        view, player = self.view, self.player
        to_move = view["currentPlayer"] == player and not view["isOver"]
        started = view["startingPlayer"] == player
        self._add("game", 0, "round", view["round"], view["turn"] == player, to_move, started)

    def _side(self, side: int, known: Fields) -> None:
        counts = known["handCount"], known["deckCount"], known.get("unknownCount", 0)
        self._add("players", side, "mana", known["mana"], *counts)
        self._unit("heroes", side, known["hero"], older=0)
        self._count("unseen", side, known["unseen"])
        if "graveyard" in known:
            self._count("graveyards", side, known["graveyard"])

    def _table(self) -> None:
        rows = self.view["table"]
        by_age = sorted(unit["entered"] for row in rows for unit in row)
        for side_row, row in zip(SIDE_ROWS[self.player], rows, strict=True):
            for place, unit in enumerate(row, side_row * self.layout.row_size):
                self._unit("table", place, unit, by_age.index(unit["entered"]))

    def _unit(self, part: str, row: int, unit: Fields, older: int) -> None:
        self.homes[unit["entered"]] = part, row
        cost, attack, health = _stats(unit)
        self._add(
            part, row, "present", 1, cost, attack, health, unit["tank"], unit["frozen"], unit["spent"], older
        )
        self._add(part, row, "card " + unit["name"], 1)
        for kind, count in unit["counters"].items():
            self._add(part, row, "counter " + kind, count)
        if "base" in unit:
            bonuses = attack - unit["base"]["attackDamage"], health - unit["base"]["health"]
            marks = unit.get("silenced", 0), unit.get("attacks", 0), unit.get("attacksThisTurn", 0)
            keywords = (keyword in unit["keywords"] for keyword in _KEYWORDS)
            self._add(part, row, "attack bonus", *bonuses, *marks, len(unit.get("used", ())), *keywords)

    def _hand(self) -> None:
        for index, card in enumerate(self.view["hand"]):
            self._add("hand", index, "present", 1, *_stats(card))
            self._add("hand", index, "card " + card["name"], 1)

    def _attached(self, attached: Fields) -> None:
        side, on = int(attached["owner"] != self.player), attached["on"]
        if attached.get("isSecret"):
            self._add("players", side, "secrets", 1)
            if "secret" in attached:
                self._count("secrets", 0, [attached["secret"]])
            return
        if on.get("inPlay") in self.homes:
            self._add(*self.homes[on["inPlay"]], "effects", 1)
        elif on.get("hand") == self.player:
            self._add("hand", on["index"], "effects", 1)
        # A buff that a scenario's "setup" wrote has no card.
        if attached["card"]:
            card = "card " + attached["card"]
            self._add("effects", side, card, 1)
            self._add("timers", side, card, attached.get("times", 0))
            if "row" in on:
                self._add("row effects", SIDE_ROWS[self.player][on["row"]], card, 1)

    def _choice(self, choice: Fields) -> None:
        self._add("game", 0, "choosing", 1, choice["card"] is None)
        if choice["card"]:
            self._add("game", 0, "card " + choice["card"], 1)
        for named in choice["about"].values():
            if unit := self._unit_at(named):
                self._add(*self.homes[unit["entered"]], "asked about", 1)
        if choice["player"] == self.player:
            for row, index in enumerate(option_order(choice["options"], self.player)):
                self._option(row, choice["options"][index])

    def _option(self, row: int, option: Fields) -> None:
        self._add("options", row, "present", 1)
        if (card := "card " + option["name"]) in self.layout.parts["options"].columns:
            self._add("options", row, card, 1)
        else:
            self._add("options", row, "yes", option["name"] == "yes")
        # These four count from 1, so that 0 can mean none.
        if "x" in option:
            side_row, y = divmod(
                place_number(option, self.player, self.layout.row_size), self.layout.row_size
            )
            self._add("options", row, "enemy", side_row >= 2, 0, side_row + 1, y + 1)
        self._add("options", row, "hand index", option.get("handIdx", -1) + 1, option.get("trigger", -1) + 1)
        if "playerIdx" in option:
            self._add("options", row, "enemy", option["playerIdx"] != self.player, 1)
        shown = self.view["hand"][option["handIdx"]] if "handIdx" in option else self._unit_at(option)
        if shown:
            self._add("options", row, "attack", *_stats(shown)[1:])

    def _unit_at(self, option: Fields) -> Fields | None:
        unit: Fields | None = None
        if "x" in option:
            unit = self.view["table"][option["x"]][option["y"]]
        elif "playerIdx" in option:
            unit = self.view["players"][option["playerIdx"] - 1]["hero"]
        return unit


def _stats(card: Fields) -> tuple[int, int, int]:
    return card.get("cost", card["mana"]), card.get("attackDamage", 0), card.get("health", 0)
