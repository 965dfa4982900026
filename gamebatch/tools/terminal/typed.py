"""A command as a person types it: JSON, or its name and then its arguments."""

import re

from gamebatch.documents.document import decode, from_value
from gamebatch.documents.errors import Diagnostic, file_error
from gamebatch.documents.text import Json, fold, show
from gamebatch.games.gwentstone.core.commands.arguments import COORDINATES
from gamebatch.games.gwentstone.core.commands.base import Action
from gamebatch.games.gwentstone.core.state import State
from gamebatch.games.gwentstone.game import game_with
from gamebatch.replay.commands import read_command

_NAME = "<typed>"


def typed_command(line: str, state: State) -> tuple[Action, list[Diagnostic]]:
    if line.startswith("{"):
        document = decode(_NAME, line.encode())
        if "expect" in document.value:
            raise document.error(
                ("expect",), "play judges no expectations; the saved reference pins the output"
            )
        return read_command(document, game_with(state.ruleset), state)
    # Keys, brackets and commas are skipped, so a move can be typed just as it is listed.
    tokens = re.findall(r'\w+=|"([^"]*)"|([^\s(),"]+)', line)
    name, *words = [quoted or bare for quoted, bare in tokens if quoted or bare] or [line]
    value: dict[str, Json] = {"command": name}
    cls = next((cls for known, cls in state.ruleset.commands.items() if fold(known) == fold(name)), None)
    for argument in cls.arguments.values() if cls else ():
        if not words:
            break
        word = words.pop(0)
        is_number = word.lstrip("-").isdigit()
        if argument.shape is COORDINATES and is_number:
            value[argument.key] = {"x": word} | ({"y": words.pop(0)} if words else {})
        else:
            value["card" if argument.key == "handIdx" and not is_number else argument.key] = word
    if cls and words:
        raise file_error(
            _NAME, f"{show(words[0])} is one argument too many; put a name with spaces in quotes"
        )
    return read_command(from_value(_NAME, value), game_with(state.ruleset), state)
