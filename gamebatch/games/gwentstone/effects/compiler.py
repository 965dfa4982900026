"""Compiling an effect's JSON to a flat list of steps.

Rule 9.8 fixes which steps count, and each of those is a RuleStep. Other steps may come and go freely.
"""

from functools import cache
from types import ModuleType

from gamebatch.documents.records import tagged_schema
from gamebatch.documents.shapes import Deferred, Name, read_tag, text_or
from gamebatch.documents.text import Json, JsonPath, fold
from gamebatch.games.gwentstone.effects import verbs
from gamebatch.games.gwentstone.effects.scope import GROUPS, Scope
from gamebatch.games.gwentstone.effects.selectors import (
    NARROWING,
)
from gamebatch.games.gwentstone.effects.words import Fields, Word
from gamebatch.games.gwentstone.engine.values import Steps
from gamebatch.kit import registry

EFFECT = Deferred("effect")
# The names that abilities, triggers, `choose` and `forEach` bind unless told otherwise.
_USUAL_NAMES = ("self", "target", "subject", "source", "chosen", "each")


def compile_effect(source: Json, path: JsonPath, scope: Scope) -> Steps:
    """Return the steps of an effect, or of a list of them. Problems go to `scope.report`."""
    if type(source) is list:
        return [
            step for index, part in enumerate(source) for step in compile_effect(part, (*path, index), scope)
        ]
    words = _words_with(source.get("do") if type(source) is dict else None)
    name = read_tag("do", Name("verb", words), source, path, scope.report)
    if name is None:
        return []
    word = words[name]
    scope.usage.is_rich |= word.is_rich
    fields = word.record.read(source, path, scope.report)
    if fields is None or not all(key in fields for key in word.record.required):
        return []
    return word.compile(fields, path, scope)


def word_of(effect: Fields) -> Word:
    """Return the word of an effect that has been checked, however its author spelled it."""
    words = _words_with(effect["do"])
    return words[Name("verb", words).spellings[fold(effect["do"])]]


def definitions() -> dict[str, Json]:
    """Return the JSON Schemas that the deferred shapes of effects stand for."""
    one = tagged_schema("do", {name: word.record.schema() for name, word in all_words().items()})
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


def _instances(*modules: ModuleType) -> dict[str, Word]:
    classes = registry(Word, "name", *modules)  # type: ignore[type-abstract]
    # A class that lacks its step or its wording is abstract, so it fails here.
    return {name: word_class() for name, word_class in classes.items()}


_VERBS = _instances(verbs)


@cache
def all_words() -> dict[str, Word]:
    """The course's cards use only the verbs on units, so a plain run imports no others."""
    from gamebatch.games.gwentstone.effects import control, lasting, player_verbs, rich_verbs

    return _VERBS | _instances(player_verbs, control, rich_verbs, lasting)


def _words_with(name: Json) -> dict[str, Word]:
    return _VERBS if type(name) is str and name in _VERBS else all_words()
