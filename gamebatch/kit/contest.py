"""How bots play the game: its deals, its bots, and how their answers become moves."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from copy import copy
from functools import cached_property
from random import Random
from typing import Any, Generic, Literal, NamedTuple

from gamebatch.documents.errors import ScenarioError, file_error
from gamebatch.documents.records import Field, Record
from gamebatch.documents.shapes import Seed, Shape, read_value
from gamebatch.documents.text import Json
from gamebatch.kit.actions import Action, Move, Query, S
from gamebatch.kit.bots import Bot
from gamebatch.kit.cards import cards_of
from gamebatch.kit.options import Options
from gamebatch.kit.parts import MissingPartError, has_part, missing_part, require_parts
from gamebatch.kit.presenting import Presenter
from gamebatch.kit.rules import Rules, Setup
from gamebatch.kit.sampling import draw_setup
from gamebatch.kit.search import SearchBot
from gamebatch.kit.state import State, sole_mover

_MOST_RANDOM_TRIES = 10_000
# Where a tournament's settings list `Options.code`.
CODE_KEY = "plugins"


class Decks(NamedTuple):
    """What the players of a game bring to it."""

    # The names of each deck's cards.
    decks: Mapping[str, list[str]]
    heroes: Sequence[str]


class Deal(Generic[S, Setup]):
    """A new game, and how to write it down. `written` is its "startGame"."""

    def __init__(self, setup: Setup, written: Json = None) -> None:
        self.setup = setup
        self.written = written

    def name_players(self, names: Sequence[str]) -> None:
        """Called with the bots' names, by seat, before `scenario`, for a game whose scenarios hold them."""

    def scenario(self, actions: Sequence[Action[S]]) -> dict[str, Json]:
        """A scenario of this one game."""
        return {"games": [{"startGame": self.written, "actions": [action.to_json() for action in actions]}]}

    def record(self, state: S) -> dict[str, Json]:
        """Keys to add to the game's line in a tournament's results, once it is over.

        In a melee, "places" orders the seats: a whole number for each, lowest first.
        """
        return {}


