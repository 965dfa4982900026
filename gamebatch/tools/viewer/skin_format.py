"""The shape of a skin file."""

from typing import Any

from gamebatch.documents.records import Field, Record
from gamebatch.documents.report import Report
from gamebatch.documents.shapes import (
    ANYTHING,
    MAX_NUMBER,
    TEXT,
    WORD,
    Integer,
    ListOf,
    MapOf,
    Name,
    Pattern,
    Shape,
    Version,
    read_tag,
)
from gamebatch.documents.text import Json, JsonPath
from gamebatch.kit.boards import SkinTerms

LAYERS = ("ground", "art", "frame", "status", "badges", "text")
HEX_COLOUR = Pattern(
    "#([0-9a-fA-F]{3,4}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})|none", 'a colour such as "#c0392b", or "none"'
)
NUMBER = Integer(-MAX_NUMBER)
# Each property's literal form, and the type of an expression bound to it, if one may be.
PROPERTIES: dict[str, tuple[Shape[Any], type | None]] = {
    **dict.fromkeys(("x", "y", "rotation"), (NUMBER, int)),
    **dict.fromkeys(
        ("width", "height", "radius", "size", "strokeWidth", "opacity", "scale"), (Integer(), int)
    ),
    **dict.fromkeys(("fill", "stroke"), (HEX_COLOUR, str)),
    "path": (Pattern(r"[-+.,\s0-9MmLlHhVvCcSsQqTtAaZz]*", "SVG path data"), None),
    "text": (TEXT, object),
    "data": (
        Pattern(
            "data:image/(png|jpeg|gif|webp);base64,[A-Za-z0-9+/=]+",
            "a base64 data: URI of a PNG, JPEG, GIF or WebP",
        ),
        None,
    ),
}
_PLACE = ("x", "y", "rotation", "scale", "opacity")
_PAINT = (*_PLACE, "fill", "stroke", "strokeWidth")
DRAWS = {
    "shape": (*_PAINT, "path", "width", "height", "radius"),
    "text": (*_PAINT, "text", "size", "width"),
    "image": (*_PLACE, "data", "width", "height"),
}
BINDING = Record({"bind": Field(ANYTHING, required=True)}, closed=True)
HUED = Record(
    {
        "hue": Field(ANYTHING, required=True),
        "saturation": Field(Integer(0, 100), required=True),
        "lightness": Field(Integer(0, 100), required=True),
    },
    closed=True,
)
_PART = Record(
    {
        "draw": Field(Name("part", DRAWS)),
        "layer": Field(Name("layer", LAYERS)),
        "when": Field(ANYTHING),
        "variantOf": Field(WORD),
        **dict.fromkeys(PROPERTIES, Field(ANYTHING)),
    },
    closed=True,
)
_LOOK = Record(
    {"calculations": Field(MapOf(WORD, ANYTHING)), "parts": Field(MapOf(WORD, _PART))}, closed=True
)


class _Animation(Shape[Any]):
    def __init__(self, actor: Name) -> None:
        timed = {"ms": Field(Integer(0, 5000), required=True), "on": Field(actor)}
        level = {"to": Field(Integer(0, 1000), required=True), **timed}
        steps = {"steps": Field(ListOf(self), required=True)}
        nodes = {
            "move": {"x": Field(NUMBER), "y": Field(NUMBER), "toward": Field(actor), **timed},
            "scale": level,
            "fade": level,
            "tint": {"color": Field(HEX_COLOUR), **level},
            "sequence": steps,
            "together": steps,
        }
        self.names = Name("animation", nodes)
        self.records = {
            name: Record({"do": Field(self.names), **keys}, closed=True) for name, keys in nodes.items()
        }

    def read(self, value: Json, path: JsonPath, report: Report) -> Any:
        name = read_tag("do", self.names, value, path, report)
        return name and self.records[name].read(value, path, report)


def skin_shape(terms: SkinTerms) -> Record:
    bases = [base for bases in terms.kinds.values() for base in bases]
    kinds = Name("kind", dict.fromkeys([*bases, *terms.kinds]))
    animation = _Animation(Name(terms.noun, terms.roles))
    return Record(
        {
            "formatVersion": Field(Version(), required=True),
            "kinds": Field(MapOf(kinds, _LOOK)),
            "names": Field(MapOf(TEXT, _LOOK)),
            "animations": Field(MapOf(Name("event", terms.events), animation)),
        },
        closed=True,
    )
