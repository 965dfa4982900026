"""Shapes of JSON values. Each both reads a value and gives its JSON Schema, so the two cannot drift."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from types import GenericAlias
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from gamebatch.documents.document import Document
from gamebatch.documents.report import Report
from gamebatch.documents.text import Json, JsonPath, fold, plural, show, suggestion, suggestion_or_list

if TYPE_CHECKING:
    from random import Random

T = TypeVar("T")

MAX_NUMBER = 2**31 - 1
_MOST_LISTED_NUMBERS = 1000
SCHEMA_DIALECT = "http://json-schema.org/draft-07/schema#"
_EXACT_FLOATS_BELOW = 2**53


class Shape(Generic[T]):
    """How a JSON value reads as a `T`. This one takes any value, and subclasses narrow it."""

    if not TYPE_CHECKING:
        # As for `list[int]`. The one of `Generic` takes far longer.
        __class_getitem__ = classmethod(GenericAlias)

    def read(self, value: Json, path: JsonPath, report: Report) -> T | None:
        """If the value is wrong, this reports why, and returns None or only the parts that are sound."""
        unchanged: T = value
        return unchanged

    def read_or_raise(self, value: Json, path: JsonPath, report: Report) -> T:
        """Like `read`, but raises ScenarioError with all of the report's errors, if it has any."""
        result = self.read(value, path, report)
        report.raise_errors()
        assert result is not None
        return result

    def write(self, value: T) -> Json:
        """The JSON that reads as this value."""
        return value

    def schema(self) -> dict[str, Json]:
        return {}

    def every_value(self) -> Sequence[T] | None:
        """All that it can read as, or None if that is too much to list."""
        return None

    def sample(self, rng: Random) -> Json:
        """Some JSON of this shape."""
        listed = self.every_value()
        return self.write(rng.choice(listed)) if listed else 0


def read_value(shape: Shape[T], value: Json, name: str = "<value>") -> T:
    """Read a value that stands in no file. Raises ScenarioError."""
    return shape.read_or_raise(value, (), Report(Document(name, value)))


class Deferred(Shape[Json]):
    """A value that is read later, in its context. Its schema is one of the root's definitions."""

    def __init__(self, definition: str) -> None:
        self.definition = definition

    def read(self, value: Json, path: JsonPath, report: Report) -> Json:
        if value is None:
            expected(f"the {self.definition}", value, path, report)
        return value

    def schema(self) -> dict[str, Json]:
        return {"allOf": [{"$ref": f"#/definitions/{self.definition}"}]}


def expected(what: str, value: Json, path: JsonPath, report: Report) -> Any:
    """Report that a value is not what it should be. It returns None, for a reader to pass on."""
    found = "an object" if type(value) is dict else "a list" if type(value) is list else show(value)
    report.error(path, f"expected {what}, found {found}")


class Integer(Shape[int]):
    """A whole number, which people also write as 3.0 or "3"."""

    def __init__(self, least: int = 0, most: int = MAX_NUMBER) -> None:
        self.least = least
        self.most = most

    def read(self, value: Json, path: JsonPath, report: Report) -> int | None:
        number = value if type(value) is int else whole_number(value)
        if number is not None and self.least <= number <= self.most:
            return number
        if type(value) is float and self.most > _EXACT_FLOATS_BELOW <= abs(value):
            report.error(
                path, f"expected a whole number from {self.least} to {self.most}, with no decimal point"
            )
            return None
        if self.most == self.least + 1:
            expected(f"{self.least} or {self.most}", value, path, report)
            return None
        if self.most == MAX_NUMBER and number is not None and number < self.least:
            expected(f"a whole number, {self.least} or more", value, path, report)
            return None
        expected(f"a whole number from {self.least} to {self.most}", value, path, report)
        return None

    def schema(self) -> dict[str, Json]:
        return {"type": "integer", "minimum": self.least, "maximum": self.most}

    def every_value(self) -> range | None:
        return range(self.least, self.most + 1) if self.most - self.least < _MOST_LISTED_NUMBERS else None

    def sample(self, rng: Random) -> Json:
        # With no upper bound of its own, it is a count, and those are small.
        least = max(self.least, 0) if self.most == MAX_NUMBER else self.least
        return rng.randint(least, min(least + 9, self.most) if self.most == MAX_NUMBER else self.most)


class Seed(Integer):
    """Any signed 64-bit number. A random game is given one even where it is optional."""

    def __init__(self) -> None:
        super().__init__(-(2**63), 2**63 - 1)

    def sample(self, rng: Random) -> Json:
        from random import SystemRandom

        # A deal between people must stay secret, and a player could try every short seed against their hand.
        return rng.getrandbits(53 if isinstance(rng, SystemRandom) else 31)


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


class Text(Shape[str]):
    def read(self, value: Json, path: JsonPath, report: Report) -> str | None:
        if type(value) is str:
            return value
        expected("text in double quotes", value, path, report)
        return None

    def schema(self) -> dict[str, Json]:
        return {"type": "string"}

    def sample(self, rng: Random) -> Json:
        return rng.choice("abcdef")


