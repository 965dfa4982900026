"""A game in progress, as the web app shows it to each viewer."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from random import Random
from typing import Any, Generic, NamedTuple

from gamebatch.documents.text import Json, docstring, legible
from gamebatch.kit.actions import PLAYER, Move, S, take_step
from gamebatch.kit.cards import cards_in_arguments, cards_of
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
        self._mover = SPECTATOR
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
        self._mover = movers[0] if movers else SPECTATOR
        details = self.details_of(move)
        told = list(map(self._told, take_step(self.state, move).events))
        self.move_count += 1
        self._note([*self.move_lines(move, details, told), *told] if movers else told)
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
        cards_in = self._cards_in_moves()
        for number, move in enumerate(self._moves(with_mistakes)):
            if move.command not in offers:
                offers[move.command] = _offer(type(move))
            is_legal = not with_mistakes or move.refusal(self.state) is None
            values = {"values": as_json(move.argument_values()), "cards": cards_in(move)}
            offers[move.command]["moves"].append({"id": str(number), **values, "isLegal": is_legal})
        return list(offers.values())

    def move_for(self, action: str, source: str, target: str, with_mistakes: bool = False) -> Move[S] | None:
        """The move that a gesture of the player to move stands for."""
        moves = {(move.command, str(number)): move for number, move in enumerate(self._moves(with_mistakes))}
        return moves.get((action, source))

    def log_text(self, event: Event) -> str:
        return self.presenter.event_text(event)

    def parting_lines(self, player: int) -> list[str]:
        """What a player's last move has told them and not everyone, to read before the screen is passed."""
        private = (each for each in self.latest if each.event and each.seen_by is not None)
        return _lines(private, player) if player == self._mover else []

    def details_of(self, move: Move[S]) -> list[tuple[str, str]]:
        """Each argument of a move that is about to be made: its key, if that is needed, and its value."""
        named = zip(
            move.arguments.values(), move.argument_values(), self._cards_in_moves()(move), strict=True
        )
        return [
            ("", card)
            if card
            else ("", f"player {value}")
            if each.shape is PLAYER
            else (each.key, inline(as_json(value)))
            for each, value, card in named
            if value is not None
        ]

    def move_lines(
        self, move: Move[S], details: list[tuple[str, str]], told: Sequence[Told]
    ) -> Iterable[Told]:
        """A line on the move itself, for each viewer whose events tell less of it than they may know."""
        who = f"player {self._mover}"
        words = " ".join([move.command, ", ".join(" ".join(filter(None, pair)) for pair in details)]).rstrip()
        if has_part(self.presenter, Presenter.command_text):
            words = self.presenter.command_text(move)
        for viewer in (SPECTATOR, *self.state.player_numbers()):
            is_known = self.presenter.private_text(move, viewer) is None
            said = " ".join(_lines(told, viewer)).lower()
            needed = [who, *(value.lower() for _, value in details if move.is_public)]
            if not all(each in said for each in needed):
                yield Told({}, legible(f"{who}: {words}" if is_known else f"{who} moves"), [viewer])

    def _cards_in_moves(self) -> Callable[[Move[S]], list[str | None]]:
        """What names the cards in a move's arguments, in this position."""
        player = next(iter(players_on_turn(self.state)), SPECTATOR)
        known = cards_of(self.presenter.game)
        view = as_json(self.presenter.position(self.state, player)) if known and player else None
        return lambda move: [
            name if name in known else None for name in cards_in_arguments(move, view, player)
        ]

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
