"""How the game is told and drawn, for `explain`, `play` and the viewer."""

import re
from collections.abc import Iterable, Sequence
from typing import Generic, NamedTuple

from gamebatch.documents.exact_json import dumps
from gamebatch.documents.text import Json, fold, printable
from gamebatch.kit.actions import Action, Move, S
from gamebatch.kit.boards import Board
from gamebatch.kit.cards import cards_of
from gamebatch.kit.parts import has_part
from gamebatch.kit.positions import as_json, headline, inline, outline, players_on_turn, views_together
from gamebatch.kit.rules import Rules, Setup
from gamebatch.kit.rules_page import card_facts, declared_rules
from gamebatch.kit.scenes import Scene
from gamebatch.kit.secrecy import secrets_of
from gamebatch.kit.state import SPECTATOR, Event, Refusal, may_know


class Piece(NamedTuple):
    """A card or the like, in a picture of a move."""

    name: str
    details: str = ""
    # The part that it has in the move, such as "target". A piece that has one is marked.
    role: str = ""


class Presenter(Generic[S, Setup]):
    """Every method has a default. A tool makes a new presenter for each file, so it may remember things.

    A `viewer` is the player from whose side the game is shown, or None to show everything.
    """

    # Who was to move in the state that it last observed.
    _movers: Sequence[int] = ()

    def __init__(self, game: Rules[S, Setup]) -> None:
        self.game = game

    def title(self) -> str:
        """The rules in a few words, for headings."""
        return self.game.name

    def edition(self) -> str | None:
        """The edition that is shown, if the game has several."""
        return None

    def rules_page(self) -> str:
        """What `gamebatch rules` prints, as Markdown. By default, the game's commands, cards and refusals."""
        return declared_rules(self.game, self.cards())

    def cards(self) -> list[dict[str, Json]]:
        """Each card of the game, with its "name", its "text" and its other facts."""
        return [cls.describe() for cls in cards_of(self.game).values()]

    def card_heading(self, card: dict[str, Json]) -> str:
        """The line that `gamebatch cards` prints above a card's text."""
        return ": ".join(filter(None, [card["name"], card_facts(card)]))

    def position(self, state: S, viewer: int | None) -> Json:
        """What is shown of a state: the game's view, or else the state's attributes."""
        if not has_part(self.game, Rules.view):
            return as_json(state)
        if viewer is not None:
            return as_json(self.game.view(state, viewer))
        return views_together(
            {player: as_json(self.game.view(state, player)) for player in state.player_numbers()}
        )

    def draw(self, state: S, viewer: int | None) -> Iterable[str]:
        """The state as lines of text."""
        if status := headline(state):
            yield status
        yield from outline(self.position(state, viewer))

    def picture(self, state: S, action: Action[S] | None, events: Sequence[Event]) -> dict[str, list[Piece]]:
        """For a student's feedback: rows by their labels, before a command that will have these events.

        With no rows, the feedback shows `draw`.
        """
        return {}

    def command_text(self, action: Action[S]) -> str:
        """A command on one line, as it could be typed in `play`."""
        arguments = (f"{key}={_typed(value)}" for key, value in action.echo.items() if key != "command")
        return " ".join([action.command, *arguments])

    def private_text(self, action: Action[S], viewer: int) -> str | None:
        """What a player's view shows in place of a command with secrets. None shows the command.

        In a game with a view, a move is its mover's secret, unless its class says `is_public`.
        """
        if not isinstance(action, Move) or action.is_public or not has_part(self.game, Rules.view):
            return None
        return None if list(self._movers) == [viewer] else "a hidden move"

    def refusal_text(self, refusal: Refusal) -> str:
        """A refusal as it is said to the player, in the web app."""
        return refusal.message

    def move_label(self, move: Move[S], state: S) -> str:
        """A legal move, as `play` lists it."""
        return self.command_text(move)

    def play_notes(self, state: S, viewer: int | None) -> Iterable[str]:
        """Lines that `play` shows under the drawing, such as what the pieces in sight do."""
        return ()

    def play_help(self, name: str) -> Iterable[str]:
        """The lines with which `play` answers `help NAME`. With none, it gives its usual help."""
        named = (card for card in self.cards() if fold(card["name"]) == fold(name))
        return [line for card in named for line in (self.card_heading(card), card["text"]) if line]

    def examples(self) -> Sequence[str]:
        """Commands as they are typed, for the help of `play`."""
        return [
            " ".join([name, *(argument.key.upper() for argument in cls.arguments.values())])
            for name, cls in self.game.commands.items()
        ]

    def saved_header(self, folder: str) -> dict[str, Json]:
        """The first keys of a scenario that `play` saves in this folder, so that it needs no flags."""
        return {}

    def brief_output(self, output: Json) -> Json:
        """A query's answer, cut down to what is worth reading on one line."""
        return output

    def observe(self, state: S) -> None:
        """Called with the state before a command's events are told, to note what they may refer to."""
        self._movers = players_on_turn(state)

    def event_text(self, event: Event) -> str:
        """An event's `text`, or else its name and its details."""
        if "text" in event:
            return str(event["text"])
        who = "" if event["player"] is None else f"player {event['player']}: "
        details = {key: event[key] for key in event if key not in ("event", "rule", "player", "seen_by")}
        return f"{who}{event['event']}" + (f" ({inline(as_json(details))})" if details else "")

    def event_seen_by(self, event: Event) -> Sequence[int] | None:
        """The players who may know of an event, or None for all. Its detail `seen_by` decides.

        Without that, only its own player sees it, unless the game has no view and so hides nothing.
        """
        if "seen_by" in event:
            seen_by: Sequence[int] | int | None = event["seen_by"]
            return [seen_by] if isinstance(seen_by, int) else seen_by
        if not has_part(self.game, Rules.view):
            return None
        return [] if event["player"] is None else [event["player"]]

    def event_for_bots(self, event: Event) -> Event:
        """An event as a bot that may know of it is told of it."""
        return {key: as_json(detail) for key, detail in event.items() if key != "seen_by"}

    def stands_out(self, event: Event) -> bool:
        """Whether a replay marks the event, and its step, as one to look at."""
        return False

    def scene(self) -> Scene[S] | None:
        """The game as things in a plane, for the viewer."""
        return None

    def board(self) -> Board[S] | None:
        """A new board for one page of the viewer. With None the page shows `scene`, or else `position`."""
        return None


