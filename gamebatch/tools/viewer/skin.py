"""A skin laid over the default one, checked, and resolved to one list of parts for each thing drawn."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from gamebatch.documents.document import Document, decode
from gamebatch.documents.errors import Diagnostic, ScenarioError, file_error
from gamebatch.documents.expressions import (
    Conditional,
    Constant,
    Expression,
    ExpressionError,
    Typed,
    Vocabulary,
    as_list,
    compile_as,
    compile_tree,
    parse,
)
from gamebatch.documents.report import Report
from gamebatch.documents.text import Json, JsonPath, fold, show, suggestion
from gamebatch.kit.boards import SkinTerms
from gamebatch.system.files import load
from gamebatch.tools.viewer.skin_format import BINDING, DRAWS, HUED, LAYERS, PROPERTIES, skin_shape

_NEEDED = {"shape": (), "text": ("text",), "image": ("data", "width", "height")}


class _Written(NamedTuple):
    """A value and its place, which it keeps through merging."""

    value: Json
    path: JsonPath
    report: Report


class SkinVocabulary(Vocabulary):
    """Its evaluators take a dict of values. The page has an evaluator of its own."""

    def __init__(self, types: Mapping[str, type]) -> None:
        self.types = {name: kind for name, kind in types.items() if kind is not dict}
        self._tables = [name for name, kind in types.items() if kind is dict]

    def name(self, dotted: str) -> Typed:
        table, _, key = dotted.partition(".")
        if key and table in self._tables:
            return (lambda values, frame: values[table].get(key, 0)), int
        if dotted not in self.types:
            raise ExpressionError(f"unknown name {show(dotted)}{suggestion(dotted, self.types)}")
        return (lambda values, frame: values[dotted]), self.types[dotted]


class Skin:
    """The user's skin, if any. It can be checked only against a game's terms."""

    def __init__(self, path: str | None = None) -> None:
        self._document = load(path) if path else None
        self._latest: Looks | None = None

    def __getstate__(self) -> dict[str, object]:
        # Compiled expressions do not pickle.
        return vars(self) | {"_latest": None}

    def looks(self, terms: SkinTerms | None) -> "Looks | None":
        """None for a board that takes no skin. Raises ScenarioError if the skin does not fit."""
        if terms is None:
            if self._document:
                raise file_error("--skin", "this needs a game with a scene; the plain board takes no skin")
            return None
        if self._latest is None or self._latest.terms != terms:
            self._latest = Looks(terms, self._document)
        return self._latest


class Looks:
    """A game's default skin, with the user's laid over it."""

    def __init__(self, terms: SkinTerms, users: Document | None) -> None:
        self.terms = terms
        self.layers = [_read(decode("default skin", terms.default.encode()), terms)]
        if users:
            self.layers.append(_read(users, terms))
        self.animations = {
            event: node for skin, _ in self.layers for event, node in skin.get("animations", {}).items()
        }
        for kind in terms.kinds:
            self.look(kind)

    def check_names(self, named_kinds: Mapping[str, str]) -> list[Diagnostic]:
        """Check the look of every name in the user's skin, and warn of those that nothing has."""
        kinds = {fold(name): kind for name, kind in named_kinds.items()}
        first_kind = next(iter(self.terms.kinds))
        warnings = []
        for skin, report in self.layers[1:]:
            for name in skin.get("names", {}):
                self.look(kinds.get(fold(name), first_kind), name)
                if fold(name) not in kinds:
                    cause = f"no {self.terms.noun} here is named {show(name)}{suggestion(name, named_kinds)}"
                    warnings.append(
                        report.document.diagnostic(("names", name), cause, "warning", at_key=True)
                    )
        return warnings

    def look(self, kind: str, name: str = "") -> dict[str, Json]:
        """The calculations and the parts, from the bottom layer up, that draw a thing."""
        calculations: dict[str, list[_Written]] = {}
        parts: dict[str, dict[str, _Written]] = {}
        for look, path, report in self._applying(kind, name):
            for key, value in look.get("calculations", {}).items():
                calculations.setdefault(key, []).append(_Written(value, (*path, "calculations", key), report))
            for key, part in look.get("parts", {}).items():
                here = (*path, "parts", key)
                # A part that says what it draws starts afresh; any other changes the one it names.
                inherited = {} if "draw" in part else parts.get(key, {})
                own = {field: _Written(value, (*here, field), report) for field, value in part.items()}
                parts[key] = inherited | own | {"": _Written(None, here, report)}
        vocabulary = SkinVocabulary(self.terms.facts)
        computed = [
            [key, _calculation(key, written, vocabulary, self.terms)] for key, written in calculations.items()
        ]
        drawn = [_part(part, vocabulary) for part in parts.values()]
        if problems := [problem for _, report in self.layers for problem in report.in_file_order()]:
            raise ScenarioError(problems)
        return {
            "calculations": computed,
            "parts": sorted(drawn, key=lambda part: LAYERS.index(part["layer"])),
        }

    def _applying(self, kind: str, name: str) -> Iterable[_Written]:
        """From the general to the particular, and the default skin before the user's."""
        for skin, report in self.layers:
            for key in (*self.terms.kinds[kind], kind):
                yield _Written(skin.get("kinds", {}).get(key, {}), ("kinds", key), report)
            for key, look in skin.get("names", {}).items():
                if name and fold(key) == fold(name):
                    yield _Written(look, ("names", key), report)


