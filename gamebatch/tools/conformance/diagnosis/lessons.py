"""A run that shows a fault, told for a student."""

import json
import re
from typing import Any

from gamebatch.documents.document import indented
from gamebatch.documents.lookalikes import reveal_in_strings
from gamebatch.documents.text import Json, clip, fold
from gamebatch.kit import START, Move, Presenter, take_step
from gamebatch.kit.presenting import drawing
from gamebatch.kit.scenarios import AnyScenario
from gamebatch.replay.loop import all_entries, trace
from gamebatch.replay.rules import DEFAULT_RULES, source_files
from gamebatch.tools.conformance.diagnosis.experiments import plain_text
from gamebatch.tools.conformance.diagnosis.model import Model, Run
from gamebatch.tools.golden.results import NO_ANSWER, Lesson
from gamebatch.tools.viewer.rule_texts import rule_texts

_WIDTH = 700
_CARRIED_OUT = "the move is carried out, and writes nothing"


def lesson_of(run: Run, model: Model, rule: str, is_example: bool) -> Lesson:
    """`model` lacks only this fault."""
    scenario, presenter = run.scenario, run.scenario.rules.presenter()
    if found := model.difference(run):
        played, game, number, shown = found.played, found.step.game, found.blame.step, found.step
        silence = _CARRIED_OUT if isinstance(shown.action, Move) and not found.wording else "nothing"
        if found.wording:
            expected, got = _told(presenter, found.ours, found.written, silence)
        else:
            expected, got = _told(presenter, shown.entry, found.theirs, silence)
        later = presenter.command_text(shown.action) if shown.action and shown.number != number else ""
    else:
        played, game = scenario, len(scenario.games) - 1
        number = len(scenario.games[game].actions) - 1
        later, expected, got = "", "the game goes on", f"the engine {NO_ANSWER[run.answer.cause]}"
    move, picture, lines = _before(played, game, number, presenter)
    quoted = rule_texts(presenter.rules_page(), in_full=True).get(rule, "")
    lesson = Lesson(quoted, move, picture, lines, later, expected, got)
    if not is_example:
        return lesson
    place = [f"game {game}"] * (len(scenario.games) > 1) + [f"command {number}"] * (number != START)
    return lesson._replace(
        place=", ".join(place),
        example=plain_text(scenario).decode(),
        example_output=indented(all_entries(scenario)).decode(),
        needs_flags=bool(source_files(scenario.rules)) or fold(scenario.rules.name) != DEFAULT_RULES,
    )


def _before(
    scenario: AnyScenario, game: int, number: int, presenter: Presenter[Any, Any]
) -> tuple[str, dict[str, list[list[str]]], list[str]]:
    """A step in words, and the game just before it."""
    state = next(step.state for step in trace(scenario, [game]) if step.number >= number - 1)
    action = None if number == START else scenario.games[game].actions[number]
    words = presenter.command_text(action) if action else "the start of the game"
    if isinstance(action, Move):
        # A label may line up its parts with spaces.
        words = re.sub(" {2,}", "; ", presenter.move_label(action, state))
    events = take_step(state.copy(), action).events if action else []
    rows = presenter.picture(state, action, events)
    picture = {label: list(map(list, row)) for label, row in rows.items()}
    return words, picture, [] if picture else drawing(presenter, state, None)


def _told(presenter: Presenter[Any, Any], ours: Json, theirs: Json, silence: str) -> tuple[str, str]:
    """Two entries, as briefly as still tells them apart."""

    def brief(entry: Json) -> str:
        if type(entry) is dict and "error" in entry:
            return f"it is refused with {_json(entry['error'])}"
        return (
            _json(presenter.brief_output(entry["output"]))
            if type(entry) is dict and "output" in entry
            else ""
        )

    def answer(entry: Json) -> str:
        return _json(entry["output"]) if type(entry) is dict and "output" in entry else ""

    for told in (brief, answer):
        one, other = (silence if entry is None else told(entry) for entry in (ours, theirs))
        if one and other and one != other:
            return one, other
    return silence if ours is None else _json(ours), silence if theirs is None else _json(theirs)


def _json(value: Json) -> str:
    return clip(reveal_in_strings(json.dumps(value, ensure_ascii=False)), _WIDTH)