def events_for(presenter: Presenter[S, Setup], events: Iterable[Event], player: int) -> list[Event]:
    """Those of the events that a player may know of, as their bot is told of them."""
    known = (event for event in events if may_know(player, presenter.event_seen_by(event)))
    return list(map(presenter.event_for_bots, known))


def shown_to(presenter: Presenter[S, Setup], state: S, viewer: int | None) -> dict[str, Json]:
    """The position and the game's own drawing, for a page. A game need not know of spectators."""
    if viewer == SPECTATOR and has_part(presenter.game, Rules.view):
        return {"position": secrets_of(presenter.game).public_part(state), "drawing": []}
    viewer = viewer or None
    lines = drawing(presenter, state, viewer) if has_part(presenter, Presenter.draw) else []
    return {"position": as_json(presenter.position(state, viewer)), "drawing": lines}


def drawing(presenter: Presenter[S, Setup], state: S, viewer: int | None) -> list[str]:
    """The lines that a presenter draws, safe to show."""
    drawn = presenter.draw(state, viewer)
    # Text is an iterable of text too, and would come out as a letter to a line.
    text = drawn if isinstance(drawn, str) else "\n".join(drawn)
    return [printable(line) for line in text.split("\n")] if text else []


def _typed(value: Json) -> str:
    if isinstance(value, str) and re.fullmatch(r"[\w.-]+", value):
        return value
    return dumps(value).decode()
