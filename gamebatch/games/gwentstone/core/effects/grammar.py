"""The keys of each verb and control word: for reading effects, and for the pack's schema."""

from functools import cache

from gamebatch.documents.shapes import ANYTHING, WORD, Deferred, Field, Name, Record, tagged_schema, text_or
from gamebatch.documents.text import Json
from gamebatch.games.gwentstone.core.effects.groups import GROUPS
from gamebatch.games.gwentstone.core.effects.parameters import PARAMETER_TYPES, SIDE
from gamebatch.games.gwentstone.core.effects.selectors import NARROWING, SELECTOR
from gamebatch.games.gwentstone.core.effects.verbs import VERBS
from gamebatch.games.gwentstone.core.effects.vocabulary import EXPRESSION

EFFECT = Deferred("effect")
_THEN = {"then": Field(EFFECT, required=True)}
_BY = {"by": Field(SIDE, "Who decides. Default: you.")}
_CONTROLS = {
    "if": {"condition": Field(EXPRESSION, required=True), **_THEN, "else": Field(EFFECT)},
    "forEach": {"in": Field(SELECTOR, required=True), "as": Field(WORD, "Default: each."), **_THEN},
    "may": {**_BY, **_THEN, "else": Field(EFFECT, "What happens on a no.")},
    "choose": {
        "from": Field(SELECTOR, required=True),
        "as": Field(WORD, "Default: chosen."),
        **_BY,
        **_THEN,
        "else": Field(EFFECT, "What happens if there is nothing to choose from."),
    },
}
# The names that abilities, triggers, `choose` and `forEach` bind unless told otherwise.
_USUAL_NAMES = ("self", "target", "subject", "source", "chosen", "each")
DO = Name("verb", [*VERBS, *_CONTROLS])


@cache
def effect_record(name: str) -> Record:
    if name in _CONTROLS:
        return Record({"do": Field(ANYTHING), **_CONTROLS[name]}, closed=True)
    fields = {
        key: Field(PARAMETER_TYPES[kind].shape, required=default is None)
        for key, kind, default in VERBS[name].parameters
    }
    return Record({"do": Field(ANYTHING, VERBS[name].description), **fields}, closed=True)


def definitions() -> dict[str, Json]:
    """What the deferred shapes of effects stand for."""
    one = tagged_schema("do", {name: effect_record(name).schema() for name in DO.spellings.values()})
    return {
        "effect": {
            "type": ["object", "array"],
            "if": {"type": "array"},
            "then": {"items": EFFECT.schema()},
            "else": one,
        },
        "selector": text_or({"examples": [*_USUAL_NAMES, *GROUPS]}, NARROWING.schema()),
        "expression": {"type": ["string", "integer", "boolean"]},
    }