def _read(document: Document, terms: SkinTerms) -> tuple[dict[str, Any], Report]:
    report = Report(document, strict=True)
    skin = skin_shape(terms).read_or_raise(document.value, (), report)
    return skin, report


def _tree(written: _Written, wanted: type, vocabulary: SkinVocabulary) -> Expression | None:
    """`object` stands for any type."""
    try:
        tree = parse(written.value)
        compile_tree(tree, vocabulary) if wanted is object else compile_as(wanted, tree, vocabulary)
    except ExpressionError as error:
        written.report.error(written.path, str(error))
        return None
    return tree


def _calculation(name: str, versions: list[_Written], vocabulary: SkinVocabulary, terms: SkinTerms) -> Json:
    """The last version counts, and it must have the type of the first."""
    kind: type = object
    for written in versions:
        if name in terms.facts or name in terms.reserved:
            written.report.error(
                written.path, f"{show(name)} is a fact of the {terms.noun}, not a calculation"
            )
        if tree := _tree(written, kind, vocabulary):
            kind = compile_tree(tree, vocabulary)[1]
        # Whatever uses it would only fail because of it.
        written.report.raise_errors()
    vocabulary.types[name] = kind
    return _for_page(tree)


def _part(fields: dict[str, _Written], vocabulary: SkinVocabulary) -> dict[str, Json]:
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
    when = _tree(fields["when"], bool, vocabulary) if "when" in fields else Constant(True)
    return {
        "draw": draw,
        "layer": fields["layer"].value if "layer" in fields else "art",
        "when": _for_page(when),
        "properties": properties,
    }


def _property(key: str, written: _Written, vocabulary: SkinVocabulary) -> Json:
    value, path, report = written
    shape, bound_type = PROPERTIES[key]
    if type(value) is not dict or bound_type is None:
        return ["value", shape.read(value, path, report)]
    if "hue" in value and key in ("fill", "stroke"):
        colour = HUED.read(value, path, report) or {}
        hue = _tree(_Written(value["hue"], (*path, "hue"), report), int, vocabulary)
        return ["hsl", _for_page(hue), colour.get("saturation"), colour.get("lightness")]
    if "bind" not in (BINDING.read(value, path, report) or {}):
        return None
    tree = _tree(_Written(value["bind"], (*path, "bind"), report), bound_type, vocabulary)
    for colour in _literal_results(tree) if tree and key in ("fill", "stroke") else ():
        shape.read(colour, (*path, "bind"), report)
    return _for_page(tree)


def _for_page(tree: Expression | None) -> Json:
    return None if tree is None else as_list(tree)


def _literal_results(tree: Expression) -> list[Json]:
    if isinstance(tree, Conditional):
        return _literal_results(tree.then) + _literal_results(tree.otherwise)
    return [tree.value] if isinstance(tree, Constant) else []
