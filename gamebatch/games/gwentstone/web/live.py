"""A game in progress as the viewer's board draws it, for a player, a spectator or a test's author."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import count
from typing import Any

from gamebatch.documents.text import Json
from gamebatch.games.gwentstone.actions.base import AnyMove
from gamebatch.games.gwentstone.engine.state import State
from gamebatch.games.gwentstone.view.board import CardTable
from gamebatch.games.gwentstone.view.presenter import GwentStonePresenter
from gamebatch.games.gwentstone.web import gestures
from gamebatch.games.gwentstone.web.log import log_line
from gamebatch.kit import Event, LiveGame

_ROLES = ("card", "source", "target")


class LiveTable(LiveGame[State]):
    presenter: GwentStonePresenter

    @cached_property
    def _sights(self) -> dict[int, "_Sight"]:
        return {}

    def board(self, viewer: int | None) -> dict[str, Json]:
        """The table, and the last move's events for its animation."""
        table = CardTable(self.state.ruleset)
        if viewer is not None:
            table.keep_to(viewer)
        scene = table.scene(self.state)
        known = [
            event
            for event, _, seen_by in self.latest
            if viewer is None or seen_by is None or viewer in seen_by
        ]
        events = [{key: event[key] for key in ("event", *_ROLES) if key in event} for event in known]
        if viewer is not None:
            lost = [_card_hidden_from(viewer, event) for event in known]
            self._sights.setdefault(viewer, _Sight(viewer)).rename(scene, events, lost, self.move_count)
        return {"scene": scene, "events": events}

    def offers(self, with_mistakes: bool) -> list[Json]:
        return gestures.offers(self.state, with_mistakes)

    def move_for(self, action: str, source: str, target: str, with_mistakes: bool = False) -> AnyMove | None:
        """A player may aim wrongly too, and is then told why not."""
        return gestures.move_for(self.state, action, source, target)

    def log_text(self, event: Event) -> str:
        return log_line(self.presenter.event_text(event), event, self.presenter.names_by_id)

    def parting_lines(self, player: int) -> list[str]:
        """A turn ends with a move of its own, and what is drawn then stays in sight."""
        return []

    def details_of(self, move: AnyMove) -> list[tuple[str, str]]:
        return []

    def move_lines(self, move: AnyMove, details: object, told: Sequence[Any]) -> tuple[()]:
        return ()


def _card_hidden_from(viewer: int, event: Event) -> str | None:
    """The id of the card that this event takes out of the viewer's sight, if any."""
    zone = event["zone"] if event["event"] == "sent" else None
    is_hidden = zone == "deck" or (zone == "hand" and event["player"] != viewer)
    return event["card"] if is_hidden else None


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
            for key in side.keys() & {"costs", "buffed"}:
                side[key] = {self._now[own]: value for own, value in side[key].items()}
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
