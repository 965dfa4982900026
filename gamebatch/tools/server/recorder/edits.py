"""Each thing that a person can do to a scenario. None deletes a step unless that is what it is for."""

import os
from collections.abc import Callable
from typing import NamedTuple

from gamebatch.documents.errors import ScenarioError
from gamebatch.documents.records import Field, Fields, Record
from gamebatch.documents.shapes import ANYTHING, MAX_NUMBER, TEXT, Integer, Name, read_value
from gamebatch.documents.text import Json
from gamebatch.kit.actions import as_json
from gamebatch.replay.patterns import Matcher
from gamebatch.replay.verdicts import written_winner
from gamebatch.tools.server.boards import GESTURE
from gamebatch.tools.server.messages import RefusedError
from gamebatch.tools.server.recorder.drafts import Draft, Played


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
    move = live.move_for(gesture["action"], gesture["from"], gesture["to"], with_mistakes=True)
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


def _ask(draft: Draft, at: Cursor, subject: Json) -> Cursor:
    """The same queries with no expectation, for the reference to pin."""
    _require_playable(draft, at)
    queries = draft.author.expectations(read_value(TEXT, subject), draft.live(*at).state)
    draft.written(at.game)[at.step : at.step] = [
        {key: query[key] for key in query if key != "expect"} for query in queries
    ]
    return at.moved(len(queries))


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
    entry, old = played.entry or {}, command.get("expect") or {}
    if played.problems:
        if played.mended == old:
            raise RefusedError(
                400, "This expectation has a form or a key that only you can mend. Edit the JSON."
            )
        command["expect"] = played.mended
    elif played.refusal:
        command["expect"] = old | {"rule": played.refusal.rule}
    elif not old:
        output = entry.get("output")
        # One card is expected in full, and those of a list by name.
        narrow = output if type(output) is dict else Matcher().names(output)
        command["expect"] = {"output": narrow} if "output" in entry else {"ok": True}
    return at


def _expect_winner(draft: Draft, at: Cursor, _: Json) -> Cursor:
    command = _last(draft, at)[0]
    command["expect"] = (command.get("expect") or {}) | {
        "winner": written_winner(draft.live(*at).state.outcome())
    }
    return at


def _expect_view(draft: Draft, at: Cursor, player: Json) -> Cursor:
    command, state = _last(draft, at)[0], draft.live(*at).state
    number = read_value(Integer(1, len(state.player_numbers())), player)
    sees = command.setdefault("expect", {}).setdefault("sees", {}).setdefault(str(number), {})
    sees["view"] = as_json(draft.scenario.rules.view(state, number), "view")
    return at


def _delete(draft: Draft, at: Cursor, _: Json) -> Cursor:
    if not at.step:
        raise RefusedError(400, "The start of a game cannot be deleted.")
    del draft.written(at.game)[at.step - 1]
    return at.moved(-1)


def _shift(draft: Draft, at: Cursor, by: Json) -> Cursor:
    """Move the last step earlier or later."""
    commands, to = draft.written(at.game), at.step + read_value(Integer(-MAX_NUMBER), by)
    if not (at.step and 1 <= to <= len(commands)):
        raise RefusedError(400, "This step cannot go there.")
    commands.insert(to - 1, commands.pop(at.step - 1))
    return Cursor(at.game, to)


def _comment(draft: Draft, at: Cursor, text: Json) -> Cursor:
    holder = (
        draft.written(at.game)[at.step - 1]
        if at.step
        else draft.value["games"][at.game].setdefault("startGame", {})
    )
    if type(holder) is not dict:
        raise RefusedError(400, "This game's start has no place for a comment.")
    holder["comment"] = read_value(TEXT, text).strip()
    if not holder["comment"]:
        del holder["comment"]
    return at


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
    "ask": _ask,
    "shift": _shift,
    "comment": _comment,
    "expectOutcome": _expect_outcome,
    "expectWinner": _expect_winner,
    "expectView": _expect_view,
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
        new = read(draft.edited_text())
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
            new = read(draft.edited_text())
    return new, at
