"""Shapes of JSON values. Each both reads a value and gives its JSON Schema, so the two cannot drift."""

import re
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any, NamedTuple

from gamebatch.documents.report import Report
from gamebatch.documents.text import Json, JsonPath, fold, plural, show, suggestion

MAX_NUMBER = 2**31 - 1
SCHEMA_DIALECT = "http://json-schema.org/draft-07/schema#"
_EXACT_FLOATS_BELOW = 2**53


class Shape:
    """Any JSON value. Subclasses narrow it; `read` reports what is wrong and then returns None."""

    def read(self, value: Json, path: JsonPath, report: Report) -> Any:
        return value

    def schema(self) -> dict[str, Json]:
        return {}


class Deferred(Shape):
    """A value that is read later, in its context. Its schema is one of the root's definitions."""

    def __init__(self, definition: str) -> None:
        self.definition = definition

    def read(self, value: Json, path: JsonPath, report: Report) -> Any:
        return expected(f"the {self.definition}", value, path, report) if value is None else value

    def schema(self) -> dict[str, Json]:
        return {"allOf": [{"$ref": f"#/definitions/{self.definition}"}]}


def expected(what: str, value: Json, path: JsonPath, report: Report) -> Any:
    found = "an object" if type(value) is dict else "a list" if type(value) is list else show(value)
    report.error(path, f"expected {what}, found {found}")


class Integer(Shape):
    """A whole number, which people also write as 3.0 or "3"."""

    def __init__(self, least: int = 0, most: int = MAX_NUMBER) -> None:
        self.least = least
        self.most = most

    def read(self, value: Json, path: JsonPath, report: Report) -> Any:
        number = value if type(value) is int else whole_number(value)
        if number is not None and self.least <= number <= self.most:
            return number
        if type(value) is float and self.most > _EXACT_FLOATS_BELOW <= abs(value):
            report.error(
                path, f"expected a whole number from {self.least} to {self.most}, with no decimal point"
            )
            return None
        if self.most == self.least + 1:
            return expected(f"{self.least} or {self.most}", value, path, report)
        if self.most == MAX_NUMBER and number is not None and number < self.least:
            return expected(f"a whole number, {self.least} or more", value, path, report)
        return expected(f"a whole number from {self.least} to {self.most}", value, path, report)

    def schema(self) -> dict[str, Json]:
        return {"type": "integer", "minimum": self.least, "maximum": self.most}


def whole_number(value: Json) -> int | None:
    if type(value) is int:
        return value
    if type(value) is float and value.is_integer() and abs(value) < _EXACT_FLOATS_BELOW:
        return int(value)
    if type(value) is str:
        text = value.strip().removesuffix(".0")
        digits = text[1:] if text[:1] in ("+", "-") else text
        if digits.isascii() and digits.isdigit() and len(digits) <= 20:
            return int(text)
    return None


class Text(Shape):
    def read(self, value: Json, path: JsonPath, report: Report) -> Any:
        return value if type(value) is str else expected("text in double quotes", value, path, report)

    def schema(self) -> dict[str, Json]:
        return {"type": "string"}


class Pattern(Shape):
    def __init__(self, pattern: str, what: str) -> None:
        self.pattern = pattern
        self.what = what

    def read(self, value: Json, path: JsonPath, report: Report) -> Any:
        matches = type(value) is str and re.fullmatch(self.pattern, value)
        return value if matches else expected(self.what, value, path, report)

    def schema(self) -> dict[str, Json]:
        return {"type": "string", "pattern": f"^(?:{self.pattern})$"}


class Boolean(Shape):
    def read(self, value: Json, path: JsonPath, report: Report) -> Any:
        return value if type(value) is bool else expected("true or false", value, path, report)

    def schema(self) -> dict[str, Json]:
        return {"type": "boolean"}


