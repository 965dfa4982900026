"""Changing how a written game starts. Only what a change is about is rewritten, and defaults are left out."""

import re
from typing import NoReturn

from gamebatch.documents.errors import file_error
from gamebatch.documents.records import Field, Fields, Record
from gamebatch.documents.shapes import (
    ANYTHING,
    BOOLEAN,
    COUNT,
    MAX_NUMBER,
    PLAYER,
    TEXT,
    Integer,
    Name,
    read_value,
    whole_number,
)
from gamebatch.documents.text import Json, fold, plural, show
from gamebatch.games.gwentstone.cards.kinds import STAT_FIELDS
from gamebatch.games.gwentstone.cards.pack_finding import OPT_IN_PACKS, pack_list
from gamebatch.games.gwentstone.engine.opening import Opening
from gamebatch.games.gwentstone.engine.pieces import Card, CardType, Stats
from gamebatch.games.gwentstone.engine.rules import ROWS
from gamebatch.games.gwentstone.engine.ruleset import Ruleset
from gamebatch.games.gwentstone.scenarios.layout import DECK_INDEX_KEYS, DECK_KEYS, FORMAT_VERSION, HERO_KEYS

_CARD_ID = re.compile(r"p([12])\.(?:hand|table([0-3])\.)([0-9]{1,9})")
_PAIRS = ("mana", "heroHealth", "heroSpent")
_IN_HAND = ("name", "comment", *STAT_FIELDS)
_DECK = Record(dict.fromkeys(("hero", "cards"), Field(ANYTHING, required=True)))
_CHANGE = Record(
    {
        "do": Field(
            Name("change", ("add", "move", "remove", "card", "player", "deck", "game", "pack")), required=True
        ),
        "player": Field(PLAYER, default=1),
        # For "add": whether a minion goes into the hand, and not onto the table.
        "inHand": Field(BOOLEAN, default=False),
        # For "move": the row, unless it goes into a hand, and the place there. With none it comes last.
        "x": Field(Integer(0, ROWS - 1), default=0),
        "y": Field(COUNT, default=MAX_NUMBER),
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
            "move": self._move,
            "deck": self._set_deck,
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
            self._row_with_room(card.home_rows[change["player"]]).append(card.name)
        else:
            self._lists("hands")[change["player"] - 1].append(card.name)

    def _row_with_room(self, x: int) -> list[Json]:
        row = self._lists("table")[x]
        if sum(map(_count, row)) >= (size := self._ruleset.settings.row_size):
            side = f"player {1 if x >= ROWS // 2 else 2}'s {'back' if x in (0, ROWS - 1) else 'front'} row"
            _refuse(f"{side} is full, with {plural(size, 'card')}")
        return row

    def _move(self, change: Fields) -> None:
        cards, index = self._find(change["subject"])
        card = cards.pop(index)
        if change["inHand"]:
            cards = self._lists("hands")[change["player"] - 1]
            card = _copies({key: value for key, value in _as_object(card).items() if key in _IN_HAND}, 1)
        else:
            cards = self._row_with_room(change["x"])
        cards.insert(_split_before(cards, change["y"]), card)
        self._drop_empty_lists()

    def _remove(self, change: Fields) -> None:
        cards, index = self._find(change["subject"])
        del cards[index]
        self._drop_empty_lists()

    def _drop_empty_lists(self) -> None:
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

    def _set_deck(self, change: Fields) -> None:
        """The value is a deck of the deck builder. Other games keep the decks that they have."""
        deck, at = read_value(_DECK, change.get("value")), change["player"] - 1
        starts = [game["startGame"] for game in self._scenario["games"]]
        index, *taken = (
            whole_number(start.get(DECK_INDEX_KEYS[at])) or 0
            for start in sorted(starts, key=lambda start: start is not self._start)
        )
        side = self._scenario.get(DECK_KEYS[at]) or {"decks": [[]]}
        decks = side["decks"]
        if index in taken:
            index = self._start[DECK_INDEX_KEYS[at]] = len(decks)
        decks[index : index + 1] = [deck["cards"]]
        for count in ("nrDecks", "nrCardsInDeck"):
            side.pop(count, None)
        if side is not self._scenario.get(DECK_KEYS[at]):
            self._set_header(DECK_KEYS[at], side)
        self._start[HERO_KEYS[at]] = deck["hero"]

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
        _split_before(cards, int(place) + 1)
        return cards, _split_before(cards, int(place))


def _split_before(cards: list[Json], place: int) -> int:
    """The index at which the card in this place starts. A "count" that reaches over it is split."""
    for index, card in enumerate(cards):
        if 0 < place < _count(card):
            cards[index : index + 1] = [_copies(card, place), _copies(card, _count(card) - place)]
        if place < _count(card):
            return index + bool(place)
        place -= _count(card)
    return len(cards)


def _count(card: Json) -> int:
    return whole_number(_as_object(card).get("count")) or 1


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
