"""An effect's JSON to a flat list of steps. Control words become jumps, counted from the next step.

Rule 9.8 fixes which steps count, and each of those is a RuleStep. Other steps may come and go freely.
"""

import keyword
from collections.abc import Callable
from typing import Any

from gamebatch.documents.shapes import read_tag
from gamebatch.documents.text import Json, JsonPath, show
from gamebatch.games.gwentstone.core.effects.grammar import DO, effect_record
from gamebatch.games.gwentstone.core.effects.groups import GROUPS, Selector
from gamebatch.games.gwentstone.core.effects.machine import Question, ask
from gamebatch.games.gwentstone.core.effects.parameters import PARAMETER_TYPES
from gamebatch.games.gwentstone.core.effects.scope import Kind, Scope
from gamebatch.games.gwentstone.core.effects.selectors import read_selector
from gamebatch.games.gwentstone.core.effects.verbs import VERBS, Verb
from gamebatch.games.gwentstone.core.effects.vocabulary import FACTS, read_expression
from gamebatch.games.gwentstone.core.effects.written import place_of
from gamebatch.games.gwentstone.core.pieces import Card, Unit
from gamebatch.games.gwentstone.core.ruleset import RuleStep, Step, Steps
from gamebatch.games.gwentstone.core.state import Frame, State, opponent_of

Fields = dict[str, Any]
_RESERVED = {*GROUPS, *FACTS, "self", "it", "you", "opponent", "true", "false", *keyword.kwlist}


def compile_effect(source: Json, path: JsonPath, scope: Scope) -> Steps:
    if type(source) is list:
        return [
            step for index, part in enumerate(source) for step in compile_effect(part, (*path, index), scope)
        ]
    name = read_tag("do", DO, source, path, scope.report)
    if name is None:
        return []
    record = effect_record(name)
    fields = record.read(source, path, scope.report)
    if not all(key in fields for key in record.required):
        return []
    if name in VERBS:
        return [RuleStep(_verb(VERBS[name], fields, path, scope), place_of(path))]
    return _CONTROLS[name](fields, path, scope)


def _verb(verb: Verb, fields: Fields, path: JsonPath, scope: Scope) -> Step:
    arguments = [
        PARAMETER_TYPES[kind].compile(fields.get(key, default), (*path, key), scope)
        for key, kind, default in verb.parameters
    ]
    perform = verb.perform

    def step(state: State, frame: Frame) -> None:
        perform(state, frame, *[argument(state, frame) for argument in arguments])

    return step


def _jump(distance: int) -> RuleStep:
    def jump(state: State, frame: Frame) -> None:
        frame.position += distance

    return RuleStep(jump)


def _branches(fields: Fields, path: JsonPath, scope: Scope, inner: Scope) -> tuple[Steps, int]:
    """The steps of "then" and "else", and the jump that leads to "else"."""
    then = compile_effect(fields["then"], (*path, "then"), inner)
    if otherwise := compile_effect(fields.get("else", []), (*path, "else"), scope):
        then.append(_jump(len(otherwise)))
    return then + otherwise, len(then)


def _if(fields: Fields, path: JsonPath, scope: Scope) -> Steps:
    holds = read_expression(bool, fields["condition"], (*path, "condition"), scope)
    steps, to_else = _branches(fields, path, scope, scope)

    def test(state: State, frame: Frame) -> None:
        if not holds(state, frame):
            frame.position += to_else

    return [RuleStep(test), *steps]


def _bind(name: str, kind: Kind, path: JsonPath, scope: Scope) -> Scope:
    if name in _RESERVED or name in scope.names or scope.bound.setdefault(name, kind.type) is not kind.type:
        scope.report.error((*path, "as"), f'the name {show(name)} is taken; give another with "as"')
    return scope.with_name(name, kind)


def _for_each(fields: Fields, path: JsonPath, scope: Scope) -> Steps:
    select = PARAMETER_TYPES["units"].compile(fields["in"], (*path, "in"), scope)
    name = fields.get("as", "each")
    body = compile_effect(fields["then"], (*path, "then"), _bind(name, Kind.UNITS, path, scope))

    def gather(state: State, frame: Frame) -> None:
        frame.loops.append(select(state, frame))

    def take_next(state: State, frame: Frame) -> None:
        left = [unit for unit in frame.loops.pop() if unit.present]
        frame.names[name] = left[:1]
        if left:
            frame.loops.append(left[1:])
        else:
            frame.position += len(body) + 1

    return [RuleStep(gather), RuleStep(take_next), *body, _jump(-len(body) - 2)]


class _Asking(Question):
    def __init__(self, fields: Fields, to_else: int) -> None:
        self.fields = fields
        self.to_else = to_else

    def __call__(self, state: State, frame: Frame) -> None:
        if options := self.options(state, frame):
            ask(state, self.chooser(frame), options)
        else:
            frame.position += self.to_else

    def chooser(self, frame: Frame) -> int:
        return opponent_of(frame.owner) if self.fields.get("by") == "opponent" else frame.owner

    def prompt(self) -> str:
        from gamebatch.games.gwentstone.core.effects.wording import effect_text, sentence

        return sentence(effect_text(self.fields))


class _May(_Asking):
    option_type = str

    def options(self, state: State, frame: Frame) -> list[Any]:
        return ["yes", "no"]

    def answer(self, frame: Frame, option: Any) -> None:
        if option == "no":
            frame.position += self.to_else


class _Choose(_Asking):
    def __init__(self, fields: Fields, to_else: int, select: Selector, kind: Kind) -> None:
        super().__init__(fields, to_else)
        self.select = select
        self.option_type = kind.type
        self.is_secret = kind.type is Card
        self.binds = fields.get("as", "chosen")

    def options(self, state: State, frame: Frame) -> list[Any]:
        options = self.select(state, frame)
        # A name may still stand for something that has gone since.
        if self.option_type is Unit:
            return [unit for unit in options if unit.present]
        hand = state.player(self.chooser(frame)).hand
        return [card for card in options if card in hand] if self.is_secret else options

    def answer(self, frame: Frame, option: Any) -> None:
        frame.names[self.binds] = [option]


def _may(fields: Fields, path: JsonPath, scope: Scope) -> Steps:
    steps, to_else = _branches(fields, path, scope, scope)
    return [RuleStep(_May(fields, to_else), place_of(path)), *steps]


def _choose(fields: Fields, path: JsonPath, scope: Scope) -> Steps:
    select, kind = read_selector(fields["from"], (*path, "from"), scope)
    if kind is None:
        return []
    if kind is (Kind.CARDS if fields.get("by") == "opponent" else Kind.ENEMY_CARDS):
        scope.report.error(
            (*path, "from"), 'a hand is secret, so only its owner can choose from it; see "by"'
        )
    steps, to_else = _branches(fields, path, scope, _bind(fields.get("as", "chosen"), kind, path, scope))
    return [RuleStep(_Choose(fields, to_else, select, kind), place_of(path)), *steps]


_CONTROLS: dict[str, Callable[[Fields, JsonPath, Scope], Steps]] = {
    "if": _if,
    "forEach": _for_each,
    "may": _may,
    "choose": _choose,
}
