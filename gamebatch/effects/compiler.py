"""An effect's JSON to a flat list of steps."""

from gamebatch.documents.shapes import ANYTHING, Field, Name, Record, read_tag
from gamebatch.documents.text import Json, JsonPath
from gamebatch.effects.parameters import READERS
from gamebatch.effects.scope import Scope
from gamebatch.effects.verbs import VERBS, Verb
from gamebatch.engine.ruleset import Step
from gamebatch.engine.state import Frame, State

_VERB = Name("verb", VERBS)


def compile_effect(source: Json, path: JsonPath, scope: Scope) -> list[Step]:
    if type(source) is list:
        return [
            step for index, part in enumerate(source) for step in compile_effect(part, (*path, index), scope)
        ]
    name = read_tag("do", _VERB, source, path, scope.report)
    return [] if name is None else [_compile_verb(VERBS[name], source, path, scope)]


def _compile_verb(verb: Verb, source: Json, path: JsonPath, scope: Scope) -> Step:
    keys = {
        parameter.key: Field(ANYTHING, required=parameter.default is None) for parameter in verb.parameters
    }
    Record({"do": Field(ANYTHING), **keys}, closed=True).read(source, path, scope.report)
    arguments = [
        READERS[kind](source.get(key, default), (*path, key), scope)
        for key, kind, default in verb.parameters
        if key in source or default is not None
    ]
    perform = verb.perform

    def step(state: State, frame: Frame) -> None:
        perform(state, frame, *[argument(state, frame) for argument in arguments])

    return step
