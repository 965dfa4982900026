"""Playing numbered games. A game depends only on its number and the fixture, not on where or when it runs."""

import atexit
from collections.abc import Iterator, Sequence
from contextlib import closing
from random import Random
from typing import Any, NamedTuple

from gamebatch._version import __version__
from gamebatch.documents.document import indented, output_chunks
from gamebatch.documents.errors import file_error
from gamebatch.documents.text import Json
from gamebatch.kit.actions import Action, Move, ending_entry, take_step
from gamebatch.kit.bots import Bot, Turn
from gamebatch.kit.contest import CODE_KEY, Contest, Deal
from gamebatch.kit.parts import missing_part
from gamebatch.kit.state import Event, State
from gamebatch.replay.rules import DEFAULT_RULES, built_in_names, find_game, reporting_game_errors
from gamebatch.system.sandbox import Sandbox
from gamebatch.tools.arena.choices import Choices
from gamebatch.tools.arena.entrants import Entrant
from gamebatch.tools.arena.external import BotFault, ExternalBot, Limits
from gamebatch.tools.arena.groups import Group, groups
from gamebatch.tools.arena.lineup import Lineup
from gamebatch.tools.arena.records import OUTCOMES, RECORD_VERSION, GameRecord, fault_story, story
from gamebatch.tools.arena.seats import Seat

MOST_MOVES = 10_000


class Fixture(NamedTuple):
    """All that decides the games. It is plain data, so it can go to any worker."""

    entrants: tuple[Entrant, ...]
    # The game, as --rules would take it, and its contest's settings.
    rules: str
    settings: dict[str, Json]
    seed: int
    rounds: int
    limits: Limits
    # Games below this number come back as scenarios, and those with a fault can too.
    saved_games: int = 0
    saves_faults: bool = False
    version: str = __version__
    # How many bots play in each game. More than two make a melee.
    players: int = 2
    # `Options.code`, with absolute paths. Stored settings never say what code to load.
    code: tuple[str, ...] = ()
    # What every bot's sandbox opens and closes. With None, bots run with the user's rights.
    sandbox: Sandbox | None = None
    # False in folders of the versions in which a bot's seed came from the tournament's.
    hides_seed: bool = True
    # Whether records say what each player chose, for a balance report.
    counts_choices: bool = False

    def matchups(self) -> list[Group]:
        return groups(len(self.entrants), self.players, self.seed)

    def contest(self) -> Contest[Any, Any]:
        settings = self.settings | {CODE_KEY: self.code} if self.code else self.settings
        return find_game(self.rules).contest().with_settings(settings)


class Played(NamedTuple):
    record: GameRecord
    scenario: bytes | None = None
    reference: bytes | None = None
    # For each fault, the end of the bot's standard error.
    last_words: tuple[Sequence[str], ...] = ()


def players_in_a_game(contest: Contest[Any, Any], asked: int | None) -> int:
    """The number that --players asks for, or else the fewest who can play each other."""
    game = contest.game
    counts = [count for count in contest.player_counts() if count >= 2]
    if not counts:
        raise missing_part("room for two players", f"the player_counts of {game.name} are all below 2")
    if asked is not None and asked not in counts:
        allowed = ", ".join(map(str, counts))
        raise file_error("--players", f"a contest of {game.name} is for {allowed} players, not {asked}")
    return asked or min(counts)


class _Incident(NamedTuple):
    """A fault, with its place in the game."""

    player: int
    fault: BotFault
    # The index of the move that the referee made instead, or of the next command if the game ended here.
    step: int
    round: int | None
    # What it cost: "turn", "choice" or "game".
    penalty: str

    def to_json(self, bot: str) -> dict[str, Json]:
        what = {"bot": bot, "cause": self.fault.cause, "detail": self.fault.detail}
        return what | {"step": self.step, "round": self.round, "penalty": self.penalty}


