"""Changing how a written game starts. Only what a change is about is rewritten, and defaults are left out."""

import re
from typing import NoReturn

from gamebatch.documents.errors import file_error
from gamebatch.documents.records import Field, Fields, Record
from gamebatch.documents.shapes import ANYTHING, BOOLEAN, PLAYER, TEXT, Name, read_value, whole_number
from gamebatch.documents.text import Json, fold, show
from gamebatch.games.gwentstone.cards.pack_finding import OPT_IN_PACKS, pack_list
from gamebatch.games.gwentstone.engine.opening import Opening
from gamebatch.games.gwentstone.engine.pieces import Card, CardType, Stats
from gamebatch.games.gwentstone.engine.rules import ROWS
from gamebatch.games.gwentstone.engine.ruleset import Ruleset
from gamebatch.games.gwentstone.scenarios.layout import FORMAT_VERSION, HERO_KEYS

_CARD_ID = re.compile(r"p([12])\.(?:hand|table([0-3])\.)([0-9]{1,9})")
_PAIRS = ("mana", "heroHealth", "heroSpent")
_CHANGE = Record(
    {
        "do": Field(Name("change", ("add", "remove", "card", "player", "game", "pack")), required=True),
        "player": Field(PLAYER, default=1),
        # For "add": whether a minion goes into the hand, and not onto the table.
        "inHand": Field(BOOLEAN, default=False),
        # A card's name to add, the id of a card of the position, or a pack's name.
        "subject": Field(TEXT, default=""),
        "key": Field(TEXT, default=""),
        "value": Field(ANYTHING),
    },
    closed=True,
)


def position(opening: Opening) -> Json:
    """The written values, which auras have not changed. A game that is dealt from decks has only heroes."""
    heroes = [hero.type.name for hero in opening.heroes]
    written = opening.position
    if written is None:
        return {"hero": heroes, "isDealt": True}
    cards = {card.id: _editable(card) for hand in written.hands for card in hand}
    for placed in written.minions:
        cards[placed.card.id] = _editable(placed.card) | {"frozen": placed.frozen, "spent": placed.spent}
    return {
        "hero": heroes,
        "mana": written.mana,
        "heroHealth": written.hero_health,
        "heroSpent": written.hero_spent,
        "round": written.round,
        "turn": written.turn or opening.starting_player,
        "cards": cards,
    }


def _editable(card: Card) -> dict[str, Json]:
    return {"name": card.type.name} | _stats(card.type, card.stats)


def _stats(card: CardType, stats: Stats) -> dict[str, Json]:
    fighting = {"attackDamage": stats.attack, "health": stats.health} if card.is_minion else {}
    return {"mana": stats.mana, **fighting}


def pack_reference(pack: Json) -> str:
    """The name or path in an item of "packs" that has been read without error."""
    return pack if type(pack) is str else pack.get("path") or fold(pack["name"])


