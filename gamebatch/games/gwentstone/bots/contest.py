"""How bots play GwentStone: its deals, its bots and its records."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from functools import cached_property
from random import Random
from typing import Literal

from gamebatch.documents.errors import file_error
from gamebatch.documents.text import Json
from gamebatch.games.gwentstone.actions.base import Action, AnyMove
from gamebatch.games.gwentstone.actions.legal_moves import legal_moves
from gamebatch.games.gwentstone.bots.builtin import GreedyBot, SearchBot
from gamebatch.games.gwentstone.bots.changes import Change, read_changes
from gamebatch.games.gwentstone.bots.deals import (
    Pool,
    Side,
    default_pool,
    opening_of,
    pool_from_json,
    pool_of,
)
from gamebatch.games.gwentstone.bots.planner import PlannerBot
from gamebatch.games.gwentstone.engine.opening import Opening
from gamebatch.games.gwentstone.engine.pieces import Card
from gamebatch.games.gwentstone.engine.state import State
from gamebatch.games.gwentstone.rules import GwentStone, GwentStoneScenario
from gamebatch.games.gwentstone.scenarios.export import plain_scenario
from gamebatch.games.gwentstone.scenarios.layout import FORMAT_VERSION
from gamebatch.kit import Bot, Contest, Deal, Decks, Options, Script

_LAST_QUERIES = (
    ("getCardsOnTable",),
    ("getPlayerHero", 1),
    ("getPlayerHero", 2),
    ("getPlayerMana", 1),
    ("getPlayerMana", 2),
)


class GwentStoneContest(Contest[State, Opening]):
    game: GwentStone
    balance_bot = "greedy"
    # Whether random picks start from the mixed seed, as in a scenario of format version 2.
    mixes_seed = True
    # For a balance report: the decks change seats between a pair's games, and records tell of the draws.
    measures_decks = False
    # For a what-if report: the change to the side that sits first in a pair's first game.
    change: Change | None = None

    @cached_property
    def pool(self) -> Pool:
        return default_pool(self.options)

    @property
    def version(self) -> int:
        """That of its saved games."""
        return FORMAT_VERSION if self.mixes_seed else 1

    def bots(self) -> Mapping[str, Callable[[], Bot[State]]]:
        return {"random": Bot, "greedy": GreedyBot, "search": SearchBot, "planner": PlannerBot}

    def deal(self, rng: Random, players: int = 2, leg: int = 0) -> Deal[State, Opening]:
        sides = self.pool.draw_sides(rng, mirrors=not self.measures_decks)
        if self.change:
            while not self.change.is_held_by(sides[0]):
                sides = self.pool.draw_sides(rng, mirrors=False)
            sides[0] = self.change.applied_to(sides[0], self.pool.ruleset)
        if self.measures_decks and leg == 1:
            sides.reverse()
        return PoolDeal(self, sides, rng.randrange(2**31))

    def choices(self, state: State, player: int) -> list[AnyMove]:
        moves = legal_moves(state)
        if not moves and state.ruleset.plugins and not state.is_over:
            raise file_error("--plugin", f"the checks leave player {player} no move in round {state.round}")
        return moves

    def substitute(self, state: State, player: int) -> tuple[AnyMove, Literal["turn", "choice"]]:
        moves = self.choices(state, player)
        ending = next((move for move in moves if move.command == "endPlayerTurn"), None)
        return (moves[0], "choice") if ending is None else (ending, "turn")

    def last_queries(self) -> list[Action]:
        commands = self.pool.ruleset.commands
        return [commands[name](*values) for name, *values in _LAST_QUERIES if name in commands]

    def with_options(self, options: Options) -> GwentStoneContest:
        pool = default_pool(options)
        return dealing_from(self.game, pool, options._replace(edition=pool.ruleset.edition))

    def with_decks(self, load: Callable[[], GwentStoneScenario]) -> GwentStoneContest:
        return dealing_from(self.game, pool_of(load()))

    def measuring_decks(self) -> tuple[GwentStoneContest, Decks]:
        contest = copy(self)
        contest.measures_decks = True
        decks = {name: [card.type.name for card in deck] for name, deck in self.pool.decks.items()}
        return contest, Decks(decks, list(self.pool.heroes))

    def with_changes(
        self, vary: Sequence[str], swap: Sequence[str]
    ) -> list[tuple[Change, Contest[State, Opening]]]:
        return [(change, self.with_change(change)) for change in read_changes(vary, swap, self.pool)]

    def with_change(self, change: Change) -> GwentStoneContest:
        contest = copy(self)
        contest.change = change
        return contest

    def settings(self) -> dict[str, Json]:
        settings = {"mixesSeed": self.mixes_seed, "pool": self.pool.to_json()}
        if self.change:
            settings["change"] = self.change._asdict()
        return settings | {"measuresDecks": True} if self.measures_decks else settings

    def with_settings(self, settings: Mapping[str, Json]) -> GwentStoneContest:
        contest = dealing_from(self.game, pool_from_json(settings["pool"], settings.get("plugins", ())))
        contest.change = Change(**settings["change"]) if "change" in settings else None
        contest.mixes_seed = settings["mixesSeed"]
        contest.measures_decks = settings.get("measuresDecks", False)
        return contest

    def saved_header(self) -> dict[str, Json]:
        ruleset = self.pool.ruleset
        packs = [
            pack.name if pack.shipped else f"../{_pack_path(index)}"
            for index, pack in enumerate(ruleset.packs)
        ]
        return {"edition": ruleset.edition} | (
            {"formatVersion": self.version, "packs": packs} if packs else {}
        )

    def saved_files(self) -> dict[str, bytes]:
        packs = enumerate(self.pool.ruleset.packs)
        files = {_pack_path(index): pack.document.content or b"" for index, pack in packs if not pack.shipped}
        plugins = self.pool.ruleset.plugins
        return files | {f"plugins/{each.name}.py": each.source for each in plugins if each.source}


def dealing_from(game: GwentStone, pool: Pool, options: Options | None = None) -> GwentStoneContest:
    contest = GwentStoneContest(game.with_ruleset(pool.ruleset), options)
    contest.pool = pool
    return contest


def _pack_path(index: int) -> str:
    return f"packs/pack_{index}.json"


class PoolDeal(Deal[State, Opening]):
    def __init__(self, contest: GwentStoneContest, sides: list[Side], seed: int) -> None:
        super().__init__(opening_of(sides, seed)._replace(mixes_seed=contest.mixes_seed))
        self.contest = contest
        self.sides = sides

    def scenario(self, actions: Sequence[Action]) -> dict[str, Json]:
        ruleset = self.contest.pool.ruleset
        written = plain_scenario(ruleset, [Script(self.setup, list(actions))])
        # Only the cards of packs and plug-ins pick at random, so only they depend on the version.
        if ruleset.packs or ruleset.plugins:
            return {"formatVersion": self.contest.version, **written}
        return written

    def record(self, state: State) -> dict[str, Json]:
        record: dict[str, Json] = {
            "decks": [side.deck_name for side in self.sides],
            "heroes": [side.hero_name for side in self.sides],
        }
        if self.contest.measures_decks:
            record["order"] = [[card.type.name for card in deck] for deck in self.setup.dealt_decks()]
            players = zip(self.setup.dealt_decks(), state.players, strict=True)
            record["drawn"] = [_cards_drawn(dealt, player.deck) for dealt, player in players]
        return record


def _cards_drawn(dealt: Sequence[Card], left: Iterable[Card]) -> int:
    """How far down its shuffle a deck was drawn. Effects may also have put cards in, or taken some out."""
    places = {card.id: place for place, card in enumerate(dealt)}
    return min((places[card.id] for card in left if card.id in places), default=len(dealt))
