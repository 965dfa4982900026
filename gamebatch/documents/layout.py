"""A scenario's text as a person would lay it out: one command to a line, and short lists on one line."""

from gamebatch.documents.exact_json import dumps
from gamebatch.documents.text import Json

_WIDTH = 80
_COMMAND_WIDTH = 200


def scenario_text(scenario: Json) -> str:
    return laid_out(scenario, "", 0) + "\n"


def one_line(value: Json) -> str:
    if type(value) is dict:
        return "{" + ", ".join(f"{one_line(key)}: {one_line(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(one_line, value)) + "]"
    return dumps(value).decode()


def laid_out(value: Json, indent: str, key_width: int) -> str:
    line = one_line(value)
    width = _COMMAND_WIDTH if _is_command(value) else _WIDTH
    has_commands = type(value) is list and any(map(_is_command, value))
    fits = len(indent) + key_width + len(line) <= width and not has_commands
    if fits or not value or type(value) not in (dict, list):
        return line
    inner = indent + "  "
    if type(value) is list:
        items = [inner + laid_out(item, inner, 0) for item in value]
    else:
        keys = {f"{one_line(key)}: ": item for key, item in value.items()}
        items = [inner + key + laid_out(item, inner, len(key)) for key, item in keys.items()]
    return "\n".join([line[0], ",\n".join(items), indent + line[-1]])


def _is_command(value: Json) -> bool:
    return type(value) is dict and "command" in value
