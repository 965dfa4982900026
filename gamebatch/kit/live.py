"""A game in progress, as the web app shows it to each viewer."""

from collections import deque
from collections.abc import Iterable, Sequence
from random import Random
from typing import Any, Generic, NamedTuple

from gamebatch.documents.text import Json, docstring, legible
from gamebatch.kit.actions import PLAYER, Move, S, take_step
from gamebatch.kit.cards import Card
from gamebatch.kit.parts import has_part
from gamebatch.kit.positions import as_json, inline, players_on_turn
from gamebatch.kit.presenting import Presenter, shown_to
from gamebatch.kit.sampling import conceivable_moves
from gamebatch.kit.state import SPECTATOR, Event, Refusal, may_know

_MOST_LOGGED = 300
_MOST_MISTAKES = 500


class Told(NamedTuple):
    event: Event
    # Its line in the log, which calls the players "player 1" and so on. With none it is left out.
    text: str
    seen_by: Sequence[int] | None


class LiveGame(Generic[S]):
    """A viewer is a player's number, 0 for a spectator, or None for a test's author, who sees everything."""

    def __init__(self, presenter: Presenter[S, Any], setup: object) -> None:
        self.presenter = presenter
        self.move_count = 0
        # What came of the last move.
        self.latest: list[Told] = []
        self._log: deque[Told] = deque(maxlen=_MOST_LOGGED)
        events: list[Event] = []
        self.state: S = presenter.game.new_state(setup, events=events)
        self._note(list(map(self._told, events)))

    def play(self, move: Move[S]) -> Refusal | None:
        if refusal := move.refusal(self.state):
            return Refusal(refusal.rule, self.presenter.refusal_text(refusal))
        movers = players_on_turn(self.state)
        told = list(map(self._told, take_step(self.state, move).events))
        self.move_count += 1
        self._note([*self.move_lines(move, movers[0], told), *told] if movers else told)
        return None

    def frame(self, viewer: int | None, with_offers: bool = True) -> Json:
        """What the board's script shows. It holds only what the viewer may know."""
        may_move = with_offers and (viewer is None or viewer in players_on_turn(self.state))
        return {
            **self.board(viewer),
            "offers": self.offers(with_mistakes=viewer is None) if may_move else [],
            "lines": _lines(self.latest, viewer),
            "viewer": viewer,
            "isOver": self.state.outcome() is not None,
        }

    def log(self, viewer: int | None) -> list[str]:
        """The latest lines that the viewer may know, the last move's included."""
        return _lines(self._log, viewer)

    def board(self, viewer: int | None) -> dict[str, Json]:
        state = self.state
        turn = {"onTurn": players_on_turn(state), "players": list(state.player_numbers())}
        return {"scene": shown_to(self.presenter, state, viewer) | turn}

    def offers(self, with_mistakes: bool) -> list[Json]:
        """Each command that can be given, with its moves. A test's author may also make illegal ones."""
        offers: dict[str, Json] = {}
        for number, move in enumerate(self._moves(with_mistakes)):
            if move.command not in offers:
                offers[move.command] = _offer(type(move))
            is_legal = not with_mistakes or move.refusal(self.state) is None
            values = as_json(move.argument_values())
            offers[move.command]["moves"].append({"id": str(number), "values": values, "isLegal": is_legal})
        return list(offers.values())

    def move_for(self, action: str, source: str, target: str, with_mistakes: bool = False) -> Move[S] | None:
        """The move that a gesture of the player to move stands for."""
        moves = {(move.command, str(number)): move for number, move in enumerate(self._moves(with_mistakes))}
        return moves.get((action, source))

    def log_text(self, event: Event) -> str:
        return self.presenter.event_text(event)

    def move_lines(self, move: Move[S], mover: int, told: Sequence[Told]) -> Iterable[Told]:
        """A line on the move itself, for each viewer whose events do not say who made it."""
        who = f"player {mover}"
        for viewer in (SPECTATOR, *self.state.player_numbers()):
            if not any(who in line.lower() for line in _lines(told, viewer)):
                is_known = self.presenter.private_text(move, viewer) is None
                yield Told(
                    {}, legible(f"{who}: {self._words(move)}" if is_known else f"{who} moves"), [viewer]
                )

    def _words(self, move: Move[S]) -> str:
        if has_part(self.presenter, Presenter.command_text):
            return self.presenter.command_text(move)
        said = [
            value.name
            if isinstance(value, Card)
            else f"{'player' if each.shape is PLAYER else each.key} {inline(as_json(value))}"
            for each, value in zip(move.arguments.values(), move.argument_values(), strict=True)
            if value is not None
        ]
        return f"{move.command} {', '.join(said)}".rstrip()

    def _moves(self, with_mistakes: bool) -> list[Move[S]]:
        game = self.presenter.game
        moves = game.legal_moves(self.state)
        for cls in game.commands.values() if with_mistakes else ():
            if issubclass(cls, Move):
                moves = [*moves, *conceivable_moves(cls, self.state, Random(0), _MOST_MISTAKES)]
        return list(dict.fromkeys(moves))

    def _told(self, event: Event) -> Told:
        return Told(event, legible(self.log_text(event)), self.presenter.event_seen_by(event))

    def _note(self, told: list[Told]) -> None:
        self.latest = told
        self._log += (each for each in told if each.text)
        self.presenter.observe(self.state)


def _lines(told: Iterable[Told], viewer: int | None) -> list[str]:
    return [each.text for each in told if each.text and may_know(viewer, each.seen_by)]


def _offer(cls: type[Move[Any]]) -> Json:
    arguments = [
        {"key": each.key, "question": each.description, "isPlayer": each.shape is PLAYER}
        for each in cls.arguments.values()
    ]
    return {"command": cls.command, "about": docstring(cls), "arguments": arguments, "moves": []}
