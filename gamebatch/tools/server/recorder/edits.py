"""Each thing that a person can do to a scenario. None deletes a step unless that is what it is for."""

import os
from collections.abc import Callable
from typing import NamedTuple

from gamebatch.documents.errors import ScenarioError
from gamebatch.documents.records import Field, Fields, Record
from gamebatch.documents.shapes import ANYTHING, TEXT, Name, read_value
from gamebatch.documents.text import Json
from gamebatch.tools.server.boards import GESTURE
from gamebatch.tools.server.messages import RefusedError
from gamebatch.tools.server.recorder.drafts import Draft, Played
from gamebatch.tools.server.recorder.layout import scenario_text


class Cursor(NamedTuple):
    game: int
    # How many of its commands have been played. A new one goes in here.
    step: int

    def within(self, draft: Draft) -> "Cursor":
        game = min(self.game, len(draft.games) - 1)
        return Cursor(game, min(self.step, len(draft.games[game])))

    def moved(self, steps: int) -> "Cursor":
        return Cursor(self.game, self.step + steps)


def _arrange(draft: Draft, at: Cursor, change: Json) -> Cursor:
    setup = draft.scenario.games[at.game].setup
    draft.author.arrange(draft.value, at.game, setup, change, os.path.dirname(draft.desk.path))
    return at


def _move(draft: Draft, at: Cursor, value: Json) -> Cursor:
    gesture = read_value(GESTURE, value)
    _require_playable(draft, at)
    live = draft.live(*at)
    move = live.move_for(gesture["action"], gesture["from"], gesture["to"])
    if move is None:
        raise RefusedError(400, "No command stands for that.")
    draft.written(at.game).insert(at.step, draft.author.short_form(move.to_json(), live.state))
    return at.moved(1)


def _expect(draft: Draft, at: Cursor, subject: Json) -> Cursor:
    _require_playable(draft, at)
    commands = draft.written(at.game)
    for query in draft.author.expectations(read_value(TEXT, subject), draft.live(*at).state):
        if not (at.step and _merge(query, commands[at.step - 1])):
            commands.insert(at.step, query)
            at = at.moved(1)
    return at


def _merge(query: Json, before: Json) -> bool:
    """Add a query's expectation to the same query just before it, so that a second click adds no line."""
    if before | {"expect": None} != query | {"expect": None}:
        return False
    old, new = (before.get("expect") or {}).get("output"), query["expect"]["output"]
    if type(old) is dict and type(new) is dict:
        old |= new
        return True
    return bool(old == new)


def _expect_outcome(draft: Draft, at: Cursor, _: Json) -> Cursor:
    """Expect what came of the last command, or bring what it expects up to date."""
    command, played = _last(draft, at)
    refusal, entry, old = played.refusal, played.entry or {}, command.get("expect") or {}
    new = {key: old[key] for key in ("comment", "winner") if key in old}
    if refusal:
        new |= {"rule": refusal.rule} | ({"error": refusal.message} if "error" in old else {})
    elif "output" in entry:
        new["output"] = _like(old.get("output"), entry["output"])
    else:
        new["ok"] = True
    if "winner" in old:
        new["winner"] = _winner(draft, at)
    command["expect"] = new
    return at


def _like(model: Json, output: Json) -> Json:
    """The output in as little detail as `model` has. With no model, a list has its cards by name."""
    if isinstance(output, list | tuple):
        models = model if type(model) is list and len(model) == len(output) else [""] * len(output)
        return list(map(_like, models, output))
    if type(output) is dict and type(model) is dict:
        kept = {key: _like(model[key], output[key]) for key in model if key in output}
        return kept | {key: model[key] for key in ("comment",) if key in model} if kept else output
    return output.get("name", output) if type(output) is dict and type(model) is str else output


def _expect_winner(draft: Draft, at: Cursor, _: Json) -> Cursor:
    command = _last(draft, at)[0]
    command["expect"] = (command.get("expect") or {}) | {"winner": _winner(draft, at)}
    return at


def _winner(draft: Draft, at: Cursor) -> Json:
    outcome = draft.live(*at).state.outcome()
    return None if outcome is None else outcome.winner or "draw"


def _delete(draft: Draft, at: Cursor, _: Json) -> Cursor:
    if not at.step:
        raise RefusedError(400, "The start of a game cannot be deleted.")
    del draft.written(at.game)[at.step - 1]
    return at.moved(-1)


def _delete_later(draft: Draft, at: Cursor, _: Json) -> Cursor:
    del draft.written(at.game)[at.step :]
    return at


def _add_game(draft: Draft, at: Cursor, _: Json) -> Cursor:
    draft.value["games"].append(draft.author.blank_game())
    return Cursor(len(draft.games), 0)


def _delete_game(draft: Draft, at: Cursor, _: Json) -> Cursor:
    del draft.value["games"][at.game]
    return Cursor(at.game, 0)


def _require_playable(draft: Draft, at: Cursor) -> None:
    if at.step > (playable := draft.playable(at.game)):
        raise RefusedError(400, f"Step {playable} cannot be played. Delete it, or go to a step before it.")


def _last(draft: Draft, at: Cursor) -> tuple[Json, Played]:
    _require_playable(draft, at)
    if not at.step:
        raise RefusedError(400, "Make a move first.")
    return draft.written(at.game)[at.step - 1], draft.games[at.game][at.step - 1]


# Each changes the draft's written value, and gives the new cursor.
_EDITS: dict[str, Callable[[Draft, Cursor, Json], Cursor]] = {
    "arrange": _arrange,
    "move": _move,
    "expect": _expect,
    "expectOutcome": _expect_outcome,
    "expectWinner": _expect_winner,
    "delete": _delete,
    "deleteLater": _delete_later,
    "addGame": _add_game,
    "deleteGame": _delete_game,
}
EDIT = Record({"kind": Field(Name("edit", _EDITS), required=True), "value": Field(ANYTHING)}, closed=True)


def edited(draft: Draft, at: Cursor, edit: Fields, read: Callable[[str], Draft]) -> tuple[Draft, Cursor]:
    """The draft that comes of an edit. The old one is used up."""
    # Held with its command, so that no new command can get the id of a deleted one.
    meanings = {
        id(command): (command, played.action.to_json())
        for command, played in zip(draft.written(at.game), draft.games[at.game], strict=True)
        if played.action
    }
    try:
        at = _EDITS[edit["kind"]](draft, at, edit.get("value"))
        new = read(scenario_text(draft.value))
    except ScenarioError as error:
        cause = next(each.message for each in error.diagnostics if each.severity == "error")
        raise RefusedError(400, f"That cannot be done: {cause}.") from None
    at = at.within(new)
    # A second Goliath must not break the later steps that name the first.
    commands = draft.written(at.game)
    while (stuck := new.playable(at.game)) < len(commands) and id(commands[stuck]) in meanings:
        command, plain = meanings[id(commands[stuck])]
        commands[stuck] = new.author.without_ambiguity(command, plain, new.live(at.game, stuck).state)
        if commands[stuck] != command:
            new = read(scenario_text(draft.value))
    return new, at
