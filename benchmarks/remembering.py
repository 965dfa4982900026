"""Cards that read the history and act off the table cost other games nothing, and a long game no more."""

import statistics
import time
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any

import orjson

import gamebatch
from benchmarks.floors import playout_rates
from benchmarks.measure import Figure, scaled
from benchmarks.workload import unplayed_scenario

# The last release without such cards.
_BEFORE = "399cab5"
_MINION = {"kind": "minion", "row": "back", "mana": 0, "attackDamage": 1, "health": 1}
_SUPPLY = [{"do": "create", "card": name, "to": "hand"} for name in ("Pawn", "Kill")]
_QUEST = {"on": "died", "of": "friendlyMinion", "every": 5, "effect": {"do": "mana", "amount": 1}}
_CARDS: list[dict[str, Any]] = [
    {"name": "Supply", "kind": "rule", "triggers": [{"on": "turnEnd", "effect": _SUPPLY}, _QUEST]},
    {"name": "Pawn", **_MINION},
    {
        "name": "Kill",
        "kind": "spell",
        "mana": 0,
        "ability": {"effect": {"do": "destroy", "target": "minions"}},
    },
    {
        "name": "Giant",
        **_MINION,
        "costChange": "-count(either.died.thisGame, it.health < 2) - count(you.played.thisTurn)",
    },
    {
        "name": "Sapling",
        **_MINION,
        "triggers": [
            {"on": "turnEnd", "in": "hand", "effect": {"do": "buff", "target": "self", "health": 1}}
        ],
    },
    {"name": "Mentor", **_MINION, "auras": [{"in": "graveyard", "target": "hand", "cost": -1}]},
    {
        "name": "Revive",
        "kind": "spell",
        "mana": 0,
        "ability": {"effect": {"do": "move", "card": "deadMinions", "to": "table"}},
    },
]


def remembering(folder: Path) -> Iterator[Figure]:
    yield from _other_games(folder)
    yield _long_game(folder)


def _other_games(folder: Path) -> Iterator[Figure]:
    for packs, games in (([], scaled(40)), (["expansion", "arcana"], scaled(8))):
        scenario: dict[str, Any] = unplayed_scenario(Random(1), games, "lite", deck_size=20) | {
            "packs": packs
        }
        names = [card["name"] for card in gamebatch.list_cards(packs=packs) if "row" in card]
        for key in ("playerOneDecks", "playerTwoDecks") if packs else ():
            scenario[key] = {"decks": [names for _ in scenario[key]["decks"]]}
        ours, before = playout_rates(folder, scenario, _BEFORE)
        what = f"random playouts with {' and '.join(packs) or 'no packs'}, against {_BEFORE}"
        yield Figure(what, ours, before, "moves/s", 0.95, higher_is_better=True)


def _long_game(folder: Path) -> Figure:
    """Each turn a minion is placed and killed, so the history and the graveyards never stop growing."""
    pack = folder / "remembering.json"
    pack.write_bytes(orjson.dumps({"formatVersion": 1, "name": "remembering", "cards": _CARDS}))
    setup = {"hands": [["Giant", "Sapling", "Pawn", "Kill"]] * 2, "graveyards": [["Mentor"]] * 2}
    start = {"playerOneHero": "Lord Royce", "playerTwoHero": "King Mudface", "setup": setup}
    young = gamebatch.create_game({"games": [{"startGame": start, "actions": []}]}, packs=[pack])
    old, turns = young.copy(), scaled(1000)
    _play(old, turns)
    pairs = [(_play(old.copy(), 50), _play(young.copy(), 50)) for _ in range(15)]
    late, early = map(statistics.median, zip(*pairs, strict=True))
    return Figure(f"150 moves after {3 * turns:,} others, against a game's first", late, early, "s", 1.2)


def _play(state: gamebatch.GameState, turns: int) -> float:
    started = time.process_time()
    for _ in range(turns):
        for command in ("placeCard", "castSpell", "endPlayerTurn"):
            state.step(
                [move for move in gamebatch.legal_actions(state) if move.to_json()["command"] == command][-1]
            )
    return time.process_time() - started
