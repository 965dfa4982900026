"""Naming the cause when text is not JSON."""

import json
import re

import orjson

from gamebatch.documents.errors import Diagnostic
from gamebatch.documents.locate import Locator
from gamebatch.documents.text import show

FAR_FROM_THE_END = 200
NOT_A_NUMBER = "NaN and Infinity are not JSON numbers; write a whole number"
_CAUSES_AT_THE_SPOT = (
    (r"//|/\*|#", 'JSON has no comments; remove it, or use a "comment" key'),
    (r"```|~~~", "this is a Markdown code fence; keep only the JSON between the fences"),
    ("[\u201c\u201d\u201e\u2018\u2019\u00ab\u00bb]", 'curly quotes are not JSON; use straight quotes (")'),
    (r"'", 'single quotes are not JSON; use double quotes (")'),
    (r"[-+]?(?i:nan|inf(inity)?)\b", NOT_A_NUMBER),
    (r"(True|False|None|TRUE|FALSE|NULL)\b", "JSON spells these true, false and null"),
    (r"<{7}|={7}|>{7}", "this is a merge conflict marker; resolve the conflict"),
    (r"\w+\s*:", "a key must be in double quotes"),
    ("[\u00a0\u2000-\u200f\u202f\u2060\u3000\ufeff]", "an invisible character or special space; delete it"),
)
_PARSER_MESSAGES = (
    ("Expecting ','", "expected a comma or a closing bracket here"),
    ("Expecting ':'", "expected a colon after the key"),
    ("Expecting property", "expected a key in double quotes"),
    ("Expecting value", "expected a value here"),
    ("Extra data", "more text follows the end of the JSON value; a file holds exactly one"),
    ("Unterminated", "this text has no closing quote; is the file cut short?"),
    ("Invalid control", "a line break or control character inside text; is a closing quote missing?"),
    ("Invalid \\", "a bad escape inside text; write a backslash as \\\\"),
)
# Whole pairs and other escapes are matched too, so that the search steps over them.
_ESCAPE = r"(?i)\\ud[89ab]\w\w\\ud[c-f]\w\w|(?P<lone>\\ud[89a-f][0-9a-f]{2})|\\."


def explain_malformed(name: str, content: bytes, error: orjson.JSONDecodeError) -> Diagnostic:
    try:
        text = content.decode()
    except UnicodeDecodeError as bad:
        place = Locator(content.decode(errors="replace")).place(len(content[: bad.start].decode()))
        return Diagnostic(name, not_utf8(content[bad.start]), place=place)
    offset, cause = find_malformation(text, error)
    return Diagnostic(name, cause, place=None if offset is None else Locator(text).place(offset))


def not_utf8(byte: int) -> str:
    return (
        f"byte 0x{byte:02X} is not UTF-8; the file is probably in a legacy code page "
        "such as Windows-1252 (ANSI): save it as UTF-8"
    )


def find_malformation(
    text: str, error: orjson.JSONDecodeError, is_whole: bool = True
) -> tuple[int | None, str]:
    """The offset and the cause. A text that is not whole must go on FAR_FROM_THE_END past the error."""
    if not text.strip():
        return None, "the file is empty"
    offset, cause = _find_cause(text, error, is_whole)
    lone = next((escape for escape in re.finditer(_ESCAPE, text) if escape["lone"]), None)
    if lone and lone.start() <= offset:
        return lone.start(), lone_surrogate(lone[0])
    return offset, f"malformed JSON: {cause}"


def lone_surrogate(escape: str) -> str:
    return (
        f"{escape} is a lone surrogate: half of a character such as an emoji, which UTF-8 cannot hold; "
        "add the other half or remove it"
    )


def _find_cause(text: str, error: orjson.JSONDecodeError, is_whole: bool) -> tuple[int, str]:
    # The standard parser's positions and messages are steadier than orjson's, so it is asked first.
    # Each object is dropped as soon as it is read, to save memory.
    offset, message = error.pos, error.msg
    try:
        json.loads(text, parse_int=str, object_pairs_hook=len)
    except json.JSONDecodeError as standard:
        is_at_the_end = standard.pos > len(text) - FAR_FROM_THE_END or standard.msg.startswith("Unterminated")
        if is_whole or not is_at_the_end:
            offset, message = standard.pos, standard.msg
    except RecursionError:
        return error.pos, "the nesting is too deep"
    here = text[offset : offset + 80]
    for pattern, cause in _CAUSES_AT_THE_SPOT:
        if re.match(pattern, here):
            return offset, cause
    before = text[:offset].rstrip()
    if re.match(r",\s*[]}]", here) or (before.endswith(",") and here[:1] in ("]", "}")):
        comma = offset if here[0] == "," else len(before) - 1
        return comma, "a trailing comma; remove it"
    if not text[offset:].strip():
        return len(before), "the file ends too early; a closing bracket is missing, or it is cut short"
    if re.search("[\u201c\u201d]\\s*[,:}\\]\r\n]", re.split("[\r\n]", before[-200:])[-1] + here[:1]):
        return offset, 'text seems to be closed by curly quotes; use straight quotes (")'
    if re.search(r"^(```|~~~)", text, re.MULTILINE):
        return offset, "the file has a Markdown code fence; keep only the JSON between the fences"
    if "infinity" in message:
        return offset, "this number is far too large"
    if re.search(r"[\s:,\[-]0$", before) and here[0].isdigit():
        return offset - 1, "a number cannot start with 0"
    known = (cause for start, cause in _PARSER_MESSAGES if message.startswith(start))
    return offset, f"{next(known, message)} (found {show(here[0])})"