class _Match:
    """One game between seated bots."""

    def __init__(self, contest: Contest[Any, Any], setup: object, seats: list[Seat]) -> None:
        self.contest = contest
        self.seats = {seat.player: seat for seat in seats}
        # Events take time to make, so nothing listens unless a bot wants them.
        self._listeners = [seat for seat in seats if seat.wants_events]
        self._presenter = contest.presenter()
        events: list[Event] = []
        self.state: State = contest.game.new_state(setup, events=events if self._listeners else None)
        self._tell(events)
        self.choices: Choices | None = None
        self.actions: list[Action[Any]] = []
        self.entries = [ending] if (ending := ending_entry(self.state)) else []
        self.incidents: list[_Incident] = []
        for seat in seats:
            if seat.faults:
                self._note_fault(seat)

    def play_out(self, rounds: int) -> tuple[str, list[int]]:
        """How the game ends, and the seats that win."""
        if len(self._standing()) < 2:
            return self._forfeit()
        state = self.state
        while (outcome := state.outcome()) is None:
            if (state.round_number() or 0) > rounds:
                return "round-limit", []
            if len(self.actions) >= MOST_MOVES:
                return "move-limit", []
            answers = self._answers()
            if answers is None:
                return self._forfeit()
            if self.choices:
                self.choices.add(state, answers)
            self.perform(self.contest.combine(state, answers))
        winners = [self._seat(player, "State.outcome").player for player in outcome.winners]
        return _end_with(winners), winners

    def places(self, end: str, winners: list[int], given: Json) -> list[int]:
        """Each seat's place, from 1, which equals share. `given` is the game's own order, if it has one."""
        count = len(self.seats)
        if given is None or end not in OUTCOMES:
            given = [1] * count
        if not isinstance(given, list) or [type(place) for place in given] != [int] * count:
            raise file_error("--rules", f'"places" in Deal.record must be a list of {count} whole numbers')

        def rank(player: int) -> tuple[int, int]:
            if self.seats[player].has_forfeited:
                return 2, 0
            return (0, 0) if player in winners else (1, given[player - 1])

        order = sorted(map(rank, self.seats))
        return [order.index(rank(player)) + 1 for player in self.seats]

    def perform(self, action: Action[Any]) -> None:
        self.actions.append(action)
        if self._listeners:
            step = take_step(self.state, action)
            entry = step.entry
            self._tell(step.events)
        else:
            entry = action.perform(self.state)
        if entry is not None:
            self.entries.append(entry)

    def _tell(self, events: list[Event]) -> None:
        for seat in self._listeners:
            seat.tell(events, self._presenter)
        if self._listeners:
            self._presenter.observe(self.state)

    def _answers(self) -> dict[int, Move[Any]] | None:
        """Ask every player to move, all from the same state. None means that forfeits end the game."""
        players = self.state.players_to_move()
        if not players:
            raise file_error("--rules", "State.players_to_move gave nobody, yet the game has no outcome")
        seats = [self._seat(player, "State.players_to_move") for player in players]
        seats = [seat for seat in seats if not seat.has_forfeited]
        if len(seats) > 1:
            self._set_thinking(seats)
        answers = {}
        for seat in seats:
            known_faults = len(seat.faults)
            if (answer := seat.move(self.state)) is not None:
                answers[seat.player] = answer
            if len(seat.faults) > known_faults:
                self._note_fault(seat)
        if len(self._standing()) < 2:
            return None
        # The others play on, so the referee answers for those who have forfeited.
        for player in players:
            if player not in answers:
                answers[player], _ = self.contest.substitute_for_illegal(self.state, player)
        return {player: answers[player] for player in players}

    def _set_thinking(self, seats: list[Seat]) -> None:
        """Send every request before any reply is awaited, so that the bots think at the same time."""
        external = {seat.player: seat.bot for seat in seats if isinstance(seat.bot, ExternalBot)}
        for bot in external.values():
            bot.catch_up()
        for player, bot in external.items():
            bot.ask(Turn(self.contest, self.state, player))

    def _seat(self, player: int, source: str) -> Seat:
        if player not in self.seats:
            cause = f"{source} gave player {player!r}, but the players are 1 to {len(self.seats)}"
            raise file_error("--rules", cause)
        return self.seats[player]

    def _note_fault(self, seat: Seat) -> None:
        step, round_number = len(self.actions), self.state.round_number()
        self.incidents.append(_Incident(seat.player, seat.faults[-1], step, round_number, seat.penalty))

    def _standing(self) -> list[int]:
        return [player for player, seat in self.seats.items() if not seat.has_forfeited]

    def _forfeit(self) -> tuple[str, list[int]]:
        standing = self._standing()
        return "forfeit" if standing else "void", standing


def _end_with(winners: list[int]) -> str:
    return "shared-win" if len(winners) > 1 else "win" if winners else "draw"