class Contest(Generic[S, Setup]):
    """Every method has a default, which serves a game in which one player moves at a time.

    Each player to move is asked from the same state. An answer is a Move, which need not be one of the
    game's commands: `combine` makes a command of all the answers.
    """

    # How many late or illegal answers forfeit a game. With None, only a bot that stays late forfeits.
    strikes: int | None = 3
    # Who plays every seat for `balance`, unless it is told otherwise.
    balance_bot = "random"
    # By the number of players, each "startGame" that it deals from. With none, it draws them.
    starts: Mapping[int, list[Json]] = {}

    def __init__(self, game: Rules[S, Setup], options: Options | None = None) -> None:
        self.game = game
        # How the scenarios of its deals are to be read.
        self.options = options or Options()

    def bots(self) -> Mapping[str, Callable[[], Bot[S]]]:
        """How to make each built-in bot, by its name."""
        return {"random": Bot, "search": lambda: SearchBot(self)}

    def presenter(self) -> Presenter[S, Setup]:
        game: Any = self.game
        presenter: Presenter[S, Setup] = game.presenter()
        return presenter

    def host(self, file: str, source: bytes) -> Sequence[str] | None:
        """The command that speaks the protocol for this bot's file, if it is of a kind that the game runs."""
        return None

    def deal(self, rng: Random, players: int = 2, leg: int = 0) -> Deal[S, Setup]:
        """A new game. Its legs, counted from 0, get equal generators, while the bots change seats."""
        if self.starts:
            written = rng.choice(self.starts[players])
            written = written | _new_seeds(self.game.setup, rng) if type(written) is dict else written
            return Deal(read_value(self.game.setup, written), written)
        written, setup = draw_setup(self.game, rng, players)
        return Deal(setup, written)

    def player_counts(self) -> Sequence[int]:
        """How many players its deals can have."""
        return sorted(self.starts) or self.game.player_counts

    def choices(self, state: S, player: int) -> Sequence[Move[S]] | None:
        """The answers that this player may give, or None if there are too many to list."""
        if len(state.players_to_move()) > 1:
            raise _moves_at_once("choices")
        try:
            moves = self.game.legal_moves(state)
        except MissingPartError:
            return None
        if not moves:
            raise file_error("--rules", f"player {player} has no legal move, yet the game has no outcome")
        return moves

    def random_choice(self, state: S, player: int, rng: Random) -> Move[S]:
        """Any legal answer, when there are too many to list."""
        classes = [cls for cls in self.game.commands.values() if issubclass(cls, Move)]
        for _ in range(_MOST_RANDOM_TRIES):
            move = rng.choice(classes).at_random(state, rng)
            if move.refusal(state) is None:
                return move
        remedy = f"{_MOST_RANDOM_TRIES:,} random ones were refused, so define Move.candidates or at_random"
        raise missing_part("legal moves that can be found", remedy)

    def read_answer(self, state: S, player: int, answer: Json) -> Move[S] | None:
        """What a bot's JSON stands for when there are too many answers to list, or None if it is illegal."""
        name = answer.get("command") if isinstance(answer, dict) else None
        cls = self.game.commands.get(name) if isinstance(name, str) else None
        if cls is None or not issubclass(cls, Move):
            return None
        arguments = cls.arguments.values()
        shape = Record({each.key: Field(each.shape, required=each.is_required) for each in arguments})
        try:
            fields = read_value(shape, {key: value for key, value in answer.items() if key != "command"})
        except ScenarioError:
            return None
        move = cls(*(fields.get(argument.key, argument.default) for argument in arguments))
        return move if move.refusal(state) is None else None

    def substitute(self, state: S, player: int) -> tuple[Move[S], Literal["turn", "choice"]]:
        """The answer that stands in for a late or illegal one, and which of the two that costs the player."""
        moves = self.choices(state, player)
        return moves[0] if moves else self.random_choice(state, player, Random(0)), "choice"

    def substitute_for_illegal(self, state: S, player: int) -> tuple[Move[S], Literal["turn", "choice"]]:
        """The same, for a game in which an illegal answer does not cost what a late one does."""
        return self.substitute(state, player)

    def combine(self, state: S, answers: Mapping[int, Move[S]]) -> Move[S]:
        """The command that comes of the answers of all the players to move."""
        if len(answers) > 1:
            raise _moves_at_once("combine")
        (move,) = answers.values()
        return move

    def last_queries(self) -> Sequence[Action[S]]:
        """What a saved game asks at its end. Default: every query that takes no arguments."""
        return [cls() for cls in self.game.commands.values() if issubclass(cls, Query) and not cls.arguments]

    def with_options(self, options: Options) -> Contest[S, Setup]:
        """The contest in the variant of the game that the flags ask for."""
        return type(self)(self.game.with_options(options), options)

    def with_decks(self, load: Callable[[], Any]) -> Contest[S, Setup]:
        """The contest that deals from a scenario, which `load` reads: its set-ups, with new seeds."""
        if has_part(self, Contest.deal):
            raise missing_part("decks to deal from", f"{self.game.name} deals its own, so give no scenario")
        scenario, starts = load(), defaultdict(list)
        for script, written in zip(scenario.games, scenario.document.value["games"], strict=True):
            players = len(self.game.new_state(script.setup).player_numbers())
            starts[players].append(written.get("startGame") or {})
        if not starts:
            raise file_error(scenario.document.name, "this scenario has no game to start from")
        return self._dealing_from(starts)

    def _dealing_from(self, starts: Mapping[int, list[Json]]) -> Contest[S, Setup]:
        contest = copy(self)
        contest.starts = dict(starts)
        return contest

    def measuring_decks(self) -> tuple[Contest[S, Setup], Decks] | None:
        """For `balance`, if each player brings a deck: the contest whose records tell of the draws."""
        return None

    def with_changes(self, vary: Sequence[str], swap: Sequence[str]) -> list[tuple[Any, Contest[S, Setup]]]:
        """For `balance --vary` and `--swap`: each change to a card, with the contest that deals it."""
        raise missing_part("decks whose cards can be changed", "change the card in the game's code instead")

    @cached_property
    def measured_cards(self) -> set[str]:
        """The cards that `balance` finds in views and moves."""
        return set(cards_of(self.game))

    def settings(self) -> dict[str, Json]:
        """All else that decides the games. A tournament stores it, and sends it to every worker."""
        starts = {str(players): listed for players, listed in self.starts.items()}
        return self.options.variant() | ({"starts": starts} if starts else {})

    def with_settings(self, settings: Mapping[str, Json]) -> Contest[S, Setup]:
        """The contest that gave these `settings`."""
        code = tuple(settings.get(CODE_KEY, ()))
        contest = self.with_options(Options().with_variant(dict(settings)).with_code(code))
        return contest._dealing_from(
            {int(players): each for players, each in settings.get("starts", {}).items()}
        )

    def saved_header(self) -> dict[str, Json]:
        """The first keys of each scenario that a tournament saves in its input/ folder."""
        return {}

    def saved_files(self) -> Mapping[str, bytes]:
        """The files that those scenarios need, by their paths in the tournament's folder."""
        return {}


def _new_seeds(shape: Shape[Any], rng: Random) -> dict[str, Json]:
    fields = shape.fields if isinstance(shape, Record) else {}
    return {key: field.shape.sample(rng) for key, field in fields.items() if isinstance(field.shape, Seed)}


def _moves_at_once(method: str) -> MissingPartError:
    return missing_part("answers for players who move at once", f"define Contest.{method}")


def first_state(contest: Contest[S, Any], players: int) -> S:
    """A new game for so many players. It raises the error for a part that bots and people need to play."""
    state = contest.game.new_state(contest.deal(Random(0), players).setup)
    require_parts(state, State.outcome, State.players_to_move)
    if list(state.player_numbers()) != list(range(1, players + 1)):
        found = f"a deal for {players} has the players {list(state.player_numbers())}"
        remedy = f"{found}, so define Game.random_setup and State.player_numbers"
        raise missing_part("a set-up for each of its player_counts", remedy)
    return state


def require_turns(contest: Contest[S, Any], players: int) -> None:
    """The same, for a tool that also needs one player at a time to pick from a list of moves."""
    state = first_state(contest, players)
    if state.outcome() is None:
        sole_mover(state)
        contest.game.legal_moves(state)


def allowed_players(contest: Contest[Any, Any], asked: int | None, flag: str = "--players") -> int:
    """The number of players that is asked for, or else the fewest."""
    counts = contest.player_counts()
    if asked is not None and asked not in counts:
        raise file_error(
            flag, f"{contest.game.name} is for {', '.join(map(str, counts))} players, not {asked}"
        )
    return asked or min(counts)