class Arranger:
    """Whether a value is allowed is left to the reader, which reads the scenario next."""

    def __init__(self, ruleset: Ruleset, scenario: Json, game: int, opening: Opening, folder: str) -> None:
        self._ruleset = ruleset
        self._scenario = scenario
        self._start = scenario["games"][game]["startGame"]
        self._opening = opening
        self._folder = folder

    def apply(self, written: Json) -> None:
        change = read_value(_CHANGE, written)
        steps = {
            "add": self._add,
            "remove": self._remove,
            "card": self._set_card,
            "player": self._set_player,
            "game": self._set_game,
            "pack": self._set_pack,
        }
        steps[change["do"]](change)

    @property
    def _setup(self) -> Json:
        if self._opening.position is None:
            _refuse("this game is dealt from decks; add a game to set up a position")
        return self._start["setup"]

    def _add(self, change: Fields) -> None:
        card = self._ruleset.cards.get(change["subject"]) or _refuse(f"no card is {show(change['subject'])}")
        if card.is_minion and not change["inHand"]:
            self._lists("table")[card.home_rows[change["player"]]].append(card.name)
        else:
            self._lists("hands")[change["player"] - 1].append(card.name)

    def _remove(self, change: Fields) -> None:
        cards, index = self._find(change["subject"])
        del cards[index]
        for key in ("table", "hands"):
            if not any(self._setup.get(key) or ()):
                self._setup.pop(key, None)

    def _set_card(self, change: Fields) -> None:
        cards, index = self._find(change["subject"])
        card_type = self._ruleset.cards[position(self._opening)["cards"][change["subject"]]["name"]]
        defaults = _stats(card_type, card_type.defaults)
        if "table" in change["subject"]:
            defaults |= {"frozen": False, "spent": False}
        card = _as_object(cards[index])
        _set(card, change, defaults)
        cards[index] = card if len(card) > 1 else card["name"]

    def _set_player(self, change: Fields) -> None:
        key, index, value = change["key"], change["player"] - 1, change.get("value")
        if key == "hero":
            old = self._start[HERO_KEYS[index]]
            self._start[HERO_KEYS[index]] = value if type(old) is str else old | {"name": value}
            return
        defaults = dict(zip(_PAIRS, (0, self._ruleset.settings.hero_health, False), strict=True))
        pair = list(self._setup.get(key) or [defaults.get(key)] * 2) if key in defaults else [None, None]
        pair[index] = value
        _set(self._setup, {"key": key, "value": pair}, {key: [each] * 2 for key, each in defaults.items()})

    def _set_game(self, change: Fields) -> None:
        if change["key"] == "edition":
            self._set_header("edition", change.get("value"))
        else:
            _set(self._setup, change, {"turn": self._opening.starting_player, "round": 1})

    def _set_pack(self, change: Fields) -> None:
        name = read_value(Name("pack", OPT_IN_PACKS), change["subject"])
        listed = self._scenario.get("packs")
        if listed is None:
            # A scenario's own list takes the place of its suite's.
            listed = pack_list(self._ruleset.packs, self._folder)
        others = [pack for pack in listed if pack_reference(pack) != name]
        self._set_header("packs", [*others, name] if change.get("value") else others)
        if change.get("value") and not any(game["actions"] for game in self._scenario["games"]):
            self._set_header("formatVersion", FORMAT_VERSION)

    def _set_header(self, key: str, value: Json) -> None:
        self._scenario[key] = value
        self._scenario["games"] = self._scenario.pop("games")

    def _lists(self, key: str) -> list[list[Json]]:
        if self._setup.get(key) is None:
            self._setup[key] = [[] for _ in range(ROWS if key == "table" else 2)]
        lists: list[list[Json]] = self._setup[key]
        return lists

    def _find(self, card_id: str) -> tuple[list[Json], int]:
        """The list that holds a card, and its index there. It is taken out of a "count" first."""
        found = _CARD_ID.fullmatch(card_id)
        if not found or card_id not in position(self._opening).get("cards", ()):
            _refuse("that card is not part of the written position")
        player, row, place = found.groups()
        cards = self._lists("table")[int(row)] if row else self._lists("hands")[int(player) - 1]
        index, before = 0, int(place)
        while before >= (count := whole_number(_as_object(cards[index]).get("count")) or 1):
            index, before = index + 1, before - count
        parts = [_copies(cards[index], number) for number in (before, 1, count - before - 1) if number]
        cards[index : index + 1] = parts
        return cards, index + bool(before)


def _as_object(card: Json) -> dict[str, Json]:
    return {"name": card} if type(card) is str else dict(card)


def _copies(card: Json, count: int) -> Json:
    fields = _as_object(card) | {"count": count}
    if count == 1:
        del fields["count"]
    return fields if len(fields) > 1 else fields["name"]


def _set(holder: Json, change: Fields, defaults: dict[str, Json]) -> None:
    key, value = change["key"], change.get("value")
    if key not in defaults:
        _refuse(f"{show(key)} cannot be set here")
    if value in (None, defaults[key]):
        holder.pop(key, None)
    else:
        holder[key] = value


def _refuse(cause: str) -> NoReturn:
    raise file_error("setup", cause)
