"""The peak memory of `view` on very long games."""

from collections.abc import Iterator
from pathlib import Path

import orjson

from benchmarks.measure import GAMEBATCH, Figure, peak_megabytes, scaled

_LIMIT_MEGABYTES = 200


def _viewing(folder: Path, cards: int, turns: int) -> float:
    decks = {"decks": [[{"name": "Sentinel", "count": cards}]]}
    hero = {"name": "Lord Royce"}
    start = {"playerOneHero": hero, "playerTwoHero": hero, "shuffleSeed": 1}
    game = {"startGame": start, "actions": [{"command": "endPlayerTurn"}] * turns}
    source = folder / "long.json"
    source.write_bytes(orjson.dumps({"playerOneDecks": decks, "playerTwoDecks": decks, "games": [game]}))
    return peak_megabytes([*GAMEBATCH, "view", source, "-o", folder / "long.html"])


def long_replay(folder: Path) -> Iterator[Figure]:
    turns, cards = scaled(20_000), scaled(1000)
    for what, peak in (
        (f"view of {turns:,} turns", _viewing(folder, 20, turns)),
        # Each player draws once in two turns.
        (f"view of {cards:,}-card decks, drawn out", _viewing(folder, cards, 2 * cards)),
    ):
        yield Figure(f"{what}, against the limit", peak, _LIMIT_MEGABYTES, "MB", 1.0)