class Pattern(Shape[str]):
    def __init__(self, pattern: str, what: str) -> None:
        self.pattern = pattern
        self.what = what

    def read(self, value: Json, path: JsonPath, report: Report) -> str | None:
        if type(value) is str and re.fullmatch(self.pattern, value):
            return value
        expected(self.what, value, path, report)
        return None

    def schema(self) -> dict[str, Json]:
        return {"type": "string", "pattern": f"^(?:{self.pattern})$"}


class Boolean(Shape[bool]):
    def read(self, value: Json, path: JsonPath, report: Report) -> bool | None:
        if type(value) is bool:
            return value
        expected("true or false", value, path, report)
        return None

    def schema(self) -> dict[str, Json]:
        return {"type": "boolean"}

    def every_value(self) -> list[bool]:
        return [False, True]


class Name(Shape[str]):
    """One of a set of names, in any letter case or spacing. Reading gives its proper spelling."""

    def __init__(self, noun: str, names: Iterable[str], hint: str = "") -> None:
        self.noun = noun
        # It ends the error for an unknown name.
        self.hint = f"; {hint}" if hint else ""
        # A registry is kept as it is, so that making this shape costs nothing however large that is.
        self.names = names if isinstance(names, Mapping) else dict.fromkeys(names)

    @cached_property
    def spellings(self) -> dict[str, str]:
        return {fold(name): name for name in self.names}

    def read(self, value: Json, path: JsonPath, report: Report) -> str | None:
        if type(value) is not str:
            expected(f"the {self.noun}'s name", value, path, report)
            return None
        name = value if value in self.names else self.spellings.get(fold(value))
        if name is None:
            advice = suggestion_or_list(value, self.spellings.values())
            report.error(path, f"unknown {self.noun} {show(value)}{advice}{self.hint}")
        return name

    def schema(self) -> dict[str, Json]:
        return {"enum": list(self.spellings.values())}

    def every_value(self) -> list[str]:
        return list(self.names)


class Version(Shape[int]):
    """The `formatVersion` of a file of our own."""

    def __init__(self, newest: int = 1) -> None:
        self.newest = newest

    def read(self, value: Json, path: JsonPath, report: Report) -> int | None:
        version = Integer(1).read(value, path, report)
        if version is not None and version > self.newest:
            # Nothing else in a newer file can be judged, so this ends the reading.
            cause = f"format version {version} is newer than this gamebatch reads ({self.newest}); upgrade it"
            raise report.document.error(path, cause)
        return version

    def schema(self) -> dict[str, Json]:
        return Integer(1, self.newest).schema()


class ListOf(Shape[list[T]]):
    def __init__(self, item: Shape[T], least: int = 0, most: int | None = None) -> None:
        self.item = item
        self.least = least
        self.most = most

    def read(self, value: Json, path: JsonPath, report: Report) -> list[T] | None:
        if type(value) is not list:
            expected("a list", value, path, report)
            return None
        items: list[Any] = [self.item.read(item, (*path, index), report) for index, item in enumerate(value)]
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

    def write(self, value: list[T]) -> Json:
        return [self.item.write(item) for item in value]

    def sample(self, rng: Random) -> Json:
        most = self.least + 9 if self.most is None else min(self.most, self.least + 99)
        return [self.item.sample(rng) for _ in range(rng.randint(self.least, most))]


class MapOf(Shape[dict[str, T]]):
    """An object whose keys are the writer's own."""

    def __init__(self, key: Shape[str], item: Shape[T]) -> None:
        self.key = key
        self.item = item

    def read(self, value: Json, path: JsonPath, report: Report) -> dict[str, T] | None:
        if type(value) is not dict:
            expected("an object", value, path, report)
            return None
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

    def write(self, value: dict[str, T]) -> Json:
        return {key: self.item.write(item) for key, item in value.items()}

    def sample(self, rng: Random) -> Json:
        return {}


def text_or(text: dict[str, Json], other: dict[str, Json]) -> dict[str, Json]:
    """A schema for a value that is a name or else an object. `if` gives clearer errors than `anyOf`."""
    # VS Code looks for values to complete in `allOf`, but never in `then`. Directly beside the `if` they
    # would also be offered for each list around the value.
    return {"if": {"type": "string"}, "then": text, "else": other, "allOf": [_examples(text)]}


def _examples(schema: dict[str, Json]) -> dict[str, Json]:
    """The names in a schema, as suggestions that restrict nothing."""
    names = schema.get("enum") or schema.get("examples")
    return {"examples": names} if names else {}


def read_tag(tag: str, names: Name, value: Json, path: JsonPath, report: Report) -> str | None:
    """The name under `tag`, which says what the rest of the object should be."""
    if type(value) is not dict:
        expected(f'an object with "{tag}"', value, path, report)
        return None
    if tag not in value:
        near = next((key for key in value if suggestion(key, [tag])), None)
        report.error(path, f'"{tag}" is missing' + (f"; did you mean it by {show(near)}?" if near else ""))
        return None
    return names.read(value[tag], (*path, tag), report)


ANYTHING: Shape[Json] = Shape()
TEXT = Text()
BOOLEAN = Boolean()
WORD = Pattern("[A-Za-z][A-Za-z0-9_]{0,39}", "a word of letters and digits")
COUNT = Integer()
SEED = Seed()
PLAYER = Integer(1, 2)
