"""Shapes of objects with known keys."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from gamebatch.documents.report import Report
from gamebatch.documents.shapes import Seed, Shape, expected, whole_number
from gamebatch.documents.text import Json, JsonPath, fold, show, suggestion

if TYPE_CHECKING:
    from random import Random

# An object's values, each as its field's shape read it.
Fields = dict[str, Any]


class Field(NamedTuple):
    shape: Shape[Any]
    description: str = ""
    required: bool = False
    # What stands in for it when it is left out, as JSON. With None it is then absent.
    default: Json = None


class Record(Shape[Fields]):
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
        self.defaults = {key: field.default for key, field in fields.items() if field.default is not None}
        self.ignored = frozenset(ignored)
        self.closed = closed
        # Keys that people put here by mistake, and where each belongs.
        self.misplaced = misplaced or {}

    def read(self, value: Json, path: JsonPath, report: Report) -> Fields | None:
        if type(value) is not dict:
            expected("an object", value, path, report)
            return None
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
        for key, default in self.defaults.items():
            if value.get(key) is None:
                sound[key] = self.fields[key].shape.read(default, (*path, key), report)
        return sound

    def write(self, value: Fields) -> Json:
        return {key: field.shape.write(value[key]) for key, field in self.fields.items() if key in value}

    def sample(self, rng: "Random") -> Json:
        drawn = {
            key: field for key, field in self.fields.items() if field.required or type(field.shape) is Seed
        }
        return {key: field.shape.sample(rng) for key, field in drawn.items()}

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
        for key, default in self.defaults.items():
            properties[key]["default"] = default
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
