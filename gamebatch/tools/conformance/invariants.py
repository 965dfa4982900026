"""What must hold in every game, tried on random play."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from random import Random
from typing import Any, NamedTuple

from gamebatch.documents.document import from_value
from gamebatch.documents.errors import ScenarioError
from gamebatch.documents.shapes import read_value
from gamebatch.documents.text import Json, show
from gamebatch.kit.actions import Action, Entry, Move, as_json, take_step, wrong_outcome
from gamebatch.kit.game import AnyGame, Game
from gamebatch.kit.parts import MissingPartError, has_part
from gamebatch.kit.snapshots import first_difference, snapshot
from gamebatch.kit.state import State
from gamebatch.replay.deserializer import read_command
from gamebatch.replay.rules import reporting_game_errors
from gamebatch.tools.conformance.leaks import Guesses, TellingEvents

UNCHANGED = "a refused move or a query changes nothing"
LEGAL = "legal moves are the accepted ones"
COPY = "a copy is independent"
REPLAY = "a replay repeats"
PLAYERS = "turns and outcomes name players"
GUESS = "a guess fits the view"
PEEK = "a guess knows only the view"
# Each with the reason why it may never come to be tried.
INVARIANTS = {
    UNCHANGED: "the game has no commands",
    LEGAL: "the game's moves are too many to list",
    COPY: "no move was accepted",
    REPLAY: "no game was played",
    PLAYERS: "no game was played",
    GUESS: "the game has no view, or no guess",
    PEEK: "the game has no guess, or nothing was found that a view hides",
}

_MOST_MOVES = 200
_TRIES_FOR_EACH_COMMAND = 4


class Breach(NamedTuple):
    invariant: str
    detail: str
    # The commands that lead to it, from the start of the game.
    actions: list[Entry]


class _BreachError(Exception):
    pass


class Findings:
    """What the trials of one run have learnt."""

    def __init__(self, rng: Random) -> None:
        # How often each invariant has been put to the test.
        self.checked: Counter[str] = Counter()
        self.guesses = Guesses(rng)
        self.events = TellingEvents(rng)


class Trial:
    """One random game, in which every position is examined."""

    def __init__(self, game: AnyGame, setup: object, rng: Random, findings: Findings) -> None:
        self.game = game
        self.setup = setup
        self.rng = rng
        self.findings = findings
        self.actions: list[Action[Any]] = []
        self.entries: list[Entry | None] = []

    def run(self) -> Breach | None:
        try:
            self._play()
        except _BreachError as error:
            return Breach(*error.args)
        return None

    def _play(self) -> None:
        self.state: State = self.game.new_state(self.setup)
        for _ in range(_MOST_MOVES):
            moves = self._examine()
            if not moves:
                break
            self._make(self.rng.choice(moves))
        self._replay()

    def _require(self, invariant: str, problem: str, context: str, *last: Action[Any]) -> None:
        self.findings.checked[invariant] += 1
        if problem:
            actions = [action.to_json() for action in (*self.actions, *last)]
            raise _BreachError(invariant, f"{context}: {problem}", actions)

    def _snapshot(self, state: State) -> Hashable:
        return snapshot(self.game.save(state) if has_part(self.game, Game.save) else state)

    def _change_since(self, before: Json, state: State) -> str:
        return first_difference(before, self._snapshot(state))

    def _examine(self) -> list[Move[Any]]:
        """Try what must not change the position. Returns moves that are accepted in it."""
        state, before = self.state, self._snapshot(self.state)
        self._require(
            PLAYERS, wrong_outcome(state, state.outcome()) or _wrong_turn(state), "in this position"
        )
        legal = self._legal_moves()
        self._require(UNCHANGED, self._change_since(before, state), "after listing the legal moves")
        accepted = []
        for action in [*self._conceivable_actions(), *self.rng.sample(legal or [], min(len(legal or []), 8))]:
            with _naming(action):
                is_accepted = isinstance(action, Move) and action.refusal(state) is None
                if isinstance(action, Move) and is_accepted:
                    accepted.append(action)
                else:
                    action.perform(state)
            self._require(UNCHANGED, self._change_since(before, state), f"after {_text(action)}", action)
            if legal is not None and isinstance(action, Move):
                problem = "it is accepted, but not listed" if is_accepted else "it is listed, but refused"
                self._require(
                    LEGAL, problem if is_accepted != (action in legal) else "", _text(action), action
                )
        if legal is not None and has_part(state, State.outcome):
            is_stuck = not legal and state.outcome() is None
            self._require(LEGAL, "no move is legal" if is_stuck else "", "the game has no outcome yet")
        self._try_guess()
        self._require(UNCHANGED, self._change_since(before, state), "after a view and a guess")
        return accepted if legal is None else legal

    def _legal_moves(self) -> list[Move[Any]] | None:
        try:
            return self.game.legal_moves(self.state)
        except MissingPartError:
            return None

    def _conceivable_actions(self) -> Iterator[Action[Any]]:
        """Each command with arguments that could be legal, and with any that a scenario could give."""
        for cls in self.game.commands.values():
            for _ in range(_TRIES_FOR_EACH_COMMAND if cls.arguments else 1):
                yield cls(
                    *(
                        argument.random_value(self.state, self.rng)
                        if self.rng.random() < 0.7
                        else read_value(argument.shape, argument.shape.sample(self.rng))
                        for argument in cls.arguments.values()
                    )
                )

    def _try_guess(self) -> None:
        if not has_part(self.game, Game.view):
            return
        player = self.rng.choice(self.state.player_numbers())
        seen = as_json(self.game.view(self.state, player), "view")
        if has_part(self.game, Game.guess):
            guess = self.game.guess(self.state, player, self.rng)
            problem = first_difference(
                snapshot(seen), snapshot(as_json(self.game.view(guess, player), "view"))
            )
            self._require(GUESS, problem.replace("state", "view", 1), f"in a guess for player {player}")
            peek = self.findings.guesses.peek(self.game, self.state, player, is_start=not self.actions)
            if peek is not None or self._change_since(self._snapshot(self.state), guess):
                self._require(PEEK, peek or "", f"in a guess for player {player}")

    def _make(self, move: Move[Any]) -> None:
        before, twin = self._snapshot(self.state), self.state.copy()
        self._require(COPY, self._change_since(before, twin), "in a new copy")
        move.perform(twin)
        self._require(COPY, self._change_since(before, self.state), f"after {_text(move)} on a copy", move)
        after = self._snapshot(twin)
        # Events are collected here and not in the copy, so this also shows that listening changes nothing.
        earlier = self.state.copy() if has_part(self.game, Game.view) else None
        step = take_step(self.state, move)
        self.entries.append(step.entry)
        self.actions.append(move)
        self._require(REPLAY, self._change_since(after, self.state), f"after {_text(move)} a second time")
        if earlier:
            self.findings.events.look_at(self.game, earlier, move, step.events)

    def _replay(self) -> None:
        """Play the game again from its commands as a scenario writes them."""
        state = self.game.new_state(self.setup)
        for action, entry in zip(self.actions, self.entries, strict=True):
            try:
                again, _ = read_command(from_value("<move>", action.to_json()), self.game, state)
            except ScenarioError as error:
                self._require(REPLAY, error.diagnostics[0].message, f"{_text(action)} cannot be read back")
            problem = first_difference(snapshot(entry), snapshot(again.perform(state)), "its output")
            self._require(REPLAY, problem, f"when {_text(action)} is replayed")
        self._require(REPLAY, self._change_since(self._snapshot(self.state), state), "at the end of a replay")


@contextmanager
def _naming(action: Action[Any]) -> Iterator[None]:
    """No file holds a command that was made up, so a failure in the game's code must say which it was."""
    try:
        with reporting_game_errors():
            yield
    except ScenarioError as error:
        if error.__cause__ is None:
            raise
        given = (each._replace(message=f"{each.message}, on {_text(action)}") for each in error.diagnostics)
        raise ScenarioError(given) from error


def _wrong_turn(state: State) -> str:
    if not has_part(state, State.players_to_move) or state.outcome() is not None:
        return ""
    movers: object = state.players_to_move()
    players = list(state.player_numbers())
    if isinstance(movers, Sequence) and movers and all(mover in players for mover in movers):
        return ""
    return f"players_to_move gave {movers!r}, but it must list some of player_numbers, which is {players}"


def _text(action: Action[Any]) -> str:
    return show(action.to_json(), 120)
