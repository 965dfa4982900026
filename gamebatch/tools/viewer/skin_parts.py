"""The parts of a look: laid over each other, checked, and written for the page."""

from gamebatch.documents.expressions import (
    Conditional,
    Constant,
    Expression,
)
from gamebatch.documents.text import Json, show
from gamebatch.tools.viewer.skin_expressions import SkinVocabulary, Written, checked_tree, for_page
from gamebatch.tools.viewer.skin_format import BINDING, DRAWS, HUED, LAYERS, PROPERTIES

_NEEDED = {"shape": (), "text": ("text",), "image": ("data", "width", "height")}


# A part's keys. The empty key has the place of the part itself.
Part = dict[str, Written]


class Parts:
    """The parts of one look, as layers change them."""

    def __init__(self) -> None:
        self.by_name: dict[str, Part] = {}
        # Variants of a part that has since been given another picture.
        self._replaced: set[str] = set()

    def lay_over(self, written: Written) -> None:
        parts, path, report = written
        earlier_variants = {name: self._variants_of(name) for name in parts}
        for name, part in parts.items():
            here = (*path, name)
            own = {key: Written(value, (*here, key), report) for key, value in part.items()}
            inherited = self.by_name.get(name, {})
            # A part that says what it draws starts afresh; any other changes the one it names.
            if "draw" in part:
                inherited = {key: inherited[key] for key in inherited.keys() & {"variantOf"}}
            self.by_name[name] = inherited | own | {"": Written(None, here, report)}
            self._replaced.discard(name)
            for variant in earlier_variants[name]:
                self._change_variant(variant, own, parts.get(variant))

    def _change_variant(self, name: str, change: Part, its_own_change: Json) -> None:
        variant = self.by_name[name]
        if change.keys() & {"draw", "path", "data", "text"}:
            if its_own_change is None:
                self._replaced.add(name)
        elif "draw" in variant:
            shared = change.keys() & {"layer", *DRAWS[variant["draw"].value]} - set(its_own_change or ())
            variant |= {key: change[key] for key in sorted(shared)}

    def _variants_of(self, name: str) -> list[str]:
        return [
            other
            for other, part in self.by_name.items()
            if "variantOf" in part and part["variantOf"].value == name and other not in self._replaced
        ]

    def for_page(self, vocabulary: SkinVocabulary) -> list[dict[str, Json]]:
        drawn = {name: _part(part, vocabulary) for name, part in self.by_name.items()}
        own_conditions = {name: part.get("when") for name, part in drawn.items()}
        for name, part in self.by_name.items():
            if "variantOf" not in part or name in self._replaced:
                continue
            base, path, report = part["variantOf"]
            if base not in drawn or "variantOf" in self.by_name[base]:
                report.error(path, f"there is no part {show(base)} that is not a variant itself")
                continue
            drawn[name]["when"] = ["and", own_conditions[base], own_conditions[name]]
            drawn[base]["when"] = ["and", drawn[base].get("when"), ["not", own_conditions[name]]]
        return [part for name, part in drawn.items() if name not in self._replaced]


def _part(fields: dict[str, Written], vocabulary: SkinVocabulary) -> dict[str, Json]:
    _, path, report = fields[""]
    draw = fields["draw"].value if "draw" in fields else None
    if draw is None:
        report.error(path, '"draw" is missing, and there is no earlier part of this name to change')
        return {"layer": LAYERS[0]}
    for key in (key for key in _NEEDED[draw] if key not in fields):
        report.error(path, f"{show(key)} is missing")
    properties = {}
    for key, written in fields.items():
        if key in DRAWS[draw]:
            properties[key] = _property(key, written, vocabulary)
        elif key in PROPERTIES:
            written.report.error(written.path, f"a {draw} has no {show(key)}", at_key=True)
    when = checked_tree(fields["when"], bool, vocabulary) if "when" in fields else Constant(True)
    return {
        "draw": draw,
        "layer": fields["layer"].value if "layer" in fields else "art",
        "when": for_page(when),
        "properties": properties,
    }


def _property(key: str, written: Written, vocabulary: SkinVocabulary) -> Json:
    value, path, report = written
    shape, bound_type = PROPERTIES[key]
    if type(value) is not dict or bound_type is None:
        return ["value", shape.read(value, path, report)]
    if "hue" in value and key in ("fill", "stroke"):
        colour = HUED.read(value, path, report) or {}
        hue = checked_tree(Written(value["hue"], (*path, "hue"), report), int, vocabulary)
        return ["hsl", for_page(hue), colour.get("saturation"), colour.get("lightness")]
    if "bind" not in (BINDING.read(value, path, report) or {}):
        return None
    tree = checked_tree(Written(value["bind"], (*path, "bind"), report), bound_type, vocabulary)
    for colour in _literal_results(tree) if tree and key in ("fill", "stroke") else ():
        shape.read(colour, (*path, "bind"), report)
    return for_page(tree)


def _literal_results(tree: Expression) -> list[Json]:
    if isinstance(tree, Conditional):
        return _literal_results(tree.then) + _literal_results(tree.otherwise)
    return [tree.value] if isinstance(tree, Constant) else []