class Referee:
    def __init__(self, fixture: Fixture) -> None:
        self.fixture = fixture
        self.contest = fixture.contest()
        self.matchups = fixture.matchups()
        self.lineup = Lineup(fixture.entrants, self.contest, fixture.limits, fixture.sandbox)

    def close(self) -> None:
        self.lineup.close()

    def play(self, number: int) -> Played:
        fixture, contest = self.fixture, self.contest
        deal_number, leg = divmod(number, fixture.players)
        seated = self._seating(deal_number, leg)
        deal = contest.deal(Random(f"{fixture.seed} deal {deal_number}"), len(seated), leg)
        seats = [
            Seat(contest, bot, player, self._bot_seed(bot, number, player))
            for player, bot in enumerate(self.lineup.bots(seated, leg), 1)
        ]
        match = _Match(contest, deal.setup, seats)
        if fixture.counts_choices:
            match.choices = Choices(contest, match.state)
        end, winners = match.play_out(fixture.rounds)
        details = deal.record(match.state)
        if match.choices:
            details = details | {"choices": match.choices.to_json(), "winningSeats": winners}
        if fixture.players > 2:
            places = match.places(end, winners, details.get("places"))
            details = details | {"places": places}
            if end in OUTCOMES:
                # The game's own winner may be a bot that has forfeited.
                first = [seat for seat, place in enumerate(places, 1) if place == 1]
                winners = first if len(first) == 1 or set(first) <= set(winners) else []
                end = _end_with(winners)
        winner = winners[0] if len(winners) == 1 else None
        for seat in seats:
            seat.bot.end(winner)

        names = [fixture.entrants[index].name for index in seated]
        incidents = sorted(match.incidents, key=lambda incident: incident.player)
        last_round = match.state.round_number()
        record = {
            "formatVersion": RECORD_VERSION,
            "game": number,
            "pair" if fixture.players == 2 else "deal": deal_number,
            "bots": names,
            **details,
            "end": end,
            "winner": names[winner - 1] if winner else None,
            "winningSeat": winner,
            "rounds": None if last_round is None else min(last_round, fixture.rounds),
            "moves": len(match.actions),
            "faults": [incident.to_json(names[incident.player - 1]) for incident in incidents],
        }
        words = tuple(incident.fault.last_words for incident in incidents)
        if number < fixture.saved_games or (incidents and fixture.saves_faults):
            return Played(record, *self._as_scenario(deal, match, record), words)
        return Played(record, last_words=words)

    def _seating(self, deal_number: int, leg: int) -> list[int]:
        """The bots by seat. Over the legs of a deal, each has every seat once."""
        # The matchups take turns, so an unfinished tournament is still a fair one.
        group = list(self.matchups[deal_number % len(self.matchups)])
        if len(group) > 2:
            # Rotating alone would give a bot the same neighbours in every deal.
            Random(f"{self.fixture.seed} seats {deal_number}").shuffle(group)
        return group[leg:] + group[:leg]

    def _bot_seed(self, bot: Bot[Any], number: int, player: int) -> int:
        """A user's bot could look its seed up, and so learn the tournament's and every deal."""
        is_hidden = self.fixture.hides_seed and isinstance(bot, ExternalBot)
        return Random(f"{'' if is_hidden else self.fixture.seed} bot {number} {player}").getrandbits(31)

    def _as_scenario(self, deal: Deal[Any, Any], match: _Match, record: GameRecord) -> tuple[bytes, bytes]:
        """The reference comes from the game as it was played, so that `check` verifies that very game."""
        for query in self.contest.last_queries():
            match.perform(query)
        scenario: dict[str, Json] = {"comment": story(record)}
        if self.fixture.rules != DEFAULT_RULES and self.fixture.rules in built_in_names():
            scenario["rules"] = self.fixture.rules
        deal.name_players(record["bots"])
        scenario |= self.contest.saved_header() | deal.scenario(match.actions)
        _mark_faults(scenario, record)
        return indented(scenario), b"".join(output_chunks([match.entries]))


def _mark_faults(scenario: dict[str, Json], record: GameRecord) -> None:
    """Give the command at each fault a comment, which the replay shows."""
    commands = scenario["games"][0]["actions"]
    for step in {fault["step"] for fault in record["faults"]}:
        comment = "\n".join(fault_story(fault) for fault in record["faults"] if fault["step"] == step)
        if step < len(commands):
            commands[step] = commands[step] | {"comment": comment}
        else:
            # No command follows a forfeit in a game with no last queries.
            scenario["comment"] += f"\n{comment}"


def play_here(fixture: Fixture, numbers: Sequence[int]) -> Iterator[Played]:
    with reporting_game_errors(), closing(Referee(fixture)) as referee:
        yield from map(referee.play, numbers)


_referees: list[Referee] = []


def play_in_pool(fixture: Fixture, numbers: Sequence[int]) -> list[Played]:
    """A pool's worker serves one fixture, so its bots live on from batch to batch, and end with it."""
    with reporting_game_errors():
        if not _referees:
            _referees.append(Referee(fixture))
            atexit.register(_referees[0].close)
        return list(map(_referees[0].play, numbers))
