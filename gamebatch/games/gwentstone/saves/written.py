"""An effect as its author wrote it: places in it, and its hash.

Saved games hold both, so neither may change without a new version of their format.
"""

import re
from functools import lru_cache
from hashlib import sha256

import orjson

from gamebatch.documents.exact_json import dumps
from gamebatch.documents.text import Json
from gamebatch.games.gwentstone.effects.compiler import word_of
from gamebatch.games.gwentstone.effects.selectors import EXPRESSION, NARROWING
from gamebatch.games.gwentstone.effects.triggers import TRIGGER
from gamebatch.games.gwentstone.engine.programs import Program

_HASH_DIGITS = 16
# Quoted text, a comment, a word or number, or any other character that is not white space.
_TOKEN = re.compile(r"""'[^']*'|"[^"]*"|#.*|\w+|\S""")


def loops_around(program: Program, place: str | None) -> int:
    """Return how many loops enclose one of a program's places."""
    if program.written is None or place is None:
        return 0
    count = 0
    part = program.written
    keys, slot = place.split("/"), program.slot.split("/")
    if "effect" in slot:
        # The places of an attached effect start at the effect that attaches it.
        keys = keys[len(slot) - slot.index("effect") :]
        part = part["effect"] if slot[-1] == "then" else part
    for key in keys:
        if type(part) is list:
            part = part[int(key)]
            continue
        if "do" in part and word_of(part).is_loop:
            count += 1
        part = part[key]
    return count


@lru_cache(maxsize=1024)
def effect_hash(program: Program) -> str | None:
    """The hash of a written ability or trigger. Key order, white space and comments do not change it.

    A program in Python has none: its steps have names, which an edit cannot shift.
    """
    if program.written is None:
        return None
    content = dumps(_normalized(program.written), option=orjson.OPT_SORT_KEYS)
    return sha256(content).hexdigest()[:_HASH_DIGITS]


def _normalized(value: Json) -> Json:
    """Drop comments and nulls, and split expressions into tokens."""
    if type(value) is list:
        return [_normalized(item) for item in value]
    if type(value) is not dict:
        return value
    fields = word_of(value).record.fields if "do" in value else {**NARROWING.fields, **TRIGGER.fields}
    expressions = [key for key, field in fields.items() if field.shape is EXPRESSION]
    return {
        key: _tokens(item) if key in expressions else _normalized(item)
        for key, item in value.items()
        if key != "comment" and item is not None
    }


def _tokens(expression: Json) -> list[str]:
    text = expression if type(expression) is str else dumps(expression).decode()
    return [token for token in _TOKEN.findall(text) if not token.startswith("#")]
