"""Naming the place and the cause when text is not JSON, or is beyond our limits."""

import codecs
import json
import math
import re

from gamebatch.documents.errors import Diagnostic, ScenarioError
from gamebatch.documents.exact_json import loads
from gamebatch.documents.locate import STRING, Locator, Text, view_of
from gamebatch.documents.text import show

MAX_NESTING = 100
TOO_DEEP = f"the nesting is deeper than the limit of {MAX_NESTING} levels"
# How much of a file is looked at, on each side of a fault.
_CONTEXT_BYTES = 1 << 16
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


def unreadable(name: str, text: Text, start: int = 0, depth: int = 0) -> ScenarioError:
    """The error for a text that could not be decoded.

    If all before `start` is known to be within the limits, `depth` brackets are open there.
    """
    view = view_of(text)
    offset, cause = _bad_byte(view) or _malformation(view) or _beyond_limits(view, start, depth)
    place = None if offset is None else Locator(text).place(offset)
    return ScenarioError([Diagnostic(name, cause, place=place)])


def end_of_sound_syntax(view: memoryview) -> int | None:
    """About where the text stops being JSON, or None if it never does. Raises RecursionError."""
    import msgspec

    try:
        msgspec.json.decode(view, type=msgspec.Raw)
    except msgspec.DecodeError as error:
        spot = re.search(r"\(byte (\d+)\)", str(error))
        return int(spot[1]) if spot else len(view)
    return None


def lone_surrogate(escape: str) -> str:
    return (
        f"{escape} is a lone surrogate: half of a character such as an emoji, which UTF-8 cannot hold; "
        "add the other half or remove it"
    )


def _bad_byte(view: memoryview) -> tuple[int, str] | None:
    start = 0
    while start < len(view):
        end = start + _CONTEXT_BYTES
        try:
            start += codecs.utf_8_decode(view[start:end], "strict", end >= len(view))[1]
        except UnicodeDecodeError as error:
            return start + error.start, (
                f"byte 0x{view[start + error.start]:02X} is not UTF-8; the file is probably in a legacy "
                "code page such as Windows-1252 (ANSI): save it as UTF-8"
            )
    return None


def _beyond_limits(view: memoryview, start: int, depth: int) -> tuple[int | None, str]:
    for token in re.compile(STRING + rb"|([\[{])|([]}])|(-?\d[\d.eE+-]*)").finditer(view, start):
        opening, closing, number = token.groups()
        depth += bool(opening) - bool(closing)
        if depth > MAX_NESTING:
            return token.start(), TOO_DEEP
        if number and _is_too_large(number):
            return token.start(), "malformed JSON: this number is far too large"
    return None, "malformed JSON"


def _is_too_large(number: bytes) -> bool:
    try:
        return loads(number) in (math.inf, -math.inf)
    except ValueError:
        return True


def _malformation(view: memoryview) -> tuple[int | None, str] | None:
    if re.fullmatch(rb"\s*", view):
        return None, "the file is empty"
    try:
        near = end_of_sound_syntax(view)
        if near is None:
            return None
        # The standard parser is more exact, but holds all that it reads. So it gets only this stretch.
        start, openings = _context(view, near - _CONTEXT_BYTES)
        text = openings + str(view[start : near + _CONTEXT_BYTES], "utf-8", "ignore")
        offset, cause = _find_cause(text, len(openings + str(view[start:near], "utf-8", "ignore")))
    except RecursionError:
        return _beyond_limits(view, 0, 0)
    cause = f"malformed JSON: {cause}"
    lone = next((escape for escape in re.finditer(_ESCAPE, text) if escape["lone"]), None)
    if lone and lone.start() <= offset:
        offset, cause = lone.start(), lone_surrogate(lone[0])
    return start + len(text[len(openings) : offset].encode()), cause


def _context(view: memoryview, before: int) -> tuple[int, str]:
    """The last opening bracket before an offset, and text that opens the lists and objects around it."""
    next_bracket = re.compile(rb'(?>[^][{}"]+|%b)*+([][{}])' % STRING)
    start, around = 0, ""
    offset, openings = 0, [""]
    while token := next_bracket.match(view, offset, max(before, 0)):
        offset = token.end()
        if token[1] in b"]}":
            openings.pop()
        else:
            start, around = token.start(1), openings[-1]
            openings.append(around + ("[" if token[1] == b"[" else '{"":'))
    return start, around


def _find_cause(text: str, near: int) -> tuple[int, str]:
    # The standard parser accepts NaN, Infinity and lone surrogates. For those, `near` is the place.
    offset, message = len(text[:near].removesuffix("-")), "unexpected character"
    try:
        # Each object is dropped as soon as it is read, to save memory.
        json.loads(text, parse_int=str, object_pairs_hook=len)
    except json.JSONDecodeError as standard:
        if standard.pos <= near:
            offset, message = standard.pos, standard.msg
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
    if re.search(r"[\s:,\[-]0$", before) and here[0].isdigit():
        return offset - 1, "a number cannot start with 0"
    known = (cause for start, cause in _PARSER_MESSAGES if message.startswith(start))
    return offset, f"{next(known, message)} (found {show(here[0])})"
