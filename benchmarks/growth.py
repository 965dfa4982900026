"""Ten times the deck, or the cards in a pack, in each command that reads them."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import orjson

from benchmarks.measure import GAMEBATCH, Command, Figure, costs

_END_TURN = {"command": "endPlayerTurn"}
_LIMIT = 11


def _write_scenario(path: Path, deck: list[Any], turns: int, packs: list[str]) -> Path:
    start = {"playerOneHero": "Lord Royce", "playerTwoHero": "King Mudface", "shuffleSeed": 1}
    decks = {"playerOneDecks": {"decks": [deck]}, "playerTwoDecks": {"decks": [deck]}}
    games = [{"startGame": start, "actions": [_END_TURN] * turns}]
    path.write_bytes(orjson.dumps({"packs": packs, **decks, "games": games}))
    return path


def _scenario_commands(source: Path) -> dict[str, Command]:
    return {
        "run": [*GAMEBATCH, "run", source],
        "validate": [*GAMEBATCH, "validate", source],
        "view": [*GAMEBATCH, "view", source, "-o", source.with_suffix(".html")],
    }


def _with_drawn_deck(folder: Path, size: int) -> dict[str, Command]:
    """Both decks are drawn to the last card."""
    deck = [{"name": "Sentinel", "count": 1000}] * (size // 1000)
    source = _write_scenario(folder / f"deck-{size}.json", deck, 2 * size, [])
    return _scenario_commands(source) | {"export": [*GAMEBATCH, "export", source]}


def _with_pack(folder: Path, size: int) -> dict[str, Command]:
    """Each card names another card and a counter of its own, and the decks hold every card."""
    cards = [_linked_card(number, size) for number in range(size)]
    counters: dict[str, Any] = {f"c{number}": {} for number in range(size)}
    pack = folder / f"pack-{size}.json"
    pack.write_bytes(orjson.dumps({"formatVersion": 1, "name": "big", "counters": counters, "cards": cards}))
    source = _write_scenario(folder / f"cards-{size}.json", [card["name"] for card in cards], 10, [pack.name])
    # The plain format has no cards of a pack.
    plain = _write_scenario(folder / f"plain-{size}.json", ["Sentinel"], 10, [pack.name])
    return _scenario_commands(source) | {
        "export": [*GAMEBATCH, "export", plain],
        "cards": [*GAMEBATCH, "cards", "--pack", pack],
        "schema": [*GAMEBATCH, "schema", "--pack", pack],
    }


def _linked_card(number: int, size: int) -> dict[str, Any]:
    counter = f"c{number}"
    effect = [
        {"do": "summon", "card": f"M{size - 1 - number}", "amount": f"self.counters.{counter}"},
        {"do": "counter", "target": "minions", "type": counter, "amount": 1},
    ]
    stats = {"mana": 1, "attackDamage": 1, "health": 1, "row": "back", "counters": {counter: 1}}
    return {"name": f"M{number}", "kind": "minion", **stats, "triggers": [{"on": "died", "effect": effect}]}


def growth(folder: Path) -> Iterator[Figure]:
    for what, commands_for, size, names in (
        ("deck", _with_drawn_deck, 10_000, ("run", "validate", "export")),
        # A page shows a game's first 20,000 commands, so more would flatter it.
        ("deck", _with_drawn_deck, 1000, ("view",)),
        # The larger pack is just under the limit on a pack's size.
        ("pack", _with_pack, 330, ("run", "validate", "export", "view", "cards", "schema")),
    ):
        larger, smaller = commands_for(folder, 10 * size), commands_for(folder, size)
        for name in names:
            ours, baseline = costs(larger[name], smaller[name], rounds=3)
            title = f"{name}, a {what} of {10 * size:,} cards against {size:,}"
            yield Figure(title, ours.seconds, baseline.seconds, "s", _LIMIT)