class Name(Shape):
    """One of a set of names, in any letter case or spacing. Reading gives its proper spelling."""

    def __init__(self, noun: str, names: Iterable[str]) -> None:
        self.noun = noun
        # A registry is kept as it is, so that making this shape costs nothing however large that is.
        self.names = names if isinstance(names, Mapping) else dict.fromkeys(names)

    @cached_property
    def spellings(self) -> dict[str, str]:
        return {fold(name): name for name in self.names}

    def read(self, value: Json, path: JsonPath, report: Report) -> Any:
        if type(value) is not str:
            return expected(f"the {self.noun}'s name", value, path, report)
        name = value if value in self.names else self.spellings.get(fold(value))
        if name is None:
            known = self.spellings.values()
            listing = f"; known: {', '.join(map(show, known))}" if 0 < len(known) <= 16 else ""
            report.error(path, f"unknown {self.noun} {show(value)}{suggestion(value, known) or listing}")
        return name

    def schema(self) -> dict[str, Json]:
        return {"enum": list(self.spellings.values())}


class Version(Shape):
    """The `formatVersion` of a file of our own."""

    def __init__(self, newest: int = 1) -> None:
        self.newest = newest

    def read(self, value: Json, path: JsonPath, report: Report) -> Any:
        version = Integer(1).read(value, path, report)
        if version is not None and version > self.newest:
            # Nothing else in a newer file can be judged, so this ends the reading.
            cause = f"format version {version} is newer than this gamebatch reads ({self.newest}); upgrade it"
            raise report.document.error(path, cause)
        return version

    def schema(self) -> dict[str, Json]:
        return Integer(1, self.newest).schema()


class ListOf(Shape):
    def __init__(self, item: Shape, least: int = 0, most: int | None = None) -> None:
        self.item = item
        self.least = least
        self.most = most

    def read(self, value: Json, path: JsonPath, report: Report) -> Any:
        if type(value) is not list:
            return expected("a list", value, path, report)
        items = [self.item.read(item, (*path, index), report) for index, item in enumerate(value)]
        if len(value) < self.least or (self.most is not None and len(value) > self.most):
            few = len(value) < self.least
            bound = "exactly" if self.least == self.most else "at least" if few else "at most"
            size = plural(self.least if few else self.most or 0, "item")
            report.error(path, f"expected {bound} {size}, found {len(value)}")
            return None
        return items

    def schema(self) -> dict[str, Json]:
        bounds = {"minItems": self.least or None, "maxItems": self.most}
        stated = {key: bound for key, bound in bounds.items() if bound is not None}
        return {"type": "array", "items": self.item.schema(), **stated}


class MapOf(Shape):
    """An object whose keys are the writer's own."""

    def __init__(self, key: Shape, item: Shape) -> None:
        self.key = key
        self.item = item

    def read(self, value: Json, path: JsonPath, report: Report) -> Any:
        if type(value) is not dict:
            return expected("an object", value, path, report)
        pairs = [
            (self.key.read(key, (*path, key), report), self.item.read(item, (*path, key), report))
            for key, item in value.items()
            if key != "comment"
        ]
        return {key: item for key, item in pairs if key is not None and item is not None}

    def schema(self) -> dict[str, Json]:
        key = self.key.schema()
        return {
            "type": "object",
            "properties": {"comment": {}},
            # VS Code does not look into `anyOf` for keys to complete.
            "propertyNames": {"anyOf": [key, {"const": "comment"}], **_examples(key)},
            "additionalProperties": self.item.schema(),
        }


class Field(NamedTuple):
    shape: Shape
    description: str = ""
    required: bool = False


