"""Boats as a contest: each bot answers with its own ship's orders."""

import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from random import Random
from typing import Any, Literal

from gamebatch import kit
from gamebatch.games.boats.answers import Answer, answer, read_orders
from gamebatch.games.boats.bots import Hunter, Idle
from gamebatch.games.boats.commands import GetScore, GiveOrders
from gamebatch.games.boats.sea import NO_ORDERS, Sea
from gamebatch.games.boats.setups import Setup, standard_setup

_HOST = Path(__file__).with_name("host.cjs")
_USES_PORT = re.compile(rb"""(["'`])\./port(\.js)?\1""")
_COMMENT_LINES = re.compile(rb"^[ \t]*(//[^\r\n]*|/\*.*?\*/)", re.MULTILINE | re.DOTALL)
_EVERY_ANSWER = [
    answer(speed, rudder, sector) for speed in range(7) for rudder in range(-3, 4) for sector in range(13)
]


class _Deal(kit.Deal[Sea, Setup]):
    def name_players(self, names: Sequence[str]) -> None:
        self.written = self.written | {"names": list(names)}

    def record(self, sea: Sea) -> dict[str, Any]:
        record = {"scores": [ship.score for ship in sea.ships], "health": [ship.health for ship in sea.ships]}
        if len(sea.ships) > 2:
            # Ships afloat come first, and then the higher score.
            ranks = [(ship.health == 0, -ship.score) for ship in sea.ships]
            record["places"] = [sorted(ranks).index(rank) + 1 for rank in ranks]
        return record


class BoatsContest(kit.Contest[Sea, Setup]):
    # The rules say what a late answer or a throw costs, and it is not the game.
    strikes = None
    balance_bot = "hunter"

    def bots(self) -> Mapping[str, Callable[[], kit.Bot[Sea]]]:
        return {"idle": Idle, "random": kit.Bot, "hunter": Hunter}

    def host(self, file: str, source: bytes) -> list[str] | None:
        """A bot of the original contest is known by its use of ./port."""
        if file.lower().endswith((".js", ".cjs")) and _USES_PORT.search(_COMMENT_LINES.sub(b"", source)):
            return ["node", str(_HOST), file]
        return None

    def deal(self, rng: Random, players: int = 2, leg: int = 0) -> kit.Deal[Sea, Setup]:
        seed = rng.getrandbits(31)
        return _Deal(standard_setup(seed, players), {"seed": seed, "ships": players})

    def choices(self, sea: Sea, player: int) -> None:
        return None

    def random_choice(self, sea: Sea, player: int, rng: Random) -> Answer:
        return rng.choice(_EVERY_ANSWER)

    def read_answer(self, sea: Sea, player: int, given: Any) -> Answer | None:
        return read_orders(given) if isinstance(given, dict) else None

    def substitute(self, sea: Sea, player: int) -> tuple[Answer, Literal["turn"]]:
        speed, rudder, _ = sea.ships[player - 1].orders
        return answer(speed, rudder, 0), "turn"

    def substitute_for_illegal(self, sea: Sea, player: int) -> tuple[Answer, Literal["turn"]]:
        return answer(0, 0, 0), "turn"

    def combine(self, sea: Sea, answers: Mapping[int, kit.Move[Sea]]) -> GiveOrders:
        orders = [NO_ORDERS] * len(sea.ships)
        for player, given in answers.items():
            assert isinstance(given, Answer)
            orders[player - 1] = given.orders
        return GiveOrders(orders, 1)

    def last_queries(self) -> list[GetScore]:
        return [GetScore()]
