"""A replay's steps, stored in a pool one at a time, so that a long game takes little memory."""

from collections.abc import Sequence
from typing import Any

from gamebatch.documents.errors import file_error
from gamebatch.documents.text import Json, JsonPath, clip, legible, show
from gamebatch.kit import START, Move, Presenter, Query, Step, step_path
from gamebatch.kit.boards import Board
from gamebatch.kit.scenarios import AnyScenario
from gamebatch.kit.state import Event, may_know
from gamebatch.tools.viewer.pool import Pool

MOST_STEPS_OF_A_GAME = 20_000
_LONGEST_COMMENT = 2000


class Recording:
    def __init__(
        self,
        scenario: AnyScenario,
        presenter: Presenter[Any, Any],
        board: Board[Any],
        player: int | None = None,
    ) -> None:
        """With a `player`, only what they may know is recorded. Player 0 is a spectator."""
        self._player = player
        self.scenario = scenario
        self.pool = Pool()
        # Indices in the pool.
        self.steps: list[int] = []
        # By game: the number of commands recorded, and the players.
        self.lengths: dict[int, int] = {}
        self.players: dict[int, list[int]] = {}
        # The numbers of the rules that the steps cite.
        self.cited: set[str] = set()
        self._presenter = presenter
        self._board = board
        terms = board.skin_terms()
        self._roles = terms.roles if terms else ()
        self._scene = 0

    def has_room_for(self, step: Step[Any]) -> bool:
        return step.number < MOST_STEPS_OF_A_GAME and not self.pool.is_full

    def add(self, step: Step[Any]) -> None:
        if step.number == START:
            self._board.start_game()
            self.players[step.game] = list(step.state.player_numbers())
            if self._player not in (None, 0, *self.players[step.game]):
                raise file_error("--player", f"game {step.game} has no player {self._player}")
            self._scene = self.pool.add(self._board.scene(step.state))
        elif isinstance(step.action, Move) and not step.refusal:
            self._board.moved(step.action)
            self._scene = self.pool.add(self._board.scene(step.state))
        document, path = self.scenario.document, step_path(step.game, step.number)
        record: dict[str, Json] = {
            "game": step.game,
            "number": step.number,
            "line": document.locator.find(path).line,
            "comment": _comment(document.value, path),
            "told": self._told(step),
            "failures": self.scenario.failures_of(step.game, step.number),
        }
        if self._player is not None:
            # A comment or an expectation may speak of anything.
            record |= {"comment": "", "failures": [], "told": _known_to(self._player, record["told"])}
        told = record["told"]
        self.cited.update(str(each.get("rule")) for each in (*told["events"], told["refusal"]) if each)
        self._presenter.observe(step.state)
        parts = {key: self.pool.add(value) for key, value in record.items()}
        self.steps.append(self.pool.add_object(parts | {"scene": self._scene}))
        self.lengths[step.game] = step.number + 1

    def _told(self, step: Step[Any]) -> dict[str, Json]:
        action = step.action
        answer = {key: value for key, value in (step.entry or {}).items() if key in ("output", "gameEnded")}
        players = self.players[step.game] if self._player is None else [self._player]
        texts = {player: self._presenter.private_text(action, player) for player in players} if action else {}
        private = {str(player): legible(text) for player, text in texts.items() if text is not None}
        return {
            **({"private": private} if private else {}),
            "label": legible(self._presenter.command_text(action)) if action else "start of the game",
            "command": action.echo if action else None,
            "events": list(map(self._event, step.events)),
            "refusal": step.refusal._asdict() if step.refusal else None,
            "answer": answer or None,
            "seenBy": _listed(action.seen_by(step.state)) if isinstance(action, Query) else None,
        }

    def _event(self, event: Event) -> dict[str, Json]:
        kept = {key: event[key] for key in ("event", "rule", *self._roles) if key in event}
        text = legible(self._presenter.event_text(event))
        if self._presenter.stands_out(event):
            kept["standsOut"] = True
        return kept | {"text": text, "seenBy": _listed(self._presenter.event_seen_by(event))}


def _known_to(player: int, told: dict[str, Json]) -> dict[str, Json]:
    known = told | {"events": [event for event in told["events"] if may_know(player, event["seenBy"])]}
    if not may_know(player, told["seenBy"]):
        known["answer"] = None
    if private := told.get("private", {}).get(str(player)):
        # Why a hidden move was refused would tell of it too.
        known |= {"label": private, "command": None, "refusal": None}
    known.pop("private", None)
    return known


def _listed(seen_by: Sequence[int] | None) -> list[int] | None:
    return None if seen_by is None else list(seen_by)


def _comment(written: Json, path: JsonPath) -> str:
    """The "comment" of the object at `path`, as text."""
    *way, last = path
    for part in way:
        written = written[part]
    # A game's set-up may be left out, and need not be an object.
    holder = written.get(last) if isinstance(written, dict) else written[last]
    comment = holder.get("comment") if isinstance(holder, dict) else None
    if comment is None:
        return ""
    if type(comment) is not str:
        return show(comment, _LONGEST_COMMENT)
    return "\n".join(map(legible, clip(comment.strip(), _LONGEST_COMMENT).splitlines()))
