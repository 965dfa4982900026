"""What the page shows of a draft."""

from gamebatch.documents.layout import one_line
from gamebatch.documents.text import Json, clip, format_path
from gamebatch.kit import Game, Move, step_path
from gamebatch.kit.parts import has_part
from gamebatch.tools.server.recorder.drafts import Draft, Played
from gamebatch.tools.server.recorder.edits import Cursor
from gamebatch.tools.server.recorder.references import Departure

_WIDTH = 160


def shown(draft: Draft, at: Cursor, departures: list[Departure]) -> dict[str, Json]:
    scenario = draft.scenario
    pairs = zip(draft.written(at.game), draft.games[at.game], strict=True)
    path = step_path(at.game, at.step - 1) if at.step else ("games", at.game, "startGame")
    place = scenario.document.diagnostic(path, "").place
    steps = [_step(draft, command, played) for command, played in pairs]
    problems = [sum(bool(played.problems) for played in game) for game in draft.games]
    for departure in departures:
        problems[departure.game] += 1
        if departure.game == at.game and steps:
            said = clip(", ".join(map(_told, departure.entries)), _WIDTH) or "no entry"
            steps[max(departure.step, 0)]["departure"] = f"The reference has {said} here."
    live, start = draft.live(*at), draft.value["games"][at.game].get("startGame")
    has_views = has_part(scenario.rules, Game.view)
    return {
        # As text, since a browser would round a 64-bit seed.
        "text": draft.text,
        "game": at.game,
        "step": at.step,
        "line": place and place.line,
        "frame": live.frame(None),
        "subjects": draft.author.subjects(live.state),
        "viewers": list(live.state.player_numbers()) if has_views else [],
        "start": clip(one_line(start), _WIDTH),
        "position": draft.author.position(scenario.games[at.game].setup),
        "comment": _comment(start),
        "steps": steps,
        "problems": problems,
        "warnings": [f"{format_path(each.path or ())}: {each.message}" for each in scenario.warnings],
    }


def _step(draft: Draft, command: Json, played: Played) -> dict[str, Json]:
    arguments = {key: value for key, value in command.items() if key not in ("command", "expect", "comment")}
    step = {
        "command": command["command"],
        "arguments": clip(", ".join(map(_argument, arguments.items())), _WIDTH),
        "isMove": isinstance(played.action, Move),
        "isPlayed": played.action is not None,
        "problems": played.problems,
    }
    step["comment"] = _comment(command)
    if command.get("expect") is not None:
        step["expect"] = clip(one_line(command["expect"]), _WIDTH)
    if refusal := played.refusal:
        step["refusal"] = refusal._asdict()
    elif played.entry and "expect" not in step:
        result = played.entry.get("output", played.entry.get("gameEnded"))
        step["result"] = clip(one_line(draft.scenario.rules.presenter().brief_output(result)), _WIDTH)
    return step


def _comment(holder: Json) -> str:
    comment = holder.get("comment") if type(holder) is dict else None
    return "" if comment is None else comment if type(comment) is str else one_line(comment)


def _told(entry: Json) -> str:
    return one_line(entry.get("output", entry.get("error", entry)) if type(entry) is dict else entry)


def _argument(item: tuple[str, Json]) -> str:
    key, value = item
    if type(value) is dict:
        return f"({', '.join(map(one_line, value.values()))})"
    return value if type(value) is str else f"{key} {one_line(value)}"
