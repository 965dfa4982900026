"""Playing numbered games. A game depends only on its number and the fixture, not on where or when it runs."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import combinations
from random import Random
from typing import NamedTuple

from gamebatch._version import __version__
from gamebatch.documents.encoding import indented, output_chunks
from gamebatch.documents.errors import file_error
from gamebatch.documents.text import Json
from gamebatch.games.gwentstone.bots.deals import Deal, pool_from_json
from gamebatch.games.gwentstone.core.commands.base import Action, AnyMove
from gamebatch.games.gwentstone.core.opening import Opening, deal
from gamebatch.games.gwentstone.core.state import State
from gamebatch.games.gwentstone.format.export import plain_scenario, scenario_header
from gamebatch.kit import Script
from gamebatch.kit.actions import ending_entry
from gamebatch.tools.arena.entrants import Entrant, Parcel
from gamebatch.tools.arena.external import Limits
from gamebatch.tools.arena.players import BotFault
from gamebatch.tools.arena.records import RECORD_VERSION, GameRecord, fault_story, story
from gamebatch.tools.arena.seats import Seat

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
    # Whether random picks start from the mixed seed, as in a scenario of format version 2.
    mixes_seed: bool = True
    # Games below this number come back as scenarios, and those with a fault can too.
    saved_games: int = 0
    saves_faults: bool = False
    # How those scenarios name their packs.
    pack_list: tuple[str, ...] = ()
    version: str = __version__

    def matchups(self) -> list[tuple[int, int]]:
        return list(combinations(range(len(self.entrants)), 2))


class Played(NamedTuple):
    record: GameRecord
    scenario: bytes | None = None
    reference: bytes | None = None
    # For each fault, the end of the bot's standard error.
    last_words: tuple[Sequence[str], ...] = ()


class _Incident(NamedTuple):
    """A fault, with its place in the game."""

    player: int
    fault: BotFault
    # The index of the move that the referee made instead. After a forfeit, that of the next command.
    step: int
    round: int
    # What it cost: "turn", "choice" or "game".
    penalty: str

    def to_json(self, bot: str) -> dict[str, Json]:
        what = {"bot": bot, "cause": self.fault.cause, "detail": self.fault.detail}
        return what | {"step": self.step, "round": self.round, "penalty": self.penalty}


def _penalty(substitute: AnyMove | None) -> str:
    if substitute is None:
        return "game"
    return "turn" if substitute.command == "endPlayerTurn" else "choice"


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
        game = dealt.game()._replace(mixes_seed=fixture.mixes_seed)
        state = deal(self.pool.ruleset, game)
        seeds = (Random(f"{fixture.seed} bot {number} {player}").getrandbits(31) for player in (1, 2))
        seats = [Seat(self.bots[index], player, next(seeds)) for player, index in enumerate(seated, 1)]
        incidents = [
            _Incident(seat.player, fault, 0, state.round, "game") for seat in seats for fault in seat.faults
        ]
        actions: list[Action] = []
        end, winner = self._play_out(state, actions, seats, incidents)
        incidents.sort(key=lambda incident: incident.player)
        for seat in seats:
            seat.bot.end(winner)

        names = [fixture.entrants[index].name for index in seated]
        record = {
            "formatVersion": RECORD_VERSION,
            "game": number,
            "pair": pair,
            "bots": names,
            "decks": [side.deck_name for side in dealt.sides],
            "heroes": [side.hero_name for side in dealt.sides],
            "end": end,
            "winner": names[winner - 1] if winner else None,
            "winningSeat": winner,
            "rounds": min(state.round, fixture.rounds),
            "moves": len(actions),
            "faults": [incident.to_json(names[incident.player - 1]) for incident in incidents],
        }
        if fixture.swaps_decks:
            record["order"] = [[card.type.name for card in deck] for deck in game.dealt_decks()]
            record["drawn"] = [
                len(deck) - len(side.deck) for deck, side in zip(game.decks, state.players, strict=True)
            ]
        words = tuple(incident.fault.last_words for incident in incidents)
        if number < fixture.saved_games or (incidents and fixture.saves_faults):
            return Played(record, *self._as_scenario(game, actions, state, record), words)
        return Played(record, last_words=words)

    def _play_out(
        self, state: State, actions: list[Action], seats: list[Seat], incidents: list[_Incident]
    ) -> tuple[str, int | None]:
        """How the game ends, and the seat that wins. Faults are added to `incidents`."""
        standing = [seat.player for seat in seats if not seat.has_forfeited]
        if len(standing) < 2:
            return ("forfeit", standing[0]) if standing else ("void", None)
        while not state.is_over:
            if state.round > self.fixture.rounds:
                return "round-limit", None
            if len(actions) >= MOST_MOVES:
                return "move-limit", None
            seat = seats[state.current_player - 1]
            known_faults = len(seat.faults)
            move = seat.move(state)
            for fault in seat.faults[known_faults:]:
                incidents.append(_Incident(seat.player, fault, len(actions), state.round, _penalty(move)))
            if move is None:
                return "forfeit", 3 - state.current_player
            move.take_effect(state)
            actions.append(move)
        return "win" if state.winner else "draw", state.winner

    def _as_scenario(
        self, game: Opening, actions: list[Action], state: State, record: GameRecord
    ) -> tuple[bytes, bytes]:
        """The reference comes from the game as it was played, so that `check` verifies that very game."""
        ruleset = self.pool.ruleset
        queries = [ruleset.commands[name](*values) for name, *values in _LAST_QUERIES]
        entries = [ending_entry(state)] if state.is_over else []
        entries += [query.perform(state) for query in queries]
        header = scenario_header(self.fixture.pack_list, game.mixes_seed)
        body = plain_scenario(ruleset, [Script(game, actions + queries)])
        _mark_faults(body["games"][0]["actions"], record)
        scenario = {"comment": story(record), "edition": ruleset.edition} | header | body
        return indented(scenario), b"".join(output_chunks([entries]))


def _mark_faults(commands: list[dict[str, Json]], record: GameRecord) -> None:
    """Give the command at each fault a comment, which the replay shows."""
    for step in {fault["step"] for fault in record["faults"]}:
        comment = "\n".join(fault_story(fault) for fault in record["faults"] if fault["step"] == step)
        commands[step] = commands[step] | {"comment": comment}


def play_here(fixture: Fixture, numbers: Sequence[int]) -> Iterator[Played]:
    with closing(Referee(fixture)) as referee:
        yield from map(referee.play, numbers)


_referees: list[Referee] = []


def play_in_pool(fixture: Fixture, numbers: Sequence[int]) -> list[Played]:
    """A pool's worker serves one fixture, so its bots live on from batch to batch, and end with it."""
    if not _referees:
        _referees.append(Referee(fixture))
    return list(map(_referees[0].play, numbers))


def play_on_worker(fixture: Fixture, parcels: list[Parcel], numbers: Sequence[int]) -> list[Played]:
    """A cluster's worker outlives the run, so nothing is left on it after a batch."""
    if fixture.version != __version__:
        raise file_error(
            "--scheduler", f"a worker has gamebatch {__version__}, and this is {fixture.version}"
        )
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        entrants = tuple(parcel.unpack(folder) for parcel in parcels)
        return list(play_here(fixture._replace(entrants=entrants), numbers))
