"""The board of a game that gives a `Scene`, as page/scene.js draws it."""

from collections.abc import Iterable
from string import ascii_lowercase, ascii_uppercase, digits
from typing import Any

from gamebatch.documents.text import Json, legible
from gamebatch.kit import Game, Move, Presenter, State
from gamebatch.kit.boards import Board, BoardSource, LookOf, SkinTerms
from gamebatch.kit.parts import has_part
from gamebatch.kit.positions import players_on_turn
from gamebatch.kit.scenes import Scene, Thing
from gamebatch.kit.state import SPECTATOR, Event, may_know
from gamebatch.tools.viewer.html import asset

_MARKUP = (
    '<main id="board" aria-label="The scene"><h2 id="status"></h2>'
    '<svg id="scene" role="img" aria-labelledby="status"></svg><ul id="standings"></ul></main>'
)
_OWN_FACTS = {"x": int, "y": int, "rotation": int, "scale": int, "progress": int}


class SceneBoard(Board[State]):
    def __init__(self, scene: Scene[Any], presenter: Presenter[Any, Any]) -> None:
        self._presenter = presenter
        self._viewer: int | None = None
        self._scene = scene
        self._has_views = has_part(presenter.game, Game.view)
        # What changes seldom is stored once, and frames give its index.
        self._keys: dict[str, int] = {}
        self._sprites: dict[tuple[Any, ...], int] = {}
        self._before: State | None = None
        self._stages: list[Json] = []

    def source(self) -> BoardSource:
        return BoardSource(_MARKUP, asset("scene.css"), asset("scene.js"))

    def keep_to(self, player: int) -> bool:
        """A scene is drawn for a player, or for one who sees everything. A spectator is neither."""
        self._viewer = player if self._has_views else None
        return self._viewer != SPECTATOR

    def skin_terms(self) -> SkinTerms:
        scene = self._scene
        return SkinTerms(
            default=scene.skin,
            noun="thing",
            kinds=dict.fromkeys(scene.kinds, ()),
            facts={**scene.facts, **_OWN_FACTS},
            reserved=(),
            events=tuple(scene.events),
            roles=tuple(scene.roles),
        )

    def moved(self, move: Move[State]) -> None:
        if self._before is not None:
            self._before.listen([])
            self._stages = [
                self._frame(stage) | {"eventsSoFar": self._known(stage.events or ())}
                for stage in self._scene.stages(self._before, move)
            ]

    def scene(self, state: State) -> Json:
        frames, self._stages = [*self._stages, self._frame(state)], []
        if has_part(self._scene, Scene.stages):
            self._before = state.copy()
        return {"frames": frames, "onTurn": players_on_turn(state)}

    def artwork(self, look_of: LookOf) -> Json:
        scene = self._scene
        return {
            "looks": {kind: look_of(kind, "") for kind in scene.kinds},
            "blank": {name: kind() for name, kind in scene.facts.items()},
            "keys": list(self._keys),
            "sprites": [[kind, source, _shown(facts)] for kind, source, facts in self._sprites],
            "roles": list(scene.roles),
            "size": list(scene.size),
            "milliseconds": scene.milliseconds,
        }

    def _known(self, events: Iterable[Event]) -> int:
        return sum(may_know(self._viewer, self._presenter.event_seen_by(event)) for event in events)

    def _frame(self, state: State) -> dict[str, Json]:
        viewers = [None, *state.player_numbers()] if self._has_views and not self._viewer else [self._viewer]
        outcome = state.outcome()
        return {
            "headline": legible(self._scene.headline(state) if outcome is None else state.ending(outcome)),
            "standings": {str(viewer or 0): self._standings(state, viewer) for viewer in viewers},
            "views": {
                str(viewer or 0): " ".join(map(self._packed, self._scene.things(state, viewer)))
                for viewer in viewers
            },
        }

    def _standings(self, state: State, viewer: int | None) -> dict[str, str]:
        return {str(player): legible(text) for player, text in self._scene.standings(state, viewer).items()}

    def _packed(self, thing: Thing) -> str:
        """Key, sprite, x, y, rotation and scale less 100, without the zeros at the end."""
        source = None if thing.source is None else str(thing.source)
        sprite = (thing.kind, source, tuple(thing.facts.items()))
        numbers = [
            self._keys.setdefault(str(thing.key), len(self._keys)),
            self._sprites.setdefault(sprite, len(self._sprites)),
            *map(round, (thing.x, thing.y, thing.rotation % 360, thing.scale - 100)),
        ]
        while len(numbers) > 1 and numbers[-1] == 0:
            numbers.pop()
        return "".join(map(_digits, numbers))


def _shown(facts: Iterable[tuple[str, Json]]) -> dict[str, Json]:
    return {name: legible(value) if isinstance(value, str) else value for name, value in facts}


def _digits(number: int) -> str:
    """The last digit is a capital, in base 26, and any others are in base 36. So no comma is needed."""
    rest, last = divmod(abs(number), 26)
    written = ascii_uppercase[last]
    while rest:
        rest, digit = divmod(rest, 36)
        written = (digits + ascii_lowercase)[digit] + written
    return "-" + written if number < 0 else written
