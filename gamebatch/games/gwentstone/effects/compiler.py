"""Turning an effect's JSON into a flat list of steps.

Rule 9.8 fixes which steps count, and each of those is a RuleStep. Other steps may come and go freely.
"""

from gamebatch.documents.records import tagged_schema
from gamebatch.documents.shapes import Deferred, Name, read_tag, text_or
from gamebatch.documents.text import Json, JsonPath, fold
from gamebatch.games.gwentstone.effects.scope import GROUPS, Scope
from gamebatch.games.gwentstone.effects.selectors import NARROWING
from gamebatch.games.gwentstone.effects.words import Fields, Word
from gamebatch.games.gwentstone.engine.events import show_own_card
from gamebatch.games.gwentstone.engine.programs import Steps

# Each verb and control word, by its name. The package fills it in, since some words hold effects themselves.
WORDS: dict[str, Word] = {}
EFFECT = Deferred("effect")
# The names that abilities, triggers, `choose` and `forEach` bind unless told otherwise.
_USUAL_NAMES = ("self", "target", "subject", "source", "chosen", "each")


def compile_effect(source: Json, path: JsonPath, scope: Scope) -> Steps:
    """Return the steps of an effect, or of a list of them. Problems go to `scope.report`."""
    if type(source) is list:
        return [
            step for index, part in enumerate(source) for step in compile_effect(part, (*path, index), scope)
        ]
    name = read_tag("do", Name("verb", WORDS), source, path, scope.report)
    if name is None:
        return []
    word = WORDS[name]
    scope.usage.needs(word.section)
    fields = word.record.read(source, path, scope.report)
    if fields is None or not all(key in fields for key in word.record.required):
        return []
    steps = word.compile(fields, path, scope)
    return [show_own_card, *steps] if scope.zone and word.shows_its_card else steps


def word_of(effect: Fields) -> Word:
    """Return the word of an effect that has been checked, however its author spelled it."""
    return WORDS[Name("verb", WORDS).spellings[fold(effect["do"])]]


def definitions() -> dict[str, Json]:
    """Return the JSON Schemas that the deferred shapes of effects stand for."""
    one = tagged_schema("do", {name: word.record.schema() for name, word in WORDS.items()})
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
