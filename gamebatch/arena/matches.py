"""Playing numbered games. A game depends only on its number and the fixture, not on where or when it runs."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import combinations
from random import Random
from typing import NamedTuple

from gamebatch._version import __version__
from gamebatch.actions.base import ending_entry
from gamebatch.arena.deals import Deal, pool_from_json
from gamebatch.arena.entrants import Entrant, Parcel
from gamebatch.arena.external import Limits
from gamebatch.arena.seats import Seat
from gamebatch.documents.errors import file_error
from gamebatch.documents.files import indented, output_chunks
from gamebatch.documents.text import Json
from gamebatch.engine.state import State
from gamebatch.scenario.dealing import deal
from gamebatch.scenario.export import plain_scenario
from gamebatch.scenario.model import Game

FORMAT_VERSION = 1
MOST_MOVES = 10_000
_LAST_QUERIES = (
    ("getCardsOnTable",),
    ("getPlayerHero", 1),
    ("getPlayerHero", 2),
    ("getPlayerMana", 1),
    ("getPlayerMana", 2),
)


class Fixture(NamedTuple):
    """All that decides the games. It is plain data, so it can go to any worker."""

    entrants: tuple[Entrant, ...]
    pool: dict[str, Json]
    seed: int
    rounds: int
    limits: Limits
    # A pair of games swaps the bots' seats, or else, for a balance report, the decks'.
    swaps_decks: bool = False
    # Games below this number come back as scenarios, which name their packs so.
    saved_games: int = 0
    pack_list: tuple[str, ...] = ()
    version: str = __version__

    def matchups(self) -> list[tuple[int, int]]:
        return list(combinations(range(len(self.entrants)), 2))


class Played(NamedTuple):
    record: dict[str, Json]
    scenario: bytes | None = None
    reference: bytes | None = None
    # For each fault, the end of the bot's standard error.
    last_words: tuple[Sequence[str], ...] = ()


class Referee:
    def __init__(self, fixture: Fixture) -> None:
        self.fixture = fixture
        self.pool = pool_from_json(fixture.pool)
        self.matchups = fixture.matchups()
        self.bots = [entrant.create(fixture.limits) for entrant in fixture.entrants]

    def close(self) -> None:
        for bot in self.bots:
            bot.close()

    def play(self, number: int) -> Played:
        fixture = self.fixture
        pair, is_swapped = divmod(number, 2)
        # The matchups take turns, so an unfinished tournament is still a fair one.
        seated = self.matchups[pair % len(self.matchups)][:: -1 if is_swapped else 1]
        dealt = self.pool.deal(Random(f"{fixture.seed} deal {pair}"), mirrors=not fixture.swaps_decks)
        if is_swapped and fixture.swaps_decks:
            dealt = Deal((dealt.sides[1], dealt.sides[0]), dealt.seed)
        game = dealt.game()
        state = deal(self.pool.ruleset, game)
        seeds = (Random(f"{fixture.seed} bot {number} {player}").getrandbits(31) for player in (1, 2))
        seats = [Seat(self.bots[index], player, next(seeds)) for player, index in enumerate(seated, 1)]
        end, winner = self._play_out(state, game, seats)
        for seat in seats:
            seat.bot.end(winner)

        names = [fixture.entrants[index].name for index in seated]
        record = {
            "formatVersion": FORMAT_VERSION,
            "game": number,
            "pair": pair,
            "bots": names,
            "decks": [side.deck_name for side in dealt.sides],
            "heroes": [side.hero_name for side in dealt.sides],
            "end": end,
            "winner": names[winner - 1] if winner else None,
            "winningSeat": winner,
            "rounds": min(state.round, fixture.rounds),
            "moves": len(game.actions),
            "faults": [
                {"bot": name, "cause": fault.cause, "detail": fault.detail}
                for name, seat in zip(names, seats, strict=True)
                for fault in seat.faults
            ],
        }
        if fixture.swaps_decks:
            record["order"] = [[card.type.name for card in deck] for deck in game.dealt_decks()]
            record["drawn"] = [
                len(deck) - len(side.deck) for deck, side in zip(game.decks, state.players, strict=True)
            ]
        words = tuple(fault.last_words for seat in seats for fault in seat.faults)
        if number >= fixture.saved_games:
            return Played(record, last_words=words)
        scenario, reference = self._as_scenario(game, state, record)
        return Played(record, scenario, reference, words)

    def _play_out(self, state: State, game: Game, seats: list[Seat]) -> tuple[str, int | None]:
        """How the game ends, and the seat that wins."""
        standing = [seat.player for seat in seats if not seat.has_forfeited]
        if len(standing) < 2:
            return ("forfeit", standing[0]) if standing else ("void", None)
        while not state.is_over:
            if state.round > self.fixture.rounds:
                return "round-limit", None
            if len(game.actions) >= MOST_MOVES:
                return "move-limit", None
            move = seats[state.current_player - 1].move(state)
            if move is None:
                return "forfeit", 3 - state.current_player
            move.take_effect(state)
            game.actions.append(move)
        return "win" if state.winner else "draw", state.winner

    def _as_scenario(self, game: Game, state: State, record: dict[str, Json]) -> tuple[bytes, bytes]:
        """The reference comes from the game as it was played, so that `check` verifies that very game."""
        ruleset = self.pool.ruleset
        queries = [ruleset.commands[name](*values) for name, *values in _LAST_QUERIES]
        entries = [ending_entry(state)] if state.is_over else []
        entries += [query.perform(state) for query in queries]
        header: dict[str, Json] = {"comment": story(record), "edition": ruleset.edition}
        if self.fixture.pack_list:
            header["packs"] = self.fixture.pack_list
        scenario = header | plain_scenario(ruleset, [game._replace(actions=game.actions + queries)])
        return indented(scenario), b"".join(output_chunks([entries]))


def story(record: dict[str, Json]) -> str:
    winner, faults = record["winner"], record["faults"]
    fatal = next((fault for fault in reversed(faults) if fault["bot"] != winner), {"bot": "", "cause": ""})
    ending = {
        "win": f"{winner} won",
        "forfeit": f"{winner} won, as {fatal['bot']} forfeited ({fatal['cause']})",
        "void": "neither bot started",
        "draw": "a draw",
    }.get(record["end"], f"a draw at the {record['end'].replace('-', ' ')}")
    return f"{record['bots'][0]} (player one) against {record['bots'][1]}: {ending}."


def play_here(fixture: Fixture, numbers: range) -> Iterator[Played]:
    with closing(Referee(fixture)) as referee:
        yield from map(referee.play, numbers)


_referees: list[Referee] = []


def play_in_pool(fixture: Fixture, numbers: range) -> list[Played]:
    """A pool's worker serves one fixture, so its bots live on from batch to batch, and end with it."""
    if not _referees:
        _referees.append(Referee(fixture))
    return list(map(_referees[0].play, numbers))


def play_far_away(fixture: Fixture, parcels: list[Parcel], numbers: range) -> list[Played]:
    """A cluster's worker outlives the run, so nothing is left on it after a batch."""
    if fixture.version != __version__:
        raise file_error(
            "--scheduler", f"a worker has gamebatch {__version__}, and this is {fixture.version}"
        )
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        entrants = tuple(parcel.unpack(folder) for parcel in parcels)
        return list(play_here(fixture._replace(entrants=entrants), numbers))