class Record(Shape):
    """An object with known keys. Reading gives the fields that were present and sound.

    An optional field that is null counts as absent. `ignored` keys belong to a sibling record: Java
    programs write them all, as 0 or null. An unknown key is a warning, or an error if `closed`.
    """

    def __init__(
        self,
        fields: Mapping[str, Field],
        ignored: Iterable[str] = (),
        closed: bool = False,
        misplaced: Mapping[str, str] | None = None,
    ) -> None:
        self.fields = fields
        self.required = [key for key, field in fields.items() if field.required]
        self.ignored = frozenset(ignored)
        self.closed = closed
        # Keys that people put here by mistake, and where each belongs.
        self.misplaced = misplaced or {}

    def read(self, value: Json, path: JsonPath, report: Report) -> Any:
        if type(value) is not dict:
            return expected("an object", value, path, report)
        sound = {}
        for key, item in value.items():
            field = self.fields.get(key)
            if field is None:
                self._report_extra(key, item, (*path, key), report)
            elif item is not None or field.required:
                result = field.shape.read(item, (*path, key), report)
                if result is not None:
                    sound[key] = result
        for key in self.required:
            if key not in value:
                report.error(path, f'"{key}" is missing')
        return sound

    def _report_extra(self, key: str, item: Json, path: JsonPath, report: Report) -> None:
        home = f"; it belongs {self.misplaced[key]}" if key in self.misplaced else ""
        if key in self.ignored:
            blanks = item.values() if type(item) is dict else [item]
            if any(blank is not None and whole_number(blank) != 0 for blank in blanks):
                report.warn(path, f"{show(key)} does not apply here{home}", at_key=True)
        elif key != "comment":
            hint = home or suggestion(key, self.fields)
            if fold(key).startswith("expect") and "expect" not in self.fields and not self.closed:
                hint = '; "expect" belongs on a command, beside "command"'
            # A check that is skipped for its spelling or its place would pass in silence.
            complain = report.error if self.closed or '"expect"' in hint else report.warn
            complain(path, f"unknown key {show(key)}{hint}", at_key=True)

    def schema(self) -> dict[str, Json]:
        properties = {
            key: ({"description": field.description} if field.description else {}) | field.shape.schema()
            for key, field in self.fields.items()
        }
        properties["comment"] = {"description": "A note for readers. It changes nothing."}
        required = {"required": self.required} if self.required else {}
        return {"type": "object", "properties": properties, **required, "additionalProperties": False}


def tagged_schema(tag: str, variants: Mapping[str, Json]) -> dict[str, Json]:
    """A schema that picks a variant by one key, which gives far clearer errors than `oneOf`."""
    return {
        "type": "object",
        "required": [tag],
        "properties": {tag: {"enum": list(variants)}},
        "allOf": [
            {"if": {"properties": {tag: {"const": name}}, "required": [tag]}, "then": schema}
            for name, schema in variants.items()
        ],
    }


def text_or(text: dict[str, Json], other: dict[str, Json]) -> dict[str, Json]:
    """A schema for a value that is a name or else an object. `if` gives clearer errors than `anyOf`."""
    # VS Code looks for values to complete in `allOf`, but never in `then`. Directly beside the `if` they
    # would also be offered for each list around the value.
    return {"if": {"type": "string"}, "then": text, "else": other, "allOf": [_examples(text)]}


def _examples(schema: dict[str, Json]) -> dict[str, Json]:
    """The names in a schema, as suggestions that restrict nothing."""
    names = schema.get("enum") or schema.get("examples")
    return {"examples": names} if names else {}


def read_tag(tag: str, names: Name, value: Json, path: JsonPath, report: Report) -> Any:
    """The name under `tag`, which says what the rest of the object should be."""
    if type(value) is not dict:
        return expected(f'an object with "{tag}"', value, path, report)
    if tag not in value:
        near = next((key for key in value if suggestion(key, [tag])), None)
        report.error(path, f'"{tag}" is missing' + (f"; did you mean it by {show(near)}?" if near else ""))
        return None
    return names.read(value[tag], (*path, tag), report)


ANYTHING = Shape()
TEXT = Text()
BOOLEAN = Boolean()
WORD = Pattern("[A-Za-z][A-Za-z0-9_]{0,39}", "a word of letters and digits")
COUNT = Integer()
PLAYER = Integer(1, 2)
