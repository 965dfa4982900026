"""A command as a person types it: JSON, or its name and then its arguments, in order or as key=value."""

import json
import re
from collections import deque
from typing import Any, NamedTuple

from gamebatch.documents.document import decode, from_value
from gamebatch.documents.errors import Diagnostic, file_error
from gamebatch.documents.text import Json, fold, show, suggestion
from gamebatch.kit import Action, Argument, Naming, Options, State
from gamebatch.kit.game import AnyGame
from gamebatch.replay.deserializer import read_command

TYPED = "<typed>"
# Round brackets and commas are skipped, so that a move can be typed just as it is listed.
_WORD = re.compile(r'(?:(?P<key>[\w-]+)=[\s(]*)?(?P<text>"(?:[^"\\]|\\.)*"|[\[{]|[^\s(),"]+)')


class _Word(NamedTuple):
    key: str | None
    # Text, unless it was typed as a JSON list or object.
    value: Json


def typed_command(line: str, game: AnyGame, state: State) -> tuple[Action[Any], list[Diagnostic]]:
    """The command and any warnings. Raises ScenarioError."""
    if line.startswith("{"):
        document = decode(TYPED, line.encode())
        if "expect" in document.value:
            raise document.error(
                ("expect",), "play judges no expectations; the saved reference pins the output"
            )
        return read_command(document, game, state)
    words = _words(line)
    name = str(words.popleft().value) if words else line
    cls = next((cls for known, cls in game.commands.items() if fold(known) == fold(name)), None)
    arguments = _arguments(cls, words, game) if cls else {}
    return read_command(from_value(TYPED, {"command": name, **arguments}), game, state)


def _words(line: str) -> deque[_Word]:
    words: deque[_Word] = deque()
    end = 0
    while match := _WORD.search(line, end):
        value, end = match["text"], match.end()
        if value[0] in '"[{':
            try:
                value, end = json.JSONDecoder().raw_decode(line, match.start("text"))
            except (ValueError, RecursionError):
                raise file_error(TYPED, f"{show(line[match.start('text') :])} is not valid JSON") from None
        words.append(_Word(match["key"], value))
    return words


def _arguments(cls: type[Action[Any]], words: deque[_Word], game: AnyGame) -> dict[str, Json]:
    reader = game.reader(None, Options())
    waiting = [(argument, reader.naming(argument)) for argument in cls.arguments.values()]
    given: dict[str, Json] = {}
    while words:
        if not waiting:
            cause = f"{show(words[0].value)} is one argument too many; put a name with spaces in quotes"
            raise file_error(TYPED, cause)
        argument, naming = waiting.pop(_place_of(words[0].key, waiting))
        if naming and _is_name(words[0].value):
            given[naming.key] = words.popleft().value
        else:
            given[argument.key] = _take(argument.shape.schema(), words)
    return given


def _place_of(key: str | None, waiting: list[tuple[Argument, Naming | None]]) -> int:
    """Which of the arguments that are still to be given a word with this key is for."""
    if key is None:
        return 0
    places = {fold(naming.key): place for place, (_, naming) in enumerate(waiting) if naming}
    places |= {fold(argument.key): place for place, (argument, _) in enumerate(waiting)}
    # It may also be a key of the next argument, which is an object.
    inner_keys = waiting[0][0].shape.schema().get("properties", {})
    places = dict.fromkeys(map(fold, inner_keys), 0) | places
    if fold(key) not in places:
        keys = [argument.key for argument, _ in waiting]
        hint = suggestion(key, keys) or f"; expected {', '.join(keys)}"
        raise file_error(TYPED, f"{show(key)} is not an argument that is still to be given{hint}")
    return places[fold(key)]


def _is_name(value: Json) -> bool:
    return isinstance(value, str) and not value.lstrip("-").isdigit()


def _take(schema: dict[str, Json], words: deque[_Word]) -> Json:
    """One value from the front of the words. An object takes a word for each of its keys."""
    kind = schema.get("type")
    if not isinstance(words[0].value, str):
        return words.popleft().value
    if kind == "object" and schema.get("properties"):
        return _take_object(schema["properties"], words)
    if kind == "array" and isinstance(schema.get("items"), dict):
        items = [_take(schema["items"], words)]
        while words and words[0].key is None:
            items.append(_take(schema["items"], words))
        return items
    text = words.popleft().value
    if kind == "boolean":
        return {"true": True, "false": False}.get(text.lower(), text)
    if kind == "number" and re.fullmatch(r"-?[0-9]{1,15}(\.[0-9]+)?", text):
        return float(text)
    # Integer reads a number that is written as text.
    return text


def _take_object(properties: dict[str, Json], words: deque[_Word]) -> dict[str, Json]:
    waiting = [key for key in properties if key != "comment"]
    taken: dict[str, Json] = {}
    while words and waiting:
        key = words[0].key
        if key not in waiting:
            if taken and key is not None:
                break
            key = waiting[0]
        waiting.remove(key)
        taken[key] = _take(properties[key], words)
    return taken
