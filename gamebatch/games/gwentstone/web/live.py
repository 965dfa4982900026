"""A game in progress as the viewer's board draws it, for a player, a spectator or a test's author."""

from collections import Counter, deque
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import count
from typing import NamedTuple

from gamebatch.documents.text import Json, legible
from gamebatch.games.gwentstone.actions.base import AnyMove
from gamebatch.games.gwentstone.engine.opening import Opening
from gamebatch.games.gwentstone.rules import GwentStone
from gamebatch.games.gwentstone.view.board import CardTable
from gamebatch.games.gwentstone.web import gestures
from gamebatch.games.gwentstone.web.places import without_coordinates
from gamebatch.kit import BoardSource, Event, LookOf, Refusal, SkinTerms
from gamebatch.system.assets import page_asset

_ROLES = ("card", "source", "target")
_MOST_LOGGED = 300


class _Told(NamedTuple):
    event: Event
    text: str
    seen_by: Sequence[int] | None

    def is_for(self, viewer: int | None) -> bool:
        return viewer is None or self.seen_by is None or viewer in self.seen_by

    def card_hidden_from(self, viewer: int) -> str | None:
        """The id of the card that this event takes out of the viewer's sight, if any."""
        zone = self.event["zone"] if self.event["event"] == "sent" else None
        is_hidden = zone == "deck" or (zone == "hand" and self.event["player"] != viewer)
        return self.event["card"] if is_hidden else None


class LiveTable:
    def __init__(self, game: GwentStone) -> None:
        self._game = game
        self._board = CardTable(game.ruleset)
        # Every card, since a list of those in one game would tell what the decks hold.
        self._board.include(game.ruleset.cards)

    def source(self) -> BoardSource:
        board = self._board.source()
        markup, style = board.markup + _asset("live.html"), board.style + _asset("live.css")
        return BoardSource(markup, style, _asset("live.js"))

    def skin_terms(self) -> SkinTerms:
        return self._board.skin_terms()

    def artwork(self, look_of: LookOf) -> Json:
        return self._board.artwork(look_of)

    def follow(self, setup: Opening) -> "LiveGame":
        return LiveGame(self._game, setup)


class LiveGame:
    """A viewer is a player's number, 0 for a spectator, or None for one who may see everything."""

    def __init__(self, game: GwentStone, setup: Opening) -> None:
        self._presenter = game.presenter()
        self._move_count = 0
        self._latest: list[_Told] = []
        self._log: deque[_Told] = deque(maxlen=_MOST_LOGGED)
        self._sights: dict[int, _Sight] = {}
        events: list[Event] = []
        self.state = game.new_state(setup, events=events)
        self._tell(events)

    def move_for(self, action: str, source: str, target: str) -> AnyMove | None:
        """The move, legal or not, that a gesture of the player to move stands for."""
        return gestures.move_for(self.state, action, source, target)

    def play(self, move: AnyMove) -> Refusal | None:
        if refusal := move.refusal(self.state):
            return refusal
        events: list[Event] = []
        self.state.listen(events)
        move.take_effect(self.state)
        self.state.listen(None)
        self._move_count += 1
        self._tell(events)
        return None

    def frame(self, viewer: int | None, with_offers: bool = True) -> Json:
        """The table, the last move's events and what the viewer can do: only what they may know."""
        state = self.state
        board = CardTable(state.ruleset)
        if viewer is not None:
            board.keep_to(viewer)
        scene = board.scene(state)
        known = [told for told in self._latest if told.is_for(viewer)]
        events = [
            {"event": told.event["event"], "text": told.text}
            | {role: told.event[role] for role in _ROLES if role in told.event}
            for told in known
        ]
        if viewer is not None:
            lost = [told.card_hidden_from(viewer) for told in known]
            self._sights.setdefault(viewer, _Sight(viewer)).rename(scene, events, lost, self._move_count)
        offers = []
        if with_offers and (viewer is None or (viewer == state.current_player and not state.is_over)):
            offers = gestures.offers(state, with_mistakes=viewer is None)
        return {"scene": scene, "events": events, "offers": offers, "viewer": viewer}

    def log(self, viewer: int | None) -> list[str]:
        """The latest events that the viewer may know, the last move's included."""
        return [told.text for told in self._log if told.is_for(viewer)]

    def _tell(self, events: list[Event]) -> None:
        presenter = self._presenter
        self._latest = []
        for event in events:
            text = without_coordinates(presenter.event_text(event), event)
            self._latest.append(_Told(event, legible(text), presenter.event_seen_by(event)))
        self._log += self._latest
        presenter.observe(self.state)


class _Sight:
    """One viewer's names for the cards that they see.

    A card's own id gives its place in the written deck. These count cards as they come into sight, and a
    card that leaves it is forgotten, so nobody can follow one through a hand or a deck.
    """

    def __init__(self, viewer: int) -> None:
        # One screen may show two players' frames in turn, so no two viewers share a name.
        self._names = (f"v{viewer}c{number}" for number in count())
        self._move_count = -1
        self._before: dict[str, str] = {}
        self._now: dict[str, str] = {}

    def rename(self, scene: Json, events: list[Json], lost: list[str | None], move_count: int) -> None:
        """`lost` has, for each event, the card that it takes out of sight. That card may be back by now."""
        if move_count != self._move_count:
            self._before = self._now if move_count == self._move_count + 1 else {}
            self._now = {}
            self._move_count = move_count
        for piece in _pieces(scene):
            own = piece["id"]
            if own not in self._now:
                is_followed = own in self._before and own not in lost
                self._now[own] = self._before[own] if is_followed else next(self._names)
            piece["id"] = self._now[own]
        for side in scene["players"]:
            if "costs" in side:
                side["costs"] = {self._now[own]: cost for own, cost in side["costs"].items()}
        self._rename_events(events, lost)

    def _rename_events(self, events: list[Json], lost: list[str | None]) -> None:
        before, losses_to_come = dict(self._before), Counter(lost)
        for event, hidden in zip(events, lost, strict=True):
            for role in event.keys() & _ROLES:
                own = event[role]
                event[role] = before.get(own) if losses_to_come[own] else self._now.get(own, before.get(own))
            if hidden:
                losses_to_come[hidden] -= 1
                before.pop(hidden, None)


def _pieces(scene: Json) -> Iterator[Json]:
    for row in scene["rows"]:
        yield from row
    for side in scene["players"]:
        yield side["hero"]
        yield from filter(None, side.get("secrets", ()))
    for change in scene["handChanges"]:
        yield from filter(None, change["added"])


_asset = partial(page_asset, __package__)
